"""Learn how a model turns its sum of terms into a prediction, by trying it.

Many estimators have coefficients without predicting their sum, and a target's
transform can be any function. So none is trusted by its name.
"""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy.special import logit, softmax
from sklearn.base import is_classifier

from snippets.paths.cox import is_coxnet
from snippets.paths.hessian import dense
from snippets.serving import INVERSE_LINKS

LINKS = {
    "identity": np.positive,
    "log": np.log,
    "log1p": np.log1p,
    "sqrt": np.sqrt,
    "logit": logit,
}
# The sums at which a link is tried. The first two fix its slope, and the rest test it.
SUMS = np.array([1, 2, 0.1, 0.5, 3, 10, 30, -0.3, -1, -3, -10])
# A transform may also round, or cap at a value far beyond those.
FAR_SUMS = np.append(SUMS, [1 / 3, 1e3, 1e6, 1e12, -1e3, -1e6, -1e12])


class LinearParts(NamedTuple):
    """A model's numbers, on the scale of its link."""

    coefficients: list
    intercept: Any
    link: str = "identity"
    offset_coefficient: float = 1.0


def linear_parts(final: Any, targets: list[Any]) -> LinearParts:
    """Describe the last step, given the target's transformers from the outermost."""
    refusal = ValueError(
        f"{type(final).__name__} is not supported: the last step must be a linear, "
        "log-link or Cox model with one target, or a logistic model"
    )
    method = "predict_proba" if is_classifier(final) else "predict"
    if is_coxnet(final):  # it holds a path, and predicts from the end
        coef, intercept = final.coef_[:, -1:], -final.offset_[-1:]
    elif all(hasattr(final, name) for name in ("coef_", method)):
        coef = np.atleast_2d(dense(final.coef_)).T
        intercept = np.ravel(getattr(final, "intercept_", 0.0))
    else:
        raise refusal
    n_classes = len(final.classes_) if is_classifier(final) else 0
    if coef.shape != (final.n_features_in_, n_classes if n_classes > 2 else 1):
        raise refusal
    coef, intercept = coef.astype(float), intercept + np.zeros(coef.shape[1])
    if not np.isfinite(coef).all() or not np.isfinite(intercept).all():
        raise ValueError(f"{type(final).__name__} has coefficients that are not finite")

    direction = np.sign(coef[:, 0]) / (np.abs(coef[:, 0]).sum() or 1)
    rows = np.outer(SUMS - intercept[0], direction)
    sums = rows @ coef + intercept
    offset = {"offset": 0 * SUMS} if getattr(final, "uses_offset_", False) else {}
    names = getattr(final, "feature_names_in_", None)
    outputs = getattr(final, method)(pd.DataFrame(rows, columns=names), **offset)
    if n_classes:
        scores = sums if n_classes > 2 else sums * [0, 1]
        if not np.allclose(outputs, softmax(scores, axis=1), atol=1e-6):
            raise refusal
        if n_classes > 2:
            return LinearParts(coef.tolist(), intercept.tolist())
        return LinearParts(coef[:, 0].tolist(), float(intercept[0]))

    rounding = 1e-6 + 1e-12 * abs(intercept[0])
    for inverse in INVERSE_LINKS.values():
        with np.errstate(over="ignore"):
            if np.allclose(np.ravel(outputs), inverse(sums[:, 0]), 1e-5, rounding):
                break
    else:
        raise refusal
    link, slope, shift = _find_link(inverse, targets)
    intercept = float(slope * intercept[0] + shift)
    return LinearParts((slope * coef[:, 0]).tolist(), intercept, link, slope)


@np.errstate(all="ignore")
def _find_link(inverse: Any, targets: list[Any]) -> tuple[str, float, float]:
    """Return the link under which the restored predictions are a straight line."""
    values = inverse(FAR_SUMS)
    for transformer in reversed(targets):
        values = np.ravel(transformer.inverse_transform(values[:, None]))
    for name, link in LINKS.items():
        first, second = link(values[:2])
        slope, shift = float(second - first), float(2 * first - second)
        expected = INVERSE_LINKS[name](slope * FAR_SUMS + shift)
        # Beside a large shift, any curve would pass for a line.
        room = 1e-9 * np.abs(values[1] - values[0]) + 1e-13 * np.abs(values[0])
        room = room * 100 * np.abs(FAR_SUMS).clip(min=1)
        if slope != 0 and np.allclose(expected, values, 1e-9, room):
            return (name, slope, shift) if targets else (name, 1.0, 0.0)
    raise ValueError(
        "The target's transform is not supported. It must be a scaler, a logarithm, "
        "log1p, a square root or a logit, with a scaler after it or without"
    )
