"""scikit-survival's Cox model, which that library solves and this file checks."""

import warnings
from functools import cached_property
from typing import Any

import numpy as np
from sklearn import clone
from sklearn.exceptions import ConvergenceWarning

from snippets.paths.checks import check_factors
from snippets.paths.grid import falling_grid
from snippets.paths.losses import Poisson
from snippets.paths.model_path import ModelPath, warn_unconverged
from snippets.paths.partial_likelihood import PartialLikelihood
from snippets.paths.penalty import Penalty
from snippets.paths.problem import FittedPath, Problem, Rows
from snippets.paths.solver import Solver
from snippets.paths.unpenalized import is_nearly_unpenalized

# Coxnet's own default of 1e-7 leaves the optimality conditions off by a tenth of α.
ROUGH_TOL, EXACT_TOL = 1e-9, 1e-12
SLACK = 0.02  # of α, beyond which a fit is reported as unconverged
SHORTFALL = 1e-3  # of the objective, likewise


def is_coxnet(model: Any) -> bool:
    """Recognize the model without importing a library that may not be installed."""
    kind = type(model)
    return kind.__name__ == "CoxnetSurvivalAnalysis" and "sksurv" in kind.__module__


class CoxPath(ModelPath):
    """CoxnetSurvivalAnalysis. The intercept centres the risk score, as its own does."""

    is_thread_safe = False  # it has to catch warnings

    def __init__(self, model: Any, rows: Rows) -> None:
        if rows.weights is not None:
            raise ValueError("CoxnetSurvivalAnalysis takes no sample_weight.")
        super().__init__(model, rows)
        # Coxnet sorts by negated times, which goes wrong for unsigned ones.
        events, _ = _events_and_times(self.rows.y)
        y = self.rows.y.astype([("event", bool), ("time", float)])
        self.rows = self.rows._replace(y=y)
        if not events.any():
            raise ValueError("The training rows have no events: all are censored.")

    @staticmethod
    def params(alpha: float) -> dict[str, Any]:
        return {"alphas": [alpha]}

    @staticmethod
    def strata(model: Any, y: np.ndarray) -> np.ndarray:
        return _events_and_times(y)[0]

    def can_fit_anything(self) -> bool:
        return True

    def problem(self) -> Problem:
        """Return the Poisson problem that touches the Cox one at the last fit."""
        X, y, _, _ = self.rows
        hazard = _log_cumulative_hazard(y, X @ self.fits.coefs[-1])
        rows = Rows(X, _events_and_times(y)[0].astype(float), None, hazard)
        at_risk = np.isfinite(hazard).nonzero()[0]
        return Problem(rows.take(at_risk), Poisson(), self._penalty())

    def grid(self, n_alphas: int) -> np.ndarray:
        coef = self.solve(np.array([1e100])).coefs[0]
        penalty = self._penalty()
        entry = penalty.entry_alphas(coef, self._descent(coef))
        top = entry.max(where=penalty.l1 > 0, initial=0)
        # With few events, small alphas overfit badly and take Coxnet very long.
        n_events = self.strata(self.model, self.rows.y).sum()
        return falling_grid(top, 3 if n_events > 10 * len(coef) else 1, n_alphas)

    def solve(self, alphas: np.ndarray, *, rough: bool = False) -> FittedPath:
        X = self.rows.X
        coefs = np.full((len(alphas), X.shape[1]), np.nan)
        done, length = 0, len(alphas)
        # Coxnet ends a path wherever the loss levels off, so it may need restarting.
        while done < len(alphas) and length > 0:
            try:
                reached, is_exhausted = self._run(alphas[done : done + length], rough)
            except ArithmeticError:  # the coefficients have run off to infinity
                length = min(length, len(alphas) - done) // 2
                continue
            coefs[done : done + len(reached)] = reached
            done += len(reached)
            if is_exhausted:
                break
        self._last_alpha = alphas[-1]
        converged = [self._is_optimal(*pair) for pair in zip(coefs, alphas)]
        self.fits = FittedPath(coefs, -coefs @ X.mean(axis=0), np.array(converged))
        return self.fits

    def is_nearly_unpenalized(self, margin: float) -> bool:
        if self._falls_short():
            return True  # Coxnet can go no further
        return is_nearly_unpenalized(
            self.problem(), self.fits.coefs[-1], np.zeros(()), margin
        )

    def held_out_losses(self, fits: FittedPath, rows: Rows) -> np.ndarray:
        """What the rows add to the training rows' loss: alone, they are too few."""
        own, other = fits.linear_predictor(self.rows.X), fits.linear_predictor(rows.X)
        y = np.append(self.rows.y, rows.y.astype(self.rows.y.dtype))
        together = _loss(y, np.vstack([own, other]))
        return (together - _loss(self.rows.y, own)) / len(rows.y)

    @classmethod
    def mean_losses(cls, model: Any, rows: Rows, z: np.ndarray) -> np.ndarray:
        return _loss(rows.y, z) / len(z)

    def load(self, fit: FittedPath, alpha: float) -> Any:
        model = self.model.set_params(**self.params(alpha))
        model.alphas_, model.coef_ = np.array([alpha]), fit.coefs[:, None]
        model.offset_ = np.array([-fit.intercepts])
        if model.fit_baseline_model:
            from sksurv.linear_model.coxph import BreslowEstimator

            risk = self.rows.X @ fit.coefs + fit.intercepts
            baseline = BreslowEstimator().fit(risk, *_events_and_times(self.rows.y))
            model._baseline_models = (baseline,)
        return model

    def fit(self, alpha: float) -> Any:
        top = max(self.grid(2)[0], alpha)
        count = 1 + int(np.ceil(8 * np.log10(top / alpha)))
        alphas = np.geomspace(alpha, top, count)[::-1]
        for rough in (False, True):  # the exact run may use up its passes on the way
            fit = self.solve(alphas, rough=rough).take(-1)
            if not np.isnan(fit.coefs).any():
                break
        else:
            raise ValueError(
                f"Coxnet cannot reach alpha={alpha:.3g}. Use a larger one."
            )
        if self._falls_short():
            warn_unconverged(alpha)
        self.model.deviance_ratio_ = self._last_run.deviance_ratio_[-1:]
        self.model.alpha_min_ratio_ = self._last_run.alpha_min_ratio_
        self.model.penalty_factor_ = self._factors
        return self.load(fit, alpha)

    def _run(self, alphas: np.ndarray, rough: bool) -> tuple[np.ndarray, bool]:
        """Return the coefficients that Coxnet reaches, and whether it gave up."""
        X, y, _, _ = self.rows
        model, units = self.model, np.ones(X.shape[1])
        # Coxnet falters on mixed scales. A lasso can move them into its factors.
        if model.l1_ratio == 1 and not model.normalize:
            units = np.where(np.ptp(X, axis=0) > 0, X.std(axis=0), 1)
        factors = self._factors / units
        self._last_run = clone(model).set_params(
            alphas=alphas * factors.mean(),  # it rescales the factors to average one
            penalty_factor=factors,
            tol=min(model.tol, ROUGH_TOL if rough else EXACT_TOL),
            fit_baseline_model=False,
        )
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always")
            self._last_run.fit(X / units, y)
        is_exhausted = any(entry.category is ConvergenceWarning for entry in caught)
        return self._last_run.coef_.T / units, is_exhausted

    @cached_property
    def _factors(self) -> np.ndarray:
        given = self.model.penalty_factor
        factors = check_factors(given, "penalty_factor", self.rows.X.shape[1])
        if not 0 < factors.mean() < np.inf:
            raise ValueError("penalty_factor must be finite, and not all zero.")
        return factors / factors.mean()

    def _penalty(self) -> Penalty:
        X, model = self.rows.X, self.model
        units = X.std(axis=0) * np.sqrt(len(X)) if model.normalize else 1
        l1, l2 = model.l1_ratio * units, (1 - model.l1_ratio) * units**2
        return Penalty(l1 * self._factors, l2 * self._factors)

    def _descent(self, coef: np.ndarray) -> np.ndarray:
        X, y, _, _ = self.rows
        z = X @ coef
        expected = np.exp(z + _log_cumulative_hazard(y, z))
        return (_events_and_times(y)[0] - expected) @ X / len(X)

    def _falls_short(self) -> bool:
        """Whether the last fit can be bettered. On near copies, slopes do not tell."""
        if not self.fits.converged[-1]:
            return True
        problem, alpha = self.problem(), self._last_alpha
        (X, y, _, offset), penalty = problem.rows, problem.penalty.times(alpha)
        best = Solver(problem).solve(np.array([alpha]), rough=True).take(0)
        ours, lowest = (
            problem.loss.value(y, X @ w + b + offset).mean()
            + penalty.l1 @ np.abs(w)
            + penalty.l2 @ w**2 / 2
            for w, b in [(self.fits.coefs[-1], 0), best[:2]]
        )
        return ours > (1 + SHORTFALL) * lowest

    def _is_optimal(self, coef: np.ndarray, alpha: float) -> bool:
        if np.isnan(coef).any():
            return False
        penalty = self._penalty().times(alpha)
        imbalance = penalty.imbalance(coef, self._descent(coef))
        return bool(np.all(np.abs(imbalance) <= SLACK * penalty.l1 + self._floor))

    @cached_property
    def _floor(self) -> np.ndarray:
        return 1e-3 * self.rows.X.std(axis=0) + 1e-12 * np.abs(self.rows.X[0])


def _events_and_times(y: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    names = y.dtype.names or ()
    if len(names) != 2 or y.dtype[0].kind != "b":
        raise ValueError(
            "A Cox model needs y as a structured array of events and times. Make one "
            "with sksurv.util.Surv.from_arrays(event, time)."
        )
    return y[names[0]], y[names[1]].astype(float)


def _loss(y: np.ndarray, z: np.ndarray) -> np.ndarray:
    """Return minus Breslow's log partial likelihood, for each column of z."""
    events, times = _events_and_times(y)
    return events @ PartialLikelihood(events, times).value(events[:, None], z)


def _log_cumulative_hazard(y: np.ndarray, z: np.ndarray) -> np.ndarray:
    return PartialLikelihood(*_events_and_times(y)).log_cumulative_hazard(z)
