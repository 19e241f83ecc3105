"""Default searches that must reach the noise floor, however the signal is hidden."""

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit
from sklearn.linear_model import ElasticNet, Lasso, LogisticRegression, Ridge
from sklearn.metrics import log_loss, root_mean_squared_error
from sklearn.model_selection import GridSearchCV

from snippets.glm import ElasticNetGLM
from snippets.group_lasso import GroupLasso
from snippets.penalties import AdaptiveLasso, PenaltyFactors, RelaxedLasso
from snippets.search import PathSearchCV
from snippets.study import run_study

MODELS = [
    Ridge(),
    Lasso(),
    ElasticNet(),
    GroupLasso(groups=np.arange(20) // 2),
    RelaxedLasso(),
    AdaptiveLasso(),
    PenaltyFactors(Ridge(), [0] + [1] * 19),
]


def dominant_feature(X, signal):
    return X, signal + 100 * X[:, 5]


def towering_feature(X, signal):
    return X, signal + 1e7 * X[:, 5]


def useless_money(X, signal):
    X[:, 5] = 1e9 * (3 + X[:, 5])
    return X, signal


def useful_money(X, signal):
    signal += X[:, 5]
    X[:, 5] *= 3e5
    return X, signal


def signal_in_a_tiny_difference(X, signal):
    X[:, 0] = X[:, 5] + 1e-5 * X[:, 0]
    return X, signal


DISGUISES = [
    dominant_feature,
    towering_feature,
    useless_money,
    useful_money,
    signal_in_a_tiny_difference,
]


@pytest.mark.parametrize("disguise", DISGUISES)
@pytest.mark.parametrize("model", MODELS, ids=lambda model: type(model).__name__)
def test_a_regression_reaches_the_noise_floor(model, disguise):
    rng = np.random.default_rng(1)
    X = rng.normal(size=(2200, 20))
    X, y = disguise(X, X[:, :4].sum(axis=1) + 0.3 * rng.normal(size=2200))
    search = PathSearchCV(model).fit(X[:200], y[:200])
    assert root_mean_squared_error(y[200:], search.predict(X[200:])) < 0.34
    assert search.cv_results_["converged"].all()


@pytest.mark.parametrize("disguise", [useless_money, useful_money])
@pytest.mark.parametrize("l1_ratio", [0, 1])
def test_a_classifier_finds_the_signal_behind_money(l1_ratio, disguise):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(2500, 8))
    X, odds = disguise(X, X[:, :4].sum(axis=1))
    y = rng.random(2500) < expit(odds)
    search = PathSearchCV(LogisticRegression(l1_ratio=l1_ratio)).fit(X[:500], y[:500])
    loss = log_loss(y[500:], search.predict_proba(X[500:]))
    assert loss < 1.05 * log_loss(y[500:], expit(odds[500:]))


@pytest.mark.parametrize("l1_ratio", [0, 0.5, 1])
@pytest.mark.parametrize("family", ["binomial", "poisson", "gamma"])
def test_every_family_finds_the_signal_between_near_copies(family, l1_ratio):
    rng = np.random.default_rng(0)
    a, b = rng.normal(size=(2, 500))
    y = {
        "binomial": rng.random(500) < expit(3 * b),
        "poisson": rng.poisson(np.exp(b)),
        "gamma": rng.gamma(3, np.exp(b)),
    }[family]
    search = PathSearchCV(ElasticNetGLM(l1_ratio=l1_ratio, family=family))
    plain = search.fit(np.c_[a, b], y).best_score_
    assert search.fit(np.c_[a, a + 1e-4 * b], y).best_score_ > 1.01 * plain


def test_logistic_ridge_scores_on_near_copies_equal_a_converged_solvers():
    rng = np.random.default_rng(0)
    a, b = rng.normal(size=(2, 500))
    X, y = np.c_[a, a + 1e-4 * b], rng.random(500) < expit(3 * b)
    alphas = np.logspace(3, -9, 49)
    ours = PathSearchCV(LogisticRegression(), alphas=alphas).fit(X, y).cv_results_
    model = LogisticRegression(solver="newton-cholesky", tol=1e-13)
    grid = GridSearchCV(model, {"C": 1 / alphas[32::8]}, scoring="neg_log_loss")
    expected = grid.fit(X, y).cv_results_["mean_test_score"]
    np.testing.assert_allclose(ours["mean_test_score"][32::8], expected, rtol=1e-3)


def test_ridge_scores_survive_one_very_wide_column():
    rng = np.random.default_rng(0)
    X = rng.normal(size=(300, 8))
    y = 2 * X[:, 0] - X[:, 1] + 0.3 * rng.normal(size=300)
    X[:, 5] *= 1e8
    alphas, model = [100, 1, 0.01], Ridge(solver="svd")
    ours = PathSearchCV(model, alphas=alphas).fit(X, y)
    grid = GridSearchCV(model, {"alpha": alphas}, scoring="neg_mean_squared_error")
    expected = grid.fit(X, y).cv_results_["mean_test_score"]
    np.testing.assert_allclose(ours.cv_results_["mean_test_score"], expected, rtol=1e-6)


def test_the_study_sees_past_a_dominant_feature_in_a_wide_table():
    rng = np.random.default_rng(0)
    X = pd.DataFrame(rng.normal(size=(2150, 300))).add_prefix("x")
    y = X.iloc[:, :5] @ [10, 1, 1, 1, 1] + 0.1 * rng.normal(size=2150)
    study = run_study(X[:150].assign(y=y), "y", progress=False)
    assert root_mean_squared_error(y[150:], study.predict(X[150:])) < 0.16


@pytest.mark.parametrize("seed", range(24, 30))
@pytest.mark.parametrize("model", [AdaptiveLasso(), RelaxedLasso()], ids=repr)
def test_the_winner_is_never_worse_than_the_empty_model(model, seed):
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(50, 200))
    y = 0.5 * X[:, 0] + rng.normal(size=50)
    empty = PathSearchCV(model, alphas=[1e9]).fit(X, y).best_score_
    assert PathSearchCV(model).fit(X, y).best_score_ >= 1.005 * empty


def test_separable_classes_end_the_grid_with_finite_coefficients():
    X = np.repeat([[-1.0], [1.0]], 20, axis=0)
    search = PathSearchCV(LogisticRegression(l1_ratio=1)).fit(X, X[:, 0] > 0)
    assert search.at_edge_ and 5 < search.coef_[0, 0] < 20
