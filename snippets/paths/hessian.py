"""The curvature of a loss, and the linear systems that it poses."""

from functools import cached_property
from typing import Any

import numpy as np
from scipy import sparse
from scipy.linalg import lapack

# Added to the diagonal, relative to it. Copied columns then share a step equally, and
# a step along a flat direction is long but finite, so it ends where a sign changes.
DAMPING, SINGLE_DAMPING = 1e-12, 1e-6
MAX_FACTORED = 2500  # unknowns; beyond this, conjugate gradients
MAX_FACTORED_SPARSE = 400  # the same for a sparse table, whose products are cheap
MIN_UPDATED = 90  # unknowns; below this, factoring again is quicker than updating
MAX_ROOT_CELLS = 10_000_000
CG_REDUCTION, CG_STEPS = 0.02, 2000  # Newton's next step makes up for a rough solve


class Hessian:
    """XᵀDX for a diagonal D of row weights, left as a product."""

    def __init__(self, X: Any, weights: np.ndarray) -> None:
        self.X, self.XT, self.weights = X, X.T, weights

    @property
    def mean_curvature(self) -> float:
        return self.weights.sum()

    @cached_property
    def diagonal(self) -> np.ndarray:
        return self.weights @ (self.X * self.X)

    def times(self, v: np.ndarray) -> np.ndarray:
        """Multiply a vector, or each column of a matrix."""
        return self.XT @ ((self.X @ v).T * self.weights).T

    def matrix(self) -> np.ndarray:
        """Return all the entries."""
        if self.weights.min() == self.weights.max():
            return dense(self.XT @ self.X) * self.X.dtype.type(self.weights[0])
        root = self.X * np.sqrt(self.weights, dtype=self.X.dtype)[:, None]
        return dense(root.T @ root)

    def solve(self, moving: np.ndarray, l2: np.ndarray, rhs: np.ndarray) -> np.ndarray:
        """Solve (H + diag(l2))·step = rhs among the unknowns marked `moving`."""
        index = moving.nonzero()[0]
        step = np.zeros(rhs.shape)
        n_rows = self.weights.size
        if n_rows <= MAX_FACTORED // 4 and n_rows * len(index) <= MAX_ROOT_CELLS:
            step[index] = _solve_by_root(self._root(index), l2[index], rhs[index])
        else:
            for k in np.ndindex(rhs.shape[1:]):
                step[:, *k] = self._conjugate_gradients(moving, l2, rhs[:, *k])
        return step

    def _root(self, index: np.ndarray) -> np.ndarray:
        """Return A such that AᵀA is the Hessian among these unknowns."""
        return dense(self.X[:, index]) * np.sqrt(self.weights)[:, None]

    def _conjugate_gradients(
        self, moving: np.ndarray, l2: np.ndarray, rhs: np.ndarray
    ) -> np.ndarray:
        l2 = l2 + DAMPING * self.diagonal
        sizes = self.diagonal
        if np.count_nonzero(moving) > 2 * self.weights.size:
            # A wide table's eigenvalues are best left bunched: level only huge columns.
            sizes = np.maximum(sizes, 1000 * np.median(sizes[moving]))
        scaling = np.divide(1, sizes + l2, np.zeros(len(l2)), where=moving)
        step, rest = np.zeros(len(l2)), rhs.copy()
        direction = scaling * rest
        size = first = rest @ direction
        for _ in range(CG_STEPS):
            if size <= CG_REDUCTION**2 * first:
                break
            change = self.times(direction) + l2 * direction
            length = size / (direction @ change)
            step += length * direction
            rest -= length * change
            size, previous = rest @ (scaling * rest), size
            direction = scaling * rest + size / previous * direction
        return step


class MultinomialHessian(Hessian):
    """The same for several classes, where `weights` holds each row's probabilities.

    The unknowns run over the classes within each column.
    """

    def __init__(self, X: Any, probabilities: np.ndarray, shares: np.ndarray) -> None:
        super().__init__(X, probabilities)
        self.shares = shares[:, None]

    @property
    def mean_curvature(self) -> float:
        return (self.shares * self.weights * (1 - self.weights)).sum(axis=0).mean()

    @cached_property
    def diagonal(self) -> np.ndarray:
        p = self.weights
        return ((self.X * self.X).T @ (self.shares * p * (1 - p))).ravel()

    def times(self, v: np.ndarray) -> np.ndarray:
        p = self.weights
        z = self.X @ v.reshape(-1, p.shape[1])
        z -= np.einsum("ik,ik->i", p, z)[:, None]
        return (self.XT @ (self.shares * p * z)).ravel()

    def matrix(self) -> np.ndarray:
        p, (m, k) = self.weights, (self.X.shape[1], self.weights.shape[1])
        blocks = np.zeros((m, k, m, k), self.X.dtype)
        for a, b in zip(*np.triu_indices(k, 1)):
            block = Hessian(self.X, self.shares[:, 0] * p[:, a] * p[:, b]).matrix()
            blocks[:, a, :, b] = blocks[:, b, :, a] = -block
            blocks[:, a, :, a] += block
            blocks[:, b, :, b] += block
        return blocks.reshape(m * k, m * k)

    def _root(self, index: np.ndarray) -> np.ndarray:
        p, k = self.weights, self.weights.shape[1]
        columns, classes = np.divmod(index, k)
        root = np.eye(k)[:, classes] - p[:, None, classes]
        root *= np.sqrt(self.shares * p)[:, :, None]
        root *= dense(self.X[:, columns])[:, None]
        return root.reshape(p.size, len(index))


