"""Read the cells of an xlsx file."""

from contextlib import closing
from pathlib import Path
from typing import Any
from zipfile import is_zipfile

import pandas as pd

from snippets.study.table.header import FIRST_ROWS, find_header


def read_workbook(path: Path, options: dict) -> tuple[pd.DataFrame, list[str]]:
    """Return one sheet's cells as they are stored, and notes on what was left out."""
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
        if not isinstance(name := options["sheet_name"], str | int):
            raise ValueError(f"sheet_name must name one sheet, not {name!r}.")
        sheet = sheets[name] if isinstance(name, int) else file.book[name]
        _refuse_uncomputed_formulas(path, sheet)
        _fill_merged_cells(sheet)
        if not options.keys() & {"skiprows", "header"}:
            top = pd.read_excel(
                file, options["sheet_name"], header=None, nrows=FIRST_ROWS
            )
            rows = top.astype(str).fillna("").to_numpy().tolist()
            options["skiprows"], above = find_header(rows)
            notes += above
        return pd.read_excel(file, dtype=object, **options), notes


def _fill_merged_cells(sheet: Any) -> None:
    """A label that spans several rows belongs to each, but is stored in the first."""
    for block in list(sheet.merged_cells.ranges):
        sheet.unmerge_cells(block.coord)
        value = sheet.cell(block.min_row, block.min_col).value
        for row in range(block.min_row, block.max_row + 1):
            sheet.cell(row, block.min_col, value)


def _refuse_uncomputed_formulas(path: Path, values: Any) -> None:
    """A program that writes formulas stores no results, which would pass for gaps."""
    from openpyxl import load_workbook

    with closing(load_workbook(path, read_only=True)) as book:
        rows = book[values.title].iter_rows(max_row=FIRST_ROWS)
        places = [
            cell.coordinate for row in rows for cell in row if cell.data_type == "f"
        ]
    if places and all(values[place].value is None for place in places):
        raise ValueError(
            f"The formula in cell {places[0]} has never been computed. Open the "
            "file in a spreadsheet program, and save it."
        )
