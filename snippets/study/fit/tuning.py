"""Tune and fit the competing models on one set of training rows."""

from functools import partial
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse
from scipy.stats import median_abs_deviation

from snippets.paths.estimator import PathRegressor
from snippets.paths.losses import Gaussian, Loss, Poisson
from snippets.paths.model_path import ModelPath
from snippets.paths.partial_likelihood import PartialLikelihood
from snippets.paths.penalty import Penalty
from snippets.paths.problem import FittedPath, Problem, Rows
from snippets.paths.threads import allowed_threads, one_blas_thread, parallel_map
from snippets.search.curve import trace_curve
from snippets.search.folds import Fold
from snippets.study.fit.encoding import Encoding, Scaler
from snippets.study.fit.families import Family
from snippets.study.fit.splits import make_splits
from snippets.study.table.reading import Table

BASELINE, UNPENALIZED = "Constant", "No penalty"
PENALTIES = {"Ridge": 0.0, "Lasso": 1.0, "Elastic net": 0.5}  # their L1 shares

N_ALPHAS = 30
N_ALPHAS_NESTED = 16  # for an L1 path that is never drawn; the curve's floor is flat
# More inner folds than give this many validation rows would hardly move alpha. The
# outer folds' models make do with fewer, since their errors are averaged.
ENOUGH_ROWS, ENOUGH_ROWS_NESTED = 4000, 1200
# Separable classes and wide tables have no single unpenalized fit, so a ridge of
# vanishing strength stands in.
VANISHING_ALPHAS = np.logspace(0, -10, 6)
CERTAIN = 15  # with log odds this far apart, such a fit has nothing left to learn
MAX_STEPS = 100  # at one alpha, so that a kept column that separates costs little


class Tuning(NamedTuple):
    """One penalty's mean validation losses and its fits, from the largest alpha."""

    alphas: np.ndarray
    losses: np.ndarray
    coefs: np.ndarray
    best: int  # the position of the chosen alpha


class Model(NamedTuple):
    """One competitor. `fit` is a path of one alpha, on the scaled columns."""

    family: Family
    fit: FittedPath
    tuning: Tuning | None = None


class _Path(ModelPath):
    takes_offset = True

    def __init__(self, model: Any, rows: Rows) -> None:
        self.model, self.rows = model, rows  # the table has been checked already

    def problem(self) -> Problem:
        model, rows = self.model, self.rows
        loss, y = model.family.pose(rows)
        if y.ndim > 1:  # a class that these rows lack gets half a row, spread over all
            y = y + ~y.any(axis=0) / (2 * len(y))
            y /= y.sum(axis=1, keepdims=True)
        # Ridge sums its loss, as in scikit-learn.
        factors = model.factors / (1 if model.l1_ratio else rows.total_weight)
        penalty = Penalty.elastic_net(model.l1_ratio, factors)
        # On sparse rows Cox's curvature is approximate, and an intercept improves it.
        has_level = not isinstance(loss, PartialLikelihood) or sparse.issparse(rows.X)
        return Problem(
            rows._replace(y=y), loss, penalty, has_level, max_steps=MAX_STEPS
        )

    def can_fit_anything(self) -> bool:
        n, p = self.rows.X.shape
        loss: Loss = self.solver.problem.loss
        return p >= n or type(loss) not in (Gaussian, Poisson)

    def held_out_losses(self, fits: FittedPath, rows: Rows) -> np.ndarray:
        return self.model.family.validation_losses(fits, self.rows, rows)


class _Penalized(PathRegressor):
    """A family and a penalty, in the form that the search tunes."""

    path_type = _Path

    def __init__(self, family: Family, l1_ratio: float, factors: np.ndarray) -> None:
        self.family, self.l1_ratio, self.factors = family, l1_ratio, factors

    def __deepcopy__(self, memo: dict) -> "_Penalized":
        return self  # nothing changes it, and the family holds the whole table


