import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy import sparse, stats
from sklearn import clone, config_context
from sklearn.compose import make_column_transformer
from sklearn.exceptions import ConvergenceWarning
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.feature_selection import SelectKBest, f_regression
from sklearn.impute import SimpleImputer
from sklearn.linear_model import (
    ElasticNet,
    Lasso,
    LinearRegression,
    LogisticRegression,
    Ridge,
)
from sklearn.model_selection import (
    GridSearchCV,
    GroupKFold,
    KFold,
    LeaveOneOut,
    ShuffleSplit,
    TimeSeriesSplit,
    cross_validate,
)
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler
from sklearn.utils.estimator_checks import parametrize_with_checks

from snippets.paths import alpha_grid
from snippets.search import PathSearchCV, default_score

TIGHT = {"tol": 1e-12, "max_iter": 100_000}
ALPHAS = [3.0, 0.3, 0.03]
GROUPS = np.arange(60) % 12


def make_problem(n=60, p=8, noise=1.0):
    rng = np.random.default_rng(0)
    X = rng.normal(2, 1, size=(n, p))
    return X, 2 * X[:, 0] - X[:, 1] + noise * rng.normal(size=n)


def scaled(model):
    return make_pipeline(StandardScaler(), model)


def assert_equals_grid_search(search, X, y, **fit_params):
    search.fit(X, y, **fit_params)
    names = dict(zip(["alpha", "l1_ratio"], search.best_params_))
    candidates = [
        {name: [row[column]] for column, name in names.items()}
        for _, row in pd.DataFrame(search.cv_results_).iterrows()
    ]
    reference = GridSearchCV(
        search.estimator, candidates, cv=search.cv, scoring=search.scoring
    ).fit(X, y, **fit_params)
    for key in ["split0_test_score", "mean_test_score", "std_test_score"]:
        assert_allclose(search.cv_results_[key], reference.cv_results_[key], atol=1e-6)
    assert list(search.cv_results_["params"]) == reference.cv_results_["params"]
    ranks = [s.cv_results_["rank_test_score"] for s in (search, reference)]
    np.testing.assert_array_equal(*ranks)
    assert search.best_params_ == reference.best_params_
    assert search.best_index_ == reference.best_index_
    assert search.best_score_ == pytest.approx(reference.best_score_)
    assert_allclose(search.predict(X), reference.predict(X), atol=1e-6)


@parametrize_with_checks(
    [
        PathSearchCV(Ridge(), alphas=5, cv=3),
        PathSearchCV(scaled(ElasticNet()), alphas=5, l1_ratios=[0.5, 1], cv=3),
        PathSearchCV(LogisticRegression(), alphas=5, cv=2),
    ]
)
def test_scikit_learn_estimator_checks(estimator, check):
    check(estimator)


@pytest.mark.parametrize("p", [8, 90])
@pytest.mark.parametrize("model", [Ridge(), Lasso(**TIGHT), ElasticNet(**TIGHT)])
def test_scores_equal_grid_search(model, p):
    search = PathSearchCV(scaled(model), alphas=4, cv=3)
    assert_equals_grid_search(search, *make_problem(p=p))


def test_l1_ratio_search_equals_grid_search():
    search = PathSearchCV(ElasticNet(**TIGHT), alphas=4, l1_ratios=[0, 0.5, 1], cv=3)
    assert_equals_grid_search(search, *make_problem())
    assert search.l1_ratio_ == search.best_estimator_.l1_ratio


@pytest.mark.parametrize(
    "cv", [TimeSeriesSplit(3), ShuffleSplit(1, random_state=0), LeaveOneOut()]
)
def test_any_splitter(cv):
    search = PathSearchCV(Ridge(), alphas=ALPHAS, cv=cv)
    assert_equals_grid_search(search, *make_problem(n=12))


@pytest.mark.parametrize(
    "scoring", ["neg_mean_squared_error", "r2", "neg_mean_absolute_error"]
)
@pytest.mark.parametrize("model", [Ridge(), Lasso(**TIGHT)])
def test_weights_equal_grid_search(model, scoring):
    search = PathSearchCV(model, alphas=ALPHAS, cv=3, scoring=scoring)
    assert_equals_grid_search(search, *make_problem(), sample_weight=GROUPS / 4)


