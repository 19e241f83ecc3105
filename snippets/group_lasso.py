"""The group lasso, which keeps or drops whole groups of features."""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from snippets.paths.checks import check_number
from snippets.paths.estimator import PathRegressor
from snippets.paths.losses import Gaussian
from snippets.paths.model_path import ModelPath
from snippets.paths.penalty import Penalty
from snippets.paths.problem import MAX_STEPS, Problem


class _GroupPath(ModelPath):
    def problem(self) -> Problem:
        model, p = self.model, self.rows.X.shape[1]
        labels = np.arange(p) if model.groups is None else model.groups
        if np.shape(labels) != (p,):
            raise ValueError(f"groups must have shape ({p},), not {np.shape(labels)}")
        groups, _ = pd.Index(labels).factorize()
        if (groups < 0).any():
            raise ValueError("groups has missing values")
        strengths = np.sqrt(np.bincount(groups))[groups]
        return Problem(
            self.rows._replace(y=self.encode(model, self.rows.y)),
            Gaussian(),
            Penalty(strengths, np.zeros(p), groups=groups),
            tol=check_number(model.tol, "tol"),
            max_steps=min(int(check_number(model.max_iter, "max_iter")), MAX_STEPS),
        )

    def fit(self, alpha: float) -> Any:
        if alpha == 0:
            raise ValueError("alpha must be positive. For none, use LinearRegression.")
        return super().fit(alpha)


class GroupLasso(PathRegressor):
    """Minimize (1/2n)‖y − Xw − b‖² + α Σₖ √pₖ ‖wₖ‖₂, where group k has pₖ features.

    Parameters
    ----------
    alpha : float, default=1.0
        Strength of the penalty; positive.
    groups : array-like of shape (p,), optional
        The group of each column, under any labels and in any order. The default puts
        each in a group of its own, which is the lasso.
    max_iter : int, default=10000
        Most Newton steps at one alpha. A handful is usual.
    tol : float, default=1e-6
        As in `AdaptiveLasso`.

    Attributes
    ----------
    n_iter_ : int
        The number of steps taken at `alpha`.
    """

    path_type = _GroupPath

    def __init__(
        self,
        alpha: float = 1.0,
        groups: ArrayLike | None = None,
        *,
        max_iter: int = 10_000,
        tol: float = 1e-6,
    ) -> None:
        self.alpha = alpha
        self.groups = groups
        self.max_iter = max_iter
        self.tol = tol
