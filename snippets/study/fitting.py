"""Tune and fit the five competing models on one set of training rows."""

from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from scipy.linalg import lstsq
from sklearn.linear_model import ElasticNet, LogisticRegression, Ridge

from snippets.glm import ElasticNetGLM
from snippets.paths.losses import Binomial, Gaussian, Loss
from snippets.paths.models import model_path
from snippets.paths.problem import FittedPath, Rows
from snippets.paths.threads import allowed_threads, one_blas_thread, parallel_map
from snippets.search.curve import trace_curve
from snippets.search.folds import Fold
from snippets.study.encoding import Scaler
from snippets.study.splits import make_splits
from snippets.study.table import Table

BASELINE, UNPENALIZED = "Constant", "No penalty"
PENALTIES = {"Ridge": 0.0, "Lasso": 1.0, "Elastic net": 0.5}  # their L1 shares
MODELS = [BASELINE, UNPENALIZED, *PENALTIES]

N_ALPHAS = 30
# More inner folds than give this many validation rows would hardly move alpha.
ENOUGH_ROWS = 10_000
# Separable classes have no unpenalized optimum, so a vanishing ridge stands in.
VANISHING_ALPHAS = np.logspace(0, -10, 6)


class Fit(NamedTuple):
    """One linear model on standardized columns."""

    coef: np.ndarray
    intercept: float
    converged: bool = True

    @classmethod
    def of(cls, path: FittedPath, position: int) -> "Fit":
        """Take one model from a path."""
        coef, intercept, converged = path.take(position)
        return cls(coef, float(intercept), bool(converged))

    def decision(self, X: np.ndarray) -> np.ndarray:
        """Return the predictions, which for two classes are log odds."""
        return X @ self.coef + self.intercept


@dataclass(frozen=True)
class Problem:
    """A table with its encoded features `X`, and `y` standardized if it is numeric.

    Without that, the elastic net's balance would depend on the target's units.
    """

    table: Table
    X: np.ndarray
    y: np.ndarray
    y_mean: float
    y_scale: float

    @classmethod
    def of(cls, table: Table, X: np.ndarray) -> "Problem":
        """Pair a table with its encoded features."""
        mean, scale = (0, 1) if table.classes else (table.y.mean(), table.y.std())
        return cls(table, X, (table.y - mean) / scale, mean, scale)

    @property
    def loss(self) -> Loss:
        """What the models minimize."""
        return Binomial() if self.table.classes else Gaussian()

    def losses(self, y: np.ndarray, decision: np.ndarray) -> np.ndarray:
        """Return each row's squared error, or its log loss."""
        return self.loss.reported * self.loss.value(y, decision)

    def error(self, mean_loss: np.ndarray) -> np.ndarray:
        """Turn a mean loss into what is reported: RMSE in original units, or itself."""
        return mean_loss if self.table.classes else self.y_scale * np.sqrt(mean_loss)

    def model(self, l1_ratio: float) -> Any:
        """Return the estimator with this L1 share. Ridge sums its loss, as usual."""
        if self.table.classes is None:
            return ElasticNet(l1_ratio=l1_ratio) if l1_ratio else Ridge()
        if l1_ratio:
            return ElasticNetGLM(l1_ratio=l1_ratio, family="binomial")
        return LogisticRegression()


class Tuning(NamedTuple):
    """One penalty's mean validation losses and its fits, from the largest alpha."""

    alphas: np.ndarray
    losses: np.ndarray
    coefs: np.ndarray
    best: int  # the position of the chosen alpha


class Contest(NamedTuple):
    """All five models, fitted on the rows that `scaler` standardized."""

    scaler: Scaler
    fits: dict[str, Fit]
    tunings: dict[str, Tuning]


def fit_models(problem: Problem, rows: np.ndarray, *, paths: bool = False) -> Contest:
    """Choose each alpha by cross-validation within `rows`, then fit on all of them.

    Without `paths`, only the chosen alphas are fitted and the tunings have no `coefs`.
    """
    folds, validated = [], 0
    for training, validation in make_splits(problem.table, rows):
        scaler, scaled = _scale(problem, training)
        held = Rows(scaler.transform(problem.X[validation]), problem.y[validation])
        folds.append(Fold(scaled, held))
        validated += len(validation)
        if validated >= ENOUGH_ROWS and _has_many_groups(problem.table, validation):
            break

    scaler, scaled = _scale(problem, rows)
    fits = {
        BASELINE: Fit(
            np.zeros(scaled.X.shape[1]), float(problem.loss.link(scaled.y.mean()))
        ),
        UNPENALIZED: _fit_unpenalized(problem, scaled),
    }
    # Threads go to the folds, or to the penalties when one fold is enough.
    threads = [1, allowed_threads()]
    per_penalty, per_fold = threads if len(folds) > 1 else threads[::-1]
    tune = partial(_tune, problem, scaled, folds, per_fold, paths)
    with one_blas_thread(), parallel_map(per_penalty, scaled.X) as each:
        results = dict(zip(PENALTIES, each(tune, PENALTIES.values())))
    fits |= {name: fit for name, (fit, _) in results.items()}
    return Contest(
        scaler, fits, {name: tuning for name, (_, tuning) in results.items()}
    )


def _tune(
    problem: Problem,
    rows: Rows,
    folds: list[Fold],
    n_threads: int,
    with_path: bool,
    l1_ratio: float,
) -> tuple[Fit, Tuning]:
    model = problem.model(l1_ratio)
    path = model_path(model, rows)
    curve = trace_curve(
        model, folds, path.grid(N_ALPHAS), grow=True, n_threads=n_threads
    )
    # Folds of whole groups differ in size, and every row counts the same.
    losses = np.average(-curve.scores, 0, [len(fold.validation.y) for fold in folds])
    best = first_lowest(losses)
    fit = Fit.of(path.solve(curve.alphas[[best]]), 0)
    coefs = path.solve(curve.alphas, rough=True).coefs if with_path else np.empty(0)
    return fit, Tuning(curve.alphas, losses, coefs, best)


def first_lowest(losses: np.ndarray) -> int:
    """Return the position of the lowest loss, never letting rounding break a tie."""
    return int(np.argmax(losses <= losses.min() * (1 + 1e-9)))


def _has_many_groups(table: Table, rows: np.ndarray) -> bool:
    """Many rows of a few groups are still only a few independent observations."""
    return table.groups is None or len(np.unique(table.groups[rows])) >= 100


def _scale(problem: Problem, rows: np.ndarray) -> tuple[Scaler, Rows]:
    X = problem.X[rows]
    scaler = Scaler.fit(X)
    return scaler, Rows(scaler.transform(X), problem.y[rows])


def _fit_unpenalized(problem: Problem, rows: Rows) -> Fit:
    if problem.table.classes:
        path = model_path(ElasticNetGLM(l1_ratio=0, family="binomial"), rows)
        return Fit.of(path.solve(VANISHING_ALPHAS, rough=True), -1)
    # The columns are centred. Where many solutions fit, this takes the smallest.
    coef = lstsq(rows.X, rows.y - rows.y.mean(), cond=1e-9)[0]
    return Fit(coef, rows.y.mean())
