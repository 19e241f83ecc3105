"""Read dates in any form that cannot be misread, and measure elapsed time."""

import re
import warnings

import numpy as np
import pandas as pd
from pandas.api.types import infer_dtype, is_numeric_dtype
from pandas.tseries.api import guess_datetime_format

from snippets.serving import tidy_label, to_days
from snippets.study.table.columns import (
    PLAIN_NUMBER,
    explain_dates,
    holds_numbers,
    read_labels,
    read_numbers,
)

_YYYY, _MM, _DD = r"(?:19|20)\d\d", r"(?:0[1-9]|1[0-2])", r"(?:0[1-9]|[12]\d|3[01])"
YEAR_FIRST = re.compile(rf"{_YYYY}{_MM}{_DD}?")
# As a number, 01032024 has lost its first zero.
YEAR_LAST = re.compile(rf"(?:[1-9]|[12]\d|3[01]){_DD}{_YYYY}")
# As numbers, 1.2018 and 12018 sort by month, and 2018.10 equals 2018.1.
MONTH_NUMBER = re.compile(
    rf"(?:[1-9]|1[0-2])(?:{_YYYY}|\.(?:19|20?)\d{{0,2}})|{_YYYY}\.(?:0?[1-9]|1[12])"
)
# The forms that pandas does not guess, with {0} for the day and the month.
OTHER_FORMS = [
    *("%d-%b-%Y", "%d%b%Y", "%b %Y", "%B %Y", "%b-%Y", "%m/%Y", "%m-%Y"),
    *(f"{date} %I:%M{s} %p" for date in ("{0}/%Y", "%Y/%m/%d") for s in ("", ":%S")),
]
QUARTER = r"^(\d{4})[- ]?Q([1-4])$"


def read_times(column: pd.Series) -> tuple[pd.Series, str | None]:
    """Return numbers in time order, and the kind of exported term that reads them.

    There is no such kind for values that give an order but no elapsed time.
    """
    if isinstance(column.dtype, pd.CategoricalDtype):
        if column.cat.ordered:
            return column, None
        column = column.astype(object)
    if infer_dtype(column) in ("time", "timedelta", "timedelta64"):
        return column, None
    if holds_numbers(column) or read_labels(column).str.fullmatch(PLAIN_NUMBER).all():
        numbers = read_numbers(column)
        if _spell_dates(numbers, YEAR_FIRST):
            return read_days(numbers), "days"
        if _spell_dates(numbers, YEAR_LAST) or _spell_dates(numbers, MONTH_NUMBER):
            raise ValueError(
                f"The time column {column.name!r} holds dates that end in the year or "
                f"have a point, such as {tidy_label(numbers.max())}, so as numbers "
                "they are out of step. Read it as text, and convert it with "
                "pd.to_datetime(..., format=...)."
            )
        return numbers, "number"
    return read_days(column), "days"


def read_days(column: pd.Series) -> pd.Series:
    """Return the days since 1970, as the exported model counts them."""
    codes, distinct = read_dates(column).factorize()
    days = np.array([*map(to_days, distinct), np.nan])
    return pd.Series(days[codes], column.index, name=column.name)


def read_dates(column: pd.Series, dayfirst: bool | None = None) -> pd.Series:
    """Return dates, or raise if some cell is none or day and month could be swapped."""
    if infer_dtype(column) in ("date", "datetime", "datetime64", "period"):
        return column
    labels = read_labels(column).str.replace(
        QUARTER, lambda match: f"{match[1]}-{3 * int(match[2]) - 2}", regex=True
    )
    texts = labels.dropna().unique()
    try:
        seconds = np.round([86_400 * to_days(text) for text in texts], 3)
        dates = pd.to_datetime(seconds, unit="s")
    except ValueError:
        dates = _read_year_last(pd.Index(texts), column.name, dayfirst)
    return pd.Series(
        pd.Series(dates, texts).reindex(labels).array, column.index
    ).rename(column.name)


def refuse_coded_dates(numbers: pd.Series) -> None:
    """Refuse dates such as 20241231, which as a number is 8,870 short of the next."""
    if _spell_dates(numbers, YEAR_FIRST) or _spell_dates(numbers, YEAR_LAST):
        message = explain_dates(numbers.name, f"{numbers.max():.0f}")
        raise ValueError(f'{message} If these are codes, use .astype("category").')


def _read_year_last(texts: pd.Index, name: object, dayfirst: bool | None) -> pd.Index:
    readings, unread = [], texts
    for order in [True, False] if dayfirst is None else [dayfirst]:
        with warnings.catch_warnings(action="ignore"):  # it objects to the other order
            forms = {guess_datetime_format(text, order) for text in texts[:50]}
        forms |= {form.format("%d/%m" if order else "%m/%d") for form in OTHER_FORMS}
        # "May" is both a whole name and a short one, so one text may not tell the form.
        for form in sorted(filter(None, forms)):
            if "%Y" in form and not re.match("%Y.%d", form):
                dates = pd.to_datetime(texts, format=form, errors="coerce", utc=True)
                unread = min(unread, texts[dates.isna()], key=len)
                readings += [dates.tz_localize(None)] * (not dates.hasnans)
    if not readings:
        raise ValueError(
            f"Column {name!r} holds {unread[0]!r}, which cannot be read with certainty "
            "as a date. Correct it, or convert the column with pd.to_datetime(..., "
            "format=...)."
        )
    if len(swapped := texts[readings[0] != readings[-1]]):
        raise ValueError(
            f"Column {name!r} holds {swapped[0]!r}, whose day and month could be "
            "either way round. Pass dayfirst=True or dayfirst=False to load_table, or "
            "convert the column with pd.to_datetime(..., format=...)."
        )
    return readings[0]


def _spell_dates(numbers: pd.Series, pattern: re.Pattern[str]) -> bool:
    """Whether there are several different numbers, and the digits of all are dates."""
    if not is_numeric_dtype(numbers):
        return False
    values = numbers.to_numpy()
    spelled = all(pattern.fullmatch(tidy_label(n)) for n in values[~np.isnan(values)])
    return spelled and numbers.nunique() > 2
