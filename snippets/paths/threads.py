"""Use the cores for whole paths, which gains more than splitting each product."""

from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager, contextmanager
from functools import cache
from typing import Any

from threadpoolctl import ThreadpoolController

THREADED_CELLS = 500_000  # in a smaller table, threads only wait for each other


@cache
def _blas() -> ThreadpoolController:
    return ThreadpoolController().select(user_api="blas")


def allowed_threads() -> int:
    """Return how many threads BLAS may use, so that a limit on it holds for us too."""
    return min((library["num_threads"] for library in _blas().info()), default=1)


def one_blas_thread() -> AbstractContextManager:
    """NumPy and SciPy each keep threads, which fight over many small products."""
    return _blas().limit(limits=1)


@contextmanager
def parallel_map(n_threads: int, X: Any) -> Iterator[Callable[..., Iterator]]:
    """Provide a `map` that uses threads if the table X is large enough to gain."""
    if n_threads > 1 and X.size >= THREADED_CELLS:
        with ThreadPoolExecutor(n_threads) as pool:
            yield pool.map
    else:
        yield map
