"""Run a page's blocks with markdown-exec, in one namespace, as a notebook would."""

import datetime
import io
import logging
import re
import sys
import threading
import traceback
import warnings
from collections.abc import Iterator
from contextlib import redirect_stderr, redirect_stdout
from decimal import Decimal
from fractions import Fraction
from pathlib import Path
from typing import Any

import markdown_exec
from markdown import Markdown

from snippets.mkdocs_plugin.outputs import display
from snippets.mkdocs_plugin.outputs.output import Output
from snippets.mkdocs_plugin.parse.syntax import wrap_last_expression
from snippets.mkdocs_plugin.run.reads import is_installed
from snippets.mkdocs_plugin.run.results import Failure, Step, Unprintable

_PRINTABLE = (
    bool,
    int,
    float,
    str,
    Decimal,
    Fraction,
    datetime.date,
    datetime.datetime,
)
# markdown-exec's own `print` misses imported modules, so each block starts without it.
_PROLOGUE = "del print; __name__ = '__main__'\n"
_BLOCK_FILE = re.compile(r"<code block: id (\d+)>")
_PLUGIN = Path(__file__).parents[1]

namespaces: list[dict[str, Any]] = []


class _Printed(io.StringIO):
    """Collect printed text in order with the block's other outputs."""

    def __init__(self) -> None:
        super().__init__()
        self.outputs: list[Output] = []

    def add(self, output: Output | None = None) -> None:
        if self.getvalue().strip():
            self.outputs.append(Output("text", self.getvalue()))
        self.seek(0)
        self.truncate()
        if output:
            self.outputs.append(output)


class _ProblemLog(logging.Handler):
    """markdown-exec logs a block's exception, and some libraries log their warnings."""

    def __init__(self) -> None:
        super().__init__(logging.WARNING)
        self.errors: list[BaseException] = []

    def emit(self, record: logging.LogRecord) -> None:
        error = sys.exception()
        if isinstance(error, markdown_exec.ExecutionError) and error.__cause__:
            self.errors.append(error.__cause__)
        else:
            self.errors.append(Warning(record.getMessage()))

    def show_warning(self, message: Warning | str, *_: Any, **__: Any) -> None:
        self.errors.append(Warning(message) if isinstance(message, str) else message)


def run_blocks(blocks: tuple[str, ...], setup: str) -> Iterator[Step | Failure]:
    """Yield a step for each block, up to the first that fails."""
    problems = _ProblemLog()
    logging.getLogger().addHandler(problems)
    warnings.simplefilter("error")
    warnings.showwarning = problems.show_warning  # if a library lifts the filter
    threading.excepthook = lambda e: problems.errors.append(e.exc_value or Warning())
    _execute(
        f"__import__('sys').modules['{__name__}'].namespaces.append(globals())", ""
    )
    namespace = namespaces.pop()
    last_values: list[Output | None] = []
    namespace["__show__"] = lambda value: last_values.append(display.show(value))

    known: dict[str, object] = {}
    for index, code in enumerate(blocks):
        printed = _Printed()
        display.listeners[:] = [printed.add]
        try:
            with redirect_stdout(printed), redirect_stderr(io.StringIO()):
                if index == 0:
                    exec(setup, {})
                _execute(_PROLOGUE + wrap_last_expression(code, "__show__"), str(index))
                if not problems.errors:
                    display.show_open_figures()
        except BaseException as error:
            problems.errors.append(error)
        if problems.errors:
            yield _describe(problems.errors[0], index)
            return
        printed.add()
        current = {name: _printable(value) for name, value in namespace.items()}
        changed = {n: v for n, v in current.items() if repr(known.get(n)) != repr(v)}
        deleted = dict.fromkeys(known.keys() - current.keys(), Unprintable("deleted"))
        last = last_values.pop() if last_values else None
        yield Step(printed.outputs, changed | deleted, bool(last and last.spec is None))
        known = current


def _execute(code: str, block_id: str) -> None:
    options = {"session": "page", "id": block_id, "html": True}
    markdown_exec.formatter(code, "python", "", options, Markdown())


def _printable(value: Any) -> object:
    if type(value).__module__ == "numpy" and getattr(value, "ndim", None) == 0:
        value = value if value.dtype.kind in "mM" else value.item()  # not nanoseconds
    if type(value) in _PRINTABLE:
        return value
    return Unprintable(f"of type {type(value).__name__}")


def _describe(error: BaseException, index: int) -> Failure:
    """Keep the cause, and the frames that lie in the page or in the project."""
    frames: list[tuple[int | str, int]] = []
    for frame in traceback.extract_tb(error.__traceback__):
        path, line = Path(frame.filename), frame.lineno or 0
        if block := _BLOCK_FILE.fullmatch(frame.filename):
            frames.append((int(block[1]), line - _PROLOGUE.count("\n")))
        elif path.is_file() and not (
            is_installed(path) or path.is_relative_to(_PLUGIN)
        ):
            frames.append((frame.filename, line))

    cause = f"{type(error).__name__}: {error}"
    if isinstance(error, SyntaxError) and error.filename == "<block>":
        return Failure(f"{type(error).__name__}: {error.msg}", error.lineno)
    if isinstance(error, AssertionError):
        cause = f"a check is false: {error}".removesuffix(": ")
    if isinstance(error, SystemExit):
        cause = f"the example called exit({error.code!r})"
    if frames and frames[0][0] == index:
        return Failure(cause, frames[0][1], tuple(frames[1:][-4:]))
    return Failure(cause, None, tuple(frames[-4:]))
