"""How often the lasso selects each feature on half of the data, beyond chance.

Each feature's penalty is set by the size of score that chance would give it, so any
number of real effects can pass, and a category gains nothing from having many labels.
"""

from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import stats
from scipy.linalg import solve_triangular

from snippets.paths.hessian import cholesky
from snippets.paths.losses import Gaussian
from snippets.paths.penalty import Penalty
from snippets.paths.problem import Problem, Rows
from snippets.paths.solver import Solver
from snippets.paths.threads import one_blas_thread
from snippets.stability import DEFAULT_THRESHOLD, Stability, correlated_blocks
from snippets.study.fit import evidence
from snippets.study.fit.splits import share_out
from snippets.study.table.reading import Table

N_SPLITS = 50  # both halves of each are used
N_PARTS = 40  # a half is made of these, so that one pass over the rows serves all
N_ROUNDS = 4  # of measuring the noise, and selecting again on all the rows
FALSE_ALARMS = 0.05  # stable features to expect of a table of pure noise
MIN_SHORTLIST = 150  # columns, beyond which the hopeless are not tried on the halves
BLOCK_CORRELATION = 0.8


class _Task(NamedTuple):
    """Whitened columns and response, with the lasso's penalty for each column.

    The penalty is on the sum of squares of half the rows.
    """

    X: np.ndarray
    y: np.ndarray
    penalties: np.ndarray


def measure_stability(table: Table, link: str) -> Stability:
    """Select on random halves of the groups, or else of the periods or the rows."""
    names, candidates = table.features.columns, evidence.Candidates.of(table)
    responses, weights = evidence.list_responses(table, link)
    clusterings = evidence.list_clusterings(table)
    owners = clusterings[0] if clusterings else np.arange(len(weights))
    parts = share_out(owners, N_PARTS, table.strata)
    # A half's score is the whole table's over √2, give or take 1/√2.
    degrees = np.ones(len(candidates.owners))
    for position, codes in candidates.categories:
        degrees[position] = max(codes.max() - 1, 1)
    needed = np.sqrt(
        stats.chi2.isf(FALSE_ALARMS / len(degrees) / len(responses), degrees)
    )
    cutoffs = (needed - stats.norm.ppf(DEFAULT_THRESHOLD)) / np.sqrt(2)

    selected = np.zeros((2 * N_SPLITS, len(degrees)), dtype=bool)
    with one_blas_thread():
        for y in responses:
            task = _calibrate(candidates, y, weights, clusterings, cutoffs)
            found = _select_on_halves(task, parts)
            # Among several classes, a feature is judged by the one that it best tells.
            better = found.sum(axis=0) > selected.sum(axis=0)
            selected[:, better] = found[:, better]

    Z, p = candidates.Z, len(names)
    for position, codes in candidates.categories:
        effects = evidence.label_effects(codes, responses[0], weights)
        Z[:, position] = effects / (effects.std() or 1)
    # Gaps that several features share are no evidence for any one of them.
    gaps = correlated_blocks(Z[:, p:], np.arange(Z.shape[1] - p), BLOCK_CORRELATION)
    is_own = np.bincount(gaps)[gaps] == 1
    selected[:, candidates.owners[p:]] |= selected[:, p:] & is_own
    blocks = correlated_blocks(Z[:, :p], np.arange(p), BLOCK_CORRELATION)
    return Stability(
        pd.DataFrame(selected[:, :p], columns=names),
        pd.Series(blocks, names, name="block"),
    )


