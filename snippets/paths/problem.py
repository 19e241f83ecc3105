"""What the engine is given, and what it returns."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse
from sklearn.utils import _safe_indexing, check_array

from snippets.paths.hessian import dense
from snippets.paths.losses import Loss
from snippets.paths.penalty import Penalty

# How far the optimality conditions may be off, as a share of α: in a fit that is
# returned, and in one that is only scored on a validation fold.
EXACT, ROUGH = 1e-9, 1e-3
FULL = 0.1  # with this share of its cells in use, a sparse table is quicker dense
MAX_STEPS = 1000  # at one α; a handful is usual


class Rows(NamedTuple):
    """The features, target, weights and offset of the same rows."""

    X: Any
    y: np.ndarray
    weights: np.ndarray | None = None
    offset: np.ndarray | None = None

    def take(self, index: np.ndarray) -> "Rows":
        """Return the rows at these positions."""
        vectors = (None if part is None else part[index] for part in self[2:])
        X = (
            self.X[np.asarray(index)]
            if type(self.X) is np.ndarray
            else _safe_indexing(self.X, index)
        )
        return Rows(X, self.y[index], *vectors)

    def without_weightless(self) -> "Rows":
        """Leave out the rows whose weight is zero."""
        if self.weights is None or self.weights.all():
            return self
        return self.take(self.weights.nonzero()[0])

    @property
    def shares(self) -> np.ndarray:
        """The weights, scaled to sum to one."""
        weights = np.ones(len(self.y)) if self.weights is None else self.weights
        return weights / weights.sum()

    @property
    def total_weight(self) -> float:
        """The sum of the weights, which without any is the number of rows."""
        return len(self.y) if self.weights is None else float(self.weights.sum())


class FittedPath(NamedTuple):
    """One fitted model for each alpha, in the order in which the alphas were given.

    Attributes
    ----------
    coefs : ndarray of shape (n_alphas, n_features)
        The coefficients. With three or more classes, a last axis runs over them.
    intercepts : ndarray of shape (n_alphas,)
        The intercepts, likewise.
    converged : ndarray of shape (n_alphas,)
        False where the optimality conditions were not met.
    """

    coefs: np.ndarray
    intercepts: np.ndarray
    converged: np.ndarray

    def predict(self, X: Any) -> np.ndarray:
        """Return Xw + b, of shape (n_rows, n_alphas)."""
        return self.linear_predictor(check_array(X, accept_sparse=True))

    def linear_predictor(self, X: Any, offset: np.ndarray | None = None) -> np.ndarray:
        """Do the same for features that are already checked, and add any offset."""
        columns = np.moveaxis(self.coefs, 1, 0).reshape(X.shape[1], -1)
        z = (X @ columns).reshape(-1, *self.intercepts.shape) + self.intercepts
        return z if offset is None else z + offset[:, None]

    def take(self, index: Any) -> "FittedPath":
        """Return the models at these positions."""
        return FittedPath(*(part[index] for part in self))


@dataclass(frozen=True)
class Problem:
    """Minimize the weighted mean loss of Xw + b + offset, plus α times the penalty.

    The rows are checked, and all their weights are positive.
    """

    rows: Rows
    loss: Loss
    penalty: Penalty
    fit_intercept: bool = True
    tol: float = 1e-4  # can tighten EXACT and ROUGH, but not loosen them
    max_steps: int = MAX_STEPS

    @cached_property
    def shares(self) -> np.ndarray:
        return self.rows.shares

    @cached_property
    def means(self) -> np.ndarray:
        """What is subtracted from each column. The intercept makes up for it."""
        X = self.rows.X
        if not self.fit_intercept:
            return np.zeros(X.shape[1])
        means, first = self.shares @ X, X[[0]].sum(axis=0)
        # Measured from its first value, a constant column becomes exactly zero.
        level = np.flatnonzero(np.abs(means - first) < 1e-6 * np.abs(first))
        if len(level):
            means[level] = first[level] + self.shares @ (
                dense(X[:, level]) - first[level]
            )
        if sparse.issparse(X):
            # Only a mostly full column can be nearly parallel to the intercept.
            means[2 * means**2 < self.shares @ X.power(2)] = 0
        return means

    def design(self, columns: np.ndarray, dtype: type = np.float64) -> Any:
        """Return the intercept's column, then these columns, centred."""
        X, means = self.rows.X, self.means[columns]
        if sparse.issparse(X):
            ones = sparse.csc_array(np.ones((X.shape[0], 1)))
            centred = X[:, columns] - ones @ sparse.csc_array(means[None])
            design = sparse.hstack([ones * self.fit_intercept, centred], "csc")
            is_full = design.nnz > FULL * np.prod(design.shape, dtype=float)
            return design.toarray() if is_full else design
        design = np.empty((len(X), 1 + len(columns)), dtype)
        design[:, 0] = self.fit_intercept
        part = X if len(columns) == X.shape[1] else X.take(columns, axis=1)
        np.subtract(part, means, out=design[:, 1:], casting="same_kind")
        return design

    def restrict(self, penalty: Penalty, columns: np.ndarray) -> Penalty:
        """Return the penalty on the intercept and these columns, for every class."""
        n_classes = self.rows.y[0].size
        everyone = np.arange(1 + len(columns)).repeat(n_classes)
        return penalty.take(columns).with_intercept().take(everyone)

    def descent(self, residuals: np.ndarray) -> np.ndarray:
        """Return minus the gradient in the intercept and every column.

        The first axis runs over several sets of weighted residuals.
        """
        by_row = np.moveaxis(residuals, 1, -1)
        flat = by_row.reshape(-1, len(self.shares))
        totals = flat.sum(axis=1, keepdims=True)
        slopes = np.empty((len(flat), 1 + len(self.means)))
        slopes[:, :1] = totals * self.fit_intercept
        np.subtract(flat @ self.rows.X, totals * self.means, out=slopes[:, 1:])
        return np.moveaxis(slopes.reshape(*by_row.shape[:-1], -1), -1, 1)
