import json
import os
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.compose import make_column_selector, make_column_transformer
from sklearn.exceptions import NotFittedError
from sklearn.feature_selection import SelectKBest, f_regression
from sklearn.impute import MissingIndicator, SimpleImputer
from sklearn.linear_model import (
    ElasticNet,
    Lasso,
    LinearRegression,
    LogisticRegression,
    Ridge,
    RidgeClassifier,
    RidgeCV,
    SGDClassifier,
)
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import (
    FunctionTransformer,
    Normalizer,
    OneHotEncoder,
    StandardScaler,
)
from sklearn.tree import DecisionTreeRegressor

from snippets.export import export_model, freeze
from snippets.group_lasso import GroupLasso
from snippets.penalties import AdaptiveLasso, RelaxedLasso
from snippets.search import PathSearchCV
from snippets.serving import load_model

NUMBERS = ["area", "年龄"]


def make_table(seed=0, n=80, gaps=0.15, zones=("east", "west", "north", "bay")):
    rng = np.random.default_rng(seed)
    X = pd.DataFrame(
        {
            "area": rng.normal(100, 30, n),
            "年龄": rng.normal(2000, 5, n),
            "zone": rng.choice(zones, n, p=[0.45, 0.35, 0.1, 0.1]),
            "floors": rng.integers(1, 4, n).astype(float),
        }
    )
    y = X["area"] / 30 + (X["zone"] == "east") + rng.normal(size=n)
    return X.mask(rng.random(X.shape) < gaps).assign(lift=rng.random(n) < 0.5), y


def make_model(final, numbers=None, categories=None):
    numbers = numbers or [SimpleImputer(add_indicator=True), StandardScaler()]
    categories = categories or [OneHotEncoder(handle_unknown="ignore")]
    columns = make_column_transformer(
        (make_pipeline(*numbers), NUMBERS),
        (make_pipeline(*categories), ["zone", "floors"]),
        remainder="passthrough",
    )
    return make_pipeline(columns, final)


@pytest.mark.filterwarnings("ignore:Found unknown categories")
@settings(derandomize=True, deadline=None, database=None, max_examples=60)
@given(
    seed=st.integers(0, 1000),
    gaps=st.sampled_from([0, 0.05, 0.3]),
    scale_first=st.booleans(),
    with_mean=st.booleans(),
    strategy=st.sampled_from(["mean", "median", "constant"]),
    fill=st.sampled_from([None, "most_frequent", "constant"]),
    drop=st.sampled_from([None, "first", "if_binary"]),
    unknown=st.sampled_from(["ignore", "infrequent_if_exist"]),
    min_frequency=st.sampled_from([None, 12, 30]),
)
def test_any_supported_pipeline_predicts_as_scikit_learn(
    seed, gaps, scale_first, with_mean, strategy, fill, drop, unknown, min_frequency
):
    numbers = [
        SimpleImputer(strategy=strategy, add_indicator=True),
        StandardScaler(with_mean=with_mean),
    ]
    encoder = OneHotEncoder(
        drop=drop,
        handle_unknown=unknown,
        min_frequency=min_frequency,
        sparse_output=False,
    )
    imputer = [SimpleImputer(strategy=fill)] if fill == "most_frequent" else []
    model = make_model(
        make_pipeline(StandardScaler(), Ridge()),
        numbers[::-1] if scale_first else numbers,
        [*imputer, encoder],
    )
    if fill == "constant":
        model[0].transformers[1:] = [
            ("text", make_pipeline(SimpleImputer(strategy=fill), encoder), ["zone"]),
            ("unused", "drop", ["floors"]),
        ]
    model.fit(*make_table(seed, gaps=gaps))
    new, _ = make_table(seed + 1, zones=("east", "west", "bay", "never seen"))
    assert_allclose(freeze(model).predict(new), model.predict(new), atol=1e-9)


@pytest.mark.parametrize(
    "final", [LinearRegression(), RidgeCV(), Lasso(0.05), ElasticNet(0.05), Lasso(99)]
)
def test_regression_survives_the_file(final, tmp_path):
    X, y = make_table()
    model = make_model(final).fit(X, y)
    export_model(model, tmp_path / "model.json", metadata={"rmse": 1.5})
    loaded = load_model(tmp_path / "model.json")
    assert_allclose(loaded.predict(X[X.columns[::-1]]), model.predict(X), atol=1e-10)
    assert loaded.features == freeze(model).features
    assert loaded.metadata["rmse"] == 1.5


