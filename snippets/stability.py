"""Stability selection: how often the lasso picks a feature when the rows change."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.spatial.distance import squareform
from sklearn.preprocessing import StandardScaler
from sklearn.utils import check_array

from snippets.entry_order import entry_order

DEFAULT_THRESHOLD = 0.75
STRIP_WIDTH = 64  # columns whose correlations are computed at once


@dataclass(frozen=True)
class Stability:
    """What the lasso selected on each half of the data.

    Attributes
    ----------
    selected : DataFrame of bool
        One row per half and one column per feature.
    blocks : Series of int
        The block of correlated features to which each feature belongs.
    """

    selected: pd.DataFrame
    blocks: pd.Series

    @property
    def by_feature(self) -> pd.Series:
        """The share of halves that selected each feature, highest first."""
        frequency = self.selected.mean().rename("frequency")
        return frequency.sort_values(ascending=False, kind="stable")

    @property
    def by_block(self) -> pd.DataFrame:
        """Each block's `members`, and the `frequency` with which any was selected."""
        members = self.blocks.index.to_series().groupby(self.blocks).agg(tuple)
        frequency = self.selected.T.groupby(self.blocks).any().mean(axis=1)
        table = pd.DataFrame({"members": members, "frequency": frequency})
        return table.sort_values("frequency", ascending=False, kind="stable")

    def stable(self, threshold: float = DEFAULT_THRESHOLD) -> list:
        """Return the features selected in at least `threshold` of the halves."""
        if not 0 < threshold <= 1:
            raise ValueError(f"threshold must be in (0, 1], not {threshold}")
        frequency = self.by_feature
        return list(frequency.index[frequency >= threshold])

    def false_selection_bound(self, threshold: float = DEFAULT_THRESHOLD) -> float:
        """Return Meinshausen and Bühlmann's bound on the expected false selections.

        It applies to `stable(threshold)`, and assumes that all useless features are
        equally likely to be selected. A proxy for a useful feature breaks that.
        """
        if not 0.5 < threshold <= 1:
            raise ValueError(f"The bound needs a threshold in (0.5, 1]: {threshold}")
        q, p = self.selected.sum(axis=1).mean(), self.selected.shape[1]
        return float(q**2 / ((2 * threshold - 1) * p))


