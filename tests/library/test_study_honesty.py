"""What a study promises, against what happens on new data."""

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit
from sklearn.metrics import log_loss, root_mean_squared_error

from snippets.datasets import SENSOR_EFFECTS, make_sensors
from snippets.study import run_study


def test_reported_error_coverage_and_stability_hold_over_twenty_fleets():
    new = make_sensors(seed=1000, n_machines=4000, n_readings=1)
    records = []
    for seed in range(20):
        study = run_study(make_sensors(seed), "wear", groups="machine")
        low, high = study.predict_interval(new).T
        error = np.sqrt(np.mean((new["wear"] - (low + high) / 2) ** 2))
        stable = set(study.stability.stable())
        found = len(stable & SENSOR_EFFECTS.keys())
        covered = new["wear"].between(low, high).mean()
        records.append([study.error, error, covered, found, len(stable) - found])
    reported, true, coverage, useful, useless = np.mean(records, axis=0)
    assert abs(reported / true - 1) < 0.05
    assert 0.87 < coverage < 0.93
    assert useful > 4.5 and useless < 0.5


def normal(rng, n):
    return pd.DataFrame(rng.normal(size=(n, 2)), columns=["a", "b"])


def lognormal(rng, X):
    return X.assign(y=np.exp(0.7 * X["a"] + rng.normal(size=len(X))))


def rare_class(rng, X):
    return X.assign(y=rng.random(len(X)) < expit(0.7 * X["a"] - 2.8))


def widening(rng, X):
    return X.assign(y=2 * X["a"] + np.exp(0.4 * X["a"]) * rng.normal(size=len(X)))


def overdispersed(rng, X):
    return X.assign(
        y=rng.poisson(np.exp(1.5 + 0.6 * X["a"]) * rng.gamma(1, size=len(X)))
    )


def half_zeros(rng, X):
    amounts = np.exp(0.3 * X["b"] + 0.5 * rng.normal(size=len(X)))
    return X.assign(y=amounts * (rng.random(len(X)) < expit(X["a"])))


def marks(rng, X):
    return X.assign(y=np.clip(80 + 15 * X["a"] + 10 * rng.normal(size=len(X)), 0, 100))


@pytest.mark.filterwarnings("ignore:.*predictions are held")
@pytest.mark.parametrize("draw", [lognormal, rare_class])
def test_the_truth_is_within_two_standard_errors(draw):
    rng = np.random.default_rng(0)
    new, misses = draw(rng, normal(rng, 100_000)), []
    for _ in range(20):
        study = run_study(draw(rng, normal(rng, 300)), "y")
        score = log_loss if study.classes else root_mean_squared_error
        spread = study.comparison.loc[study.chosen, "Standard error"]
        misses.append(abs(score(new["y"], study.predict(new)) - study.error) / spread)
    assert np.mean(np.array(misses) < 2) >= 0.85
    assert np.median(misses) > 0.2, "nor is the standard error needlessly large"


@pytest.mark.filterwarnings("ignore:.*predictions are held")
@pytest.mark.parametrize(
    "draw", [lognormal, widening, overdispersed, half_zeros, marks]
)
def test_intervals_are_possible_and_cover_every_quartile(draw):
    rng = np.random.default_rng(0)
    study = run_study(draw(rng, normal(rng, 2000)), "y")
    new = draw(rng, normal(rng, 20_000))
    low, high = study.predict_interval(new).T
    quartile = pd.Series(study.predict(new)).rank(method="first").sub(1) // 5000
    assert (
        new["y"].between(low, high).groupby(quartile).mean().between(0.85, 0.95).all()
    )
    assert draw is widening or low.min() >= 0
    assert draw is not marks or high.max() == 100


def test_intervals_widen_with_the_lead_when_the_level_wanders():
    rng, covered, growth = np.random.default_rng(0), [], []
    for _ in range(20):
        X = normal(rng, 360)
        frame = X.assign(y=X["a"] + rng.normal(size=360).cumsum(), t=range(360))
        study, later = run_study(frame[:300], "y", time="t", kind="number"), frame[300:]
        low, high = study.predict_interval(later).T
        covered.append(later["y"].between(low, high).mean())
        growth.append((high - low)[-1] / (high - low)[0])
    assert 0.85 < np.mean(covered) < 0.98
    assert np.median(growth) > 1.5
