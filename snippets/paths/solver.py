"""Follow a problem's solution as α falls."""

from dataclasses import replace

import numpy as np
from scipy import sparse

from snippets.paths.groups import GroupNewton
from snippets.paths.losses import Gaussian
from snippets.paths.newton import Newton, Point, extrapolate
from snippets.paths.objective import Objective
from snippets.paths.problem import EXACT, ROUGH, FittedPath, Problem
from snippets.paths.screening import (
    SMALL_CELLS,
    check_unused,
    entry_alphas,
    in_use,
    likely_columns,
)

ALPHAS_PER_BLOCK, BLOCK_FALL = 8, 0.3  # a block of alphas shares its columns
LONGEST_FALL = 0.5  # from one α to the next; wider gaps get stepping stones
MAX_STONES = 40
SINGLE_STEPS = 12  # allowed in single precision, before double takes over


class Solver:
    """Solves a problem at falling alphas, each time going on from the last.

    Each block of alphas is solved on its likely columns, and again if one was missed.
    Fits that are only scored use single precision, for as long as that is fine enough.
    """

    def __init__(self, problem: Problem) -> None:
        self.problem = self._levelled = problem
        self._level = 0.0  # left in the target, it would add to the rounding error
        if isinstance(problem.loss, Gaussian) and problem.fit_intercept:
            self._level = float(problem.shares @ problem.rows.y)
            rows = problem.rows._replace(y=problem.rows.y - self._level)
            self._levelled = replace(problem, rows=rows)
        self.n_steps = 1  # at the last α
        self._trail: list[Point] = []  # the last two solutions, over all columns
        self._single_works = not sparse.issparse(problem.rows.X)

    @np.errstate(all="ignore")
    def top_alpha(self) -> float:
        """Return the smallest α at which the L1 part holds all that it can at zero."""
        problem, penalty = self._levelled, self._levelled.penalty
        y, is_penalized = problem.rows.y, penalty.l1 + penalty.l2 > 0
        w = np.zeros((1 + len(is_penalized), *y.shape[1:]))
        w[1:].T[:] = penalty.clip(np.zeros(len(is_penalized)))
        if problem.fit_intercept:
            w[0] = problem.loss.link(problem.shares @ y)
            if problem.rows.offset is not None:
                w[0] -= problem.shares @ problem.rows.offset
        columns = (~is_penalized | in_use(w)).nonzero()[0]
        if len(columns) or problem.rows.offset is not None:
            index = np.append(0, 1 + columns)
            f = Objective(problem, columns, w[index].ravel())
            free = problem.restrict(penalty.lifted(zero=is_penalized), columns)
            Newton(f, free, EXACT).minimize(0, 100)
            w[index], residuals = f.w.reshape(w[index].shape), f.residuals()
        else:
            residuals = (problem.shares * problem.loss.residual(y, w[:1]).T).T
        descent = problem.descent(residuals[None])[0]
        entry = entry_alphas(problem, Point(0, w, descent))
        top = float(entry.max(where=penalty.l1 > 0, initial=0))
        self._trail = [Point(top or np.inf, w, descent)]
        return top

    @np.errstate(all="ignore")  # a trial step may overflow, and is then halved
    def solve(self, alphas: np.ndarray, *, rough: bool = False) -> FittedPath:
        """Return the fits at these falling alphas. `rough` ones serve for scoring."""
        problem = self._levelled
        is_at_top = len(self._trail) == 1
        if not self._trail or (alphas[0] >= self._trail[-1].alpha and not is_at_top):
            self.top_alpha()
        steps = _with_stepping_stones(self._trail[-1].alpha, alphas)
        tol = min(ROUGH, 10 * problem.tol) if rough else min(EXACT, problem.tol)
        # A single fit hurries to its α, and only there takes pains.
        if len(alphas) == 1 < len(steps) and not isinstance(problem.loss, Gaussian):
            self._follow(steps, ROUGH)
            steps = alphas
        path = self._follow(steps, tol)
        if len(steps) > len(alphas):
            path = path.take(np.searchsorted(-steps, -alphas))
        shift = np.moveaxis(path.coefs, 1, -1) @ problem.means
        return path._replace(intercepts=path.intercepts + self._level - shift)

    def _follow(self, alphas: np.ndarray, tol: float) -> FittedPath:
        """Return fits whose intercepts go with the centred columns."""
        p = self._levelled.rows.X.shape[1]
        w = np.zeros((len(alphas), *self._trail[-1].w.shape))
        converged = np.zeros(len(alphas), dtype=bool)
        done, required = 0, np.zeros(p, dtype=bool)
        while done < len(alphas):
            block = alphas[done : done + ALPHAS_PER_BLOCK]
            block = block[block >= BLOCK_FALL * block[0]]
            used = likely_columns(self._levelled, self._trail, block[-1], required)
            block = alphas[done:] if used.all() else block
            points, outcomes = self._solve_block(block, used, tol)
            n_right, required = check_unused(self._levelled, points, used, tol)
            for point, outcome in zip(points[:n_right], outcomes):
                w[done], (converged[done], self.n_steps) = point.w, outcome
                done += 1
                if point.alpha < self._trail[-1].alpha:
                    self._trail = [self._trail[-1], point]
        return FittedPath(w[:, 1:], w[:, 0], converged)

    def _solve_block(
        self, alphas: np.ndarray, used: np.ndarray, tol: float
    ) -> tuple[list[Point], list[tuple[bool, int]]]:
        """Solve on the `used` columns. It may stop early, to change precision."""
        problem, columns = self._levelled, used.nonzero()[0]
        index = slice(None) if used.all() else np.append(0, 1 + columns)
        trail = [
            Point(alpha, w[index].ravel(), descent[index].ravel())
            for alpha, w, descent in self._trail
        ]
        is_single = (
            self._single_works
            and tol >= ROUGH
            and len(problem.shares) * len(columns) >= SMALL_CELLS
            and not isinstance(problem.loss, Gaussian)
        )
        f = Objective(problem, columns, trail[-1].w, np.float32 if is_single else float)
        penalty = problem.restrict(problem.penalty, columns)
        method = (
            Newton(f, penalty, min(tol, EXACT) if f.is_exact else tol)
            if penalty.groups is None
            else GroupNewton(f, penalty, tol)
        )
        max_steps = min(problem.max_steps, SINGLE_STEPS if is_single else np.inf)
        points, outcomes, residuals = [], [], []
        for alpha in alphas.tolist():
            guess = extrapolate(trail, alpha) if alpha < trail[-1].alpha else None
            outcome = method.minimize(alpha, int(max_steps), guess)
            if is_single and not outcome[0]:
                self._single_works = False
                break
            points.append(Point(alpha, f.w, f.descent))
            outcomes.append(outcome)
            if alpha < trail[-1].alpha:
                trail = [trail[-1], points[-1]]
            if len(columns) < len(used):
                residuals.append(f.residuals())

        shape = self._trail[-1].w.shape
        if not residuals:  # there is no point, or no column was left out
            whole = [Point(a, w.reshape(shape), d.reshape(shape)) for a, w, d in points]
            return whole, outcomes
        w = np.zeros((len(points), *shape))
        w[:, index] = np.reshape([point.w for point in points], w[:, index].shape)
        descents = problem.descent(np.array(residuals))
        return list(map(Point, alphas.tolist(), w, descents)), outcomes


def _with_stepping_stones(start: float, alphas: np.ndarray) -> np.ndarray:
    """Add alphas wherever the fall is long: short steps change few signs."""
    highs = np.minimum(np.append(start, alphas[:-1]), start)
    stones = []
    for high, low in zip(highs, alphas):
        if 0 < low < LONGEST_FALL * high < np.inf:
            count = min(int(np.log(low / high) / np.log(LONGEST_FALL)), MAX_STONES)
            stones.append(np.geomspace(high, low, count + 2)[1:-1])
    return np.unique(np.concatenate([alphas, *stones]))[::-1]
