"""Read a table from a text file or a workbook, as people save them."""

import csv
import gzip
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from io import StringIO
from itertools import chain, islice
from pathlib import Path
from typing import Any
from zipfile import is_zipfile

import pandas as pd

from snippets.study.table.cells import type_cells

SEPARATORS = "\t;,|"  # in the order that settles a tie
FIRST_ROWS = 50  # these show the separator and the header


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
        A file that ends in .xlsx, or text with commas, semicolons, tabs or bars between
        its cells, which may be compressed as .gz.
    **options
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
        unclosed quotation mark, or has several sheets with data.

    Examples
    --------
    >>> frame = load_table("sales.csv", encoding="gb18030")
    """
    path = Path(path)
    marks = {name: options.pop(name, None) for name in ("decimal", "thousands")}
    dayfirst, dtypes = options.pop("dayfirst", None), options.pop("dtype", {})
    options = {"keep_default_na": False} | options
    if path.suffix.lower() in (".xlsx", ".xlsm"):
        cells, notes = _read_workbook(path, options)
    else:
        cells, notes = _read_text(path, options)
    cells = cells.rename(columns=lambda n: n.strip() if isinstance(n, str) else n)
    if not isinstance(dtypes, dict):
        dtypes = dict.fromkeys(cells, dtypes)
    as_text = [
        n for n, dtype in dtypes.items() if pd.Series(dtype=dtype).dtype == "str"
    ]
    frame = type_cells(cells, as_text, options.get("sep"), dayfirst, **marks)
    frame = frame.astype(dtypes)
    frame.attrs["notes"] = notes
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
            options["skiprows"], notes = _find_header(first)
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

    return max(SEPARATORS, key=count_regular_lines)


def _find_header(rows: list[list[str]]) -> tuple[int, list[str]]:
    """Count the rows above the first that is half filled, and quote them."""
    filled = [[cell.strip() for cell in row if cell.strip()] for row in rows]
    if not any(filled):
        raise ValueError("The file is empty, at least in its first rows.")
    widest = max(map(len, filled))
    enough = max(widest / 2, min(widest, 2))
    skipped = next(k for k, cells in enumerate(filled) if len(cells) >= enough)
    above = [" ".join(cells) for cells in filled[:skipped] if cells]
    return skipped, [f"Left out above the header: {' / '.join(above)!r}."] * bool(above)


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


def _read_workbook(path: Path, options: dict) -> tuple[pd.DataFrame, list[str]]:
    if not is_zipfile(path.resolve(strict=True)):
        raise ValueError(
            f"{path.name} is no workbook, or has a password. Save it anew."
        )
    # Only a workbook that is open for writing tells which cells are merged.
    with pd.ExcelFile(path, "openpyxl", engine_kwargs={"read_only": False}) as file:
        sheets, notes = file.book.worksheets, []
        if "sheet_name" not in options:
            tables = [s.title for s in sheets if min(s.max_row, s.max_column) > 1]
            if len(tables) > 1:
                raise ValueError(
                    f"{path.name} has the sheets {tables}. Pass sheet_name=."
                )
            options["sheet_name"] = name = tables[0] if tables else sheets[0].title
            notes += [f"Read only the sheet {name!r}."] * (len(sheets) > 1)
        for sheet in sheets:
            _fill_merged_cells(sheet)
        if not options.keys() & {"skiprows", "header"}:
            top = pd.read_excel(
                file, options["sheet_name"], header=None, nrows=FIRST_ROWS
            )
            rows = top.astype(str).fillna("").to_numpy().tolist()
            options["skiprows"], above = _find_header(rows)
            notes += above
        return pd.read_excel(file, dtype=object, **options), notes


def _fill_merged_cells(sheet: Any) -> None:
    """A label that spans several rows belongs to each, but is stored in the first."""
    for block in list(sheet.merged_cells.ranges):
        sheet.unmerge_cells(block.coord)
        value = sheet.cell(block.min_row, block.min_col).value
        for row in range(block.min_row, block.max_row + 1):
            sheet.cell(row, block.min_col, value)
