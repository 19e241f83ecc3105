"""Checking and typing a table, and its canonical order and folds. Nothing is fitted."""

import datetime
from decimal import Decimal

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from snippets.study import run_study
from snippets.study.fit.splits import make_splits
from snippets.study.table.reading import read_table
from snippets.study.table.roles import Roles

N = 60


def make_frame(seed=0):
    """Few distinct values, so that sorting has many ties to break."""
    rng = np.random.default_rng(seed)
    return pd.DataFrame(
        {
            "x": rng.choice([1.5, 2.5, 4.0, np.nan], N),
            "colour": rng.choice(["red", "blue", None], N),
            "flag": rng.random(N) < 0.5,
            "unit": np.tile(list("abcdefghij"), 6),
            "day": np.repeat(np.arange(20), 3),
            "y": rng.choice([0.5, 1.0, 3.0], N),
        }
    )


def read(frame, groups=None, time=None, **roles):
    return read_table(frame, Roles("y", groups, time, **roles))


def cycle(*values):
    return pd.Series([values[k % len(values)] for k in range(N)])


@settings(derandomize=True, deadline=None, database=None, max_examples=30)
@given(
    st.integers(0, 99),
    st.permutations(range(N + 3)),
    st.permutations(range(6)),
    st.floats(1e-6, 1e6),
)
def test_order_units_and_empty_rows_change_nothing(seed, rows, columns, factor):
    frame = make_frame(seed)
    other = frame.reindex(rows).iloc[:, columns].assign(x=lambda f: factor * f["x"] + 7)
    first, second = read(frame, "unit", "day"), read(other, "unit", "day")
    restored = second.features.assign(x=(second.features["x"] - 7) / factor)
    pd.testing.assert_frame_equal(first.features, restored)
    for part in ("y", "groups", "times", "notes", "rows_without_target"):
        np.testing.assert_equal(getattr(first, part), getattr(second, part))


@pytest.mark.parametrize(
    "form",
    [
        *("{},5", "1.{:03},5", "1 {:03}", "{} kg", "{}.5 kg", "{} %", "$1,{:03}"),
        *("EUR {}", "{} m2", "−{}°C", "{}万元", "({})", "Rs. {}", "约{}", "{}h 30m"),
        *("{} kilometres per hour", "{} L/100km", "{}±0.1"),
    ],
)
def test_quantities_stored_as_text_are_refused(form):
    with pytest.raises(ValueError, match="'odd' looks like numbers.*Remove units"):
        read(make_frame().assign(odd=cycle(*map(form.format, range(1, 31)))))


@pytest.mark.parametrize(
    "values",
    [
        ("1,5", "2,25"),
        ("1.5", "2.5", "<0.1"),
        ("1.5", 2.5, "broken"),
        (*range(30), "?"),
    ],
)
def test_numbers_stored_as_text_are_refused(values):
    with pytest.raises(ValueError, match="'odd' looks like numbers.*Remove units"):
        read(make_frame().assign(odd=cycle(*values)))


@pytest.mark.parametrize(
    "values",
    [
        ("2024-03-01", "2024-03-02"),
        ("01/02/2024", "13/02/2024"),
        ("1.3.2024 9:00", "2.3.2024 9:00"),
        ("1 March 2024", "2 March 2024"),
        ("Mar 1, 2024", "Apr 2, 2024"),
        ("Fri, 01 Mar 2024", "Sat, 02 Mar 2024"),
        ("2024年3月1日", "2024年3月2日"),
        ("2024Q1", "2024Q2"),
        ("3月1日", "4月2日"),
        ("1. März 2024", "2. Mai 2024"),
        (20231231, 20240101, None, 20240102),
        (202311, 202312, 202401),
        (31122023, 1012024, 2012024),
        ("09:30", "17:45"),
        (pd.Timestamp("2024-03-01", tz="UTC"), pd.Timestamp("2024-03-02", tz="UTC")),
        (datetime.date(2024, 3, 1), datetime.date(2024, 3, 2)),
        (pd.Timedelta(days=1), pd.Timedelta(hours=2)),
        (pd.Period("2024-01"), pd.Period("2025-02")),
    ],
)
def test_dates_are_refused(values):
    with pytest.raises(ValueError, match="'odd' holds dates.*time="):
        read(make_frame().assign(odd=cycle(*values)))


