"""The engine at its default settings, on tables that defeat looser solvers."""

from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy import sparse
from scipy.special import expit, softmax
from sklearn.linear_model import ElasticNet, Lasso, LogisticRegression, Ridge, lars_path

from snippets.glm import ElasticNetGLM
from snippets.paths import alpha_grid, solve_path
from snippets.paths.models import model_path
from snippets.paths.problem import Rows

examples = settings(derandomize=True, deadline=None, database=None, max_examples=60)
seeds = st.integers(0, 10_000)
shapes = st.sampled_from([(60, 5), (200, 40), (20, 60), (40, 1500)])
decades = st.integers(-8, 8)
forms = st.sampled_from([np.asarray, sparse.csr_array])
RESIDUALS = {
    "gaussian": lambda y, z: y - z,
    "binomial": lambda y, z: y - expit(z),
    "poisson": lambda y, z: y - np.exp(z),
    "gamma": lambda y, z: y * np.exp(-z) - 1,
}


def draw(seed, shape, correlation=0.0, family="gaussian"):
    rng = np.random.default_rng(seed)
    shared = np.sqrt(correlation) * rng.normal(size=(shape[0], 1))
    X = np.sqrt(1 - correlation) * rng.normal(size=shape) + shared
    z = X[:, :3] @ [1, -1, 0.5]
    targets = {
        "gaussian": z + 0.3 * rng.normal(size=len(z)),
        "binomial": 1.0 * (rng.random(len(z)) < expit(z)),
        "poisson": rng.poisson(np.exp(z / 2)),
        "gamma": rng.gamma(2, np.exp(z / 2)),
    }
    return X, targets[family], rng


def assert_optimal(slopes, w, l1, l2=0.0, within=1e-6):
    slopes = (slopes - l2 * w) / l1
    assert_allclose(slopes[w != 0], np.sign(w[w != 0]), atol=within)
    assert np.abs(slopes).max() <= 1 + within


@examples
@given(seeds, shapes, decades, decades, st.sampled_from([0, 1e2, 1e4]), forms)
def test_lasso_equals_lars(seed, shape, x_unit, y_unit, dominance, form):
    X, y, rng = draw(seed, shape, 0.5)
    y += dominance * X[:, 0]
    weights = rng.uniform(0.1, 2, len(y))
    roots = np.sqrt(weights / weights.mean())
    A = (X - np.average(X, 0, weights)) * roots[:, None]
    b = (y - np.average(y, 0, weights)) * roots
    knots, _, expected = lars_path(A, b, method="lasso", alpha_min=0.02)
    x_unit, y_unit = 10.0**x_unit, 10.0**y_unit
    path = solve_path(
        Lasso(), form(X * x_unit), y * y_unit, knots * x_unit * y_unit, weights
    )
    assert_allclose(path.coefs * x_unit / y_unit, expected.T, atol=1e-6)


@examples
@given(seeds, shapes, decades, st.sampled_from([1, 1e4, 1e9]), forms)
def test_ridge_equals_the_svd_of_the_rescaled_problem(
    seed, shape, y_unit, spread, form
):
    X, y, rng = draw(seed, (shape[0], min(shape[1], 100)), 0.5)
    n, p = X.shape
    units = rng.permutation(np.append([spread, spread**0.5], np.ones(p - 2)))
    weights, alphas = rng.uniform(0.1, 2, n), [1e4, 10, 1e-2]
    path = solve_path(Ridge(), form(X * units), y * 10.0**y_unit, alphas, weights)
    A = (X - np.average(X, 0, weights)) * np.sqrt(weights)[:, None]
    b = np.append((y - np.average(y, 0, weights)) * np.sqrt(weights), np.zeros(p))
    for alpha, coef in zip(alphas, path.coefs):
        expected = np.linalg.lstsq(np.vstack([A, np.diag(alpha**0.5 / units)]), b)[0]
        assert_allclose(coef * units / 10.0**y_unit, expected, atol=1e-7)


def test_ridge_gets_even_the_coefficients_that_it_has_crushed():
    X, y, _ = draw(0, (200, 40), 0.5)
    X *= np.logspace(0, 9, 40)
    (coef,) = solve_path(Ridge(fit_intercept=False), X, y, [1e18]).coefs
    assert_allclose(coef, X.T @ (y - X @ coef) / 1e18, rtol=1e-9)


def test_ridge_on_raw_powers_equals_exact_arithmetic():
    x, y = np.arange(1, 31), np.random.default_rng(0).integers(-9, 9, 30)
    X = x[:, None] ** np.arange(1, 9)
    exact = X.astype(object) * Fraction(1)
    system = np.column_stack([exact.T @ exact + np.eye(8, dtype=int), exact.T @ y])
    for k in range(8):
        pivot = system[k] / system[k, k]
        system -= np.outer(system[:, k], pivot)
        system[k] = pivot
    (coef,) = solve_path(Ridge(fit_intercept=False), X, y, [1]).coefs
    assert_allclose(coef, system[:, -1].astype(float), rtol=1e-7)


