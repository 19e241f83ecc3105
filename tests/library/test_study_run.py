"""Whole studies, from a messy table to predictions, a report and an export."""

import warnings

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.special import expit
from sklearn import config_context
from sklearn.linear_model import Lasso, LinearRegression
from sklearn.metrics import log_loss
from sklearn.preprocessing import StandardScaler

from snippets.serving import load_model
from snippets.study import run_study


def make_frame(seed=0, n=200):
    rng = np.random.default_rng(seed)
    length, twin = rng.normal(size=(2, n))
    frame = pd.DataFrame(
        {
            "length": 100 + 10 * length,
            "twin_a": twin + 0.05 * rng.normal(size=n),
            "twin_b": twin + 0.05 * rng.normal(size=n),
            "patchy": np.where(rng.random(n) < 0.2, np.nan, rng.normal(size=n)),
            "colour": rng.choice(["red", "green", "blue ", None], n),
            "zone": pd.Categorical(rng.choice([1, 2, 3], n)),
            "flag": rng.random(n) < 0.5,
            "site": rng.choice(list("abcdefghijkl"), n),
        }
    )
    effects = 3 * (frame["colour"] == "blue ") + 2 * (frame["zone"] == 2)
    effects += 2 * frame["patchy"].isna()
    return frame.assign(y=3 * length + 2 * twin + effects + 0.3 * rng.normal(size=n))


@pytest.fixture(scope="module")
def study():
    return run_study(make_frame(), "y", "site")


@pytest.fixture(scope="module")
def classifier():
    frame = make_frame()
    return run_study(frame.assign(y=np.where(frame["y"] > 2, "yes", "no")), "y", "site")


@settings(derandomize=True, deadline=None, database=None, max_examples=4)
@given(st.integers(0, 999), st.floats(1e-6, 1e6), st.floats(1e-3, 1e3))
def test_order_units_and_empty_rows_do_not_change_the_result(study, seed, unit, y_unit):
    def convert(frame):
        return frame.assign(length=unit * (frame["length"] - 32), y=y_unit * frame["y"])

    frame = convert(make_frame()).reindex(range(205)).sample(frac=1, random_state=seed)
    other = run_study(frame.sample(frac=1, axis=1, random_state=seed), "y", "site")
    assert (other.chosen, other.notes) == (study.chosen, study.notes)
    assert other.alphas == pytest.approx(study.alphas)
    np.testing.assert_allclose(
        other.comparison["RMSE"] / y_unit, study.comparison["RMSE"]
    )
    pd.testing.assert_frame_equal(other.stability.selected, study.stability.selected)
    new = make_frame(1)
    np.testing.assert_allclose(
        other.predict_interval(convert(new)) / y_unit,
        study.predict_interval(new),
        atol=1e-6,
    )


def test_planted_effects_come_back_in_original_units(study):
    per_unit = study.coefficients["per_unit"]
    frame = make_frame().drop(columns="site")
    X = pd.get_dummies(frame.drop(columns="y"), dummy_na=True)
    X = X.assign(gap=X["patchy"].isna()).fillna(X["patchy"].mean())
    # With this little noise, the tuned penalty is all but least squares.
    reference = LinearRegression().fit(X, frame["y"])
    expected = pd.Series(reference.coef_, X.columns)
    assert per_unit["length"] == pytest.approx(0.3, abs=0.02)
    assert per_unit["patchy is missing"] == pytest.approx(expected["gap"], abs=0.05)
    assert per_unit["colour = blue"] - per_unit["colour = red"] == pytest.approx(
        expected["colour_blue "] - expected["colour_red"], abs=0.05
    )
    np.testing.assert_allclose(study.predict(frame), reference.predict(X), atol=0.1)
    assert study.comparison.loc["Constant", "Verdict"] == "worse"
    assert study.comparison.loc["No penalty", "Verdict"] != "worse"


def test_stability_counts_a_category_once_and_twins_as_a_block(study):
    assert set(study.stability.by_feature.index) == set(make_frame()) - {"y", "site"}
    blocks = study.stability.by_block.set_index("members")["frequency"]
    assert blocks[("twin_a", "twin_b")] > 0.9
    assert study.stability.by_feature["flag"] < 0.2


def test_the_lasso_path_is_scikit_learns_on_standardized_data():
    frame = make_frame()[["length", "twin_a", "flag", "y"]]
    study = run_study(frame, "y")
    path, alpha = study.paths["Lasso"], study.alphas["Lasso"]
    Z = StandardScaler().fit_transform(frame[[*path.columns, "y"]])
    expected = Lasso(alpha).fit(Z[:, :-1], Z[:, -1]).coef_ * frame["y"].std(ddof=0)
    np.testing.assert_allclose(path.loc[alpha], expected, atol=1e-2)
    assert study.curves["Lasso"].idxmin() == alpha