@pytest.mark.parametrize("classes", [["no", "是"], [False, True], [3, 7]])
def test_classification_survives_the_file(classes, tmp_path):
    X, y = make_table()
    labels = np.array(classes)[(y > y.median()).astype(int)]
    model = make_model(LogisticRegression()).fit(X, labels)
    export_model(model, tmp_path / "model.json")
    loaded = load_model(tmp_path / "model.json")
    assert_allclose(loaded.predict_proba(X), model.predict_proba(X), atol=1e-12)
    assert_array_equal(loaded.predict(X), model.predict(X))


@pytest.mark.parametrize(
    "columns",
    [
        [1, 0],
        slice(0, 2),
        slice("area", "年龄"),
        [True, True, False, False, False],
        make_column_selector(dtype_include=float),
    ],
)
@pytest.mark.parametrize("output", ["default", "pandas"])
def test_every_way_to_choose_columns(columns, output):
    X, y = make_table()
    branches = make_column_transformer(
        (SimpleImputer(), columns), (MissingIndicator(), columns), (OneHotEncoder(), [])
    )
    model = make_pipeline(branches, "passthrough", SelectKBest(f_regression, k=3))
    model = make_pipeline(model, Ridge()).set_output(transform=output).fit(X, y)
    assert_allclose(freeze(model).predict(X), model.predict(X))


@pytest.mark.filterwarnings("ignore:Skipping features without any observed values")
@pytest.mark.parametrize("keep", [False, True])
def test_a_column_that_was_entirely_empty(keep):
    X, y = make_table()
    imputer = SimpleImputer(keep_empty_features=keep, add_indicator=True)
    model = make_model(Ridge(), [imputer]).fit(X.assign(area=np.nan), y)
    assert_allclose(freeze(model).predict(X), model.predict(X))


def test_a_search_exports_its_winner():
    X, y = make_table()
    search = GridSearchCV(make_model(Ridge()), {"ridge__alpha": [1, 30]}, cv=2)
    assert_allclose(freeze(search.fit(X, y)).predict(X), search.predict(X))


@pytest.mark.parametrize(
    "model",
    [
        make_pipeline(StandardScaler(), AdaptiveLasso(0.01)),
        make_pipeline(StandardScaler(), RelaxedLasso(0.01)),
        make_pipeline(StandardScaler(), GroupLasso(alpha=0.01)),
        PathSearchCV(make_pipeline(StandardScaler(), Lasso())),
    ],
)
def test_the_books_own_estimators_can_be_frozen(model):
    X, y = make_table(gaps=0)
    model.fit(X[NUMBERS], y)
    assert_allclose(freeze(model).predict(X), model.predict(X[NUMBERS]))


def test_the_writer_still_writes_the_stored_sample(tmp_path):
    sample = Path(__file__).parent / "fixtures" / "model-v1.json"
    export_model(load_model(sample), tmp_path / "copy.json")
    written = (tmp_path / "copy.json").read_bytes()
    assert json.loads(written) == json.loads(sample.read_bytes())


def test_columns_may_be_renamed_but_not_swapped():
    model = Ridge().fit(pd.DataFrame(np.eye(2), columns=["a", "b"]), [0, 1])
    assert freeze(model, ["a", "c"]).columns == ["a", "c"]
    with pytest.raises(ValueError, match="order used in fitting"):
        freeze(model, ["b", "a"])


@pytest.mark.parametrize("unit", ["us", "ns"])
def test_dates_as_categories_are_refused(unit):
    X = pd.DataFrame({"day": ["2020-01-01", "2020-01-02"]}, dtype=f"datetime64[{unit}]")
    with pytest.raises(ValueError, match="'day' must be text, numbers or booleans"):
        freeze(make_pipeline(OneHotEncoder(), Ridge()).fit(X, [0, 1]))


def test_metadata_may_hold_numpy_numbers_but_no_other_objects(tmp_path):
    path, model = tmp_path / "model.json", Ridge().fit(np.eye(2), [0, 1])
    export_model(model, path, metadata={"rows": np.int64(2), "r2": np.float32(0.5)})
    assert load_model(path).metadata.items() >= {"rows": 2, "r2": 0.5}.items()
    with pytest.raises(ValueError, match=r"plain JSON: it holds Ridge\(\)"):
        export_model(model, path, metadata={"model": model})


