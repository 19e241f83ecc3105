"""When a model is called worse than the best, and when the gap is called noise."""

import numpy as np
import pytest
from scipy import stats

from snippets.study.fit import comparison
from snippets.study.fit.sampling import Sample

ROWS = np.arange(200)
BATCHES = ROWS % 20
SAMPLE = Sample(ROWS, ROWS % 5, np.full(200, 1 / 200), [ROWS, BATCHES], BATCHES)


def is_worse(losses, best):
    ratio = np.sqrt(losses.mean() / best.mean())
    return comparison.is_worse(losses, best, SAMPLE, ratio)


@pytest.mark.parametrize("shared", [0, 1])
def test_noise_is_the_wider_t_interval_of_the_rows_and_of_their_groups(shared):
    rng = np.random.default_rng(0)
    values = rng.normal(size=200) + shared * rng.normal(size=20)[BATCHES]
    widths = [
        stats.ttest_1samp(means, 0).confidence_interval().high - values.mean()
        for means in (values, values.reshape(10, 20).mean(axis=0))
    ]
    assert 1.96 * SAMPLE.noise(values) == pytest.approx(max(widths), rel=1e-4)


def test_equally_good_models_are_seldom_told_apart():
    rng = np.random.default_rng(0)
    pairs = rng.normal(size=(300, 1, 200)) + 0.3 * rng.normal(size=(300, 2, 200))
    assert np.mean([is_worse(a**2, b**2) for a, b in pairs]) < 0.025


def test_a_small_steady_loss_is_worse_and_rounding_is_not():
    best = np.random.default_rng(0).exponential(size=200)
    assert is_worse(1.01 * best, best)
    assert not is_worse((1 + 1e-13) * best, best)


def test_a_wild_failure_in_one_batch_is_no_tie():
    best = np.ones(200)
    assert is_worse(np.where(BATCHES == 0, 1000, best), best)


def test_winning_only_where_little_is_at_stake_is_no_win():
    # As with a rare class: a few batches hold most of the loss, and there it is level.
    best = np.where(BATCHES < 4, 1.0, 0.01)
    other = np.where(BATCHES < 4, 1 + 0.2 * (-1.0) ** BATCHES, 0.02)
    assert not is_worse(other, best)
