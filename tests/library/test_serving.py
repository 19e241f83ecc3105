import json
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from snippets.serving import Feature, FrozenModel, load_model

SAMPLE = Path(__file__).parent / "fixtures" / "model-v1.json"
TEXT = SAMPLE.read_text(encoding="utf-8")
ROWS = [
    {"zone": "west", "楼层": 2, "area": 120, "extra": "ignored"},
    {"area": None, "楼层": 3, "zone": "east"},
    {"area": 100, "楼层": 1, "zone": "never seen"},
    {"area": 100, "楼层": 2, "zone": float("nan")},
]
EXPECTED = [10 + 4, 10 - 2 - 0.5 + 1 + 3, 10 - 1 - 1, 10 + 3]


@pytest.fixture
def model():
    return load_model(SAMPLE)


@pytest.mark.parametrize(
    "rows",
    [
        ROWS,
        pd.DataFrame(ROWS),
        pd.DataFrame(ROWS).to_dict("list"),
        pd.DataFrame(ROWS).convert_dtypes(),
        pd.DataFrame(ROWS, index=[7, 7, 2, 0]).astype({"zone": "category"}),
    ],
)
def test_the_stored_sample_predicts_from_every_form_of_input(model, rows):
    assert_allclose(model.predict(rows), EXPECTED)


def test_one_row_and_no_rows(model):
    assert_allclose(model.predict(ROWS[1]), EXPECTED[1:2])
    assert_allclose(model.predict(pd.DataFrame(ROWS).iloc[1]), EXPECTED[1:2])
    assert model.predict([]).shape == (0,)


def test_numpy_is_the_only_library_loaded():
    program = (
        "import sys; from snippets.serving import load_model;"
        f"print(load_model(sys.argv[1]).predict({ROWS[0]!a})[0]);"
        "print({'pandas', 'scipy', 'sklearn'} & set(sys.modules))"
    )
    output = subprocess.check_output([sys.executable, "-c", program, SAMPLE], text=True)
    assert output.split() == ["14.0", "set()"]


def test_probabilities_do_not_overflow(model):
    rows = {"area": [-1e9, 50, 1e9], "楼层": [2] * 3, "zone": ["west"] * 3}
    classifier = replace(model, classes=["no", "yes"])
    assert_allclose(classifier.predict_proba(rows), [[1, 0], [0.5, 0.5], [0, 1]])
    assert list(classifier.predict(rows)) == ["no", "no", "yes"]
    with pytest.raises(ValueError, match="no probabilities"):
        model.predict_proba(rows)


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ({"area": 1, "楼层": 1}, r"lacks columns .*\['zone'\]"),
        ([ROWS[0], {"zone": "east", "楼层": 1}], r"lacks columns .*\['area'\]"),
        (ROWS[0] | {"楼层": None}, "'楼层' is missing in row 0"),
        (ROWS[0] | {"area": "12 m²"}, "'area' must hold numbers"),
        (ROWS[0] | {"area": np.datetime64("2020")}, "'area' must hold numbers"),
        (ROWS[0] | {"area": np.inf}, "'area' holds a number that is not finite"),
        (ROWS[0] | {"zone": ["east", "west"]}, "'zone' must appear once"),
        (pd.DataFrame(ROWS)[["area", "area", "楼层", "zone"]], "'area' must appear"),
        (ROWS[0] | {"zone": {"name": "east"}}, "'zone' must hold categories"),
        (np.ones((2, 3)), "found by name"),
    ],
)
def test_bad_input_is_named(model, rows, message):
    with pytest.raises(ValueError, match=message):
        model.predict(rows)


@pytest.mark.parametrize(
    ("level", "cell"),
    [
        (3, "3"),
        (3.0, "3"),
        ("3", 3),
        ("3", 3.0),
        (True, "True"),
        ("A", "A "),
        ("A", "Ａ"),
    ],
)
def test_a_known_category_in_another_form_is_not_taken_for_a_new_one(level, cell):
    model = FrozenModel(0.0, [Feature("code", "one_of", [level], coefficient=1.0)])
    assert_allclose(model.predict({"code": [level, 7, "7"]}), [1, 0, 0])
    with pytest.raises(ValueError, match=f"'code' holds {cell!r}, .* as {level!r}"):
        model.predict({"code": cell})
    both = FrozenModel(0.0, [replace(model.features[0], levels=[level, cell])])
    assert_allclose(both.predict({"code": [level, cell]}), [1, 1])


def test_an_overflow_is_refused():
    model = FrozenModel(0.0, [Feature("x", coefficient=10.0)])
    for overflowing, x in [(model, 1e308), (replace(model, link="log"), 100)]:
        with pytest.raises(ValueError, match="Row 1 holds numbers too large"):
            overflowing.predict({"x": [1, x]})


def test_a_file_cut_anywhere_is_refused(tmp_path):
    whole = SAMPLE.read_bytes().rstrip()
    for length in range(len(whole)):
        (tmp_path / "cut.json").write_bytes(whole[:length])
        with pytest.raises(ValueError, match="cut.json: it is cut short"):
            load_model(tmp_path / "cut.json")


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"version": 1', '"version": 3', "version 3"),
        ('"version": 1', '"version": 2', r"lacks the fields \['bounds', 'link'\]"),
        ('"none_of"', '"days"', "that version 1 lacks"),
        ('"version": 1', '"version": true', "version True"),
        ("linear-model", "forest", "format"),
        (TEXT, "[]", "format"),
        ("10.0", "NaN", "intercept must be a finite"),
        ("4.0", "-Infinity", "coefficient of column 'area' must be a finite"),
        ("100.0", "1e999", "mean of column 'area' must be a finite"),
        ("90.0", '"90"', "if_missing of column 'area' must be a finite"),
        ("20.0", "0", "scale of column 'area' must be positive"),
        ('"scale": 20.0,', "", r"feature 0 lacks the fields \['scale'\]"),
        ('"scale": 20.0,', '"scale": 20.0, "log": true,', "unknown fields"),
        ('"none_of"', '"spline"', "kind 'spline'"),
        ('["east"]', '"east"', "levels of column 'zone' must be a list"),
        ('["east"]', "[NaN]", "levels of column 'zone' must be a finite"),
        ('["east"]', "[null]", "text, numbers or booleans"),
        ('"classes": null', '"classes": [1, 2, 3]', "two classes"),
    ],
)
def test_a_damaged_file_is_refused(tmp_path, old, new, message):
    (tmp_path / "bad.json").write_text(TEXT.replace(old, new), encoding="utf-8")
    with pytest.raises(ValueError, match=f"Cannot load bad.json: .*{message}"):
        load_model(tmp_path / "bad.json")


@pytest.mark.parametrize("features", [[], None, [1]])
def test_a_file_without_usable_features_is_refused(tmp_path, features):
    document = json.loads(TEXT) | {"features": features}
    (tmp_path / "bad.json").write_text(json.dumps(document))
    with pytest.raises(ValueError, match="Cannot load bad.json: .*feature"):
        load_model(tmp_path / "bad.json")
