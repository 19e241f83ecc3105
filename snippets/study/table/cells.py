"""Turn a file's cells into numbers, dates and labels, one whole column at a time."""

import re
from contextlib import suppress

import numpy as np
import pandas as pd

from snippets.serving import GAP_WORDS, tidy_label
from snippets.study.table.columns import DATE
from snippets.study.table.dates import read_dates

OTHER_MARK = {".": ",", ",": "."}


def type_cells(
    cells: pd.DataFrame,
    as_text: list[str],
    sep: str | None,
    dayfirst: bool | None,
    decimal: str | None,
    thousands: str | None,
) -> pd.DataFrame:
    """Return typed columns. What is ambiguous stays text, for the study to explain."""
    if decimal not in (None, *OTHER_MARK):
        raise ValueError(f'decimal must be "." or ",", not {decimal!r}.')
    decimal = decimal or OTHER_MARK.get(thousands or "")
    marks = [decimal] if decimal else list(OTHER_MARK)
    columns = [_Column(cells.iloc[:, j], marks) for j in range(cells.shape[1])]
    # 1,250 alone could be either, but 3,5 anywhere in the file settles it.
    proven = {next(iter(c.numbers)) for c in columns if len(c.numbers) == 1}
    typed = []
    for column in columns:
        if column.name in as_text:
            typed.append(column.as_labels())
        elif (numbers := column.as_numbers(proven, sep)) is not None:
            typed.append(numbers)
        else:
            typed.append(column.as_dates_or_labels(dayfirst))
    return pd.concat(typed, axis="columns")


def _number_pattern(decimal: str) -> re.Pattern[str]:
    point, group = re.escape(decimal), f"[{OTHER_MARK[decimal]} '’]"
    whole = rf"0|[1-9]\d*|[1-9]\d{{0,2}}(?:{group}\d\d)*(?:{group}\d{{3}})+"
    number = rf"(?:{whole})(?:{point}\d*)?|{point}\d+"
    return re.compile(rf"(?ai)[-+−]?(?:(?:{number})(?:e[-+]?\d+)?|inf)")


NUMBER = {mark: _number_pattern(mark) for mark in OTHER_MARK}
TO_PLAIN = {
    mark: str.maketrans(f"{mark}−", ".-", f"{other} '’")
    for mark, other in OTHER_MARK.items()
}


class _Column:
    """One column's distinct cells, and their values under each decimal mark."""

    def __init__(self, cells: pd.Series, marks: list[str]) -> None:
        self.name, self.index = cells.name, cells.index
        self.codes, distinct = cells.factorize()
        self.cells = [c.strip() if isinstance(c, str) else c for c in distinct.tolist()]
        self.numbers = {}
        for mark in marks:
            with suppress(ValueError, TypeError):
                self.numbers[mark] = [_to_number(cell, mark) for cell in self.cells]
        if self.numbers and np.isnan(next(iter(self.numbers.values()))).all():
            self.numbers = {}  # "None" and nothing else is a label

    def as_numbers(self, proven: set[str], sep: str | None) -> pd.Series | None:
        readings = list(self.numbers.values())
        if readings and np.array_equal(readings[0], readings[-1], equal_nan=True):
            # Among decimal points, "1,2" is more likely a list of two answers.
            if "." not in self.numbers and "." in proven and sep == ",":
                return None
            values = readings[0]
        elif readings and len(proven) == 1:
            values = self.numbers[next(iter(proven))]
        elif readings and sep == "," and not any("," in c for c in self.cells):
            values = self.numbers["."]
        else:
            return None
        if np.nanmax(np.abs(values)) > 2**53 and all(map(_is_whole, self.cells)):
            return None  # as floats, long codes would run together
        numbers = self._spread(values, float)
        is_whole = numbers.abs().lt(2**53).all() and (numbers % 1 == 0).all()
        return numbers.astype(int) if is_whole else numbers

    def as_labels(self) -> pd.Series:
        return self._spread([None if c == "" else c for c in self.cells], "str")

    def as_dates_or_labels(self, dayfirst: bool | None) -> pd.Series:
        known = [None if str(c).lower() in GAP_WORDS else c for c in self.cells]
        texts = (tidy_label(cell) for cell in known if cell is not None)
        if any(known) and all(map(DATE.fullmatch, texts)):
            with suppress(ValueError):
                return read_dates(self._spread(known, "str"), dayfirst)
        return self.as_labels()

    def _spread(self, values: list, dtype: type | str) -> pd.Series:
        # The code of a gap is -1, which picks the last value.
        cells = np.array([*values, None], dtype=float if dtype is float else object)
        return pd.Series(cells[self.codes], self.index, dtype, self.name)


def _to_number(cell: object, decimal: str) -> float:
    if isinstance(cell, int | float) and not isinstance(cell, bool):
        return float(cell)
    text = str(cell)
    if not NUMBER[decimal].fullmatch(text):
        text = tidy_label(text)
        if text.lower() in GAP_WORDS:
            return np.nan
        if not NUMBER[decimal].fullmatch(text):
            raise ValueError(text)
    return float(text.translate(TO_PLAIN[decimal]))


def _is_whole(cell: object) -> bool:
    return isinstance(cell, str) and (cell.isdigit() or cell.lower() in GAP_WORDS)
