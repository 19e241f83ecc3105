"""Find out which files a run reads, so that a change to one reruns it."""

import hashlib
import os
import re
import sys
import threading
from importlib.util import source_from_cache
from pathlib import Path
from typing import Any

from snippets.mkdocs_plugin.run.journal import Journal

_READING = {"open", "os.listdir", "os.scandir", "sqlite3.connect"}
_EVENTS = _READING | {"os.mkdir", "os.rename", "subprocess.Popen", "os.system"}
_NOT_DATA = {("proc",), ("sys",), ("dev",)}


def digest(path: str) -> str:
    """Fingerprint a file's bytes, or a folder's names. Absence has one too."""
    target = Path(path)
    try:
        if target.is_dir():
            names = sorted(entry.name for entry in target.iterdir())
            return hashlib.sha256(repr(names).encode()).hexdigest()
        if target.is_file():  # reading a pipe would never end
            with target.open("rb") as file:
                return hashlib.file_digest(file, "sha256").hexdigest()
    except (OSError, ValueError):
        pass
    return "absent"


def is_installed(path: Path) -> bool:
    """Say whether a file belongs to Python or a library, and so changes by version."""
    is_library = not {"site-packages", "dist-packages"}.isdisjoint(path.parts)
    return is_library or path.is_relative_to(Path(os.__file__).parent)


class FileWatcher:
    """Notes each file that this process reads, unless the run itself has made it."""

    def __init__(self, folder: str) -> None:
        self._journal, self._folder = Journal(folder), Path(folder)
        self._seen: set[tuple[str, Path]] = set()
        self._state = threading.local()
        sys.addaudithook(self._on_event)

    def note_if_file(self, word: str) -> None:
        """Other programs and compiled libraries read unseen, but are given names."""
        if os.path.isfile(word):  # noqa: PTH113 (it never raises)
            self._note("read", word)

    def _on_event(self, event: str, arguments: tuple[Any, ...]) -> None:
        if event not in _EVENTS or getattr(self._state, "busy", False):
            return
        name = arguments[1 if event in ("os.rename", "subprocess.Popen") else 0]
        if event in ("subprocess.Popen", "os.system"):
            self._journal.add("starts programs")
            folder = (arguments[2:3] or [None])[0] or "."
            for part in map(os.fsdecode, name if isinstance(name, list) else [name]):
                for word in {part, *re.split(r"""[\s<>|;="']+""", part)}:
                    self.note_if_file(str(Path(os.fsdecode(folder), word)))
        elif isinstance(name, str | bytes | os.PathLike):
            name = os.fsdecode(name)
            if (
                event == "os.listdir"
                and "importlib" in sys._getframe(1).f_code.co_filename
            ):
                return  # every import lists the project's folders
            flags = arguments[2] if event == "open" else 0
            is_new = flags & (os.O_WRONLY | os.O_TRUNC | os.O_EXCL)
            if event in _READING and not is_new:
                self._note("read", name)
            is_change = is_new or flags & os.O_RDWR or event == "os.rename"
            if is_change or (event == "os.mkdir" and not Path(name).exists()):
                self._note("wrote", name)

    def _note(self, what: str, name: str) -> None:
        path = Path(os.path.abspath(name))  # noqa: PTH100 (links stay as they are)
        if path.suffix == ".pyc" and path.parent.name == "__pycache__":
            path = Path(source_from_cache(str(path)))
        if (what, path) in self._seen:
            return
        self._seen.add((what, path))
        is_ours = path.is_relative_to(self._folder)
        if is_ours or is_installed(path) or path.parts[1:2] in _NOT_DATA:
            return
        self._state.busy = True  # the digest opens the file as well
        try:
            self._journal.add(
                what, str(path), digest(str(path)) if what == "read" else ""
            )
        finally:
            self._state.busy = False
