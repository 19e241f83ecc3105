"""Prediction intervals whose width follows the size of the prediction.

A held-out row's miss is measured on a scale where misses are about alike: that of
logarithms for positive amounts, and of square roots where there are zeros. The margin
is a quantile of those misses, fitted as a broken line along the prediction.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy.optimize import linprog
from scipy.stats import rankdata

from snippets.conformal import conformal_margin
from snippets.study.fit.sampling import Sample
from snippets.study.table.target import Target

MOST_PIECES = 10
ROWS_PER_PIECE = 120
MOST_ROWS = 8000  # these fix each quartile's coverage to within a point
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
        return self._quantile(np.abs(self.y - self.predicted), coverage)

    def bounds(self, predicted: np.ndarray, coverage: float) -> np.ndarray:
        """Return a low and a high bound for each new prediction."""
        forward, back = self._scale()
        x, new = forward(self.predicted), forward(predicted)
        errors = forward(self.y) - x
        centre = 0 if self.target.kind == "number" else np.median(errors)
        misses = np.abs(errors - centre)
        margins = np.full(len(new), self._quantile(misses, coverage))
        knots = self._knots(x, misses)
        if len(knots) > 1:
            line = _quantile_line(x, misses, self.sample.shares, knots, coverage)
            margins = np.interp(new, knots, line.clip(min=0))
        low, high = back(new + centre - margins), back(new + centre + margins)

        lowest, highest = self.target.limits
        # Where zeros are common, an interval without them would be absurd.
        is_heaped = self._share_near(new, x, self.y == lowest) > 1 - coverage
        low = np.where(is_heaped & (self.target.kind != "number"), lowest, low)
        if self.target.kind == "count":
            low = np.minimum(np.ceil(low - 1e-9), np.round(predicted))
            high = np.maximum(np.floor(high + 1e-9), low)
        # A trend may carry the prediction itself past a limit, which then was none.
        low = np.where(predicted >= lowest, np.maximum(low, lowest), low)
        high = np.where(predicted <= highest, np.minimum(high, highest), high)
        return np.column_stack([low, high])

    def _scale(self) -> tuple[Callable, Callable]:
        if self.target.kind == "number":
            return np.positive, np.positive
        if self.target.kind == "positive" and self.target.y.min() > 0:
            return lambda values: np.log(values.clip(min=1e-300)), np.exp
        return np.sqrt, lambda roots: roots.clip(min=0) ** 2

    def _quantile(self, misses: np.ndarray, coverage: float) -> float:
        plain = conformal_margin(misses, coverage)  # it raises if the rows are too few
        if np.ptp(self.sample.shares) == 0:
            return plain
        level = min(coverage * (1 + self.sample.shares @ self.sample.shares), 1)
        weighted = {"weights": self.sample.shares, "method": "inverted_cdf"}
        return float(np.quantile(misses, level, **weighted))  # type: ignore[call-overload]

    def _knots(self, x: np.ndarray, misses: np.ndarray) -> np.ndarray:
        """Return where the line may bend, or no points if it is to be level."""
        n_rows = 1 / (self.sample.shares @ self.sample.shares)
        if self.target.kind == "number" and not self._is_uneven(x, misses):
            return np.empty(0)
        n_pieces = min(int((n_rows / ROWS_PER_PIECE) ** 0.7), MOST_PIECES)
        return np.unique(np.quantile(x, np.linspace(0.01, 0.99, n_pieces + 1)))

    def _is_uneven(self, x: np.ndarray, misses: np.ndarray) -> bool:
        """Whether the misses clearly rise, fall or bend along the prediction."""
        sample = self.sample
        position = 2 * rankdata(x) / (len(x) + 1) - 1
        for shape in (position, position**2, np.cos(np.pi * (1.5 * position + 0.5))):
            terms = (shape - sample.shares @ shape) * (misses - sample.shares @ misses)
            noise = sample.standard_error(terms, tail=False)
            if abs(sample.shares @ terms) > EVIDENCE * noise:
                return True
        return False

    def _share_near(
        self, new: np.ndarray, x: np.ndarray, marks: np.ndarray
    ) -> np.ndarray:
        """Return the share of marked rows among those with a similar prediction."""
        parts = np.array_split(np.argsort(x), np.clip(len(x) // 50, 1, 50))
        centres, shares = ([v[part].mean() for part in parts] for v in (x, marks))
        return np.interp(new, centres, shares)


def _quantile_line(
    x: np.ndarray, y: np.ndarray, weights: np.ndarray, knots: np.ndarray, level: float
) -> np.ndarray:
    """Fit a quantile regression, and return its height at each knot."""
    rows = np.argsort(x, kind="stable")[:: -(-len(x) // MOST_ROWS)]
    basis = np.array([np.interp(x[rows], knots, unit) for unit in np.eye(len(knots))])
    basis *= weights[rows] / weights[rows].mean()
    # The fit bends towards its own rows, so new ones are covered a little less.
    level = min(
        level + (level + (level - 0.5) * (len(knots) - 1)) / len(rows), 1 - 1e-9
    )
    # In its dual form the problem has one constraint for each knot, not for each row.
    unit = y.mean() or 1
    cost = -basis.sum(axis=0) * y[rows] / unit
    dual = linprog(
        cost, A_eq=basis, b_eq=(1 - level) * basis.sum(axis=1), bounds=(0, 1)
    )
    return -unit * dual.eqlin.marginals
