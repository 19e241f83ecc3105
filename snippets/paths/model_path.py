"""The link between an estimator and the engine."""

import warnings
from abc import ABC, abstractmethod
from functools import cached_property
from typing import Any

import numpy as np
from scipy import sparse
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils import get_tags
from sklearn.utils.validation import validate_data

from snippets.paths.checks import (
    check_number,
    check_offset,
    check_weights,
    is_clean_matrix,
)
from snippets.paths.grid import first_grid
from snippets.paths.losses import Gaussian, LogLoss, Loss
from snippets.paths.problem import FittedPath, Problem, Rows
from snippets.paths.ridge import make_solver
from snippets.paths.solver import Solver
from snippets.paths.unpenalized import is_nearly_unpenalized


class ModelPath(ABC):
    """One estimator on one set of training rows, at any α.

    There is a subclass for each kind of estimator. It states the estimator's problem,
    and can load a solution into `model`, which it therefore changes.
    """

    takes_offset = False
    is_thread_safe = True

    def __init__(self, model: Any, rows: Rows) -> None:
        self.model = model
        X, y = rows.X, rows.y
        if is_clean_matrix(X) and _is_clean_target(y, len(X)):
            model.n_features_in_ = X.shape[1]
            vars(model).pop("feature_names_in_", None)
        else:
            formats = get_tags(model).input_tags.sparse and "csc"
            X, y = validate_data(model, X, y, dtype=np.float64, accept_sparse=formats)
        if rows.offset is not None and not self.takes_offset:
            raise ValueError(
                f"{type(model).__name__} takes no offset. ElasticNetGLM does."
            )
        self.rows = Rows(
            sparse.csc_array(X) if sparse.issparse(X) else X,
            y,
            check_weights(rows.weights, len(y)),
            check_offset(rows.offset, len(y)),
        ).without_weightless()

    @classmethod
    def check_settings(cls, model: Any) -> None:
        """Raise if a setting is wrong whatever the data."""
        cls.l1_ratio(model)

    @staticmethod
    def l1_ratio(model: Any) -> float:
        """Return the L1 share of the model's penalty."""
        return check_number(getattr(model, "l1_ratio", 1.0), "l1_ratio", 1)

    @staticmethod
    def params(alpha: float) -> dict[str, Any]:
        """Return the settings that give the model this strength."""
        return {"alpha": alpha}

    @staticmethod
    def strata(model: Any, y: np.ndarray) -> np.ndarray | None:
        """Return labels of which every fold should get its share, if there are any."""
        return None

    @staticmethod
    def loss(model: Any) -> Loss:
        """Return the loss that the model minimizes."""
        return Gaussian()

    @classmethod
    def encode(cls, model: Any, y: np.ndarray) -> np.ndarray:
        """Return the target as the loss reads it."""
        return np.asarray(y, dtype=float)

    @abstractmethod
    def problem(self) -> Problem:
        """Return what the model minimizes on these rows."""

    @cached_property
    def solver(self) -> Solver:
        return make_solver(self.problem())

    def grid(self, n_alphas: int) -> np.ndarray:
        """Return falling alphas that are anchored in these rows."""
        return first_grid(self.solver, n_alphas)

    def solve(self, alphas: np.ndarray, *, rough: bool = False) -> FittedPath:
        """Return the fits at these falling alphas. `rough` ones serve for scoring."""
        self.fits = self.solver.solve(alphas, rough=rough)
        return self.fits

    def is_nearly_unpenalized(self, margin: float) -> bool:
        """Whether the last fit's training loss is within `margin` of the lowest."""
        problem, (coef, intercept, *_) = self.solver.problem, self.fits.take(-1)
        margin /= problem.loss.reported
        return is_nearly_unpenalized(problem, coef, intercept, margin)

    def can_fit_anything(self) -> bool:
        """Whether, with no penalty, even noise might be fitted perfectly."""
        n, p = self.rows.X.shape
        return p >= n or isinstance(self.loss(self.model), LogLoss)

    def held_out_losses(self, fits: FittedPath, rows: Rows) -> np.ndarray:
        """Return each fit's mean loss on other rows, whose features are checked."""
        z = fits.linear_predictor(rows.X, rows.offset)
        return self.mean_losses(self.model, rows, z)

    @classmethod
    def mean_losses(cls, model: Any, rows: Rows, z: np.ndarray) -> np.ndarray:
        """Return the mean squared error, deviance or log loss of each column of z."""
        loss, y = cls.loss(model), cls.encode(model, rows.y)
        return loss.reported * rows.shares @ loss.value(y[:, None], z)

    def load(self, fit: FittedPath, alpha: float) -> Any:
        """Make `model` the fitted estimator that one entry of a path describes."""
        self.model.set_params(**self.params(alpha))
        self.model.coef_, self.model.intercept_ = fit.coefs, float(fit.intercepts)
        self.model.n_iter_ = max(self.solver.n_steps, 1)
        return self.model

    def fit(self, alpha: float) -> Any:
        """Fit `model` at one α, and warn if that falls short."""
        fit = self.solve(np.array([alpha])).take(0)
        if not fit.converged:
            warn_unconverged(alpha)
        return self.load(fit, alpha)


def _is_clean_target(y: Any, n_rows: int) -> bool:
    return type(y) is np.ndarray and y.shape == (n_rows,) and is_clean_matrix(y[None])


def warn_unconverged(alpha: float) -> None:
    """Tell the user that the optimality conditions were not met."""
    warnings.warn(
        f"The fit did not converge at alpha={alpha:.3g}. Use a larger alpha, or raise "
        "the model's max_iter if you have lowered it.",
        ConvergenceWarning,
        stacklevel=3,
    )
