"""Expand `--8<-- "file.py:section"`, remembering where each line came from."""

import ast
import re
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path
from textwrap import dedent

from snippets.mkdocs_plugin.parse.document import PageError, Section

_LOOKS_LIKE_INCLUDE = re.compile(r"\s*-+8<-+")
_INCLUDE = re.compile(r'\s*--8<-- "([^":]+)(?::(\w+))?"\s*')
_MARKER = re.compile(r"\s*# --8<-- \[(start|end):(\w+)\]\s*")


def is_include(line: str) -> bool:
    return bool(_LOOKS_LIKE_INCLUDE.match(line))


def include(
    line: str, where: str, folders: Sequence[Path], first: int
) -> tuple[list[tuple[str, str]], list[Section]]:
    """Return (text, origin) for each line that an include stands for, and its sections.

    The lines will stand in their block from the number `first`.
    """
    match = _INCLUDE.fullmatch(line)
    if not match:
        raise PageError(where, 'write an include as --8<-- "file.py:section"')
    name, section = match.groups()
    path = next((f / name for f in folders if (f / name).is_file()), None)
    if path is None:
        raise PageError(where, f"the included file {name} does not exist")
    try:
        source = path.read_text(encoding="utf-8-sig")
        lines = _lines(source, section)
    except SyntaxError as error:
        raise PageError(f"{where} ({name}:{error.lineno})", error.msg) from None
    except ValueError as error:
        raise PageError(where, f"{name}: {error}") from None
    file = _resolve(path)
    sections = [Section(file, "", range(0))]  # so that the file is known
    for marked, low, high in _sections_within(source, section):
        sections.append(Section(file, marked, range(first + low, first + high + 1)))
    return [(text, f"{where} ({name}:{number})") for text, number in lines], sections


@lru_cache(maxsize=256)
def _resolve(path: Path) -> str:
    return str(path.resolve())


@lru_cache(maxsize=4096)
def _sections_within(source: str, section: str | None) -> list[tuple[str, int, int]]:
    """Return each marked section in an include, with its first and last row there."""
    numbers, found = [number - 1 for _, number in _lines(source, section)], []
    for name, span in _spans(source).items():
        if rows := [row for row, number in enumerate(numbers) if number in span]:
            found.append((name, rows[0], rows[-1]))
    return found


def list_checks(path: Path) -> dict[str, int]:
    """Return the line on which each of a script's check sections starts."""
    spans = _spans(path.read_text(encoding="utf-8-sig", errors="replace")).items()
    return {name: span.start + 1 for name, span in spans if name.startswith("check_")}


@lru_cache(maxsize=256)
def _spans(source: str) -> dict[str, range]:
    lines, spans = source.split("\n"), {}
    for index, line in enumerate(lines):
        if match := _MARKER.fullmatch(line):
            if match[1] == "start":
                spans[match[2]] = range(index, len(lines))
            elif match[2] in spans:
                spans[match[2]] = range(spans[match[2]].start, index)
    return spans


@lru_cache(maxsize=4096)  # `mkdocs serve` reads every page after every edit
def _lines(source: str, section: str | None) -> list[tuple[str, int]]:
    """Return the section's lines, without markers or indent, and their numbers."""
    lines = source.split("\n")
    span = _find(section, lines) if section else range(len(lines))
    kept = [i for i in span if not _MARKER.fullmatch(lines[i])]
    while kept and not lines[kept[-1]].strip():
        kept.pop()
    while kept and not lines[kept[0]].strip():
        kept.pop(0)
    code = dedent("\n".join(lines[i] for i in kept))
    if not code:
        raise ValueError(f"{section or 'the file'} is empty")
    return [(text, i + 1) for text, i in zip(code.split("\n"), kept)]


def _find(section: str, lines: list[str]) -> range:
    """Find a marked section, or else a top-level function or class of that name."""
    marks = [
        (match[1], index)
        for index, line in enumerate(lines)
        if section in line and (match := _MARKER.fullmatch(line))
        if match[2] == section
    ]
    if marks:
        if [kind for kind, _ in marks] != ["start", "end"]:
            raise ValueError(f"the section {section} needs one start, then one end")
        return range(marks[0][1], marks[1][1])
    if section.startswith("check_"):  # as a function, nothing would call it
        raise ValueError(f"there is no section marked {section}")
    for node in ast.parse("\n".join(lines)).body:
        if isinstance(node, ast.FunctionDef | ast.ClassDef) and node.name == section:
            first = min(part.lineno for part in [node, *node.decorator_list])
            return range(first - 1, node.end_lineno or first)
    raise ValueError(f"there is no section, function or class named {section}")
