"""Ridge in the basis of the singular vectors, where one decomposition serves all α."""

from dataclasses import replace
from functools import reduce
from typing import NamedTuple

import numpy as np
from scipy import sparse
from scipy.linalg import qr_multiply, svd

from snippets.paths.hessian import MAX_FACTORED_SPARSE
from snippets.paths.losses import Gaussian
from snippets.paths.penalty import Penalty
from snippets.paths.problem import FittedPath, Problem
from snippets.paths.solver import Solver

DENSE_CELLS = 10_000_000  # a sparse table this small (80 MB) may be made dense
MAX_CONDITION = 1e8  # beyond this, XᵀX has lost digits that matter
EPS = np.finfo(float).eps


def make_solver(problem: Problem) -> Solver:
    """Return the quickest solver that suits the problem."""
    X, penalty = problem.rows.X, problem.penalty
    n, p = X.shape
    if not (penalty.is_ridge and penalty.l2.all()):
        return Solver(problem)
    if sparse.issparse(X):
        is_large = n * p > DENSE_CELLS or min(n, p) > MAX_FACTORED_SPARSE
        if is_large or not isinstance(problem.loss, Gaussian):
            return Solver(problem)
        problem = replace(problem, rows=problem.rows._replace(X=X.toarray()))
    if isinstance(problem.loss, Gaussian):
        return _ClosedForm(problem)
    return _RowSpace(problem) if p > 1.5 * n else Solver(problem)


class _Spectrum(NamedTuple):
    """A = U·diag(values)·axes, where `along` is Uᵀ times the target."""

    values: np.ndarray
    along: np.ndarray
    factors: list[np.ndarray]  # their product is `axes`


class _ClosedForm(Solver):
    """For squared error, each singular direction is simply shrunk."""

    def __init__(self, problem: Problem) -> None:
        super().__init__(problem)
        self._spectrum: _Spectrum | None = None
        self._least_alpha = np.inf  # down to which the spectrum is precise enough

    def solve(self, alphas: np.ndarray, *, rough: bool = False) -> FittedPath:
        problem = self.problem
        _, y, _, offset = problem.rows
        y = y if offset is None else y - offset
        mean = problem.shares @ y * problem.fit_intercept
        if self._spectrum is None or alphas[-1] < self._least_alpha:
            A, target = _plain_matrix(problem), (y - mean) * np.sqrt(problem.shares)
            if self._spectrum is None:
                self._spectrum = _spectrum_by_gram(A, target)
                squares = self._spectrum.values**2
                self._least_alpha = squares.max() / MAX_CONDITION - squares.min()
                sizes = np.einsum("ij,ij->j", A, A)
                if sizes.max() > MAX_CONDITION * sizes.min(
                    where=sizes > 0, initial=np.inf
                ):
                    self._least_alpha = np.inf  # the small columns have drowned
            if alphas[-1] < self._least_alpha:
                self._spectrum, self._least_alpha = _spectrum_by_svd(A, target), 0
        values, along, factors = self._spectrum
        shrunk = along * values / (values**2 + alphas[:, None])
        coefs = reduce(np.dot, factors, shrunk) / np.sqrt(problem.penalty.l2)
        return FittedPath(
            coefs, mean - coefs @ problem.means, np.ones(len(alphas), dtype=bool)
        )


class _RowSpace(Solver):
    """Ridge's coefficients lie in the span of the rows, so n columns replace the p."""

    def __init__(self, problem: Problem) -> None:
        super().__init__(problem)
        A = _plain_matrix(problem)
        values, _, factors = _spectrum_by_gram(A, np.zeros(len(A)))
        lost = int(problem.fit_intercept)  # centring takes one direction away
        if values[lost] ** 2 * MAX_CONDITION > values[-1] ** 2:
            axes = factors[0][lost:] @ A
        else:
            (axes,) = _spectrum_by_svd(A, np.zeros(len(A))).factors
        self._axes = axes / np.sqrt(problem.penalty.l2)
        X = A @ axes.T / np.sqrt(problem.shares)[:, None]
        penalty = Penalty.elastic_net(0, np.ones(len(axes)))
        rows = problem.rows._replace(X=X)
        self._rotated = Solver(replace(problem, rows=rows, penalty=penalty))

    def solve(self, alphas: np.ndarray, *, rough: bool = False) -> FittedPath:
        path = self._rotated.solve(alphas, rough=rough)
        coefs = np.moveaxis(path.coefs, 1, -1) @ self._axes
        intercepts = path.intercepts - coefs @ self.problem.means
        return path._replace(coefs=np.moveaxis(coefs, -1, 1), intercepts=intercepts)


def _plain_matrix(problem: Problem) -> np.ndarray:
    """Fold the intercept, the weights and the penalty factors into the features."""
    A = problem.rows.X - problem.means
    A *= np.sqrt(problem.shares)[:, None]
    A /= np.sqrt(problem.penalty.l2)
    return A


def _spectrum_by_gram(A: np.ndarray, target: np.ndarray) -> _Spectrum:
    """Quick, through the smaller of AᵀA and AAᵀ, but blind to the smallest values."""
    is_tall = A.shape[0] > A.shape[1]
    gram = A.T @ A if is_tall else A @ A.T
    squares, vectors = np.linalg.eigh(gram)
    values = np.sqrt(squares.clip(min=EPS * squares.max() or 1))
    if is_tall:
        vectors[gram.diagonal() == 0] = 0  # a constant column gets exactly nothing
        return _Spectrum(values, (target @ A) @ vectors / values, [vectors.T])
    return _Spectrum(values, target @ vectors, [(vectors / values).T, A])


def _spectrum_by_svd(A: np.ndarray, target: np.ndarray) -> _Spectrum:
    """With the largest columns first, the SVD is precise whatever their scales."""
    sizes = np.linalg.norm(A, axis=0)
    order, n_used = np.argsort(-sizes), int(np.count_nonzero(sizes)) or 1
    order = order[:n_used]
    # The faster driver is precise only beside the largest singular value.
    driver = "gesvd" if sizes[order[0]] > 1e6 * sizes[order[-1]] else "gesdd"
    if len(A) > n_used:
        target, triangle = qr_multiply(A[:, order], target)
        left, values, right = svd(triangle, lapack_driver=driver)
    else:
        right, values, left = svd(A[:, order].T, False, lapack_driver=driver)
        left, right = left.T, right.T
    axes = np.zeros((len(values), A.shape[1]))
    axes[:, order] = right
    # A direction that is only the rounding error of its own columns is no direction.
    is_real = values > 10 * EPS * np.sqrt(axes**2 @ sizes**2 * min(A.shape))
    is_real[0] = True
    return _Spectrum(values[is_real], (target @ left)[is_real], [axes[is_real]])
