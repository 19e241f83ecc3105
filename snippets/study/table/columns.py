"""Decide whether one column holds numbers or categories, or say why it is neither."""

import re
from collections import Counter

import numpy as np
import pandas as pd
from pandas.api.types import infer_dtype, is_complex_dtype, is_numeric_dtype

from snippets.export.tracing import plain
from snippets.serving import GAP_WORDS, NUMBER_WORDS, Label, tidy_label

_NUMBER = r"[-+−]?\s*[.,]?\d[\d\s.,'’_]*(?:e[-+]?\d+)?"
_PREFIX = (
    r"(?:[a-z]{0,2}[$€£¥₹₩₽]|约"
    r"|(?:usd|eur|gbp|chf|cny|jpy|rmb|inr|cad|aud|rs|kr|ca|approx|about)[.\s])"
)
_RANK = r"(?:st|nd|rd|th)\b|[号班组区级期]"  # what follows a number that only names
_UNIT = rf"(?!{_RANK})\D{{1,12}}(?:m[23]|\sper\s\D+|/\s?10+\D*)?"  # kg, m2, L/100 km
_SECOND_PART = r"(?:±|\+/-|[×x]\s?10\^|/|(?:ft|h|hr|min|lb)\s?)"  # 1.2±0.1, 1h 30m
BARE_NUMBER = re.compile(_NUMBER, re.IGNORECASE)
QUANTITY = re.compile(
    rf"(?i)[-−(<>≤≥~≈=\"'\s]*{_PREFIX}?\s*{_NUMBER}(?:{_SECOND_PART}{_NUMBER})?"
    rf"(?:{_UNIT})?"
)
PLAIN_NUMBER = re.compile(r"(?ai)[-+]?(?:(?:0|[1-9]\d*)(?:\.\d*)?|\.\d+)(?:e[-+]?\d+)?")
THOUSANDS = re.compile(r"[-+]?[1-9]\d{0,2}\.\d{3}")

_MONTH = (
    r"(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?"
    r"|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)"
)
DATE = re.compile(
    r"(?i)\d{1,4}([-/.])\s?\d{1,2}\1\s?\d{1,4}(?:[\sT,].*)?"  # 2024-03-01, 1.3.24 9:00
    r"|\d{4}[-/]\d\d?|\d\d?[-/]\d{4}|\d{4}[-\s]?[QW]\d\d?|Q\d[-\s]\d{4}"  # 2024Q1
    r"|\d\d?\.?\s[^\W\d]{3,9}\.?\s(?:19|20)\d\d"  # 1. März 2024
    r"|\d+[年月]\d+[月日号].*"
    r"|\d{8}T\d+Z?|(?:\d+ days? )?\d+:\d\d(?::\d\d.*)?(?:\s?[ap]m)?"
    rf"|(?:\w+,?\s)?(?:\d+\w*[-\s./]*{_MONTH}|{_MONTH}[-\s./]+\d)(?![a-z]).*"
)
NUMBER_TYPES = {"boolean", "decimal", "floating", "integer", "mixed-integer-float"}
FEW_LABELS = 20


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
        if not _are_measured(labels.value_counts()):
            return labels
    return read_numbers(column)


def read_numbers(column: pd.Series) -> pd.Series:
    """Return floats, with NaN for gaps. Text must be plain numbers or true/false."""
    if is_complex_dtype(column):
        raise ValueError(
            f"Column {column.name!r} holds complex numbers. Split it into its real "
            "and imaginary parts."
        )
    if not holds_numbers(column):
        column = _parse(column)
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
    """Return tidy text, with NaN for gaps and blank cells."""
    try:
        codes, distinct = column.factorize()
    except TypeError:
        raise ValueError(
            f"Column {column.name!r} holds lists or other containers. Give each value "
            "a column of its own, or drop it."
        ) from None
    # The code of a gap is -1, which picks the last label.
    labels = np.array([*(tidy_label(value) or None for value in distinct), None])
    return pd.Series(labels[codes], column.index, "str", column.name)


