"""Counts, amounts, classes and survival times, against independent references."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy.special import expit
from sklearn.linear_model import LinearRegression, LogisticRegression, PoissonRegressor
from sklearn.metrics import log_loss, roc_auc_score
from sksurv.linear_model import CoxnetSurvivalAnalysis, CoxPHSurvivalAnalysis
from sksurv.metrics import concordance_index_censored
from sksurv.util import Surv

from snippets.serving import load_model
from snippets.study import run_study
from snippets.study.fit.families import Survival
from snippets.study.fit.measures import _concordance, measure
from snippets.study.fit.sampling import Sample
from snippets.study.table.reading import read_table
from snippets.study.table.roles import Roles

RNG = np.random.default_rng(0)
N = 600
X = pd.DataFrame(RNG.normal(size=(N, 3)), columns=list("abc"))
NOISE, UNIFORM = RNG.normal(size=N), RNG.random(N)
YEARS = RNG.uniform(0.2, 5, N)
COUNTS = RNG.poisson(YEARS * np.exp(0.6 * X["a"]))
LIFE = np.ceil(20 * RNG.exponential(size=N) * np.exp(0.4 * X["b"] - 0.7 * X["a"]))
FOLLOWED = np.ceil(RNG.uniform(0, 60, N))
SURVIVAL = X.assign(days=np.minimum(LIFE, FOLLOWED), status=1 * (LIFE <= FOLLOWED))
OUTCOMES = Surv.from_arrays(SURVIVAL["status"], SURVIVAL["days"])


def shipped(study, tmp_path):
    study.export(tmp_path / "model.json")
    return load_model(tmp_path / "model.json")


def kind_of(y, **columns):
    return read_table(X.assign(y=y, **columns), Roles("y")).target.kind


@pytest.mark.parametrize(
    ("y", "kind"),
    [
        (NOISE, "number"),
        (170 + 8 * NOISE, "number"),
        (np.round(40 + 9 * NOISE), "number"),
        (UNIFORM, "number"),
        (np.exp(NOISE), "positive"),
        (np.round(5000 * np.exp(NOISE)), "positive"),
        (np.exp(NOISE) * (UNIFORM < 0.4), "positive"),
        (COUNTS, "count"),
        (np.random.default_rng(0).poisson(2, N), "count"),
        (NOISE > 0, "classes"),
        (pd.Categorical(np.arange(N) % 4), "classes"),
    ],
)
def test_the_kind_is_guessed(y, kind):
    assert kind_of(y) == kind


@pytest.mark.parametrize(
    "codes",
    [
        np.arange(N) % 10,
        np.repeat([1, 2, 3, 5, 6, 7], [200, 210, 50, 35, 25, 80]),
        np.repeat([0, 1, 2], [550, 40, 10]),
        np.repeat([1, 2, 3, 4, 5, 6], [100, 230, 20, 230, 10, 10]),
    ],
)
def test_class_codes_are_never_taken_for_amounts(codes):
    with pytest.raises(ValueError, match='kind="classes".*kind="count".*kind="number"'):
        kind_of(codes)
    table = read_table(X.assign(y=codes), Roles("y", kind="classes"))
    assert table.target.classes == tuple(np.unique(codes))


def test_none_in_a_target_may_be_a_class_or_a_gap():
    frame = X.assign(y=["None", "Mild", "Severe"] * 200)
    with pytest.raises(ValueError, match="'None' in 200 rows.*classes.*na_values"):
        read_table(frame, Roles("y"))
    assert len(read_table(frame, Roles("y", kind="classes")).target.classes) == 3


@pytest.mark.parametrize(
    ("time", "event"),
    [
        ("os_time", "status"),
        ("futime", "death"),
        ("生存时间", "结局"),
        ("T", "Censored"),
    ],
)
def test_an_unnamed_event_column_stops_the_study(time, event):
    frame = SURVIVAL.rename(columns={"days": time, "status": event})
    with pytest.raises(ValueError, match=f"event='{event}'"):
        read_table(frame, Roles(time))
    assert event in read_table(frame, Roles(time, kind="positive")).features


def test_the_event_as_target_stops_it_too_but_other_statuses_do_not():
    with pytest.raises(ValueError, match="make 'time' the target"):
        read_table(SURVIVAL.rename(columns={"days": "time"}), Roles("status"))
    frame = SURVIVAL.rename(columns={"status": "marital_status"})
    assert "marital_status" in read_table(frame, Roles("days")).features


def test_a_doubtful_coding_of_events_must_be_named():
    expected = read_table(SURVIVAL, Roles("days", event="status")).events
    for name, codes, value in [("status", [1, 2], 2), ("censored", [1, 0], 0)]:
        frame = SURVIVAL.drop(columns="status")
        frame[name] = np.take(codes, SURVIVAL["status"])
        with pytest.raises(ValueError, match=f"event=\\('{name}', value\\)"):
            read_table(frame, Roles("days", event=name))
        assert_allclose(
            read_table(frame, Roles("days", event=(name, value))).events, expected
        )


def test_counts_with_exposure_match_poisson_regression(tmp_path):
    frame = X.assign(claims=COUNTS, years=YEARS)
    study = run_study(frame, "claims", exposure="years", keep=["a", "b"])
    rates = PoissonRegressor(alpha=0, tol=1e-9).fit(X, COUNTS / YEARS, YEARS)
    assert_allclose(study.predict(frame), rates.predict(X) * YEARS, rtol=0.1)
    assert_allclose(study.coefficients.loc["a", "ratio"], np.exp(rates.coef_[0]), 0.005)
    assert "Rate ratio per unit" in study.top_coefficients()
    doubled = frame.assign(years=2 * YEARS)
    assert_allclose(shipped(study, tmp_path).predict(doubled), 2 * study.predict(frame))
    assert study.predict(frame.assign(years=0)).max() < 1e-100
    bounds = study.predict_interval(frame)
    assert (bounds % 1 == 0).all() and bounds.min() == 0


def test_the_log_link_wins_only_where_effects_multiply(tmp_path):
    added = run_study(X.assign(y=np.exp(X["a"]) + UNIFORM, a=np.exp(X["a"])), "y")
    assert (added.kind, "log" in added.chosen) == ("positive", False)
    assert shipped(added, tmp_path).predict(X.assign(a=-5)).min() > 0
    frame = X.assign(y=np.exp(X["a"] + 0.3 * NOISE))
    study = run_study(frame, "y")
    assert study.chosen.endswith(", log link")
    assert study.coefficients.loc["a", "per_unit"] == pytest.approx(1, abs=0.06)
    in_cents = run_study(frame.assign(y=100 * frame["y"]), "y")
    assert_allclose(in_cents.predict_interval(X), 100 * study.predict_interval(X), 1e-3)
    with pytest.warns(UserWarning, match="'a' holds 58.9, far outside"):
        assert study.predict(X.assign(a=58.9)).max() < 2


def test_several_classes_match_logistic_regression(tmp_path):
    scores = np.c_[X["a"], X["b"], 0 * NOISE] + np.random.default_rng(1).gumbel(
        size=(N, 3)
    )
    labels = np.array(["red", "green", "<b>"])[scores.argmax(axis=1)]
    study = run_study(X.assign(y=labels), "y")
    Z = (X - X.mean()) / X.std(ddof=0)
    ridge = LogisticRegression(C=1 / study.alphas["Ridge"], tol=1e-9).fit(Z, labels)
    path = study.paths["Ridge"].loc[study.alphas["Ridge"]]
    assert_allclose(path, ridge.coef_.T.ravel(), atol=2e-3)
    assert study.classes == tuple(ridge.classes_)
    assert_allclose(study.predict(X), ridge.predict_proba(Z), atol=0.05)
    assert_allclose(shipped(study, tmp_path).predict_proba(X), study.predict(X))
    assert study.error == pytest.approx(log_loss(labels, study.predict(X)), abs=0.03)
    assert study.stability.stable() == ["a", "b"]
    assert "<b>" not in study._repr_html_()


def test_a_class_that_one_group_holds_costs_a_finite_loss():
    labels = np.where(np.arange(N) < 10, "rare", np.where(X["a"] > 0, "up", "down"))
    frame = X.assign(y=labels, site=np.arange(N) // 60)[:300]
    assert 0.2 < run_study(frame, "y", "site").error < 0.8


def test_two_classes_report_auc_calibration_and_odds_ratios():
    sick = expit(X["a"] - 1) > UNIFORM
    study = run_study(X.assign(y=sick), "y")
    auc, slope = study.measures.loc[["AUC", "Calibration slope"]].to_numpy()
    assert auc[0] == pytest.approx(roc_auc_score(sick, X["a"]), abs=0.02)
    assert 0.015 < auc[1] < 0.03
    assert abs(slope[0] - 1) < 2 * slope[1] < 0.35
    shown = float(study.top_coefficients().loc["a", "Odds ratio per unit"])
    assert shown == pytest.approx(np.exp(study.coefficients.loc["a", "per_unit"]), 0.01)


def test_concordance_is_harrells():
    rows, risk = np.arange(400), X["a"].round(1).to_numpy()[:400]
    sample = Sample(rows, 0 * rows, np.full(400, 1 / 400), [rows], rows % 20)
    events, times = OUTCOMES["event"][:400], OUTCOMES["time"][:400]
    expected = concordance_index_censored(events, times, risk)[0]
    assert _concordance(risk, times, events, sample).mean() == pytest.approx(expected)


def test_survival_matches_scikit_survival(tmp_path):
    study = run_study(SURVIVAL, "days", event="status")
    alpha, Z = study.alphas["Lasso"], (X - X.mean()) / X.std(ddof=0)
    lasso = CoxnetSurvivalAnalysis(l1_ratio=1, alphas=[alpha], tol=1e-12).fit(
        Z, OUTCOMES
    )
    assert_allclose(study.paths["Lasso"].loc[alpha], lasso.coef_[:, 0], atol=1e-3)
    plain = CoxPHSurvivalAnalysis().fit(X, OUTCOMES)
    curves = [curve([1, 10, 30.5]) for curve in plain.predict_survival_function(X)]
    assert_allclose(study.predict_survival(X, [1, 10, 30.5]), curves, atol=0.04)
    concordance = study.measures.loc["Concordance", "Value"]
    assert concordance == pytest.approx(plain.score(X, OUTCOMES), abs=0.015)
    assert study.comparison.loc["Constant", ["Cox loss", "Verdict"]].tolist() == [
        0,
        "worse",
    ]
    assert "Hazard ratio per unit" in study.top_coefficients()
    assert_allclose(shipped(study, tmp_path).predict(X), study.predict(X))
    assert study.predict(X).mean() == pytest.approx(0, abs=1e-9)
    with pytest.raises(ValueError, match="No row was followed beyond"):
        study.predict_survival(X, 1000)


def test_the_cox_calibration_slope_has_an_honest_error_for_strong_effects():
    rng, misses = np.random.default_rng(0), []
    rows = np.arange(200)
    sample = Sample(rows, rows % 5, np.full(200, 1 / 200), [rows], rows % 20)
    for _ in range(100):
        risk = 3 * rng.normal(size=200)
        frame = pd.DataFrame({"x": risk, "y": rng.exponential(np.exp(-risk)), "e": 1})
        table = read_table(frame, Roles("y", event="e", keep=["x"]))
        family = Survival(table)
        slope = measure(family, sample, table.features["x"].to_numpy()).iloc[1]
        misses.append((slope["Value"] - 1) / slope["Standard error"])
    assert 0.7 < np.std(misses) < 1.3
    assert "Calibration slope" not in measure(family, sample, -rows / 10).index


def test_a_share_stays_a_share_and_a_first_negative_is_flagged():
    frame = X.assign(y=0.5 + 0.1 * X["a"] + 0.01 * NOISE)
    assert run_study(frame, "y").predict(X.assign(a=7)).max() == 1
    with pytest.warns(UserWarning, match="negative, which the target never was"):
        run_study(frame.assign(y=100 * frame["y"]), "y").predict(X.assign(a=-7))


def test_weights_count_in_the_fit_and_in_the_error():
    weights = np.where(X["b"] > 0, 9.0, 1.0)
    y = np.where(X["b"] > 0, 1, -1) * 5 * X["a"] + NOISE
    study = run_study(X.assign(y=y, w=weights), "y", weights="w")
    reference = LinearRegression().fit(X, y, weights)
    assert_allclose(study.predict(X), reference.predict(X), atol=0.6)
    squares = (y - reference.predict(X)) ** 2
    assert study.error == pytest.approx(
        np.average(squares, weights=weights) ** 0.5, 0.03
    )
    scaled = run_study(X.assign(y=y, w=1000 * weights), "y", weights="w")
    pd.testing.assert_frame_equal(scaled.comparison, study.comparison)


def test_a_kept_column_is_not_shrunk():
    frame = X.assign(arm=np.where(UNIFORM < 0.5, "drug", "placebo"), y=NOISE)
    study = run_study(frame, "y", keep=["arm"])
    means = frame.groupby("arm")["y"].mean()
    for path in study.paths.values():
        per_unit = path["arm = placebo"].iloc[0] / (frame["arm"] == "drug").std(ddof=0)
        assert per_unit == pytest.approx(means["placebo"] - means["drug"], abs=0.005)


@pytest.mark.parametrize("spell", [lambda d: d, lambda d: d.strftime("%Y年%m月%d日")])
def test_a_trend_in_time_is_used_and_shipped(tmp_path, spell):
    dates = pd.date_range("2000-01", periods=240, freq="MS")
    frame = X[:240].assign(y=0.1 * np.arange(240) + NOISE[:240] - 9, date=spell(dates))
    study, later = run_study(frame[:216], "y", time="date"), frame[216:]
    assert np.sqrt(np.mean((later["y"] - study.predict(later)) ** 2)) < 1.4
    assert_allclose(shipped(study, tmp_path).predict(later), study.predict(later))
    assert study.coefficients.loc["date", "per_unit"] == pytest.approx(
        0.1 / 30.44, 0.05
    )
    flat = run_study(frame, "y", time="date", leave_out=["date"])
    assert shipped(flat, tmp_path).columns == ["a", "b", "c"]


def test_a_panel_of_five_years_is_studied():
    frame = X.assign(year=np.arange(N) % 5 + 2020, y=X["a"] + np.arange(N) % 5 + NOISE)
    assert run_study(frame, "y", time="year").error == pytest.approx(1, abs=0.15)


def test_many_labels_stay_sparse_and_rare_ones_are_shrunk_most():
    rng = np.random.default_rng(0)
    shop = np.append(np.arange(500).repeat(2), np.arange(500, 520).repeat(100))
    effects = rng.normal(size=520)
    y = effects[shop] + rng.normal(size=len(shop))
    frame = pd.DataFrame({"shop_id": shop, "y": y})
    study = run_study(frame, "y")
    # The random-effects estimate keeps n / (n + 1) of a label's mean.
    best = frame.groupby("shop_id")["y"].transform(lambda v: v.sum() / (len(v) + 1))
    assert np.sqrt(np.mean((study.predict(frame) - best) ** 2)) < 0.12
    assert study.stability.stable() == ["shop_id"]
