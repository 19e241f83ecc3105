"""Turn a checked table into the columns that the models see."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse

from snippets.paths.problem import FULL
from snippets.serving import Feature
from snippets.study.table.limits import check_labels, check_work
from snippets.study.table.reading import Table

# Rarer gaps are too few to learn from, and in a wide table they double the columns.
INDICATED_GAPS = 0.05
MANY_DUMMIES = 200  # fewer are quicker dense
# Every dummy is divided by the standard deviation of an even split. Standardized, a
# label with few rows would be trusted as much as one with thousands.
DUMMY_SCALE = 0.5


class Scaler(NamedTuple):
    """Fills gaps with the mean and standardizes. Each fold fits one of its own.

    StandardScaler leaves a column that is constant in the training rows in its own
    units, where a large value in a held-out row would turn rounding into a prediction.
    Here such a column is zero in every row.
    """

    means: np.ndarray
    factors: np.ndarray

    @classmethod
    def fit(cls, X: np.ndarray) -> "Scaler":
        """Learn from the training rows."""
        known = ~np.isnan(X)
        means = X.sum(axis=0, where=known) / known.sum(axis=0).clip(min=1)
        centred = cls(means, np.ones(len(means))).transform(X)
        spreads = np.sqrt(np.einsum("ij,ij->j", centred, centred) / len(X))
        varies = np.fmax.reduce(X) > np.fmin.reduce(X)
        return cls(means, 1 / np.where(varies, spreads, np.inf))

    def transform(self, X: np.ndarray) -> np.ndarray:
        """Return standardized rows without gaps."""
        Z = X - self.means
        Z *= self.factors
        Z[np.isnan(Z)] = 0
        return Z


@dataclass(frozen=True)
class Encoding:
    """The numbers with their gaps, then a dummy for each label and each kind of gap.

    It serves every fold, since it only lays out columns: a label that a fold's
    training rows lack is constant there, and gets no coefficient. `terms` say what
    each column is.
    """

    terms: list[Feature]
    numbers: np.ndarray
    dummies: sparse.csr_array
    is_sparse: bool

    def matrix(self, rows: np.ndarray, scaler: Scaler) -> Any:
        """Return these rows as the models see them."""
        numbers = scaler.transform(self.numbers[rows])
        if not self.dummies.shape[1]:
            return numbers
        dummies = self.dummies[rows] / DUMMY_SCALE
        if self.is_sparse:
            return sparse.hstack([sparse.csr_array(numbers), dummies], "csc")
        return np.hstack([numbers, dummies.toarray()])


def encode(table: Table) -> Encoding:
    """Lay out the columns, or raise if there are too many."""
    features, n = table.features, len(table.y)
    check_labels({name: len(known) - 1 for name, known in table.spellings.items()})
    numeric = features.columns.drop(list(table.spellings))
    numbers = np.ascontiguousarray(features[numeric].to_numpy(dtype=float))
    terms = [Feature(name) for name in numeric]
    is_patchy = np.isnan(numbers).mean(axis=0) >= INDICATED_GAPS
    terms += [Feature(name, "missing", if_missing=1.0) for name in numeric[is_patchy]]
    blocks = [sparse.csr_array(np.isnan(numbers[:, is_patchy]), dtype=float)]
    for name in table.spellings:
        codes, labels = pd.factorize(features[name], sort=True, use_na_sentinel=False)
        block = sparse.csr_array((np.ones(n), codes, np.arange(n + 1)))
        first = int(len(labels) == 2)  # two labels need only one dummy
        blocks.append(block[:, first:])
        terms += [
            Feature(name, "missing", if_missing=1.0)
            if pd.isna(label)
            else Feature(name, "one_of", [label], if_missing=0.0)
            for label in labels[first:]
        ]
    dummies = sparse.hstack(blocks, "csr")
    cells = numbers.size + dummies.nnz
    is_sparse = dummies.shape[1] > MANY_DUMMIES and cells < FULL * n * len(terms)
    filled = cells if is_sparse else None
    check_work(n, len(terms), filled, len(table.target.classes or ()))
    return Encoding(terms, numbers, dummies, is_sparse)
