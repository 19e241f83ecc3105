"""Cox's loss, in which each event competes with the rows that are still at risk."""

from functools import cached_property

import numpy as np

from snippets.paths.hessian import Hessian
from snippets.paths.losses import Poisson


class PartialLikelihood(Poisson):
    """Minus Breslow's log partial likelihood of these rows, where y marks the events.

    Its slope is that of a Poisson loss whose offset is the log cumulative hazard. That
    loss's curvature is never too low, and `CoxHessian` takes off the excess.
    """

    negligible = 1e-4  # a perfect ranking would need infinite coefficients
    reported = 1

    def __init__(
        self, events: np.ndarray, times: np.ndarray, weights: np.ndarray | None = None
    ) -> None:
        self._events = events > 0
        self._log_weights = np.zeros(len(times)) if weights is None else np.log(weights)
        self._order = np.argsort(times, kind="stable")
        ordered = times[self._order]
        self._n_until = np.searchsorted(ordered, times, side="right")
        self._n_from = len(times) - np.searchsorted(ordered, times)

    def log_risk_totals(self, z: np.ndarray) -> np.ndarray:
        """Return each row's log Σ exp(z), over the rows that last at least as long."""
        terms = (np.transpose(z) + self._log_weights).T
        return np.logaddexp.accumulate(terms[self._order[::-1]])[self._n_from - 1]

    def log_cumulative_hazard(self, z: np.ndarray) -> np.ndarray:
        """Return Breslow's estimate of the baseline, at each row's own time."""
        steps = self._log_weights - self.log_risk_totals(z)
        jumps = np.where(self._events, steps, -np.inf)
        return np.logaddexp.accumulate(jumps[self._order])[self._n_until - 1]

    def value(self, y: np.ndarray, z: np.ndarray) -> np.ndarray:
        return np.where(y > 0, self.log_risk_totals(z) - z, 0)

    def mean(self, z: np.ndarray) -> np.ndarray:
        """Return the number of events to expect of each row."""
        return np.exp(z + self.log_cumulative_hazard(z))

    def curvature(self, y: np.ndarray, z: np.ndarray) -> np.ndarray:
        return self.mean(z) if np.ndim(z) else np.exp(z)

    def excess_curvature(self, z: np.ndarray, changes: np.ndarray) -> np.ndarray:
        """Return how much `curvature` overstates the effect of each change in z.

        A change that a whole risk set shares does nothing to that event's loss.
        """
        if np.ptp(z) > 600:  # the risks would underflow, and no excess is always safe
            return np.zeros(changes.shape)
        risks, totals, means = self.risk_set_means(z, changes)
        steps = means * ((self._events * np.exp(self._log_weights))[:, None] / totals)
        return risks * np.cumsum(steps[self._order], axis=0)[self._n_until - 1]

    def risk_set_means(
        self, z: np.ndarray, values: np.ndarray
    ) -> tuple[np.ndarray, ...]:
        """Return each row's risk, and its risk set's total risk and mean values."""
        risks = np.exp(z - z.max())[:, None]
        weighted = np.exp(self._log_weights)[:, None] * risks
        backwards, last = self._order[::-1], self._n_from - 1
        totals = np.cumsum(weighted[backwards], axis=0)[last]
        return (
            risks,
            totals,
            np.cumsum((weighted * values)[backwards], axis=0)[last] / totals,
        )


class CoxHessian(Hessian):
    """The exact curvature for a dense table, without which a wide one is slow."""

    def __init__(
        self, X: np.ndarray, loss: PartialLikelihood, z: np.ndarray, shares: np.ndarray
    ) -> None:
        super().__init__(X, shares * (loss.mean(z) + 1e-100))
        self._loss, self._z, self._shares = loss, z, shares[:, None]

    def times(self, v: np.ndarray) -> np.ndarray:
        changes = (self.X @ v).reshape(len(self._z), -1)
        return (self.XT @ self._in_rows(changes)).reshape(v.shape)

    def matrix(self) -> np.ndarray:
        return self.XT @ self._in_rows(self.X)

    def _in_rows(self, changes: np.ndarray) -> np.ndarray:
        excess = self._shares * self._loss.excess_curvature(self._z, changes)
        # A little of the excess stays, lest rounding make the result negative.
        return self.weights[:, None] * changes - (1 - 1e-6) * excess

    def _root(self, index: np.ndarray) -> np.ndarray:
        return self._row_root @ self.X[:, index]

    @cached_property
    def _row_root(self) -> np.ndarray:
        values, vectors = np.linalg.eigh(self._in_rows(np.eye(len(self._z))))
        return (vectors * np.sqrt(values.clip(min=0))).T
