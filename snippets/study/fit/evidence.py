"""The table as the stability check sees it: one column a feature, one response a class.

A feature's score is its product with the residuals. This module measures how large a
score chance would give, when rows differ in spread, share groups or follow each other.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse, stats

from snippets.paths.partial_likelihood import PartialLikelihood
from snippets.study.fit.encoding import INDICATED_GAPS, Scaler
from snippets.study.fit.splits import periods
from snippets.study.table.reading import Table

N_PERIODS = 20


class Category(NamedTuple):
    """Each row's label, numbered from one, with zero for a gap."""

    position: int  # of its column
    codes: np.ndarray


@dataclass(frozen=True)
class Candidates:
    """A value column for each feature, then a column for each one's gaps if common.

    A category's value column is filled in later, with the effects of its labels.
    """

    Z: np.ndarray
    owners: np.ndarray  # the feature of each column
    categories: list[Category]

    @classmethod
    def of(cls, table: Table) -> "Candidates":
        """Lay out and standardize the columns."""
        features = table.features
        is_label = features.columns.isin(list(table.spellings))
        values = np.zeros(features.shape)
        values[:, ~is_label] = features.loc[:, ~is_label].to_numpy(dtype=float)
        gaps = features.isna().to_numpy()
        patchy = np.flatnonzero(gaps.mean(axis=0) >= INDICATED_GAPS)
        Z = np.hstack([values, gaps[:, patchy]]) if len(patchy) else values
        categories = [
            Category(j, 1 + pd.factorize(features.iloc[:, j], sort=True)[0])
            for j in np.flatnonzero(is_label).tolist()
        ]
        owners = np.append(np.arange(features.shape[1]), patchy)
        return cls(Scaler.fit(Z).transform(Z), owners, categories)


def list_responses(table: Table, link: str) -> tuple[list[np.ndarray], np.ndarray]:
    """Return responses for squared error to fit, and the weight of each row.

    Classes and events give the residuals of a constant, as in a score test.
    """
    y = table.y
    weights = np.ones(len(y)) if table.weights is None else table.weights
    if table.exposure is not None:
        responses, weights = [y / table.exposure], weights * table.exposure
    elif table.events is not None:
        loss = PartialLikelihood(table.events, y, weights)
        responses = [loss.residual(table.events, np.zeros(len(y)))]
    elif table.target.classes:
        n_classes = len(table.target.classes)
        responses = [1.0 * (y == k) for k in range(n_classes == 2, n_classes)]
    elif link == "identity":
        responses = [y]
    else:
        responses = [np.log(y) if y.min() > 0 else np.sqrt(y)]
    return [
        (r - r.mean()) / (r.std() or 1) for r in responses
    ], weights / weights.mean()


def list_clusterings(table: Table) -> list[np.ndarray]:
    """Number the sets of rows that err together. The first is the one to resample."""
    clusterings = [] if table.groups is None else [table.groups]
    return clusterings + (
        [] if table.times is None else [periods(table.times, N_PERIODS)]
    )


def label_effects(
    codes: np.ndarray, values: np.ndarray, weights: np.ndarray
) -> np.ndarray:
    """Return each row's label mean of `values`, centred, with zero for a gap."""
    means = np.bincount(codes, weights * values) / np.bincount(codes, weights).clip(
        min=1e-300
    )
    known = codes > 0
    return known * (means[codes] - np.average(means[codes], weights=weights * known))


class Whitener:
    """Weights the rows, and takes out as much of each cluster's mean as is noise.

    This is generalized least squares with a random effect for each cluster. Where the
    residuals wander, as a random walk's do, only changes within a period are left.
    """

    def __init__(
        self, residuals: np.ndarray, weights: np.ndarray, clusterings: list[np.ndarray]
    ) -> None:
        self._weights, self._steps = weights, []
        for clusters in clusterings:
            totals, n = np.bincount(clusters, weights), len(clusters)
            averages = sparse.csr_array(
                (weights / totals[clusters], (clusters, np.arange(n)))
            )
            means = averages @ residuals
            within = (
                weights @ (residuals - means[clusters]) ** 2 / max(n - len(means), 1)
            )
            between = (totals @ means**2 - len(means) * within) / totals.sum()
            if within > 0 and between > 0:
                removed = 1 - np.sqrt(within / (within + totals * between))
                self._steps.append((clusters, sparse.diags_array(removed) @ averages))
                residuals = residuals - (removed * means)[clusters]

    def __call__(self, values: np.ndarray) -> np.ndarray:
        values = values - self._weights @ values / self._weights.sum()
        for clusters, means in self._steps:
            values -= (means @ values)[clusters]
        return (values.T * np.sqrt(self._weights)).T


def score_variances(
    X: np.ndarray, residuals: np.ndarray, clusterings: list[np.ndarray]
) -> np.ndarray:
    """Return the largest of the sandwich estimates, for each column's score."""
    variances = [np.einsum("ij,ij,i->j", X, X, residuals**2)]
    for clusters in clusterings:
        totals = sparse.csr_array((residuals, (clusters, np.arange(len(X))))) @ X
        few = stats.t.ppf(0.995, len(totals) - 1) / stats.norm.ppf(0.995)
        variances.append(few**2 * (totals**2).sum(axis=0))
    return np.max(variances, axis=0)


def label_statistic(
    codes: np.ndarray,
    residuals: np.ndarray,
    weights: np.ndarray,
    noise: float,
    clusterings: list[np.ndarray],
) -> float:
    """Return the root of χ² for how whitened residuals differ between labels."""
    known = codes > 0
    roots = np.sqrt(weights) * known
    terms = roots * (residuals - roots * (roots @ residuals) / (roots @ roots))
    variances = [noise * np.bincount(codes, weights), np.bincount(codes, terms**2)]
    for clusters in clusterings:
        variances.append(
            sparse.csr_array((terms, (codes, clusters))).power(2).sum(axis=1)
        )
    squares = np.bincount(codes, terms) ** 2 / np.max(variances, axis=0).clip(
        min=1e-300
    )
    return float(np.sqrt(squares.sum()))
