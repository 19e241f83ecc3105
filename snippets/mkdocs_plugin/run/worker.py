"""The fresh process in which one program runs, and which never outlives the build."""

import multiprocessing
import os
import shutil
import signal
import threading
from contextlib import suppress
from pathlib import Path

import psutil

from snippets.mkdocs_plugin.parse.document import Program
from snippets.mkdocs_plugin.run.journal import FOLDER
from snippets.mkdocs_plugin.run.results import Settings
from snippets.mkdocs_plugin.run.session import run_blocks


def work(program: Program, settings: Settings, folder: Path) -> None:
    """Run the program, which leaves its results in `folder`."""
    _end_with_the_build(folder)
    os.chdir(settings.root)
    os.environ[FOLDER] = str(folder)
    if program.is_lab:
        from snippets.mkdocs_plugin.run.labs import run_cells

        run_cells(program.blocks, settings, folder)
    else:
        run_blocks(program.blocks, settings)
    _kill_children(os.getpid())
    os._exit(0)  # a page's threads and exit handlers could hold it up


def kill_worker(pid: int) -> None:
    """End a worker and all that it has started, even what has lost its parent."""
    _kill_children(pid)
    with suppress(psutil.Error):
        psutil.Process(pid).kill()
    if hasattr(os, "killpg"):
        with suppress(OSError):
            os.killpg(pid, signal.SIGKILL)


def _kill_children(pid: int) -> None:
    with suppress(psutil.Error):
        for child in psutil.Process(pid).children(recursive=True):
            with suppress(psutil.Error):
                if child.pid != os.getpid():
                    child.kill()


def _end_with_the_build(folder: Path) -> None:
    """A build that is killed can clean nothing up, so each worker has a guard."""
    worker, build = os.getpid(), multiprocessing.parent_process()

    def guard() -> None:
        assert build is not None
        build.join()
        shutil.rmtree(folder, ignore_errors=True)
        kill_worker(worker)

    if not hasattr(os, "fork"):
        threading.Thread(target=guard, daemon=True).start()
        return
    os.setsid()
    if os.fork() == 0:  # compiled code could keep a thread from ever running
        try:
            guard()
        finally:
            os._exit(0)