def test_weights_reach_the_scaler():
    X, y = make_problem()
    search = PathSearchCV(scaled(Ridge())).fit(X, y, sample_weight=GROUPS)
    assert_allclose(search.best_estimator_[0].mean_, np.average(X, 0, GROUPS))


def test_a_step_or_model_can_decline_the_weights():
    X, y = make_problem()
    with config_context(enable_metadata_routing=True):
        scaler = StandardScaler().set_fit_request(sample_weight=False)
        model = Ridge().set_fit_request(sample_weight=False)
    search = PathSearchCV(make_pipeline(scaler, model), alphas=[1])
    search.fit(X, y, sample_weight=GROUPS)
    assert_allclose(search.best_estimator_[0].mean_, X.mean(axis=0))
    assert_allclose(search.predict(X), scaled(Ridge()).fit(X, y).predict(X))


def test_a_step_inside_another_can_request_the_weights():
    X, y = make_problem()
    with config_context(enable_metadata_routing=True):
        scaler = StandardScaler().set_fit_request(sample_weight=True)
    pipeline = make_pipeline(make_column_transformer((scaler, [0, 1])), Ridge())
    search = PathSearchCV(pipeline, alphas=[1]).fit(X, y, sample_weight=GROUPS)
    means = search.best_estimator_[0].transformers_[0][1].mean_
    assert_allclose(means, np.average(X[:, :2], 0, GROUPS))


def test_the_default_score_gets_routed_weights_and_looks_inside_a_search():
    X, y = make_problem()
    options = {"scoring": default_score, "params": {"sample_weight": GROUPS}}
    with config_context(enable_metadata_routing=True):
        model = Ridge().set_fit_request(sample_weight=True)
        scores = cross_validate(model, X, y, **options)["test_score"]
    search = PathSearchCV(Ridge(), alphas=[1]).fit(X, y, sample_weight=GROUPS)
    assert scores.mean() == pytest.approx(search.best_score_)
    outer = scaled(search).fit(X, y)
    expected = -np.mean((outer.predict(X) - y) ** 2)
    assert default_score(outer, X, y) == pytest.approx(expected)


@pytest.mark.parametrize("dtype", [bool, object, np.uint8])
def test_a_regression_reads_any_numeric_target(dtype):
    X, y = make_problem()
    search = PathSearchCV(Ridge(), scoring="r2")
    expected = search.fit(X, (y > 2) * 1.0).best_score_
    assert search.fit(X, (y > 2).astype(dtype)).best_score_ == pytest.approx(expected)


def test_the_folds_own_scaling_treats_constants_as_the_scaler_does():
    X, y = make_problem()
    X[:, 3], X[1:, 4], X[:, 5] = 0.1, 1e6, 1e9 * X[:, 5]
    original = X.copy()
    search = PathSearchCV(scaled(Ridge()), alphas=ALPHAS, cv=3)
    assert_equals_grid_search(search, X, y)
    np.testing.assert_array_equal(X, original)


def test_threads_do_not_change_the_result(monkeypatch):
    monkeypatch.setattr("snippets.paths.threads.THREADED_CELLS", 0)
    X, y = make_problem(p=20)
    search = PathSearchCV(scaled(LogisticRegression(l1_ratio=1)))
    one, many = (clone(search).set_params(n_jobs=k).fit(X, y > 2) for k in (1, 3))
    np.testing.assert_equal(one.cv_results_, many.cv_results_)


def test_the_winner_has_the_attributes_of_a_fitted_lasso():
    X, y = make_problem()
    frame = pd.DataFrame(X).add_prefix("x")
    ours = PathSearchCV(Lasso(**TIGHT)).fit(frame, y).best_estimator_
    theirs = clone(ours).fit(frame, y)
    assert vars(ours).keys() == vars(theirs).keys()
    assert ours.dual_gap_ == pytest.approx(theirs.dual_gap_, abs=1e-10)


def test_messy_table_with_a_supervised_step_equals_grid_search():
    X, y = make_problem()
    frame = pd.DataFrame(X).add_prefix("x").assign(kind=list("abc") * 20)
    frame.loc[::7, "x0"] = np.nan
    columns = make_column_transformer(
        (OneHotEncoder(sparse_output=False), ["kind"]), remainder=SimpleImputer()
    )
    pipeline = make_pipeline(columns, SelectKBest(f_regression, k=4), Lasso(**TIGHT))
    pipeline.set_output(transform="pandas")
    search = PathSearchCV(pipeline, alphas=ALPHAS, cv=2, scoring="neg_max_error")
    assert_equals_grid_search(search, frame, pd.Series(y))
    assert list(search.feature_names_in_) == list(frame)


