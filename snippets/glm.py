"""The elastic net for numbers, proportions, counts and positive amounts."""

import warnings
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils import Tags
from sklearn.utils.metaestimators import available_if

from snippets.paths.checks import (
    check_factors,
    check_offset,
    check_vector,
    check_weights,
)
from snippets.paths.estimator import PathRegressor
from snippets.paths.hessian import dense
from snippets.paths.losses import Binomial, Gamma, Gaussian, Loss, Poisson
from snippets.paths.model_path import ModelPath
from snippets.paths.penalty import Penalty
from snippets.paths.problem import FittedPath, Problem, Rows

FAMILIES: dict[str, Loss] = {
    "gaussian": Gaussian(),
    "binomial": Binomial(),
    "poisson": Poisson(),
    "gamma": Gamma(),
}


class _GLMPath(ModelPath):
    takes_offset = True

    @staticmethod
    def loss(model: Any) -> Loss:
        if not isinstance(model.family, str) or model.family not in FAMILIES:
            raise ValueError(
                f"family must be one of {list(FAMILIES)}, got {model.family!r}."
            )
        return FAMILIES[model.family]

    @staticmethod
    def strata(model: Any, y: np.ndarray) -> np.ndarray | None:
        return y if model.family == "binomial" and np.isin(y, [0, 1]).all() else None

    @classmethod
    def encode(cls, model: Any, y: np.ndarray) -> np.ndarray:
        target = super().encode(model, y)
        cls.loss(model).check(target)
        return target

    def problem(self) -> Problem:
        model, p = self.model, self.rows.X.shape[1]
        loss, y = self.loss(model), self.encode(model, self.rows.y)
        if _has_no_finite_fit(model.family, y.mean()):
            raise ValueError(
                f"y is always {y[0]:g}, so the {model.family} family has no finite "
                "fit. It needs rows with another outcome."
            )
        factors = check_factors(model.penalty_factors, "penalty_factors", p)
        penalty = Penalty.elastic_net(
            self.l1_ratio(model), factors, _bounds(model, factors)
        )
        return Problem(self.rows._replace(y=y), loss, penalty)

    def load(self, fit: FittedPath, alpha: float) -> Any:
        self.model.uses_offset_ = self.rows.offset is not None
        return super().load(fit, alpha)

    def fit(self, alpha: float) -> Any:
        model = super().fit(alpha)
        if self._is_separated(alpha):
            warnings.warn(
                "Unpenalized features predict some rows perfectly, so their "
                "coefficients have no finite optimum. Give them a small penalty.",
                ConvergenceWarning,
                stacklevel=4,
            )
        return model

    def _is_separated(self, alpha: float) -> bool:
        """Whether only rows that are already fitted perfectly hold a coefficient."""
        problem, (X, _, _, offset) = self.solver.problem, self.rows
        z = self.fits.linear_predictor(X, offset)[:, 0]
        curvature = problem.loss.curvature(problem.rows.y, z)
        is_informative = curvature > 1e-8 * min(problem.shares @ problem.rows.y, 1)
        penalty = problem.penalty.times(alpha)
        is_free = penalty.l1 + penalty.l2 == 0
        if penalty.bounds is not None:
            is_free &= (self.model.coef_ != penalty.bounds).all(axis=0)
        if self.model.family in ("gaussian", "gamma") or is_informative.all():
            return False
        design = dense(problem.design(is_free.nonzero()[0]))
        design /= np.abs(design).max(axis=0).clip(min=1e-300)
        rank = np.linalg.matrix_rank
        return not is_informative.any() or rank(design[is_informative]) < rank(design)


