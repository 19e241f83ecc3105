"""What each field expects to see beside the loss, measured on the held-out rows.

Each measure is a mean over the rows, or is given as one: its value plus each row's
influence. So they all get their standard errors in the same way.
"""

import numpy as np
import pandas as pd
from scipy.optimize import brentq
from scipy.special import expit, softmax

from snippets.paths.losses import Poisson
from snippets.paths.penalty import Penalty
from snippets.paths.problem import Problem
from snippets.paths.solver import Solver
from snippets.study.fit.families import Family, Linear, Survival
from snippets.study.fit.sampling import Sample

PAIRED_ROWS = 500  # each row is compared with about this many others


def measure(family: Family, sample: Sample, z: np.ndarray) -> pd.DataFrame:
    """Return each measure's "Value" and "Standard error", for the predictor `z`."""
    table = family.table
    y, shares = table.y[sample.rows], sample.shares
    if isinstance(family, Linear):
        mean = family.predict(z)
        squares = [((y - centre) / family.unit) ** 2 for centre in (mean, shares @ y)]
        terms = {
            "Mean absolute error": np.abs(y - mean),
            "R²": 1 - _ratio(squares[0], squares[1], shares),
        }
        if table.target.kind == "count":
            terms["Poisson deviance"] = 2 * Poisson().value(y, np.log(mean))
        if table.target.kind != "number":
            terms["Predicted total / actual total"] = _ratio(mean, y, shares)
    elif isinstance(family, Survival):
        terms = {
            "Concordance": _concordance(z, y, family.events[sample.rows] > 0, sample),
            "Calibration slope": _cox_slope(family, sample, z),
        }
    elif z.ndim == 1:
        terms = {
            "AUC": _concordance(z, -y, y > 0, sample),
            "Brier score": (y - expit(z)) ** 2,
            "Calibration slope": _calibration_slope(family, sample, z),
        }
    else:
        chances = softmax(z, axis=1)
        areas = [
            _concordance(chances[:, k], y != k, y == k, sample)
            for k in np.unique(y).astype(int)
        ]
        terms = {
            "Accuracy": z.argmax(axis=1) == y,
            "AUC, each class against the rest": np.mean(areas, axis=0),
        }
    rows = {
        name: [shares @ values, _standard_error(name, values, sample)]
        for name, values in terms.items()
        if np.isfinite(values).all()
    }
    columns = ["Value", "Standard error"]
    return pd.DataFrame.from_dict(rows, "index", columns=columns).rename_axis("Measure")


def _standard_error(name: str, values: np.ndarray, sample: Sample) -> float:
    # R² is made of squares, whose long tail may move it either way.
    signs = (1, -1) if name == "R²" else (1,)
    return max(sample.standard_error(s * values, unbounded=name == "R²") for s in signs)


@np.errstate(all="ignore")  # with nothing below the line, the measure is left out
def _ratio(above: np.ndarray, below: np.ndarray, shares: np.ndarray) -> np.ndarray:
    value = (shares @ above) / (shares @ below)
    return value + (above - value * below) / (shares @ below)


def _concordance(
    risk: np.ndarray, times: np.ndarray, events: np.ndarray, sample: Sample
) -> np.ndarray:
    """How often an event has more risk than a row that outlasts it.

    Pairs come from one fold, since the scores of different models do not compare.
    """
    right, paired = np.zeros((2, len(risk)))
    rng = np.random.default_rng(0)
    for fold in np.unique(sample.folds):
        rows = rng.permutation(np.flatnonzero(sample.folds == fold))
        rows = rows[np.argsort(events[rows], kind="stable")]
        n_parts = -(-len(rows) // PAIRED_ROWS)
        for part in (rows[k::n_parts] for k in range(n_parts)):
            first = part[events[part]]
            is_tied = (times[first, None] == times[part]) & ~events[part]
            is_pair = (times[first, None] < times[part]) | is_tied
            credit = (1 + np.sign(risk[first, None] - risk[part])) / 2
            for totals, pairs in [(right, is_pair * credit), (paired, is_pair)]:
                totals[first] += pairs @ sample.shares[part]
                totals[part] += sample.shares[first] @ pairs
    terms = _ratio(right, paired, sample.shares)
    return 2 * terms - sample.shares @ terms  # a row is on both sides of its pairs


def _calibration_slope(family: Family, sample: Sample, z: np.ndarray) -> np.ndarray:
    """The factor on z that would have been best: below 1, the model is too sure."""
    folds = np.eye(sample.folds.max() + 1)[sample.folds]

    def centre(weights: np.ndarray) -> np.ndarray:
        return z - folds @ ((weights * z) @ folds / (weights @ folds + 1e-300))

    if np.ptp(centre(sample.shares)) < 1e-6:
        return np.full(len(z), np.nan)
    rows = family.take(np.column_stack([centre(sample.shares), folds]), sample.rows)
    loss, y = family.pose(rows)
    penalty = Penalty.elastic_net(0, np.append(0, np.ones(folds.shape[1])))
    problem = Problem(
        rows._replace(y=y), loss, penalty, fit_intercept=False, max_steps=50
    )
    fit = Solver(problem).solve(np.array([1e-6]), rough=True)
    fitted = fit.linear_predictor(rows.X)[:, 0]
    weights = sample.shares * loss.curvature(y, fitted)
    if weights.sum() < 1e-4:  # the classes are separated, so no slope is steep enough
        return np.full(len(z), np.nan)
    centred = centre(weights)
    influence = loss.residual(y, fitted) * centred / (weights @ centred**2)
    return fit.coefs[0, 0] + influence - sample.shares @ influence


def _cox_slope(family: Survival, sample: Sample, z: np.ndarray) -> np.ndarray:
    """The same for survival, where each fold has risk sets of its own."""
    folds = [sample.folds == k for k in np.unique(sample.folds)]
    posed = [family.pose(family.take(None, sample.rows[fold])) for fold in folds]

    def scores(slope: float) -> np.ndarray:
        """Return each row's part in the derivative of the log partial likelihood."""
        parts = np.empty(len(z))
        for fold, (loss, events) in zip(folds, posed):
            own, column = z[fold], z[fold, None]
            means = loss.risk_set_means(slope * own, column)[2][:, 0]
            excess = loss.excess_curvature(slope * own, column)[:, 0]
            parts[fold] = events * (own - means) - loss.mean(slope * own) * own + excess
        return parts

    def total(slope: float) -> float:
        return float(sample.shares @ scores(slope))

    reach = min(500 / (np.ptp(z) or 1), 1000)  # beyond this, the risks underflow
    if not total(-reach) > 1e-9 > -1e-9 > total(reach):  # no finite slope is best
        return np.full(len(z), np.nan)
    slope = brentq(total, -reach, reach)
    information = (total(slope - 1e-4) - total(slope + 1e-4)) / 2e-4
    return slope + scores(slope) / information
