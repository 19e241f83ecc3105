"""Set up a lab's Jupyter kernel, so that its cells are recorded as a chapter's are."""

import sys
from pathlib import Path
from typing import Any

from IPython.core.getipython import get_ipython

from snippets.mkdocs_plugin.outputs import display
from snippets.mkdocs_plugin.parse.syntax import mark_checks
from snippets.mkdocs_plugin.run.recorder import Recorder
from snippets.mkdocs_plugin.run.results import Settings


class _Cells:
    """Follows the kernel's events. A magic may run a cell within a cell."""

    def __init__(self, recorder: Recorder, count: int) -> None:
        self._recorder, self._count = recorder, count
        self._index, self._depth = 0, 0

    def mark(self, lines: list[str]) -> list[str]:
        return mark_checks("".join(lines), self._index).splitlines(keepends=True)

    def before(self, cell: Any) -> None:
        self._depth += 1
        if self._depth == 1:
            self._recorder.start(self._index, cell.raw_cell)

    def after(self, outcome: Any) -> None:
        if self._depth == 0:  # the cell that has set all this up
            return
        self._depth -= 1
        if self._depth == 0:
            self._index += 1
            error = outcome.error_before_exec or outcome.error_in_exec
            self._recorder.finish(error, is_last=self._index == self._count)


def prepare(root: str, setup: str, count: int) -> None:
    """Record the next `count` cells."""
    shell: Any = get_ipython()
    recorder = Recorder(Settings(Path(root), setup), shell.user_ns)
    cells = _Cells(recorder, count)

    def show(value: object, **_: Any) -> tuple[dict, dict]:
        display.show(value)
        return {}, {}

    shell.input_transformers_post.append(cells.mark)
    shell.events.register("pre_run_cell", cells.before)
    shell.events.register("post_run_cell", cells.after)
    shell.display_formatter.format = show
    shell.display_pub.publish = lambda data, **_: display.show_bundle(data)
    shell.display_pub.clear_output = display.clear
    # Some magics print an error and carry on.
    shell.showtraceback = lambda *_, **__: recorder.problems.add(sys.exception())
    # %matplotlib would replace the backend that draws for the page.
    shell.register_magic_function(lambda line: None, magic_name="matplotlib")
