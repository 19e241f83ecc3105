"""The elastic net penalty, with a strength and bounds for each coefficient."""

from dataclasses import dataclass
from typing import Self

import numpy as np

HUGE = 1e200  # times a coefficient, this outweighs any slope


@dataclass(slots=True)
class Penalty:
    """Σⱼ l1ⱼ|wⱼ| + l2ⱼwⱼ²/2, for w between two bounds.

    With `groups`, the L1 part is instead a sum over groups, of the group's l1 times
    the length of its coefficients. Then there is no L2 part, and there are no bounds.

    Throughout the engine, `descent` is minus the gradient of the loss.
    """

    l1: np.ndarray
    l2: np.ndarray
    bounds: np.ndarray | None = None  # two rows: lower and upper
    groups: np.ndarray | None = None

    @classmethod
    def elastic_net(
        cls, l1_ratio: float, factors: np.ndarray, bounds: np.ndarray | None = None
    ) -> Self:
        """Return the penalty at α = 1. An infinite factor holds a coefficient at 0."""
        excluded = np.isinf(factors)
        if excluded.any():
            limits = [[-np.inf], [np.inf]] if bounds is None else bounds
            bounds, factors = (
                np.where(excluded, 0, limits),
                np.where(excluded, 1, factors),
            )
        return cls(l1_ratio * factors, (1 - l1_ratio) * factors, bounds)

    @property
    def is_ridge(self) -> bool:
        """Whether the penalty is smooth: no L1 part and no bounds."""
        return self.bounds is None and not self.l1.any()

    def times(self, alpha: float) -> "Penalty":
        """Return the penalty at this strength."""
        return Penalty(alpha * self.l1, alpha * self.l2, self.bounds, self.groups)

    def take(self, index: np.ndarray) -> "Penalty":
        """Return the penalty on some of the coefficients."""
        bounds = None if self.bounds is None else self.bounds[:, index]
        groups = None if self.groups is None else self.groups[index]
        return Penalty(self.l1[index], self.l2[index], bounds, groups)

    def with_intercept(self) -> "Penalty":
        """Put a coefficient in front that has no penalty and no bounds."""
        bounds, groups = self.bounds, self.groups
        if bounds is not None:
            bounds = np.hstack([[[-np.inf], [np.inf]], bounds])
        if groups is not None:
            groups = np.append(0, groups + 1)
        return Penalty(np.append(0, self.l1), np.append(0, self.l2), bounds, groups)

    def lifted(self, zero: np.ndarray | None = None) -> "Penalty":
        """Drop all but the bounds, and hold the coefficients marked `zero` there."""
        nothing, bounds = np.zeros(len(self.l1)), self.bounds
        if zero is not None:
            limits = [[-np.inf], [np.inf]] if bounds is None else bounds
            bounds = np.where(zero, self.clip(nothing), limits)
        return Penalty(nothing, nothing, bounds)

    def clip(self, w: np.ndarray) -> np.ndarray:
        """Return the nearest coefficients within the bounds."""
        return w if self.bounds is None else np.clip(w, *self.bounds)

    def imbalance(self, w: np.ndarray, descent: np.ndarray) -> np.ndarray:
        """Return the part of `descent` that the penalty does not cancel.

        These are the optimality conditions: w is the minimum when all of it is zero.
        """
        # The L1 part cancels up to l1, and exactly ±l1 where w is not zero.
        rest = descent - np.minimum(np.maximum(descent + HUGE * w, -self.l1), self.l1)
        rest -= self.l2 * w
        return rest if self.bounds is None else self._allowed(w, rest)

    @np.errstate(divide="ignore")
    def entry_alphas(self, w: np.ndarray, descent: np.ndarray) -> np.ndarray:
        """Return the α below which `descent` would move each coefficient from zero."""
        force = np.abs(self._allowed(w, descent))
        if self.groups is not None:
            force = group_lengths(force, self.groups)[self.groups]
        force += 1e-300  # so that a coefficient with no L1 part always gets infinity
        force /= self.l1
        return force

    def _allowed(self, w: np.ndarray, force: np.ndarray) -> np.ndarray:
        """Cancel any force that presses a coefficient against its bound."""
        if self.bounds is None:
            return force
        return np.where(w == np.where(force < 0, *self.bounds), 0, force)


def group_lengths(w: np.ndarray, groups: np.ndarray) -> np.ndarray:
    """Return the Euclidean length of each group's part of w."""
    return np.sqrt(np.bincount(groups, w * w))
