"""How each kind of target is fitted, predicted and scored."""

from abc import ABC, abstractmethod
from typing import Any

import numpy as np

from snippets.paths.losses import Binomial, Gaussian, Loss, Multinomial, Poisson
from snippets.paths.partial_likelihood import PartialLikelihood
from snippets.paths.problem import FittedPath, Rows
from snippets.study.table.reading import Table

# A log link may predict this many times the largest target, or more along a trend.
CEILING, TREND_CEILING = 2, 10


class Family(ABC):
    """One way to model a table's target.

    The models fit `y`, which is free of the target's units: otherwise the elastic net's
    balance would depend on them. Their linear predictor z is `shift + scale * z` in
    those units.
    """

    metric: str
    curve_metric: str  # what tunes alpha
    link = "identity"
    shift, scale = 0.0, 1.0
    bounds = (-np.inf, np.inf)
    offset: np.ndarray | None = None

    def __init__(self, table: Table) -> None:
        self.table, self.y = table, table.y

    def take(self, X: Any, rows: np.ndarray) -> Rows:
        """Pair the features of these rows with their target, weights and offset."""
        extras = (
            None if v is None else v[rows] for v in (self.table.weights, self.offset)
        )
        return Rows(X, self.y[rows], *extras)

    @abstractmethod
    def pose(self, rows: Rows) -> tuple[Loss, np.ndarray]:
        """Return the loss on these rows, and the target as that loss reads it."""

    def validation_losses(self, fits: FittedPath, own: Rows, held: Rows) -> np.ndarray:
        """Return each fit's mean loss on the `held` rows, which tunes alpha."""
        loss, y = self.pose(held)
        z = fits.linear_predictor(held.X, held.offset)
        return loss.reported * held.shares @ loss.value(y[:, None], z)

    def curve(self, validation_losses: np.ndarray) -> np.ndarray:
        """Put those losses in the units of `curve_metric`."""
        return validation_losses

    def losses(self, rows: np.ndarray, z: np.ndarray) -> np.ndarray:
        """Return what each row of one fold adds to the reported error."""
        loss, y = self.pose(self.take(None, rows))
        return loss.value(y, z)

    def error(self, mean_loss: np.ndarray) -> np.ndarray:
        """Turn the mean of those into the error that is reported."""
        return mean_loss

    def error_ratio(self, mean_loss: float, lowest: float) -> float:
        """Say how many times the lowest error this one is."""
        errors = self.error(np.array([mean_loss, lowest]))
        return errors[0] / max(errors[1], 1e-300)


class Linear(Family):
    """Squared error. A prediction stays within the values that can occur."""

    metric = curve_metric = "RMSE"

    def __init__(self, table: Table) -> None:
        super().__init__(table)
        y = table.y
        self.shift, self.scale, self.unit = y.mean(), y.std(), y.std()
        self.y, self.bounds = (y - self.shift) / self.scale, table.target.limits
        if table.target.kind != "number":  # its mean is never quite zero
            self.bounds = (min(y[y > 0].min() / 2, y.mean() / 100), np.inf)

    def pose(self, rows: Rows) -> tuple[Loss, np.ndarray]:
        return Gaussian(), rows.y

    def predict(self, z: np.ndarray) -> np.ndarray:
        """Return the target's mean, in its own units."""
        return np.clip(self.shift + self.scale * z, *self.bounds)

    def losses(self, rows: np.ndarray, z: np.ndarray) -> np.ndarray:
        return ((self.table.y[rows] - self.predict(z)) / self.unit) ** 2

    def error(self, mean_loss: np.ndarray) -> np.ndarray:
        return self.unit * np.sqrt(mean_loss)

    def curve(self, validation_losses: np.ndarray) -> np.ndarray:
        return self.error(validation_losses)


class LogLink(Linear):
    """Effects multiply. The Poisson loss suits any such mean, zeros and amounts too."""

    link, curve_metric = "log", "Poisson deviance"

    def __init__(self, table: Table) -> None:
        super().__init__(table)
        self.mean = table.y.mean()
        self.y, self.shift, self.scale = table.y / self.mean, np.log(self.mean), 1.0
        reach = TREND_CEILING if table.roles.time in table.features else CEILING
        self.bounds = (-np.inf, reach * table.y.max())
        if table.exposure is not None:
            self.offset = np.log(table.exposure / table.exposure.mean())
            self.shift -= np.log(table.exposure.mean())
            self.bounds = (-np.inf, np.inf)  # a new row may have any exposure

    def pose(self, rows: Rows) -> tuple[Loss, np.ndarray]:
        return Poisson(), rows.y

    def predict(self, z: np.ndarray) -> np.ndarray:
        return np.minimum(self.mean * np.exp(z.clip(-100, 100)), self.bounds[1])

    def curve(self, validation_losses: np.ndarray) -> np.ndarray:
        return self.mean * validation_losses


class Classes(Family):
    """Logistic regression, for two classes or more."""

    metric, curve_metric = "Log loss", "log loss"

    def pose(self, rows: Rows) -> tuple[Loss, np.ndarray]:
        n_classes = len(self.table.target.classes or ())
        if n_classes == 2:
            return Binomial(), rows.y
        return Multinomial(), np.eye(n_classes)[rows.y.astype(int)]


class Survival(Family):
    """Cox's model. Here `y` numbers the rows, as each has both a time and an event."""

    metric, curve_metric = "Cox loss", "Cox loss"

    def __init__(self, table: Table) -> None:
        super().__init__(table)
        self.y, self.events = np.arange(len(table.y)), np.asarray(table.events)

    def pose(self, rows: Rows) -> tuple[PartialLikelihood, np.ndarray]:
        events, times = self.events[rows.y], self.table.y[rows.y]
        return PartialLikelihood(events, times, rows.weights), events

    def validation_losses(self, fits: FittedPath, own: Rows, held: Rows) -> np.ndarray:
        """What the rows add to the training rows' loss: alone, they may be too few."""

        def total(rows: Rows, z: np.ndarray) -> np.ndarray:
            loss, events = self.pose(rows)
            return rows.total_weight * rows.shares @ loss.value(events[:, None], z)

        z = [fits.linear_predictor(rows.X) for rows in (own, held)]
        both = self.take(None, np.append(own.y, held.y))
        return (total(both, np.vstack(z)) - total(own, z[0])) / held.total_weight

    def losses(self, rows: np.ndarray, z: np.ndarray) -> np.ndarray:
        """The loss beyond a constant's, which unlike the loss itself is free of n.

        The expected events cancel in the sum, but give each row its true influence.
        """
        loss, events = self.pose(self.take(None, rows))
        ours, null = (loss.value(events, s) + loss.mean(s) for s in (z - z[0], 0 * z))
        return ours - null

    def error_ratio(self, mean_loss: float, lowest: float) -> float:
        return np.exp(min((mean_loss - lowest) / self.events.mean(), 10))


def list_families(table: Table) -> list[Family]:
    """Return the families that compete for this target."""
    if table.exposure is not None:
        return [LogLink(table)]
    families: dict[str, list[type[Family]]] = {
        "number": [Linear],
        "positive": [Linear, LogLink],
        "count": [Linear, LogLink],
        "classes": [Classes],
        "survival": [Survival],
    }
    return [family(table) for family in families[table.target.kind]]