def test_pure_noise_is_called_noise():
    frame = pd.DataFrame(np.random.default_rng(0).normal(size=(60, 55)))
    study = run_study(frame, 0)
    assert "No model clearly beats a constant" in study.summary
    assert study.comparison.loc["No penalty", "Verdict"] == "worse"
    assert study.error > 0.9 * frame[0].std()
    assert "No model clearly" in study._repr_html_()


def test_time_exposes_a_relation_that_does_not_last():
    rng = np.random.default_rng(0)
    x, days = rng.normal(size=200), pd.date_range("2024-01-01", periods=200)
    frame = pd.DataFrame(
        {"x": x, "y": np.linspace(0, 4, 200) * x + rng.normal(0, 0.1, 200)}
    )
    timed = run_study(frame.assign(day=days.astype(str)), "y", time="day")
    assert timed.error > 1.2 * run_study(frame, "y").error
    assert "later rows" in timed.summary


def test_probabilities_are_of_the_second_class_and_as_good_as_reported(classifier):
    new = make_frame(1, 2000)
    assert classifier.classes == ("no", "yes")
    true_error = log_loss(new["y"] > 2, classifier.predict(new))
    assert true_error == pytest.approx(classifier.error, abs=0.08)
    assert true_error < 0.3
    with pytest.raises(ValueError, match="two classes"):
        classifier.predict_interval(new)


def test_the_export_predicts_the_same_from_the_raw_table(study, classifier, tmp_path):
    new = make_frame(1)
    study.export(tmp_path / "number.json")
    model = load_model(tmp_path / "number.json")
    high = model.predict(new) + model.metadata["margin_90"]
    np.testing.assert_allclose(high, study.predict_interval(new)[:, 1])
    classifier.export(tmp_path / "class.json")
    model = load_model(tmp_path / "class.json")
    np.testing.assert_allclose(
        expit(model.decision_function(new)), classifier.predict(new)
    )
    assert model.classes == ["no", "yes"]


def test_the_export_takes_blank_labels_for_gaps_as_the_study_does(tmp_path):
    frame = make_frame(n=60)[["length", "colour", "y"]].fillna({"colour": " "})
    frame["y"] += 5 * (frame["colour"] == " ")
    study = run_study(frame, "y")
    study.export(tmp_path / "model.json")
    new = pd.concat([frame, frame.assign(colour=None)])
    served = load_model(tmp_path / "model.json").predict(new)
    np.testing.assert_allclose(served, study.predict(new))


@pytest.mark.parametrize("column", ["colour", "flag_text"])
def test_a_study_and_its_export_agree_on_every_cell_or_both_complain(tmp_path, column):
    frame = make_frame(n=80)
    frame = frame.assign(flag_text=np.where(frame["colour"] == "blue ", "red", "green"))
    frame = frame[["length", column, "y"]]
    study = run_study(frame, "y")
    study.export(tmp_path / "model.json")
    model = load_model(tmp_path / "model.json")
    assert model.version == 1
    for cell in ["red", "Red", "new", "", None, 3]:
        new = frame.assign(**{column: cell, "length": ["99.5", "NA"] * 40})
        with warnings.catch_warnings(action="ignore"):
            np.testing.assert_array_equal(study.predict(new), model.predict(new))
    blanks = [("\u00a0", None)] * (column == "colour")
    for cell, meant in [("red ", "red"), ("ｒｅｄ", "red"), *blanks]:
        with pytest.raises(ValueError, match="spelling used in training"):
            model.predict(frame.assign(**{column: cell}))
        with pytest.warns(UserWarning, match="exported model would refuse"):
            mended = study.predict(frame.assign(**{column: cell}))
        np.testing.assert_allclose(
            mended, model.predict(frame.assign(**{column: meant}))
        )


def test_gap_codes_are_gaps_in_training_and_in_service(tmp_path):
    frame = make_frame()[["length", "twin_a", "y"]]
    codes = np.resize([-999, -998, *[np.nan] * 18], 200)
    coded = frame.assign(twin_a=np.where(np.isnan(codes), frame["twin_a"], codes))
    gappy = frame.assign(twin_a=frame["twin_a"].where(np.isnan(codes)))
    study, clean = run_study(coded, "y"), run_study(gappy, "y")
    assert study.error == pytest.approx(clean.error)
    study.export(tmp_path / "model.json")
    served = load_model(tmp_path / "model.json")
    np.testing.assert_allclose(served.predict(coded), clean.predict(gappy))


