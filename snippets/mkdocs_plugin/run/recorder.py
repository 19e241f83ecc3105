"""What it means to run a block, which is the same in a chapter and in a lab."""

import builtins
import datetime
import multiprocessing
import os
import pickle
import sys
import threading
from decimal import Decimal
from fractions import Fraction
from pathlib import Path
from typing import Any

from snippets.mkdocs_plugin.outputs import display
from snippets.mkdocs_plugin.outputs.output import Output
from snippets.mkdocs_plugin.parse.syntax import short_strings
from snippets.mkdocs_plugin.run.checks import (
    watch_children,
    watch_imported_checks,
    watch_process,
)
from snippets.mkdocs_plugin.run.journal import FOLDER, Journal
from snippets.mkdocs_plugin.run.problems import ProblemWatcher
from snippets.mkdocs_plugin.run.results import Settings, Step, Unprintable, step_file
from snippets.mkdocs_plugin.run.streams import Streams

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


class Recorder:
    """Takes over a process, and saves each block's outputs, values and checks."""

    def __init__(
        self, settings: Settings, namespace: dict, extra_lines: int = 0
    ) -> None:
        self._folder, self._namespace = Path(os.environ[FOLDER]), namespace
        self._journal, self._setup = Journal(self._folder), settings.setup
        self._outputs: list[Output] = []
        self._values: dict[str, object] = {}
        self.last_value: Output | None = None
        sys.path.insert(0, str(settings.root))
        # Bytecode is dated to the second, so it could hide a quick second edit.
        sys.dont_write_bytecode = True
        multiprocessing.set_start_method(None, force=True)  # the page's own choice
        self._streams = Streams(self._folder / "printed")
        self.problems = ProblemWatcher(self._journal, namespace, extra_lines)
        watch_children(self._folder)
        self._checks, self._files = watch_process()
        watch_imported_checks()
        self._pid = os.getpid()
        display.listeners[:] = [self._on_output]
        vars(builtins)["display"] = display.show_all
        self._journal.add("started")

    def start(self, index: int, code: str) -> None:
        """Prepare to run a block."""
        self.problems.block, self.last_value = index, None
        self._checks.counted.clear()
        for word in short_strings(code):
            self._files.note_if_file(word)
        if index == 0:
            exec(self._setup, {})

    def finish(self, error: BaseException | None, *, is_last: bool) -> bool:
        """Save what the block did, or why it failed. Return whether to go on."""
        try:
            if error is None:
                if is_last:
                    _join_what_the_page_started()
                display.show_open_figures()
        except Exception as drawing_error:
            error = drawing_error
        self._add(None)
        entries = list(self._journal.new_entries())
        found = [] if error is None else [self.problems.describe(error)]
        for kind in ("error", "problem"):  # what ended the block says the most
            found += [tuple(entry[1:]) for entry in entries if entry[0] == kind]
        checks = frozenset(tuple(entry[1:]) for entry in entries if entry[0] == "check")
        last = self.last_value.kind if self.last_value else ""
        step = Step(self._outputs, self._changed_values(), checks, last)
        self._outputs = []
        outcome = self.problems.failure(*found[0]) if found else step
        step_file(self._folder, self.problems.block).write_bytes(pickle.dumps(outcome))
        self._journal.add("finished", sum(os.times()[:4]))
        return not found

    def _on_output(self, output: Output) -> None:
        if os.getpid() != self._pid:  # a forked worker can only print
            print(
                output.content if output.kind == "text" else f"<{output.kind}>", end=""
            )
        elif output is display.CLEAR:
            self._add(None)
            self._outputs.clear()
        else:
            self._add(output)

    def _add(self, output: Output | None) -> None:
        if (text := self._streams.take()).strip():
            self.problems.add_printed(text)
            self._outputs.append(Output("text", text))
        if output:
            self._outputs.append(output)

    def _changed_values(self) -> dict[str, object]:
        old = self._values
        new = {
            name: _printable(value) for name, value in self._namespace.copy().items()
        }
        self._values = new
        changed = {n: v for n, v in new.items() if not _is_same(old.get(n), v)}
        return changed | dict.fromkeys(old.keys() - new.keys(), Unprintable("deleted"))


def _printable(value: Any) -> object:
    if type(value).__module__ == "numpy" and getattr(value, "ndim", None) == 0:
        value = value if value.dtype.kind in "mM" else value.item()  # not nanoseconds
    if type(value) in _PRINTABLE:
        return value
    return Unprintable(f"of type {type(value).__name__}")


def _is_same(old: object, new: object) -> bool:
    return old is new or (isinstance(new, Unprintable) and old == new)


def _join_what_the_page_started() -> None:
    """Their output and their errors would otherwise come too late to be seen."""
    for thread in threading.enumerate():
        work = getattr(thread, "_target", None) or getattr(thread, "function", thread)
        if getattr(work, "__module__", "") == "__main__" and not thread.daemon:
            thread.join()
    for process in multiprocessing.active_children():
        if type(process) is multiprocessing.Process and not process.daemon:
            process.join()
