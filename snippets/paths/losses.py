"""The losses, as functions of the target y and the linear predictor z.

Each is half a deviance: zero for a perfect fit.
"""

from abc import ABC, abstractmethod
from functools import reduce

import numpy as np
from scipy.special import expit, logit, xlogy


class Loss(ABC):
    """What the engine needs to know about a loss."""

    # A loss this far below that of the empty model counts as a perfect fit. It is
    # tiny, since one feature can dwarf the others by many decades.
    negligible = 1e-24
    reported = 2  # times the loss is what a score reports: here, the deviance

    def check(self, y: np.ndarray) -> None:  # noqa: B027
        """Raise if the target has values that the loss cannot read."""

    @abstractmethod
    def link(self, mean: np.ndarray) -> np.ndarray:
        """Return the z that predicts this mean."""

    @abstractmethod
    def mean(self, z: np.ndarray) -> np.ndarray:
        """Return the mean that z predicts."""

    @abstractmethod
    def value(self, y: np.ndarray, z: np.ndarray) -> np.ndarray:
        """Return each row's loss."""

    def residual(self, y: np.ndarray, z: np.ndarray) -> np.ndarray:
        """Return minus the first derivative in z."""
        return y - self.mean(z)

    @abstractmethod
    def curvature(self, y: np.ndarray, z: np.ndarray) -> np.ndarray:
        """Return the second derivative in z."""


class Gaussian(Loss):
    """Half the squared error."""

    def link(self, mean: np.ndarray) -> np.ndarray:
        return mean

    def mean(self, z: np.ndarray) -> np.ndarray:
        return z

    def value(self, y: np.ndarray, z: np.ndarray) -> np.ndarray:
        return (y - z) ** 2 / 2

    def curvature(self, y: np.ndarray, z: np.ndarray) -> np.ndarray:
        return np.ones_like(z)


class LogLoss(Loss):
    """A loss for classes, whose perfect fit would need infinite coefficients."""

    negligible = 1e-4
    reported = 1


class Binomial(LogLoss):
    """The log loss of a 0/1 target or a proportion, where z is the log odds."""

    def check(self, y: np.ndarray) -> None:
        if y.min() < 0 or y.max() > 1:
            raise ValueError(
                "The binomial family needs a target between 0 and 1, but y runs from "
                f"{y.min():g} to {y.max():g}."
            )

    def link(self, mean: np.ndarray) -> np.ndarray:
        return logit(mean.clip(1e-300, 1 - 1e-16))

    def mean(self, z: np.ndarray) -> np.ndarray:
        return expit(z)

    def value(self, y: np.ndarray, z: np.ndarray) -> np.ndarray:
        perfect = xlogy(y, y) + xlogy(1 - y, 1 - y)
        return np.log1p(np.exp(-np.abs(z))) + (z.clip(min=0) - y * z) + perfect

    def curvature(self, y: np.ndarray, z: np.ndarray) -> np.ndarray:
        rarer = expit(-np.abs(z))
        return rarer * (1 - rarer)


class Poisson(Loss):
    """The loss of a count, where z is the logarithm of its mean."""

    def check(self, y: np.ndarray) -> None:
        if y.min() < 0:
            raise ValueError(
                f"The poisson family takes no negative counts, but y has {y.min():g}."
            )

    def link(self, mean: np.ndarray) -> np.ndarray:
        return np.log(mean.clip(min=1e-300))

    def mean(self, z: np.ndarray) -> np.ndarray:
        return np.exp(z)

    def value(self, y: np.ndarray, z: np.ndarray) -> np.ndarray:
        level = np.where(y > 0, y, 1)
        excess = z - np.log(level)
        return level * np.expm1(excess) - y * excess + (y == 0)

    def curvature(self, y: np.ndarray, z: np.ndarray) -> np.ndarray:
        return np.exp(z)


class Gamma(Poisson):
    """The loss of a positive amount, where z is the logarithm of its mean."""

    def check(self, y: np.ndarray) -> None:
        if y.min() <= 0:
            raise ValueError(
                f"The gamma family needs a positive target, but y has {y.min():g}."
            )

    def value(self, y: np.ndarray, z: np.ndarray) -> np.ndarray:
        shortfall = np.log(y) - z
        return np.expm1(shortfall) - shortfall

    def residual(self, y: np.ndarray, z: np.ndarray) -> np.ndarray:
        return y * np.exp(-z) - 1

    def curvature(self, y: np.ndarray, z: np.ndarray) -> np.ndarray:
        return y * np.exp(-z)


class Multinomial(LogLoss):
    """The log loss of several classes. The last axis of y and z runs over them."""

    def link(self, mean: np.ndarray) -> np.ndarray:
        return np.log(mean.clip(min=1e-300))

    def mean(self, z: np.ndarray) -> np.ndarray:
        odds = np.exp(_from_largest(z))
        return odds / _total(odds)[..., None]

    def value(self, y: np.ndarray, z: np.ndarray) -> np.ndarray:
        z = _from_largest(z)
        return np.log(_total(np.exp(z))) * _total(y) - _total(y * z)

    def curvature(self, y: np.ndarray, z: np.ndarray) -> np.ndarray:
        """Return the probabilities p. A row's curvature is diag(p) − ppᵀ."""
        return self.mean(z)


# NumPy's own reductions are several times slower along a short last axis.
def _from_largest(z: np.ndarray) -> np.ndarray:
    return z - reduce(np.maximum, np.moveaxis(z, -1, 0))[..., None]


def _total(values: np.ndarray) -> np.ndarray:
    return np.einsum("...k->...", values)
