"""Means over held-out rows, and how far another sample could move them."""

from dataclasses import dataclass

import numpy as np
from scipy import stats

from snippets.study.fit.splits import periods, share_out
from snippets.study.table.reading import Table

N_BATCHES = 20
NORMAL_SKEW = 3  # about that of squared normal errors
# These two were set by simulation, on lognormal targets and real wages.
TAIL_SLOPE, MOST_TAIL = 2, 6


@dataclass(frozen=True)
class Sample:
    """The held-out rows, with each one's outer fold and its share of the weight.

    Each of the `clusterings` numbers sets of rows that may err together. `batches`
    are a few such sets, of about equal size. In time, `sizes` are the relative squares
    of a positive target, with which squared errors grow.
    """

    rows: np.ndarray
    folds: np.ndarray
    shares: np.ndarray
    clusterings: list[np.ndarray]
    batches: np.ndarray
    is_timed: bool = False
    sizes: np.ndarray | None = None

    @classmethod
    def of(cls, table: Table, held_out: list[np.ndarray]) -> "Sample":
        """Gather the validation rows of the outer folds."""
        rows = np.concatenate(held_out)
        folds = np.repeat(np.arange(len(held_out)), [len(part) for part in held_out])
        clusterings = [np.arange(len(rows))]
        if table.groups is not None:
            clusterings.append(np.unique(table.groups[rows], return_inverse=True)[1])
        batches = share_out(clusterings[-1], N_BATCHES)
        if table.times is not None:
            batches = periods(table.times[rows], N_BATCHES)
            clusterings.append(batches)
        if min(clusters.max() for clusters in clusterings) == 0:
            raise ValueError(
                "Only one group or period could be held out, which cannot show how "
                "much the error varies. Add groups or later times."
            )
        weights = np.ones(len(rows)) if table.weights is None else table.weights[rows]
        shares = weights / weights.sum()
        is_timed, sizes = table.times is not None, None
        if is_timed and table.target.kind in ("positive", "count"):
            squares = (table.y[rows] / table.y.max()) ** 2
            sizes = squares / (shares @ squares or 1)
        return cls(rows, folds, shares, clusterings, batches, is_timed, sizes)

    def noise(self, values: np.ndarray) -> float:
        """Return the standard error of the mean, widened for few clusters as t is."""
        return max(_spread(totals) for totals in self._totals(values))

    def standard_error(self, values: np.ndarray, *, unbounded: bool = False) -> float:
        """Return half the distance from the mean of `values` to its 95% limit.

        A sample that happens to lack its rare large values has both a low mean and a
        low spread, so skew widens it, and more so for `unbounded` values with a long
        tail. In time, the next period may also differ as the past ones did.
        """
        errors = []
        for totals in self._totals(values):
            lean = max(np.sum((totals / (np.linalg.norm(totals) or 1)) ** 3), 0)
            errors.append(_spread(totals) * (1 + lean))
            if unbounded:
                excess = lean * np.sqrt(len(totals)) - NORMAL_SKEW
                factor = min(1 + lean * (1 + TAIL_SLOPE * excess), MOST_TAIL)
                # A freak that is in the sample has been counted just above.
                usual = np.minimum(totals, np.partition(totals, -2)[-2])
                errors.append(_spread(usual) * factor)
        mean = self.shares @ values
        changes = [self.drift(values - mean), self._next_step(values - mean)]
        if unbounded and self.sizes is not None:
            changes.append(self._next_step(mean * (self.sizes - 1)))
        few = _widening(self.folds.max() + 1) if self.is_timed else 0
        return float(np.sqrt(max(errors) ** 2 + few**2 * max(changes)))

    def drift(self, values: np.ndarray) -> float:
        """Return the mean square by which periods stray from zero, beyond chance."""
        means, chance = self._by_period(values)
        return max(float(np.mean(means**2 - chance)), 0) if self.is_timed else 0

    def _next_step(self, deviations: np.ndarray) -> float:
        """The same for the next period, on a line through the periods so far."""
        means, chance = self._by_period(deviations)
        steps = np.arange(len(means)) - (len(means) - 1) / 2
        reach = steps * (steps[-1] + 1) / (steps @ steps or 1)
        return float((reach @ means) ** 2 - reach**2 @ chance) if self.is_timed else 0

    def _by_period(self, values: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Return each fold's mean, and the variance that chance would give it."""
        sizes = np.bincount(self.folds, self.shares)
        means = np.bincount(self.folds, self.shares * values) / sizes
        within = (self.shares * (values - means[self.folds])) ** 2
        return means, np.bincount(self.folds, within) / sizes**2

    def _totals(self, values: np.ndarray) -> list[np.ndarray]:
        deviations = self.shares * (values - self.shares @ values)
        return [np.bincount(clusters, deviations) for clusters in self.clusterings]


def _spread(totals: np.ndarray) -> float:
    return float(_widening(len(totals)) * np.sqrt(len(totals)) * totals.std(ddof=1))


def _widening(count: int) -> float:
    return stats.t.ppf(0.975, max(count - 1, 1)) / stats.norm.ppf(0.975)
