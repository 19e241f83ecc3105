"""Read a table from a text file or a workbook, as people save them."""

import csv
import gzip
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from io import StringIO
from itertools import chain, islice
from pathlib import Path
from typing import Any

import pandas as pd
from pandas.api.types import is_list_like, pandas_dtype

from snippets.study.table.cells import OTHER_MARK, Spelling, type_cells
from snippets.study.table.header import FIRST_ROWS, find_header
from snippets.study.table.workbooks import read_workbook

SEPARATORS = "\t;,|"  # in the order that settles a tie


def load_table(path: str | Path, **options: Any) -> pd.DataFrame:
    """Read a CSV or xlsx file into a DataFrame for `run_study`.

    It finds the separator, a header below a title, and the marks for decimals and
    thousands. A column becomes numbers or dates only if all its cells are. "NA", "None"
    and the like are gaps among numbers and dates, and labels among text. Codes with
    leading zeros stay text. Lines above the header, and rows that end early, are listed
    in `frame.attrs["notes"]`, which a study repeats.

    Parameters
    ----------
    path : str or Path
        A file that ends in .xlsx, or text with commas, semicolons, tabs, bars or spaces
        between its cells, which may be compressed as .gz.
    **options : optional
        Settings of `pd.read_csv` or `pd.read_excel`, for what a file cannot tell:
        `encoding` (UTF-8 by default, and never guessed), `sheet_name`, `decimal`,
        `dayfirst` and `na_values`. Others, such as `sep`, `skiprows` and `dtype`,
        overrule what would be found.

    Returns
    -------
    DataFrame

    Raises
    ------
    ValueError
        If the file is in another encoding, has a row longer than its header or an
        unclosed quotation mark, has several sheets with data, or leaves it open
        whether 1,250 is above a thousand.

    Examples
    --------
    >>> frame = load_table("sales.csv", encoding="gb18030")
    """
    path = Path(path)
    thousands = OTHER_MARK.get(options.pop("thousands", ""))
    decimal, dtypes = options.pop("decimal", thousands), options.pop("dtype", {})
    dayfirst = options.get("dayfirst")
    options = {"keep_default_na": False} | options
    if path.suffix.lower() in (".xls", ".ods", ".numbers"):
        raise ValueError(f"Save {path.name} as .xlsx or as CSV, and read that.")
    if path.suffix.lower() in (".xlsx", ".xlsm"):
        options.pop("dayfirst", None)
        cells, notes = read_workbook(path, options)
    else:
        cells, notes = _read_text(path, options)
    cells = cells.rename(columns=lambda n: n.strip() if isinstance(n, str) else n)
    if not isinstance(dtypes, dict):
        dtypes = dict.fromkeys(cells, dtypes)
    kinds = {name: pandas_dtype(dtype).kind for name, dtype in dtypes.items()}
    as_text = [name for name, kind in kinds.items() if kind in "OU"]
    spelling = Spelling(options.get("sep"), decimal, dayfirst, as_text)
    frame, remarks = type_cells(cells, spelling)
    frame = _mask_codes(frame, options.get("na_values", []))
    # These two refuse what NumPy's types would round or take for true.
    strict = {"i": "Int64", "b": "boolean"}
    frame = frame.astype({n: strict[k] for n, k in kinds.items() if k in strict})
    frame = frame.astype(dtypes)
    frame.attrs["notes"] = notes + remarks
    return frame


def _mask_codes(frame: pd.DataFrame, codes: Any) -> pd.DataFrame:
    """Among text, pandas misses the gap code -999 where it is written -999,00."""
    for name in frame.select_dtypes("number"):
        own = codes.get(name, []) if isinstance(codes, dict) else codes
        numbers = pd.to_numeric(
            pd.Series([*own] if is_list_like(own) else [own]), errors="coerce"
        )
        if len(own := numbers.dropna()):
            frame[name] = frame[name].mask(frame[name].isin(own))
    return frame


