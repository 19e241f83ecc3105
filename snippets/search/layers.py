"""What stands around a model: pipelines and target transforms, nested in any way."""

from copy import copy
from typing import Any, NamedTuple

import numpy as np
from sklearn import clone, config_context
from sklearn.compose import TransformedTargetRegressor
from sklearn.dummy import DummyRegressor
from sklearn.pipeline import Pipeline
from sklearn.utils.metadata_routing import MetadataRouter, get_routing_for_object
from sklearn.utils.validation import has_fit_parameter

from snippets.paths.problem import Rows


class Layers(NamedTuple):
    """An estimator taken apart. The parts are its own, and not copies."""

    steps: list[Any]  # these transform the features, in order
    targets: list[TransformedTargetRegressor]  # from the outermost in
    model: Any
    prefix: str  # of the model's parameters, for `set_params` on the whole

    def transform(self, X: Any) -> Any:
        """Return the features as the model sees them."""
        for step in self.steps:
            X = step.transform(X)
        return X

    def transform_target(self, y: np.ndarray) -> np.ndarray:
        """Return the target as the model sees it."""
        for target in self.targets:
            y = np.ravel(target.transformer_.transform(y.reshape(-1, 1)))
        return y

    def restore_target(self, predictions: np.ndarray) -> np.ndarray:
        """Return the model's predictions, of any shape, in the target's own units."""
        values = predictions
        for target in reversed(self.targets):
            values = target.transformer_.inverse_transform(values.reshape(-1, 1))
            values = np.asarray(values)
        return values.reshape(predictions.shape)

    def wrap(self, model: Any) -> Any:
        """Return `model` inside the target transforms, without the other steps."""
        for target in map(copy, reversed(self.targets)):
            target.regressor_, model = model, target
        return model


def take_apart(estimator: Any) -> Layers:
    """Find the model, and all that comes before it."""
    if isinstance(estimator, Pipeline):
        *before, (name, last) = estimator.steps
        inner = take_apart(last)
        steps = [step for _, step in before if step not in (None, "passthrough")]
        return inner._replace(
            steps=steps + inner.steps, prefix=f"{name}__{inner.prefix}"
        )
    if isinstance(estimator, TransformedTargetRegressor):
        inner = take_apart(getattr(estimator, "regressor_", estimator.regressor))
        return inner._replace(
            targets=[estimator, *inner.targets], prefix=f"regressor__{inner.prefix}"
        )
    return Layers([], [], estimator, "")


def fit_layers(estimator: Any, rows: Rows) -> tuple[Layers, Rows]:
    """Fit all but the model, in place. Return the rows as the model should see them."""
    _, y, weights, _ = rows
    if isinstance(estimator, Pipeline):
        for _, step in estimator.steps[:-1]:
            if step not in (None, "passthrough"):
                rows = rows._replace(X=_fit_transform(step, rows))
        _, rows = fit_layers(estimator.steps[-1][1], rows)
    elif isinstance(estimator, TransformedTargetRegressor):
        # Its own `fit` readies the transformer, while a stand-in waits for the model.
        regressor = estimator.regressor
        estimator.set_params(regressor=DummyRegressor()).fit(np.empty((len(y), 1)), y)
        estimator.set_params(regressor=regressor).regressor_ = clone(regressor)
        y = Layers([], [estimator], None, "").transform_target(y)
        _, rows = fit_layers(estimator.regressor_, rows._replace(y=y))
    elif weights is not None and _has_declined_weights(estimator):
        rows = rows._replace(weights=None)
    return take_apart(estimator), rows


def _fit_transform(step: Any, rows: Rows) -> Any:
    if not hasattr(step, "transform"):
        raise TypeError(f"The step {step!r} has no transform method.")
    X, y, weights, _ = rows
    routing = None if weights is None else get_routing_for_object(step)
    # A step that holds others passes weights on only to those that asked for them.
    is_routed = isinstance(routing, MetadataRouter) and bool(
        routing.consumes("fit_transform", ["sample_weight"])
    )
    takes_weights = weights is not None and has_fit_parameter(step, "sample_weight")
    is_weighted = is_routed or (takes_weights and not _has_declined_weights(step))
    options = {"sample_weight": weights} if is_weighted else {}
    with config_context(enable_metadata_routing=is_routed):
        if hasattr(step, "fit_transform"):
            return step.fit_transform(X, y, **options)
        return step.fit(X, y, **options).transform(X)


def _has_declined_weights(step: Any) -> bool:
    """Whether the user called `set_fit_request(sample_weight=False)` on it."""
    routing = get_routing_for_object(step)
    return (
        hasattr(routing, "fit") and routing.fit.requests.get("sample_weight") is False
    )
