"""Newton steps for the group lasso, on the lengths of the groups.

Since ‖w‖ is the minimum over η ≥ 0 of (‖w‖²/η + η)/2, the group lasso is a ridge fit
with one unknown length η for each group. What is left to minimize is smooth and convex
in η, so the active-set step serves again, with a lower bound of zero.
"""

import numpy as np

from snippets.paths.hessian import GramHessian
from snippets.paths.newton import MAX_HALVINGS, Point
from snippets.paths.objective import Objective
from snippets.paths.penalty import Penalty, group_lengths
from snippets.paths.quadratic import active_set_step


class GroupNewton:
    """Moves squared error plus a group penalty to its minimum, as `Newton` does."""

    def __init__(self, objective: Objective, penalty: Penalty, tol: float) -> None:
        self.f, self.tol = objective, tol
        labels = np.asarray(penalty.groups)
        _, first, self.group = np.unique(labels, return_index=True, return_inverse=True)
        self.unit_strengths = penalty.l1[first]  # zero for the intercept, group 0

    def minimize(
        self, alpha: float, max_steps: int, guess: Point | None = None
    ) -> tuple[bool, int]:
        """Return whether the optimality conditions were met, and the steps taken."""
        f, group = self.f, self.group
        self.strengths = strengths = alpha * self.unit_strengths
        lengths = group_lengths(f.w, group)
        if guess is not None:  # each group's length along its present direction
            ahead = np.bincount(group, guess.w * f.w) / np.where(lengths, lengths, 1)
            lengths = ahead.clip(min=0)
        slopes = self._fit_ridge(lengths)
        for step in range(1, max_steps + 1):
            f.refresh(force=True)
            excess = group_lengths(slopes, group) - strengths
            rounding = group_lengths(f.rounding, group)
            slack = self.tol * strengths + rounding
            is_unmet = np.where(lengths > 0, np.abs(excess), excess) > slack
            if not is_unmet[1:].any():
                return True, step
            change = self._newton_change(lengths, slopes, is_unmet)
            for _ in range(MAX_HALVINGS):
                new_slopes = self._fit_ridge(lengths + change)
                # Twice the fall in the objective, without subtracting large values.
                products = np.bincount(group, slopes * new_slopes)[1:]
                gain = change[1:] @ (products / strengths[1:] - strengths[1:])
                if gain >= -np.abs(change) @ rounding:
                    break
                change /= 2
            else:
                return False, step
            lengths, slopes = lengths + change, new_slopes
        return False, max_steps

    def _fit_ridge(self, lengths: np.ndarray) -> np.ndarray:
        """Move to the ridge fit for these lengths, and return minus its gradient."""
        f = self.f
        self.l2 = np.where(lengths > 0, self.strengths / lengths, 0)[self.group]
        self.active = ((self.l2 > 0) | (self.group == 0)) & (f.sizes > 0)
        f.move(f.w * self.active)
        for _ in range(20):
            imbalance = (f.descent - self.l2 * f.w) * self.active
            f.move(f.w + f.hessian.solve(self.active, self.l2, imbalance))
            slack = f.rounding + 0.1 * self.tol * self.strengths[self.group]
            if np.all(np.abs(f.descent - self.l2 * f.w) * self.active <= slack):
                break
        return np.where(self.active, self.l2 * f.w, f.descent)

    def _newton_change(
        self, lengths: np.ndarray, slopes: np.ndarray, is_unmet: np.ndarray
    ) -> np.ndarray:
        f, group = self.f, self.group
        ratios = group_lengths(slopes, group) / self.strengths  # 1 at the minimum
        is_kept, entering = lengths > 0, (is_unmet & (lengths == 0)).nonzero()[0]
        is_moving = is_kept.copy()
        is_moving[entering[np.argsort(-ratios[entering])[: 5 + is_kept.sum() // 4]]] = 1
        is_moving[0] = False
        moving = is_moving.nonzero()[0]

        # Column k is how group k's coefficients would grow with its length alone.
        growth = np.zeros((len(group), len(moving)))
        members = is_moving[group].nonzero()[0]
        growth[members, np.searchsorted(moving, group[members])] = (
            slopes[members] / self.strengths[group[members]]
        )
        direct = f.hessian.times(growth)
        response = f.hessian.solve(self.active, self.l2, direct)
        # For kept groups, direct − H·response has this form, which does not cancel.
        curvature = growth.T @ (self.l2[:, None] * response)
        new = ~is_kept[moving]
        if new.any():
            curvature[new] = curvature[:, new].T
            curvature[np.ix_(new, new)] = (
                growth[:, new].T @ direct[:, new] - direct[:, new].T @ response[:, new]
            )

        # 1/ratio is nearly linear in a length, and this scaling steps as if it were.
        ratios, start = ratios[moving].clip(min=1e-6), lengths[moving]
        scaling = np.sqrt((ratios + 1) / 2) / ratios
        curvature = (curvature + curvature.T) / 2 * np.outer(scaling, scaling)
        nothing = np.zeros(len(moving))
        positive = Penalty(nothing, nothing, np.array([nothing, nothing + np.inf]))
        descent = self.strengths[moving] * (ratios**2 - 1) / 2
        change = np.zeros(len(lengths))
        change[moving] = -start + active_set_step(
            GramHessian(curvature), positive, start, descent, nothing == 0
        )
        return change
