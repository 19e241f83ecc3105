"""What a reader can take away: a page as a script or a notebook, and the package."""

import json
import re
from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache
from io import BytesIO
from itertools import groupby
from pathlib import Path
from textwrap import dedent
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from snippets.mkdocs_plugin.pages.catalogue import Catalogue
from snippets.mkdocs_plugin.parse.document import (
    Block,
    Document,
    Formula,
    Piece,
    Section,
    Value,
    Verbatim,
)
from snippets.mkdocs_plugin.parse.names import trace_names
from snippets.mkdocs_plugin.parse.syntax import (
    take_future_imports,
    without_checks,
    wrap_last_expression,
)
from snippets.mkdocs_plugin.run.results import Result

_BOX = re.compile(r'(!!!|\?\?\?\+?|===) +(\w*)[^"]*(?:"(.*)")? *')
_SITE_ONLY = re.compile(
    r"\A---\n.*?\n---\n| *\{ ?[#.][\w .#-]+\}|^ */// ?\w* *$", re.MULTILINE | re.DOTALL
)
_DISPLAY = """def display(*values, **options):
    for value in values:
        print(value.to_string() if hasattr(value, "to_string") else value)"""
_PAGE_LINK = re.compile(r"\[([^\]]+)\]\((?!https?:)[^)]*\)")


def as_script(
    document: Document, result: Result, catalogue: Catalogue, note: str, setup: str
) -> str:
    """Return the page's code, printing the values that a notebook would display."""
    futures, parts = [], [setup.strip()]
    for code, step in zip(_code_to_take(document, result, catalogue), result.steps):
        code, own = take_future_imports(code)
        futures += own
        if step.last_value == "table":  # printed plainly, it would be cut short
            code = wrap_last_expression(code, "print((", ").to_string())")
        elif step.last_value in ("text", "html", "markdown"):
            code = wrap_last_expression(code, "print(")
        if any(o.kind == "figure" for o in step.outputs) and ".show(" not in code:
            code += '\n__import__("matplotlib.pyplot").pyplot.show()'
        parts.append(code)
    if any(re.search(r"(?<![\w.])display\(", code) for code in parts):
        parts.insert(0, _DISPLAY)
    return "\n\n".join(filter(None, [f"# {note}", *futures, *parts])) + "\n"


def as_notebook(
    document: Document,
    result: Result,
    values: dict[int, str],
    catalogue: Catalogue,
    note: str,
    setup: str,
) -> str:
    """Return the page as a notebook without outputs."""
    cells = [("markdown", note), ("code", setup.strip())]
    boxes: list[int] = []
    codes, prose = iter(_code_to_take(document, result, catalogue)), ""
    for position, piece in enumerate(document.pieces):
        if not getattr(piece, "runs", False):
            prose += _written(piece, values.get(position, ""))
        elif code := next(codes):
            cells += [("markdown", _portable(prose, boxes)), ("code", code)]
            prose = ""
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


def _code_to_take(
    document: Document, result: Result, catalogue: Catalogue
) -> list[str]:
    """Return each block's code without hidden checks, which a reader's edit may fail.

    Sections that only check, or measure for the prose, stay only if others need them.
    """
    parts, owners, is_taken = [], [], []
    for index, (block, step) in enumerate(zip(document.blocks, result.steps)):
        is_needed = bool(block.source or step.outputs)
        for code, is_optional in [(block.code, False)] if is_needed else _split(block):
            code = code if block.source else without_checks(code)
            parts.append(replace(block, code=code))
            owners.append(index)
            is_taken.append(not is_optional)
    for use in reversed(list(trace_names(parts))):
        is_taken[use.source] |= is_taken[use.user]
    codes: list[list[str]] = [[] for _ in document.blocks]
    for part, owner, taken in zip(parts, owners, is_taken):
        if taken and part.code:
            codes[owner].append(catalogue.translate_comments(part.code))
    return ["\n".join(code) for code in codes]


def _split(block: Block) -> Iterator[tuple[str, bool]]:
    """Yield each check or measure section, marked True, and the code between them."""
    own = [s for s in block.sections if s.name.startswith(("check_", "measure_"))]

    def section_of(item: tuple[int, str]) -> Section | None:
        return next((section for section in own if item[0] in section.lines), None)

    for section, lines in groupby(enumerate(block.code.split("\n"), 1), section_of):
        yield "\n".join(line for _, line in lines), section is not None


def _written(piece: Piece, value: str) -> str:
    if isinstance(piece, Value):
        return value
    if isinstance(piece, Formula):
        return f"$${value}$$" if piece.display else f"${value}$"
    if isinstance(piece, Verbatim):
        return piece.text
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
