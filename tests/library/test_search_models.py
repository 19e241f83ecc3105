"""Each kind of model that PathSearchCV tunes, against one fit per candidate."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from sklearn import clone, config_context
from sklearn.compose import TransformedTargetRegressor
from sklearn.feature_selection import SelectFromModel
from sklearn.linear_model import ElasticNet, Lasso, LogisticRegression, Ridge
from sklearn.metrics import mean_poisson_deviance
from sklearn.model_selection import (
    GridSearchCV,
    KFold,
    StratifiedKFold,
    cross_val_score,
)
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from snippets.glm import ElasticNetGLM
from snippets.group_lasso import GroupLasso
from snippets.penalties import AdaptiveLasso, PenaltyFactors, RelaxedLasso
from snippets.search import PathSearchCV, default_score

rng = np.random.default_rng(0)
X = rng.normal(1, 2, size=(90, 6))
Y = X[:, :3] @ [0.5, -0.4, 0.1] + 0.5 * rng.normal(size=90)
WEIGHTS = rng.uniform(0.5, 2, 90)
COUNTS = rng.poisson(WEIGHTS * np.exp(Y))
LABELS = np.array(["low", "mid", "high"])[np.digitize(Y, [-0.5, 0.5])]
SAGA = {"solver": "saga", "tol": 1e-8, "max_iter": 100_000, "random_state": 0}
NEWTON = {"solver": "newton-cg", "tol": 1e-10}
NET = ElasticNet(tol=1e-12, max_iter=100_000)
SPARSE_MODELS = [
    GroupLasso(groups=[0, 0, 1, 1, 2, 2]),
    RelaxedLasso(gamma=0.5),
    AdaptiveLasso(),
    PenaltyFactors(Lasso(), [0, 1, 2, 1, 1, np.inf]),
    ElasticNetGLM(l1_ratio=1),
]


def scaled(model):
    return make_pipeline(StandardScaler(), model)


def standardized_target(model):
    return TransformedTargetRegressor(model, transformer=StandardScaler())


def assert_equals_grid_search(search, y, scoring, rtol=1e-6, X=X, **fit_params):
    search.fit(X, y, **fit_params)
    grid = [{k: [v] for k, v in p.items()} for p in search.cv_results_["params"]]
    reference = GridSearchCV(search.estimator, grid, cv=search.cv, scoring=scoring)
    reference.fit(X, y, **fit_params)
    scores = [s.cv_results_["mean_test_score"] for s in (search, reference)]
    assert_allclose(*scores, rtol=rtol)
    assert search.best_params_ == reference.best_params_
    method = "predict_proba" if hasattr(search, "predict_proba") else "predict"
    expected = getattr(reference, method)(X)
    assert_allclose(getattr(search, method)(X), expected, atol=1e-5)
    assert_allclose(getattr(search.best_estimator_, method)(X), expected, atol=1e-5)
    expected = reference.best_estimator_.score(X, y)
    assert search.score(X, y) == pytest.approx(expected, abs=1e-6)
    assert default_score(search, X, y) == default_score(search.best_estimator_, X, y)


@pytest.mark.parametrize("y", [Y > 0, LABELS], ids=["two", "three"])
@pytest.mark.parametrize(
    "model",
    [
        LogisticRegression(**NEWTON),
        LogisticRegression(class_weight="balanced", **NEWTON),
        LogisticRegression(fit_intercept=False, **NEWTON),
        LogisticRegression(l1_ratio=0.5, **SAGA),
    ],
)
def test_logistic_regression(model, y):
    search = PathSearchCV(model, alphas=[10, 3, 1], cv=3)
    weights = None if model.solver == "saga" else WEIGHTS  # with them, saga stalls
    assert_equals_grid_search(search, y, "neg_log_loss", sample_weight=weights)
    assert search.best_params_ == {"C": 1 / search.alpha_}
    assert set(search.predict(X)) == set(y) == set(search.classes_)


@pytest.mark.parametrize("y", [Y > 0, LABELS], ids=["two", "three"])
def test_logistic_ridge_on_a_wide_table(y):
    wide = np.hstack([X, np.random.default_rng(1).normal(size=(90, 200))])
    search = PathSearchCV(LogisticRegression(**NEWTON), alphas=[100, 1], cv=3)
    assert_equals_grid_search(search, y, "neg_log_loss", X=wide)


def test_liblinear_keeps_its_penalty_on_the_intercept():
    model = LogisticRegression(solver="liblinear", tol=1e-10, intercept_scaling=2)
    search = PathSearchCV(model, alphas=[30, 3], cv=3)
    assert_equals_grid_search(search, Y > 1, "neg_log_loss")


def test_scores_at_the_default_tolerance_are_close_to_converged_ones():
    tight, loose = (
        PathSearchCV(scaled(LogisticRegression(l1_ratio=1, tol=tol))).fit(X, Y > 0)
        for tol in (1e-12, 1e-4)
    )
    assert_allclose(*(s.cv_results_["mean_test_score"] for s in (tight, loose)), 2e-4)
    assert_allclose(tight.coef_, loose.coef_, atol=1e-8)


@pytest.mark.parametrize("scoring", ["roc_auc", "accuracy", "neg_brier_score"])
def test_other_scores_of_a_classifier(scoring):
    model = scaled(LogisticRegression(**NEWTON))
    search = PathSearchCV(model, alphas=[300, 3], scoring=scoring)
    assert_equals_grid_search(search, Y > 0, scoring)


@pytest.mark.parametrize("model", SPARSE_MODELS, ids=lambda m: type(m).__name__)
def test_the_librarys_own_models(model):
    search = PathSearchCV(model, alphas=6, cv=3)
    assert_equals_grid_search(
        search, Y, "neg_mean_squared_error", 1e-5, sample_weight=WEIGHTS
    )


@pytest.mark.parametrize(
    ("family", "y", "cv", "scoring"),
    [
        ("binomial", Y > 0, StratifiedKFold(3), "neg_log_loss"),
        ("poisson", COUNTS, 3, "neg_mean_poisson_deviance"),
        ("gamma", np.exp(Y), 3, "neg_mean_gamma_deviance"),
    ],
)
def test_each_family_is_scored_by_its_own_loss(family, y, cv, scoring):
    search = PathSearchCV(scaled(ElasticNetGLM(family=family)), alphas=5, cv=cv)
    assert_equals_grid_search(search, y, scoring, rtol=1e-3)
    assert_equals_grid_search(search, y, default_score, rtol=1e-3)


@pytest.mark.parametrize("scoring", [default_score, "neg_mean_poisson_deviance"])
def test_an_offset_reaches_the_fits_the_scores_and_the_predictions(scoring):
    offset, model = np.log(WEIGHTS), ElasticNetGLM(0.1, family="poisson")
    search = PathSearchCV(scaled(model), alphas=[0.1], scoring=scoring)
    search.fit(X, COUNTS, offset=offset)
    deviances = []
    for train, held in KFold().split(X):
        fit = scaled(model).fit(
            X[train], COUNTS[train], elasticnetglm__offset=offset[train]
        )
        predictions = fit.predict(X[held], offset=offset[held])
        deviances.append(mean_poisson_deviance(COUNTS[held], predictions))
    assert search.best_score_ == pytest.approx(-np.mean(deviances), rel=1e-3)
    assert search.predict(X, offset).sum() == pytest.approx(COUNTS.sum())
    with pytest.raises(ValueError, match="needs one to predict"):
        search.predict(X)
    with config_context(enable_metadata_routing=True):
        assert cross_val_score(search, X, COUNTS, params={"offset": offset}).min() > 0


@pytest.mark.parametrize("scoring", [default_score, "r2", "neg_max_error"])
@pytest.mark.parametrize(
    "estimator",
    [
        scaled(standardized_target(NET)),
        standardized_target(scaled(NET)),
        TransformedTargetRegressor(
            scaled(standardized_target(Ridge())), func=np.log, inverse_func=np.exp
        ),
    ],
    ids=["inside", "outside", "both"],
)
def test_a_transformed_target(estimator, scoring):
    search = PathSearchCV(estimator, alphas=4, cv=3, scoring=scoring)
    assert_equals_grid_search(
        search, np.exp(Y), scoring, X=pd.DataFrame(X).add_prefix("x")
    )
    assert search.feature_names_in_[0] == "x0"


def test_a_standardized_target_frees_the_elastic_net_from_its_units():
    search = PathSearchCV(scaled(standardized_target(ElasticNet())))
    plain, milli = (clone(search).fit(X, Y * unit).predict(X) for unit in (1, 1e6))
    assert_allclose(milli / 1e6, plain)


@pytest.mark.parametrize("model", SPARSE_MODELS, ids=lambda m: type(m).__name__)
def test_select_from_model_keeps_exactly_what_the_fit_keeps(model):
    search = PathSearchCV(model, alphas=[0.02]).fit(X, Y)
    for estimator in (search, search.best_estimator_):
        kept = SelectFromModel(estimator).fit(X, Y).get_support()
        np.testing.assert_array_equal(kept, search.coef_ != 0)


@pytest.mark.parametrize(
    ("model", "y", "message"),
    [
        (LogisticRegression(), Y, "continuous"),
        (LogisticRegression(), Y > 99, "only one class"),
        (LogisticRegression(), np.append(LABELS[1:], "odd"), "odd is held out"),
        (LogisticRegression(penalty="l1"), Y > 0, "l1_ratio=1"),
        (LogisticRegression(solver="liblinear"), LABELS, "three or more"),
        (ElasticNetGLM(family="poisson"), np.append(-1, COUNTS[1:]), "negative counts"),
        (Lasso(), LABELS, "convert string"),
    ],
)
def test_bad_input_names_its_cause(model, y, message):
    with pytest.raises(ValueError, match=message):
        PathSearchCV(model, cv=KFold()).fit(X, y)
