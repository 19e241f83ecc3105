"""The route from a table to a model, step by step."""

from collections.abc import Sequence
from dataclasses import replace
from math import ceil, sqrt

import numpy as np
import pandas as pd
from sklearn import config_context
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.pipeline import make_pipeline

from snippets.export import freeze
from snippets.serving import FrozenModel
from snippets.stability import stability_selection
from snippets.study.comparison import compare
from snippets.study.encoding import make_encoder
from snippets.study.fitting import Fit, Problem, Tuning, fit_models
from snippets.study.progress import make_reporter
from snippets.study.result import Study
from snippets.study.table import Table, read_table
from snippets.units import original_units


# The table is checked once, so the thousands of fits need not check it again. The
# caller's own settings must not turn the arrays inside into DataFrames.
@config_context(
    assume_finite=True, skip_parameter_validation=True, transform_output="default"
)
def run_study(
    frame: pd.DataFrame,
    target: str,
    groups: str | None = None,
    time: str | None = None,
    *,
    leave_out: Sequence[str] = (),
    progress: bool = True,
) -> Study:
    """Compare five linear models by nested cross-validation, and fit the one to ship.

    The models are a constant, no penalty, ridge, lasso and elastic net with an L1
    share of one half. The result does not depend on the order of rows or columns,
    on a column's units or on empty rows.

    Parameters
    ----------
    frame : DataFrame
        Numbers, booleans and categories, with gaps or without. Every column that is
        not named below is a feature, except constants and row identifiers. It needs
        at least 20 rows, and at most 10,000 columns and 25 million cells once each
        label has a column of its own.
    target : str
        The column to predict: numbers, or two classes of at least 10 rows each. Rows
        where it is missing are left out and counted.
    groups : str, optional
        The column that says which rows belong together, such as a machine or a
        patient. Errors are then those on new groups. It needs at least 5 groups.
    time : str, optional
        A column of dates or numbers, with at least 12 different values. Errors are
        then those on the later half of the rows, each predicted from earlier ones.
        With `groups` as well, they are those on later rows of new groups.
    leave_out : sequence of str, optional
        Columns not to use, such as those that will be unknown when you predict.
    progress : bool, default=True
        Whether a run that lasts over three seconds names its stages on standard error.

    Returns
    -------
    Study

    Raises
    ------
    ValueError
        If the table cannot be used as it is, for instance because a column holds
        dates or numbers with units. The message names the column and the remedy.

    Examples
    --------
    >>> study = run_study(readings, "wear", groups="machine")
    >>> study.predict_interval(new_readings)
    """
    report = make_reporter(progress)
    table = read_table(frame, target, groups, time, leave_out)
    encoder = make_encoder(table.features)
    problem = Problem.of(
        table, np.ascontiguousarray(encoder.fit_transform(table.features))
    )
    comparison = compare(problem, report)

    report("Fitting on all the rows")
    contest = fit_models(problem, np.arange(len(table.y)), paths=True)
    fit = contest.fits[comparison.chosen]
    fit = fit._replace(coef=np.where(contest.scaler.factors > 0, fit.coef, 0))
    pipeline = make_pipeline(
        encoder, contest.scaler.as_pipeline(), _as_estimator(problem, fit)
    )
    coefficients, intercept = original_units(pipeline)

    report("Measuring how stable the selection is")
    stability = stability_selection(
        contest.scaler.transform(problem.X),
        table.y,
        units=coefficients["column"],
        groups=table.groups,
        n_select=_count_places(coefficients["column"], contest.fits["Lasso"], table),
    )

    notes = list(table.notes)
    if not fit.converged:
        notes.append(
            "The solver stopped short of the optimum, as it does when features are "
            "nearly identical. The error was measured that way too, so it stands, "
            "but do not read much into single coefficients."
        )
    tunings = contest.tunings
    return Study(
        target=str(target),
        comparison=comparison.table,
        chosen=comparison.chosen,
        alphas={name: float(t.alphas[t.best]) for name, t in tunings.items()},
        curves={
            name: pd.Series(problem.error(t.losses), pd.Index(t.alphas, name="alpha"))
            for name, t in tunings.items()
        },
        paths={
            name: _tabulate_path(problem, t, coefficients.index)
            for name, t in tunings.items()
        },
        coefficients=coefficients.sort_values(
            "fitted", key=lambda w: -(w.abs() / problem.y_scale).round(9), kind="stable"
        ),
        intercept=intercept,
        stability=stability,
        notes=notes,
        _table=table,
        _model=_average_new_gaps(freeze(pipeline), table),
        _residuals=comparison.residuals,
    )


def _count_places(columns: pd.Series, lasso: Fit, table: Table) -> int:
    """How many features each half selects: as the tuned lasso does, within limits.

    Were there places for most features, useless ones would be stable too.
    """
    p, kept = columns.nunique(), columns[np.abs(lasso.coef) > 1e-9].nunique()
    return max(1, min(kept, ceil(sqrt(2 * p)), ceil(p / 2), len(table.y) // 4))


def _as_estimator(problem: Problem, fit: Fit) -> LinearRegression | LogisticRegression:
    """Hold a finished fit, in the target's own units, where the export can read it."""
    if problem.table.classes is None:
        model = LinearRegression()
        model.coef_ = problem.y_scale * fit.coef
        model.intercept_ = problem.y_scale * fit.intercept + problem.y_mean
    else:
        model = LogisticRegression()
        model.coef_, model.intercept_ = fit.coef[None], np.array([fit.intercept])
        model.classes_ = np.array(problem.table.classes)
    model.n_features_in_ = len(fit.coef)
    return model


def _average_new_gaps(model: FrozenModel, table: Table) -> FrozenModel:
    """Fill a gap in a category that had none with the mean, as for a number.

    All-zero dummies would pass it off as the label that has no dummy or coefficient.
    """
    is_complete = table.features.notna().all()
    features = [
        replace(f, if_missing=f.mean) if is_complete[f.column] else f
        for f in model.features
    ]
    return replace(model, features=features)


def _tabulate_path(problem: Problem, tuning: Tuning, names: pd.Index) -> pd.DataFrame:
    coefs = problem.y_scale * tuning.coefs
    return pd.DataFrame(coefs, pd.Index(tuning.alphas, name="alpha"), names)
