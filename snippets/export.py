"""Write a fitted pipeline as plain JSON, which `snippets.serving` reads back."""

import json
import os
import shutil
from collections.abc import Mapping, Sequence
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any
from uuid import uuid4

import numpy as np
import pandas as pd
import sklearn
from scipy import sparse
from scipy.special import expit
from sklearn.base import is_classifier
from sklearn.pipeline import Pipeline
from sklearn.utils.validation import check_is_fitted

from snippets.serving import FORMAT, VERSION, Feature, FrozenModel
from snippets.tracing import plain, trace


def freeze(model: Any, columns: Sequence[str] | None = None) -> FrozenModel:
    """Copy out of a fitted pipeline every number that its predictions depend on.

    Parameters
    ----------
    model : fitted estimator
        A linear model with one target or a logistic model with two classes, alone, at
        the end of a pipeline, or as the winner of a search. Before it may stand
        `SimpleImputer`, `MissingIndicator`, `OneHotEncoder`, `StandardScaler` and
        feature selectors, in any `Pipeline` or `ColumnTransformer`.
    columns : sequence of str, optional
        Names for the input columns. By default they are those of the DataFrame that
        the model was fitted on, or "x0", "x1", ... for an array.

    Returns
    -------
    snippets.serving.FrozenModel

    Raises
    ------
    ValueError
        If a step is not supported. The message names it.
    """
    check_is_fitted(model)
    *preprocessing, final = _flatten(model)
    first = (preprocessing or [final])[0]
    features = [Feature(name) for name in _column_names(first, columns)]
    for step in preprocessing:
        features = trace(step, features)
    coefficients, intercept = _linear_parts(final)
    return FrozenModel(
        intercept=intercept,
        features=[
            replace(feature, coefficient=float(coefficient))
            for feature, coefficient in zip(features, coefficients, strict=True)
        ],
        classes=[plain(c) for c in final.classes_] if is_classifier(final) else None,
        metadata={"scikit-learn": sklearn.__version__},
    )


def export_model(
    model: Any,
    path: str | Path,
    *,
    columns: Sequence[str] | None = None,
    metadata: Mapping[str, Any] | None = None,
) -> None:
    """Write a fitted pipeline to a JSON file, completely or not at all.

    Parameters
    ----------
    model : fitted estimator
        Anything that `freeze` accepts.
    path : str or Path
        The file to write. An existing one is replaced in a single step, and keeps its
        permissions.
    columns : sequence of str, optional
        Names for the input columns, as in `freeze`.
    metadata : mapping, optional
        Notes to store beside the model, such as its test error.
    """
    write_model(freeze(model, columns), path, metadata)


def write_model(
    model: FrozenModel, path: str | Path, metadata: Mapping[str, Any] | None = None
) -> None:
    """Write a model that is already frozen, as `export_model` writes a pipeline."""
    document = {"format": FORMAT, "version": VERSION, **asdict(model)}
    document["metadata"].update(metadata or {})
    try:
        text = json.dumps(
            document, indent=2, ensure_ascii=False, allow_nan=False, default=_as_json
        )
    except (TypeError, ValueError) as error:
        raise ValueError(f"The metadata must be plain JSON: {error}") from None
    _write_atomically(Path(path), text + "\n")


def _as_json(value: Any) -> Any:
    if isinstance(value, np.integer | np.floating | np.bool_):
        return plain(value)
    raise TypeError(f"it holds {value!r}")


def _flatten(model: Any) -> list[Any]:
    """List the fitted steps in order, looking inside pipelines and searches."""
    if hasattr(model, "best_estimator_"):
        return _flatten(model.best_estimator_)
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


def _linear_parts(final: Any) -> tuple[np.ndarray, float]:
    """Return the coefficients and intercept, if they alone give the predictions."""
    refusal = (
        f"{type(final).__name__} is not supported: the last step must be a linear "
        "model with one target, or a logistic model with two classes"
    )
    method = "predict_proba" if is_classifier(final) else "predict"
    if not all(hasattr(final, name) for name in ("coef_", "intercept_", method)):
        raise ValueError(refusal)
    coef = final.coef_.toarray() if sparse.issparse(final.coef_) else final.coef_
    coefficients = np.ravel(coef).astype(float)
    if len(coefficients) != final.n_features_in_ or np.size(final.intercept_) != 1:
        raise ValueError(refusal)
    intercept = float(np.ravel(final.intercept_)[0])
    if not np.isfinite([*coefficients, intercept]).all():
        raise ValueError(f"{type(final).__name__} has coefficients that are not finite")

    # Poisson regression has coefficients too, so try the model instead of trusting it.
    probe = np.outer([-2, 0, 1], np.sign(coefficients))
    probe /= np.abs(coefficients).sum() or 1
    expected = probe @ coefficients + intercept
    names = getattr(final, "feature_names_in_", None)
    actual = getattr(final, method)(pd.DataFrame(probe, columns=names))
    if is_classifier(final):
        actual, expected = actual[:, 1], expit(expected)
    if not np.allclose(np.ravel(actual), expected, atol=1e-6):
        raise ValueError(refusal)
    return coefficients, intercept


def _write_atomically(path: Path, text: str) -> None:
    if not path.parent.is_dir():
        raise FileNotFoundError(f"The folder {path.parent} does not exist")
    # A rename is atomic only within one file system, so the draft is a neighbour.
    draft = path.with_name(f".{uuid4().hex}.tmp")
    try:
        with draft.open("x", encoding="utf-8") as file:
            file.write(text)
            file.flush()
            os.fsync(file.fileno())
        if path.is_file():
            shutil.copymode(path, draft)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
