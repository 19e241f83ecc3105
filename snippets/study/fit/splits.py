"""Folds that respect groups and time, at both levels of nested cross-validation."""

import numpy as np

from snippets.study.table.reading import Table

N_FOLDS = 5

Split = tuple[np.ndarray, np.ndarray]


def make_splits(table: Table, rows: np.ndarray, *, outer: bool = False) -> list[Split]:
    """Divide `rows` into (training, validation) pairs of positions in the table."""
    if table.times is None:
        owners = rows if table.groups is None else table.groups[rows]
        strata = None if table.strata is None else table.strata[rows]
        fold = share_out(owners, N_FOLDS, strata)
        splits = [(rows[fold != k], rows[fold == k]) for k in np.unique(fold)]
    else:
        # An outer fold's training rows must themselves be split in time.
        splits = _forward_splits(table, table.times, rows, 2 if outer else 1)
    # Early periods, or a rare class confined to a few groups, can leave too little.
    usable = [split for split in splits if _can_train(table, split[0])]
    if outer:
        usable = [split for split in usable if _can_split(table, split[0])]
    # Without the groups that hold all the variation, the error would be meaningless.
    if not usable or (outer and table.times is None and len(usable) < len(splits)):
        raise ValueError(
            "The target varies in too few rows, groups or periods for every fold to "
            "learn from. Add some, so that each outcome is seen in several of them."
        )
    return usable


def share_out(
    owners: np.ndarray, n_parts: int, strata: np.ndarray | None = None
) -> np.ndarray:
    """Give each row's owner a random part, with about equal shares of each stratum."""
    _, owner, sizes = np.unique(owners, return_inverse=True, return_counts=True)
    order = np.random.default_rng(0).permutation(len(sizes))
    if strata is not None:
        mix = np.bincount(owner, strata) / sizes
        order = order[np.argsort(mix[order], kind="stable")]
    return np.argsort(order)[owner] % n_parts


def periods(times: np.ndarray, n_periods: int) -> np.ndarray:
    """Number consecutive periods of about equal size, never cutting a moment in two."""
    _, moment, sizes = np.unique(times, return_inverse=True, return_counts=True)
    if len(sizes) <= n_periods:
        return moment
    earlier = (np.cumsum(sizes) - sizes)[moment]
    return np.unique(earlier * n_periods // len(times), return_inverse=True)[1]


def _can_train(table: Table, rows: np.ndarray) -> bool:
    has_events = table.events is None or bool(table.events[rows].any())
    return has_events and len(np.unique(table.y[rows])) > 1


def _can_split(table: Table, rows: np.ndarray) -> bool:
    try:
        return bool(make_splits(table, rows))
    except ValueError:
        return False


def _forward_splits(
    table: Table, times: np.ndarray, rows: np.ndarray, first: int
) -> list[Split]:
    """Validate each period of the later half on a model of all that came before."""
    period = periods(times[rows], 2 * N_FOLDS)
    splits, count = [], period.max() + 1
    for k in range(max(first, count // 2), count):
        training, validation = rows[period < k], rows[period == k]
        if table.groups is not None:
            # Validation groups must be new as well as later, so they take turns.
            present = np.unique(table.groups[validation])
            held = present[k % len(present) % N_FOLDS :: N_FOLDS]
            training = training[~np.isin(table.groups[training], held)]
            validation = validation[np.isin(table.groups[validation], held)]
        splits.append((training, validation))
    return splits
