"""Strong effects are stable and noise is not, on tables of awkward shapes."""

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit

from snippets.study.fit.selection import measure_stability
from snippets.study.table.reading import read_table
from snippets.study.table.roles import Roles


def normal(rng, n, p, correlation=0):
    shared = np.sqrt(correlation) * rng.normal(size=(n, 1))
    X = np.sqrt(1 - correlation) * rng.normal(size=(n, p)) + shared
    return pd.DataFrame(X).add_prefix("x")


def labels(rng, n, count):
    return pd.Categorical(rng.integers(count, size=n))


def linear(n, p, effects, correlation=0):
    def draw(rng):
        X = normal(rng, n, p, correlation)
        y = X.iloc[:, : len(effects)] @ effects + rng.normal(size=n)
        return X.assign(y=y), {}, set(X.columns[: len(effects)])

    return draw


def many_labels(rng):
    X = normal(rng, 1500, 3).assign(
        shop=labels(rng, 1500, 200), till=labels(rng, 1500, 200)
    )
    y = X["x0"] + rng.normal(size=200)[X["shop"].cat.codes] + rng.normal(size=1500)
    return X.assign(y=y), {}, {"x0", "shop"}


def rare_class_and_rare_labels(rng):
    X = normal(rng, 2000, 2).assign(shop=labels(rng, 2000, 300))
    return X.assign(y=rng.random(2000) < expit(X["x0"] - 3.5)), {}, {"x0"}


def random_walks(rng):
    X = normal(rng, 300, 20).cumsum()
    y = X["x0"] + rng.normal(size=300).cumsum()
    return X.assign(y=y, t=range(300)), {"time": "t", "leave_out": "t"}, {"x0"}


def few_groups(rng):
    site = np.arange(300) // 50
    X = normal(rng, 300, 3).assign(site=site, height=rng.normal(size=6)[site])
    y = X["x0"] + 2 * rng.normal(size=6)[site] + rng.normal(size=300)
    return X.assign(y=y), {"groups": "site"}, {"x0"}


def shared_and_own_gaps(rng):
    X, own = normal(rng, 600, 6), rng.random(600) < 0.2
    y = X["x0"] + 2 * (X.index < 80) + 2 * own + rng.normal(size=600)
    X = X.assign(arm=labels(rng, 600, 2), x3=X["x3"].mask(own))
    X.loc[:79, ["x0", "x1", "x2", "arm"]] = np.nan
    return X.assign(y=y), {}, {"x0", "x3"}


TABLES = {
    "one column": linear(100, 1, [1]),
    "all of thirty": linear(800, 30, [0.4] * 30),
    "effects of all sizes": linear(500, 8, [100, 10, 1, 0.4]),
    "correlated": linear(500, 20, [1, 1, -1, 0.6], 0.7),
    "many labels": many_labels,
    "rare class": rare_class_and_rare_labels,
    "random walks": random_walks,
    "few groups": few_groups,
    "gaps": shared_and_own_gaps,
}


@pytest.mark.parametrize("name", TABLES)
def test_the_stable_features_are_the_real_ones(name):
    rng, alarms = np.random.default_rng(0), 0
    for _ in range(8):
        frame, roles, real = TABLES[name](rng)
        stability = measure_stability(
            read_table(frame, Roles("y", **roles)), "identity"
        )
        assert real <= set(stability.stable())
        alarms += len(stability.stable()) - len(real)
    assert alarms <= 2


def test_shared_gaps_make_no_block():
    table = read_table(shared_and_own_gaps(np.random.default_rng(0))[0], Roles("y"))
    assert measure_stability(table, "identity").blocks.is_unique
