"""Guess what kind of target a column is, and stop where a guess could mislead."""

import re

import numpy as np
import pandas as pd
from pandas.api.types import is_float_dtype
from scipy.stats import skew

from snippets.study.table.columns import read_labels
from snippets.study.table.names import list_names
from snippets.study.table.roles import CENSORED, HAPPENED

KINDS = ("number", "positive", "count", "classes", "survival")
MIN_SKEW, MIN_VARIATION = 0.4, 0.2  # below these, a log link is nearly a straight line
MOST_CODES, MOST_SCATTERED_CODES, ROWS_PER_CODE = 30, 10, 10

_WORDS = r"(?i)(?:^|(?<=[\W_])|(?-i:(?<=[a-z])(?=[A-Z])))(?:{})"
DURATION = re.compile(
    r"(?i)time|surv|duration|tenure|follow|futim|时间|生存|随访|天数|月数|"
    + _WORDS[4:].format(
        r"days?|weeks?|months?|years?|spell|os|pfs|dfs|rfs|tte|t\d?|stop"
    )
    + r"(?![a-z])"
)
FOLLOW_UP = re.compile(r"(?i)^(?:(?:os|pfs|dfs|rfs|fu|surv\w*)[\W_]?)?time$|生存时间")
EVENT = re.compile(
    _WORDS.format(
        r"event|cens|death|dead|died|deceased|vital|fustat|relaps|recur|churn|arrest"
        r"|fail|delta|outcome"
    )
    + r"|^(?:(?:os|pfs|dfs|rfs|dss|surv\w*)[\W_]?)?status$|^(?:os|pfs|dfs|rfs)$"
    r"|结局|死亡|删失|复发|生存状态|^状态$"
)


def guess_kind(outcome: pd.Series, has_exposure: bool) -> str:
    """Return the kind of a target without gaps, which holds labels or floats."""
    if not is_float_dtype(outcome):
        return "classes"
    y = outcome.to_numpy()
    values, counts = np.unique(y, return_counts=True)
    is_whole = bool((values % 1 == 0).all())
    if has_exposure:
        return "count" if is_whole else "positive"
    if len(values) <= 2:
        return "classes"
    if is_whole and _may_be_codes(values, counts):
        raise ValueError(
            f"The target {outcome.name!r} holds {len(values)} different whole numbers, "
            f"from {values[0]:.0f} to {values[-1]:.0f}, which may be codes or amounts. "
            'Pass kind="classes" for codes, kind="count" for counts, or kind="number" '
            "for scores and other quantities."
        )
    if values[0] < 0 or y.std() < MIN_VARIATION * y.mean():
        return "number"
    lean = skew(y / y.std())
    if is_whole and values[0] <= 1 and y.mean() < 100 and lean > 0:
        return "count"
    return "positive" if lean > MIN_SKEW else "number"


def refuse_unnamed_event(outcome: pd.Series, kind: str, others: pd.DataFrame) -> None:
    """Stop at the two columns of a survival table, which only make sense together."""
    target = str(outcome.name)
    if kind == "classes":
        pairs = [(n, target) for n in others if FOLLOW_UP.search(n)]
        codes = read_labels(outcome).str.lower().isin([*HAPPENED, *CENSORED, "2"])
        pairs = pairs if EVENT.search(target) and codes.all() else []
    else:
        names = [n for n in others if EVENT.search(n) and DURATION.search(target)]
        pairs = [
            (target, n) for n in names if 2 <= read_labels(others[n]).nunique() <= 3
        ]
    if pairs:
        duration, event = pairs[0]
        raise ValueError(
            f"{list_names([duration, event])} look like a survival time and its event. "
            f"If so, make {duration!r} the target and pass event={event!r}, so that "
            f'censoring is respected. If not, pass kind="{kind}".'
        )


def _may_be_codes(values: np.ndarray, counts: np.ndarray) -> bool:
    """Whether a few whole numbers lack the single hump and thin tail of a quantity."""
    is_numbering = values[0] in (0, 1) and values[-1] < 1.5 * len(values)
    most = MOST_CODES if is_numbering else MOST_SCATTERED_CODES
    if len(values) > min(most, counts.sum() / ROWS_PER_CODE):
        return False
    if len(values) < 5 or counts[-1] > max(3, counts.max() / 10):
        return True
    roots = np.sqrt(counts[1:])  # counts often have an extra heap of zeros
    before = np.maximum.accumulate(roots)
    after = np.maximum.accumulate(roots[::-1])[::-1]
    return bool((np.minimum(before, after) - roots).max() > 2)
