import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.special import expit
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import (
    ElasticNet,
    GammaRegressor,
    PoissonRegressor,
)
from sklearn.preprocessing import scale
from sklearn.utils.estimator_checks import check_estimator

from snippets.datasets import load_prostate
from snippets.glm import ElasticNetGLM

# The intercept and coefficients from R's glmnet 5.0, with the settings of the test
# below, standardize = FALSE and thresh = 1e-20. The factors sum to p, as glmnet's do.
GLMNET = {
    "gaussian": [2.335377, 0.5, 0.279607, 0, 0, 0.173765],
    "binomial": [-2.086200, 0, 0.372799, 0, 0, 1.463650],
    "poisson": [2.855337, -0.035801, -0.085712, 0.306252, 0.035902, 0.621987],
    "gamma": [2.632108, 0.5, 0.222666, 0, 0, 0.302757],
}


def counts(n=200):
    rng = np.random.default_rng(0)
    X, years = rng.normal(size=(n, 4)), rng.uniform(0.5, 5, n)
    return X, rng.poisson(years * np.exp(0.5 * X[:, 0])), years


@pytest.mark.parametrize("family", GLMNET)
def test_matches_glmnet_with_weights_an_offset_factors_and_bounds(family):
    table, lpsa, _ = load_prostate()
    X = scale(table[["lcavol", "lweight", "age", "lbph", "lcp"]])
    targets = [lpsa, table["svi"], table["pgg45"], np.exp(lpsa)]
    row, inf = np.arange(len(X)), np.inf
    model = ElasticNetGLM(
        0.08,
        0.7,
        family,
        penalty_factors=[1, 0, 2, 1.5, 0.5],
        lower_bounds=[-inf, -inf, 0, -inf, -inf],
        upper_bounds=[0.5, inf, inf, inf, inf],
    )
    model.fit(X, dict(zip(GLMNET, targets))[family], 1 + row % 3, offset=row % 4 / 10)
    assert_allclose([model.intercept_, *model.coef_], GLMNET[family], atol=1e-6)


@pytest.mark.parametrize(
    ("family", "reference"),
    [
        ("gaussian", ElasticNet(0.1, l1_ratio=0.3, tol=1e-14)),
        ("poisson", PoissonRegressor(alpha=0.1, solver="newton-cholesky", tol=1e-12)),
        ("poisson", PoissonRegressor(alpha=0, solver="newton-cholesky", tol=1e-12)),
        ("gamma", GammaRegressor(alpha=0.1, solver="newton-cholesky", tol=1e-12)),
    ],
)
def test_matches_scikit_learn_where_they_overlap(family, reference):
    X, y, weights = counts()
    y = y + 0.5
    model = ElasticNetGLM(reference.alpha, getattr(reference, "l1_ratio", 0), family)
    for fit in (model, reference):
        fit.fit(X, y, sample_weight=weights)
    assert_allclose(model.predict(X), reference.predict(X), rtol=1e-7)
    assert model.score(X, y, weights) == pytest.approx(reference.score(X, y, weights))


def test_an_offset_equals_a_rate_weighted_by_its_exposure():
    X, y, years = counts()
    offset = ElasticNetGLM(0.1, family="poisson").fit(X, y, offset=np.log(years))
    rate = ElasticNetGLM(0.1 / years.mean(), family="poisson").fit(X, y / years, years)
    assert_allclose(offset.predict(X, np.log(years)), years * rate.predict(X))
    expected = rate.score(X, y / years, years)
    assert offset.score(X, y, offset=np.log(years)) == pytest.approx(expected)


@pytest.mark.parametrize("family", GLMNET)
@pytest.mark.parametrize("level", [-100, 8, 100])
def test_the_level_of_an_offset_only_moves_the_intercept(family, level):
    X, y, years = counts()
    y = {"binomial": y > 8, "gamma": y + 1}.get(family, y)
    plain, moved = (
        ElasticNetGLM(0.001, family=family).fit(X, y, offset=np.log(years) + k)
        for k in (0, level)
    )
    assert_allclose(moved.coef_, plain.coef_, atol=1e-8)
    assert moved.intercept_ == pytest.approx(plain.intercept_ - level)


@pytest.mark.parametrize("spread", [5, 30])
def test_an_offset_that_is_badly_wrong_still_reaches_the_optimum(spread):
    X, y, _ = counts()
    y, offset = y > 8, spread * np.random.default_rng(1).normal(size=len(y))
    model = ElasticNetGLM(0.01, 0, "binomial").fit(X, y, offset=offset)
    slopes = (y - model.predict(X, offset)) @ X / len(y)
    assert_allclose(slopes, 0.01 * model.coef_, atol=1e-9)