def test_sparse_input_equals_grid_search():
    X, y = make_problem(p=70)
    search = PathSearchCV(Lasso(**TIGHT), alphas=ALPHAS, cv=3)
    assert_equals_grid_search(search, sparse.csr_array(X * (X > 2)), y)


def test_a_list_of_texts_equals_grid_search():
    words = np.random.default_rng(0).choice(["good", "bad", "tea", "jam"], (40, 5))
    pipeline = make_pipeline(TfidfVectorizer(), Lasso(**TIGHT))
    search = PathSearchCV(pipeline, alphas=ALPHAS, cv=3)
    texts, y = [" ".join(row) for row in words], (words == "good").sum(axis=1)
    assert_equals_grid_search(search, texts, y)


def test_preprocessing_is_fitted_once_per_fold_and_once_for_the_refit():
    sizes = []

    def spy(X, y):
        sizes.append(len(X))
        return f_regression(X, y)

    pipeline = make_pipeline(SelectKBest(spy, k=4), ElasticNet())
    search = PathSearchCV(pipeline, l1_ratios=[0.5, 1]).fit(*make_problem(noise=0))
    assert len(search.cv_results_["alpha"]) > 100, "the grids grew"
    assert sizes == [48] * 5 + [60]
    assert not hasattr(pipeline[0], "scores_")


def test_a_number_of_folds_respects_groups():
    X, y = make_problem()
    explicit = PathSearchCV(Ridge(), alphas=ALPHAS, cv=GroupKFold(3))
    assert_equals_grid_search(explicit, X, y, groups=GROUPS)
    implicit = clone(explicit).set_params(cv=3).fit(X, y, groups=GROUPS.astype(str))
    reference = clone(explicit).fit(X, y, groups=GROUPS.astype(str))
    assert implicit.best_score_ == reference.best_score_


@pytest.mark.parametrize("routing", [False, True])
def test_groups_reach_the_inner_folds_when_nested(routing):
    X, y = make_problem()
    search = PathSearchCV(scaled(Ridge()), cv=3)
    with config_context(enable_metadata_routing=routing):
        outer = cross_validate(
            search,
            X,
            y,
            cv=GroupKFold(3),
            groups=None if routing else GROUPS,
            params={"groups": GROUPS},
            return_estimator=True,
            return_indices=True,
        )
    for inner, rows in zip(outer["estimator"], outer["indices"]["train"], strict=True):
        splits = list(GroupKFold(3).split(rows, groups=GROUPS[rows]))
        by_hand = clone(search).set_params(cv=splits).fit(X[rows], y[rows])
        assert inner.best_score_ == pytest.approx(by_hand.best_score_)


def test_choice_follows_the_units_of_the_target():
    X, y = make_problem()
    plain, tiny_units = (PathSearchCV(scaled(Lasso())).fit(X, y * k) for k in (1, 1e12))
    assert tiny_units.alpha_ == pytest.approx(1e12 * plain.alpha_)


def test_grid_grows_downwards_until_it_holds_the_winner():
    X, y = make_problem(p=30, noise=0.002)
    search = PathSearchCV(Lasso(**TIGHT)).fit(X, y)
    assert search.alpha_ < alpha_grid(Lasso(), X, y).min()
    assert not search.at_edge_
    steps = np.diff(np.log(search.cv_results_["alpha"]))
    assert_allclose(steps, steps[0])


def test_grid_grows_upwards_until_it_holds_the_winner():
    X, y = make_problem()
    target = 30 * alpha_grid(Ridge(), X, y).max()
    size = np.linalg.norm(Ridge(target * 0.8).fit(X, y).coef_)

    def closeness(model, X, y):
        return -abs(np.log(np.linalg.norm(model.coef_) / size))

    search = PathSearchCV(Ridge(), scoring=closeness).fit(X, y)
    assert target / 2 < search.alpha_ < target * 2
    assert not search.at_edge_


