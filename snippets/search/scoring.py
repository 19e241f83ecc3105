"""Score a whole path on a fold's validation rows."""

from collections.abc import Callable
from copy import copy
from functools import partial, update_wrapper
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from sklearn import config_context
from sklearn.base import is_classifier
from sklearn.metrics import get_scorer
from sklearn.utils import check_array
from sklearn.utils.metadata_routing import MetadataRequest

from snippets.paths.checks import check_weights, is_clean_matrix
from snippets.paths.models import model_path, path_type
from snippets.paths.problem import FittedPath, Rows
from snippets.search.folds import Fold
from snippets.search.layers import take_apart

Scoring = str | Callable[..., float]


def default_score(
    estimator: Any,
    X: Any,
    y: ArrayLike,
    sample_weight: ArrayLike | None = None,
    offset: ArrayLike | None = None,
) -> float:
    """Return minus the mean loss that suits the model, so that higher is better.

    That is the squared error of a regression, the log loss of a classifier or the
    binomial family, the deviance of the poisson and gamma families, and the negative
    log partial likelihood of a Cox model. It works as `scoring` anywhere in
    scikit-learn, for any fitted estimator that `PathSearchCV` tunes, or for a search.
    """
    model = take_apart(estimator).model
    while hasattr(model, "best_estimator_"):
        model = take_apart(model.best_estimator_).model
    kind, target = path_type(model), np.ravel(y)
    if is_classifier(model):
        mean = estimator.predict_proba(X)
        mean = mean[:, 1] if mean.shape[1] == 2 else mean
    else:
        mean = estimator.predict(X, **({} if offset is None else {"offset": offset}))
    rows = Rows(X, target, check_weights(sample_weight, len(target)))
    return -float(
        kind.mean_losses(model, rows, kind.loss(model).link(mean)[:, None])[0]
    )


def _default_routing() -> MetadataRequest:
    request = MetadataRequest(owner="default_score")
    for name in ("sample_weight", "offset"):
        request.score.add_request(param=name, alias=True)
    return request


# With metadata routing on, a plain function would silently be given no weights.
vars(default_score)["get_metadata_routing"] = _default_routing


class FoldScorer:
    """One model on one fold. Each call to `solve` goes on from the last."""

    def __init__(self, model: Any, fold: Fold, scoring: Scoring) -> None:
        self.path, self.fold, self.scoring = (
            model_path(model, fold.training),
            fold,
            scoring,
        )
        X, y, _, _ = held = fold.validation
        if not is_clean_matrix(X):
            X = check_array(X, accept_sparse=True, input_name="X")
        self.held = held._replace(X=X, y=fold.layers.transform_target(y))

    @np.errstate(all="ignore")  # a wild candidate may overflow, and then simply loses
    def solve(self, alphas: np.ndarray) -> tuple[FittedPath, np.ndarray]:
        """Return the fits and their held-out losses. This may run in any thread."""
        fits = self.path.solve(alphas, rough=True)
        return fits, self.path.held_out_losses(fits, self.held)

    @np.errstate(all="ignore")
    def score(
        self, alphas: np.ndarray, fits: FittedPath, losses: np.ndarray
    ) -> np.ndarray:
        """Return the score of each fit. Higher is better."""
        model, scoring, layers = self.path.model, self.scoring, self.fold.layers
        _, y, weights, offset = held = self.fold.validation
        if scoring is default_score and not layers.targets:
            return -losses
        # A scorer's input checks cost more than the path, so the usual ones skip them.
        is_usual = scoring in (default_score, "neg_mean_squared_error", "r2")
        if not is_usual or self.path.strata(model, y) is not None:
            return np.array(
                [self._score_one(fits.take(k), alpha) for k, alpha in enumerate(alphas)]
            )
        loss, y = self.path.loss(model), y.astype(float)
        mean = layers.restore_target(
            loss.mean(fits.linear_predictor(self.held.X, offset))
        )
        if scoring is default_score:
            return -self.path.mean_losses(model, held, loss.link(mean))
        errors = np.average((mean - y[:, None]) ** 2, 0, weights)
        if scoring != "r2":
            return -errors
        if len(y) > 1 and np.ptp(y) == 0:
            return (errors == 0).astype(float)  # as scikit-learn has it
        variance = np.average((y - np.average(y, 0, weights)) ** 2, 0, weights)
        return 1 - errors / variance

    def _score_one(self, fit: FittedPath, alpha: float) -> float:
        if not np.isfinite(fit.coefs).all():
            return -np.inf
        X, y, weights, offset = self.fold.validation
        model = copy(self.path.load(fit, alpha))
        for name in ("predict", "predict_proba", "decision_function", "score"):
            if offset is not None and (method := getattr(model, name, None)):
                # Scorers know nothing of offsets, so the model brings its own.
                bound = partial(getattr(self.path.model, name), offset=offset)
                setattr(model, name, update_wrapper(bound, method))
        options = {} if weights is None else {"sample_weight": weights}
        with config_context(enable_metadata_routing=False):
            return get_scorer(self.scoring)(
                self.fold.layers.wrap(model), X, y, **options
            )
