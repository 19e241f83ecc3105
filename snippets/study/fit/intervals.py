"""Prediction intervals whose width follows the size of the prediction.

Each bound is a quantile of the held-out rows' misses, fitted as a broken line along
the prediction. Positive amounts are measured in logarithms, and targets with zeros in
square roots, so that the line hardly needs to bend.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np
from scipy.optimize import linprog
from scipy.stats import rankdata

from snippets.conformal import conformal_margin
from snippets.study.fit.sampling import Sample
from snippets.study.table.target import Target

MOST_PIECES = 10
ROWS_PER_PIECE = 150
MOST_ROWS = 8000  # these fix each quartile's coverage to within a point
STRAYING = 4  # set by simulation, on random walks and on series that revert
EVIDENCE = 2.5  # standard errors, from which one width does not serve all rows


@dataclass(frozen=True)
class Intervals:
    """The held-out rows' targets `y`, and what was `predicted` for them."""

    target: Target
    sample: Sample
    y: np.ndarray
    predicted: np.ndarray

    def margin(self, coverage: float) -> float:
        """Return one margin for all rows, which gives this coverage on average."""
        misses, shares = np.abs(self.y - self.predicted), self.sample.shares
        plain = conformal_margin(misses, coverage)
        return plain if np.ptp(shares) == 0 else float(self._level(misses, coverage))

    def bounds(
        self, predicted: np.ndarray, coverage: float, lead: np.ndarray | float = 0.5
    ) -> np.ndarray:
        """Return a low and a high bound for each new prediction.

        `lead` is how far each row lies after the last time, in held-out periods.
        """
        margin = self.margin(coverage)  # it raises if the rows are too few
        y, x, new = self.y, self._scale(self.predicted), self._scale(predicted)
        if self.target.kind == "count":  # among ties, a quantile can miss its level
            y = y + np.random.default_rng(0).random(len(y))
        errors = self._scale(y) - x
        if self.target.kind == "number":
            misses = np.abs(errors)
            if self._is_uneven(x, misses):
                margin = self._line(x, misses, coverage)(new).clip(min=0)
            below, above = -margin, margin
        else:
            # The high bound makes up the coverage: a low one of zero leaves nobody out.
            sizes = np.abs(errors - np.median(errors))
            tails = sizes > np.quantile(sizes, coverage)
            bends = any(self._is_uneven(x, values) for values in (errors, sizes, tails))
            line = partial(self._line, x, bends=bends or not self._is_logged)
            low = line(errors, (1 - coverage) / 2)
            is_missed = self.y < self._unscale(x + low(x))
            high = line(np.where(is_missed, errors.max(), errors), coverage)
            below, above = low(new), high(new)

        # Errors that last a whole period are a wandering level, which goes on straying.
        plain = self._scale(self.y) - x
        lasting = self.sample.drift(plain) / (self.sample.shares @ plain**2 or 1)
        extra = (above - below) / 2 * (np.sqrt(1 + STRAYING * lasting**2 * lead) - 1)
        lows, highs = (
            self._unscale(new + below - extra),
            self._unscale(new + above + extra),
        )
        highs = np.maximum(lows, highs - (self.target.kind == "count"))
        bounds = np.column_stack([lows, highs])
        # A trend may carry the prediction itself past a limit, which then was none.
        is_inside = predicted == predicted.clip(*self.target.limits)
        return np.where(is_inside[:, None], bounds.clip(*self.target.limits), bounds)

    @cached_property
    def _is_logged(self) -> bool:
        return self.target.kind == "positive" and self.target.y.min() > 0

    def _scale(self, values: np.ndarray) -> np.ndarray:
        if self.target.kind == "number":
            return values
        return np.log(values + 1e-300) if self._is_logged else np.sqrt(values)

    def _unscale(self, scaled: np.ndarray) -> np.ndarray:
        if self.target.kind == "number":
            return scaled
        if self._is_logged:
            return np.exp(scaled)
        # A line through the zeros themselves misses them only by rounding.
        values = np.where(scaled > 1e-5 * np.sqrt(self.y.mean()), scaled**2, 0)
        return np.round(values) if self.target.kind == "count" else values

    def _level(self, values: np.ndarray, level: float) -> float:
        """Return a weighted quantile, a little outwards to allow for the new row."""
        order, shares = np.argsort(values), self.sample.shares
        level += (2 * level - 1) * (shares @ shares) / 2
        position = np.searchsorted(np.cumsum(shares[order]), level)
        return values[order[min(position, len(order) - 1)]]

    def _line(
        self, x: np.ndarray, values: np.ndarray, level: float, *, bends: bool = True
    ) -> Callable:
        """Return the quantile of `values` as a function of x, level beyond its ends."""
        shares = self.sample.shares
        n_pieces = min(int((ROWS_PER_PIECE * shares @ shares) ** -0.6), MOST_PIECES)
        knots = np.unique(np.quantile(x, np.linspace(0.01, 0.99, n_pieces + 1)))
        if bends and len(knots) > 1:
            heights = _quantile_line(x, values, shares, knots, level)
        else:
            heights = np.full(len(knots), self._level(values, level))
        return partial(np.interp, xp=knots, fp=heights)

    def _is_uneven(self, x: np.ndarray, misses: np.ndarray) -> bool:
        """Whether the misses clearly rise, fall or bend along the prediction."""
        sample = self.sample
        position = 2 * rankdata(x) / (len(x) + 1) - 1
        for shape in (position, position**2, np.cos(np.pi * (1.5 * position + 0.5))):
            terms = (shape - sample.shares @ shape) * (misses - sample.shares @ misses)
            noise = sample.noise(terms)
            if abs(sample.shares @ terms) > EVIDENCE * noise:
                return True
        return False


def _quantile_line(
    x: np.ndarray, y: np.ndarray, weights: np.ndarray, knots: np.ndarray, level: float
) -> np.ndarray:
    """Fit a quantile regression, and return its height at each knot."""
    rows = np.argsort(x, kind="stable")[:: -(-len(x) // MOST_ROWS)]
    basis = np.array([np.interp(x[rows], knots, unit) for unit in np.eye(len(knots))])
    basis *= weights[rows] / weights[rows].mean()
    # The fit bends towards its own rows, so new ones are covered a little less.
    level += (level - 0.5) * (len(knots) + 1) / len(rows)
    level = np.clip(level, 1e-9, 1 - 1e-9)
    # In its dual form the problem has one constraint for each knot, not for each row.
    unit = np.abs(y).mean() or 1
    cost = -basis.sum(axis=0) * y[rows] / unit
    dual = linprog(
        cost, A_eq=basis, b_eq=(1 - level) * basis.sum(axis=1), bounds=(0, 1)
    )
    return -unit * dual.eqlin.marginals
