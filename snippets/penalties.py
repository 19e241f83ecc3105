"""Penalties that treat features unequally.

Like scikit-learn's linear models, these estimators do not standardize the features.
"""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse
from sklearn.base import BaseEstimator, clone
from sklearn.linear_model import Lasso, Ridge, RidgeCV
from sklearn.preprocessing import StandardScaler
from sklearn.utils import Tags
from sklearn.utils.validation import has_fit_parameter

from snippets.paths.checks import check_factors, check_number
from snippets.paths.estimator import PathRegressor
from snippets.paths.model_path import ModelPath
from snippets.paths.problem import FittedPath, Problem, Rows
from snippets.paths.scikit_learn import LeastSquaresPath, least_squares_problem
from snippets.paths.unpenalized import refit_selections


class _FactorsPath(ModelPath):
    @classmethod
    def check_settings(cls, model: Any) -> None:
        inner = model.estimator
        if type(inner) not in (Ridge, Lasso):
            raise TypeError(
                f"estimator must be Ridge or Lasso, not {type(inner).__name__}"
            )
        if not inner.fit_intercept or inner.positive:
            raise ValueError("estimator needs fit_intercept=True and positive=False")
        LeastSquaresPath.check_settings(inner)

    @staticmethod
    def l1_ratio(model: Any) -> float:
        return LeastSquaresPath.l1_ratio(model.estimator)

    @staticmethod
    def params(alpha: float) -> dict[str, Any]:
        return {"estimator__alpha": alpha}

    def problem(self) -> Problem:
        factors = check_factors(self.model.factors, "factors", self.rows.X.shape[1])
        return least_squares_problem(self.model.estimator, self.rows, factors)


class PenaltyFactors(PathRegressor):
    """Ridge or lasso with strength α·vⱼ on feature j.

    Parameters
    ----------
    estimator : Ridge or Lasso
        Supplies the penalty and α. Tune it as ``estimator__alpha``.
    factors : array-like of shape (p,), optional
        The vⱼ, used as given and not rescaled. Zero leaves a feature unpenalized, and
        infinity excludes it. The default is all ones.
    """

    path_type = _FactorsPath

    def __init__(
        self, estimator: Ridge | Lasso, factors: ArrayLike | None = None
    ) -> None:
        self.estimator = estimator
        self.factors = factors

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.regressor_tags.poor_score = True  # it depends on the estimator's alpha
        return tags


class _AdaptivePath(ModelPath):
    def problem(self) -> Problem:
        model = self.model
        gamma = check_number(model.gamma, "gamma")
        rows = self.rows._replace(y=self.encode(model, self.rows.y))
        if len(rows.y) < 2:
            raise ValueError("The pilot fit needs more than 1 sample")
        pilot = (
            _default_pilot(rows)
            if model.pilot is None
            else _fit_pilot(model.pilot, rows)
        )
        with np.errstate(divide="ignore", over="ignore"):
            factors = 1 / np.abs(pilot) ** gamma
        return _lasso_problem(model, rows, factors)


def _fit_pilot(pilot: Any, rows: Rows) -> np.ndarray:
    """Return the coefficients of the user's pilot, if they belong to these columns."""
    X, y, weights, _ = rows
    if weights is not None and not has_fit_parameter(pilot, "sample_weight"):
        raise ValueError(f"The pilot {pilot} takes no sample_weight.")
    options = {} if weights is None else {"sample_weight": weights}
    pilot = clone(pilot).fit(X, y, **options)
    coef, predictions = np.ravel(getattr(pilot, "coef_", [])), pilot.predict(X)
    slack = 1e-4 * np.ptp(predictions) + 1e-6 * np.abs(predictions).max()
    if len(coef) != X.shape[1] or np.ptp(predictions - X @ coef) > slack:
        raise ValueError(
            "The pilot must be a linear model whose coef_ goes with the features as "
            "they are passed. Put any scaler in front of AdaptiveLasso instead."
        )
    return coef


