"""Checks of the settings and vectors that users pass, each naming what is wrong."""

from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import ArrayLike


def is_clean_matrix(X: Any) -> bool:
    """Whether X needs none of scikit-learn's checks, which outlast a small fit."""
    is_matrix = type(X) is np.ndarray and (X.ndim, X.dtype) == (2, np.float64)
    return is_matrix and X.size > 0 and bool(np.isfinite(np.einsum("ij->", X)))


def check_alphas(alphas: ArrayLike) -> np.ndarray:
    """Return `alphas` as an array, or raise if they are not all positive numbers."""
    grid = np.asarray(alphas, dtype=float)
    if grid.ndim != 1 or grid.size == 0 or not np.all((grid > 0) & np.isfinite(grid)):
        raise ValueError(
            f"alphas must be a list of positive, finite numbers, got {alphas!r}. "
            "For no penalty, use LinearRegression."
        )
    return grid


def check_number(value: Any, name: str, highest: float = np.inf) -> float:
    """Return a setting that is a finite number from zero to `highest`."""
    if not (
        isinstance(value, Real)
        and 0 <= float(value) <= highest
        and np.isfinite(float(value))
    ):
        limits = "be finite and not negative"
        if highest < np.inf:
            limits = f"lie between 0 and {highest}"
        raise ValueError(f"{name} must {limits}, got {value!r}.")
    return float(value)


def check_vector(values: ArrayLike, name: str, length: int) -> np.ndarray:
    """Return `length` numbers, none of them missing."""
    try:
        vector = np.asarray(values, dtype=float)
    except (TypeError, ValueError) as error:
        raise ValueError(f"{name} must hold numbers: {error}") from None
    if vector.shape != (length,):
        raise ValueError(f"{name} must have shape ({length},), got {vector.shape}.")
    if np.isnan(vector).any():
        raise ValueError(f"{name} has missing values.")
    return vector


def check_factors(factors: ArrayLike | None, name: str, n_features: int) -> np.ndarray:
    """Return one penalty factor for each feature: all ones if none are given."""
    if factors is None:
        return np.ones(n_features)
    vector = check_vector(factors, name, n_features)
    if (vector < 0).any():
        raise ValueError(f"{name} must not be negative.")
    return vector


def check_weights(sample_weight: ArrayLike | None, n_rows: int) -> np.ndarray | None:
    """Return one usable weight for each row, if any are given."""
    if sample_weight is None:
        return None
    weights = check_vector(sample_weight, "sample_weight", n_rows)
    if not np.all(np.isfinite(weights) & (weights >= 0)):
        raise ValueError("sample_weight must be finite and not negative.")
    if not weights.any():
        raise ValueError("sample_weight must contain at least one non-zero number.")
    return weights


def check_offset(offset: ArrayLike | None, n_rows: int) -> np.ndarray | None:
    """Return one finite offset for each row, if any are given."""
    if offset is None:
        return None
    vector = check_vector(offset, "offset", n_rows)
    if np.isinf(vector).any():
        raise ValueError(
            "offset must be finite. If it is the log of an exposure, leave out the "
            "rows whose exposure is zero."
        )
    return vector
