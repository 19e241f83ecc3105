"""Find columns by name, and say what went wrong with the file when one is absent."""

import re
from difflib import get_close_matches

import pandas as pd


def with_text_names(frame: pd.DataFrame) -> pd.DataFrame:
    """Return the frame with every column name as text, checked to be unique."""
    if not isinstance(frame, pd.DataFrame):
        raise TypeError(f"Expected a pandas DataFrame, got {type(frame).__name__}.")
    names = pd.Index([str(name) for name in frame.columns])
    if names.has_duplicates:
        repeated = list_names(names[names.duplicated()].unique().tolist())
        raise ValueError(f"Duplicate column names: {repeated}. Rename or drop them.")
    return frame.set_axis(names, axis="columns")


def list_names(names: list[str], most: int = 8) -> str:
    """Quote the first few names and count the rest."""
    rest = f" and {len(names) - most:,} more" if len(names) > most else ""
    return ", ".join(map(repr, names[:most])) + rest


def as_notes(remarks: dict[str, list[str]]) -> list[str]:
    """Follow each remark with the columns that it applies to, if there are any."""
    return [f"{what}: {list_names(names)}." for what, names in remarks.items() if names]


def check_roles(frame: pd.DataFrame, roles: list[tuple[str, str | None]]) -> list[str]:
    """Return the columns that have a role, and so are not features."""
    taken: dict[str, str] = {}
    for role, name in roles:
        if name is None and role != "target":
            continue
        if not pd.api.types.is_scalar(name) and str(name) not in frame:
            raise TypeError(
                f"{role} must be the name of one column, got {type(name).__name__}."
            )
        if str(name) not in frame:
            hint = _explain_absence(str(name), frame)
            raise ValueError(f"There is no column {name!r} to use as {role}. {hint}")
        if (other := taken.setdefault(str(name), role)) != role:
            raise ValueError(f"Column {name!r} cannot be both {other} and {role}.")
    return list(taken)


def _explain_absence(name: str, frame: pd.DataFrame) -> str:
    """Look for the traces of a file that was read with the wrong settings."""
    if name in frame.index.names:
        return "It is in the index: call .reset_index() first."
    names = frame.columns.tolist()
    if len(names) == 1 or any(re.search(r"[;\t].*[;\t]", header) for header in names):
        for separator in ";\t|,":
            if any(separator in header and name in header for header in names):
                return (
                    f"The columns were not split: use load_table, or sep={separator!r}."
                )
    # Under a one-cell title, pandas takes all but the last column for the index.
    cells = re.split(r"[,;\t|\r\n]", frame.head(20).to_csv(header=False))
    if name in (cell.strip('" ') for cell in cells):
        return (
            "That name appears among the rows, so the file has lines above its "
            "header. Pass their number to load_table as skiprows=."
        )
    folded = {header.casefold(): header for header in names}
    if close := get_close_matches(name.casefold(), folded, n=1):
        return f"Did you mean {folded[close[0]]!r}?"
    return (
        f"The columns are {list_names(names)}. If these are not the header of your "
        "file, pass the number of lines above it to load_table as skiprows=."
    )
