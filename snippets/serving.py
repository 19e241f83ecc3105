"""Load an exported model and predict with it, using NumPy and nothing else.

This file imports nothing from the rest of the package, so it can be copied on its own
into a service.
"""

import json
import re
import sys
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields
from datetime import UTC, datetime
from functools import cached_property
from pathlib import Path
from typing import Any
from unicodedata import normalize

import numpy as np

FORMAT = "regularization-by-example/linear-model"
VERSIONS = (1, 2)
VERSION_1_KINDS = ("number", "missing", "one_of", "none_of")
VERSION_2_FIELDS = {"inputs", "parameters", "link", "bounds"}
# The kinds that are made from other terms, and how many parameters each takes.
DERIVED_KINDS = {
    "product": 0,
    "log": 0,
    "is_gap": 0,
    "power": 1,
    "remainder": 1,
    "clip": 2,
    "within": 2,
    "spline": None,
}
INVERSE_LINKS: dict[str, Any] = {
    "identity": np.positive,
    "log": np.exp,
    "log1p": np.expm1,
    "sqrt": np.square,
    "logit": lambda z: np.exp(-np.logaddexp(0, -z)),  # in a form that cannot overflow
}
GAP_WORDS = {"", "na", "n/a", "<na>", "nan", "none", "null"}
GAP_WORDS |= {".", "#null!", "#n/a", "#div/0!", "#value!", "#num!", "#ref!"}  # exports
NUMBER_WORDS = dict.fromkeys(GAP_WORDS, np.nan) | {"true": 1.0, "false": 0.0}
YEAR_FIRST = re.compile(r"(\d{4})[-/.年](\d\d?)(?:[-/.月](\d\d?)[日号]?|月)?(?!\d)")

Label = str | int | float | bool


@dataclass(frozen=True)
class Feature:
    """One term of a model: ``coefficient * (value - mean) / scale``.

    The chapter on production defines each kind.

    Attributes
    ----------
    column : str
        The input column that the value is made from, or the name of a derived term.
    kind : str
        How the value is made.
    levels : list
        The categories that "one_of" and "none_of" compare with.
    if_missing : float or None
        The value in place of a gap. None makes a gap an error.
    mean, scale : float
        What the scaler learned.
    coefficient : float, or a list with one for each of three or more classes
    inputs : list of Feature
        What a derived term is made from. Their coefficients play no part.
    parameters : list
        The settings of a derived term, such as its exponent.
    """

    column: str
    kind: str = "number"
    levels: list[Label] = field(default_factory=list)
    if_missing: float | None = None
    mean: float = 0.0
    scale: float = 1.0
    coefficient: Any = 0.0
    inputs: list["Feature"] = field(default_factory=list)
    parameters: list = field(default_factory=list)

    def __post_init__(self) -> None:
        if not isinstance(self.column, str):
            raise ValueError(f"a column's name must be text, not {self.column!r}")
        where = f"of column {self.column!r}"
        kinds = (*VERSION_1_KINDS, "days", *DERIVED_KINDS)
        if self.kind not in kinds:
            raise ValueError(f"the kind {self.kind!r} {where} is not one of {kinds}")
        _require_labels(self.levels, f"the levels {where}")
        for name in ("mean", "scale"):
            _require_finite(getattr(self, name), f"the {name} {where}")
        _require_numbers(self.coefficient, f"the coefficient {where}")
        if self.if_missing is not None:
            _require_finite(self.if_missing, f"if_missing {where}")
        if self.scale <= 0:
            raise ValueError(f"the scale {where} must be positive, not {self.scale}")
        shape = _require_numbers(self.parameters, f"the parameters {where}")
        if self.kind == "spline":
            fits = len(shape) == 2 and shape[1] > 1
        else:
            fits = shape == (DERIVED_KINDS.get(self.kind, 0),)
        inputs = self.inputs[:1] if self.kind == "product" else self.inputs
        if not fits or len(inputs) != (self.kind in DERIVED_KINDS):
            raise ValueError(
                f"the kind {self.kind!r} {where} has the wrong inputs or parameters"
            )

    @property
    def name(self) -> str:
        """A readable name, such as "area", "area is missing" or "zone = east"."""
        return {
            "missing": f"{self.column} is missing",
            "one_of": f"{self.column} = {' or '.join(map(str, self.levels))}",
            "none_of": f"{self.column} is rare or new",
        }.get(self.kind, self.column)

    @property
    def sources(self) -> list["Feature"]:
        """The terms within this one that read an input column."""
        return [source for term in self.inputs for source in term.sources] or [self]

    def standardized(self, table: Mapping[str, "_Column"]) -> np.ndarray:
        """Return (value - mean) / scale for each row, with NaN for an unfilled gap."""
        values = self._derive(table) if self.inputs else self._read(table[self.column])
        if self.if_missing is not None:
            values = np.where(np.isnan(values), self.if_missing, values)
        return (values - self.mean) / self.scale

    def _read(self, column: "_Column") -> np.ndarray:
        if self.kind in ("number", "days"):
            return column.numbers if self.kind == "number" else column.days
        if self.kind == "missing":
            return np.where(column.missing, np.nan, 0.0)
        positions, codes = column.categories
        values = np.append(np.full(len(positions), self.kind == "none_of"), np.nan)
        present = [positions[level] for level in self.levels if level in positions]
        values[present] = self.kind == "one_of"
        return values[codes]

    def _derive(self, table: Mapping[str, "_Column"]) -> np.ndarray:
        x, *others = (term.standardized(table) for term in self.inputs)
        settings = np.array(self.parameters, dtype=float)
        match self.kind:
            case "product":
                return np.prod([x, *others], axis=0)
            case "is_gap":
                return np.isnan(x).astype(float)
            case "remainder":
                return x % settings[0]
            case "clip":
                return np.clip(x, *settings)
            case "within":
                return np.where((settings[0] <= x) & (x <= settings[1]), x, np.nan)
            case "spline":
                piece = np.searchsorted(settings[1:, 0], x, "right")
                start, *powers = settings[piece].T
                return 0 * x + sum(c * (x - start) ** k for k, c in enumerate(powers))
        values = np.log(x) if self.kind == "log" else x ** settings[0]
        if (undefined := ~np.isfinite(values) & ~np.isnan(x)).any():
            raise ValueError(f"{self.name!r} is undefined in row {undefined.argmax()}")
        return values


