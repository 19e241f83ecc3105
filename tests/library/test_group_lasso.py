import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import sparse
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import Lasso, MultiTaskLasso
from sklearn.utils.estimator_checks import check_estimator

from snippets.group_lasso import GroupLasso
from snippets.paths import alpha_grid, solve_path


def problem(seed=0, n=40):
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(n, 10)) + rng.normal(size=(n, 1)) + 3
    return X, X[:, :3] @ [3, -2, 1] + rng.normal(size=n) + 10


@settings(derandomize=True, deadline=None, database=None, max_examples=50)
@given(
    st.integers(0, 99),
    st.sampled_from([6, 40]),
    st.floats(0.05, 5),
    st.lists(st.sampled_from("abcd"), min_size=10, max_size=10),
)
def test_meets_its_optimality_conditions(seed, n, alpha, groups):
    X, y = problem(seed, n)
    X[:, -1], X[:, -2] = 4.0, X[:, 0]
    model = GroupLasso(alpha, groups, tol=1e-13).fit(X, y)
    pull = X.T @ (y - model.predict(X)) / n
    for label in set(groups):
        members = np.array(groups) == label
        w, strength = model.coef_[members], alpha * np.sqrt(members.sum())
        if w.any():
            expected = strength * w / np.linalg.norm(w)
            np.testing.assert_allclose(pull[members], expected, atol=1e-4)
        else:
            assert np.linalg.norm(pull[members]) <= strength + 1e-4


def test_groups_of_one_give_the_lasso():
    X, y = problem()
    np.testing.assert_allclose(
        GroupLasso(0.3, tol=1e-13).fit(X, y).predict(X),
        Lasso(0.3, tol=1e-13).fit(X, y).predict(X),
        atol=1e-5,
    )


def test_matches_the_multi_task_lasso_written_as_one_regression():
    X, y = problem()
    X, Y = X - X.mean(axis=0), np.column_stack([y, X[:, 5] - y])
    expected = MultiTaskLasso(0.4, tol=1e-13).fit(X, Y).coef_
    # Stacking two targets doubles n, and makes each feature a group of two.
    model = GroupLasso(0.4 / 2 / np.sqrt(2), np.tile(np.arange(10), 2), tol=1e-13)
    model.fit(np.kron(np.eye(2), X), (Y - Y.mean(axis=0)).T.ravel())
    assert (expected == 0).any()
    np.testing.assert_allclose(model.coef_, expected.ravel(), atol=1e-5)


@pytest.mark.parametrize("unit", [1e-6, 1, 1e6])
@pytest.mark.parametrize("form", [np.asarray, sparse.csr_array])
def test_a_wide_weighted_path_is_optimal_in_any_units(form, unit):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(50, 1200)) * 10 ** rng.uniform(-1, 1, 1200)
    y = unit * (X[:, :8].sum(axis=1) + rng.normal(size=50))
    groups, weights = rng.permutation(1200) // 4, rng.uniform(0, 2, 50)
    alphas = alpha_grid(GroupLasso(groups=groups), X, y, 12, weights)
    path = solve_path(GroupLasso(groups=groups), form(X), y, alphas, weights)
    assert not path.coefs[0].any() and path.coefs[1].any()
    for alpha, w, fitted in zip(alphas, path.coefs, path.predict(X).T):
        slopes = (weights * (y - fitted)) @ X / weights.sum() / (2 * alpha)
        lengths = np.sqrt(np.bincount(groups, w**2))[groups]
        np.testing.assert_allclose(
            slopes[w != 0], w[w != 0] / lengths[w != 0], atol=1e-7
        )
        assert np.bincount(groups, slopes**2).max() < 1 + 1e-7


def test_passes_the_estimator_checks():
    results = check_estimator(GroupLasso(), on_skip=None, on_fail=None)
    assert [r["check_name"] for r in results if r["status"] == "failed"] == []


def test_warns_when_it_runs_out_of_steps():
    with pytest.warns(ConvergenceWarning, match="did not converge"):
        GroupLasso(0.01, max_iter=1).fit(*problem())


@pytest.mark.parametrize(
    ("model", "message"),
    [
        (GroupLasso(0), "alpha"),
        (GroupLasso(groups=[0, 1]), "shape"),
        (GroupLasso(groups=[None] + ["a"] * 9), "missing"),
    ],
)
def test_names_the_cause_of_bad_input(model, message):
    with pytest.raises(ValueError, match=message):
        model.fit(*problem())
