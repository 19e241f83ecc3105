"""Where a grid of alphas starts, and how far it falls at first."""

import numpy as np
from scipy import sparse

from snippets.paths.solver import Solver


def first_grid(solver: Solver, n_alphas: int) -> np.ndarray:
    """Return falling alphas that start where next to nothing of the fit is left."""
    problem = solver.problem
    if problem.penalty.l1.any():
        n, p = problem.rows.X.shape
        return falling_grid(solver.top_alpha(), 3 if n > p else 2, n_alphas)
    (X, y, _, _), shares, l2 = problem.rows, problem.shares, problem.penalty.l2
    if sparse.issparse(X):
        variances = (
            shares @ X.power(2) - (shares @ X) ** 2 * problem.fit_intercept
        ).clip(min=0)
    else:
        variances = shares @ (X - problem.means) ** 2
    mean = shares @ y
    curvature = problem.loss.curvature(mean, problem.loss.link(mean)).mean()
    return falling_grid(
        10 * curvature * (variances[l2 > 0] / l2[l2 > 0]).sum(), 8, n_alphas
    )


def falling_grid(top: float, decades: int, n_alphas: int) -> np.ndarray:
    """Return log-spaced alphas from `top` down."""
    # With a constant target or constant features, every alpha gives the same model.
    return (top if top > 0 else 1.0) * np.logspace(0, -decades, n_alphas)