def test_rows_without_events_can_be_scored():
    X, y, years = counts()
    model = ElasticNetGLM(family="poisson").fit(X, y, offset=np.log(years))
    assert model.score(X, 0 * y, offset=np.log(years)) == 0


def test_an_offset_is_needed_in_prediction_if_and_only_if_it_was_fitted():
    X, y, years = counts()
    model = ElasticNetGLM(family="poisson")
    with pytest.raises(ValueError, match="needs one to predict"):
        model.fit(X, y, offset=np.log(years)).predict(X)
    with pytest.raises(ValueError, match="without an offset"):
        model.fit(X, y).predict(X, offset=np.log(years))


def test_proportions_with_their_totals_equal_the_single_outcomes():
    X, _, _ = counts(30)
    outcomes = np.random.default_rng(1).random((30, 6)) < expit(X[:, :1])
    model = ElasticNetGLM(0.01, family="binomial")
    expected = model.fit(X.repeat(6, axis=0), outcomes.ravel()).predict_proba(X)
    model.fit(X, outcomes.mean(axis=1), np.full(30, 6))
    assert_allclose(model.predict(X), expected[:, 1])


def test_bounds_may_exclude_zero_or_fix_a_coefficient():
    X, y, _ = counts()
    model = ElasticNetGLM(10, lower_bounds=[-9, 1, 2, -9], upper_bounds=[9, 9, 2, -3])
    assert model.fit(X, y).coef_.tolist() == [0, 1, 2, -3]
    assert model.predict(X).mean() == pytest.approx(y.mean())


@pytest.mark.parametrize("outcome", [0, 1])
def test_an_unpenalized_feature_that_separates_is_reported(outcome):
    X, y, _ = counts()
    y = y > 2
    X[:, 1] = (y == outcome) & (np.arange(200) < 20)
    with pytest.warns(ConvergenceWarning, match="no finite optimum"):
        ElasticNetGLM(0.01, 1, "binomial", [1, 0, 1, 1]).fit(X, y)


def test_a_far_outlier_is_not_taken_for_separation():
    X, y, _ = counts()
    X[y.argmax(), 0] = 1e4
    assert 0 < ElasticNetGLM(0, family="binomial").fit(X, y > 2).coef_[0] < 3


@pytest.mark.parametrize("family", ["gaussian", "poisson", "gamma"])
def test_passes_the_estimator_checks(family):
    results = check_estimator(ElasticNetGLM(family=family), on_skip=None, on_fail=None)
    assert [r["check_name"] for r in results if r["status"] == "failed"] == []


@pytest.mark.parametrize(
    ("settings", "data", "message"),
    [
        ({"family": "normal"}, {}, "family must be one of"),
        ({"family": "poisson"}, {"y": [1, -2, 3]}, "negative counts"),
        ({"family": "poisson"}, {"y": [0, 0, 0]}, "always 0"),
        ({"family": "gamma"}, {"y": [1, 0, 3]}, "positive target"),
        ({"family": "binomial"}, {}, "between 0 and 1"),
        ({"family": "binomial"}, {"y": [1, 1, 1]}, "always 1"),
        ({"alpha": -1}, {}, "alpha must be finite and not negative"),
        ({"l1_ratio": 2}, {}, "l1_ratio must lie between"),
        ({"lower_bounds": [0, 2], "upper_bounds": 1}, {}, "feature 1 are crossed"),
        ({"lower_bounds": [0]}, {}, "lower_bounds must have shape"),
        ({"upper_bounds": [None, 1]}, {}, "upper_bounds has missing"),
        ({"penalty_factors": [1, -1]}, {}, "not be negative"),
        ({"penalty_factors": [1, np.inf], "lower_bounds": 1}, {}, "do not allow zero"),
        ({}, {"offset": [0, -np.inf, 0]}, "exposure is zero"),
        ({}, {"offset": [0, 1]}, "offset must have shape"),
        ({}, {"sample_weight": [1, -1, 1]}, "not negative"),
        ({}, {"y": [1, np.nan, 3]}, "NaN"),
    ],
)
def test_names_the_cause_of_bad_input(settings, data, message):
    with pytest.raises(ValueError, match=message):
        ElasticNetGLM(**settings).fit(np.eye(3, 2), **{"y": [1, 2, 3]} | data)
