"""Means over held-out rows, and how far another sample could move them."""

from dataclasses import dataclass

import numpy as np
from scipy import stats

from snippets.study.fit.splits import periods, share_out
from snippets.study.table.reading import Table

N_BATCHES = 20
TAIL = 3


@dataclass(frozen=True)
class Sample:
    """The held-out rows, with each one's outer fold and its share of the weight.

    Each of the `clusterings` numbers sets of rows that may err together. `batches`
    are a few such sets, of about equal size.
    """

    rows: np.ndarray
    folds: np.ndarray
    shares: np.ndarray
    clusterings: list[np.ndarray]
    batches: np.ndarray

    @classmethod
    def of(cls, table: Table, held_out: list[np.ndarray]) -> "Sample":
        """Gather the validation rows of the outer folds."""
        rows = np.concatenate(held_out)
        owners = rows if table.groups is None else table.groups[rows]
        clusterings = [np.unique(owners, return_inverse=True)[1]]
        batches = share_out(owners, N_BATCHES)
        if table.times is not None:
            # Errors that persist show only in long periods, and short ones are steadier.
            clusterings += [periods(table.times[rows], n) for n in (N_BATCHES, 5)]
            batches = clusterings[1]
        if min(clusters.max() for clusters in clusterings) == 0:
            raise ValueError(
                "Only one group or period could be held out, which cannot show how much "
                "the error varies. Add groups or later times."
            )
        weights = np.ones(len(rows)) if table.weights is None else table.weights[rows]
        folds = np.repeat(np.arange(len(held_out)), [len(part) for part in held_out])
        return cls(rows, folds, weights / weights.sum(), clusterings, batches)

    def standard_error(self, values: np.ndarray, *, tail: bool = True) -> float:
        """Return half the distance from the mean of `values` to its 95% limit.

        Few clusters widen it, as in a t test. So does a long `tail`: a sample that
        happens to lack its rarest, largest values has a low mean and a low spread.
        """
        deviations = self.shares * (values - self.shares @ values)
        errors = []
        for clusters in self.clusterings:
            totals = np.bincount(clusters, deviations)
            spread, count = np.linalg.norm(totals), len(totals)
            lean = np.sum((totals / (spread or 1)) ** 3) if tail else 0
            few = stats.t.ppf(0.975, count - 1) / 1.96 * np.sqrt(count / (count - 1))
            errors.append(spread * few * (1 + TAIL * max(lean, 0) ** 1.5))
        return float(max(errors))
