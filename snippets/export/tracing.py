"""Follow columns through fitted preprocessing, to learn what each feature is."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from sklearn.compose import ColumnTransformer
from sklearn.feature_selection import SelectorMixin
from sklearn.impute import MissingIndicator, SimpleImputer
from sklearn.pipeline import Pipeline
from sklearn.preprocessing import FunctionTransformer, OneHotEncoder

from snippets.export.formulas import FORMULAS
from snippets.serving import Feature


def trace(step: Any, features: list[Feature]) -> list[Feature]:
    """Describe the features that leave a fitted step, given those that enter it."""
    # Exact types, because a subclass may transform differently.
    kind = type(step)
    if step is None or step == "passthrough":
        return features
    if step == "drop":
        return []
    if kind is FunctionTransformer and step.func is None:
        return features  # how a fitted ColumnTransformer stores "passthrough"
    if kind is Pipeline:
        for _, inner in step.steps:
            features = trace(inner, features)
        return features
    if kind is ColumnTransformer:
        return _trace_branches(step, features)
    if kind is SimpleImputer:
        return _trace_imputer(step, features)
    if kind is MissingIndicator:
        return _trace_indicator(step, features)
    if kind is OneHotEncoder:
        return _trace_encoder(step, features)
    if kind in FORMULAS:
        return FORMULAS[kind](step, features)
    if isinstance(step, SelectorMixin):
        return [features[index] for index in step.get_support(indices=True)]
    supported = [SimpleImputer, MissingIndicator, OneHotEncoder, *FORMULAS]
    raise ValueError(
        f"{kind.__name__} is not supported. The supported steps are "
        f"{', '.join(known.__name__ for known in supported)} and feature selectors, in "
        "any Pipeline or ColumnTransformer. Apply other steps to the table beforehand"
    )


def plain(value: Any) -> Any:
    """Turn a NumPy scalar into the Python value that JSON can hold."""
    if isinstance(value, np.datetime64 | np.timedelta64):
        return value  # `item` would pass nanoseconds off as an ordinary integer
    return value.item() if isinstance(value, np.generic) else value


def _trace_branches(step: ColumnTransformer, features: list[Feature]) -> list[Feature]:
    if step.transformer_weights:
        raise ValueError("ColumnTransformer with transformer_weights is not supported")
    names = getattr(step, "feature_names_in_", None)
    positions = pd.Series(range(len(features)), index=names)
    traced = []
    for _, branch, columns in step.transformers_:
        keys = [columns.start, columns.stop] if isinstance(columns, slice) else columns
        by_name = any(isinstance(key, str) for key in np.atleast_1d(keys))
        chosen = np.atleast_1d((positions.loc if by_name else positions.iloc)[columns])
        if len(chosen):  # a branch without columns is never fitted
            traced += trace(branch, [features[index] for index in chosen])
    return traced


def _trace_imputer(step: SimpleImputer, features: list[Feature]) -> list[Feature]:
    _require_nan_marker(step)
    filled = [
        _fill(feature, plain(fill))
        for feature, fill in zip(features, step.statistics_, strict=True)
        if not pd.isna(fill)  # the imputer drops a column that was entirely empty
    ]
    return filled + (trace(step.indicator_, features) if step.add_indicator else [])


def _fill(feature: Feature, fill: Any) -> Feature:
    if not _has_gaps(feature):
        return feature
    if isinstance(fill, str):
        # Text is no value yet. It waits in `levels` for the encoder that must follow.
        return replace(feature, levels=[fill])
    return replace(feature, if_missing=feature.mean + float(fill) * feature.scale)


def _trace_indicator(step: MissingIndicator, features: list[Feature]) -> list[Feature]:
    _require_nan_marker(step)
    watched = [features[index] for index in step.features_]
    if not all(map(_has_gaps, watched)):
        raise ValueError("MissingIndicator is not supported after gaps are filled")
    return [
        Feature(f"{feature.name} is missing", "is_gap", inputs=[feature])
        if feature.inputs
        else Feature(feature.column, "missing", if_missing=1.0)
        for feature in watched
    ]


def _trace_encoder(step: OneHotEncoder, features: list[Feature]) -> list[Feature]:
    rare = getattr(step, "infrequent_categories_", [None] * len(features))
    dropped = [None] * len(features) if step.drop_idx_ is None else step.drop_idx_
    pools_unseen = step.handle_unknown in ("infrequent_if_exist", "warn")
    traced = []
    for feature, levels, pooled, drop in zip(features, step.categories_, rare, dropped):
        if (feature.kind, feature.mean, feature.scale) != ("number", 0, 1):
            raise ValueError(
                f"OneHotEncoder is not supported on {feature.name!r}, which an "
                "earlier step has scaled or derived"
            )
        if pd.isna(levels).sum() > _has_gaps(feature):
            raise ValueError(
                f"Column {feature.column!r} has None among its gaps, which "
                "scikit-learn took for a category. Replace None by NaN and fit again"
            )
        # From here on, None stands for a gap.
        known = [None if pd.isna(level) else plain(level) for level in levels]
        in_pool = pd.Index(levels).isin([] if pooled is None else pooled)
        common = [level for level, is_rare in zip(known, in_pool) if not is_rare]
        dummies = [("one_of", [level]) for level in common]
        if in_pool.any():
            others = [level for level in known if level not in common]
            dummies.append(("none_of", common) if pools_unseen else ("one_of", others))
        if drop is not None:  # an index into all levels, the pooled ones included
            del dummies[-1 if in_pool[drop] else common.index(known[drop])]
        traced += [_dummy(feature, kind, members) for kind, members in dummies]
    return traced


def _dummy(source: Feature, kind: str, members: list[Any]) -> Feature:
    if (kind, members) == ("one_of", [None]):
        return Feature(source.column, "missing", if_missing=1.0)
    fill = source.levels[0] if source.levels else source.if_missing
    if_missing = float((fill in members) == (kind == "one_of"))
    levels = [level for level in members if level is not None]
    return Feature(source.column, kind, levels, if_missing)


def _has_gaps(feature: Feature) -> bool:
    if feature.if_missing is not None or feature.levels or feature.kind == "is_gap":
        return False
    return not feature.inputs or any(map(_has_gaps, feature.inputs))


def _require_nan_marker(step: SimpleImputer | MissingIndicator) -> None:
    if not pd.isna(step.missing_values):
        raise ValueError(
            f"{type(step).__name__} with missing_values={step.missing_values!r} is "
            "not supported. Replace that value by NaN in the table"
        )
