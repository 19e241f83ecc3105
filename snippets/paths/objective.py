"""The loss as a function of some columns' coefficients, and where it stands now."""

from collections.abc import Callable
from typing import Any

import numpy as np
from scipy import sparse

from snippets.paths.hessian import (
    MAX_FACTORED,
    MAX_FACTORED_SPARSE,
    GramHessian,
    Hessian,
    MultinomialHessian,
)
from snippets.paths.losses import Gaussian, LogLoss
from snippets.paths.partial_likelihood import CoxHessian, PartialLikelihood
from snippets.paths.problem import Problem

ROUNDING = 1e-14  # of a gradient, relative to the terms that it sums
STALE = 0.3  # the curvature is kept until the linear predictor has moved this far


class Objective:
    """The mean loss on some of a problem's columns, at the coefficients `w`.

    The intercept comes first in `w`. With several classes, each column has one entry
    for each class.

    Attributes
    ----------
    descent : minus the gradient at `w`.
    hessian : the curvature, as it was last measured.
    sizes : the root mean square of each coefficient's column.
    rounding : how much of each entry of `descent` may be rounding error.
    noise : a small share of the `descent` that the residuals could cause.
    """

    hessian: Hessian | GramHessian

    def __init__(
        self,
        problem: Problem,
        columns: np.ndarray,
        w: np.ndarray,
        dtype: type = np.float64,
    ) -> None:
        self.loss, self.shares = problem.loss, problem.shares
        _, self.y, _, self.offset = problem.rows
        self.X = problem.design(columns, dtype)
        self._X_times, self._XT_times = _product(self.X), _product(self.X.T)
        self._shape = (-1, *self.y.shape[1:])
        self._row_shares = self.shares.reshape(-1, *[1] * (self.y.ndim - 1))
        self.is_quadratic = isinstance(self.loss, Gaussian)
        most = MAX_FACTORED_SPARSE if sparse.issparse(self.X) else MAX_FACTORED
        self._is_factored = len(w) <= min(most, max(5 * self.y.size, 200))
        # Then one step is exact, and the rows need not be read again.
        self.is_exact = self.is_quadratic and self._is_factored
        self._evaluate(w)
        self._measure_curvature()
        self._measure_rounding()

    def move(self, w: np.ndarray) -> None:
        """Go to other coefficients."""
        if self.is_exact:
            self.w = w
            self.descent = self._row_descent - self.hessian.times(w - self._row_w)
        else:
            self._evaluate(w)

    def refresh(self, *, force: bool = False) -> None:
        """Measure the curvature again, if the old one no longer serves."""
        if not self.is_quadratic:
            moved = (self.z - self._curvature_z).ravel()
            if force := force or moved.dot(moved) > STALE**2 * len(moved):
                self._measure_curvature()
        if force:
            self._measure_rounding()

    def refresh_noise(self) -> bool:
        """Measure the noise again if the residuals have halved. Return whether so."""
        if self.is_exact or not self._residual_spread() < self._spread / 2:
            return False
        self._measure_rounding()
        return True

    def slope_for_gain(self, curvature: np.ndarray) -> np.ndarray:
        """Return the slope that, at this curvature, promises a few times the loss."""
        return 3 * self._spread * np.sqrt(curvature / self._mean_curvature)

    def can_resolve(self, slack: np.ndarray) -> bool:
        """Whether single precision, if it is in use, is finer than `slack`."""
        if self.X.dtype == np.float64:
            return True
        z_size = np.linalg.norm(self.w * self.sizes) + np.abs(self.z).mean()
        error = 1e-7 * (self._spread + self._mean_curvature * z_size) * self.sizes
        return bool(np.all(error <= slack))

    def value(self, z: np.ndarray) -> float:
        """Return the mean loss at a linear predictor."""
        return float(self.shares @ self.loss.value(self.y, z))

    def residuals(self) -> np.ndarray:
        """Return the residuals at `w`, each times its row's share."""
        if self.w is not self._row_w:
            self._evaluate(self.w)
        return self._residuals

    def _evaluate(self, w: np.ndarray) -> None:
        z = self._X_times(w.reshape(self._shape))
        if self.offset is not None:
            z += self.offset
        residuals = self._row_shares * self.loss.residual(self.y, z)
        descent = self._XT_times(residuals)
        self.z, self._residuals = z, residuals
        self.w = self._row_w = w
        self.descent = self._row_descent = descent.ravel()

    def _measure_curvature(self) -> None:
        curvature = self.loss.curvature(self.y, self.z) + 1e-100  # never underflows
        hessian: Hessian
        if isinstance(self.loss, PartialLikelihood) and not sparse.issparse(self.X):
            hessian = CoxHessian(self.X, self.loss, self.z, self.shares)
        elif curvature.ndim == 1:
            hessian = Hessian(self.X, self.shares * curvature)
        else:
            hessian = MultinomialHessian(self.X, curvature, self.shares)
        self.hessian = GramHessian(hessian.matrix()) if self._is_factored else hessian
        self._curvature_z, self._mean_curvature = self.z, hessian.mean_curvature
        self.sizes = np.sqrt(self.hessian.diagonal / self._mean_curvature)

    def _residual_spread(self) -> float:
        return np.vdot(self._residuals, self._residuals / self._row_shares) ** 0.5

    def _measure_rounding(self) -> None:
        self._spread = spread = self._residual_spread()
        z_size = np.abs(self.w) @ self.sizes + (not self.is_quadratic)
        terms = spread + self._mean_curvature * z_size
        if isinstance(self.loss, LogLoss):
            terms += 0.05  # 1 − p is imprecise however small it is
        self.rounding = ROUNDING * terms * self.sizes
        self.noise = 0.1 * spread * self.sizes


def _product(X: Any) -> Callable[[np.ndarray], np.ndarray]:
    """Return a function that multiplies by X in X's own precision."""
    if X.dtype == np.float64:
        return X.dot
    return lambda v: X.dot(v.astype(X.dtype)).astype(float)
