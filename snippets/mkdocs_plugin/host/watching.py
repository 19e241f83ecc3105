"""Make `mkdocs serve` notice, quickly, a change to any file that a page may read."""

import os
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from types import SimpleNamespace
from typing import Any

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.livereload import LiveReloadServer
from watchdog.observers.polling import PollingObserverVFS

_POLL_SECONDS = 0.1
_NEVER_READ = {"__pycache__", "node_modules"}


def watch_project(
    server: LiveReloadServer,
    config: MkDocsConfig,
    root: Path,
    since: float,
    files_read: Callable[[], Iterable[str]],
) -> None:
    """Watch the whole project, apart from hidden folders, environments and builds.

    The `files_read` by pages are watched wherever they lie.

    Files saved after `since`, during the first build, are left out of the first
    listing, so that the second finds them as new.
    """
    listed: set[str | None] = set()

    def is_unwatched(path: str) -> bool:
        inside = path.removeprefix(str(root))
        return inside == path or f"{os.sep}." in inside or inside[:1] != os.sep

    def entries(folder: str | None) -> Iterator[Any]:
        with os.scandir(folder) as found:
            paths = [entry.path for entry in filter(_matters, found)]
        if folder == str(root):
            paths += filter(os.path.isfile, filter(is_unwatched, files_read()))
        is_first = folder not in listed
        for path in paths:
            if not (is_first and _is_newer_file(Path(path), since)):
                yield SimpleNamespace(name=path)  # joined to a folder, it stays whole
        listed.add(folder)

    watched = [config.docs_dir, config.config_file_path]
    for path in watched:
        server.unwatch(path)
    polling: Any = PollingObserverVFS  # its annotation allows only whole seconds
    server.observer = polling(os.stat, entries, polling_interval=_POLL_SECONDS)
    server.build_delay = _POLL_SECONDS
    server.watch(str(root))
    if not Path(config.docs_dir).resolve().is_relative_to(root):
        server.watch(config.docs_dir)


def _is_newer_file(path: Path, since: float) -> bool:
    return path.is_file() and path.stat().st_mtime > since


def _matters(entry: os.DirEntry[str]) -> bool:
    if entry.name.startswith(".") or entry.name in _NEVER_READ:
        return False
    generated = ("pyvenv.cfg", "sitemap.xml.gz")
    return not (
        entry.is_dir() and any(Path(entry, name).exists() for name in generated)
    )
