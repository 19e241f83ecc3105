"""Run a lab's code cells in a Jupyter kernel, with mkdocs-jupyter."""

import json
import logging
import os
from contextlib import suppress
from pathlib import Path
from typing import Any

import nbformat
from mkdocs_jupyter.convert import nb2html
from nbclient.exceptions import CellExecutionError, DeadKernelError

from snippets.mkdocs_plugin.run.results import Settings


def run_cells(cells: tuple[str, ...], settings: Settings, folder: Path) -> None:
    """Run them in an empty folder, as a reader who downloads the lab does."""
    logging.disable(logging.CRITICAL)  # a failure is reported once, with its place
    os.environ["JUPYTER_CONFIG_DIR"] = os.environ["IPYTHONDIR"] = str(folder)
    if os.name == "posix":
        # Files in place of ports: pages start kernels at once, and ports can collide.
        transport = {"KernelManager": {"transport": "ipc", "ip": f"{folder}/kernel"}}
        (folder / "jupyter_config.json").write_text(json.dumps(transport))
    kernel = f"__import__('importlib').import_module('{__package__}.kernel')"
    first = f"{kernel}.prepare{(str(settings.root), settings.setup, len(cells))!r}"
    v4: Any = nbformat.v4
    notebook = v4.new_notebook(cells=[v4.new_code_cell(c) for c in (first, *cells)])
    (path := folder / "lab/lab.ipynb").parent.mkdir()
    path.write_text(v4.writes(notebook), encoding="utf-8")
    with suppress(CellExecutionError, DeadKernelError):  # the recorder has the cause
        nb2html(str(path), True, kernel_name="python3", allow_errors=False)