class GramHessian:
    """A Hessian with few enough unknowns to be written out and factored."""

    def __init__(self, matrix: np.ndarray) -> None:
        damping = DAMPING if matrix.dtype == np.float64 else SINGLE_DAMPING
        matrix = matrix.astype(np.float64, copy=False)
        self.times, self.diagonal = matrix.dot, matrix.diagonal()
        self._damped = self.diagonal * (1 + damping)
        self._system = matrix.copy()  # its diagonal gains the damping and l2
        self._order = np.empty(0, dtype=np.intp)  # the unknowns in the factor
        self._factor: np.ndarray = np.empty((0, 0))
        self._moving, self._l2 = b"", b""

    def solve(self, moving: np.ndarray, l2: np.ndarray, rhs: np.ndarray) -> np.ndarray:
        """Solve (H + diag(l2))·step = rhs among the unknowns marked `moving`."""
        if l2.tobytes() != self._l2:
            np.fill_diagonal(self._system, self._damped + l2)
            self._order, self._moving, self._l2 = self._order[:0], b"", l2.tobytes()
        if moving.tobytes() != self._moving:
            if len(self._order) < MIN_UPDATED or not self._update(moving):
                order = self._order = moving.nonzero()[0]
                self._factor = cholesky(self._system.take(order, 0).take(order, 1))
            self._moving = moving.tobytes()
        step = np.zeros(rhs.shape)
        if len(self._order):
            factor = self._factor[:, : len(self._order)]
            half = lapack.dtrtrs(factor, rhs[self._order], 0, 1)[0]
            step[self._order] = lapack.dtrtrs(factor, half)[0]
        return step

    def _update(self, moving: np.ndarray) -> bool:
        """Remove and append unknowns in the factor. Return whether that worked."""
        stays = moving[self._order]
        order = self._order[stays]
        is_new = moving.copy()
        is_new[order] = False
        new, k = is_new.nonzero()[0], len(order)
        if 2 * k < len(stays):
            return False
        if len(self._factor) < len(moving):  # make room once, then work in place
            factor = np.zeros(self._system.shape, order="F")
            factor[: len(stays), : len(stays)] = self._factor
            self._factor = factor
        factor, first, end = self._factor, int(stays.argmin()), k + len(new)
        if first < k < len(stays):
            later = first + stays[first:].nonzero()[0]
            columns = factor[: len(stays), later]
            factor[:first, first:k] = columns[:first]
            # Rotate the rows of the removed unknowns into the triangle after them.
            factor[first:k, first:k] = lapack.dtpqrt(
                0, min(len(later), 16), columns[later], columns[~stays]
            )[0]
        if len(new):
            rows = self._system[new]
            cross = lapack.dtrtrs(factor[:, :k], rows.take(order, 1).T, 0, 1)[0]
            corner, failed = lapack.dpotrf(rows.take(new, 1) - cross.T @ cross)
            if failed:
                return False
            factor[:k, k:end], factor[k:end, k:end] = cross, corner
        self._order = np.concatenate([order, new])
        return True


def dense(X: Any) -> np.ndarray:
    """Return an array, whether or not X is sparse."""
    return X.toarray() if sparse.issparse(X) else X


def cholesky(matrix: np.ndarray) -> np.ndarray:
    """Return the upper factor, with more damping if rounding calls for it."""
    for damping in (1e-10, 1e-8, 1e-6, 1e-4, 1e-2, 1):
        factor, failed = lapack.dpotrf(matrix.T)
        if not failed:
            return factor
        matrix = matrix + np.diag(damping * np.abs(matrix.diagonal()) + 1e-300)
    raise FloatingPointError("The features are too large to square. Scale them.")


def _solve_damped(matrix: np.ndarray, l2: np.ndarray, rhs: np.ndarray) -> np.ndarray:
    return GramHessian(matrix).solve(np.ones(len(l2), dtype=bool), l2, rhs)


def _solve_by_root(A: np.ndarray, l2: np.ndarray, rhs: np.ndarray) -> np.ndarray:
    """Solve (AᵀA + diag(l2))·step = rhs. If A is wide, use Woodbury's identity."""
    if A.shape[1] <= A.shape[0]:
        return _solve_damped(A.T @ A, l2, rhs)
    squares = np.einsum("ij,ij->j", A, A)
    # The identity divides by l2, so unknowns that have next to none are kept apart.
    apart = l2 <= 1e-8 * squares
    roots = np.divide(1, np.sqrt(l2), np.zeros(len(l2)), where=~apart)
    B, F, scaled = A * roots, A[:, apart], (rhs.T * roots).T
    kernel = cholesky(B @ B.T + np.eye(len(A)))
    fitted = lapack.dpotrs(kernel, B @ scaled)[0]
    step = np.zeros(rhs.shape)
    if apart.any():
        through = lapack.dpotrs(kernel, F)[0]
        step[apart] = _solve_damped(F.T @ through, l2[apart], rhs[apart] - F.T @ fitted)
        fitted += through @ step[apart]
    return step + ((scaled - B.T @ fitted).T * roots).T
