"""What a study found, and the model that it leaves you with."""

from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from scipy.special import expit

from snippets.conformal import conformal_margin
from snippets.export import export_model
from snippets.serving import Feature, FrozenModel
from snippets.stability import Stability
from snippets.study import display, plots
from snippets.study.fitting import PENALTIES
from snippets.study.new_rows import read_new_rows
from snippets.study.table import Table


@dataclass(frozen=True, repr=False, eq=False)
class Study:
    """The result of `run_study`. A notebook shows it as a short report.

    Attributes
    ----------
    target : str
        The column that was predicted.
    comparison : DataFrame
        Each model's nested error ("RMSE" or "Log loss"), its "Standard error", and a
        "Verdict": "lowest error", "within noise" of that, or "worse".
    chosen : str
        The model that predicts: the best penalty, unless it is clearly worse than no
        penalty or the constant.
    alphas : dict of float
        Each penalty's tuned strength, for standardized features and target.
    curves : dict of Series
        Each penalty's validation error by alpha. These chose alpha, so their minima
        are optimistic: report `error` instead.
    paths : dict of DataFrame
        Each penalty's coefficients by alpha, per standard deviation of the feature.
    coefficients : DataFrame
        The chosen model, largest effect first. "per_unit" is in original units,
        "fitted" is per standard deviation, and "column" names the source column.
        For two classes they are changes in the log odds.
    intercept : float
        The intercept that goes with "per_unit".
    stability : snippets.stability.Stability
        How often the lasso selects each column on half of the groups or rows, in
        `by_feature` and `by_block`. A categorical column counts as one feature.
    notes : list of str
        What was left out or converted, and which columns deserve a second look.
    """

    target: str
    comparison: pd.DataFrame
    chosen: str
    alphas: dict[str, float]
    curves: dict[str, pd.Series]
    paths: dict[str, pd.DataFrame]
    coefficients: pd.DataFrame
    intercept: float
    stability: Stability
    notes: list[str]
    _table: Table
    _model: FrozenModel
    _residuals: np.ndarray

    @property
    def metric(self) -> str:
        """The name of the error: "RMSE", or "Log loss" for two classes."""
        return self.comparison.columns[0]

    @property
    def error(self) -> float:
        """The error to expect from the chosen model on new data."""
        return float(self.comparison.loc[self.chosen, self.metric])

    @property
    def classes(self) -> tuple | None:
        """The two classes in sorted order, or None for a numeric target."""
        return self._table.classes

    @property
    def n_rows(self) -> int:
        """The number of rows that were used."""
        return len(self._table.y)

    @property
    def rows_without_target(self) -> int:
        """The number of rows left out for lack of a target, empty rows aside."""
        return self._table.rows_without_target

    @property
    def summary(self) -> str:
        """The conclusion, in a few sentences."""
        return display.summarize(self, self._table)

    def predict(self, frame: pd.DataFrame) -> np.ndarray:
        """Predict the target, or for two classes the probability of `classes[1]`.

        Parameters
        ----------
        frame : DataFrame
            Needs every feature, in any order, and may have other columns and gaps.
            Infinities, and text in place of numbers, raise a `ValueError`. Unseen
            labels, and numbers far outside the training range, raise a warning.

        Returns
        -------
        ndarray of shape (n_rows,)
        """
        rows = read_new_rows(frame, self._table.features)
        decision = self._model.decision_function(rows)
        return decision if self.classes is None else expit(decision)

    def predict_interval(
        self, frame: pd.DataFrame, coverage: float = 0.9
    ) -> np.ndarray:
        """Return a low and a high bound for each row's numeric target.

        Parameters
        ----------
        frame : DataFrame
            As for `predict`.
        coverage : float, default=0.9
            The share of new rows that should fall inside. The width comes from the
            residuals of the outer folds, so the share is approximate, and is an
            average over groups: the rows of one group tend to miss together.

        Returns
        -------
        ndarray of shape (n_rows, 2)
        """
        if self.classes is not None:
            raise ValueError(
                f"The target {self.target!r} has two classes, and intervals need "
                "numbers. Use predict, which gives probabilities."
            )
        margin = conformal_margin(self._residuals, coverage)
        return self.predict(frame)[:, None] + [-margin, margin]

    def export(self, path: str | Path) -> None:
        """Write the chosen model as JSON, for `snippets.serving.load_model`.

        The metadata hold the error and, for a numeric target, the "margin_90" to add
        and subtract for a 90% interval, unless too few rows were held out for one.
        The loader converts nothing: give it column names as text, numbers as numbers,
        and labels as text, numbers or booleans, spelled as they were in training.
        """
        metadata = {
            "target": self.target,
            "model": self.chosen,
            "alpha": self.alphas.get(self.chosen),
            "rows": self.n_rows,
            self.metric: self.error,
        }
        if self.classes is None:
            with suppress(ValueError):
                metadata["margin_90"] = conformal_margin(self._residuals)
        features = [self._as_written(feature) for feature in self._model.features]
        export_model(replace(self._model, features=features), path, metadata=metadata)

    def overview(self) -> display.Passage:
        """Return the top of the report: the summary, the notes and the comparison."""
        return display.overview(self)

    def top_coefficients(self, n: int = 10) -> pd.DataFrame:
        """Return the `n` largest coefficients that are not zero, as text to read."""
        return display.top_coefficients(self, n)

    def top_blocks(self, n: int = 10) -> pd.DataFrame:
        """Return the `n` most stable blocks of correlated columns, as text to read."""
        return display.top_blocks(self, n)

    def plot_curve(self, ax: Axes | None = None, penalty: str | None = None) -> Axes:
        """Draw the validation curve of `penalty`, by default the best of the three."""
        return plots.draw_curve(self, self._penalty(penalty), ax)

    def plot_path(self, ax: Axes | None = None, penalty: str | None = None) -> Axes:
        """Draw the coefficient path of `penalty`, by default the best of the three."""
        return plots.draw_path(self, self._penalty(penalty), ax)

    def __repr__(self) -> str:
        return self.overview().text

    def _repr_html_(self) -> str:
        return display.to_html(self)

    def _as_written(self, feature: Feature) -> Feature:
        """The loader compares cells as they are: 3 is not "3", and " " is no gap."""
        spellings = self._table.spellings.get(feature.column, {})
        label = str(feature.levels[0]) if feature.levels else ""
        if label not in spellings:
            return feature
        return replace(feature, kind="one_of", levels=spellings[label])

    def _penalty(self, name: str | None) -> str:
        if name is None and self.chosen not in PENALTIES:
            return self.comparison.loc[list(PENALTIES), self.metric].idxmin()
        if name is not None and name not in PENALTIES:
            raise ValueError(f"penalty must be one of {list(PENALTIES)}, not {name!r}.")
        return name or self.chosen
