import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.linear_model import ElasticNet, Lasso, LassoLars, LinearRegression, Ridge
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import check_estimator

from snippets.paths import solve_path
from snippets.penalties import AdaptiveLasso, PenaltyFactors, RelaxedLasso
from snippets.search import PathSearchCV

SCALED = make_pipeline(StandardScaler(), Ridge())
EXACT = {"tol": 1e-13, "max_iter": 1_000_000}
examples = settings(derandomize=True, deadline=None, database=None, max_examples=40)
factor_lists = st.lists(st.sampled_from([0, 0.2, 1, 5, np.inf]), min_size=8, max_size=8)


def problem(seed=0, n=40):
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(n, 8)) + 0.5 * rng.normal(size=(n, 1)) + 3
    return X, X[:, :3] @ [3, -2, 1] + rng.normal(size=n) + 10


def assert_lasso_optimal(model, X, y, strengths):
    residual = y - model.predict(X)
    pull, kept = X.T @ residual / len(y), model.coef_ != 0
    assert residual.mean() == pytest.approx(0, abs=1e-9)
    np.testing.assert_allclose(
        pull[kept], strengths[kept] * np.sign(model.coef_[kept]), atol=1e-6
    )
    assert (np.abs(pull[~kept]) <= strengths[~kept] + 1e-6).all()


@examples
@given(st.integers(0, 99), st.sampled_from([7, 40]), factor_lists)
def test_lasso_with_factors_meets_its_optimality_conditions(seed, n, factors):
    X, y = problem(seed, n)
    model = PenaltyFactors(Lasso(0.2, **EXACT), factors).fit(X, y)
    assert_lasso_optimal(model, X, y, 0.2 * np.array(factors))


@examples
@given(st.integers(0, 99), factor_lists)
def test_ridge_with_factors_matches_the_closed_form(seed, factors):
    X, y = problem(seed)
    kept = np.isfinite(factors)
    Z = (X - X.mean(axis=0))[:, kept]
    expected = np.zeros(8)
    penalty = 7 * np.diag(np.array(factors)[kept])
    expected[kept] = np.linalg.solve(Z.T @ Z + penalty, Z.T @ y)
    model = PenaltyFactors(Ridge(7), factors).fit(X, y)
    np.testing.assert_allclose(model.coef_, expected, atol=1e-9)


def test_a_full_set_of_dummies_can_go_unpenalized():
    X, y = problem(n=42)
    X = np.hstack([np.eye(3)[np.arange(42) % 3], X])
    factors = np.array([0] * 3 + [1] * 8)
    model = PenaltyFactors(Lasso(0.2, **EXACT), factors).fit(X, y)
    assert_lasso_optimal(model, X, y, 0.2 * factors)
    assert np.abs(model.coef_).max() < 5


@pytest.mark.parametrize("gamma", [0, 1, 2])
def test_adaptive_lasso_meets_its_optimality_conditions(gamma):
    X, y = problem()
    model = AdaptiveLasso(0.1, gamma=gamma, pilot=LinearRegression(), tol=1e-13).fit(
        X, y
    )
    pilot = LinearRegression().fit(X, y).coef_
    assert_lasso_optimal(model, X, y, 0.1 / np.abs(pilot) ** gamma)


def test_adaptive_lasso_excludes_what_its_pilot_drops():
    X, y = problem()
    model = AdaptiveLasso(1e-6, pilot=Lasso(0.5)).fit(X, y)
    dropped = Lasso(0.5).fit(X, y).coef_ == 0
    assert dropped.any()
    np.testing.assert_array_equal(model.coef_ == 0, dropped)


def test_default_pilot_recovers_the_planted_features():
    model = AdaptiveLasso(0.05).fit(*problem(n=400))
    np.testing.assert_allclose(model.coef_[:3], [3, -2, 1], atol=0.2)
    assert not model.coef_[3:].any()


@pytest.mark.parametrize("gamma", [0, 0.3, 1])
def test_relaxed_lasso_blends_the_lasso_with_least_squares(gamma):
    X, y = problem()
    lasso = Lasso(0.5, **EXACT).fit(X, y)
    kept = X[:, lasso.coef_ != 0]
    refitted = LinearRegression().fit(kept, y).predict(kept)
    np.testing.assert_allclose(
        RelaxedLasso(0.5, gamma=gamma).fit(X, y).predict(X),
        gamma * lasso.predict(X) + (1 - gamma) * refitted,
    )


def test_relaxed_path_equals_one_fit_per_alpha():
    X, y = problem()
    alphas, model = [2, 0.5, 0.1, 0.01], RelaxedLasso(gamma=0.3)
    for alpha, coef in zip(alphas, solve_path(model, X, y, alphas).coefs):
        np.testing.assert_allclose(coef, model.set_params(alpha=alpha).fit(X, y).coef_)


def test_adaptive_lasso_does_not_depend_on_the_units_of_the_features():
    X, y = problem()
    units = np.logspace(-4, 5, 8)
    plain, mixed = (AdaptiveLasso(0.05).fit(X * k, y) for k in (1, units))
    np.testing.assert_allclose(mixed.coef_ * units, plain.coef_, atol=1e-8)


def test_a_pilot_gets_the_weights_or_is_refused():
    X, y = problem()
    counts = np.arange(40) % 3
    model = AdaptiveLasso(0.1, pilot=LinearRegression())
    repeated = model.fit(X.repeat(counts, axis=0), y.repeat(counts)).coef_
    np.testing.assert_allclose(model.fit(X, y, counts).coef_, repeated)
    with pytest.raises(ValueError, match="takes no sample_weight"):
        AdaptiveLasso(pilot=LassoLars()).fit(X, y, counts)


def test_relaxed_lasso_predicts_the_mean_when_nothing_is_selected():
    X, y = problem()
    np.testing.assert_allclose(RelaxedLasso(1e3).fit(X, y).predict(X), y.mean())


@pytest.mark.parametrize(
    "model",
    [
        PenaltyFactors(Ridge()),
        PenaltyFactors(Lasso()),
        AdaptiveLasso(),
        RelaxedLasso(),
    ],
    ids=repr,
)
def test_passes_the_estimator_checks(model):
    results = check_estimator(model, on_skip=None, on_fail=None)
    assert [r["check_name"] for r in results if r["status"] == "failed"] == []


@pytest.mark.parametrize(
    ("model", "error", "message"),
    [
        (PenaltyFactors(ElasticNet()), TypeError, "Ridge or Lasso"),
        (PenaltyFactors(Lasso(positive=True)), ValueError, "positive"),
        (PenaltyFactors(Ridge(fit_intercept=False)), ValueError, "fit_intercept"),
        (PenaltyFactors(Lasso(), [1, 2]), ValueError, "shape"),
        (PenaltyFactors(Lasso(), [-1] * 8), ValueError, "negative"),
        (PenaltyFactors(Lasso(), [np.nan] * 8), ValueError, "missing"),
        (AdaptiveLasso(pilot=SCALED), ValueError, "scaler in front"),
        (AdaptiveLasso(pilot=PathSearchCV(SCALED)), ValueError, "scaler in front"),
        (AdaptiveLasso(gamma=-1), ValueError, "gamma"),
        (RelaxedLasso(gamma=2), ValueError, "gamma"),
    ],
)
def test_names_the_cause_of_bad_input(model, error, message):
    with pytest.raises(error, match=message):
        model.fit(*problem())
