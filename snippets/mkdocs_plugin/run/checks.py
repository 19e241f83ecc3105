"""Count the checks as they run, in a page's own process and in any that it starts."""

import builtins
import os
from collections.abc import Callable
from functools import partial
from importlib.machinery import SourceFileLoader
from pathlib import Path
from typing import Any

from snippets.mkdocs_plugin.parse.syntax import mark_checks
from snippets.mkdocs_plugin.run.journal import FOLDER, Journal
from snippets.mkdocs_plugin.run.reads import FileWatcher, is_installed

_STARTUP = f"""try:
    from {__name__} import watch_process
except ImportError:  # some other Python
    pass
else:
    watch_process()
"""


class CheckCounter:
    """Provides the functions that `mark_checks` writes into a block."""

    def __init__(self, journal: Journal) -> None:
        self._journal = journal
        self.counted: set[tuple[int | str, int]] = (
            set()
        )  # so that a loop writes only once

    def check(self, block: int | str, line: int, claim: str, value: object) -> bool:
        holds = bool(value)
        if not holds:
            cause = f"a check is false, although its error was caught: {claim}"
            self._journal.add("problem", cause, [(block, line)])
        elif (block, line) not in self.counted:
            self.counted.add((block, line))
            self._journal.add("check", block, line)
        return holds

    def call(
        self, block: int | str, line: int, function: Callable, /, *a: Any, **k: Any
    ) -> Any:
        try:
            result = function(*a, **k)
        except AssertionError as error:
            self.check(block, line, str(error).strip(), False)
            raise
        self.check(block, line, "", True)
        return result


def watch_process() -> tuple[CheckCounter, FileWatcher]:
    """Start noting this process's checks and files in the journal of its run."""
    folder = os.environ[FOLDER]
    counter = CheckCounter(Journal(folder))
    vars(builtins).update(
        __check__=counter.check, __check_call__=partial(partial, counter.call)
    )
    return counter, FileWatcher(folder)


def watch_imported_checks() -> None:
    """Mark the checks in the project's own modules too, as they are imported."""
    plain = SourceFileLoader.get_code

    def get_code(loader: SourceFileLoader, fullname: str) -> Any:
        is_ours = not is_installed(Path(loader.path))
        if is_ours and "assert" in (source := loader.get_source(fullname) or ""):
            return loader.source_to_code(mark_checks(source, loader.path), loader.path)
        return plain(loader, fullname)

    SourceFileLoader.get_code = get_code  # type: ignore[method-assign, assignment]


def watch_children(folder: Path) -> None:
    """Make each Python that this process starts do the same."""
    (startup := folder / "startup").mkdir()
    (startup / "sitecustomize.py").write_text(_STARTUP)
    paths = [str(startup), *filter(None, [os.environ.get("PYTHONPATH")])]
    os.environ["PYTHONPATH"] = os.pathsep.join(paths)
