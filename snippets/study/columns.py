"""Decide whether one column holds numbers or categories, or say why it is neither."""

import re
from unicodedata import normalize

import numpy as np
import pandas as pd
from pandas.api.types import infer_dtype, is_complex_dtype, is_numeric_dtype

from snippets.export.tracing import plain
from snippets.serving import Label

_NUMBER = r"[-+−]?\s*[.,]?\d[\d\s.,'’_]*(?:e[-+]?\d+)?"
_PREFIX = (
    r"(?:[a-z]{0,2}[$€£¥￥₹₩₽]|约"
    r"|(?:usd|eur|gbp|chf|cny|jpy|rmb|inr|cad|aud|rs|kr|ca|approx|about)[.\s])"
)
_UNIT = r"(?:\D{1,12}(?:m[23]|\sper\s\D+|/\s?10+\D*)?)"  # kg, m2, L/100 km
_SECOND_PART = r"(?:±|\+/-|[×x]\s?10\^|/|(?:ft|h|hr|min|lb)\s?)"  # 1.2±0.1, 1h 30m
QUANTITY = re.compile(
    rf"(?i)[-−(<>≤≥~≈=\"'\s]*{_PREFIX}?\s*{_NUMBER}(?:{_SECOND_PART}{_NUMBER})?{_UNIT}?"
)
PLAIN_NUMBER = re.compile(r"(?ai)[-+]?(?:(?:0|[1-9]\d*)(?:\.\d*)?|\.\d+)(?:e[-+]?\d+)?")
THOUSANDS = re.compile(r"[-+]?[1-9]\d{0,2}\.\d{3}")

_MONTH = (
    r"(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?"
    r"|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)"
)
DATE = re.compile(
    r"(?i)\d{1,4}([-/.])\s?\d{1,2}\1\s?\d{1,4}(?:[\sT,].*)?"  # 2024-03-01, 1.3.24 9:00
    r"|\d{4}[-/]\d\d?|\d\d?[-/]\d{4}|\d{4}-?[QW]\d\d?|Q\d[-\s]\d{4}"  # 2024-03, 2024Q1
    r"|\d\d?\.?\s[^\W\d]{3,9}\.?\s(?:19|20)\d\d"  # 1. März 2024
    r"|\d+[年月]\d+[月日号].*"
    r"|\d{8}T\d+Z?|(?:\d+ days? )?\d+:\d\d(?::\d\d.*)?(?:\s?[ap]m)?"
    rf"|(?:\w+,?\s)?(?:\d+\w*[-\s./]*{_MONTH}|{_MONTH}[-\s./]+\d)(?![a-z]).*"
)
_YYYY, _MM, _DD = r"(?:19|20)\d\d", r"(?:0[1-9]|1[0-2])", r"(?:0[1-9]|[12]\d|3[01])"
YEAR_FIRST = re.compile(rf"{_YYYY}{_MM}{_DD}?")
# As a number, 01032024 has lost its first zero.
YEAR_LAST = re.compile(rf"(?:[1-9]|[12]\d|3[01]){_DD}{_YYYY}")
NUMBER_TYPES = {"boolean", "decimal", "floating", "integer", "mixed-integer-float"}
TIME_TYPES = {
    "date",
    "datetime",
    "datetime64",
    "period",
    "time",
    "timedelta",
    "timedelta64",
}


def holds_numbers(column: pd.Series) -> bool:
    """Whether the cells are numbers or booleans, not text, whatever the dtype."""
    return is_numeric_dtype(column) or (
        infer_dtype(column.dropna().astype(object)) in NUMBER_TYPES
    )


def read_column(column: pd.Series) -> pd.Series:
    """Return the column as floats if it holds numbers, and otherwise as labels."""
    if isinstance(column.dtype, pd.CategoricalDtype):
        return read_labels(column)  # the caller has said what it is
    if not holds_numbers(column):
        labels = read_labels(column)
        is_quantity = _mostly(labels, QUANTITY) or _is_scale(labels)
        if not is_quantity and not _mostly(labels, DATE):
            return read_numbers(column) if _is_boolean(labels) else labels
    return read_numbers(column)


def read_numbers(column: pd.Series) -> pd.Series:
    """Return floats, with NaN for gaps. Text must be plain numbers or true/false."""
    if is_complex_dtype(column):
        raise ValueError(
            f"Column {column.name!r} holds complex numbers. Split it into its real "
            "and imaginary parts."
        )
    if not holds_numbers(column):
        column = _parse(read_labels(column))
    elif not is_numeric_dtype(column):
        column = column.astype(object)  # whole-number categories cannot hold NaN
    values = column.to_numpy(dtype=float, na_value=np.nan)
    if (infinite := np.isinf(values)).any():
        raise ValueError(
            f"Column {column.name!r} is infinite in {infinite.sum()} rows, first in "
            f"row {column.index[infinite][0]}. Correct them, or replace them with NaN."
        )
    return pd.Series(values, column.index, name=column.name)