@dataclass(frozen=True)
class FrozenModel:
    """A linear model, together with its preprocessing and its link.

    The methods take a DataFrame, a dict of columns, a dict that holds one row, or a
    list of such rows. Columns are found by name, and extra ones are ignored. None and
    NaN mean a missing value.

    Attributes
    ----------
    intercept : float, or a list with one for each of three or more classes
    features : list of Feature
    classes : list or None
        The classes, with the positive one last if there are two. None for regression.
    metadata : dict
        Notes, such as library versions, that play no part in prediction.
    link : {"identity", "log", "log1p", "sqrt", "logit"}
        The function of a regression's prediction that the terms add up to.
    bounds : list
        The lowest and the highest prediction of a regression, or None for either.
    """

    intercept: Any
    features: list[Feature]
    classes: list[Label] | None = None
    metadata: dict[str, Any] = field(default_factory=dict)
    link: str = "identity"
    bounds: list[float | None] = field(default_factory=lambda: [None, None])

    def __post_init__(self) -> None:
        if not self.features:
            raise ValueError("the model has no features")
        if self.classes is not None:
            _require_labels(self.classes, "the classes")
            if not 2 <= len(set(self.classes)) == len(self.classes):
                raise ValueError(f"two classes or more must differ: {self.classes}")
        count = len(self.classes or ())
        shapes = {np.shape(feature.coefficient) for feature in self.features}
        shapes.add(_require_numbers(self.intercept, "the intercept"))
        if shapes != {(count,) if count > 2 else ()}:
            raise ValueError(
                "the intercept and each coefficient must be one number, or with more "
                "than two classes a list of one for each"
            )
        if not isinstance(self.metadata, dict):
            raise ValueError(f"the metadata must be an object, not {self.metadata!r}")
        if self.link not in (links := tuple(INVERSE_LINKS)):
            raise ValueError(f"the link {self.link!r} is not one of {links}")
        if not isinstance(self.bounds, list) or len(self.bounds) != 2:
            raise ValueError(f"the bounds must be a list of two, not {self.bounds!r}")
        given = [bound for bound in self.bounds if bound is not None]
        _require_numbers(given, "each bound")
        if given != sorted(given):
            raise ValueError(f"the bounds {given} are in the wrong order")
        if count and (given or self.link != "identity"):
            raise ValueError("a model of classes has neither a link nor bounds")

    @property
    def columns(self) -> list[str]:
        """The input columns that prediction needs."""
        return list(dict.fromkeys(term.column for term in self._sources))

    @property
    def version(self) -> int:
        """The lowest version of the file format that holds this model."""
        is_plain = (
            (self.link, self.bounds) == ("identity", [None, None])
            and len(self.classes or ()) <= 2
            and all(feature.kind in VERSION_1_KINDS for feature in self.features)
        )
        return 1 if is_plain else 2

    def read(self, rows: Any) -> dict[str, "_Column"]:
        # Any cell of the wrong form is refused here, so rows can be checked beforehand.
        table = _read_columns(rows, self.columns)
        for name, levels in self._levels.items():
            _require_known_spellings(table[name], levels)
        for term in self._sources:
            if term.kind in ("number", "days"):
                term._read(table[term.column])
        return table

    @np.errstate(all="ignore")  # what is not finite is reported
    def decision_function(self, rows: Any) -> np.ndarray:
        """Return the intercept plus all terms: for two classes, the log odds."""
        table = self.read(rows)
        n_rows = len(next(iter(table.values())).cells)
        total = np.add.outer(np.zeros(n_rows), self.intercept)
        for feature in self.features:
            values = feature.standardized(table)
            if (gaps := np.isnan(values)).any():
                names = dict.fromkeys(repr(term.column) for term in feature.sources)
                raise ValueError(
                    f"Column {' or '.join(names)} is missing in row {gaps.argmax()}, "
                    "and the model was trained without an imputer for it"
                )
            total += np.multiply.outer(values, feature.coefficient)
        return _require_finite_rows(total)

    @np.errstate(over="ignore")
    def predict(self, rows: Any) -> np.ndarray:
        """Return the predicted number, or the likeliest class, for each row."""
        total = self.decision_function(rows)
        if self.classes is None:
            values = INVERSE_LINKS[self.link](total)
            low, high = self.bounds
            values = values if low is None else np.maximum(values, low)
            values = values if high is None else np.minimum(values, high)
            return _require_finite_rows(values)
        best = total.argmax(axis=1) if total.ndim > 1 else (total > 0).astype(int)
        return np.array(self.classes)[best]

    def predict_proba(self, rows: Any) -> np.ndarray:
        """Return the probabilities, with a column for each class."""
        if self.classes is None:
            raise ValueError("A regression model has no probabilities: use predict")
        total = self.decision_function(rows)
        scores = total if total.ndim > 1 else np.outer(total, [0, 1])
        odds = np.exp(scores - scores.max(axis=1, keepdims=True))  # cannot overflow
        return odds / odds.sum(axis=1, keepdims=True)

    @cached_property
    def _sources(self) -> list[Feature]:
        return [source for feature in self.features for source in feature.sources]

    @cached_property
    def _levels(self) -> dict[str, set[Label]]:
        """The known categories of each column that has any."""
        levels: dict[str, set[Label]] = {}
        for term in self._sources:
            if term.kind in ("one_of", "none_of"):
                levels.setdefault(term.column, set()).update(term.levels)
        return levels


