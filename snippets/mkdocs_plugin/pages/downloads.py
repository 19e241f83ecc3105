"""What a reader can take away: a page as a script or a notebook, and the package."""

import json
import re
from functools import lru_cache
from io import BytesIO
from itertools import groupby
from pathlib import Path
from textwrap import dedent
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from snippets.mkdocs_plugin.pages.catalogue import Catalogue
from snippets.mkdocs_plugin.parse.document import Block, Document, Formula, Value
from snippets.mkdocs_plugin.parse.syntax import wrap_last_expression
from snippets.mkdocs_plugin.run.results import Result

_BOX = re.compile(r'(!!!|\?\?\?\+?|===) +(\w*)[^"]*(?:"(.*)")? *')
_SITE_ONLY = re.compile(
    r"\A---\n.*?\n---\n| *\{ ?[#.][\w .#-]+\}|^ */// ?\w* *$", re.MULTILINE | re.DOTALL
)
_PAGE_LINK = re.compile(r"\[([^\]]+)\]\((?!https?:)[^)]*\)")


def as_script(
    document: Document, result: Result, catalogue: Catalogue, note: str, setup: str
) -> str:
    """Return the page's code, printing the tables that a notebook would display."""
    parts = [f"# {note}", setup.strip()]
    for block, step in zip(document.blocks, result.steps):
        code = catalogue.translate_comments(block.code)
        parts.append(
            wrap_last_expression(code, "print") if step.ends_in_value else code
        )
    return "\n\n".join(filter(None, parts)) + "\n"


def as_notebook(
    document: Document,
    values: dict[int, str],
    catalogue: Catalogue,
    note: str,
    setup: str,
) -> str:
    """Return the page as a notebook without outputs."""
    cells = [("markdown", note), ("code", setup.strip())]
    boxes: list[int] = []
    numbered = enumerate(document.pieces)
    for runs, group in groupby(numbered, lambda item: getattr(item[1], "runs", False)):
        if runs:
            blocks = (piece for _, piece in group if isinstance(piece, Block))
            cells += [("code", catalogue.translate_comments(b.code)) for b in blocks]
        else:
            prose = "".join(_written(piece, values.get(at, "")) for at, piece in group)
            cells.append(("markdown", _portable(prose, boxes)))
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    notebook = {
        "cells": [_cell(i, *cell) for i, cell in enumerate(cells) if cell[1]],
        "metadata": {"kernelspec": kernel},
        "nbformat": 4,
        "nbformat_minor": 5,
    }
    return json.dumps(notebook, ensure_ascii=False, indent=1)


def package_archive(root: Path, patterns: list[str]) -> bytes:
    """Zip the project's files, in a form that `pip install` accepts."""
    paths = sorted({path for pattern in patterns for path in root.glob(pattern)})
    return _zipped(root, tuple((p, p.stat().st_mtime_ns) for p in paths if p.is_file()))


@lru_cache(maxsize=1)  # `mkdocs serve` asks for it after every edit
def _zipped(root: Path, versions: tuple[tuple[Path, int], ...]) -> bytes:
    archive = BytesIO()
    with ZipFile(archive, "w") as files:
        for path, _ in versions:
            entry = ZipInfo(f"package/{path.relative_to(root).as_posix()}")
            files.writestr(entry, path.read_bytes(), ZIP_DEFLATED, compresslevel=1)
    return archive.getvalue()


def _written(piece: str | Block | Value | Formula, value: str) -> str:
    if isinstance(piece, Value):
        return value
    if isinstance(piece, Formula):
        return f"$${piece.tex}$$" if piece.display else f"${piece.tex}$"
    if isinstance(piece, Block):
        lines = [f"```{piece.language}", *piece.code.split("\n"), "```"]
        return "\n".join(piece.indent + line for line in lines)
    return piece.replace("&#36;", "\\$")


def _portable(prose: str, boxes: list[int]) -> str:
    """Rewrite the site's boxes as Markdown that Jupyter knows.

    `boxes` holds the indents of those still open, as one may span several cells. A fold
    stays a fold if it ends within this cell, which keeps quiz answers hidden.
    """
    lines: list[str] = []
    folds: dict[int, tuple[int, str]] = {}  # by indent: its line here, and its title
    for line in _PAGE_LINK.sub(r"\1", _SITE_ONLY.sub("", prose)).split("\n"):
        margin = len(line) - len(line.lstrip())
        while line.strip() and boxes and margin <= boxes[-1]:
            if fold := folds.pop(boxes.pop(), None):
                lines[fold[0]] = f"<details><summary>{fold[1]}</summary>"
                lines += ["</details>", ""]
        line = line[min(margin, 4 * len(boxes)) :]
        if box := _BOX.fullmatch(line):
            title = box[3] or box[2].capitalize()
            if box[1].startswith("?"):
                folds[margin] = (len(lines), title)
            boxes.append(margin)
            line = f"**{title}**"
        lines.append(line)
    return re.sub(r"\n{3,}", "\n\n", dedent("\n".join(lines))).strip()


def _cell(number: int, kind: str, source: str) -> dict[str, object]:
    cell = {"id": f"cell-{number}", "cell_type": kind, "metadata": {}, "source": source}
    return cell | ({"execution_count": None, "outputs": []} if kind == "code" else {})
