"""Find values that cannot be measurements: codes for a gap, and typing errors."""

import re

import numpy as np

from snippets.serving import tidy_label

GAP_CODE = re.compile(r"-?9+[6-9](?:\.9+)?|-9|-?888+|-?777+")
MOST_WILD = 5  # different values, at each end
MIN_ORDINARY = 20  # different values, to know how far they usually lie apart
FAR = 2  # times the range of the ordinary values, from the nearest of them


def find_wild(values: np.ndarray, y: np.ndarray | None = None) -> np.ndarray:
    """Return the wild values. Given the target, a far value that it follows is real."""
    distinct = np.unique(values[~np.isnan(values)])
    middle = distinct[MOST_WILD:-MOST_WILD]
    if len(middle) and np.diff(distinct).max() <= middle[-1] - middle[0]:
        return distinct[:0]  # the usual case, settled quickly
    ends = range(min(MOST_WILD + 1, len(distinct)))
    for low, high in sorted(((a, b) for a in ends for b in ends), key=sum)[:0:-1]:
        ordinary = distinct[low : len(distinct) - high]
        if len(ordinary) < 2:
            continue
        sides = [
            s for s in (distinct[:low], distinct[len(distinct) - high :]) if len(s)
        ]
        if all(_is_wild(side, ordinary, values, y) for side in sides):
            return np.concatenate(sides)
    return distinct[:0]


def is_gap_code(value: float) -> bool:
    """Whether the value is written like -999, 9998 or 999.9."""
    return bool(GAP_CODE.fullmatch(tidy_label(value)))


def fences(ordinary: np.ndarray, wild: np.ndarray) -> list[float]:
    """Return the limits beyond which a value of this column counts as a gap."""
    low, high = np.nanmin(ordinary), np.nanmax(ordinary)
    below = (low + wild[wild < low].max(initial=-np.inf)) / 2
    above = (high + wild[wild > high].min(initial=np.inf)) / 2
    reach = FAR * (high - low)
    return [float(max(below, low - reach)), float(min(above, high + reach))]


def _is_wild(
    side: np.ndarray, ordinary: np.ndarray, values: np.ndarray, y: np.ndarray | None
) -> bool:
    low, high = ordinary[0], ordinary[-1]
    distance = max(low - side[-1], side[0] - high) / (high - low)
    is_code = distance > 1 and all(map(is_gap_code, side))
    is_stray = len(ordinary) >= MIN_ORDINARY and len(side) <= 1 + len(ordinary) / 50
    if not (is_code or (distance > FAR and is_stray)):
        return False
    if y is None or (is_code and side[0] < 0):
        return True
    is_usual = (low <= values) & (values <= high)
    lowest, highest = np.quantile(y[is_usual], [0.01, 0.99])
    there = np.median(y[np.isin(values, side)])
    if is_code or there not in (lowest, highest):
        return bool(lowest <= there <= highest)
    # A class cannot go beyond its fellows, so it follows by being at the right end.
    rises = np.cov(values[is_usual], y[is_usual])[0, 1] > 0
    return (rises == (side[0] > high)) != (there == highest)