class ElasticNetGLM(PathRegressor):
    """Minimize the mean loss plus α Σⱼ vⱼ (ρ|wⱼ| + (1 − ρ)wⱼ²/2), within bounds.

    The loss is half the family's deviance, so the gaussian family is `ElasticNet`.
    The features are not standardized, and the intercept is not penalized.

    Parameters
    ----------
    alpha : float, default=1.0
        Strength of the penalty. Zero gives maximum likelihood.
    l1_ratio : float, default=0.5
        The L1 share ρ: 0 for ridge and 1 for the lasso.
    family : {"gaussian", "binomial", "poisson", "gamma"}, default="gaussian"
        For numbers; 0/1 outcomes or proportions, with a logit link; counts, with a
        log link; or positive amounts, with a log link.
    penalty_factors : array-like of shape (p,), optional
        The vⱼ, used as given and not rescaled. Zero leaves a feature unpenalized, and
        infinity excludes it. The default is all ones.
    lower_bounds, upper_bounds : float or array-like of shape (p,), optional
        Limits on the coefficients. Use `-np.inf` and `np.inf` where there is none.

    Attributes
    ----------
    coef_ : ndarray of shape (p,)
        The coefficients, on the scale of the link. With a log or logit link, their
        exponentials are ratios of rates, means or odds.
    intercept_ : float
        The intercept.
    uses_offset_ : bool
        Whether `fit` was given an offset. If so, every prediction needs one.

    Examples
    --------
    >>> model = ElasticNetGLM(0.1, l1_ratio=1, family="poisson")
    >>> model.fit(X, visits, offset=np.log(years))
    >>> model.predict(X_new, offset=np.zeros(len(X_new)))  # visits in one year
    """

    path_type = _GLMPath
    # With metadata routing switched on, an offset arrives without being requested.
    __metadata_request__fit = {"offset": True}
    __metadata_request__predict = {"offset": True}
    __metadata_request__predict_proba = {"offset": True}
    __metadata_request__decision_function = {"offset": True}
    __metadata_request__score = {"offset": True}

    def __init__(
        self,
        alpha: float = 1.0,
        l1_ratio: float = 0.5,
        family: str = "gaussian",
        penalty_factors: ArrayLike | None = None,
        lower_bounds: ArrayLike | None = None,
        upper_bounds: ArrayLike | None = None,
    ) -> None:
        self.alpha = alpha
        self.l1_ratio = l1_ratio
        self.family = family
        self.penalty_factors = penalty_factors
        self.lower_bounds = lower_bounds
        self.upper_bounds = upper_bounds

    def fit(
        self,
        X: ArrayLike,
        y: ArrayLike,
        sample_weight: ArrayLike | None = None,
        offset: ArrayLike | None = None,
    ) -> Self:
        """Fit the model. An offset, such as the log of an exposure, adds to Xw + b."""
        return self._fit(X, y, sample_weight, offset)

    def predict(self, X: ArrayLike, offset: ArrayLike | None = None) -> np.ndarray:
        """Return each row's mean, which for the binomial family is a probability."""
        return _GLMPath.loss(self).mean(self._linear_predictor(X, offset))

    @available_if(lambda model: model.family == "binomial")
    def predict_proba(
        self, X: ArrayLike, offset: ArrayLike | None = None
    ) -> np.ndarray:
        """For the binomial family, return the probabilities of 0 and of 1."""
        return Binomial().mean(np.outer(self._linear_predictor(X, offset), [-1, 1]))

    @available_if(lambda model: model.family == "binomial")
    def decision_function(
        self, X: ArrayLike, offset: ArrayLike | None = None
    ) -> np.ndarray:
        """For the binomial family, return the log odds."""
        return self._linear_predictor(X, offset)

    def score(
        self,
        X: ArrayLike,
        y: ArrayLike,
        sample_weight: ArrayLike | None = None,
        offset: ArrayLike | None = None,
    ) -> float:
        """Return D², the share of the deviance that is explained.

        The baseline is a constant, plus the offset. For the gaussian family it is R².
        """
        z = self._linear_predictor(X, offset)
        target = check_vector(np.ravel(y), "y", len(z))
        rows = Rows(None, target, check_weights(sample_weight, len(z)))
        mean = np.average(target, weights=rows.weights)
        if offset is None or _has_no_finite_fit(self.family, mean):
            constant = np.full(len(z), _GLMPath.loss(self).link(mean))
        else:
            nothing, null = np.zeros((len(z), 1)), ElasticNetGLM(family=self.family)
            null.fit(nothing, target, sample_weight, offset)
            constant = null._linear_predictor(nothing, offset)
        ours, baseline = _GLMPath.mean_losses(
            self, rows, np.column_stack([z, constant])
        )
        return float(1 - ours / baseline) if baseline > 0 else float(ours == 0)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.target_tags.positive_only = self.family != "gaussian"
        return tags

    def _linear_predictor(self, X: ArrayLike, offset: ArrayLike | None) -> np.ndarray:
        z = super().predict(X)
        if self.uses_offset_ and offset is None:
            raise ValueError(
                "This model was fitted with an offset, so it needs one to predict. For "
                "one unit of exposure, pass an offset of zeros."
            )
        if offset is not None and not self.uses_offset_:
            raise ValueError(
                "This model was fitted without an offset, so it takes none."
            )
        return z if offset is None else z + check_offset(offset, len(z))


def _has_no_finite_fit(family: str, mean: float) -> bool:
    """Whether a target with this mean would need an infinite intercept."""
    return (family, mean) in [("poisson", 0), ("binomial", 0), ("binomial", 1)]


def _bounds(model: ElasticNetGLM, factors: np.ndarray) -> np.ndarray | None:
    """Return the lower and the upper bounds as two rows, or None if there are none."""
    bounds = np.outer([-np.inf, np.inf], np.ones(len(factors)))
    for row, name in zip(bounds, ("lower_bounds", "upper_bounds")):
        if (given := getattr(model, name)) is not None:
            each = [given] * len(row) if np.ndim(given) == 0 else given
            row[:] = check_vector(each, name, len(row))
    lower, upper = bounds
    if (crossed := (lower > upper) | (lower == np.inf) | (upper == -np.inf)).any():
        j = crossed.argmax()
        raise ValueError(
            f"The bounds of feature {j} are crossed: lower_bounds has {lower[j]:g} and "
            f"upper_bounds has {upper[j]:g}."
        )
    if (clash := np.isinf(factors) & ((lower > 0) | (upper < 0))).any():
        raise ValueError(
            f"Feature {clash.argmax()} is excluded by an infinite penalty factor, but "
            "its bounds do not allow zero."
        )
    return bounds if np.isfinite(bounds).any() else None
