"""Judge the models on rows that neither fitted nor tuned them."""

from collections import defaultdict
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import stats

from snippets.study.fit.encoding import Encoding
from snippets.study.fit.families import Family, Linear
from snippets.study.fit.sampling import Sample
from snippets.study.fit.splits import N_FOLDS, make_splits
from snippets.study.fit.tuning import first_lowest, fit_models

BEST, TIED, WORSE = "lowest error", "within noise", "worse"

# Folds share training rows, so their errors vary less than fresh samples would. This
# is Nadeau and Bengio's allowance, √(1 + folds × validation rows / training rows).
OVERLAP = np.sqrt(1 + N_FOLDS / (N_FOLDS - 1))
FAR_BEHIND = 1.1  # times the lowest error


class Comparison(NamedTuple):
    """The table of errors, and the model to ship with its held-out linear predictor."""

    table: pd.DataFrame
    chosen: str
    sample: Sample
    z: np.ndarray


def compare(
    families: list[Family], encoding: Encoding, report: Callable[[str], None]
) -> Comparison:
    """Run the outer loop of nested cross-validation."""
    judge = families[0]
    splits = make_splits(judge.table, np.arange(len(judge.y)), outer=True)
    sample = Sample.of(judge.table, [validation for _, validation in splits])
    predictors, parts = defaultdict(list), defaultdict(list)
    for k, (training, validation) in enumerate(splits, 1):
        report(f"Comparing models on fold {k} of {len(splits)}")
        models, scaler = fit_models(families, encoding, training)
        X = encoding.matrix(validation, scaler)
        for name, (family, fit, _) in models.items():
            z = fit.linear_predictor(X, family.take(X, validation).offset)[:, 0]
            predictors[name].append(z)
            parts[name].append(family.losses(validation, z))
    losses = np.array([np.concatenate(part) for part in parts.values()])

    mean = losses @ sample.shares
    best = first_lowest(mean)
    worse = [
        is_worse(loss, losses[best], sample, judge.error_ratio(average, mean[best]))
        for loss, average in zip(losses, mean)
    ]
    verdicts = [WORSE if is_behind else TIED for is_behind in worse]
    verdicts[best] = BEST
    unbounded = isinstance(judge, Linear)
    spread = np.array([sample.standard_error(v, unbounded=unbounded) for v in losses])

    # A penalty is cheap insurance, so the best one is shipped unless it clearly loses.
    is_tuned = [model.tuning is not None for model in models.values()]
    chosen = first_lowest(np.where(is_tuned, mean, np.inf))
    name = list(models)[best if worse[chosen] else chosen]
    table = pd.DataFrame(
        {
            judge.metric: judge.error(mean),
            "Standard error": judge.error(mean + spread) - judge.error(mean),
            "Verdict": verdicts,
        },
        index=pd.Index(list(models), name="Model"),
    )
    return Comparison(table, name, sample, np.concatenate(predictors[name]))


def is_worse(
    losses: np.ndarray, best: np.ndarray, sample: Sample, error_ratio: float
) -> bool:
    """A paired t test, at the 5% level.

    A model that sometimes fails wildly would hide behind its own variance. So one
    that is far behind is tested on each batch's relative gap too, and double the error
    is never a tie.
    """
    gaps, shares = losses - best, sample.shares
    noise = 1.96 * sample.noise(gaps)
    if shares @ gaps > OVERLAP * noise + 1e-9 * (shares @ np.abs(best)):
        return True
    ours, theirs = (
        np.bincount(sample.batches, shares * loss) for loss in (losses, best)
    )
    relative = (ours - theirs) / (np.abs(ours) + np.abs(theirs) + 1e-300)
    critical = OVERLAP * stats.t.ppf(0.975, len(relative) - 1)
    is_consistent = relative.mean() > critical * stats.sem(relative)
    return bool(error_ratio > (FAR_BEHIND if is_consistent else 2))
