"""The validation curve of one model, on a grid that grows until it holds the winner."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from snippets.paths.model_path import ModelPath
from snippets.paths.threads import one_blas_thread, parallel_map
from snippets.search.folds import Fold
from snippets.search.scoring import FoldScorer, Scoring, default_score

# A curve that gains less than this share of a standard error in a decade is flat.
FLAT = 0.01
# A penalty that costs this share of the held-out loss in training changes nothing.
UNPENALIZED = 1e-4
MAX_DECADES = 40  # of growth, which squared scales as far apart as 1e16 stay within


class Curve(NamedTuple):
    """The scores of one model, from the largest alpha down."""

    alphas: np.ndarray
    scores: np.ndarray  # folds × alphas
    losses: np.ndarray  # the model's own, averaged over the folds
    converged: np.ndarray

    @property
    def mean(self) -> np.ndarray:
        return self.scores.mean(axis=0)

    @property
    def spread(self) -> np.ndarray:
        with np.errstate(invalid="ignore", over="ignore"):
            return self.scores.std(axis=0)

    @property
    def standard_error(self) -> np.ndarray:
        return self.spread / np.sqrt(max(len(self.scores) - 1, 1))

    @property
    def best(self) -> int:
        return int(self.mean.argmax())

    @property
    def at_edge(self) -> bool:
        return self.best in (0, len(self.alphas) - 1)

    def choose(self, rule: str) -> int:
        """Return the position of the alpha that the rule picks."""
        slack = self.standard_error[self.best] if rule == "1se" else 0
        return int(np.argmax(self.mean >= self.mean[self.best] - slack))

    def then(self, lower: "Curve") -> "Curve":
        """Continue with a curve of smaller alphas."""
        return Curve(*(np.concatenate(pair, axis=-1) for pair in zip(self, lower)))


def trace_curve(
    model: Any,
    folds: list[Fold],
    alphas: np.ndarray,
    *,
    grow: bool,
    n_threads: int,
    scoring: Scoring = default_score,
) -> Curve:
    """Score `model` at these falling alphas, and beyond them if the grid may `grow`."""
    scorers = [FoldScorer(model, fold, scoring) for fold in folds]
    largest = max(scorers, key=lambda scorer: len(scorer.path.rows.y))
    path = largest.path
    n_threads = n_threads if path.is_thread_safe else 1
    with one_blas_thread(), parallel_map(n_threads, path.rows.X) as each:

        def score(alphas: np.ndarray) -> Curve:
            return _score(scorers, alphas, each)

        curve = score(alphas)
        if not np.isfinite(curve.mean).any():
            raise ValueError(
                f"scoring={getattr(scoring, '__name__', scoring)!r} is not finite on "
                "some fold. R², for one, needs at least two validation rows."
            )
        if not grow:
            return curve
        step = alphas[0] / alphas[1]
        decade = step ** np.arange(1, np.ceil(1 / np.log10(step)) + 1)
        for extension in range(MAX_DECADES):
            if path.is_nearly_unpenalized(_harmless_margin(curve, path)):
                break
            # The smallest alphas cost the most, so the first extensions are short.
            curve = curve.then(score(curve.alphas[-1] / decade[: 4 * 2**extension]))
        # Each fold empties at an α of its own, which may lie above the grid.
        has_l1 = path.l1_ratio(model) > 0
        empty = score(1e12 * alphas[:1]).mean[0] if has_l1 else None
        for _ in range(MAX_DECADES):
            if not _may_rise(curve, len(decade), empty):
                break
            curve = score(curve.alphas[0] * decade[::-1]).then(curve)
    return curve


def _may_rise(curve: Curve, per_decade: int, empty: float | None) -> bool:
    """Whether a larger α may win. `empty` is the score of the empty model, if known."""
    flat = FLAT * curve.standard_error[curve.best]
    if empty is not None:
        return empty > curve.mean[curve.best] + flat + 1e-9 * abs(empty)
    gain = curve.mean[0] - curve.mean.take(per_decade, mode="clip")
    return curve.best == 0 and gain > flat


def _harmless_margin(curve: Curve, path: ModelPath) -> float:
    """Return how much training loss the penalty may still cost at the grid's end."""
    (n, p), lowest = path.rows.X.shape, curve.losses.min()
    if curve.best == len(curve.alphas) - 1:
        return UNPENALIZED * lowest
    by_chance = max(min(p / n, 1) / 4, UNPENALIZED) * lowest
    if path.can_fit_anything():  # then a gain must also make up for the overfitting
        return by_chance + curve.losses[-1] - lowest
    return by_chance


def _score(scorers: list[FoldScorer], alphas: np.ndarray, mapper: Callable) -> Curve:
    scores, losses, converged = [], [], []
    for scorer, (fits, loss) in zip(
        scorers, mapper(lambda s: s.solve(alphas), scorers)
    ):
        scores.append(scorer.score(alphas, fits, loss))
        losses.append(np.where(np.isnan(loss), np.inf, loss))
        converged.append(fits.converged)
    return Curve(
        alphas,
        np.where(np.isfinite(scores), scores, -np.inf),
        np.mean(losses, axis=0),
        np.all(converged, axis=0),
    )