@examples
@given(
    seeds,
    shapes,
    st.sampled_from(list(RESIDUALS)),
    st.sampled_from([0, 0.9, 0.9999]),
    st.sampled_from([1, 0.5, 0.05]),
    st.sampled_from([0, 3]),
    forms,
)
def test_every_family_is_optimal_with_copies_and_mixed_units(
    seed, shape, family, correlation, l1_ratio, spread, form
):
    X, y, rng = draw(seed, shape, correlation, family)
    X = X * 10 ** rng.uniform(-spread / 2, spread / 2, shape[1])
    X = np.column_stack([X, X[:, 0], -2 * X[:, 1], np.full(len(X), 0.1)])
    weights, offset = rng.integers(0, 4, len(y)), 0.3 * rng.normal(size=len(y))
    model = ElasticNetGLM(l1_ratio=l1_ratio, family=family)
    alphas = alpha_grid(model, X, y, 8, weights, offset)
    path = solve_path(model, form(X), y, alphas, weights, offset)
    assert not path.coefs[0].any() and not path.coefs[:, -1].any()
    for alpha, w, z in zip(alphas, path.coefs, path.predict(X).T):
        residuals = weights * RESIDUALS[family](y, z + offset) / weights.sum()
        assert residuals.sum() == pytest.approx(0, abs=1e-8)
        assert_optimal(residuals @ X, w, alpha * l1_ratio, alpha * (1 - l1_ratio))


@pytest.mark.parametrize("shape", [(150, 8), (40, 900)])
@pytest.mark.parametrize("l1_ratio", [1, 0.3])
def test_several_classes_are_optimal(shape, l1_ratio):
    X, _, rng = draw(0, shape, 0.5)
    y = np.argmax(X[:, :4] + rng.gumbel(size=(len(X), 4)), axis=1)
    model = LogisticRegression(l1_ratio=l1_ratio)
    alphas = alpha_grid(model, X, y, 6)
    path = solve_path(model, X, y, alphas)
    for k, (alpha, w) in enumerate(zip(alphas, path.coefs)):
        residuals = np.eye(4)[y] - softmax(path.predict(X)[:, k], axis=1)
        assert_optimal(X.T @ residuals, w, alpha * l1_ratio, alpha * (1 - l1_ratio))


def test_a_bounded_wide_ridge_is_optimal_behind_a_dominant_feature():
    X, y, _ = draw(0, (40, 700), 0.99)
    y += 1e6 * X[:, 0]
    alphas = np.logspace(3, -7, 11)
    path = solve_path(ElasticNetGLM(l1_ratio=0, lower_bounds=0), X, y, alphas)
    for alpha, w, fitted in zip(alphas, path.coefs, path.predict(X).T):
        slopes = (y - fitted) @ X / len(y) - alpha * w
        assert np.where(w > 0, abs(slopes), slopes).max() < 1e-5 * np.std(y - fitted)


def test_copied_columns_share_their_coefficient():
    X, y, _ = draw(0, (60, 5))
    (single,) = solve_path(Lasso(), X, y, [0.05]).coefs
    (shared,) = solve_path(Lasso(), X[:, [0, 1, 2, 3, 4, 0]], y, [0.05]).coefs
    assert_allclose(shared[[0, 5]], single[0] / 2, rtol=1e-3)


@pytest.mark.parametrize("model", [Ridge(), Lasso()])
@pytest.mark.parametrize("shape", [(60, 5), (40, 1500)])
@pytest.mark.parametrize("level", [1e8, 1e12])
def test_a_large_mean_changes_nothing(model, shape, level):
    X, y, _ = draw(0, shape)
    X, y = X + level - level, y + level - level  # the same rounding on both sides
    plain = solve_path(model, X, y, [0.1])
    shifted = solve_path(model, X + level, y + level, [0.1])
    assert_allclose(shifted.coefs, plain.coefs, atol=1e-6)


@pytest.mark.parametrize("family", ["binomial", "poisson", "gamma"])
@pytest.mark.parametrize("unit", [1e-25, 1, 1e25])
def test_fits_for_scoring_are_within_a_thousandth_of_alpha(family, unit):
    """These use single precision where it suffices, and must notice where not."""
    X, y, _ = draw(0, (700, 200), 0.5, family)
    X = (X - X.mean(axis=0)) * unit
    solver = model_path(ElasticNetGLM(l1_ratio=1, family=family), Rows(X, y))
    alphas = solver.grid(2)[0] * np.logspace(0, -5, 30)
    path = solver.solve(alphas, rough=True)
    assert path.converged.all()
    for alpha, w, z in zip(alphas, path.coefs, path.predict(X).T):
        assert_optimal(RESIDUALS[family](y, z) @ X / len(y), w, alpha, within=2e-3)


@pytest.mark.parametrize(
    "model",
    [Ridge(), ElasticNet(), LogisticRegression(), LogisticRegression(l1_ratio=0.5)],
    ids=repr,
)
def test_conjugate_gradients_agree_with_the_factorization(model, monkeypatch):
    X, y, _ = draw(0, (80, 30))
    X, y = sparse.csr_array(X * (X > 1.5)), np.digitize(y, [-1, 1])
    alphas = alpha_grid(model, X, y, 12)[:6]
    expected = solve_path(model, X, y, alphas).predict(X)
    for limit in [
        "hessian.MAX_FACTORED",
        "objective.MAX_FACTORED",
        "ridge.DENSE_CELLS",
    ]:
        monkeypatch.setattr(f"snippets.paths.{limit}", 0)
    assert_allclose(solve_path(model, X, y, alphas).predict(X), expected, atol=1e-6)