def stability_selection(
    X: ArrayLike,
    y: ArrayLike,
    *,
    n_select: int | None = None,
    units: ArrayLike | None = None,
    groups: ArrayLike | None = None,
    n_splits: int = 50,
    block_correlation: float = 0.8,
    random_state: int = 0,
) -> Stability:
    """Record the first features to enter the lasso path on random halves of the rows.

    Parameters
    ----------
    X : array-like of shape (n, p)
        Dense numeric features without gaps, in any units: they are standardized here.
    y : array-like of shape (n,)
        A numeric target, or any two labels. Labels are coded 0 and 1 and fitted by
        squared error, and each half gets its share of the rarer one.
    n_select : int, optional
        How many features each half selects. The default is √(p/2), which holds
        `false_selection_bound()` to 1, but at least one and at most n/4. Raise it if
        you expect more useful features than that.
    units : array-like of shape (p,), optional
        The feature to which each column belongs. Columns that share a name, such as
        the dummies of one category, count as one feature, selected when any of them
        is. The default is the column names, or their positions.
    groups : array-like of shape (n,), optional
        Rows that share a label always go into the same half.
    n_splits : int, default=50
        How many times to split the rows. Both halves of each split are used.
    block_correlation : float, default=0.8
        Features form a block when every pair of them has at least this absolute
        correlation. Features of several columns are judged by their closest columns.
    random_state : int, default=0
        Seed of the splits.

    Returns
    -------
    Stability
    """
    Z = StandardScaler().fit_transform(
        check_array(X, dtype=np.float64, ensure_min_samples=4, input_name="X")
    )
    Z = np.ascontiguousarray(Z)  # halves are taken by row
    n, p = Z.shape
    if units is None:
        units = getattr(X, "columns", np.arange(p))
    unit_of_column, names = _encode(units, p, "units")
    group_of_row, _ = _encode(np.arange(n) if groups is None else groups, n, "groups")
    target, is_rare = _standardize_target(y, n)
    if n_select is None:
        n_select = max(1, min(int(np.sqrt(len(names) / 2)), n // 4))
    if not 1 <= n_select <= len(names):
        raise ValueError(f"n_select must be from 1 to {len(names)}, not {n_select}")
    if n_splits < 1:
        raise ValueError(f"n_splits must be at least 1, not {n_splits}")

    blocks = correlated_blocks(Z, unit_of_column, block_correlation)
    rng = np.random.default_rng(random_state)
    if n > 2 * p:
        table = np.column_stack([np.ones(n), target, Z])
        paths = partial(_paths_from_moments, table, table.T @ table)
    else:
        paths = partial(_paths_from_rows, Z, target)
    selected = [
        _first_to_enter(path, unit_of_column, n_select)
        for _ in range(n_splits)
        for path in paths(_random_half(group_of_row, is_rare, rng))
    ]
    return Stability(
        pd.DataFrame(np.array(selected), columns=names),
        pd.Series(blocks, names, name="block"),
    )


def _encode(labels: ArrayLike, length: int, name: str) -> tuple[np.ndarray, pd.Index]:
    """Number the distinct labels from zero, in order of appearance."""
    if np.shape(labels) != (length,):
        raise ValueError(f"{name} must have shape ({length},), not {np.shape(labels)}")
    codes, distinct = pd.Index(labels).factorize()
    if (codes < 0).any():
        raise ValueError(f"{name} has missing values")
    return codes, distinct


def _standardize_target(y: ArrayLike, n: int) -> tuple[np.ndarray, np.ndarray]:
    """Return y with unit variance, and which rows are in the rarer of two classes."""
    codes, values = _encode(y, n, "y")
    if len(values) == 1:
        raise ValueError("y is constant, so no feature can explain it")
    if len(values) == 2:
        is_rare = codes == np.bincount(codes).argmin()
        target = is_rare.astype(float)
    elif pd.api.types.is_numeric_dtype(values.infer_objects()):
        is_rare = np.zeros(n, dtype=bool)
        target = check_array(y, dtype=np.float64, ensure_2d=False, input_name="y")
    else:
        raise ValueError(f"y must be numeric or have two classes, not {len(values)}")
    return (target - target.mean()) / target.std(), is_rare


def _random_half(
    group_of_row: np.ndarray, is_rare: np.ndarray, rng: np.random.Generator
) -> np.ndarray:
    """Give shuffled groups to the two halves in turn, and mark the rows of one."""
    has_rare = np.bincount(group_of_row, weights=is_rare) > 0
    if len(has_rare) < 4:
        raise ValueError(f"Halving needs at least 4 groups, not {len(has_rare)}")
    order = rng.permutation(len(has_rare))
    order = order[np.argsort(has_rare[order], kind="stable")]
    is_first = np.zeros(len(order), dtype=bool)
    is_first[order[::2]] = True
    return is_first[group_of_row]


def _paths_from_rows(
    Z: np.ndarray, y: np.ndarray, half: np.ndarray
) -> list[Iterator[int]]:
    """Start the lasso path on both halves. Suits wide data, where ZᵀZ is huge."""

    def path(rows: np.ndarray) -> Iterator[int]:
        part = Z[rows]

        def products(column: np.ndarray) -> np.ndarray:
            return (column - column.mean()) @ part  # centring one side is enough

        return entry_order(products(y[rows]), lambda j: products(part[:, j]))

    return [path(half), path(~half)]


def _paths_from_moments(
    table: np.ndarray, total: np.ndarray, half: np.ndarray
) -> list[Iterator[int]]:
    """Start the lasso path on both halves of [1, y, Z]. One product serves the two."""

    def path(moments: np.ndarray) -> Iterator[int]:
        count, sums = moments[0, 0], moments[0, 1:]
        centred = moments[1:, 1:] - np.outer(sums, sums) / count
        return entry_order(centred[0, 1:], lambda j: centred[1 + j, 1:])

    rows = table[half]
    first = rows.T @ rows
    return [path(first), path(total - first)]


def _first_to_enter(
    path: Iterator[int], unit_of_column: np.ndarray, n_select: int
) -> np.ndarray:
    """Mark the first `n_select` features to enter a path, or fewer if it ends."""
    entered = np.zeros(unit_of_column.max() + 1, dtype=bool)
    for column in path:
        entered[unit_of_column[column]] = True
        if entered.sum() == n_select:
            break
    return entered


def correlated_blocks(
    Z: np.ndarray, unit_of_column: np.ndarray, min_correlation: float
) -> np.ndarray:
    """Cluster features by complete linkage, so that no block is a long loose chain."""
    if not 0 < min_correlation <= 1:
        raise ValueError(f"block_correlation must be in (0, 1], not {min_correlation}")
    radius = 1 - min_correlation + 1e-9  # duplicates correlate at 1 up to rounding
    # In wide data most columns have no close neighbour, and need no clustering.
    # Single precision finds the rest sooner, and the margin covers its rounding.
    crowded = _has_neighbour(Z.astype(np.float32), min_correlation - 0.01)
    closeness = pd.DataFrame(np.abs(Z[:, crowded].T @ Z[:, crowded]) / len(Z))
    units = np.unique(unit_of_column[crowded])
    if not np.array_equal(units, unit_of_column[crowded]):
        for _ in ("rows", "columns"):
            closeness = closeness.groupby(unit_of_column[crowded]).max().T
    blocks = np.arange(unit_of_column.max(initial=-1) + 1)
    if len(units) > 1:
        distance = 1 - squareform(closeness.to_numpy(), checks=False)
        tree = linkage(distance.clip(min=0), method="complete")
        blocks[units] = len(blocks) + fcluster(tree, radius, criterion="distance")
    return pd.factorize(blocks)[0]


def _has_neighbour(Z: np.ndarray, min_correlation: float) -> np.ndarray:
    """Mark the columns that are close to another, without holding all p² pairs."""
    n, p = Z.shape
    found = np.zeros(p, dtype=bool)
    for start in range(0, p, STRIP_WIDTH):
        strip = slice(start, start + STRIP_WIDTH)
        close = np.abs(Z[:, strip].T @ Z[:, start:]) >= n * min_correlation
        np.fill_diagonal(close, False)
        found[strip] |= close.any(axis=1)
        found[start:] |= close.any(axis=0)
    return found
