"""The lab's own cells, on a reader's files."""

import json
from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure

from snippets.datasets import make_sensors
from snippets.study import run_study

LAB = Path(__file__).parents[2] / "docs/en/labs/your-data.ipynb"
CELLS = json.loads(LAB.read_text(encoding="utf-8"))["cells"]
SETTINGS, *STEPS = ["".join(c["source"]) for c in CELLS if c["cell_type"] == "code"]

LOG = make_sensors(n_machines=10, n_readings=6)[["machine", "s01", "s02", "wear"]]
LOG = LOG.assign(
    oiled=[True, False, None] * 20,
    town=["Bern", " Bern", "Chur", None] * 15,
    date=pd.date_range("2024-01-01", periods=60),
    span=np.arange(60) % 4 + 1,
)
WEAR = LOG.pop("wear")
GRADES = pd.qcut(WEAR, 3, ["low", "mid", "high"])


@pytest.mark.parametrize(
    ("target", "more", "suffix"),
    [
        (WEAR, {}, "csv"),
        (GRADES == "high", {}, "xlsx"),
        (GRADES, {}, "csv"),
        (np.round(WEAR.abs()), {"exposure": "span"}, "xlsx"),
        (WEAR.abs(), {"event": ("span", [1, 2, 3])}, "csv"),
    ],
)
def test_the_whole_lab_runs(target, more, suffix, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    frame = LOG.assign(y=target).reindex(range(62))
    (frame.to_csv if suffix == "csv" else frame.to_excel)(f"log.{suffix}", index=False)
    monkeypatch.setattr(plt, "subplots", lambda n, **_: (None, Figure().subplots(n)))
    monkeypatch.setattr(plt, "show", lambda: None)
    names = {}
    exec(SETTINGS, names)
    names.update(PATH=f"log.{suffix}", TARGET="y", TIME="date", MORE=more)
    with pd.option_context("display.html.use_mathjax", True):  # a cell sets it
        exec("\n".join(STEPS), names)
    assert "later rows" in names["study"].summary
    assert len(names["model"].predict(names["frame"][:60])) == 60


def test_a_prediction_can_be_told_from_its_bounds():
    frame = LOG[["s01"]].assign(y=101_325 + WEAR / 100)
    study = run_study(frame, "y")
    shown = study.show_predictions(frame).replace(",", "", regex=True).astype(float)
    exact = np.column_stack([study.predict(frame), study.predict_interval(frame)])
    np.testing.assert_allclose(shown, exact, rtol=0, atol=study.error / 5)
