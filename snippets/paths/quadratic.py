"""The active-set step: minimize a parabola plus the penalty, for a guess of signs."""

import numpy as np

from snippets.paths.hessian import GramHessian, Hessian
from snippets.paths.penalty import HUGE, Penalty


def active_set_step(
    hessian: Hessian | GramHessian,
    penalty: Penalty,
    w: np.ndarray,
    imbalance: np.ndarray,
    moving: np.ndarray,
) -> np.ndarray:
    """Return coefficients with a lower objective, which are optimal for their signs.

    Those marked `moving` keep their sign, or take that of their imbalance if they are
    zero. The penalty is then a parabola too, and one linear solve finds the minimum.
    Any that would cross zero or a bound stop there, and the rest are solved again.
    """
    sides = np.copysign(penalty.l1, HUGE * w + imbalance)
    target = w + hessian.solve(moving, penalty.l2, imbalance)
    if penalty.bounds is None and not np.count_nonzero(target * sides < 0):
        return target

    def nearest_allowed(point: np.ndarray) -> np.ndarray:
        return penalty.clip(np.where(point * sides < 0, 0, point))

    def finish(target: np.ndarray, one_by_one: bool) -> np.ndarray:
        point, rest, free = w, imbalance, moving
        while True:
            allowed = nearest_allowed(target)
            stopped = allowed != target
            if not np.count_nonzero(stopped) or not np.isfinite(target).all():
                return target
            # Those that cannot even start may be the only reason that others cross.
            if np.count_nonzero(stuck := stopped & (allowed == point)):
                stopped = stuck
            else:
                reached = point
                if one_by_one:
                    step = target - point
                    shares = (allowed - point)[stopped] / step[stopped]
                    stopped[stopped.copy()] = shares == shares.min()
                    reached = nearest_allowed(point + shares.min() * step)
                reached = np.where(stopped, allowed, reached)
                change, point = reached - point, reached
                rest = rest - hessian.times(change) - penalty.l2 * change
            free = free & ~stopped
            target = point + hessian.solve(free, penalty.l2, rest)

    # Stopping all the crossers at once saves solves, but can end uphill. Going only as
    # far as the first crossing never does, so no set of signs can come round again.
    end = finish(target, one_by_one=False)
    change = end - w
    if change.dot(imbalance - (hessian.times(change) + penalty.l2 * change) / 2) > 0:
        return end
    return finish(target, one_by_one=True)