def read_labels(column: pd.Series) -> pd.Series:
    """Return text without surrounding spaces, with NaN for gaps and blank cells."""
    try:
        codes, distinct = column.factorize()
    except TypeError:
        raise ValueError(
            f"Column {column.name!r} holds lists or other containers. Give each value "
            "a column of its own, or drop it."
        ) from None
    # The code of a gap is -1, which picks the last label.
    labels = np.array([*(_label(value) or None for value in distinct), None])
    return pd.Series(labels[codes], column.index, "str", column.name)


def list_spellings(column: pd.Series) -> dict[str, list[Label]]:
    """Return each label, followed by the other cells that `read_labels` took for it."""
    spellings: dict[str, list[Label]] = {}
    for cell in sorted(map(plain, column.dropna().unique()), key=repr):
        known = spellings.setdefault(_label(cell), [_label(cell)])
        if isinstance(cell, Label) and cell not in known:
            known.append(cell)
    return spellings


def read_times(column: pd.Series) -> pd.Series:
    """Return values that sort in time order. Text must be written year first."""
    if isinstance(column.dtype, pd.CategoricalDtype):
        if column.cat.ordered:
            return column
        column = column.astype(object)
    if infer_dtype(column) in TIME_TYPES:
        return column
    if holds_numbers(column):
        numbers = read_numbers(column)
        if _spell_dates(numbers, YEAR_LAST) and not _spell_dates(numbers, YEAR_FIRST):
            raise ValueError(
                f"The time column {column.name!r} holds dates that end in the year, "
                f"such as {numbers.max():.0f}, so their order as numbers is wrong. "
                "Convert it with pd.to_datetime(..., format=...)."
            )
        return column
    labels = read_labels(column)
    times = pd.to_datetime(labels, format="ISO8601", utc=True, errors="coerce")
    if (unread := labels[times.isna() & labels.notna()]).size:
        raise ValueError(
            f"The time column {column.name!r} holds {unread.iloc[0]!r}, which is not a "
            "date of the form 2024-03-31. Days and months are easily swapped, so "
            "convert it yourself with pd.to_datetime(..., format=...)."
        )
    return times


def refuse_coded_dates(numbers: pd.Series) -> None:
    """Refuse dates such as 20241231, which as a number is 8,870 short of the next."""
    if _spell_dates(numbers, YEAR_FIRST) or _spell_dates(numbers, YEAR_LAST):
        message = _explain_dates(numbers.name, f"{numbers.max():.0f}")
        raise ValueError(f'{message} If these are codes, use .astype("category").')


def _spell_dates(numbers: pd.Series, pattern: re.Pattern[str]) -> bool:
    """Whether there are several different numbers, and the digits of all are dates."""
    if not is_numeric_dtype(numbers):
        return False
    values = numbers.to_numpy()
    spelled = all(pattern.fullmatch(_label(n)) for n in values[~np.isnan(values)])
    return spelled and numbers.nunique() > 2


def _explain_dates(name: object, example: str) -> str:
    return (
        f"Column {name!r} holds dates or times, such as {example}. Pass it as time=, "
        "turn it into a number such as an age in days, or drop it."
    )


def _label(value: object) -> str:
    # One gap turns a column of whole-number codes into floats: 3.0 must still be "3".
    if isinstance(value, float | np.floating) and float(value).is_integer():
        return str(int(value))
    return normalize("NFC", str(value)).strip()  # é can be one character or two


def _mostly(labels: pd.Series, pattern: re.Pattern[str]) -> bool:
    """Whether half of the distinct labels match. A few "n/a" must not hide numbers."""
    distinct = labels.dropna().unique()
    matches = sum(pattern.fullmatch(label) is not None for label in distinct)
    return matches > 0 and 2 * matches >= len(distinct)


def _is_scale(labels: pd.Series) -> bool:
    """Whether a few numbers fill nearly all the rows, among as many ways to say n/a."""
    counts = labels.value_counts()
    numbers = counts[counts.index.str.fullmatch(PLAIN_NUMBER)]
    return len(numbers) > 1 and bool(numbers.sum() > 0.8 * counts.sum())


def _is_boolean(labels: pd.Series) -> bool:
    return bool(labels.dropna().str.lower().isin(["true", "false"]).all())


def _parse(labels: pd.Series) -> pd.Series:
    if _is_boolean(labels):
        return labels.str.lower().map({"true": 1.0, "false": 0.0})
    unread = labels[labels.notna() & ~labels.str.fullmatch(PLAIN_NUMBER)]
    pointed = labels[labels.str.contains(".", regex=False)]
    if unread.empty and len(pointed) and pointed.str.fullmatch(THOUSANDS).all():
        raise ValueError(
            f"Column {labels.name!r} looks like numbers but holds text, such as "
            f"{pointed.iloc[0]!r}, whose point may mark decimals or thousands. Use "
            '.astype(float) for decimals, or pd.read_csv(..., thousands=".").'
        )
    if unread.empty:
        return labels.astype(float)
    example = f"{unread.iloc[0]!r} in row {unread.index[0]}"
    if _mostly(labels, DATE):
        raise ValueError(_explain_dates(labels.name, example))
    raise ValueError(
        f"Column {labels.name!r} looks like numbers but holds text, such as {example}. "
        "Remove units, percent signs and notes, or tell pd.read_csv about decimal=, "
        'thousands= or na_values=. If these are labels, use .astype("category").'
    )
