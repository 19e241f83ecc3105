"""Products, curves, links and classes in a file, against scikit-learn's predictions."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy.special import expit, logit
from sklearn import preprocessing as steps
from sklearn.compose import TransformedTargetRegressor, make_column_transformer
from sklearn.impute import SimpleImputer
from sklearn.linear_model import (
    GammaRegressor,
    Lasso,
    LogisticRegression,
    PoissonRegressor,
    Ridge,
)
from sklearn.pipeline import make_pipeline
from sksurv.linear_model import CoxnetSurvivalAnalysis, CoxPHSurvivalAnalysis
from sksurv.util import Surv

from snippets.export import export_model, freeze
from snippets.glm import ElasticNetGLM
from snippets.search import PathSearchCV
from snippets.serving import Feature, FrozenModel, load_model
from snippets.units import original_units

SAMPLE = Path(__file__).parent / "fixtures" / "model-v2.json"
RNG = np.random.default_rng(0)
X = pd.DataFrame(RNG.uniform(1, 3, (80, 3)) * [1, 10, 0.1], columns=list("abc"))
Y = np.exp(X["a"] - X["b"] / 20 + RNG.normal(0, 0.2, 80))
# The training rows lie on the knots, and the others reach beyond them.
NEW = pd.concat([X, X / 2, X * 1.5])


@pytest.fixture
def ship(tmp_path):
    def ship(model, version, **options):
        export_model(model, tmp_path / "model.json", **options)
        assert json.loads((tmp_path / "model.json").read_bytes())["version"] == version
        return load_model(tmp_path / "model.json")

    return ship


@pytest.mark.parametrize(
    ("prepare", "version"),
    [
        ([steps.RobustScaler(unit_variance=True)], 1),
        ([steps.RobustScaler(with_centering=False, with_scaling=False)], 1),
        ([steps.MinMaxScaler((-2, 5)), steps.MaxAbsScaler()], 1),
        ([steps.PolynomialFeatures(1, include_bias=False)], 1),
        ([steps.StandardScaler(), steps.MinMaxScaler((-2, 5), clip=True)], 2),
        ([steps.MaxAbsScaler(clip=True)], 2),
        ([steps.PolynomialFeatures(3), steps.StandardScaler()], 2),
        ([steps.StandardScaler(), steps.PolynomialFeatures(interaction_only=True)], 2),
        ([steps.SplineTransformer(3), steps.PolynomialFeatures((2, 2))], 2),
        *(
            ([steps.MaxAbsScaler(), steps.FunctionTransformer(function)], 2)
            for function in (np.log, np.log1p, np.log2, np.log10, np.sqrt, np.square)
        ),
    ],
)
def test_steps_ship_in_the_lowest_version_that_holds_them(ship, prepare, version):
    model = make_pipeline(*prepare, Ridge()).fit(X, Y)
    assert_allclose(ship(model, version).predict(NEW), model.predict(NEW), atol=1e-9)


@pytest.mark.parametrize("beyond", ["constant", "linear", "continue", "periodic"])
@pytest.mark.parametrize("degree", [1, 2, 3])
@pytest.mark.parametrize(("knots", "bias"), [("uniform", True), ("quantile", False)])
def test_splines(ship, beyond, degree, knots, bias):
    splines = steps.SplineTransformer(
        5, degree, knots=knots, extrapolation=beyond, include_bias=bias
    )
    model = make_pipeline(steps.StandardScaler(), splines, Ridge()).fit(X, Y)
    if (degree, beyond) == (1, "linear"):
        with pytest.raises(ValueError, match="degree=1 and extrapolation='linear'"):
            freeze(model)
    else:
        assert_allclose(ship(model, 2).predict(NEW), model.predict(NEW), atol=1e-9)


def test_gaps_pass_through_a_logarithm_to_the_imputer_and_into_products(ship):
    table = X.mask(RNG.random(X.shape) < 0.2).assign(zone=RNG.choice(list("xy"), 80))
    logs = make_pipeline(
        steps.FunctionTransformer(np.log1p), SimpleImputer(add_indicator=True)
    )
    prepare = make_column_transformer(
        (logs, ["a", "b"]),
        (steps.SplineTransformer(handle_missing="zeros"), ["c"]),
        (steps.OneHotEncoder(), ["zone"]),
    )
    model = make_pipeline(prepare, steps.PolynomialFeatures(), Ridge()).fit(table, Y)
    served = ship(model, 2)
    assert_allclose(served.predict(table), model.predict(table))
    with pytest.raises(ValueError, match=r"'log1p\(a\)' is undefined in row 0"):
        served.predict(table.assign(a=-2))


def transformed(*functions, **options):
    names = dict(zip(["func", "inverse_func"], functions))
    return TransformedTargetRegressor(Lasso(0.01), **names, **options)


@pytest.mark.parametrize(
    ("last", "version"),
    [
        (Ridge(), 1),
        (PoissonRegressor(), 2),
        (GammaRegressor(), 2),
        (ElasticNetGLM(0.01, family="poisson"), 2),
        (ElasticNetGLM(1e6, family="gamma"), 2),
        (transformed(np.log, np.exp), 2),
        (transformed(np.log1p, np.expm1), 2),
        (transformed(np.sqrt, np.square), 2),
        (transformed(np.log10, lambda z: 10**z), 2),
        (transformed(transformer=steps.StandardScaler()), 1),
    ],
)
@pytest.mark.parametrize("unit", [1e-6, 1, 1e13])
@pytest.mark.filterwarnings("ignore:.*(inverse of each other|converge|overflow)")
def test_links_and_transformed_targets(ship, last, version, unit):
    model = make_pipeline(steps.StandardScaler(), last).fit(X, unit * Y)
    assert_allclose(ship(model, version).predict(NEW), model.predict(NEW), 1e-8)


@pytest.mark.parametrize(
    "last", [ElasticNetGLM(0.01, family="binomial"), transformed(logit, expit)]
)
def test_proportions(ship, last):
    model = last.fit(X, Y / (1 + Y))
    assert_allclose(ship(model, 2).predict(NEW), model.predict(NEW))


def test_a_search_around_a_transformed_pipeline(ship):
    inner = make_pipeline(steps.StandardScaler(), Ridge())
    outer = TransformedTargetRegressor(inner, func=np.log, inverse_func=np.exp)
    model = PathSearchCV(outer).fit(X, Y)
    assert_allclose(ship(model, 2).predict(NEW), model.predict(NEW))


@pytest.mark.parametrize(
    "last",
    [
        transformed(transformer=steps.QuantileTransformer(n_quantiles=20)),
        transformed(np.cbrt, lambda z: z**3),
        transformed(np.log, lambda z: np.exp(z.clip(max=20))),
        transformed(np.positive, lambda z: z.clip(max=5000)),
        transformed(np.positive, lambda z: z.round(2), check_inverse=False),
    ],
)
def test_other_transforms_are_refused(last):
    with pytest.raises(ValueError, match="target's transform is not supported"):
        freeze(last.fit(X, Y))


@pytest.mark.parametrize(("family", "version"), [("poisson", 2), ("gaussian", 1)])
def test_an_offset_is_a_column_that_must_be_named(ship, family, version):
    model = ElasticNetGLM(0.01, family=family).fit(X, Y, offset=np.log(X["b"]))
    served = ship(model, version, offset="log_years")
    assert_allclose(
        served.predict(NEW.assign(log_years=NEW["c"])), model.predict(NEW, NEW["c"])
    )
    with pytest.raises(ValueError, match="offset= must name a column"):
        freeze(model)


def test_several_classes(ship):
    labels = pd.qcut(Y, 3, ["low", "mid", "high"]).astype(str)
    model = make_pipeline(steps.StandardScaler(), LogisticRegression()).fit(X, labels)
    served = ship(model, 2)
    assert_allclose(served.predict_proba(NEW), model.predict_proba(NEW))
    assert list(served.predict(NEW)) == list(model.predict(NEW))
    table, intercepts = original_units(model)
    by_hand = X @ table.pivot(columns="class", values="per_unit") + intercepts
    assert_allclose(by_hand, model.decision_function(X))


@pytest.mark.parametrize("cox", [CoxnetSurvivalAnalysis(), CoxPHSurvivalAnalysis(1)])
def test_a_cox_risk_score_fits_version_1(ship, cox):
    model = make_pipeline(steps.MinMaxScaler(), cox)
    model.fit(X, Surv.from_arrays(np.arange(80) % 4 > 0, Y))
    assert_allclose(ship(model, 1).predict(NEW), model.predict(NEW))


def test_names_say_when_a_product_is_of_scaled_columns():
    products = steps.PolynomialFeatures(include_bias=False)
    model = make_pipeline(steps.StandardScaler(), products, Ridge())
    table, _ = original_units(model.fit(X[["a", "b"]], Y))
    assert list(table.index[1:4]) == ["b", "scaled a^2", "scaled a × scaled b"]
    assert list(table["column"][1:4]) == ["b", "a", "a, b"]


def test_the_stored_sample_predicts_as_its_description_says():
    rows = {
        "day": ["1970-01-03", "1970年1月2日 12:00"],
        "x": [-999, 3],
        "years": [2, 1e9],
    }
    expected = [2 * np.exp(0.5 + 0.2 - 1 + 0.25 * 1 * 1), 1000]
    assert_allclose(load_model(SAMPLE).predict(rows), expected)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"link": "log"', '"link": "probit"', "link 'probit'"),
        ("1000.0", "-1", "wrong order"),
        ("1000.0", "NaN", "bound must be a finite"),
        ('"kind": "within"', '"kind": "power"', "wrong inputs or parameters"),
        ('"kind": "days"', '"kind": "log"', "wrong inputs or parameters"),
        ('"intercept": 0.5', '"intercept": [0.5, 1]', "must be one number"),
        ('"classes": null', '"classes": [0, 1]', "neither a link nor bounds"),
        ('"version": 2', '"version": 1', "unknown fields"),
    ],
)
def test_a_damaged_file_is_refused(tmp_path, old, new, message):
    (tmp_path / "bad.json").write_text(SAMPLE.read_text().replace(old, new))
    with pytest.raises(ValueError, match=message):
        load_model(tmp_path / "bad.json")


@pytest.mark.parametrize(
    "cells",
    [
        pd.to_datetime(["2024-03-01"]).as_unit("ns"),
        pd.to_datetime(["2024-03-01 08:00+08:00"]),
        pd.period_range("2024-03", periods=1, freq="M"),
        [pd.Timestamp("2024-03-01").date()],
        *(
            [cell]
            for cell in ("2024-03", "2024/3/1 0:00", "2024年3月", 20240301, 202403.0)
        ),
    ],
)
def test_dates_in_any_form_with_the_year_first(cells):
    model = FrozenModel(0.0, [Feature("day", "days", coefficient=1.0)])
    days = (pd.Timestamp("2024-03-01") - pd.Timestamp("1970-01-01")).days
    assert model.predict(pd.DataFrame({"day": cells})) == days
    with pytest.raises(ValueError, match="'day' must hold dates"):
        model.predict({"day": "01/03/2024"})
