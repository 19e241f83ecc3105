"""Choose the columns that can serve as features, and report what was decided."""

import re
from collections.abc import Sequence

import numpy as np
import pandas as pd
from pandas.api.types import is_float_dtype

from snippets.study.table.columns import holds_numbers, read_column, read_labels
from snippets.study.table.dates import refuse_coded_dates
from snippets.study.table.names import as_notes
from snippets.study.table.wild import find_wild

MIN_IDENTIFIERS = 20
CODE_NAME = re.compile(
    r"(?i:(?:^|[\W_])(?:id|code|zip|zipcode|postcode)$|^id[\W_]"
    r"|(?:user|customer|client|patient|subject|sample|order|item|product|row)id$"
    r"|^(?:\w|pat|subj|person|case|hh)id$)"
    r"|[^A-Z](?:I[Dd]|Code)$|(?<![信序])号$|代码|编码|邮编"
)
ROW_NAME = re.compile(
    r"(?i:(?:^|[\W_])(?:idx|key|serial|no|nr)$"
    r"|^(?:row[\W_]?)?(?:index|names?|number)$|^row$)|^Unnamed: |序号"
)


def read_features(
    frame: pd.DataFrame, y: np.ndarray, keep: Sequence[str], *, may_be_empty: bool
) -> tuple[pd.DataFrame, dict[str, np.ndarray], list[str]]:
    """Return the usable columns in order of name, their wild values, and notes."""
    kept, wild, constant, identifiers, refusals = {}, {}, [], [], {}
    for name in sorted(frame.columns):
        try:
            column = read_column(frame[name])
            if _is_constant(column):
                constant.append(name)
                continue
            if _is_whole(column, CODE_NAME) and column.nunique() > 2:
                column = read_labels(column)
            if _is_identifier(column):
                identifiers.append(name)
                continue
            refuse_coded_dates(column)
        except ValueError as error:
            refusals[name] = str(error)
            continue
        is_screened = is_float_dtype(column) and name not in keep
        if is_screened and len(found := find_wild(column.to_numpy(), y)):
            wild[name], column = found, column.mask(column.isin(found))
        kept[name] = column
    if refusals:
        first, *others = refusals
        more = as_notes({"Other columns that need attention": others})
        raise ValueError(" ".join([refusals[first], *more]))
    if not kept and not may_be_empty:
        raise ValueError(
            "No feature is left once the target, constant columns and row "
            "identifiers are set aside. Add columns to predict from."
        )
    numbers = [name for name, column in kept.items() if is_float_dtype(column)]
    remarks = {
        "Left out as empty or constant": constant,
        "Left out as row identifiers": identifiers,
        "Treated as categories": sorted(kept.keys() - numbers),
        "Read from text as numbers": [
            name for name in numbers if not holds_numbers(frame[name])
        ],
        "Kept, but named as pd.read_csv names a repeated header": [
            name for name in kept if name.endswith(".1") and name[:-2] in frame
        ],
    }
    notes = as_notes(remarks)
    if wild:
        listed = [
            f"{' and '.join(map('{:g}'.format, v))} in {n!r}" for n, v in wild.items()
        ]
        rest = f" and {len(listed) - 8:,} more" * (len(listed) > 8)
        notes.append(
            "Read as gaps, being far from all the other values like a code or a typing "
            f"error: {', '.join(listed[:8])}{rest}. A column in keep= is left as it is."
        )
    return pd.DataFrame(kept, frame.index), wild, notes


def _is_whole(column: pd.Series, name: re.Pattern[str]) -> bool:
    """Whether the column has such a name, and holds whole numbers."""
    is_named = is_float_dtype(column) and name.search(str(column.name)) is not None
    return is_named and not (column % 1 > 0).any()


def _is_constant(column: pd.Series) -> bool:
    """Standardizing would blow the gap between 0.1 + 0.2 and 0.3 up into a feature."""
    if not is_float_dtype(column):
        return len(column.unique()) == 1
    values = column.to_numpy()
    return bool(np.isnan(values).all() or np.ptp(values) <= 1e-15 * abs(values[0]))


def _is_identifier(column: pd.Series) -> bool:
    """Whether the column names its rows rather than describing them."""
    # Distinct whole numbers may be years or prices, so the name must agree.
    if is_float_dtype(column) and not _is_whole(column, ROW_NAME):
        return False
    values = column.dropna()
    distinct = values.nunique()
    if distinct < MIN_IDENTIFIERS:
        return False
    if is_float_dtype(column):
        return distinct == len(values)
    if len(values) / 2 < distinct < len(values):
        raise ValueError(
            f"Column {column.name!r} has {distinct:,} different labels in "
            f"{len(values):,} rows, like an identifier or free text. Pass it as "
            "groups= if it says which rows belong together, or else drop it."
        )
    return distinct == len(values)
