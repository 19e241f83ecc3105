"""Write a fitted model in the terms of the exported format."""

from dataclasses import replace

import numpy as np

from snippets.paths.penalty import HUGE
from snippets.serving import GAP_WORDS, VERSION_1_KINDS, Feature, FrozenModel
from snippets.study.fit.encoding import DUMMY_SCALE, Encoding, Scaler
from snippets.study.fit.tuning import Model
from snippets.study.table.reading import Table
from snippets.study.table.wild import fences


def per_deviation(encoding: Encoding, scaler: Scaler) -> np.ndarray:
    """Return what turns each coefficient into one per standard deviation."""
    shares = encoding.dummies.mean(axis=0)
    return np.append(scaler.factors > 0, np.sqrt(shares * (1 - shares)) / DUMMY_SCALE)


def as_fitted(model: Model, encoding: Encoding, scaler: Scaler) -> FrozenModel:
    """Return one standardized term for each column, in the target's own units."""
    family, (coef, intercept, _) = model.family, model.fit.take(0)
    shares, first = encoding.dummies.mean(axis=0), len(scaler.means)
    means = np.append(scaler.means, shares)
    factors = np.where(scaler.factors > 0, scaler.factors, 1)
    scales = np.append(1 / factors, np.sqrt(shares * (1 - shares)))
    intercept = family.shift + family.scale * (
        intercept + shares @ coef[first:] / DUMMY_SCALE
    )
    if family.table.events is not None:
        intercept = np.zeros(())  # a risk score compares a row with the average one
    coef = family.scale * (coef.T * per_deviation(encoding, scaler)).T
    terms = [
        replace(
            term,
            if_missing=mean if term.kind == "number" else term.if_missing,
            mean=mean,
            scale=scale,
            coefficient=w,
        )
        for term, mean, scale, w in zip(
            encoding.terms, means.tolist(), scales.tolist(), coef.tolist()
        )
    ]
    classes = family.table.target.classes
    return FrozenModel(
        np.asarray(intercept).tolist(),
        terms,
        None if classes is None else list(classes),
        link=family.link,
    )


def for_raw_rows(fitted: FrozenModel, model: Model, encoding: Encoding) -> FrozenModel:
    """Return the model that reads cells as the table had them, and keeps its bounds."""
    family, table = model.family, model.family.table
    by_column: dict[str, list[Feature]] = {}
    for term in fitted.features:
        by_column.setdefault(term.column, []).append(term)
    terms = []
    for name, own in by_column.items():
        if name in table.spellings:
            terms += _label_terms(own, table)
        else:
            terms += _number_terms(own, table, guard=family.link == "log")
    # A term without effect must not cost the file its version 1.
    needed = [t for t in terms if t.kind in VERSION_1_KINDS or np.any(t.coefficient)]
    terms = needed or terms
    if (exposure := table.roles.exposure) is not None:
        # No exposure predicts nothing, and a negative one is refused.
        known = Feature(
            exposure, "within", inputs=[Feature(exposure)], parameters=[0, HUGE]
        )
        some = Feature(exposure, "clip", inputs=[known], parameters=[1 / HUGE, HUGE])
        offset = Feature(f"log({exposure})", "log", inputs=[some])
        terms.append(replace(offset, coefficient=1.0))

    bounds = [float(b) if np.isfinite(b) else None for b in family.bounds]
    # So is a floor of zero that neither the target nor the model has come down to.
    if bounds == [0, None] and table.y.min() > 0:
        everyone = np.arange(len(table.y))
        X = encoding.matrix(everyone, Scaler.fit(encoding.numbers))
        values = family.shift + family.scale * model.fit.linear_predictor(X)
        if values.min() >= 0:
            bounds = [None, None]
    return replace(fitted, features=terms, bounds=bounds)


def _number_terms(terms: list[Feature], table: Table, *, guard: bool) -> list[Feature]:
    """With a `guard`, or wild values in training, a far value is read as a gap."""
    value, *indicators = terms
    name = value.column
    if name == table.roles.time:
        return [
            replace(
                value, kind="days" if table.has_dates else "number", if_missing=None
            )
        ]
    if not guard and name not in table.wild:
        return terms
    limits = fences(table.features[name].to_numpy(), table.wild.get(name, np.empty(0)))
    within = Feature(name, "within", inputs=[Feature(name)], parameters=limits)
    return [
        replace(value, kind="within", inputs=within.inputs, parameters=limits),
        *(
            replace(term, column=term.name, kind="is_gap", inputs=[within])
            for term in indicators
        ),
    ]


def _label_terms(terms: list[Feature], table: Table) -> list[Feature]:
    """List every spelling, and give the average effect to a first gap.

    With two labels a new one gets it too, lest it pass for the one without a dummy.
    """
    name = terms[0].column
    spellings = table.spellings[name]
    spelled = [
        replace(term, kind="one_of", levels=spellings[str((*term.levels, "")[0])])
        for term in terms
    ]
    average = np.sum([np.array(t.coefficient) * t.mean / t.scale for t in terms], 0)
    extra = Feature(name, "one_of", spellings[""], 1.0, coefficient=average.tolist())
    has_gaps = table.features[name].hasnans
    # A file of a few new rows may have read the label "None" as a gap.
    for k, term in enumerate(spelled):
        if len(terms) > 1 and not has_gaps and str(term.levels[0]).lower() in GAP_WORDS:
            spelled[k] = replace(
                term, if_missing=1.0, levels=term.levels + spellings[""]
            )
            return spelled
    if len(terms) == 1:
        known = [
            cell
            for label in spellings
            for cell in spellings[label]
            if label or has_gaps
        ]
        unseen = replace(
            extra, kind="none_of", levels=known, if_missing=float(not has_gaps)
        )
        return [*spelled, unseen]
    return spelled if has_gaps else [*spelled, extra]
