"""Cox's loss, in which each event competes with the rows that are still at risk."""

import numpy as np

from snippets.paths.losses import Poisson


class PartialLikelihood(Poisson):
    """Minus Breslow's log partial likelihood of these rows, where y marks the events.

    Its slope is that of a Poisson loss whose offset is the log cumulative hazard. That
    loss also lends its curvature, which is never too low, so Newton's steps are safe.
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
