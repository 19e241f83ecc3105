"""Run a lab's code cells with mkdocs-jupyter, and keep the outputs that it renders."""

import json
import logging
import os
import re
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import nbformat
from bs4 import BeautifulSoup, Tag
from mkdocs_jupyter.convert import nb2html
from nbclient.exceptions import CellExecutionError, DeadKernelError

from snippets.mkdocs_plugin.outputs.output import Output
from snippets.mkdocs_plugin.run.results import Failure, Step


def run_cells(
    cells: tuple[str, ...],
    setup: str,
    root: Path,
    timeout: float,
    reads: dict[str, str],
) -> Iterator[Step | Failure]:
    """Yield a step for each cell, up to the first that fails; add to `reads`.

    The lab runs in an empty folder, as it does for a reader who downloads it.
    """
    logging.disable(logging.CRITICAL)  # a failure is reported once, with its place
    with TemporaryDirectory() as folder:
        path, report = Path(folder, "lab.ipynb"), Path(folder, "report.json")
        # Files in place of ports: pages start kernels at once, and ports can collide.
        os.environ["JUPYTER_CONFIG_DIR"] = os.environ["IPYTHONDIR"] = folder
        transport = {"KernelManager": {"transport": "ipc", "ip": f"{folder}/kernel"}}
        if os.name == "posix":
            Path(folder, "jupyter_config.json").write_text(json.dumps(transport))
        arguments = (str(root), str(report), timeout, setup)
        first = f"__import__('importlib').import_module('{__package__}.kernel')"
        _write_notebook(path, [f"{first}.prepare{arguments!r}", *cells])
        failure = None
        try:
            html = nb2html(str(path), True, kernel_name="python3", allow_errors=False)
        except CellExecutionError as error:
            failure = _describe(error, timeout)
        except DeadKernelError:
            failure = Failure("the kernel crashed")
        progress = json.loads(report.read_text()) if report.exists() else {}
    reads.update(progress.get("reads", {}))
    if failure:
        yield from [Step([])] * progress.get("finished", 0)
        yield failure
        return
    for cell in BeautifulSoup(html, "html.parser").select(".jp-CodeCell[id]")[1:]:
        yield Step([_output(area) for area in cell.select(".jp-OutputArea-output")])


def _write_notebook(path: Path, sources: list[str]) -> None:
    v4: Any = nbformat.v4
    cells = [v4.new_code_cell(source) for source in sources]
    path.write_text(v4.writes(v4.new_notebook(cells=cells)), encoding="utf-8")


def _output(area: Tag) -> Output:
    labelled: Any = area.select_one("[data-kind]")
    if labelled:
        return Output(labelled["data-kind"], labelled.decode_contents())
    if area.get("data-mime-type") in ("text/plain", "application/vnd.jupyter.stderr"):
        return Output("text", area.get_text().strip("\n") + "\n")
    return Output("html", area.decode_contents())


def _describe(error: CellExecutionError, timeout: float) -> Failure:
    if error.ename == "KeyboardInterrupt":
        return Failure(f"still running after {timeout:g} seconds")
    plain = re.sub(r"\x1b\[[\d;]*m", "", error.traceback)
    line = re.search(r"Cell In\[\d+\], line (\d+)", plain)
    name = "a check is false" if error.ename == "AssertionError" else error.ename
    return Failure(f"{name}: {error.evalue}", int(line[1]) if line else None)
