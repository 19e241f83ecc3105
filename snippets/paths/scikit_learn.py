"""The problems that scikit-learn's own penalized models pose."""

from typing import Any

import numpy as np
from scipy import sparse
from sklearn.linear_model import Ridge
from sklearn.utils.class_weight import compute_class_weight
from sklearn.utils.multiclass import check_classification_targets

from snippets.paths.checks import check_number
from snippets.paths.losses import Binomial, Gaussian, Loss, Multinomial
from snippets.paths.model_path import ModelPath
from snippets.paths.penalty import Penalty
from snippets.paths.problem import MAX_STEPS, FittedPath, Problem, Rows


def least_squares_problem(model: Any, rows: Rows, factors: np.ndarray) -> Problem:
    """Return the problem of a Ridge, Lasso or ElasticNet, with penalty factors."""
    if isinstance(model, Ridge):  # it sums the loss that the others average
        factors = factors / rows.total_weight
    bounds = np.outer([0, np.inf], np.ones(len(factors))) if model.positive else None
    return Problem(
        rows._replace(y=rows.y.astype(float)),
        Gaussian(),
        Penalty.elastic_net(LeastSquaresPath.l1_ratio(model), factors, bounds),
        model.fit_intercept,
        model.tol,
        min(model.max_iter or MAX_STEPS, MAX_STEPS),
    )


class _ScikitLearnPath(ModelPath):
    @classmethod
    def check_settings(cls, model: Any) -> None:
        super().check_settings(model)
        model._validate_params()

    @staticmethod
    def l1_ratio(model: Any) -> float:
        return check_number(getattr(model, "l1_ratio", 0.0), "l1_ratio", 1)


class LeastSquaresPath(_ScikitLearnPath):
    """Ridge, Lasso and ElasticNet."""

    def problem(self) -> Problem:
        return least_squares_problem(
            self.model, self.rows, np.ones(self.rows.X.shape[1])
        )

    def fit(self, alpha: float) -> Any:
        model = super().fit(alpha)
        if isinstance(model, Ridge):
            model.solver_ = model.solver
        else:
            problem, w = self.solver.problem, model.coef_
            X, y, _, _ = problem.rows
            descent = (problem.shares * (y - X @ w - model.intercept_)) @ X
            imbalance = problem.penalty.times(alpha).imbalance(w, descent)
            model.dual_gap_ = abs(w @ imbalance)
        return model


class LogisticPath(_ScikitLearnPath):
    """LogisticRegression, with α = 1/C."""

    def __init__(self, model: Any, rows: Rows) -> None:
        super().__init__(model, rows)
        check_classification_targets(self.rows.y)
        model.classes_ = np.unique(self.rows.y)
        if len(model.classes_) < 2:
            raise ValueError(f"The target has only one class: {model.classes_[0]}.")
        if model.solver == "liblinear" and len(model.classes_) > 2:
            raise ValueError("solver='liblinear' cannot fit three or more classes.")
        # liblinear treats the intercept as one more feature, and penalizes it.
        self._has_constant = model.solver == "liblinear" and model.fit_intercept

    @classmethod
    def check_settings(cls, model: Any) -> None:
        if getattr(model, "penalty", "deprecated") != "deprecated":
            raise ValueError(
                "scikit-learn has deprecated LogisticRegression's penalty. Leave it "
                "out, and write l1_ratio=0 for L2 or l1_ratio=1 for L1."
            )
        super().check_settings(model)

    @staticmethod
    def params(alpha: float) -> dict[str, Any]:
        return {"C": 1 / alpha}

    @staticmethod
    def strata(model: Any, y: np.ndarray) -> np.ndarray:
        check_classification_targets(y)
        return y

    @staticmethod
    def loss(model: Any) -> Loss:
        return Binomial() if len(model.classes_) == 2 else Multinomial()

    @classmethod
    def encode(cls, model: Any, y: np.ndarray) -> np.ndarray:
        is_class = np.asarray(y)[:, None] == model.classes_
        if len(unseen := np.asarray(y)[~is_class.any(axis=1)]):
            raise ValueError(
                f"Class {unseen[0]} is held out but never trained on. Merge rare "
                "classes, or choose folds that leave each class some training rows."
            )
        return (is_class[:, 1] if len(model.classes_) == 2 else is_class).astype(float)

    def problem(self) -> Problem:
        model, (X, y, weights, _) = self.model, self.rows
        if model.class_weight is not None:
            by_class = compute_class_weight(
                model.class_weight, classes=model.classes_, y=y, sample_weight=weights
            )
            if not (by_class > 0).all():
                raise ValueError("class_weight must be positive for every class.")
            by_row = by_class[np.searchsorted(model.classes_, y)]
            weights = by_row if weights is None else by_row * weights
        if self._has_constant:
            constant = np.full((len(y), 1), model.intercept_scaling)
            is_sparse = sparse.issparse(X)
            X = sparse.hstack([X, constant], "csc") if is_sparse else np.c_[X, constant]
        rows = Rows(X, self.encode(model, y), weights)
        factors = np.full(X.shape[1], 1 / rows.total_weight)  # the loss is summed
        return Problem(
            rows,
            self.loss(model),
            Penalty.elastic_net(self.l1_ratio(model), factors),
            model.fit_intercept and not self._has_constant,
            model.tol,
            min(model.max_iter, MAX_STEPS),
        )

    def solve(self, alphas: np.ndarray, *, rough: bool = False) -> FittedPath:
        coefs, intercepts, converged = super().solve(alphas, rough=rough)
        if self._has_constant:
            coefs, intercepts = (
                coefs[:, :-1],
                coefs[:, -1] * self.model.intercept_scaling,
            )
        if intercepts.ndim > 1:  # adding the same to every class changes nothing
            intercepts = intercepts - intercepts.mean(axis=1, keepdims=True)
        return FittedPath(coefs, intercepts, converged)

    def load(self, fit: FittedPath, alpha: float) -> Any:
        model = self.model.set_params(**self.params(alpha))
        model.coef_ = np.atleast_2d(fit.coefs.T)
        model.intercept_ = np.atleast_1d(fit.intercepts)
        model.n_iter_ = np.array([max(self.solver.n_steps, 1)])
        return model
