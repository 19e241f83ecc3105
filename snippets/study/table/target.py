"""Read the target, as one of the kinds that a study can predict."""

import re
from typing import NamedTuple

import numpy as np
import pandas as pd
from pandas.api.types import is_float_dtype, is_numeric_dtype

from snippets.export.tracing import plain
from snippets.serving import GAP_WORDS, Label
from snippets.study.table.columns import (
    holds_numbers,
    read_column,
    read_labels,
    read_numbers,
)
from snippets.study.table.wild import find_wild, is_gap_code

MIN_PER_CLASS = 10
MIN_AMONG_SEVERAL = 5  # one for each fold
MAX_CLASSES = 100
SUMMARY = re.compile(
    r"(?i)(?:(?:grand |sub)?totals?|sum|summe|gesamt|mean|average"
    r"|[合总小]计|平均值?|均值):?"
)


class Target(NamedTuple):
    """Numbers, or positions in `classes`. `limits` hold the values that can occur."""

    name: str
    kind: str
    y: np.ndarray
    classes: tuple | None = None
    limits: tuple[float, float] = (-np.inf, np.inf)


def read_outcome(column: pd.Series, kind: str | None) -> pd.Series:
    """Return floats or labels, with NaN where the target is unknown."""
    if kind not in (None, "classes"):
        outcome = read_numbers(column)
    else:
        try:
            outcome = read_column(column)
        except ValueError:
            if kind is None or is_numeric_dtype(column):
                raise
            outcome = read_labels(column)
    if is_float_dtype(outcome):
        _refuse_totals(outcome.dropna())
    elif kind is None and not isinstance(column.dtype, pd.CategoricalDtype):
        _refuse_gap_words(outcome)
    return outcome


def code_target(outcome: pd.Series, original: pd.Series, kind: str) -> Target:
    """Check the known outcomes. Classes are spelled as in the `original` column."""
    name = str(outcome.name)
    if outcome.nunique() == 1:
        raise ValueError(
            f"The target {name!r} is constant, so there is nothing to predict. Choose "
            "another column, or add rows in which it differs."
        )
    if kind == "classes":
        return _code_classes(outcome, original)
    y = outcome.to_numpy()
    # A single 97 is more likely a large count than a code.
    codes = [v for v in find_wild(y) if not 0 < v < 100 or np.sum(y == v) > 2]
    if codes := list(filter(is_gap_code, codes)):
        raise ValueError(
            f"The target {name!r} holds {codes[0]:g}, far from its other values, like "
            f"a code for a gap. Replace it with NaN, or pass na_values=[{codes[0]:g}] "
            "to load_table."
        )
    if kind != "number" and y.min() < 0:
        raise ValueError(
            f"The target {name!r} is {y.min():g} in row {outcome.idxmin()}, but a "
            f"{kind} target cannot be negative. Correct it, or choose another kind."
        )
    return Target(name, kind, y, limits=_find_limits(y, kind))


def refuse_summary_rows(frame: pd.DataFrame) -> None:
    """Stop at a last row that is called "Total" or "Average", as no other row is."""
    for name, ending in frame.tail(3).select_dtypes(exclude="number").items():
        for row, cell in ending.items():
            is_summary = isinstance(cell, str) and SUMMARY.fullmatch(cell.strip())
            if is_summary and (frame[name] == cell).sum() == 1:
                raise ValueError(
                    f"In row {row}, {name!r} is {cell!r}, as in a row of totals or "
                    "averages. Drop such rows."
                )


def _code_classes(outcome: pd.Series, original: pd.Series) -> Target:
    name = str(outcome.name)
    if holds_numbers(original):
        outcome = read_numbers(original)  # as labels, 10 would come before 9
    values, codes, counts = np.unique(outcome, return_inverse=True, return_counts=True)
    if len(values) > MAX_CLASSES:
        raise ValueError(
            f"The target {name!r} has {len(values):,} classes, and the limit is "
            f"{MAX_CLASSES}. Merge them, or choose another column."
        )
    cells = [original[codes == k].value_counts() for k in range(len(values))]
    commonest = [plain(min(c.index[c == c.max()], key=repr)) for c in cells]
    classes = tuple(c.strip() if isinstance(c, str) else c for c in commonest)
    if not all(isinstance(label, Label) for label in classes):
        classes = tuple(values.tolist())  # JSON cannot hold a Decimal
    needed = MIN_PER_CLASS if len(classes) == 2 else MIN_AMONG_SEVERAL
    if counts.min() < needed:
        raise ValueError(
            f"The target {name!r} is {classes[counts.argmin()]!r} in only "
            f"{counts.min()} rows. Each class needs {needed}: correct a misspelt one, "
            "merge a rare one with another, or collect more."
        )
    return Target(name, "classes", codes.astype(float), classes)


def _find_limits(y: np.ndarray, kind: str) -> tuple[float, float]:
    """Zero, one for shares, and the ends of a scale, at which rows pile up."""
    if kind != "number":
        return 0, np.inf
    low, high = (0 if y.min() >= 0 else -np.inf), np.inf
    if low == 0 and y.max() <= 1:
        high = 1
    pile = max(5, len(y) / 50)
    return (
        float(y.min()) if np.sum(y == y.min()) >= pile else low,
        float(y.max()) if np.sum(y == y.max()) >= pile else high,
    )


def _refuse_gap_words(labels: pd.Series) -> None:
    if len(words := labels[labels.str.lower().isin(GAP_WORDS)]):
        word = words.iloc[0]
        raise ValueError(
            f"The target {labels.name!r} is {word!r} in {len(words):,} rows, which may "
            'be a class or a gap. Pass kind="classes" if it is a class. If it is a '
            f"gap, pass na_values=[{word!r}] to load_table, or replace it with NaN."
        )


def _refuse_totals(outcome: pd.Series) -> None:
    """A spreadsheet's row of totals would pass for one enormous observation."""
    if np.count_nonzero(outcome) > MIN_PER_CLASS:  # a few counts can add up by chance
        largest = outcome.abs().argmax()
        shares = outcome.iloc[largest] * np.array([2, 3])  # 3 with subtotals as well
        if np.isclose(shares, outcome.sum(), rtol=1e-5, atol=0).any():
            raise ValueError(
                f"In row {outcome.index[largest]}, {outcome.name!r} is the sum of all "
                "the other rows, as in a row of totals. Drop that row."
            )