def load_model(path: str | Path) -> FrozenModel:
    """Read a file written by `snippets.export.export_model`, and check all of it.

    Parameters
    ----------
    path : str or Path

    Returns
    -------
    FrozenModel

    Raises
    ------
    ValueError
        If the file is cut short, has another format or version, lacks a field, or
        holds a number that is not finite.
    """
    try:
        return _parse(Path(path).read_text(encoding="utf-8-sig"))
    except (json.JSONDecodeError, UnicodeDecodeError) as error:
        reason = f"it is cut short or is not JSON ({error})"
    except ValueError as error:
        reason = str(error)
    raise ValueError(f"Cannot load {Path(path).name}: {reason}")


def _parse(text: str) -> FrozenModel:
    document = json.loads(text)
    if not isinstance(document, dict) or document.pop("format", None) != FORMAT:
        raise ValueError(f"its format is not {FORMAT!r}")
    version = document.pop("version", None)
    if type(version) is not int or version not in VERSIONS:
        raise ValueError(f"it has version {version!r}, and this code reads {VERSIONS}")
    _require_fields(document, FrozenModel, "the model", version)
    features = _parse_terms(document.pop("features"), "feature", version)
    model = FrozenModel(features=features, **document)
    if model.version > version:
        raise ValueError(f"it has a kind or classes that version {version} lacks")
    return model