def list_spellings(column: pd.Series) -> dict[str, list[Label]]:
    """Return each label, followed by the other cells that `read_labels` took for it."""
    spellings: dict[str, list[Label]] = {"": [""]}  # a blank cell is a gap
    for cell in sorted(map(plain, column.dropna().unique()), key=repr):
        known = spellings.setdefault(tidy_label(cell), [tidy_label(cell)])
        if isinstance(cell, Label) and cell not in known:
            known.append(cell)
    for label, known in spellings.items():
        # In a file of a few new rows, the label "2" may have become a number.
        if re.fullmatch(r"0|[1-9][0-9]{0,14}", label) and int(label) not in known:
            known.append(int(label))
    return spellings


def explain_dates(name: object, example: str) -> str:
    """Say why dates are no feature, and what to do with them."""
    return (
        f"Column {name!r} holds dates or times, such as {example}. Pass it as time=, "
        "turn it into a number such as an age in days, or drop it."
    )


def _are_measured(counts: pd.Series) -> bool:
    """Whether labels with these counts are really numbers, quantities or dates.

    A few labels that recur, such as "2WD" and "4WD", lose nothing as a category.
    """
    counts = counts[~counts.index.str.lower().isin(GAP_WORDS)]
    labels = counts.index
    if labels.str.lower().isin(NUMBER_WORDS).all():
        return bool(len(labels))
    if labels.str.fullmatch(PLAIN_NUMBER).all() or _mostly(labels, DATE):
        return True
    if labels.str.isdigit().all():  # with leading zeros, as in postcodes
        return False
    if len(labels) <= min(FEW_LABELS, counts.sum() / 5):
        fractions = labels[labels.str.fullmatch(BARE_NUMBER) & ~labels.str.isdigit()]
        return 2 * len(fractions) >= len(labels)
    # Quantities share a unit or two, where codes such as 12A and 14F do not.
    units = Counter(BARE_NUMBER.sub("", q) for q in filter(QUANTITY.fullmatch, labels))
    return 2 * sum(count for _, count in units.most_common(2)) > len(labels)


def _mostly(labels: pd.Index, pattern: re.Pattern[str]) -> bool:
    matches = sum(pattern.fullmatch(label) is not None for label in labels)
    return matches > 0 and 2 * matches >= len(labels)


def _parse(column: pd.Series) -> pd.Series:
    labels = read_labels(column)
    words = labels.str.lower()
    figures = labels.mask(words.isin(NUMBER_WORDS))
    unread = figures[figures.notna() & ~figures.str.fullmatch(PLAIN_NUMBER)]
    if unread.empty:
        # Cells that are numbers already, among words for gaps, are not in doubt.
        is_text = column.map(type).eq(str)
        pointed = figures[is_text & figures.str.contains(".", regex=False)]
        if len(pointed) and pointed.str.fullmatch(THOUSANDS).all():
            raise ValueError(
                f"Column {labels.name!r} looks like numbers but holds text, such as "
                f"{pointed.iloc[0]!r}, whose point may mark decimals or thousands. "
                'Pass decimal="." or decimal="," to load_table, or use .astype(float).'
            )
        return figures.astype(float).fillna(words.map(NUMBER_WORDS))
    worded = unread[~unread.str.fullmatch(BARE_NUMBER)]
    unread = worded if len(worded) else unread
    example = f"{unread.iloc[0]!r} in row {unread.index[0]}"
    if _mostly(pd.Index(figures.dropna().unique()), DATE):
        raise ValueError(explain_dates(labels.name, example))
    raise ValueError(
        f"Column {labels.name!r} looks like numbers but holds text, such as {example}. "
        "Remove units, percent signs, notes and rows that hold no data, or tell "
        "load_table about decimal=, na_values= or skiprows=. If these are labels, use "
        '.astype("category").'
    )
