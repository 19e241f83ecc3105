"""Split a Markdown page, or a notebook, into prose, blocks, values and formulas."""

import json
import re
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from snippets.mkdocs_plugin.parse.document import (
    Block,
    Document,
    Formula,
    PageError,
    Piece,
    Value,
)
from snippets.mkdocs_plugin.parse.fences import read_header
from snippets.mkdocs_plugin.parse.includes import include, is_include

INCLUDE_FROM = ("snippets/chapters", ".")  # by default, and from the project's root

Locator = Callable[[int], str]  # from a line's index to its place in a message

_FRONT_MATTER = re.compile(r"---\n.*?\n---\n", re.DOTALL)
_PLAIN_TEXT_ONLY = re.compile(
    r"\s*#{1,6} .*|.*!\[[^\]]*"
)  # a heading, or an image's alt
_FENCE = re.compile(r"(?P<indent>[ \t>]*)(?P<mark>`{3,}(?!.*```)|~{3,})(?P<header>.*)")
_BROKEN_FENCE = re.compile(r"[\s>*+\d.-]*[`~'‘’´]+\s*\w*\s+exec\s*=.*[^`\s]\s*")
_IN_PARAGRAPH = r"(?:(?!\n\s*\n).)"
_INLINE = re.compile(
    rf"""\\(?P<escaped>[\\$`])
    | (?<!`)(?P<ticks>`+)(?!`)(?P<code>{_IN_PARAGRAPH}+?)(?<!`)(?P=ticks)(?!`)
    | \$\$(?P<display>{_IN_PARAGRAPH}+?)\$\$
    | (?P<unclosed>\$\$)
    | \$(?P<inline>(?!\s)(?:(?![$`]){_IN_PARAGRAPH})+)(?<![\s\\])\$(?!\d)""",
    re.VERBOSE | re.DOTALL,
)


def read_document(uri: str, path: Path, folders: Sequence[Path]) -> Document:
    """Read a page or a lab. Includes are looked for in `folders`, in order."""
    try:
        text = path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError:
        raise PageError(uri, "the file is not UTF-8; save it as UTF-8") from None
    if uri.endswith(".ipynb"):
        return Document(uri, tuple(_notebook(uri, text)))
    front = match[0] if (match := _FRONT_MATTER.match(text)) else ""
    first = front.count("\n") + 1
    body = _markdown(text[len(front) :], lambda i: f"{uri}:{i + first}", folders)
    return Document(uri, (front, *body))


def _notebook(uri: str, text: str) -> Iterator[Piece]:
    try:
        cells = json.loads(text)["cells"]
    except (ValueError, KeyError, TypeError) as error:
        raise PageError(uri, f"not a notebook ({error!r})") from None
    for number, cell in enumerate(cells, start=1):
        source, where = "".join(cell["source"]), f"{uri}:cell {number}"
        locate = _in_cell(where)
        if cell["cell_type"] == "markdown":
            for piece in _markdown(source, locate, ()):
                if isinstance(piece, Value) or getattr(piece, "runs", False):
                    raise PageError(where, "only a lab's code cells can run code")
                yield piece
        elif cell["cell_type"] == "code" and source.strip():
            yield Block(
                where,
                source,
                tuple(map(locate, range(source.count("\n") + 1))),
                source="" if "check" in cell["metadata"].get("tags", []) else "above",
                alt=cell["metadata"].get("alt", ""),
            )
        yield "\n\n"


def _in_cell(cell: str) -> Locator:
    return lambda index: f"{cell}, line {index + 1}"


def _markdown(text: str, locate: Locator, folders: Sequence[Path]) -> Iterator[Piece]:
    lines = text.split("\n")
    prose_start = index = 0
    while index < len(lines):
        line = lines[index]
        if fence := _FENCE.fullmatch(line):
            yield from _prose(lines[prose_start:index] + [""], prose_start, locate)
            end = _closing_line(lines, index, fence, locate)
            yield _block(lines, range(index + 1, end), fence, locate, folders)
            yield "\n"
            prose_start = index = end + 1
            continue
        if _BROKEN_FENCE.fullmatch(line):
            raise PageError(locate(index), "a fence starts its line with ```")
        if is_include(line):
            raise PageError(locate(index), "an include belongs inside a fence")
        index += 1
    yield from _prose(lines[prose_start:], prose_start, locate)


def _closing_line(
    lines: list[str], start: int, fence: re.Match[str], locate: Locator
) -> int:
    for index in range(start + 1, len(lines)):
        if lines[index].rstrip() == fence["indent"] + fence["mark"]:
            return index
        if lines[index].startswith(fence["indent"] + fence["mark"] + "py"):
            break
    raise PageError(locate(start), f"this fence is never closed by {fence['mark']}")


def _block(
    lines: list[str],
    body: range,
    fence: re.Match[str],
    locate: Locator,
    folders: Sequence[Path],
) -> Block:
    where, indent = locate(body.start - 1), fence["indent"]
    language, runs, options = read_header(fence["header"], where)
    code: list[tuple[str, str]] = []
    for index in body:
        line = lines[index]
        if not line.startswith(indent) and line.strip(" \t>"):
            raise PageError(locate(index), "this line is indented less than its fence")
        line = line[len(indent) :]
        if index == body.start and line.startswith("exec="):
            raise PageError(locate(index), "options belong on the fence's first line")
        if is_include(line) and language not in ("markdown", "md"):
            if ":check_" in line and not runs:
                raise PageError(where, 'the check would not run: add exec="on"')
            code += include(line, locate(index), folders)
        else:
            code.append((line, locate(index)))
    source, alt = options.pop("source", ""), options.pop("alt", "").strip()
    text, origins = "\n".join(t for t, _ in code), tuple(o for _, o in code)
    extra = tuple(options.items())
    return Block(where, text, origins, runs, language, indent, source, alt, extra)


def _prose(lines: list[str], first: int, locate: Locator) -> Iterator[Piece]:
    text, done = "\n".join(lines), 0
    for match in _INLINE.finditer(text):
        where = locate(first + text.count("\n", 0, match.start()))
        piece: Piece
        if match["unclosed"]:
            raise PageError(where, "this $$ is not closed within its paragraph")
        if tex := match["display"] or match["inline"]:
            if _PLAIN_TEXT_ONLY.fullmatch(text[: match.start()].rpartition("\n")[2]):
                raise PageError(where, "a heading or alt text takes Unicode, not TeX")
            tex = re.sub(r"\n *(?:> ?)+", "\n", tex)  # the margin of a quotation
            piece = Formula(where, tex, display=bool(match["display"]))
        elif match["ticks"] == "`" and re.match(r"=\s*[\w({]", match["code"]):
            piece = _value(match["code"], where)
        elif match["escaped"] == "$":
            piece = "&#36;"
        else:
            continue
        yield text[done : match.start()]
        yield piece
        done = match.end()
    yield text[done:]


def _value(code: str, where: str) -> Value:
    name, _, format_ = code[1:].partition(":")
    if not name.isidentifier():
        raise PageError(where, f"`{code}` must be a name and a format, no expression")
    return Value(where, name, format_)
