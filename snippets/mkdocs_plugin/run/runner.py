"""Run programs side by side, each in a fresh process with a time limit."""

import multiprocessing
import os
import pickle
import time
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor, as_completed
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Event
from typing import Any

from snippets.mkdocs_plugin.outputs.display import BACKEND
from snippets.mkdocs_plugin.parse.document import Program
from snippets.mkdocs_plugin.parse.syntax import imported_modules
from snippets.mkdocs_plugin.run import worker
from snippets.mkdocs_plugin.run.journal import Journal
from snippets.mkdocs_plugin.run.reads import is_installed
from snippets.mkdocs_plugin.run.results import Failure, Result, Settings, step_file

# A plain fork can hang after OpenMP has run, and spawning repeats every import.
_CAN_FORK = "forkserver" in multiprocessing.get_all_start_methods()
_CONTEXT: Any = multiprocessing.get_context("forkserver" if _CAN_FORK else "spawn")
_START_SECONDS = 60  # for a kernel to start, which is not the page's time
_POLL_SECONDS = 0.05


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
    programs: Iterable[Program], settings: Settings
) -> Iterator[tuple[Program, Result]]:
    """Yield results as they come. Labs and long pages start first."""
    ordered = sorted(programs, key=lambda p: (p.is_lab, len("".join(p.blocks))))[::-1]
    affinity = getattr(os, "sched_getaffinity", None)
    pool = ThreadPoolExecutor(len(affinity(0)) if affinity else os.cpu_count())
    stop = Event()
    try:
        runs = {pool.submit(_run, p, settings, stop): p for p in ordered}
        for run in as_completed(runs):
            yield runs[run], run.result()
    finally:
        stop.set()
        pool.shutdown(cancel_futures=True)


def _run(program: Program, settings: Settings, stop: Event) -> Result:
    with TemporaryDirectory(ignore_cleanup_errors=True) as name:
        folder, result = Path(name).resolve(), Result()
        process = _CONTEXT.Process(target=worker.work, args=(program, settings, folder))
        process.start()
        journal, deadline = Journal(folder), time.monotonic() + _START_SECONDS
        try:
            while not stop.is_set() and time.monotonic() < deadline:
                process.join(_POLL_SECONDS)
                code = process.exitcode
                for kind, *details in journal.new_entries():
                    if kind == "started":
                        deadline = time.monotonic() + settings.timeout
                    _add_entry(result, kind, details, folder)
                if result.failure or len(result.steps) == len(program.blocks):
                    return result
                if code is not None:
                    cause = f"the process crashed or exited (code {code})"
                    break
            else:
                cause = f"still running after {settings.timeout:g} seconds"
        finally:
            worker.kill_worker(process.pid)
            process.join()
    result.failure = Failure(cause)
    return result


def _add_entry(result: Result, kind: str, details: list, folder: Path) -> None:
    if kind == "finished":
        outcome = pickle.loads(step_file(folder, len(result.steps)).read_bytes())
        if isinstance(outcome, Failure):
            result.failure = outcome
        else:
            result.steps.append(outcome)
        result.cpu_seconds = details[0]
    elif kind == "starts programs":
        result.starts_programs = True
    elif kind == "wrote":
        result.writes.add(details[0])
    elif kind == "read":
        path = Path(details[0])
        if result.writes.isdisjoint(map(str, [path, *path.parents])):
            result.reads.setdefault(*details)


def _is_library(module: str) -> bool:
    """The project's own modules must load afresh, as the author may edit them."""
    spec = find_spec(module.partition(".")[0])
    return bool(spec and spec.origin and is_installed(Path(spec.origin)))
