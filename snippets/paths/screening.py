"""Which columns a block of alphas needs: a forecast, and then a check of all the rest.

A zero is optimal while the loss's slope in it stays within its L1 strength. If that
holds for every column that was left out, nothing was lost.
"""

import numpy as np

from snippets.paths.losses import Gaussian
from snippets.paths.newton import Point, extrapolate
from snippets.paths.problem import Problem

SMALL_CELLS = 50_000  # a table this small gains nothing from any economy
MIN_COLUMNS = 150  # this many candidates cost little, and save second attempts
LIKELY = 0.8  # of its L1 strength, from which a column's slope makes it a candidate


def likely_columns(
    problem: Problem, trail: list[Point], alpha: float, required: np.ndarray
) -> np.ndarray:
    """Mark the columns that are in use, or are expected to be by this α."""
    n, p = problem.rows.X.shape
    # For squared error, one Gram matrix of a tall table serves the whole path.
    is_tall = isinstance(problem.loss, Gaussian) and p < min(n, 1000)
    if (is_tall and alpha < trail[0].alpha) or n * p < SMALL_CELLS:
        return np.ones(p, dtype=bool)
    used = in_use(trail[-1].w) | required
    entry = entry_alphas(problem, extrapolate(trail, alpha)._replace(w=trail[-1].w))
    used |= _candidates(entry, alpha, 2 * used.sum())
    if (groups := problem.penalty.groups) is not None:
        used = np.isin(groups, groups[used])
    return used | (used.mean() > 0.7)


def check_unused(
    problem: Problem, points: list[Point], used: np.ndarray, tol: float
) -> tuple[int, np.ndarray]:
    """Count the points before one that missed a column, and mark what that requires."""
    for k, point in enumerate([] if used.all() else points):
        entry = entry_alphas(problem, point)
        entry[used] = 0
        if entry.max() > point.alpha * (1 + tol):
            return k, used | _candidates(entry, point.alpha, used.sum())
    return len(points), np.zeros(len(used), dtype=bool)


def entry_alphas(problem: Problem, point: Point) -> np.ndarray:
    """Return the α below which each column would enter, were the slopes to stay."""
    w, descent = point.w[1:], point.descent[1:]
    if descent.ndim > 1:
        descent = np.abs(descent).max(axis=1)
    return problem.penalty.entry_alphas(w, descent)


def in_use(w: np.ndarray) -> np.ndarray:
    """Mark the columns that have a coefficient for any class. w[0] is the intercept."""
    return np.asarray(w[1:].reshape(len(w) - 1, -1).any(axis=1))


def _candidates(entry: np.ndarray, alpha: float, limit: int) -> np.ndarray:
    limit = min(max(limit, MIN_COLUMNS), len(entry))
    return entry >= max(np.partition(entry, -limit)[-limit], LIKELY * alpha)