def _default_pilot(rows: Rows) -> np.ndarray:
    """Return ridge's coefficients, tuned by leave-one-out on standardized features."""
    X, y, weights, _ = rows
    scaler = StandardScaler(with_mean=False).fit(X, sample_weight=weights)
    Z = X * (1 / scaler.scale_)
    Z = Z.tocsr() if sparse.issparse(Z) else np.ascontiguousarray(Z)
    # Copies of a row would vouch for each other, so they become one heavier row.
    fingerprints = (Z * np.random.default_rng(0).normal(size=Z.shape[1])).sum(axis=1)
    _, first, copy_of = np.unique(
        fingerprints + 1j * y, return_index=True, return_inverse=True
    )
    if len(first) < 2:
        return np.zeros(Z.shape[1])
    totals = np.bincount(copy_of, weights)
    ridge = RidgeCV(alphas=len(first) * np.logspace(-4, 3, 15))
    return ridge.fit(Z[first], y[first], totals / totals.mean()).coef_ / scaler.scale_


class AdaptiveLasso(PathRegressor):
    """The lasso with penalty factors 1/|w̃ⱼ|^γ, where w̃ comes from a pilot fit.

    Parameters
    ----------
    alpha : float, default=1.0
        Strength of the penalty.
    gamma : float, default=1.0
        How strongly the pilot's opinion counts. Zero gives the plain lasso.
    pilot : linear regressor, optional
        Refitted in every `fit`, so cross-validation stays honest. The default is ridge
        on standardized features, tuned by leave-one-out. A feature to which the pilot
        gives zero is excluded.
    tol : float, default=1e-4
        The optimality conditions hold to this share of α, or to 1e-9 if that is less.
    """

    path_type = _AdaptivePath

    def __init__(
        self,
        alpha: float = 1.0,
        *,
        gamma: float = 1.0,
        pilot: BaseEstimator | None = None,
        tol: float = 1e-4,
    ) -> None:
        self.alpha = alpha
        self.gamma = gamma
        self.pilot = pilot
        self.tol = tol


class _RelaxedPath(ModelPath):
    def problem(self) -> Problem:
        check_number(self.model.gamma, "gamma", 1)
        return _lasso_problem(self.model, self.rows, np.ones(self.rows.X.shape[1]))

    def solve(self, alphas: np.ndarray, *, rough: bool = False) -> FittedPath:
        lasso, gamma = super().solve(alphas, rough=rough), self.model.gamma
        free = refit_selections(self.solver.problem, lasso)
        return lasso._replace(
            coefs=gamma * lasso.coefs + (1 - gamma) * free.coefs,
            intercepts=gamma * lasso.intercepts + (1 - gamma) * free.intercepts,
        )


class RelaxedLasso(PathRegressor):
    """The lasso's choice of features, with some or all of its shrinkage undone.

    Parameters
    ----------
    alpha : float, default=1.0
        Strength of the lasso that selects.
    gamma : float, default=0.0
        The coefficients are γ times the lasso's plus 1 − γ times those of least
        squares on the selected features. One gives the plain lasso.
    tol : float, default=1e-4
        As in `AdaptiveLasso`.
    """

    path_type = _RelaxedPath

    def __init__(
        self,
        alpha: float = 1.0,
        *,
        gamma: float = 0.0,
        tol: float = 1e-4,
    ) -> None:
        self.alpha = alpha
        self.gamma = gamma
        self.tol = tol


def _lasso_problem(model: Any, rows: Rows, factors: np.ndarray) -> Problem:
    lasso = Lasso(tol=check_number(model.tol, "tol"))
    return least_squares_problem(lasso, rows, factors)


def refit(X: np.ndarray, y: np.ndarray, w: np.ndarray) -> np.ndarray:
    """Return least squares on the features that w keeps, with no intercept.

    Parameters
    ----------
    X : ndarray of shape (n, p)
        The features. Centre them, and `y`, if the model should have an intercept.
    y : ndarray of shape (n,)
        The target.
    w : ndarray of shape (p,)
        Coefficients from a sparse fit. Its zeros stay zero.
    """
    refitted = np.zeros(len(w))
    refitted[w != 0] = np.linalg.lstsq(X[:, w != 0], y)[0]
    return refitted