def fit_models(
    families: list[Family], encoding: Encoding, rows: np.ndarray, *, paths: bool = False
) -> tuple[dict[str, Model], Scaler]:
    """Choose each alpha by cross-validation within `rows`, then fit on all of them.

    Without `paths`, only the chosen alphas are fitted and the tunings have no `coefs`.
    """
    table, parts, validated = families[0].table, [], 0
    for split in make_splits(table, rows):
        scaler = Scaler.fit(encoding.numbers[split[0]])
        parts.append([(encoding.matrix(side, scaler), side) for side in split])
        validated += len(split[1])
        enough = ENOUGH_ROWS if paths else ENOUGH_ROWS_NESTED
        if validated >= enough and _are_varied(table, split[1]):
            break
    scaler = Scaler.fit(encoding.numbers[rows])
    X = encoding.matrix(rows, scaler)
    factors = np.array(
        [t.column not in table.roles.keep for t in encoding.terms], float
    )
    if not factors.any():
        raise ValueError("keep= names every feature, which leaves nothing to penalize.")

    # Threads go to the folds, or to the penalties when one fold is enough.
    threads = [1, allowed_threads()]
    per_penalty, per_fold = threads if len(parts) > 1 else threads[::-1]
    models = {BASELINE: _fit_constant(families[0], X, rows)}
    for family in families:
        folds = [Fold(family.take(*own), family.take(*held)) for own, held in parts]
        fit = partial(
            _fit, family.take(X, rows), folds, per_fold, paths, factors, family
        )
        suffix = "" if family is families[0] else f", {family.link} link"
        names = [name + suffix for name in (UNPENALIZED, *PENALTIES)]
        with one_blas_thread(), parallel_map(per_penalty, X) as each:
            models |= zip(names, each(fit, [None, *PENALTIES.values()]))
    return models, scaler


def first_lowest(losses: np.ndarray) -> int:
    """Return the position of the lowest loss, never letting rounding break a tie."""
    return int(np.argmax(losses <= losses.min() + 1e-9 * abs(losses.min())))


def _fit(
    rows: Rows,
    folds: list[Fold],
    n_threads: int,
    with_path: bool,
    factors: np.ndarray,
    family: Family,
    l1_ratio: float | None,
) -> Model:
    if l1_ratio is None:
        path = _Path(_Penalized(family, 0, np.ones(len(factors))), rows)
        for alpha in rows.total_weight * VANISHING_ALPHAS:
            fit = path.solve(np.array([alpha]), rough=True)
            if median_abs_deviation(fit.linear_predictor(rows.X), axis=None) > CERTAIN:
                break
        return Model(family, fit)
    path = _Path(_Penalized(family, l1_ratio, factors), rows)
    grid = path.grid(N_ALPHAS if with_path or not l1_ratio else N_ALPHAS_NESTED)
    curve = trace_curve(path.model, folds, grid, grow=True, n_threads=n_threads)
    # Folds of whole groups differ in size, and every row counts by its weight.
    sizes = [fold.validation.total_weight for fold in folds]
    losses = np.average(-curve.scores, 0, sizes)
    best = first_lowest(losses)
    fit = path.solve(curve.alphas[[best]], rough=not with_path)
    coefs = path.solve(curve.alphas, rough=True).coefs if with_path else np.empty(0)
    return Model(family, fit, Tuning(curve.alphas, losses, coefs, best))


def _fit_constant(family: Family, X: Any, rows: np.ndarray) -> Model:
    nothing = family.take(np.zeros((len(rows), 1)), rows)
    fit = _Path(_Penalized(family, 1, np.ones(1)), nothing).solve(np.ones(1))
    return Model(family, fit._replace(coefs=fit.coefs.repeat(X.shape[1], axis=1)))


def _are_varied(table: Table, rows: np.ndarray) -> bool:
    """Many rows of one period, a few groups or few events are few observations."""
    groups = rows if table.groups is None else table.groups[rows]
    rarest = len(rows)
    if (strata := table.strata) is not None:
        rarest = np.bincount(strata[rows], minlength=strata.max() + 1).min()
    return table.times is None and min(len(np.unique(groups)), rarest) >= 100
