"""The fresh process in which one program runs."""

import os
import sys
import time
from contextlib import suppress
from dataclasses import dataclass
from multiprocessing.connection import Connection
from pathlib import Path

import psutil

from snippets.mkdocs_plugin.parse.document import Program
from snippets.mkdocs_plugin.run.reads import watch_reads
from snippets.mkdocs_plugin.run.results import Result
from snippets.mkdocs_plugin.run.session import run_blocks


@dataclass(frozen=True)
class Settings:
    """What is the same for every run of a site."""

    root: Path
    setup: str
    timeout: float


def kill_children(pid: int | None) -> None:
    """A page's own workers would outlive it, and hold the build's output open."""
    with suppress(psutil.Error):
        for child in psutil.Process(pid).children(recursive=True):
            child.kill()


def work(program: Program, settings: Settings, parent: Connection) -> None:
    """Report after each block, so that a crash or a loop can be pinned on the next."""
    os.chdir(settings.root)
    sys.path.insert(0, str(settings.root))
    # Bytecode is dated to the second, so it could hide a quick second edit.
    sys.dont_write_bytecode = True
    started = time.process_time()
    reads = watch_reads(settings.root)
    if program.is_lab:
        from snippets.mkdocs_plugin.run.labs import run_cells

        events = run_cells(
            program.blocks, settings.setup, settings.root, settings.timeout, reads
        )
    else:
        events = run_blocks(program.blocks, settings.setup)
    for event in events:
        parent.send(event)
    kill_children(os.getpid())
    children = os.times().children_user
    parent.send(
        Result(reads=reads, cpu_seconds=time.process_time() - started + children)
    )
