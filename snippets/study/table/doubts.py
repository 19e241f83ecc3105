"""Point out columns that can be used as they are, but may mislead the reader."""

import numpy as np
import pandas as pd
from pandas.api.types import is_float_dtype

from snippets.study.table.names import as_notes
from snippets.study.table.target import Target
from snippets.study.table.wild import find_wild

COPY = 0.999  # correlation with the target


def list_doubts(features: pd.DataFrame, target: Target) -> list[str]:
    """Return a note for each kind of doubt, for rows that are sorted by the target."""
    columns = {str(name): column for name, column in features.items()}
    numbers = {name: c.to_numpy() for name, c in columns.items() if is_float_dtype(c)}
    labels = {name: c for name, c in columns.items() if name not in numbers}
    gives_away = _separates if target.classes else _follows
    return as_notes(
        {
            "Gives the target away almost exactly, so leave it out unless it will be "
            "known when you predict": [
                name for name, column in columns.items() if gives_away(column, target.y)
            ],
            "Holds a value far from all the others, which was kept but may be a typing "
            "error": [target.name] * bool(len(find_wild(target.y))),
            "Kept as numbers, but evenly spaced like row numbers": [
                name for name, values in numbers.items() if _is_even(values)
            ],
            "Has labels that differ only in case, and were kept apart": [
                name
                for name, column in labels.items()
                if column.str.casefold().nunique() < column.nunique()
            ],
        }
    )


def _follows(column: pd.Series, y: np.ndarray) -> bool:
    """Whether the column is the target in other units, or a rising or falling curve."""
    if not is_float_dtype(column):
        return False
    values = column.to_numpy()
    known = ~np.isnan(values)
    values, y = values[known], y[known]
    if 2 * len(y) < len(known) or np.ptp(values) == 0 or np.ptp(y) == 0:
        return False
    # The rows are sorted by the target, so a curve steps one way, and only with it.
    steps, rises = np.sign(np.diff(values)), np.diff(y) > 0
    is_curve = np.array_equal(steps, rises) or np.array_equal(-steps, rises)
    return bool(is_curve or abs(np.corrcoef(values, y)[0, 1]) > COPY)


def _separates(column: pd.Series, y: np.ndarray) -> bool:
    """Whether the column's labels, its gaps or one threshold tell the classes apart."""
    if not is_float_dtype(column):
        codes = column.factorize(use_na_sentinel=False)[0]
        return len(np.unique(codes + len(y) * y)) == codes.max() + 1
    values = column.to_numpy()
    return all(
        _lie_apart(values[y == k], values[y == k + 1]) for k in range(int(y[-1]))
    )


def _lie_apart(first: np.ndarray, second: np.ndarray) -> bool:
    fewest_gaps, most_gaps = sorted(np.isnan(side).mean() for side in (first, second))
    if most_gaps > 0.5:
        return bool(most_gaps == 1 and fewest_gaps < 0.5)
    return bool(
        np.nanmax(first) < np.nanmin(second) or np.nanmax(second) < np.nanmin(first)
    )


def _is_even(values: np.ndarray) -> bool:
    """Whether the values all differ, and nearly all by one step from the next."""
    steps = np.diff(np.sort(values))
    return bool(steps.min() > 0 and np.mean(steps < steps.min() * 1.001) > 0.9)
