"""Time run_study and measure its peak memory, on tables of several shapes."""

import resource
import sys
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context
from time import perf_counter, process_time

import numpy as np
import pandas as pd

from snippets.datasets import load_ames
from snippets.study import run_study


def ames() -> pd.DataFrame:
    """Return the Ames houses, with their categories and gaps."""
    X, y = load_ames()
    return X.assign(y=y)


def simulate(n: int, p: int, two_classes: bool = False) -> pd.DataFrame:
    """Return correlated features, of which ten are useful, and a target."""
    rng = np.random.default_rng(0)
    X = rng.normal(size=(n, p)) + rng.normal(size=(n, 10))[:, np.arange(p) % 10]
    y = rng.normal(X[:, :10].sum(axis=1), 3)
    return pd.DataFrame(X).assign(y=y > 0 if two_classes else y)


def labelled(n: int, n_labels: int) -> pd.DataFrame:
    """Return ten features and a category, each of whose labels has an effect."""
    rng = np.random.default_rng(1)
    frame, labels = simulate(n, 10), rng.integers(n_labels, size=n)
    y = frame["y"] + rng.normal(0, 3, n_labels)[labels]
    return frame.assign(shop=pd.Categorical(labels), y=y)


TABLES: dict[str, Callable[[], pd.DataFrame]] = {
    "Ames, 2,930 × 73": ames,
    "71 × 4,088": partial(simulate, 71, 4088),
    "10,000 × 100": partial(simulate, 10_000, 100),
    "100,000 × 100": partial(simulate, 100_000, 100),
    "100,000 × 100, two classes": partial(simulate, 100_000, 100, two_classes=True),
    "75,000 × 11, with 3,000 labels": partial(labelled, 75_000, 3000),
}


def measure(name: str) -> str:
    """Run one study, and return its row of the table."""
    frame = TABLES[name]()
    wall, cpu = perf_counter(), process_time()
    run_study(frame, "y", progress=False)
    wall, cpu = perf_counter() - wall, process_time() - cpu
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    peak_bytes = peak if sys.platform == "darwin" else peak * 1024
    return f"| {name} | {wall:.1f} | {cpu:.1f} | {peak_bytes / 1e6:,.0f} |"


def main() -> None:
    """Print a Markdown table. The memory includes Python, its imports and the data."""
    print("| Table | Time (s) | CPU time (s) | Peak memory (MB) |")
    print("|---|--:|--:|--:|")
    # A process's peak never falls, so each table gets a process of its own.
    with ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as pool:
        for row in pool.map(measure, TABLES):
            print(row, flush=True)
