"""The base of the library's own estimators."""

from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, RegressorMixin
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted, validate_data

from snippets.paths.checks import check_number
from snippets.paths.model_path import ModelPath
from snippets.paths.problem import Rows
from snippets.paths.threads import one_blas_thread


def penalty_name(l1_ratio: float) -> str:
    """SelectFromModel reads `penalty`, and for "l1" keeps what the fit kept."""
    return {0.0: "l2", 1.0: "l1"}.get(l1_ratio, "elasticnet")


class PathRegressor(RegressorMixin, BaseEstimator):
    """A linear model that the engine fits, as its `path_type` describes."""

    path_type: ClassVar[type[ModelPath]]

    def fit(
        self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None
    ) -> Self:
        """Fit the coefficients and the intercept, which is never penalized."""
        return self._fit(X, y, sample_weight)

    def predict(self, X: ArrayLike) -> np.ndarray:
        """Return Xw + b."""
        check_is_fitted(self, "coef_")
        X = validate_data(self, X, reset=False, accept_sparse=["csr", "csc"])
        return X @ self.coef_ + self.intercept_

    @property
    def penalty(self) -> str:
        return penalty_name(self.path_type.l1_ratio(self))

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        return tags

    def _fit(self, *rows: Any) -> Self:
        self.path_type.check_settings(self)
        (name,) = self.path_type.params(1.0)
        with one_blas_thread():
            path = self.path_type(self, Rows(*rows))
            return path.fit(check_number(self.get_params()[name], "alpha"))
