"""What a reader sees of a study: its report, its figures and its progress."""

from io import BytesIO
from itertools import count
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
from bs4 import BeautifulSoup
from matplotlib.figure import Figure

from snippets.study import run_study
from snippets.study.report import progress

NAMES = ["<b>bold</b>", "温度", r"$\frac$", "_hidden", "الوزن", "a & b\n"]


def make_frame(names):
    X = np.random.default_rng(0).normal(size=(40, len(names) + 1))
    y = X[:, 1:] @ np.arange(2, len(names) + 2) + X[:, 0]
    return pd.DataFrame(X[:, 1:], columns=names).assign(**{"<i>y</i>": y, "<u>": 1})


@pytest.fixture(scope="module")
def study():
    return run_study(make_frame(NAMES), "<i>y</i>")


def test_names_in_any_script_or_with_markup_display_as_text(study):
    page = ElementTree.fromstring(study._repr_html_())
    assert not {"b", "i", "u", "img", "style"} & {
        element.tag.rpartition("}")[2] for element in page.iter()
    }
    drawn = "".join(page.find("{*}svg").itertext())
    for name in NAMES:
        assert name.strip() in drawn
        for table in page.findall("table")[2:]:
            assert name in "".join(table.itertext())


def test_the_overview_says_the_same_in_a_notebook_and_a_terminal(study):
    shown = BeautifulSoup(study.overview()._repr_html_(), "html.parser").get_text()
    for text in (shown, repr(study)):
        for part in (study.summary, *study.notes, *study.comparison.index):
            assert part in text
    assert f"new rows: {study.error:#.3g}" in study.summary


def test_the_short_tables_round_the_full_ones(study):
    shown = study.top_coefficients(3)["Per unit"].astype(float)
    pd.testing.assert_series_equal(
        shown, study.coefficients["per_unit"].head(3), rtol=5e-3, check_names=False
    )
    name, frequency = next(study.stability.by_feature.items())
    assert study.top_blocks(1).loc[name].tolist() == [f"{frequency:.0%}"] * 2


def test_the_figures_draw_the_penalty_that_is_asked_for(study):
    alpha, curve = study.plot_curve(Figure().subplots(), "Ridge").lines
    assert alpha.get_xdata()[0] == study.alphas["Ridge"]
    np.testing.assert_array_equal(curve.get_ydata(), study.curves["Ridge"])
    largest = study.plot_path(Figure().subplots(), "Lasso").lines[1]
    assert largest.get_ydata()[-1] == study.paths["Lasso"][NAMES[-1]].iloc[-1]
    with pytest.raises(ValueError, match="penalty must be one of"):
        study.plot_curve(penalty="lasso")


def test_a_bitmap_finds_a_font_for_a_name_that_the_usual_one_lacks():
    # Of the fonts that come with Matplotlib, STIX has this letter and DejaVu does not.
    study = run_study(make_frame(["\u210a", "x"]), "<i>y</i>")
    ax = study.plot_path(Figure().subplots())
    ax.figure.savefig(BytesIO(), format="png")  # a missing glyph would warn
    assert len(ax.texts[0].get_fontfamily()) == 2


@pytest.mark.parametrize(
    ("seconds_a_stage", "enabled", "n_lines"),
    [(0.1, True, 0), (2, True, 6), (2, False, 0)],
)
def test_only_a_long_run_reports_progress(
    capsys, monkeypatch, seconds_a_stage, enabled, n_lines
):
    monkeypatch.setattr(progress, "monotonic", count(0, seconds_a_stage).__next__)
    run_study(make_frame(["x"]), "<i>y</i>", progress=enabled)
    lines = capsys.readouterr().err.splitlines()
    assert len(lines) == n_lines
    assert not lines or lines[0].endswith("4 s  Comparing models on fold 2 of 5")
