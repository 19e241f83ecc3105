"""Fits with the penalty taken off, on all the columns or on a chosen few."""

import numpy as np

from snippets.paths.newton import Newton
from snippets.paths.objective import Objective
from snippets.paths.problem import EXACT, FittedPath, Problem


@np.errstate(all="ignore")
def is_nearly_unpenalized(
    problem: Problem, coef: np.ndarray, intercept: np.ndarray, margin: float
) -> bool:
    """Whether dropping the penalty would lower the training loss by `margin` at most.

    Scores cannot tell: behind a feature in large units they stay flat for decades of
    α, and only then improve.
    """
    (X, y, _, offset), loss, shares = problem.rows, problem.loss, problem.shares
    z = X @ coef + intercept + (0 if offset is None else offset)
    now = shares @ loss.value(y, z)
    margin += loss.negligible * (shares @ loss.value(y, loss.link(shares @ y)))
    if now <= margin or np.all(y == y[0]):
        return True
    if X.shape[1] >= len(y) and problem.penalty.bounds is None:
        return False  # with no penalty, a wide table is fitted perfectly
    columns = np.arange(X.shape[1])
    f = Objective(problem, columns, np.append(intercept + problem.means @ coef, coef))
    penalty = problem.restrict(problem.penalty.lifted(), columns)
    # Between near copies even a slight slope can hide a large gain.
    Newton(f, penalty, EXACT).minimize(0, max_steps=3)
    f.residuals()
    return now - f.value(f.z) <= margin


@np.errstate(all="ignore")
def refit_selections(problem: Problem, path: FittedPath) -> FittedPath:
    """Refit each model of a path with no penalty, on the columns that it kept."""
    columns = np.flatnonzero(path.coefs.any(axis=0))
    centred = path.intercepts + path.coefs @ problem.means
    fits = np.column_stack([centred, path.coefs[:, columns]])
    f = Objective(problem, columns, fits[0].copy())
    for fit, is_zero in zip(fits, path.coefs == 0):
        f.move(fit.copy())
        free = problem.restrict(problem.penalty.lifted(zero=is_zero), columns)
        Newton(f, free, EXACT).minimize(0, max_steps=10)
        fit[:] = f.w
    coefs = np.zeros(path.coefs.shape)
    coefs[:, columns] = fits[:, 1:]
    return path._replace(coefs=coefs, intercepts=fits[:, 0] - coefs @ problem.means)
