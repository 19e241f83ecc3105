"""The preprocessing steps that compute with numbers: scalers, products and curves."""

from collections.abc import Callable
from dataclasses import replace
from math import factorial, log
from typing import Any

import numpy as np
from sklearn.preprocessing import (
    FunctionTransformer,
    MaxAbsScaler,
    MinMaxScaler,
    PolynomialFeatures,
    RobustScaler,
    SplineTransformer,
    StandardScaler,
)

from snippets.serving import Feature

LOG_BASES = {np.log: 1.0, np.log2: log(2), np.log10: log(10)}
EXPONENTS = {np.sqrt: 0.5, np.square: 2.0}


def _rescale(features: list[Feature], centres: Any, scales: Any) -> list[Feature]:
    """Subtract and divide, after whatever scaling the features already have."""
    centres, scales, _ = np.broadcast_arrays(centres, scales, np.ones(len(features)))
    return [
        replace(f, mean=f.mean + float(centre) * f.scale, scale=f.scale * float(scale))
        for f, centre, scale in zip(features, centres, scales, strict=True)
    ]


def _standard(step: StandardScaler, features: list[Feature]) -> list[Feature]:
    centres = step.mean_ if step.with_mean else 0
    return _rescale(features, centres, step.scale_ if step.with_std else 1)


def _robust(step: RobustScaler, features: list[Feature]) -> list[Feature]:
    centres = step.center_ if step.with_centering else 0
    return _rescale(features, centres, step.scale_ if step.with_scaling else 1)


def _min_max(step: MinMaxScaler, features: list[Feature]) -> list[Feature]:
    scaled = _rescale(features, -step.min_ / step.scale_, 1 / step.scale_)
    return [_clip(f, *step.feature_range) for f in scaled] if step.clip else scaled


def _max_abs(step: MaxAbsScaler, features: list[Feature]) -> list[Feature]:
    scaled = _rescale(features, 0, step.scale_)
    return [_clip(f, -1, 1) for f in scaled] if step.clip else scaled


def _clip(feature: Feature, low: float, high: float) -> Feature:
    """Clip before scaling, so that the coefficient can still be read per unit."""
    raw = replace(feature, mean=0.0, scale=1.0)
    ends = [feature.mean + float(end) * feature.scale for end in (low, high)]
    clipped = Feature(feature.name, "clip", inputs=[raw], parameters=ends)
    return replace(clipped, mean=feature.mean, scale=feature.scale)


def _function(step: FunctionTransformer, features: list[Feature]) -> list[Feature]:
    func = step.func
    if step.kw_args or func not in (np.log1p, *LOG_BASES, *EXPONENTS):
        raise ValueError(
            "FunctionTransformer is supported only with NumPy's log, log1p, log2, "
            "log10, sqrt and square. Apply other functions to the table beforehand"
        )
    names = [f"{func.__name__}({_describe(feature)})" for feature in features]
    if func in EXPONENTS:
        return [
            Feature(name, "power", inputs=[feature], parameters=[EXPONENTS[func]])
            for name, feature in zip(names, features)
        ]
    terms = []
    for name, feature in zip(names, _rescale(features, -(func is np.log1p), 1)):
        term = Feature(name, "log", inputs=[feature])
        if (base := LOG_BASES.get(func, 1.0)) != 1:  # the base is part of the unit
            term = Feature(name, "product", inputs=[replace(term, scale=base)])
        terms.append(term)
    return terms


def _products(step: PolynomialFeatures, features: list[Feature]) -> list[Feature]:
    terms = []
    for powers in step.powers_:
        used = [(features[j], powers[j]) for j in powers.nonzero()[0]]
        factors = [feature for feature, power in used for _ in range(power)]
        name = " × ".join(_describe(f) + f"^{k}" * int(k > 1) for f, k in used)
        if not factors:  # anything to the power of 0 is the column of ones
            terms.append(Feature("1", "power", inputs=features[:1], parameters=[0]))
        elif len(factors) == 1:
            terms += factors
        else:
            terms.append(Feature(name, "product", inputs=factors))
    return terms


def _splines(step: SplineTransformer, features: list[Feature]) -> list[Feature]:
    # At these low degrees, scikit-learn's own values do not follow its splines.
    lowest = {"linear": 2, "periodic": 1, "error": np.inf}.get(step.extrapolation, 0)
    if step.degree < lowest:
        raise ValueError(
            f"SplineTransformer is not supported with degree={step.degree} and "
            f"extrapolation={step.extrapolation!r}"
        )
    terms = []
    for feature, spline in zip(features, step.bsplines_, strict=True):
        name, knots = _describe(feature), spline.t[spline.k : len(spline.t) - spline.k]
        if step.extrapolation == "periodic":
            first, period = float(knots[0]), float(knots[-1] - knots[0])
            shifted = _rescale([feature], first, 1)
            feature = Feature(
                name, "remainder", mean=-first, inputs=shifted, parameters=[period]
            )
        # Each piece is its Taylor series. The first and the last lie outside the knots.
        starts = np.append(knots[0], knots)
        series = np.array(
            [spline(starts, k, True) / factorial(k) for k in range(spline.k + 1)]
        )
        order = {"constant": 0, "linear": 1}.get(step.extrapolation, spline.k)
        series[order + 1 :, [0, -1]] = 0
        if_missing = 0.0 if step.handle_missing == "zeros" else None
        terms += [
            Feature(
                f"spline {j + 1} of {name}",
                "spline",
                if_missing=if_missing,
                inputs=[feature],
                parameters=np.column_stack([starts, series[:, :, j].T]).tolist(),
            )
            for j in range(series.shape[2] - (not step.include_bias))
        ]
    return terms


def _describe(feature: Feature) -> str:
    is_scaled = (feature.mean, feature.scale) != (0, 1)
    return f"scaled {feature.name}" if is_scaled else feature.name


FORMULAS: dict[type, Callable[[Any, list[Feature]], list[Feature]]] = {
    StandardScaler: _standard,
    RobustScaler: _robust,
    MinMaxScaler: _min_max,
    MaxAbsScaler: _max_abs,
    FunctionTransformer: _function,
    PolynomialFeatures: _products,
    SplineTransformer: _splines,
}