def _parse_terms(entries: object, what: str, version: int) -> list[Feature]:
    if not isinstance(entries, list):
        raise ValueError(f"the {what}s must be a list")
    terms = []
    for position, entry in enumerate(entries):
        _require_fields(entry, Feature, f"{what} {position}", version)
        inputs = _parse_terms(entry.pop("inputs", []), "input", version)
        terms.append(Feature(**entry, inputs=inputs))
    return terms


def _require_fields(entry: object, record: type, what: str, version: int) -> None:
    """Insist on every field, since a default would silently change predictions."""
    if not isinstance(entry, dict):
        raise ValueError(f"{what} must be an object, not {entry!r}")
    expected = {item.name for item in fields(record)}
    expected -= VERSION_2_FIELDS if version == 1 else set()
    if absent := sorted(expected - entry.keys()):
        raise ValueError(f"{what} lacks the fields {absent}")
    if unknown := sorted(entry.keys() - expected):
        raise ValueError(f"{what} has the unknown fields {unknown}")


def _require_numbers(value: object, what: str) -> tuple[int, ...]:
    """Check a number, a list of numbers or a list of such lists. Return its shape."""
    numbers = np.array(value, dtype=object)
    for number in numbers.flat:
        _require_finite(number, what)
    return numbers.shape


def _require_finite(value: object, what: str) -> None:
    if (
        isinstance(value, bool)
        or not isinstance(value, int | float)
        or not abs(value) <= sys.float_info.max
    ):
        raise ValueError(f"{what} must be a finite number, not {value!r}")


def _require_labels(labels: object, what: str) -> None:
    if not isinstance(labels, list):
        raise ValueError(f"{what} must be a list, not {labels!r}")
    for label in labels:
        if not isinstance(label, Label):
            raise ValueError(f"{what} must be text, numbers or booleans: {label!r}")
        if isinstance(label, float):
            _require_finite(label, f"each of {what}")


def _require_finite_rows(values: np.ndarray) -> np.ndarray:
    if len(rows := np.nonzero(~np.isfinite(values))[0]):
        raise ValueError(f"Row {rows[0]} holds numbers too large to predict from")
    return values


def tidy_label(cell: object) -> str:
    """Return a label as text, without the differences that nobody means.

    Those are stray or unusual spaces, full-width letters, the two ways to encode an
    accent, and the ".0" that one gap adds to a whole column of codes.
    """
    if isinstance(cell, float | np.floating) and float(cell).is_integer():
        return str(int(cell))
    text = re.sub("[\u200b\u2060\ufeff]", "", normalize("NFKC", str(cell)))
    return " ".join(text.split())


def to_days(cell: Any) -> float:
    """Return the days from 1970 to a date, or to text or digits with the year first."""
    text = tidy_label(getattr(cell, "start_time", cell))  # a pandas Period has one
    text = re.sub(r"^(\d{4})(\d\d)(\d\d)?$", lambda m: "-".join(m.groups("1")), text)
    if start := YEAR_FIRST.match(text):
        date = "-".join(part.zfill(2) for part in start.groups("1"))
        clock = re.sub(r"^[ T]?(\d:)", r" 0\1", text[start.end() :])
        text = date + clock
    moment = datetime.fromisoformat(text)
    return moment.replace(tzinfo=moment.tzinfo or UTC).timestamp() / 86_400


def _to_number(cell: Any) -> Any:
    if isinstance(cell, str):
        return NUMBER_WORDS.get(tidy_label(cell).lower(), cell)
    return cell


