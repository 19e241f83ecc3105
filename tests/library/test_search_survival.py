import warnings

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from sklearn import clone
from sklearn.exceptions import ConvergenceWarning
from sklearn.model_selection import KFold
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sksurv.datasets import load_breast_cancer
from sksurv.linear_model import CoxnetSurvivalAnalysis
from sksurv.util import Surv

from snippets.paths import alpha_grid, solve_path
from snippets.search import PathSearchCV, default_score

COX = CoxnetSurvivalAnalysis(l1_ratio=1)


def simulate(n=150, p=6):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(n, p))
    death, dropout = rng.exponential(np.exp(X[:, 1] - X[:, 0])), rng.exponential(2, n)
    times = np.ceil(10 * np.minimum(death, dropout))  # with many ties
    return X, Surv.from_arrays(death < dropout, times)


def log_partial_likelihood(y, risk):
    return sum(
        risk[i] - np.log(np.exp(risk[y["time"] >= y["time"][i]]).sum())
        for i in np.flatnonzero(y["event"])
    )


def test_scores_are_what_each_fold_adds_to_the_partial_likelihood():
    X, y = simulate()
    search = PathSearchCV(COX, alphas=[0.1, 0.01], cv=KFold(3)).fit(X, y)
    for k, (train, held) in enumerate(KFold(3).split(X)):
        for params, score in zip(
            search.cv_results_["params"], search.cv_results_[f"split{k}_test_score"]
        ):
            model = clone(COX).set_params(tol=1e-13, **params).fit(X[train], y[train])
            risk = model.predict(X)
            added = log_partial_likelihood(y, risk)
            added -= log_partial_likelihood(y[train], risk[train])
            assert score == pytest.approx(added / len(held), rel=1e-4)
    expected = log_partial_likelihood(y, search.predict(X)) / len(y)
    assert default_score(search, X, y) == pytest.approx(expected)


def test_the_winner_matches_glmnet_on_the_breast_cancer_table():
    """The values are from R's glmnet 5.0, with Breslow's ties."""
    table, y = load_breast_cancer()
    X = table.assign(
        er=table["er"] == "positive", grade=table["grade"] == "poorly differentiated"
    ).astype(float)
    is_gene = X.columns.str.startswith("X")
    model = clone(COX).set_params(penalty_factor=is_gene * 1.0)
    search = PathSearchCV(make_pipeline(StandardScaler(), model), alphas=[0.05])
    coefs = pd.Series(search.fit(X, y).coef_, X.columns)
    assert np.count_nonzero(coefs) == 16
    assert_allclose(coefs[["er", "X204540_at"]], [-0.49792, 0.38071], atol=2e-5)


@pytest.mark.parametrize("settings", [{}, {"normalize": True, "l1_ratio": 0.5}])
def test_the_winner_behaves_as_a_fitted_coxnet(settings):
    X, y = simulate()
    X = pd.DataFrame(X + 3).add_prefix("x")
    model = clone(COX).set_params(fit_baseline_model=True, tol=1e-12, **settings)
    search = PathSearchCV(model).fit(X, y)
    ours, theirs = search.best_estimator_, clone(search.best_estimator_).fit(X, y)
    assert vars(ours).keys() == vars(theirs).keys()
    assert_allclose(search.predict(X), theirs.predict(X), atol=1e-4)
    curves = [m.predict_survival_function(X, return_array=True) for m in (ours, theirs)]
    if not model.normalize:  # with it, Coxnet's baseline does not match its own scores
        assert_allclose(*curves, atol=1e-4)
    assert search.score(X, y) == pytest.approx(theirs.score(X, y), abs=1e-3)


def test_the_grid_starts_where_the_penalized_features_enter():
    X, y = simulate()
    model = clone(COX).set_params(penalty_factor=[0, 1, 1, 1, 1, 1])
    top = alpha_grid(model, X, y)[0]
    above, below = solve_path(model, X, y, [1.01 * top, 0.99 * top]).coefs
    assert (np.count_nonzero(above), np.count_nonzero(below)) == (1, 2)


def test_unsigned_times_that_start_at_zero_give_the_same_search():
    X, y = simulate()
    y["time"] -= 1
    small = y.astype([("event", bool), ("time", np.uint8)])
    assert PathSearchCV(COX).fit(X, small).alpha_ == PathSearchCV(COX).fit(X, y).alpha_


@pytest.mark.parametrize("unit", [1e6, 1e9])
def test_the_grid_reaches_the_signal_behind_a_column_of_money(unit):
    X, y = simulate()
    X[:, 5] *= unit
    assert_allclose(PathSearchCV(COX).fit(X, y).coef_[:2], [1, -1], atol=0.3)


@pytest.mark.parametrize("l1_ratio", [0.5, 1])
@pytest.mark.parametrize("gap", [1e-2, 1e-3])
def test_on_near_copies_the_search_finds_the_signal_or_warns(gap, l1_ratio):
    X, y = simulate(300)
    plain = PathSearchCV(COX).fit(X[:, :2], y).score(X[:, :2], y)
    X = np.c_[X[:, 0], X[:, 0] + gap * X[:, 1]]
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", ConvergenceWarning)
        search = PathSearchCV(clone(COX).set_params(l1_ratio=l1_ratio)).fit(X, y)
    assert caught or search.score(X, y) > plain - 0.005


def test_alphas_at_which_coxnet_fails_simply_lose():
    X, y = simulate(40, 100)
    search = PathSearchCV(COX, alphas=[0.3, 0.2, 1e-12], cv=2).fit(X, y)
    assert search.cv_results_["rank_test_score"][-1] == 3


def test_bad_input_names_its_cause():
    X, y = simulate()
    with pytest.raises(ValueError, match="structured array"):
        PathSearchCV(COX).fit(X, y["time"])
    with pytest.raises(ValueError, match="takes no sample_weight"):
        PathSearchCV(COX).fit(X, y, sample_weight=y["time"])
    y["event"] = False
    with pytest.raises(ValueError, match="no events"):
        PathSearchCV(COX).fit(X, y)