@pytest.mark.parametrize(
    "values",
    [
        ("A1", "B2"),
        ("May", "June"),
        ("market 1", "market 2"),
        ("北", "南"),
        ("a", "b", "3"),
        (*"0" * 17, "a", "b", "c"),
        ("1st", "2nd", "3rd"),
        ("1. Low", "2. Mid", "3. High"),
        ("<=20", "20-50", ">50"),
        ("2WD", "4WD"),
        ("36 months", "60 months"),
        ("0", "1", "2", "3+"),
        ("01234", "02139"),
        ("NA", "EU", "None"),
        [f"{k}号线" for k in range(1, 26)],
        [f"{row}{seat}" for row in range(1, 6) for seat in "ABCDF"],
    ],
)
def test_labels_are_categories_and_are_reported(values):
    table = read(make_frame().assign(odd=cycle(*values)))
    assert set(table.features["odd"]) == set(values)
    assert "Treated as categories: 'colour', 'odd', 'unit'." in table.notes


@pytest.mark.parametrize(
    "column",
    [
        cycle(" 1", "0.0", " "),
        cycle("１", "0", "None"),
        cycle(1.0, 0, "NA"),
        cycle("TRUE", "false", "n/a"),
        cycle(True, False, None),
        cycle(True, False, None).astype("boolean"),
        cycle(1, 0, None).astype("Int64"),
    ],
)
def test_unambiguous_spellings_are_read_as_numbers(column):
    expected = read(make_frame().assign(odd=cycle(1.0, 0.0, np.nan))).features
    pd.testing.assert_frame_equal(
        read(make_frame().assign(odd=column)).features, expected
    )


def test_the_category_dtype_makes_labels_of_numbers():
    table = read(make_frame().assign(zone=cycle(1.0, 2.0, 3.0).astype("category")))
    assert set(table.features["zone"]) == {"1", "2", "3"}


def test_identifiers_and_constants_are_left_out_and_reported():
    frame = make_frame().assign(
        code=[f"r{k}" for k in range(N)], row_id=range(N), year=range(N), one=1, no=None
    )
    table = read(frame)
    assert list(table.features) == ["colour", "day", "flag", "unit", "x", "year"]
    assert "Left out as row identifiers: 'code', 'row_id'." in table.notes
    assert "Left out as empty or constant: 'no', 'one'." in table.notes


def test_rows_without_a_target_are_counted_but_empty_rows_are_not():
    frame = make_frame().reindex(range(N + 5))
    frame.loc[:2, "y"] = np.nan
    table = read(frame)
    assert (len(table.y), table.rows_without_target) == (N - 3, 3)