class _Column:
    """The cells of one input column, converted once for all the terms that read it."""

    def __init__(self, name: str, cells: np.ndarray) -> None:
        self.name, self.cells = name, cells

    @cached_property
    def missing(self) -> np.ndarray:
        if self.cells.dtype != object:
            return self.cells != self.cells
        return np.array([_is_missing(cell) for cell in self.cells], dtype=bool)

    @cached_property
    def numbers(self) -> np.ndarray:
        where = f"Column {self.name!r}"
        cells, numbers = self.cells[~self.missing], np.full(len(self.cells), np.nan)
        if cells.dtype.kind in "mMc":  # NumPy would convert these without complaint
            raise ValueError(f"{where} must hold numbers, not {cells.dtype}")
        if cells.dtype.kind in "OU":
            cells = np.fromiter(map(_to_number, cells), object, len(cells))
        try:
            numbers[~self.missing] = cells.astype(float)
        except (TypeError, ValueError, OverflowError) as error:
            raise ValueError(f"{where} must hold numbers: {error}") from None
        if np.isinf(numbers).any():
            raise ValueError(f"{where} holds a number that is not finite")
        return numbers

    @cached_property
    def days(self) -> np.ndarray:
        positions, codes = self.categories
        try:
            return np.array([*map(to_days, positions), np.nan])[codes]
        except ValueError as error:
            raise ValueError(
                f"Column {self.name!r} must hold dates such as 2024-03-31: {error}"
            ) from None

    @cached_property
    def categories(self) -> tuple[dict[Any, int], np.ndarray]:
        """The number of each distinct cell, and of each row. A gap has -1."""
        positions: dict[Any, int] = {}
        codes = np.full(len(self.cells), -1)
        try:
            codes[~self.missing] = [
                positions.setdefault(cell, len(positions))
                for cell in self.cells[~self.missing]
            ]
        except TypeError as error:
            raise ValueError(
                f"Column {self.name!r} must hold categories: {error}"
            ) from None
        return positions, codes


def _read_columns(rows: Any, names: list[str]) -> dict[str, _Column]:
    """Return the named columns, checked to be one-dimensional and of equal length."""
    if isinstance(rows, Sequence) and all(isinstance(row, Mapping) for row in rows):
        shared = [name for name in names if all(name in row for row in rows)]
        rows = {name: [row[name] for row in rows] for name in shared}
    if not hasattr(rows, "keys"):
        raise ValueError(
            "Columns are found by name, so pass a DataFrame, a dict or a list of "
            f"dicts, not this {type(rows).__name__}"
        )
    keys = {str(key): key for key in rows.keys()}  # noqa: SIM118
    if absent := [name for name in names if name not in keys]:
        raise ValueError(f"The input lacks columns that the model needs: {absent}")

    table = {}
    for name in names:
        cells = rows[keys[name]]
        # Left to itself, NumPy would turn ["a", nan] into the texts "a" and "nan".
        dtype = None if hasattr(cells, "dtype") else object
        table[name] = np.atleast_1d(np.asarray(cells, dtype=dtype))
        if table[name].shape != (len(table[names[0]]),):
            raise ValueError(
                f"Column {name!r} must appear once, with one value for each of the "
                f"{len(table[names[0]])} rows, but has the shape {table[name].shape}"
            )
    return {name: _Column(name, cells) for name, cells in table.items()}


def _is_missing(cell: object) -> bool:
    try:
        return cell is None or bool(cell != cell)
    except TypeError:  # pandas.NA refuses to be true or false
        return True


def _require_known_spellings(column: _Column, levels: set[Label]) -> None:
    """Refuse "3" for the category 3, or "A " for "A", which would pass as unseen."""
    unseen = column.categories[0].keys() - levels
    known = {_gist(level): level for level in levels} if unseen else {}
    for cell in unseen:
        if (level := known.get(_gist(cell))) is not None:
            shown = cell.item() if isinstance(cell, np.generic) else cell
            raise ValueError(
                f"Column {column.name!r} holds {shown!r}, but the model knows that "
                f"category as {level!r}. Give it the type and spelling used in training"
            )


def _gist(cell: object) -> str:
    return re.sub(r"^(-?\d+)\.0$", r"\1", tidy_label(cell))
