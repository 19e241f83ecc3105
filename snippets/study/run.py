"""The route from a table to a model, step by step."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from sklearn import config_context

from snippets.study.fit.comparison import compare
from snippets.study.fit.encoding import encode
from snippets.study.fit.families import list_families
from snippets.study.fit.selection import measure_stability
from snippets.study.fit.tuning import fit_models
from snippets.study.report.findings import gather
from snippets.study.report.progress import make_reporter
from snippets.study.report.result import Study
from snippets.study.table.reading import read_table
from snippets.study.table.roles import Roles


@config_context(assume_finite=True)  # the table is checked once, not at every fit
def run_study(
    frame: pd.DataFrame,
    target: str,
    groups: str | None = None,
    time: str | None = None,
    *,
    leave_out: Sequence[str] = (),
    keep: Sequence[str] = (),
    kind: str | None = None,
    event: str | tuple[str, Any] | None = None,
    exposure: str | None = None,
    weights: str | None = None,
    progress: bool = True,
) -> Study:
    """Compare linear models by nested cross-validation, and fit the one to ship.

    The models are a constant, no penalty, ridge, lasso and elastic net with an L1
    share of one half. For counts and skewed amounts, the last four also compete with a
    log link. The result does not depend on the order of rows or columns, on a column's
    units or on empty rows.

    Parameters
    ----------
    frame : DataFrame
        Numbers, booleans and categories, with gaps or without, in at least 20 rows.
        Every column that is not named below is a feature, except constants and row
        identifiers.
    target : str
        The column to predict. Rows where it is missing are left out and counted. Two
        classes need 10 rows each, and more classes 5 each.
    groups : str, optional
        The column that says which rows belong together, such as a machine or a
        patient. Errors are then those on new groups. It needs at least 5 groups.
    time : str, optional
        A column of dates or numbers, with at least 5 different values. Errors are
        then those on the later half of the rows, each predicted from earlier ones.
        With `groups` as well, they are those on later rows of new groups. Elapsed
        time is also a feature, unless you name the column in `leave_out` too.
    leave_out : sequence of str, optional
        Columns not to use, such as those that will be unknown when you predict.
    keep : sequence of str, optional
        Features that are not penalized, such as a treatment or a known risk factor.
    kind : {"number", "positive", "count", "classes", "survival"}, optional
        What the target is. By default it is guessed, and a doubtful case, such as a
        few whole numbers that may be class codes, raises an error.
    event : str, or a pair of a column and a value, optional
        Makes the target a survival time. The column is 1, True or "yes" where the
        event happened, and 0, False or "no" where the time is censored. For any other
        coding name the event's value, or a list of them, as in `("status", 2)`.
    exposure : str, optional
        The column to which a count or amount is proportional, such as years insured.
        Every model then has a log link, and new rows need the column too.
    weights : str, optional
        How much each row counts, in the fits and in every reported figure. A row is
        still one observation, as with survey weights, so their scale does not matter.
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
    >>> run_study(policies, "claims", exposure="years").top_coefficients()
    """
    report = make_reporter(progress)
    roles = Roles(target, groups, time, leave_out, keep, kind, event, exposure, weights)
    table = read_table(frame, roles)
    encoding, families = encode(table), list_families(table)
    comparison = compare(families, encoding, report)

    report("Fitting on all the rows")
    models, scaler = fit_models(families, encoding, np.arange(len(table.y)), paths=True)

    report("Measuring how stable the selection is")
    stability = measure_stability(table, models[comparison.chosen].family.link)
    return gather(comparison, models, encoding, scaler, stability)
