"""What the plugin needs to know about a block's Python."""

import ast
from functools import lru_cache


def wrap_last_expression(code: str, function: str) -> str:
    """Pass a final expression to `function`, unless a semicolon silences it."""
    statements = ast.parse(code, "<block>").body
    if not statements or not isinstance(last := statements[-1], ast.Expr):
        return code
    lines = code.encode().split(b"\n")  # the offsets count bytes
    row, column = (last.end_lineno or 0) - 1, last.end_col_offset
    if lines[row][column:].lstrip().startswith(b";"):
        return code
    opening, closing = (
        ("((", b"))") if isinstance(last.value, ast.Tuple) else ("(", b")")
    )
    lines[row] = lines[row][:column] + closing + lines[row][column:]
    row, column = last.lineno - 1, last.col_offset
    lines[row] = (
        lines[row][:column] + (function + opening).encode() + lines[row][column:]
    )
    return b"\n".join(lines).decode()


def count_checks(code: str) -> int:
    """Count the `assert` statements."""
    return sum(isinstance(node, ast.Assert) for node in ast.walk(ast.parse(code)))


@lru_cache(maxsize=4096)
def imported_modules(code: str) -> tuple[str, ...]:
    """Name the modules that a block imports at its top level."""
    try:
        statements = ast.parse(code).body
    except SyntaxError:
        return ()  # running the block will report it
    modules = []
    for node in statements:
        if isinstance(node, ast.Import):
            modules += [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom) and node.module:
            modules.append(node.module)
    return tuple(modules)
