"""A fitted pipeline's coefficients, in the units of the original table."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from snippets.export import freeze


def original_units(
    model: Any, columns: Sequence[str] | None = None, *, offset: str | None = None
) -> tuple[pd.DataFrame, Any]:
    """Undo a pipeline's scaling, so that coefficients read "per year" or "per metre".

    Parameters
    ----------
    model : fitted estimator
        Anything that `snippets.export.freeze` accepts.
    columns : sequence of str, optional
        Names for the input columns, if the model was fitted on an array.
    offset : str, optional
        A name for the offset, if the model was fitted with one.

    Returns
    -------
    coefficients : DataFrame
        One row for each feature, with names such as "area", "area is missing" and
        "zone = east". "column" is the input column that it comes from, "fitted" the
        model's own coefficient, and "per_unit" the change in the prediction when the
        unscaled feature grows by 1. For a classifier that is a change in the log odds,
        and with a link or a transformed target it is on that scale. With three or more
        classes, each feature has a row for each "class".
    intercept : float, or a Series by class
        The intercept that goes with "per_unit".
    """
    frozen = freeze(model, columns, offset=offset)
    terms = frozen.features
    fitted = np.array([np.atleast_1d(term.coefficient) for term in terms])
    per_unit = fitted / [[term.scale] for term in terms]
    intercept = frozen.intercept - np.array([term.mean for term in terms]) @ per_unit
    sources = [", ".join(dict.fromkeys(s.column for s in t.sources)) for t in terms]
    n_sets = fitted.shape[1]
    coefficients = pd.DataFrame(
        {
            "column": np.repeat(sources, n_sets),
            "fitted": fitted.ravel(),
            "per_unit": per_unit.ravel(),
        },
        index=pd.Index([term.name for term in terms], name="feature").repeat(n_sets),
    )
    if frozen.classes is None or n_sets == 1:
        return coefficients, float(intercept[0])
    coefficients.insert(1, "class", frozen.classes * len(terms))
    return coefficients, pd.Series(intercept, frozen.classes)