def _calibrate(
    candidates: evidence.Candidates,
    y: np.ndarray,
    weights: np.ndarray,
    clusterings: list[np.ndarray],
    cutoffs: np.ndarray,
) -> _Task:
    """Alternate between selecting on all the rows and measuring what is left over."""
    Z, n = candidates.Z, len(y)
    coef, residuals = np.zeros(Z.shape[1]), y - np.average(y, weights=weights)
    n_labels = np.ones(Z.shape[1])
    for round_ in range(N_ROUNDS):
        whiten = evidence.Whitener(residuals, weights, clusterings)
        # Fitting has used up some of the noise.
        inflation = n / max(n - 1 - n_labels[coef != 0].sum(), n / 10)
        white = whiten(residuals)
        noise = inflation * white @ white / n + 1e-12
        statistics = {}
        for position, codes in candidates.categories:
            partial = residuals + coef[position] * Z[:, position]
            statistics[position] = evidence.label_statistic(
                codes, whiten(partial), weights, noise, clusterings
            )
            Z[:, position] = evidence.label_effects(codes, partial, weights)
            n_labels[position] = codes.max()
            if coef[position]:
                residuals = partial - Z[:, position]
        X, target = whiten(Z), whiten(y)
        sizes = np.einsum("ij,ij->j", X, X)
        variances = noise * sizes
        if (
            round_
        ):  # at first the residuals hold the effects, which would mask themselves
            robust = evidence.score_variances(X, white, clusterings)
            variances = np.maximum(variances, inflation * robust)
        for position, statistic in statistics.items():
            variances[position] = (sizes[position] / (statistic + 1e-9)) ** 2
        penalties = cutoffs * np.sqrt(variances / 2) + 1e-12

        lasso = _lasso(X, target, 2 * penalties)
        pull = np.abs((target - X @ lasso) @ X) / penalties
        count = max(MIN_SHORTLIST, 2 * np.count_nonzero(lasso))
        shortlist = np.argsort(-pull, kind="stable")[:count]
        kept = np.flatnonzero(lasso)
        coef = np.zeros(len(coef))
        coef[kept] = _prune(
            X[:, kept].T @ X[:, kept], target @ X[:, kept], 2 * penalties[kept]
        )
        residuals = y - Z @ coef
        residuals -= np.average(residuals, weights=weights)
    penalties[np.setdiff1d(np.arange(len(coef)), shortlist)] = np.inf
    return _Task(X, target, penalties)


def _select_on_halves(task: _Task, parts: np.ndarray) -> np.ndarray:
    columns, moments = np.flatnonzero(np.isfinite(task.penalties)), []
    for k in range(parts.max() + 1):
        rows = np.flatnonzero(parts == k)
        block = np.column_stack(
            [np.ones(len(rows)), task.y[rows], task.X[rows][:, columns]]
        )
        moments.append(block.T @ block)
    stacked, rng = np.array(moments), np.random.default_rng(0)
    selected = np.zeros((2 * N_SPLITS, len(task.penalties)), dtype=bool)
    for split in range(N_SPLITS):
        side = rng.permutation(len(stacked)) % 2
        for half in (0, 1):
            total = np.tensordot(1.0 * (side == half), stacked, 1)
            count, sums = total[0, 0], total[0, 1:]
            centred = total[1:, 1:] - np.outer(sums, sums) / count
            gram, scores = centred[1:, 1:], centred[0, 1:]
            # A square table with the same products stands in for the half's rows.
            root = np.triu(
                cholesky(gram + np.diag(1e-9 * total.diagonal()[2:] + 1e-12))
            )
            penalties = task.penalties[columns] * np.sqrt(2 * count / len(parts))
            lasso = _lasso(root, solve_triangular(root, scores, "T"), penalties)
            kept = np.flatnonzero(lasso)
            coef = _prune(gram[np.ix_(kept, kept)], scores[kept], penalties[kept])
            selected[2 * split + half, columns[kept]] = coef != 0
    return selected


def _lasso(X: np.ndarray, y: np.ndarray, penalties: np.ndarray) -> np.ndarray:
    penalty = Penalty.elastic_net(1, penalties / len(y))
    problem = Problem(Rows(X, y), Gaussian(), penalty, fit_intercept=False)
    return Solver(problem).solve(np.ones(1), rough=True).coefs[0]


def _prune(gram: np.ndarray, scores: np.ndarray, penalties: np.ndarray) -> np.ndarray:
    """Refit with no penalty, dropping one at a time any column that chance explains.

    The lasso lets in a proxy to make up for its shrinkage of the real effect.
    """
    sizes = np.sqrt(gram.diagonal())
    inverse = np.linalg.inv(gram / np.outer(sizes, sizes) + 1e-9 * np.eye(len(gram)))
    coef, kept = inverse @ (scores / sizes), np.ones(len(gram), dtype=bool)
    while kept.any():
        index = np.flatnonzero(kept)
        strength = np.abs(coef[index]) / np.sqrt(inverse[index, index].clip(min=1e-9))
        strength *= (sizes / penalties)[index]
        if strength.min() >= 1:
            break
        j = index[strength.argmin()]
        column = inverse[j] / inverse[j, j]
        coef, inverse = coef - coef[j] * column, inverse - np.outer(column, inverse[j])
        kept[j] = False
    return kept * coef / sizes
