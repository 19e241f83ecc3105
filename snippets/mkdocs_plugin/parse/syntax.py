"""Read and rewrite a block's Python, leaving every line at its own number."""

import ast
import re
from collections.abc import Iterable, Iterator
from functools import lru_cache

_MAGIC = re.compile(r"^(\s*)((?:[\w, ]+= *)?)[%!].*", re.MULTILINE)
_TIMING = re.compile(r"^(\s*)(%time(?:it)? )(?!-)", re.MULTILINE)
_CHECKING_FUNCTION = re.compile(r"assert(?:_|[A-Z])")  # np.testing.assert_allclose

_Place = tuple[int, int]  # a line, counted from 1, and a byte within it
_Edit = tuple[_Place, _Place, str]


@lru_cache(maxsize=4096)
def statements(code: str) -> list[ast.stmt]:
    """Parse a block or a cell with magics. If that fails, running it will say why."""
    timed = _TIMING.sub(lambda magic: magic[1] + "pass;".ljust(len(magic[2])), code)
    for text in (code, _MAGIC.sub(r"\1\g<2>0", timed)):
        try:
            return ast.parse(text).body
        except (SyntaxError, ValueError):
            continue
    return []


def wrap_last_expression(code: str, before: str, after: str = ")") -> str:
    """Put text around a final expression, unless a semicolon silences it."""
    body = ast.parse(code, "<block>").body
    if not body or not isinstance(last := body[-1], ast.Expr):
        return code
    row, column = _end(last)
    if code.encode().split(b"\n")[row - 1][column:].lstrip().startswith(b";"):
        return code
    if isinstance(last.value, ast.Tuple):
        before, after = f"{before}(", f"){after}"
    return _edit(code, _around(last, before, after))


def mark_checks(code: str, block: int | str) -> str:
    """Pass each check through a function that sees it, whoever catches its error.

    `block` is a number, or a module's path. There, `assert_` functions guard input.
    """
    edits = []
    for node in ast.walk(ast.parse(code, "<block>")):
        if isinstance(node, ast.Assert):
            if isinstance(node.test, ast.Tuple):
                place = ("<block>", node.lineno, 0, "")
                raise SyntaxError("this assert tests a tuple, so is always true", place)
            claim = ast.unparse(node.msg or node.test)
            site = f"__check__({block!r}, {node.lineno}, {claim!r}, ("
            edits += _around(node.test, site, "))")
        elif isinstance(node, ast.Call) and _is_checking_call(node):
            if isinstance(block, str):
                continue
            edits += _around(
                node.func, f"__check_call__({block!r}, {node.lineno}, ", ")"
            )
    return _edit(code, edits)


def without_checks(code: str) -> str:
    """Remove the checks, and any statement that holds nothing else."""
    edits = [(_start(s), _end(s), "pass\0") for s in _find_checks(statements(code))]
    return re.sub(r"(?m)^pass\0.*\n?|\0", "", _edit(code, edits)).strip()


def take_future_imports(code: str) -> tuple[str, list[str]]:
    """Return the code without them, and the imports, which must open a program."""
    found = [
        node
        for node in statements(code)
        if isinstance(node, ast.ImportFrom) and node.module == "__future__"
    ]
    edits = [
        (_start(node), _end(node), "pass" + "\n" * (_end(node)[0] - node.lineno))
        for node in found
    ]
    return _edit(code, edits), [ast.unparse(node) for node in found]


def imported_modules(code: str) -> Iterator[str]:
    """Name the modules that a block imports at its top level."""
    for node in statements(code):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and node.module:
            yield node.module


def short_strings(code: str) -> Iterator[str]:
    """Yield the texts in a block that could be the names of files."""
    for node in ast.walk(ast.Module(statements(code), [])):
        if isinstance(node, ast.Constant) and isinstance(text := node.value, str):
            yield from [text] * (len(text) < 200 and text.isprintable())


def _is_checking_call(node: ast.Call) -> bool:
    name = getattr(node.func, "attr", None) or getattr(node.func, "id", "")
    return bool(_CHECKING_FUNCTION.match(name))


def _is_check(node: ast.AST) -> bool:
    if isinstance(node, ast.If | ast.For):
        return all(map(_is_check, [*node.body, *node.orelse]))
    if isinstance(node, ast.Expr) and isinstance(node.value, ast.Call):
        return _is_checking_call(node.value)
    return isinstance(node, ast.Assert)


def _find_checks(nodes: Iterable[ast.AST]) -> Iterator[ast.stmt]:
    for node in nodes:
        if isinstance(node, ast.stmt) and _is_check(node):
            yield node
        else:
            yield from _find_checks(ast.iter_child_nodes(node))


def _start(node: ast.stmt | ast.expr) -> _Place:
    return node.lineno, node.col_offset


def _end(node: ast.stmt | ast.expr) -> _Place:
    return node.end_lineno or 0, node.end_col_offset or 0


def _around(node: ast.stmt | ast.expr, before: str, after: str) -> list[_Edit]:
    return [(_start(node), _start(node), before), (_end(node), _end(node), after)]


def _edit(code: str, edits: list[_Edit]) -> str:
    lines = code.encode().split(b"\n")
    for (top, left), (bottom, right), text in sorted(edits, key=lambda e: e[0])[::-1]:
        joined = lines[top - 1][:left] + text.encode() + lines[bottom - 1][right:]
        lines[top - 1 : bottom] = [joined]
    return b"\n".join(lines).decode()
