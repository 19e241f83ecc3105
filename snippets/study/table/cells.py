"""Turn a file's cells into numbers, dates and labels, one whole column at a time."""

import re
from contextlib import suppress
from typing import NamedTuple

import numpy as np
import pandas as pd

from snippets.serving import GAP_WORDS, tidy_label
from snippets.study.table.columns import DATE
from snippets.study.table.dates import read_dates
from snippets.study.table.names import as_notes

OTHER_MARK = {".": ",", ",": "."}
MONTH = re.compile(r"\d\d?[.,](?:19|20)\d\d")
MANY_VALUES = 20


class Spelling(NamedTuple):
    """What the caller has said about a file's cells."""

    sep: str | None
    decimal: str | None
    dayfirst: bool | None
    as_text: list[str]


def type_cells(
    cells: pd.DataFrame, spelling: Spelling
) -> tuple[pd.DataFrame, list[str]]:
    """Return typed columns, and notes. Dates that are in doubt stay text."""
    if spelling.decimal not in (None, *OTHER_MARK):
        raise ValueError(f'decimal must be "." or ",", not {spelling.decimal!r}.')
    marks = [spelling.decimal] if spelling.decimal else list(OTHER_MARK)
    columns = [_Column(cells.iloc[:, j], marks) for j in range(cells.shape[1])]
    # 1,250 alone could be either, but measurements such as 0,35 beside it settle that.
    proven = {mark for column in columns if (mark := column.proven_mark())}
    proven = set(marks) if spelling.decimal else proven
    typed, gapped = [], []
    for column in columns:
        if column.name in spelling.as_text:
            typed.append(column.as_labels())
        elif (values := column.as_numbers(proven, spelling)) is not None:
            typed.append(values)
            gapped += [str(column.name)] * column.has_gap_words()
        else:
            typed.append(column.as_other(spelling.dayfirst))
    notes = as_notes({"Has words such as NA among numbers, read as gaps": gapped})
    return pd.concat(typed, axis="columns"), notes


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

    def proven_mark(self) -> str | None:
        """Return the decimal mark, unless these may be lists, versions or months."""
        texts = [cell for cell in self.cells if isinstance(cell, str)]
        if len(self.numbers) != 1 or all(map(MONTH.fullmatch, texts)):
            return None
        (mark,) = self.numbers
        has_zero = any(text.lstrip("-").startswith(f"0{mark}") for text in texts)
        return mark if has_zero or len(texts) > MANY_VALUES else None

    def has_gap_words(self) -> bool:
        return any(cell and str(cell).lower() in GAP_WORDS for cell in self.cells)

    def as_numbers(self, proven: set[str], spelling: Spelling) -> pd.Series | None:
        readings = list(self.numbers.values())
        if not readings:
            return None
        if np.array_equal(readings[0], readings[-1], equal_nan=True):
            # Between commas, "1,2" is more likely a list of two answers.
            if spelling.sep == "," and "." not in self.numbers and "," not in proven:
                return None
            values = readings[0]
        elif len(proven) == 1:
            values = self.numbers[next(iter(proven))]
        elif spelling.sep == "," and not any("," in str(c) for c in self.cells):
            values = self.numbers["."]
        else:
            cell = next(c for c, a, b in zip(self.cells, *readings) if a < b or a > b)
            raise ValueError(
                f"Column {self.name!r} holds {cell!r}, whose mark may be for decimals "
                'or thousands. Pass decimal="." or decimal=",".'
            )
        if np.nanmax(np.abs(values)) > 2**53 and all(map(_is_whole, self.cells)):
            return None  # as floats, long codes would run together
        numbers = self._spread(values, float)
        is_whole = numbers.abs().lt(2**53).all() and (numbers % 1 == 0).all()
        return numbers.astype(int) if is_whole else numbers

    def as_labels(self) -> pd.Series:
        return self._spread([None if c == "" else c for c in self.cells], "str")

    def as_other(self, dayfirst: bool | None) -> pd.Series:
        """Return booleans, dates or labels."""
        known = [None if str(c).lower() in GAP_WORDS else c for c in self.cells]
        texts = [tidy_label(cell).lower() for cell in known if cell is not None]
        if texts and set(texts) <= {"true", "false"}:
            flags = [None if c is None else str(c).lower() == "true" for c in known]
            return self._spread(flags, object).infer_objects()
        if texts and all(map(DATE.fullmatch, texts)):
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
    return isinstance(cell, str) and (
        cell.lstrip("-").isdigit() or cell.lower() in GAP_WORDS
    )
