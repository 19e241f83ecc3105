"""Set up a lab's Jupyter kernel, so that its cells are held to a chapter's rules."""

import _thread
import json
import sys
import threading
import warnings
from pathlib import Path
from typing import Any

from IPython.core.getipython import get_ipython
from IPython.display import display as publish

from snippets.mkdocs_plugin.outputs import display
from snippets.mkdocs_plugin.outputs.output import Output
from snippets.mkdocs_plugin.run.reads import watch_reads


def prepare(root: str, report: str, timeout: float, setup: str) -> None:
    """Make warnings errors, and keep `report` up to date after each cell."""
    shell: Any = get_ipython()
    sys.path.insert(0, root)
    sys.dont_write_bytecode = True
    reads = watch_reads(Path(root))

    def after_cell(outcome: Any) -> None:
        display.show_open_figures()
        finished = outcome.execution_count - 1 - (not outcome.success)
        Path(report).write_text(json.dumps({"finished": finished, "reads": reads}))

    def as_html(value: object) -> str | None:
        output = display.render(value)
        if output is None or output.kind in ("text", "markdown"):
            return None
        return _labelled(output)

    shell.events.register("post_run_cell", after_cell)
    shell.display_formatter.formatters["text/html"].for_type(object, as_html)
    shell.display_formatter.mimebundle_formatter.enabled = False
    display.listeners.append(lambda o: publish({"text/html": _labelled(o)}, raw=True))

    alarm = threading.Timer(timeout, _thread.interrupt_main)
    alarm.daemon = True
    alarm.start()
    warnings.simplefilter("error")
    # The kernel warns about itself as it shuts down.
    warnings.filterwarnings("ignore", "For consistency across implementations")
    exec(setup, {})


def _labelled(output: Output) -> str:
    return f'<div data-kind="{output.kind}">{output.content}</div>'
