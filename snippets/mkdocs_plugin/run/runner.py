"""Run programs side by side, each in a fresh process with a time limit."""

import multiprocessing
import os
import time
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor, as_completed
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from snippets.mkdocs_plugin.outputs.display import BACKEND
from snippets.mkdocs_plugin.parse.document import Program
from snippets.mkdocs_plugin.parse.syntax import imported_modules
from snippets.mkdocs_plugin.run import worker
from snippets.mkdocs_plugin.run.reads import is_installed
from snippets.mkdocs_plugin.run.results import Failure, Result, Step

# A plain fork can hang after OpenMP has run, and spawning repeats every import.
_CAN_FORK = "forkserver" in multiprocessing.get_all_start_methods()
_CONTEXT: Any = multiprocessing.get_context("forkserver" if _CAN_FORK else "spawn")
_KERNEL_START_SECONDS = 60  # a lab's kernel keeps the time limit itself


def start_preloading(programs: Iterable[Program]) -> None:
    """Start importing, once for all runs, the libraries that the programs use."""
    threads = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS")
    os.environ.update(
        dict.fromkeys(threads, "1"), MPLBACKEND=BACKEND, PYTHONHASHSEED="0"
    )
    os.environ.pop("PYTHONOPTIMIZE", None)
    if not _CAN_FORK:
        return
    from multiprocessing import forkserver

    modules, ours = {"mkdocs.__main__"}, {worker.__name__}
    for program in programs:
        if program.is_lab:
            ours.add(f"{__package__}.labs")
        else:
            modules.update(*map(imported_modules, program.blocks))
    libraries = sorted(filter(_is_library, modules))
    os.environ["EXAMPLES_PRELOAD"] = " ".join([*libraries, *ours])
    _CONTEXT.set_forkserver_preload([f"{__package__}.preload"])
    forkserver.ensure_running()


def run_all(
    programs: Iterable[Program], settings: worker.Settings
) -> Iterator[tuple[Program, Result]]:
    """Yield results as they come. Labs and long pages start first."""
    ordered = sorted(programs, key=lambda p: (p.is_lab, len("".join(p.blocks))))[::-1]
    affinity = getattr(os, "sched_getaffinity", None)
    pool = ThreadPoolExecutor(len(affinity(0)) if affinity else os.cpu_count())
    try:
        runs = {pool.submit(_run, program, settings): program for program in ordered}
        for run in as_completed(runs):
            yield runs[run], run.result()
    finally:
        pool.shutdown(cancel_futures=True)


def _run(program: Program, settings: worker.Settings) -> Result:
    receiver, sender = _CONTEXT.Pipe(duplex=False)
    process = _CONTEXT.Process(target=worker.work, args=(program, settings, sender))
    process.start()
    sender.close()
    limit = settings.timeout + _KERNEL_START_SECONDS * program.is_lab
    deadline = time.monotonic() + limit
    steps, failure = [], None
    try:
        while receiver.poll(max(0, deadline - time.monotonic())):
            event = receiver.recv()
            if isinstance(event, Step):
                steps.append(event)
            elif isinstance(event, Failure):
                failure = event
            else:
                return Result(steps, failure, event.reads, event.cpu_seconds)
        worker.kill_children(process.pid)
        cause = f"still running after {settings.timeout:g} seconds"
    except EOFError:
        process.join()
        cause = f"the process crashed or exited (code {process.exitcode})"
    finally:
        process.kill()
        process.join()
        receiver.close()
    return Result(steps, Failure(cause))


def _is_library(module: str) -> bool:
    """The project's own modules must load afresh, as the author may edit them."""
    spec = find_spec(module.partition(".")[0])
    return bool(spec and spec.origin and is_installed(Path(spec.origin)))
