"""Time PathSearchCV against GridSearchCV on the same candidates and folds.

GridSearchCV's solver stops at its default tolerance, so the scores differ a little. On
Ames there is a second cause. Some rare categories are copies of each other in a
training fold, so the lasso has many equally good solutions there, and they disagree on
a few validation rows.
"""

from collections.abc import Iterator
from time import perf_counter
from typing import Any, NamedTuple

import numpy as np
from sklearn.compose import make_column_selector, make_column_transformer
from sklearn.datasets import load_diabetes, make_regression
from sklearn.impute import SimpleImputer
from sklearn.linear_model import ElasticNet, Lasso, Ridge
from sklearn.model_selection import GridSearchCV, KFold
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler

from snippets.datasets import load_ames, load_khan
from snippets.search import PathSearchCV

N_ALPHAS = 50
N_JOBS = 2
FOLDS = KFold(5, shuffle=True, random_state=0)
MAX_ITER = 100_000  # enough for every fit to converge, also from a cold start


class Case(NamedTuple):
    """A table and the pipeline to tune on it."""

    name: str
    X: Any
    y: Any
    pipeline: Pipeline


def cases() -> Iterator[Case]:
    """Yield Ames with the lasso, then a small and two wide tables with the others."""
    encode = make_column_transformer(
        (
            OneHotEncoder(handle_unknown="ignore", sparse_output=False),
            make_column_selector(dtype_exclude="number"),
        ),
        remainder=SimpleImputer(strategy="median"),
    )
    lasso = make_pipeline(encode, StandardScaler(), Lasso(max_iter=MAX_ITER))
    yield Case("Ames", *load_ames(), lasso)

    genes = load_khan()[0].to_numpy()
    tables = {
        "Diabetes": load_diabetes(return_X_y=True, scaled=False),
        "Khan": (genes[:, 1:], genes[:, 0]),  # one gene from all the others
        # The hardest case for a path: the elastic net keeps most of these columns.
        "Simulated": make_regression(100, 2000, noise=20, random_state=0),
    }
    for name, (X, y) in tables.items():
        for model in (Ridge(), ElasticNet(max_iter=MAX_ITER)):
            yield Case(name, X, y, make_pipeline(StandardScaler(), model))


def seconds_to_fit(search: PathSearchCV | GridSearchCV, case: Case) -> float:
    """Fit `search` in place and return the wall-clock time, refit included."""
    start = perf_counter()
    search.fit(case.X, case.y)
    return perf_counter() - start


def compare(case: Case) -> list[str]:
    """Run both searches and return one row of the report."""
    fast = PathSearchCV(case.pipeline, alphas=N_ALPHAS, cv=FOLDS)
    fast_seconds = seconds_to_fit(fast, case)

    (parameter,), alphas = fast.best_params_, fast.cv_results_["alpha"]
    slow = GridSearchCV(
        case.pipeline,
        {parameter: alphas[:N_JOBS]},
        cv=FOLDS,
        scoring="neg_mean_squared_error",
        n_jobs=N_JOBS,
    )
    slow.fit(case.X, case.y)  # so that starting the workers is not counted
    slow_seconds = seconds_to_fit(slow.set_params(param_grid={parameter: alphas}), case)

    ratios = fast.cv_results_["mean_test_score"] / slow.cv_results_["mean_test_score"]
    return [
        "{}, {:,} × {:,}".format(case.name, *case.X.shape),
        f"{type(case.pipeline[-1]).__name__}, {len(alphas)} alphas",
        f"{slow_seconds:.2f}",
        f"{fast_seconds:.2f}",
        f"{slow_seconds / fast_seconds:.0f}×",
        f"{np.abs(ratios - 1).max():.0e}",
    ]


def main() -> None:
    """Print a Markdown table with one row for each case."""
    print(
        f"| Table | Model | GridSearchCV, {N_JOBS} jobs (s) | PathSearchCV (s) "
        "| Speed-up | Largest relative difference in MSE |\n"
        "|---|---|--:|--:|--:|--:|"
    )
    for case in cases():
        print("|", " | ".join(compare(case)), "|", flush=True)
