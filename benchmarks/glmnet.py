"""Time PathSearchCV against R's cv.glmnet, on the same tables, folds and alphas.

This needs `Rscript` on the path, with the glmnet package. Both sides standardize in
each fold, use their default tolerances, and end with a fit on all the rows.
"""

import shutil
import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory
from timeit import repeat

import numpy as np
from scipy.special import expit
from scipy.stats import gmean
from sklearn.model_selection import PredefinedSplit
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler, scale

from snippets.glm import FAMILIES, ElasticNetGLM
from snippets.paths import alpha_grid
from snippets.search import PathSearchCV

SHAPES = [(500, 50), (20_000, 200), (2000, 500), (100, 5000)]
SCRIPT = """
read <- function(name) readBin(name, "double", file.size(name) / 8)
y <- read("y"); lambda <- read("alphas")
X <- matrix(read("X"), length(y), byrow = TRUE)
tune <- function() glmnet::cv.glmnet(
  X, y, family = commandArgs(TRUE), lambda = lambda, foldid = seq_along(y) %% 5 + 1
)
path <- as.matrix(coef(tune()$glmnet.fit))
writeBin(c(min(replicate(3, system.time(tune())[["elapsed"]])), path), "result")
"""


def simulate(n: int, p: int, family: str) -> tuple[np.ndarray, np.ndarray]:
    """Return columns that all correlate at 0.36, of which ten matter, and a target."""
    rng = np.random.default_rng(0)
    X = scale(0.8 * rng.normal(size=(n, p)) + 0.6 * rng.normal(size=(n, 1)))
    z = 0.4 * (X[:, :5] - X[:, 5:10]).sum(axis=1)
    if family == "gaussian":
        return X, rng.normal(z)
    y = rng.poisson(np.exp(z / 2)) if family == "poisson" else rng.binomial(1, expit(z))
    return X, y.astype(float)


def run_glmnet(family: str, **arrays: np.ndarray) -> tuple[float, np.ndarray]:
    """Return its best time of three, and its intercept and coefficients by alpha."""
    with TemporaryDirectory() as folder:
        for name, values in arrays.items():
            values.tofile(Path(folder, name))
        Path(folder, "tune.R").write_text(SCRIPT)
        subprocess.run(["Rscript", "tune.R", family], cwd=folder, check=True)
        result = np.fromfile(Path(folder, "result"))
    return result[0], result[1:].reshape(-1, 1 + arrays["X"].shape[1])


def race(n: int, p: int, family: str) -> tuple[float, float, float, float]:
    """Return glmnet's seconds, ours by default and on one thread, and our excess."""
    X, y = simulate(n, p, family)
    model = ElasticNetGLM(l1_ratio=1, family=family)
    alphas = alpha_grid(model, X, y)[0] * np.geomspace(1, 0.01 if n > p else 0.05, 50)
    folds = PredefinedSplit(np.arange(n) % 5)
    search = PathSearchCV(
        make_pipeline(StandardScaler(), model), alphas=alphas, cv=folds
    )
    times = []
    for n_jobs in (None, 1):
        search.set_params(n_jobs=n_jobs)
        times.append(min(repeat(lambda: search.fit(X, y), number=1, repeat=3)))
    seconds, path = run_glmnet(family, X=X, y=y, alphas=alphas)
    ours, theirs = (
        FAMILIES[family].value(y, w[0] + X @ w[1:]).mean()
        + search.alpha_ * np.abs(w[1:]).sum()
        for w in (np.append(search.intercept_, search.coef_), path[search.best_index_])
    )
    return seconds, times[0], times[1], ours / theirs - 1


def main() -> None:
    """Print a Markdown table. Below zero, our objective is the better one."""
    if not shutil.which("Rscript"):
        print("Skipped: this needs Rscript, with the glmnet package.")
        return
    print(
        "| Table | Family | cv.glmnet (s) | Times faster | On one thread | Objective |"
    )
    print("|---|---|--:|--:|--:|--:|")
    ratios = []
    for n, p in SHAPES:
        for family in ("gaussian", "binomial", "poisson"):
            seconds, default, single, excess = race(n, p, family)
            ratios.append([seconds / default, seconds / single])
            cells = "{:.1f} | {:.1f}".format(*ratios[-1])
            print(
                f"| {n:,} × {p:,} | {family} | {seconds:.3f} | {cells} | {excess:.0e} |"
            )
    print("| Geometric mean | | | {:.1f} | {:.1f} | |".format(*gmean(ratios)))
