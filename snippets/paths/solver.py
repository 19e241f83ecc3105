"""Follow a problem's solution as α falls, on its likely columns only."""

import numpy as np
from scipy import sparse

from snippets.paths.groups import GroupNewton
from snippets.paths.losses import Gaussian
from snippets.paths.newton import Newton, Point, extrapolate
from snippets.paths.objective import Objective
from snippets.paths.problem import EXACT, ROUGH, FittedPath, Problem

ALPHAS_PER_BLOCK, BLOCK_FALL = 8, 0.3  # a block of alphas shares its columns
LONGEST_FALL = 0.5  # from one α to the next; wider gaps get stepping stones
MIN_COLUMNS, LIKELY = 150, 0.8
SMALL_CELLS = 50_000  # a table this small gains nothing from any economy
SINGLE_STEPS = 12  # allowed in single precision, before double takes over


class Solver:
    """Solves a problem at falling alphas, each time going on from the last.

    A zero is optimal while the loss's slope in it stays within its L1 strength. Each
    block of alphas is solved on the columns that are expected to pass that limit,
    then checked against all the others, and solved again if any was missed.
    """

    def __init__(self, problem: Problem) -> None:
        self.problem = problem
        self._trail: list[Point] = []  # the last two solutions, over all columns
        self._single_works = not sparse.issparse(problem.rows.X)

    @np.errstate(all="ignore")
    def top_alpha(self) -> float:
        """Return the smallest α at which the L1 part holds all that it can at zero."""
        problem, penalty = self.problem, self.problem.penalty
        y, is_penalized = problem.rows.y, penalty.l1 + penalty.l2 > 0
        w = np.zeros((1 + len(is_penalized), *y.shape[1:]))
        w[1:].T[:] = penalty.clip(np.zeros(len(is_penalized)))
        if problem.fit_intercept:
            w[0] = problem.loss.link(problem.shares @ y)
        columns = (~is_penalized | _any_class(w[1:])).nonzero()[0]
        if len(columns) or problem.rows.offset is not None:
            index = np.append(0, 1 + columns)
            f = Objective(problem, columns, w[index].ravel())
            free = problem.restrict(penalty.lifted(zero=is_penalized), columns)
            Newton(f, free, EXACT).minimize(0, 100)
            w[index], residuals = f.w.reshape(w[index].shape), f.residuals()
        else:
            residuals = (problem.shares * problem.loss.residual(y, w[:1]).T).T
        descent = problem.descent(residuals[None])[0]
        entry = self._entry_alphas(Point(0, w, descent))
        top = float(entry.max(where=penalty.l1 > 0, initial=0))
        self._trail = [Point(top or np.inf, w, descent)]
        return top

    @np.errstate(all="ignore")  # a trial step may overflow, and is then halved
    def solve(self, alphas: np.ndarray, *, rough: bool = False) -> FittedPath:
        """Return the fits at these falling alphas. `rough` ones serve for scoring."""
        problem = self.problem
        if len(self._trail) != 1 and not (
            self._trail and alphas[0] < self._trail[-1].alpha
        ):
            self.top_alpha()
        steps = _with_stepping_stones(self._trail[-1].alpha, alphas)
        tol = min(ROUGH, 10 * problem.tol) if rough else min(EXACT, problem.tol)
        if len(alphas) == 1 < len(steps) and not isinstance(problem.loss, Gaussian):
            self._follow(steps, ROUGH)
            steps = alphas
        path = self._follow(steps, tol)
        if len(steps) > len(alphas):
            path = path.take(np.searchsorted(-steps, -alphas))
        shift = np.moveaxis(path.coefs, 1, -1) @ problem.means
        return path._replace(intercepts=path.intercepts - shift)

    def _follow(self, alphas: np.ndarray, tol: float) -> FittedPath:
        """Return fits whose intercepts go with the centred columns."""
        p = self.problem.rows.X.shape[1]
        w = np.zeros((len(alphas), *self._trail[-1].w.shape))
        converged, steps = np.zeros(len(alphas), bool), np.zeros(len(alphas), int)
        done, required = 0, np.zeros(p, dtype=bool)
        while done < len(alphas):
            block = alphas[done : done + ALPHAS_PER_BLOCK]
            block = block[block >= BLOCK_FALL * block[0]]
            used = self._likely_columns(block[-1], required)
            block = alphas[done:] if used.all() else block
            points, outcomes = self._solve_block(block, used, tol)
            n_right, required = self._check(points, used, tol)
            for point, outcome in zip(points[:n_right], outcomes):
                w[done], (converged[done], steps[done]) = point.w, outcome
                done += 1
                if point.alpha < self._trail[-1].alpha:
                    self._trail = [self._trail[-1], point]
        return FittedPath(w[:, 1:], w[:, 0], converged, steps)

    def _check(
        self, points: list[Point], used: np.ndarray, tol: float
    ) -> tuple[int, np.ndarray]:
        """Count the points before one that missed a column, and mark what it needs."""
        for k, point in enumerate([] if used.all() else points):
            entry = self._entry_alphas(point)
            entry[used] = 0
            if entry.max() > point.alpha * (1 + tol):
                least = _largest(entry, max(MIN_COLUMNS, used.sum()))
                return k, used | (entry >= max(least, LIKELY * point.alpha))
        return len(points), np.zeros(len(used), dtype=bool)

    def _likely_columns(self, alpha: float, required: np.ndarray) -> np.ndarray:
        problem, (n, p) = self.problem, self.problem.rows.X.shape
        is_tall = isinstance(problem.loss, Gaussian) and p < min(n, 1000)
        if is_tall or n * p < SMALL_CELLS:
            return np.ones(p, dtype=bool)
        last = self._trail[-1]
        used = _any_class(last.w[1:]) | required
        entry = self._entry_alphas(extrapolate(self._trail, alpha)._replace(w=last.w))
        least = _largest(entry, max(MIN_COLUMNS, 2 * used.sum()))
        used |= entry >= max(least, LIKELY * alpha)
        if (groups := problem.penalty.groups) is not None:
            used = np.isin(groups, groups[used])
        return used | (used.mean() > 0.7)

    def _solve_block(
        self, alphas: np.ndarray, used: np.ndarray, tol: float
    ) -> tuple[list[Point], list[tuple[bool, int]]]:
        """Solve on the `used` columns. It may stop early, to change precision."""
        problem, columns = self.problem, used.nonzero()[0]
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
        if used.all():
            return [
                Point(a, w.reshape(shape), d.reshape(shape)) for a, w, d in points
            ], outcomes
        if not points:
            return [], []
        w = np.zeros((len(points), *shape))
        w[:, index] = np.reshape([point.w for point in points], w[:, index].shape)
        descents = problem.descent(np.array(residuals))
        return list(map(Point, alphas.tolist(), w, descents)), outcomes

    def _entry_alphas(self, point: Point) -> np.ndarray:
        w, descent = point.w[1:], point.descent[1:]
        if descent.ndim > 1:
            descent = np.abs(descent).max(axis=1)
        return self.problem.penalty.entry_alphas(w, descent)


def _any_class(w: np.ndarray) -> np.ndarray:
    return np.asarray(w.reshape(len(w), -1).any(axis=1))


def _largest(values: np.ndarray, k: int) -> float:
    """Return the k-th largest value, or the smallest if there are fewer."""
    k = min(k, len(values))
    return np.partition(values, -k)[-k]


def _with_stepping_stones(start: float, alphas: np.ndarray) -> np.ndarray:
    """Add alphas wherever the fall is long: short steps change few signs."""
    highs = np.minimum(np.append(start, alphas[:-1]), start)
    stones = [
        np.geomspace(
            high, low, 2 + min(int(np.log(low / high) / np.log(LONGEST_FALL)), 40)
        )[1:-1]
        for high, low in zip(highs, alphas)
        if 0 < low < LONGEST_FALL * high < np.inf
    ]
    return np.unique(np.concatenate([alphas, *stones]))[::-1]