def test_growth_ends_at_the_unpenalized_fit_and_a_given_grid_never_grows():
    X, y = make_problem(noise=0)
    anchored = PathSearchCV(Ridge(), alphas=9).fit(X, y)
    given = PathSearchCV(Lasso(), alphas=ALPHAS).fit(X, y)
    assert_allclose(anchored.predict(X), y, atol=1e-9)
    assert len(anchored.cv_results_["alpha"]) < 20
    assert given.cv_results_["alpha"].tolist() == ALPHAS
    assert anchored.at_edge_ and given.at_edge_


@pytest.mark.parametrize("model", [Ridge(), Lasso()])
def test_constant_target_gives_the_constant_model(model):
    X, _ = make_problem()
    search = PathSearchCV(model).fit(X, np.full(len(X), 7.0))
    assert_allclose(search.predict(X), 7.0)


def test_one_standard_error_rule():
    X, y = make_problem(p=20)
    best = PathSearchCV(scaled(Lasso())).fit(X, y)
    simple = clone(best).set_params(rule="1se").fit(X, y)
    table = pd.DataFrame(best.cv_results_)
    error = stats.sem(table.filter(like="split").iloc[best.best_index_])
    close = table[table["mean_test_score"] >= best.best_score_ - error]
    assert simple.alpha_ == close["alpha"].max() > best.alpha_
    assert simple.best_estimator_[-1].alpha == simple.alpha_
    assert table["se_test_score"][best.best_index_] == pytest.approx(error)


def test_a_winner_that_did_not_converge_warns():
    X, y = make_problem()
    search = PathSearchCV(LogisticRegression(max_iter=1), alphas=ALPHAS)
    with pytest.warns(ConvergenceWarning) as caught:
        search.fit(X, y > 2)
    assert "raise the model's max_iter" in str(caught[0].message)
    assert not search.cv_results_["converged"][search.best_index_]


@pytest.mark.parametrize(
    ("settings", "fit_params", "message"),
    [
        ({"rule": "best"}, {}, "rule must be one of"),
        ({"rule": "1se", "cv": ShuffleSplit(1)}, {}, "at least two folds"),
        ({"alphas": 1}, {}, "too short a grid"),
        ({"alphas": 0.1}, {}, "list of positive"),
        ({"alphas": []}, {}, "list of positive"),
        ({"alphas": [0, 1]}, {}, "use LinearRegression"),
        ({"alphas": [np.nan]}, {}, "list of positive"),
        ({"l1_ratios": [0.5]}, {}, "needs ElasticNet, not Lasso"),
        ({"estimator": ElasticNet(), "l1_ratios": [2]}, {}, "between 0 and 1"),
        ({"estimator": ElasticNet(), "l1_ratios": []}, {}, "must list numbers"),
        ({"estimator": Lasso(max_iter=-1)}, {}, "max_iter"),
        ({"scoring": "accurate"}, {}, "not a valid scoring value"),
        ({"scoring": ["r2"]}, {}, "one name or callable"),
        ({"scoring": lambda *_: np.nan}, {}, "not finite"),
        ({"n_jobs": 0}, {}, "n_jobs"),
        ({}, {"offset": GROUPS}, "Lasso takes no offset"),
        ({"cv": [(GROUPS, [])]}, {}, "no validation rows"),
        ({"cv": []}, {}, "no folds"),
        ({"cv": GroupKFold()}, {}, "groups"),
        ({"cv": KFold()}, {"groups": GROUPS}, "both training and validation"),
        ({}, {"groups": GROUPS[1:]}, "inconsistent numbers"),
        ({}, {"groups": ["a", "b", "c", "d", "e", None] * 10}, "missing labels"),
        ({}, {"groups": GROUPS % 2}, "number of groups"),
        ({}, {"sample_weight": -GROUPS}, "not negative"),
        ({}, {"sample_weight": np.arange(60) > 20}, "zero for every row"),
    ],
)
def test_bad_input_names_its_cause(settings, fit_params, message):
    search = PathSearchCV(Lasso()).set_params(**settings)
    with pytest.raises(ValueError, match=message):
        search.fit(*make_problem(), **fit_params)


def test_other_models_are_refused():
    with pytest.raises(TypeError, match="not LinearRegression"):
        PathSearchCV(scaled(LinearRegression())).fit(*make_problem())
