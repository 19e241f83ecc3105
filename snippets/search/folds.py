"""Split the rows, and preprocess each fold once."""

import warnings
from functools import partial
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from sklearn import clone, get_config
from sklearn.model_selection import GroupKFold, check_cv
from sklearn.preprocessing import StandardScaler

from snippets.paths.checks import is_clean_matrix
from snippets.paths.problem import Rows
from snippets.paths.threads import parallel_map
from snippets.search.layers import Layers, fit_layers, take_apart

Split = tuple[np.ndarray, np.ndarray]


class Fold(NamedTuple):
    """Rows as the model sees them, after preprocessing fitted on `training` alone.

    Only the validation target is as it was given.
    """

    training: Rows
    validation: Rows
    layers: Layers = Layers([], [], None, "")


def split_rows(
    cv: Any, rows: Rows, groups: ArrayLike | None, strata: np.ndarray | None
) -> list[Split]:
    """Return the positions in each fold, making sure that groups stay whole."""
    if groups is not None:
        if np.any(pd.isna(np.asarray(groups))):
            raise ValueError("groups has missing labels. Give every row a group.")
        if isinstance(cv, int | np.integer):
            cv = GroupKFold(cv)
    y = rows.y if strata is None else strata
    with warnings.catch_warnings():
        # The test below is exact, and its message says what to do.
        warnings.filterwarnings("ignore", "The groups parameter is ignored")
        splitter = check_cv(cv, y, classifier=strata is not None)
        splits = list(splitter.split(rows.X, y, groups))
    if not splits:
        raise ValueError("cv gave no folds. A generator works only once: pass a list.")
    if any(len(side) == 0 for split in splits for side in split):
        raise ValueError("cv gave a fold with no training or no validation rows.")
    if groups is not None:
        _, codes = np.unique(np.asarray(groups), return_inverse=True)
        if any(np.isin(codes[held], codes[train]).any() for train, held in splits):
            raise ValueError(
                "cv puts rows of one group in both training and validation. Pass a "
                "number of folds or a splitter such as GroupKFold, or omit groups."
            )
    return splits


def prepare_folds(
    estimator: Any, rows: Rows, splits: list[Split], n_threads: int
) -> tuple[list[Fold], Rows]:
    """Preprocess each fold, and then all the rows, which fits the estimator's steps."""
    if not _only_standardizes(estimator, rows):
        # Folds come first, because a step with copy=False overwrites X.
        folds = [_fit_fold(estimator, rows, split) for split in splits]
        return folds, fit_layers(estimator, rows)[1]
    with parallel_map(n_threads, rows.X) as each:
        pending = each(partial(_standardize_fold, rows), splits)
        _, prepared = fit_layers(estimator, rows)
        return list(pending), prepared


def _fit_fold(estimator: Any, rows: Rows, split: Split) -> Fold:
    """Fit a copy of the preprocessing on the training rows and apply it to both."""
    training, validation = map(rows.take, split)
    for part in (training, validation):
        if part.weights is not None and not part.weights.any():
            raise ValueError("sample_weight is zero for every row on a side of a fold.")
    layers, training = fit_layers(clone(estimator), training)
    validation = validation._replace(X=layers.transform(validation.X))
    return Fold(training, validation.without_weightless(), layers)


def _only_standardizes(estimator: Any, rows: Rows) -> bool:
    """Whether this is the usual pipeline, whose scaler costs as much as the path."""
    steps, targets, _, _ = take_apart(estimator)
    return (
        [type(step) for step in steps] == [StandardScaler]
        and vars(steps[0]) == vars(StandardScaler())
        and get_config()["transform_output"] == "default"
        and not targets
        and rows.weights is None
        and is_clean_matrix(rows.X)
    )


def _standardize_fold(rows: Rows, split: Split) -> Fold:
    """Do what StandardScaler would, in place on the fold's own copy of the rows."""
    training, validation = map(rows.take, split)
    X, held, n = training.X, validation.X, len(training.y)
    means = X.mean(axis=0)
    X -= means
    held -= means
    scales = np.sqrt(np.einsum("ij,ij->j", X, X) / n)
    scales[scales <= n * np.finfo(float).eps * np.abs(means)] = 1  # constant columns
    X *= 1 / scales
    held *= 1 / scales
    return Fold(training, validation)