def test_a_replaced_file_keeps_its_permissions(tmp_path):
    path = tmp_path / "model.json"
    path.touch(0o600)
    before = path.stat().st_mode
    export_model(Ridge().fit(np.eye(2), [0, 1]), path)
    assert path.stat().st_mode == before


def test_an_array_gets_default_or_given_names():
    model = Ridge().fit(np.eye(2), [0, 1])
    assert freeze(model).columns == ["x0", "x1"]
    assert freeze(model, ["a", "b"]).columns == ["a", "b"]
    for names in (["a"], ["a", "a"]):
        with pytest.raises(ValueError, match="2 different names"):
            freeze(model, names)


@pytest.mark.parametrize(
    ("steps", "message"),
    [
        ([Normalizer(), Ridge()], "Normalizer"),
        ([FunctionTransformer(np.abs), Ridge()], "FunctionTransformer"),
        ([SimpleImputer(missing_values=-1), Ridge()], "missing_values=-1"),
        ([StandardScaler(), OneHotEncoder(), Ridge()], "OneHotEncoder"),
        ([SimpleImputer(), MissingIndicator(features="all"), Ridge()], "filled"),
        ([DecisionTreeRegressor()], "DecisionTreeRegressor"),
        ([RidgeClassifier()], "RidgeClassifier"),
        (
            [StandardScaler(), SGDClassifier("modified_huber", alpha=1, tol=None)],
            "SGDClassifier",
        ),
    ],
)
def test_an_unsupported_step_is_refused_by_name(steps, message):
    X, y = make_table(gaps=0)
    model = make_pipeline(*steps).fit(X[NUMBERS], (y > y.median()).astype(int))
    with pytest.raises(ValueError, match=message):
        freeze(model)


def test_several_outputs_and_unfitted_models_are_refused():
    with pytest.raises(ValueError, match="SGDClassifier"):  # one class against the rest
        freeze(SGDClassifier("log_loss", alpha=1, tol=None).fit(np.eye(3), [0, 1, 2]))
    with pytest.raises(ValueError, match="one target"):
        freeze(Ridge().fit(np.eye(3), np.eye(3)))
    with pytest.raises(NotFittedError):
        freeze(make_model(Ridge()))


def test_two_spellings_of_a_gap_are_refused():
    X = pd.DataFrame({"zone": ["a", None, np.nan]}, dtype=object)
    with pytest.raises(ValueError, match="'zone' has None"):
        freeze(make_pipeline(OneHotEncoder(), Ridge()).fit(X, [1, 2, 3]))


def test_a_failed_write_leaves_the_old_file_and_nothing_else(tmp_path, monkeypatch):
    def full_disk(descriptor):
        raise OSError("No space left on device")

    path, model = tmp_path / "model.json", Ridge().fit(np.eye(2), [0, 1])
    export_model(model, path, metadata={"release": 1})
    with pytest.raises(ValueError, match="metadata must be plain JSON"):
        export_model(model, path, metadata={"release": np.nan})
    monkeypatch.setattr(os, "fsync", full_disk)
    with pytest.raises(OSError, match="No space"):
        export_model(model, path, metadata={"release": 2})
    assert list(tmp_path.iterdir()) == [path]
    assert json.loads(path.read_text())["metadata"]["release"] == 1


def test_a_symbolic_link_stays_and_its_target_is_replaced(tmp_path):
    target, link = tmp_path / "release.json", tmp_path / "current.json"
    target.write_text("old")
    link.symlink_to(target.name)
    export_model(Ridge().fit(np.eye(2), [0, 1]), link)
    assert link.is_symlink()
    assert load_model(target).columns == ["x0", "x1"]


def test_a_missing_folder_is_named(tmp_path):
    with pytest.raises(FileNotFoundError, match="nowhere does not exist"):
        export_model(Ridge().fit(np.eye(2), [0, 1]), tmp_path / "nowhere" / "m.json")


def test_a_sparsified_model_exports():
    X = np.random.default_rng(0).normal(size=(100, 4))
    model = LogisticRegression().fit(X, X[:, 0] > 0).sparsify()
    decisions = freeze(model).decision_function(pd.DataFrame(X).add_prefix("x"))
    np.testing.assert_allclose(decisions, model.decision_function(X))