def test_a_far_value_that_the_target_follows_is_kept():
    frame = make_frame()[["length", "y"]]
    frame.loc[0] = [1000, 270]
    assert run_study(frame, "y").predict(frame[:1]) == pytest.approx(270, rel=0.02)


def test_a_curved_effect_is_named():
    frame = make_frame()[["length", "twin_a", "y"]]
    assert not run_study(frame, "y").notes
    curved = frame.assign(y=frame["y"] + 3 * frame["twin_a"] ** 2)
    assert run_study(curved, "y").notes[-1].endswith("a category: 'twin_a'.")


def test_a_first_gap_in_a_category_gets_the_average_of_its_labels(study):
    frame = make_frame()
    gaps = frame.assign(zone=frame["zone"].mask(frame.index > 0))
    each = [study.predict(frame.assign(zone=zone)) for zone in (1, 2, 3)]
    expected = np.average(each, axis=0, weights=np.bincount(frame["zone"])[1:])
    np.testing.assert_allclose(study.predict(gaps)[1:], expected[1:])


def test_new_rows_may_differ_in_order_type_and_number(study):
    new = make_frame(1)
    retyped = new.astype({"zone": float, "flag": str, "length": str}).iloc[:, ::-1]
    np.testing.assert_allclose(study.predict(retyped), study.predict(new))
    np.testing.assert_allclose(study.predict(new.iloc[[3]]), study.predict(new)[[3]])
    assert study.predict_interval(new.head(0)).shape == (0, 2)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda f: f.drop(columns="zone"), "lack 'zone'"),
        (lambda f: f.assign(length="1,5"), "'length' looks like numbers"),
        (lambda f: f.assign(length=np.inf), "'length' is infinite"),
        (lambda f: f.assign(length=pd.Timestamp("2024-01-01")), "'length' holds dates"),
        (
            lambda f: f.rename(columns={"site": "zone"}),
            "Duplicate column names: 'zone'",
        ),
    ],
)
def test_bad_new_rows_are_refused(study, change, message):
    with pytest.raises(ValueError, match=message):
        study.predict(change(make_frame(1)))


@pytest.mark.parametrize(
    ("values", "message"),
    [
        ({"colour": "Red"}, "'colour' holds 'Red', a label that training never saw"),
        ({"length": 1000.0}, "'length' holds 1000.0, far outside"),
        ({"length": None}, "'length' is empty"),
    ],
)
def test_doubtful_new_rows_are_predicted_with_a_warning(study, values, message):
    with pytest.warns(UserWarning, match=message):
        assert np.isfinite(study.predict(make_frame(1).assign(**values))).all()


def test_a_study_repeats_exactly_whatever_scikit_learn_is_set_to(study):
    with config_context(transform_output="pandas"):
        again = run_study(make_frame(), "y", "site")
    for part in ("comparison", "coefficients"):
        pd.testing.assert_frame_equal(
            getattr(again, part), getattr(study, part), check_exact=True
        )


def test_order_and_units_do_not_change_a_classifier(classifier):
    frame = make_frame().sample(frac=1, random_state=0).iloc[:, ::-1]
    frame = frame.assign(y=np.where(frame["y"] > 2, "yes", "no"))
    other = run_study(frame.assign(length=frame["length"] / 25.4), "y", "site")
    pd.testing.assert_frame_equal(other.comparison, classifier.comparison, rtol=1e-4)


def test_the_units_of_a_column_that_is_constant_in_most_folds_do_not_matter():
    frame = make_frame(n=60)[["length", "y"]].assign(rare=0.1)
    frame.loc[[0, 1, 2], "rare"] = [0.7, np.nan, np.nan]
    small = run_study(frame, "y")
    large = run_study(frame.assign(rare=frame["rare"] * 1e12 / 3), "y")
    pd.testing.assert_frame_equal(small.comparison, large.comparison, rtol=1e-6)


def test_too_few_held_out_rows_give_no_interval_but_still_an_export(tmp_path):
    frame = make_frame(n=25)[["length", "y"]].assign(
        site=np.arange(25) % 5, day=np.arange(25)
    )
    study = run_study(frame, "y", "site", "day")
    with pytest.raises(ValueError, match="too few for coverage"):
        study.predict_interval(frame)
    study.export(tmp_path / "model.json")
    assert "margin_90" not in load_model(tmp_path / "model.json").metadata
