"""Read the columns that are not features: events, exposure, weights and folds."""

import re
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from snippets.serving import GAP_WORDS, tidy_label
from snippets.study.table.columns import read_labels, read_numbers
from snippets.study.table.names import list_names

MIN_EVENTS = 10
HAPPENED = [
    "1",
    "true",
    "yes",
    "y",
    "dead",
    "died",
    "death",
    "deceased",
    "event",
    "failed",
    "是",
    "死亡",
]
CENSORED = [
    "0",
    "false",
    "no",
    "n",
    "alive",
    "living",
    "censored",
    "否",
    "存活",
    "生存",
    "删失",
]


class Roles(NamedTuple):
    """What the caller said about the columns. `run_study` describes each."""

    target: str
    groups: str | None = None
    time: str | None = None
    leave_out: Sequence[str] = ()
    keep: Sequence[str] = ()
    kind: str | None = None
    event: str | tuple[str, Any] | None = None
    exposure: str | None = None
    weights: str | None = None


def read_events(column: pd.Series, value: Any) -> pd.Series:
    """Return 1 for an event, 0 for a censored row and NaN where it is unknown."""
    labels = read_labels(column).str.lower()
    labels = labels.mask(labels.isin(GAP_WORDS))
    found = sorted(labels.dropna().unique())
    if value is not None:
        values = value if isinstance(value, list) else [value]
        events = [tidy_label(one).lower() for one in values]
    elif set(found) <= {*HAPPENED, *CENSORED} and not (
        re.search("(?i)cens|删失|alive|surviv(?:ed|or)", str(column.name))
        and "censored" not in found
    ):
        events = HAPPENED
    else:
        raise ValueError(
            f"Column {column.name!r} holds {list_names(found)}, and which means that "
            f"the event happened is not certain. Say so with event=({column.name!r}, "
            "value). Every other value then counts as censored."
        )
    if (count := labels.isin(events).sum()) < MIN_EVENTS:
        raise ValueError(
            f"Column {column.name!r} holds {list_names(found)}, and marks an event in "
            f"only {count} rows. A survival study needs {MIN_EVENTS} events."
        )
    return labels.isin(events).astype(float).mask(labels.isna())


def read_amounts(column: pd.Series, role: str) -> pd.Series:
    """Return each row's exposure or weight, which is known and not negative."""
    amounts = read_numbers(column)
    if len(bad := amounts[~(amounts >= 0)]):
        raise ValueError(
            f"Column {column.name!r} is empty or negative in {len(bad):,} rows, first "
            f"in row {bad.index[0]}, so it cannot serve as {role}. Fill or drop them."
        )
    return amounts


def number_rows(column: pd.Series, kind: str, minimum: int) -> np.ndarray:
    """Number the groups or times in sorted order."""
    codes, distinct = column.factorize(sort=True)
    if (gaps := codes < 0).any():
        raise ValueError(
            f"Column {column.name!r} is empty in {gaps.sum():,} rows, first in row "
            f"{column.index[gaps][0]}, so they fit in no fold. Fill or drop them."
        )
    if len(distinct) < minimum:
        raise ValueError(
            f"Column {column.name!r} has only {len(distinct)} different values. Nested "
            f"cross-validation needs at least {minimum} {kind}: collect more."
        )
    return codes
