"""The notes about columns that may mislead, and their silence about ordinary ones."""

import numpy as np
import pandas as pd
import pytest

from snippets.study.table.reading import read_table
from snippets.study.table.roles import Roles

N = 100
X, NOISE = np.random.default_rng(0).normal(size=(2, N))
Y = 5 * X + NOISE
SICK = Y > 0


def notes(y, **columns):
    frame = pd.DataFrame({"x": X, "y": y, **columns})
    return " ".join(read_table(frame, Roles("y")).notes)


@pytest.mark.parametrize("y", [Y, np.exp(X + NOISE), SICK])
def test_ordinary_columns_raise_no_doubt(y):
    rare = np.where(np.arange(N) < 3, Y, np.nan)
    assert notes(y, skewed=np.exp(NOISE), flag=NOISE > 1.5, rare=rare) == ""


@pytest.mark.parametrize(
    ("y", "leak"),
    [
        (Y, 1.8 * Y + 32),
        (Y, -Y.round(1)),
        (Y, np.exp(-Y / 5)),
        (Y, np.where(NOISE > 1, np.nan, Y)),
        (SICK, Y),
        (SICK, ~SICK),
        (SICK, np.where(SICK, "pills", None)),
        (SICK, np.where(SICK, NOISE, np.nan)),
    ],
)
def test_a_column_that_gives_the_target_away_is_named(y, leak):
    assert "known when you predict: 'leak'." in notes(y, leak=leak)


@pytest.mark.parametrize(
    ("columns", "note"),
    [
        ({"odd": np.where(NOISE > 1, -999, NOISE)}, "typing error: -999 in 'odd'."),
        ({"y": np.where(NOISE > 1.5, 1234, Y)}, "may be a typing error: 'y'."),
        ({"odd": np.arange(N), "area": np.arange(N) ** 2}, "row numbers: 'odd'."),
        ({"store_id": np.arange(N) % 8}, "as categories: 'store_id'."),
        ({"odd": ["Yes", "yes", "no", "no"] * 25}, "kept apart: 'odd'."),
        ({"股票代码": 600_000 + np.arange(N) % 8}, "as categories: '股票代码'."),
    ],
)
def test_other_doubts_name_their_column(columns, note):
    assert note in notes(**{"y": Y} | columns)


def test_far_values_that_the_target_follows_are_no_gaps():
    octane = np.resize([87, 89, 91] * 8 + [98], N)
    assert "gaps" not in notes(2 * octane + NOISE, octane=octane)
    assert "98 in 'octane'" in notes(Y, octane=octane)
    amount = np.where(X.max() == X, 1000, np.exp(X + NOISE / 2))
    assert "gaps" not in notes(SICK, amount=amount)
