import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy import sparse
from scipy.optimize import nnls
from sklearn import clone
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import ElasticNet, Lasso, LogisticRegression, Ridge

from snippets.paths import alpha_grid, ridge, solve_path

TIGHT = {"tol": 1e-12, "max_iter": 1_000_000}
MODELS = [
    Ridge(tol=1e-12),
    Ridge(fit_intercept=False, tol=1e-12),
    Lasso(**TIGHT),
    Lasso(positive=True, **TIGHT),
    ElasticNet(l1_ratio=0.3, fit_intercept=False, **TIGHT),
    ElasticNet(l1_ratio=0, **TIGHT),
]


def make_problem(n=30, p=6, seed=0):
    rng = np.random.default_rng(seed)
    X = rng.normal(1, 1, size=(n, p))
    return X, 5 + X[:, 0] - 2 * X[:, 1] + rng.normal(size=n), rng.uniform(0, 3, n)


def assert_path_matches_single_fits(model, X, y, alphas, weights, atol=1e-5):
    path = solve_path(model, X, y, alphas, weights)
    dense = X.toarray() if sparse.issparse(X) else X
    for alpha, coef, predictions in zip(alphas, path.coefs, path.predict(X).T):
        fit = clone(model).set_params(alpha=alpha).fit(dense, y, sample_weight=weights)
        assert_allclose(coef, fit.coef_, atol=atol)
        assert_allclose(predictions, fit.predict(dense), atol=atol)
    assert path.converged.all()


@settings(derandomize=True, deadline=None, database=None, max_examples=60)
@given(
    model=st.sampled_from(MODELS),
    n=st.integers(5, 30),
    p=st.integers(3, 30),
    seed=st.integers(0, 1000),
    alphas=st.lists(st.floats(0.05, 20), min_size=1, max_size=4),
    weighted=st.booleans(),
)
def test_path_equals_one_fit_per_alpha(model, n, p, seed, alphas, weighted):
    X, y, weights = make_problem(n, p, seed)
    X[:, -1] = 3.0
    assert_path_matches_single_fits(model, X, y, alphas, weights if weighted else None)


@pytest.mark.parametrize("dense_cells", [0, ridge.DENSE_CELLS])
@pytest.mark.parametrize("model", MODELS, ids=repr)
def test_sparse_input_equals_dense(model, dense_cells, monkeypatch):
    monkeypatch.setattr(ridge, "DENSE_CELLS", dense_cells)
    X, y, weights = make_problem()
    X[X < 1] = 0
    thin = sparse.csr_array(X)
    assert_path_matches_single_fits(model, thin, y, [0.1, 2, 0.5], weights)
    grids = [alpha_grid(model, table, y, 5, weights) for table in (X, thin)]
    assert_allclose(*grids)


def test_positive_ridge_has_no_closed_form_but_still_matches():
    X, y, weights = make_problem()
    (coef,) = solve_path(
        Ridge(positive=True, fit_intercept=False), X, -y + 9 * X[:, 2], [10], weights
    ).coefs
    roots = np.sqrt(weights)
    stacked = np.vstack([X * roots[:, None], np.sqrt(10) * np.eye(6)])
    expected, _ = nnls(stacked, np.append((9 * X[:, 2] - y) * roots, np.zeros(6)))
    assert 0 < np.count_nonzero(expected) < 6
    assert_allclose(coef, expected, atol=1e-10)


@pytest.mark.parametrize("model", MODELS[2:5], ids=repr)
def test_l1_grid_starts_exactly_where_the_model_empties(model):
    X, y, weights = make_problem()
    top = alpha_grid(model, X, y, sample_weight=weights)[0]
    above, below = solve_path(model, X, y, [1.001 * top, 0.999 * top], weights).coefs
    assert not above.any()
    assert below.any()


@pytest.mark.parametrize("model", [Ridge(), ElasticNet(l1_ratio=0)], ids=repr)
def test_ridge_grid_runs_from_almost_nothing_to_least_squares(model):
    X, y, _ = make_problem()
    coefs = solve_path(model, 1000 * X, y, alpha_grid(model, 1000 * X, y)).coefs
    least_squares = np.linalg.lstsq(1000 * (X - X.mean(axis=0)), y)[0]
    assert np.linalg.norm(coefs[0]) < 0.1 * np.linalg.norm(least_squares)
    assert_allclose(coefs[-1], least_squares, rtol=1e-3)


def test_inputs_are_left_unchanged():
    X, y, weights = make_problem()
    X = np.asfortranarray(X)
    solve_path(Lasso(), X, y, [0.1], weights)
    for after, before in zip((X, y, weights), make_problem(), strict=True):
        assert_allclose(after, before)


def test_running_out_of_steps_is_reported():
    X, y, _ = make_problem()
    model = LogisticRegression(l1_ratio=1, max_iter=1)
    with pytest.warns(ConvergenceWarning, match="alpha=0.5"):
        path = solve_path(model, X, y > 4, [100, 0.5])
    assert path.converged.tolist() == [True, False]


@pytest.mark.parametrize("n_alphas", [1, 12])
@pytest.mark.parametrize(
    "model",
    [
        Lasso(),
        Lasso(positive=True),
        ElasticNet(),
    ],
)
def test_wide_path_finds_the_columns_that_it_first_left_out(model, n_alphas):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(30, 300)) + 0.5 * rng.normal(size=(30, 1))
    y = X[:, :3] @ [2, -2, 1] + rng.normal(size=30)
    model = clone(model).set_params(**TIGHT)
    alphas = np.geomspace(0.1, 3, n_alphas)
    path = solve_path(model, X, y, alphas)
    for alpha, coef in zip(alphas, path.coefs):
        assert_allclose(coef, model.set_params(alpha=alpha).fit(X, y).coef_, atol=1e-6)
    first_guess = np.argsort(-abs((y - y.mean()) @ X))[:50]
    assert np.delete(path.coefs[0], first_guess).any()
