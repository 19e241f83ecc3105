"""Paths for any supported estimator."""

from copy import deepcopy
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from sklearn.linear_model import ElasticNet, Lasso, LogisticRegression, Ridge

from snippets.paths.checks import check_alphas
from snippets.paths.cox import CoxPath, is_coxnet
from snippets.paths.estimator import PathRegressor
from snippets.paths.model_path import ModelPath, warn_unconverged
from snippets.paths.problem import FittedPath, Rows
from snippets.paths.scikit_learn import LeastSquaresPath, LogisticPath
from snippets.paths.threads import one_blas_thread


def path_type(model: Any) -> type[ModelPath]:
    """Return the class that solves this estimator, or raise if there is none."""
    # Subclasses such as MultiTaskLasso solve other problems, hence no isinstance.
    if type(model) in (Ridge, Lasso, ElasticNet):
        return LeastSquaresPath
    if type(model) is LogisticRegression:
        return LogisticPath
    if isinstance(model, PathRegressor):
        return model.path_type
    if is_coxnet(model):
        return CoxPath
    raise TypeError(
        "The model must be Ridge, Lasso, ElasticNet, LogisticRegression, "
        "CoxnetSurvivalAnalysis or a penalized model from snippets, not "
        f"{type(model).__name__}."
    )


def model_path(model: Any, rows: Rows) -> ModelPath:
    """Pair a copy of the estimator with its training rows."""
    return path_type(model)(deepcopy(model), rows)


def alpha_grid(
    model: Any,
    X: Any,
    y: ArrayLike,
    n_alphas: int = 50,
    sample_weight: ArrayLike | None = None,
    offset: ArrayLike | None = None,
) -> np.ndarray:
    """Return a falling, log-spaced grid of alphas that is anchored in the data.

    With an L1 share, the grid starts at the smallest alpha that zeroes every
    penalized coefficient and falls by three decades, or two with more features than
    rows, or one for a Cox model with under ten events per feature. Without an L1
    share, it starts at ten times the loss's total curvature, where almost nothing of
    the fit is left, and falls by eight decades. `PathSearchCV` starts from this grid,
    and goes further when it has to.

    Parameters
    ----------
    model : estimator
        Any model that `PathSearchCV` tunes, without a pipeline. It is not changed.
    X : array, DataFrame or sparse matrix of shape (n_rows, n_features)
        The features as the model will see them, so after any scaling.
    y : array of shape (n_rows,)
        The target.
    n_alphas : int, default=50
        The length of the grid.
    sample_weight : array of shape (n_rows,), optional
        How much each row counts.
    offset : array of shape (n_rows,), optional
        Only for `ElasticNetGLM`.

    Returns
    -------
    ndarray of shape (n_alphas,)
    """
    return _checked_path(model, X, y, sample_weight, offset).grid(n_alphas)


def solve_path(
    model: Any,
    X: Any,
    y: ArrayLike,
    alphas: ArrayLike,
    sample_weight: ArrayLike | None = None,
    offset: ArrayLike | None = None,
) -> FittedPath:
    """Fit `model` at every alpha, for little more than the price of one fit.

    Ridge needs one decomposition for all alphas. With an L1 share, the path runs from
    the largest alpha down. At each it guesses the signs of the coefficients, solves
    the linear system that they imply, and corrects the guess until the optimality
    conditions hold. Other losses repeat that inside Newton's method.

    Parameters
    ----------
    model : estimator
        Any model that `PathSearchCV` tunes, without a pipeline. It supplies every
        setting but alpha, and is not changed.
    X : array, DataFrame or sparse matrix of shape (n_rows, n_features)
        The features as the model should see them, so after any scaling.
    y : array of shape (n_rows,)
        The target.
    alphas : array of shape (n_alphas,)
        Positive strengths, in any order.
    sample_weight : array of shape (n_rows,), optional
        How much each row counts.
    offset : array of shape (n_rows,), optional
        Only for `ElasticNetGLM`.

    Returns
    -------
    FittedPath
    """
    distinct, position = np.unique(-check_alphas(alphas), return_inverse=True)
    with one_blas_thread():
        fits = _checked_path(model, X, y, sample_weight, offset).solve(-distinct)
    if not fits.converged.all():
        warn_unconverged(-distinct[fits.converged.argmin()])
    return fits.take(position)


def _checked_path(model: Any, *rows: Any) -> ModelPath:
    path_type(model).check_settings(model)
    return model_path(model, Rows(*rows))
