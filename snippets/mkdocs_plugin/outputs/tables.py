"""Write a DataFrame as an HTML table in which every cell is text."""

from collections.abc import Iterable
from html import escape

import numpy as np
import pandas as pd

MAX_ROWS = 100
_MAX_DECIMALS = 6


def table_html(data: pd.DataFrame | pd.Series) -> str:
    """Numbers are right-aligned, and an index that only counts rows is left out."""
    frame = data.to_frame(data.name or "") if isinstance(data, pd.Series) else data
    if len(frame) > MAX_ROWS:
        raise ValueError(f"the table has {len(frame)} rows; show at most {MAX_ROWS}")
    index = frame.index
    unnamed_integers = index.name is None and index.dtype.kind == "i"
    counts_rows = unnamed_integers and index.equals(pd.RangeIndex(len(frame)))
    levels = [] if counts_rows else range(index.nlevels)
    columns = [
        ("th", index.names[i], pd.Series(index.get_level_values(i))) for i in levels
    ]
    columns += [("td", name, values) for name, values in frame.items()]

    head, body = [], []
    for tag, name, values in columns:
        texts = _texts(values)
        style = ' class="number"' if tag == "td" and _are_numbers(texts) else ""
        title = " ".join(map(str, name)) if isinstance(name, tuple) else name
        blank = title is None or title == ""
        head.append("<td></td>" if blank else f"<th{style}>{escape(str(title))}</th>")
        body.append([f"<{tag}{style}>{escape(text)}</{tag}>" for text in texts])
    rows = "".join(_row(cells) for cells in zip(*body))
    header = f"<thead>{_row(head)}</thead>" if set(head) != {"<td></td>"} else ""
    return f"<table>{header}<tbody>{rows}</tbody></table>"


def _row(cells: Iterable[str]) -> str:
    return f"<tr>{''.join(cells)}</tr>"


def _are_numbers(texts: list[str]) -> bool:
    return all(text.lstrip("-−+$<> ")[:1].isdigit() for text in texts if text)


def _texts(values: pd.Series) -> list[str]:
    """Give a column's floats the fewest decimals that show them all."""
    if values.dtype == np.float32:  # widening it directly would invent digits
        values = values.astype(str).astype(float)
    floats = [
        v for v in values if isinstance(v, float | np.floating) and np.isfinite(v)
    ]
    needed = (len(f"{v:.{_MAX_DECIMALS}f}".rstrip("0").split(".")[1]) for v in floats)
    decimals = max(needed, default=0)

    def text(value: object) -> str:
        if pd.api.types.is_scalar(value) and pd.isna(value):
            return ""
        if not isinstance(value, float | np.floating):
            return str(value)
        size = abs(float(value))
        is_blurred = size < 1e-4 and abs(round(size, decimals) - size) > size / 20
        if is_blurred or size >= 1e15:
            return f"{value:.2g}"  # never let a small coefficient pass for a zero
        return f"{value:z,.{decimals}f}"

    return [text(value) for value in values]
