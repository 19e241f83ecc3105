"""Notice what goes wrong without stopping a block, and say where in the page it did."""

import logging
import re
import sys
import threading
import traceback
import warnings
from collections.abc import Iterable
from pathlib import Path
from types import FrameType
from typing import Any

from snippets.mkdocs_plugin.run.journal import Journal
from snippets.mkdocs_plugin.run.reads import is_installed
from snippets.mkdocs_plugin.run.results import Failure, Frames

_PLUGIN = Path(__file__).parents[1]
# Another process can only print its warnings and errors.
_PRINTED = re.compile(
    r"Traceback \(most recent call last\):\n(?:[ \t].*\n)*(.*)"
    r"|\S:\d+: (\w*Warning: .*)",
)


class ProblemWatcher:
    """Writes warnings and stray errors to the journal, where no `except` can undo them.

    A warning is expected, and goes unseen, if the page records it or filters it out.
    """

    def __init__(self, journal: Journal, namespace: dict, extra_lines: int) -> None:
        self._journal, self._namespace = journal, namespace
        self._extra_lines = extra_lines  # that stand above a block as it is compiled
        self._blocks: dict[str, int] = {}  # by the file name that their code was given
        self.block = 0
        warnings.simplefilter("default")
        warnings.simplefilter("ignore", ResourceWarning)
        warnings.showwarning = self._on_warning
        threading.excepthook = lambda event: self.add(event.exc_value)
        make_record = logging.getLogRecordFactory()

        def on_record(*args: Any, **kwargs: Any) -> logging.LogRecord:
            record = make_record(*args, **kwargs)
            if record.levelno >= logging.WARNING:
                self._on_log(record)
            return record

        logging.setLogRecordFactory(on_record)
        sys.addaudithook(self._on_event)

    def add(self, error: BaseException | None) -> None:
        """Note an error that did not end the block."""
        if error is not None:
            self._journal.add("problem", *self.describe(error))

    def add_printed(self, text: str) -> None:
        """Note a traceback or a warning among what a block has printed."""
        if match := _PRINTED.search(text):
            self._journal.add("problem", match[1] or match[2] or "a traceback", [])

    def describe(self, error: BaseException) -> tuple[str, Frames]:
        """Return the cause, and the frames that lie in the page or in the project."""
        frames = self._frames(traceback.walk_tb(error.__traceback__))
        if isinstance(error, SyntaxError) and not any(
            type(f) is int for f, _ in frames
        ):
            line = (error.lineno or 0) - self._extra_lines * (
                error.filename != "<block>"
            )
            return f"{type(error).__name__}: {error.msg}", ((self.block, line),)
        if isinstance(error, AssertionError):
            return f"a check is false: {error}".removesuffix(": "), frames
        if isinstance(error, SystemExit):
            return f"the example called exit({error.code!r})", frames
        return f"{type(error).__name__}: {error}", frames

    def failure(self, cause: str, frames: Frames) -> Failure:
        """Pin a problem on the current block."""
        if frames and frames[0][0] == self.block:
            return Failure(cause, frames[0][1], tuple(frames[1:][-4:]))
        return Failure(cause, None, tuple(frames[-4:]))

    def _on_event(self, event: str, arguments: tuple[Any, ...]) -> None:
        if event == "exec" and hasattr(arguments[0], "co_filename"):
            self._blocks.setdefault(arguments[0].co_filename, self.block)

    def _on_warning(
        self, message: Warning | str, category: type, *_: Any, **__: Any
    ) -> None:
        self._add_here(f"{category.__name__}: {message}")

    def _on_log(self, record: logging.LogRecord) -> None:
        error = sys.exception()
        # markdown-exec tells of a block's exception only by logging it.
        if type(error).__module__.startswith("markdown_exec") and error is not None:
            self._journal.add("error", *self.describe(error.__cause__ or error))
        else:
            self._add_here(f"Warning: {record.getMessage()}")

    def _add_here(self, cause: str) -> None:
        stack = list(traceback.walk_stack(sys._getframe()))[::-1]
        self._journal.add("problem", cause, self._frames(stack))

    def _frames(self, stack: Iterable[tuple[FrameType, int]]) -> Frames:
        frames: list[tuple[int | str, int]] = []
        for frame, line in stack:
            name = frame.f_code.co_filename
            if frame.f_globals is self._namespace and name in self._blocks:
                frames.append((self._blocks[name], line - self._extra_lines))
            elif frames and _is_project_file(Path(name)):
                frames.append((name, line))
        return tuple(frames)


def _is_project_file(path: Path) -> bool:
    return path.is_file() and not (is_installed(path) or path.is_relative_to(_PLUGIN))
