"""Put the results of the fits into the reader's units, as a Study."""

import numpy as np
import pandas as pd

from snippets.stability import Stability
from snippets.study.fit.comparison import Comparison
from snippets.study.fit.curves import find_curved
from snippets.study.fit.encoding import Encoding, Scaler
from snippets.study.fit.families import Linear, Survival
from snippets.study.fit.freezing import as_fitted, for_raw_rows, per_deviation
from snippets.study.fit.intervals import Intervals
from snippets.study.fit.measures import measure
from snippets.study.fit.tuning import Model
from snippets.study.report.result import Study
from snippets.study.table.names import as_notes
from snippets.units import original_units

CURVED = (
    "Has a curved effect that the model misses, so try adding its logarithm or its "
    "square, or make it a category"
)
UNCONVERGED = (
    "The solver stopped short of the optimum, as it does when features are nearly "
    "identical or a kept one separates the classes. The error was measured that way "
    "too, so it stands, but do not read much into single coefficients."
)


def gather(
    comparison: Comparison,
    models: dict[str, Model],
    encoding: Encoding,
    scaler: Scaler,
    stability: Stability,
) -> Study:
    """Describe the chosen one of the `models`, which were fitted on all the rows."""
    model, sample = models[comparison.chosen], comparison.sample
    family, table = model.family, model.family.table
    fitted = as_fitted(model, encoding, scaler)
    coefficients, intercept = original_units(fitted)
    if family.link == "log" or not isinstance(family, Linear):
        coefficients["ratio"] = np.exp(coefficients["per_unit"].clip(upper=700))
    columns = coefficients.index
    if "class" in coefficients:
        columns = columns + " → " + coefficients["class"].astype(str)

    alphas, curves, paths = {}, {}, {}
    for name, (own, _, tuning) in models.items():
        if tuning is not None:
            index = pd.Index(tuning.alphas, name="alpha")
            alphas[name] = float(tuning.alphas[tuning.best])
            curves[name] = pd.Series(
                own.curve(tuning.losses), index, name=own.curve_metric
            )
            coefs = np.moveaxis(tuning.coefs, 1, -1) * per_deviation(encoding, scaler)
            flat = np.moveaxis(coefs, -1, 1).reshape(len(index), -1)
            paths[name] = pd.DataFrame(own.scale * flat, index, columns)

    notes = table.notes + [UNCONVERGED] * (not model.fit.converged.all())
    intervals = hazard = None
    if isinstance(family, Linear):
        predicted = family.predict(comparison.z)
        y = table.y[sample.rows]
        intervals = Intervals(table.target, sample, y, predicted)
        if np.std(y - predicted) > 0.01 * np.std(y):  # or a trace of shrinkage shows
            notes += as_notes({CURVED: find_curved(table, sample.rows, y - predicted)})
    if isinstance(family, Survival):
        X = encoding.matrix(family.y, scaler)
        risk = model.fit.linear_predictor(X)[:, 0]
        loss, _ = family.pose(family.take(X, family.y))
        logs = loss.log_cumulative_hazard(risk - risk.mean())
        hazard = pd.Series(np.exp(logs), table.y)  # the rows are sorted by time

    return Study(
        target=table.target.name,
        comparison=comparison.table,
        chosen=comparison.chosen,
        measures=measure(family, sample, comparison.z),
        alphas=alphas,
        curves=curves,
        paths=paths,
        coefficients=coefficients.sort_values(
            "fitted", key=lambda w: -(w.abs() / family.scale).round(9), kind="stable"
        ),
        intercept=intercept,
        stability=stability,
        notes=notes,
        _table=table,
        _model=for_raw_rows(fitted, model, encoding),
        _intervals=intervals,
        _cumulative_hazard=hazard,
    )
