"""Find the features whose effect a straight line misses."""

import numpy as np
from pandas.api.types import is_float_dtype
from scipy import stats

from snippets.study.table.reading import Table

MOST_ROWS, N_BINS = 2000, 8
WORTHWHILE = 0.1  # of the squared error


def find_curved(table: Table, rows: np.ndarray, residuals: np.ndarray) -> list[str]:
    """Name the numbers along which these held-out residuals clearly rise and fall."""
    step = -(-len(rows) // MOST_ROWS)
    names = [
        name
        for name, dtype in table.features.dtypes.items()
        if is_float_dtype(dtype) and name != table.roles.time
    ]
    ranks = table.features.iloc[rows[::step]][names].rank(pct=True).to_numpy()
    bins = np.ceil(N_BINS * ranks)
    # In ranks, no single row can make a curve.
    misses = stats.rankdata(residuals[::step])
    misses -= misses.mean()
    explained = sum(
        (misses @ (bins == k)) ** 2 / (bins == k).sum(axis=0).clip(min=1)
        for k in range(1, N_BINS + 1)
    )
    n = len(misses)
    by_chance = stats.chi2.isf(0.001 / max(len(names), 1), N_BINS - 1) / n
    is_curved = explained > (by_chance + WORTHWHILE) * (misses @ misses)
    return [name for name, curved in zip(names, is_curved) if curved]