@pytest.mark.parametrize(
    ("change", "roles", "message"),
    [
        (lambda f: f.rename(columns={"y": "y "}), {}, "no column 'y'.*mean 'y '"),
        (lambda f: f, {"groups": "nope"}, "no column 'nope' to use as groups"),
        (lambda f: f, {"groups": "y"}, "'y' cannot be both"),
        (lambda f: f.assign(y=2), {}, "'y' is constant"),
        (lambda f: f.assign(y=[*"ab" * 29, "c", "c"]), {}, "'c' in only 2 rows"),
        (lambda f: f.assign(y=cycle(*range(20), -999)), {}, "-999.*code for a gap"),
        (lambda f: f, {"kind": "numeric"}, "kind must be one of"),
        (lambda f: f, {"kind": "survival"}, "needs it"),
        (lambda f: f.assign(y=-f["y"]), {"kind": "count"}, "cannot be negative"),
        (lambda f: f, {"weights": "x"}, "'x' is empty or negative.*as weights"),
        (lambda f: f, {"exposure": "day"}, "'day' is zero although 'y' is not"),
        (lambda f: f.assign(x=1), {"keep": ["x"]}, "'x', which is no feature"),
        (lambda f: f[["x", "y"]], {"keep": "x"}, "nothing to penalize"),
        (lambda f: f.assign(y=f["day"] == 0), {}, "'y' is True in only 3 rows"),
        (lambda f: f.assign(y=cycle("1,5", "2,5", "3")), {}, "'y' looks like numbers"),
        (lambda f: f.rename(columns={"day": "x"}), {}, "Duplicate column names: 'x'"),
        (lambda f: f.replace({"x": {4.0: np.inf}}), {}, "'x' is infinite"),
        (lambda f: f.replace({"y": {3.0: -np.inf}}), {}, "'y' is infinite"),
        (lambda f: f.assign(x=cycle("1.250", "980")), {}, "'x'.*decimals or thousands"),
        (lambda f: f.assign(a="1,5", b="2,5"), {}, "'a' looks.*need attention: 'b'"),
        (lambda f: f.set_index("unit"), {"groups": "unit"}, "reset_index"),
        (
            lambda f: f.assign(day=(f["day"] + 1) * 1_000_000 + 32024),
            {"time": "day"},
            "'day' holds dates that end in the year",
        ),
        (
            lambda f: f.assign(
                day=(f["day"] % 12 + 1).map("2018.{}".format).map(float)
            ),
            {"time": "day"},
            "'day' holds dates that.*have a point",
        ),
        (
            lambda f: f.assign(y=f["day"] / 7 * (f["unit"] == "a")),
            {"groups": "unit"},
            "varies in too few",
        ),
        (lambda f: f.assign(x=1j), {}, "'x' holds complex"),
        (lambda f: f.assign(x=cycle([1], [2])), {}, "'x' holds lists"),
        (lambda f: f.assign(x=[f"p{k % 45}" for k in range(N)]), {}, "'x'.*groups="),
        (lambda f: f.head(19), {}, "Only 19 rows"),
        (lambda f: f.head(0), {}, "Only 0 rows"),
        (lambda f: f[["y"]], {}, "No feature is left"),
        (lambda f: f, {"groups": "flag"}, "'flag' has only 2.*5 groups"),
        (lambda f: f, {"groups": "colour"}, "'colour' is empty in"),
        (lambda f: f, {"time": "flag"}, "'flag' has only 2.*5 times"),
        (lambda f: f.assign(day="01/02/2024"), {"time": "day"}, "'day'.*dayfirst="),
        (lambda f: f.assign(day="13/02/24"), {"time": "day"}, "'day'.*to_datetime"),
        (lambda f: f.join(pd.DataFrame(np.eye(N, 10_001))), {}, "too large"),
    ],
)
def test_an_unusable_table_is_refused_with_the_cause(change, roles, message):
    with pytest.raises(ValueError, match=message):
        run_study(change(make_frame()), "y", **roles)


def test_labels_count_towards_the_size_limit():
    frame = pd.DataFrame(
        {"y": range(63_000), "shop": pd.Categorical(np.arange(63_000) % 21_000)}
    )
    with pytest.raises(ValueError, match="too large.*'shop' alone has 21,000"):
        run_study(frame, "y")


@pytest.mark.parametrize(("shape", "n_classes"), [((2001, 2001), 2), ((500, 110), 20)])
def test_fits_that_would_take_too_long_are_refused(shape, n_classes):
    frame = pd.DataFrame(np.random.default_rng(0).normal(size=shape))
    with pytest.raises(ValueError, match="too large.*shorter side of 2,"):
        run_study(frame.assign(y=frame.index % n_classes), "y", kind="classes")


def test_columns_can_be_left_out_but_not_misspelt():
    frame = make_frame().assign(when="2024-03-01")
    table = read(frame, "unit", leave_out=["when", "day"])
    assert list(table.features) == ["colour", "flag", "x"]
    assert "when" not in read(frame, leave_out="when").features
    with pytest.raises(ValueError, match="no column 'wen'.*mean 'when'"):
        run_study(frame, "y", leave_out=["wen"])


