"""Newton steps to the minimum at one α. For squared error, the parabola is exact."""

from typing import NamedTuple

import numpy as np

from snippets.paths.objective import Objective
from snippets.paths.penalty import Penalty
from snippets.paths.quadratic import active_set_step

MAX_HALVINGS = 60
LONGEST_RETRY = 20  # in the linear predictor, once a step has been refused


class Point(NamedTuple):
    """Coefficients at some α, and minus the gradient of the loss there."""

    alpha: float
    w: np.ndarray
    descent: np.ndarray


def extrapolate(trail: list[Point], alpha: float) -> Point:
    """Continue the line through the last two points. A lasso's path is such lines."""
    last, before = trail[-1], trail[max(len(trail) - 2, 0)]
    if before.alpha <= last.alpha:
        return last
    reach = min((last.alpha - alpha) / (before.alpha - last.alpha), 8)
    return Point(
        alpha,
        last.w + reach * (last.w - before.w),
        last.descent + reach * (last.descent - before.descent),
    )


class Newton:
    """Moves an objective to its minimum, at one α after another."""

    def __init__(self, objective: Objective, penalty: Penalty, tol: float) -> None:
        self.f, self.unit_penalty, self.tol = objective, penalty, tol
        self.is_smooth = penalty.l1 == 0
        self._unlimited = np.where(self.is_smooth, np.inf, 0)
        # After this many steps the curvature is suspect. A large one is dear to renew.
        self._patience = min(4 + len(objective.w) // 150, 8)
        self._has_ridge = penalty.l2[self.is_smooth].any()
        self.is_lasso = not penalty.l2.any() and not self.is_smooth.all()

    def minimize(
        self, alpha: float, max_steps: int, guess: Point | None = None
    ) -> tuple[bool, int]:
        """Return whether the optimality conditions were met, and the steps taken."""
        f, step, is_stuck = self.f, 0, False
        self.penalty = penalty = self.unit_penalty.times(alpha)
        f.refresh()
        slack = self._slack()
        if guess is not None:
            self._try_guess(guess, slack)
            step = 1
        while True:
            imbalance = penalty.imbalance(f.w, f.descent)
            is_met = np.abs(imbalance) <= slack
            if np.count_nonzero(is_met) == len(is_met):
                if not f.refresh_noise():
                    return f.can_resolve(slack), step
                slack = self._slack()
                continue
            if step >= max_steps:
                return False, step
            step += 1
            is_suspect = is_stuck or step % self._patience == 0
            if is_suspect or guess is None:
                f.refresh(force=is_suspect)
                slack = self._slack()
            target = self._step(f.w, imbalance, ~is_met)
            is_stuck = not self._go_downhill(
                target, MAX_HALVINGS, step < self._patience
            )
            if is_stuck and is_suspect:
                return False, step

    def _slack(self) -> np.ndarray:
        """Return the imbalance that counts as none: a share of α, above rounding.

        Where there is no L1 part, or a very strong one, the noise sets the scale.
        """
        f = self.f
        if f.is_exact:
            return self.tol * self.penalty.l1 + f.rounding
        scale = np.minimum(self.penalty.l1 + self._unlimited, f.noise)
        if self._has_ridge:
            # In a direction that only a weak l2 curves, a slight slope goes a long way.
            limit = f.slope_for_gain(self.penalty.l2)
            scale = np.where(limit > 0, np.minimum(scale, limit), scale)
        return self.tol * scale + f.rounding

    def _try_guess(self, guess: Point, slack: np.ndarray) -> None:
        """Take the first step from a predicted point, without evaluating it."""
        f, penalty = self.f, self.penalty
        _, w, descent = guess
        allowed = penalty.clip(np.where(w * f.w > 0, w, w * self.is_smooth))
        if np.count_nonzero(change := allowed - w):
            w, descent = allowed, descent - f.hessian.times(change)
        imbalance = penalty.imbalance(w, descent)
        is_unmet = np.abs(imbalance) > slack
        if np.count_nonzero(is_unmet):
            w = self._step(w, imbalance, is_unmet)
        self._go_downhill(w, tries=1, is_trusted=True)

    def _step(
        self, w: np.ndarray, imbalance: np.ndarray, is_unmet: np.ndarray
    ) -> np.ndarray:
        """Let the most urgent coefficients join those that move, and solve."""
        f, bounds = self.f, self.penalty.bounds
        active = np.logical_or(w, self.is_smooth)
        if bounds is not None:
            active &= (w != bounds).all(axis=0)
        moving = np.logical_and(active | is_unmet, f.sizes)  # a constant never moves
        n_active = int(np.count_nonzero(active))
        # Many newcomers mostly push each other out, and a lasso keeps at most n.
        room = n_active + 10
        if self.is_lasso:
            room = max(3, min(room, (f.y.size - n_active) // 4))
        if np.count_nonzero(moving) > n_active + room:
            urgency = np.where(moving & ~active, np.abs(imbalance) / f.sizes, 0)
            # The margin lets copies enter together.
            moving &= active | ~(urgency < 0.999 * np.partition(urgency, -room)[-room])
        return active_set_step(f.hessian, self.penalty, w, imbalance, moving)

    def _go_downhill(self, target: np.ndarray, tries: int, is_trusted: bool) -> bool:
        """Move towards `target`, halving the step until the objective falls."""
        f, penalty = self.f, self.penalty
        if f.is_quadratic:
            f.move(target)
            return True
        w, z, descent = f.w, f.z, f.descent
        for _ in range(tries):
            f.move(target)
            distance = np.maximum.reduce(np.abs(f.z - z), axis=None)
            is_short = distance < 0.5
            if is_short and is_trusted:  # a few such steps can do no lasting harm
                return True
            change = target - w
            if is_short:  # slopes then give the gain more precisely than values do
                gain = change.dot(descent + f.descent) / 2
            else:
                gain = f.value(z) - f.value(f.z)
            cost = penalty.l1.dot(np.abs(target) - np.abs(w))
            if gain >= cost + (penalty.l2 * change).dot(target + w) / 2:
                return True
            # Where the loss is almost flat, Newton's step is absurdly long.
            target = w + change * np.fmin(0.5, LONGEST_RETRY / distance)
        f.move(w)
        return False
