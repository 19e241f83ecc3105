"""Copy the numbers out of a fitted pipeline."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import sklearn
from sklearn.base import is_classifier
from sklearn.compose import TransformedTargetRegressor
from sklearn.pipeline import Pipeline
from sklearn.utils.validation import check_is_fitted

from snippets.export.links import linear_parts
from snippets.export.tracing import plain, trace
from snippets.serving import Feature, FrozenModel


def freeze(
    model: Any, columns: Sequence[str] | None = None, *, offset: str | None = None
) -> FrozenModel:
    """Copy out of a fitted pipeline every number that its predictions depend on.

    Parameters
    ----------
    model : fitted estimator
        A linear, logistic, log-link or Cox model, alone, at the end of a pipeline, in
        a `TransformedTargetRegressor` or as the winner of a search. The chapter on
        production lists the steps that may stand before it. A `FrozenModel` is
        returned as it is.
    columns : sequence of str, optional
        Names for the input columns. By default they are those of the DataFrame that
        the model was fitted on, or "x0", "x1", ... for an array.
    offset : str, optional
        For a model that was fitted with an offset, the column in which new rows will
        hold theirs, such as the logarithm of the exposure.

    Returns
    -------
    snippets.serving.FrozenModel

    Raises
    ------
    ValueError
        If a step is not supported. The message names it.
    """
    if isinstance(model, FrozenModel):
        return model
    check_is_fitted(model)
    steps = _flatten(model)
    targets = [s.transformer_ for s in steps if type(s) is TransformedTargetRegressor]
    steps = [step for step in steps if type(step) is not TransformedTargetRegressor]
    *preprocessing, final = steps
    features = [Feature(name) for name in _column_names(steps[0], columns)]
    for step in preprocessing:
        features = trace(step, features)
    parts = linear_parts(final, targets)
    terms = [
        replace(feature, coefficient=coefficient)
        for feature, coefficient in zip(features, parts.coefficients, strict=True)
    ]
    if getattr(final, "uses_offset_", False) != (offset is not None):
        raise ValueError(
            "offset= must name a column if the model was fitted with an offset, and "
            "only then"
        )
    if offset is not None:
        terms.append(Feature(offset, coefficient=parts.offset_coefficient))
    return FrozenModel(
        intercept=parts.intercept,
        features=terms,
        classes=[plain(c) for c in final.classes_] if is_classifier(final) else None,
        metadata={"scikit-learn": sklearn.__version__},
        link=parts.link,
    )


def _flatten(model: Any) -> list[Any]:
    """List the fitted steps in order, looking inside pipelines and searches."""
    if hasattr(model, "best_estimator_"):
        return _flatten(model.best_estimator_)
    if type(model) is TransformedTargetRegressor:
        return [model, *_flatten(model.regressor_)]
    if type(model) is Pipeline:
        return [inner for _, step in model.steps for inner in _flatten(step)]
    return [] if model is None or model == "passthrough" else [model]


def _column_names(first: Any, columns: Sequence[str] | None) -> list[str]:
    if not hasattr(first, "n_features_in_"):
        raise ValueError(f"{type(first).__name__} is not supported as the first step")
    count = first.n_features_in_
    if columns is None:
        columns = getattr(first, "feature_names_in_", [f"x{j}" for j in range(count)])
    names = [str(name) for name in columns]
    if not len(set(names)) == len(names) == count:
        raise ValueError(f"columns must hold {count} different names, not {names}")
    fitted = list(getattr(first, "feature_names_in_", []))
    if any(new != old and new in fitted for new, old in zip(names, fitted)):
        raise ValueError(f"columns must keep the order used in fitting: {fitted}")
    return names