@pytest.mark.parametrize(
    "name", ["userid", "用户ID", "学号", "住院号", "pid", "PassengerId", "index"]
)
def test_whole_numbers_that_name_the_rows_are_left_out(name):
    codes = np.arange(N) ** 2
    table = read(
        make_frame().assign(**{name: codes, "LIPID": codes, "uv_index": codes})
    )
    assert f"Left out as row identifiers: {name!r}." in table.notes


def test_rounding_does_not_make_a_constant_vary():
    assert "odd" not in read(make_frame().assign(odd=cycle(0.1 + 0.2, 0.3))).features


@pytest.mark.parametrize("kind", [float, Decimal])
def test_numbers_in_an_object_column_are_not_mistaken_for_text(kind):
    column = cycle(kind("1.125"), kind("2.375")).astype(object)
    assert set(read(make_frame().assign(odd=column)).features["odd"]) == {1.125, 2.375}


@pytest.mark.parametrize(
    "retype",
    [
        lambda day: day + 20240301,
        lambda day: day.astype(object),
        lambda day: day.astype(str),
        lambda day: (day + 1).map("2024年1月{}日".format),
        lambda day: (day + 1).map("2024/3/{} 9:00".format),
        lambda day: (day + 1).map("{}.3.2024".format),
        lambda day: (day + 1).map("3/{}/2024".format),
        lambda day: (day + 1).map("{} May 2024".format),
        lambda day: day.map(lambda k: f"{2020 + k // 4}Q{k % 4 + 1}"),
        lambda day: pd.Categorical.from_codes(day, [*"tsrqponmlkjihgfedcba"], True),
    ],
)
def test_times_of_other_types_keep_their_order(retype):
    frame = make_frame()
    other = read(frame.assign(day=retype(frame["day"])), time="day")
    np.testing.assert_array_equal(other.times, read(frame, time="day").times)


@pytest.mark.parametrize(
    ("column", "classes"),
    [
        (cycle("TRUE", "FALSE"), ("FALSE", "TRUE")),
        (cycle(True, False, None).astype("boolean"), (False, True)),
        (cycle(10, 9).astype("category").reindex(range(N - 1)), (9, 10)),
        (cycle("是", "否 "), ("否", "是")),
        (cycle(Decimal(1), Decimal(0)), (0.0, 1.0)),
    ],
)
def test_classes_are_sorted_and_spelled_as_in_the_table(column, classes):
    assert repr(read(make_frame().assign(y=column)).target.classes) == repr(classes)


def test_two_labels_that_look_like_numbers_are_classes():
    assert read(make_frame().assign(y=cycle(">50K", "<=50K"))).target.classes == (
        "<=50K",
        ">50K",
    )


@pytest.mark.parametrize(
    "spellings",
    [("Z\u00fcrich", "Zu\u0308rich"), ("St Gallen", "St\u00a0Gallen"), ("A1", "Ａ１")],
)
def test_spellings_that_look_the_same_are_one_label(spellings):
    table = read(make_frame().assign(town=cycle(*spellings, "Bern")))
    assert set(table.features["town"]) == {spellings[0], "Bern"}


def test_a_few_counts_that_add_up_are_not_taken_for_totals():
    assert (
        read(make_frame().assign(y=[1, 1, 2] + [0] * (N - 3)), kind="count").y.sum()
        == 4
    )


@pytest.mark.parametrize("time", [None, "day"])
@pytest.mark.parametrize("groups", [None, "unit"])
def test_folds_keep_groups_whole_and_time_in_order_at_both_levels(groups, time):
    table = read(make_frame(), groups, time)
    outer = make_splits(table, np.arange(N))
    inner = make_splits(table, outer[0][0])
    assert len(outer) == 5
    assert set(np.concatenate([np.concatenate(s) for s in inner])) <= set(outer[0][0])
    for training, validation in outer + inner:
        assert len(validation) and not set(training) & set(validation)
        if groups:
            assert not set(table.groups[training]) & set(table.groups[validation])
        if time:
            assert table.times[training].max() < table.times[validation].min()


def test_folds_share_out_a_rare_class():
    table = read(make_frame().assign(y=np.arange(N) < 10))
    assert [table.y[held].sum() for _, held in make_splits(table, np.arange(N))] == [
        2
    ] * 5
