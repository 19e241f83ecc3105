"""Run a chapter's blocks with markdown-exec, in one namespace, as a notebook would."""

import builtins
import linecache
import logging
import sys
from importlib import import_module
from types import ModuleType
from typing import Any

import markdown_exec
from markdown import Markdown

from snippets.mkdocs_plugin.outputs import display
from snippets.mkdocs_plugin.parse.syntax import (
    mark_checks,
    take_future_imports,
    wrap_last_expression,
)
from snippets.mkdocs_plugin.run.recorder import Recorder
from snippets.mkdocs_plugin.run.results import Settings


def _main_module(namespace: dict[str, Any]) -> ModuleType:
    """A module's namespace cannot be replaced, and markdown-exec owns the page's."""

    class Main(ModuleType):
        __dict__ = namespace

        def __getattr__(self, name: str) -> Any:
            if name not in namespace:
                raise AttributeError(f"module '__main__' has no attribute {name!r}")
            return namespace[name]

        def __setattr__(self, name: str, value: Any) -> None:
            namespace[name] = value

    return Main("__main__")


class _Session:
    """Each block calls `begin` first, `show` on its last value, and then `end`."""

    def __init__(self, settings: Settings) -> None:
        vars(builtins)["__page__"] = self
        self._futures: list[str] = []
        _execute("__page__.namespace = globals()")
        self.namespace: dict[str, Any]
        self.namespace.update(__name__="__main__", __spec__=None, __doc__=None)
        del self.namespace["print"]
        sys.modules["__main__"] = _main_module(self.namespace)
        logging.getLogger("mkdocs").setLevel(logging.WARNING)  # whatever the page logs
        self._recorder = Recorder(settings, self.namespace, extra_lines=1)

    def run(self, index: int, code: str, *, is_last: bool) -> bool:
        error, self._code, self._has_ended = None, code, False
        self._own = {n: self.namespace[n] for n in self.namespace.keys() & {"print"}}
        try:
            self._recorder.start(index, code)
            if "IPython" in code:  # without a kernel, its display would only print
                vars(import_module("IPython.display")).update(
                    display=display.show_all, clear_output=display.clear
                )
            body, futures = take_future_imports(code)
            self._futures += futures
            body = wrap_last_expression(mark_checks(body, index), "__page__.show(")
            first = "; ".join([*self._futures, "__page__.begin()"])
            _execute(f"{first}\n{body}\n__page__.end()")
            if not self._has_ended:  # the error itself comes first, if it was logged
                self._recorder.problems.add(RuntimeError("the block raised an error"))
        except BaseException as raised:
            error = raised
        return self._recorder.finish(error, is_last=is_last)

    def begin(self) -> None:
        """Undo what markdown-exec sets: its `print` would miss imported modules."""
        del self.namespace["print"]
        self.namespace.update(self._own, __name__="__main__")
        name, lines = sys._getframe(1).f_code.co_filename, f"\n{self._code}\n"
        linecache.cache[name] = len(lines), None, lines.splitlines(True), name

    def show(self, value: object) -> None:
        self._recorder.last_value = display.show(value)
        if value is not None:
            vars(builtins)["_"] = value

    def end(self) -> None:
        self._has_ended = True


def run_blocks(blocks: tuple[str, ...], settings: Settings) -> None:
    """Run them in turn, up to the first that fails."""
    session = _Session(settings)
    for index, code in enumerate(blocks):
        if not session.run(index, code, is_last=index == len(blocks) - 1):
            return


def _execute(code: str) -> None:
    options = {"session": "page", "html": True}
    markdown_exec.formatter(code, "python", "", options, Markdown())