def _read_text(path: Path, options: dict) -> tuple[pd.DataFrame, list[str]]:
    text = _decode(path, options.pop("encoding", "utf-8"))
    sep = options.pop("delimiter", None) or options.get("sep") or _find_separator(text)
    options["sep"] = sep
    notes: list[str] = []
    # With a layout of the caller's own, pandas is left to object to ragged rows.
    is_usual = len(sep) == 1 and not options.keys() & {"header", "names", "comment"}
    if is_usual and isinstance(options.get("skiprows", 0), int):
        rows = _split(
            text, sep, options.get("quotechar", '"'), options.get("quoting", 0)
        )
        first = list(islice(rows, options.get("skiprows", 0) + FIRST_ROWS))
        if "skiprows" not in options:
            options["skiprows"], notes = find_header(first)
        body = islice(chain(first, rows), options["skiprows"], None)
        width, short = _check_widths(body, options["skiprows"])
        options = {"usecols": range(width), "index_col": False} | options
        notes += short
    settings = {"dtype": defaultdict(lambda: object), "skipinitialspace": True}
    return pd.read_csv(StringIO(text), **settings | options), notes


def _decode(path: Path, encoding: str) -> str:
    data = path.read_bytes()
    try:
        text = (gzip.decompress(data) if path.suffix == ".gz" else data).decode(
            encoding
        )
    except UnicodeError:
        text = "\0"
    if "\0" in text:
        raise ValueError(
            f'{path.name} is not text in the encoding {encoding!r}. Save it as "CSV '
            'UTF-8" or as .xlsx, or pass encoding=, such as "gb18030" for Chinese, '
            '"cp1252" for Western European languages, or "utf-16".'
        )
    return StringIO(text.lstrip("\ufeff"), newline=None).read()


def _split(text: str, sep: str, quote: str, quoting: Any) -> Iterator[list[str]]:
    reader = csv.reader(
        StringIO(text),
        delimiter=sep,
        quotechar=quote,
        quoting=quoting,
        skipinitialspace=True,
        strict=True,
    )
    line = 0
    try:
        for row in reader:
            line = reader.line_num
            yield row
    except csv.Error as error:
        raise ValueError(
            f"Line {line + 1} has a stray quotation mark, which would swallow other "
            f"cells ({error}). Correct it, or pass quoting=3 if no cell is quoted."
        ) from None


def _find_separator(text: str) -> str:
    """Choose the one that splits most lines into the same number of cells."""
    lines = list(islice(StringIO(text), FIRST_ROWS))

    def count_regular_lines(sep: str) -> int:
        widths = (len(next(csv.reader([line], delimiter=sep))) for line in lines)
        return max(Counter(w for w in widths if w > 1).values(), default=0)

    best = max(SEPARATORS, key=count_regular_lines)
    return " " if count_regular_lines(" ") > 2 * count_regular_lines(best) else best


def _check_widths(rows: Iterable[list[str]], skipped: int) -> tuple[int, list[str]]:
    """Return the header's width. pandas would cut a longer row, or shift it."""
    lengths, ends = {}, {}
    for number, row in enumerate(rows, skipped + 1):
        lengths[number] = len(row)
        while row and not row[-1].strip():
            row.pop()
        if row:
            ends[number] = len(row)
    if not ends:
        raise ValueError("The file has no rows below those that skiprows= skips.")
    width = lengths[min(ends)]
    usual = Counter(lengths[number] for number in ends).most_common(1)[0][0]
    for number, end in ends.items():
        if end > width or lengths[number] > max(width, usual):
            raise ValueError(
                f"Row {number} of the file has {lengths[number]} cells, but the header "
                f"has {width}. Put quotation marks around any cell that holds the "
                "separator, such as 12,345, or name every column, or set skiprows=."
            )
    short = [number for number in ends if lengths[number] < min(width, usual)]
    return width, [
        f"Rows of the file that end early, and were filled with gaps: {len(short):,}, "
        f"first row {number}."
        for number in short[:1]
    ]
