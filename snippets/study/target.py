"""Read the target as numbers or as two classes."""

import numpy as np
import pandas as pd
from pandas.api.types import is_float_dtype, is_numeric_dtype

from snippets.export.tracing import plain
from snippets.serving import Label
from snippets.study.columns import holds_numbers, read_column, read_labels, read_numbers
from snippets.study.names import list_names

MIN_PER_CLASS = 10


def read_target(column: pd.Series) -> pd.Series:
    """Return floats or labels, with NaN where the target is unknown."""
    try:
        outcome = read_column(column)
    except ValueError:
        # Two labels are two classes, even if they look like "<=50K" and ">50K".
        if is_numeric_dtype(column) or read_labels(column).nunique() != 2:
            raise
        return read_labels(column)
    if is_float_dtype(outcome):
        _refuse_totals(outcome.dropna())
    elif outcome.nunique() == 2 and holds_numbers(column):
        return read_numbers(column)  # as labels, 10 would come before 9
    return outcome


def code_target(
    outcome: pd.Series, original: pd.Series
) -> tuple[np.ndarray, tuple | None]:
    """Return `y`, and any two classes as the `original` column spells them."""
    name = outcome.name
    values, first, codes = np.unique(outcome, return_index=True, return_inverse=True)
    if len(values) == 1:
        raise ValueError(
            f"The target {name!r} is constant, so there is nothing to predict. Choose "
            "another column, or add rows in which it differs."
        )
    if len(values) > 2:
        if not is_float_dtype(outcome):
            raise ValueError(
                f"The target {name!r} has {len(values):,} classes: "
                f"{list_names(values.tolist())}. Merge them into two, or use numbers."
            )
        return outcome.to_numpy(), None
    cells = original if holds_numbers(original) else read_labels(original)
    classes = tuple(plain(cell) for cell in cells.iloc[first])
    if not isinstance(classes[0], Label):  # JSON cannot hold a Decimal
        classes = tuple(values.tolist())
    counts = np.bincount(codes)
    if counts.min() < MIN_PER_CLASS:
        raise ValueError(
            f"The target {name!r} is {classes[counts.argmin()]!r} in only "
            f"{counts.min()} rows. Each class needs {MIN_PER_CLASS}: collect more."
        )
    return codes.astype(float), classes


def _refuse_totals(outcome: pd.Series) -> None:
    """A spreadsheet's row of totals would pass for one enormous observation."""
    if np.count_nonzero(outcome) > MIN_PER_CLASS:  # a few counts can add up by chance
        largest = outcome.abs().argmax()
        if np.isclose(2 * outcome.iloc[largest], outcome.sum(), rtol=1e-5, atol=0):
            raise ValueError(
                f"In row {outcome.index[largest]}, {outcome.name!r} is the sum of all "
                "the other rows, as in a row of totals. Drop that row."
            )
