"""Find out which project files a run reads, so that a change to one reruns it."""

import hashlib
import os
import sys
import threading
from importlib.util import source_from_cache
from pathlib import Path
from typing import Any

_READING = {"open", "os.listdir", "os.scandir", "sqlite3.connect"}


def digest(path: str) -> str:
    """Fingerprint a file's bytes, or a folder's names. Absence has one too."""
    target = Path(path)
    try:
        if target.is_dir():
            names = sorted(entry.name for entry in target.iterdir())
            return hashlib.sha256(repr(names).encode()).hexdigest()
        return hashlib.sha256(target.read_bytes()).hexdigest()
    except OSError:
        return "absent"


def is_installed(path: Path) -> bool:
    """Say whether a file belongs to Python or a library, and so changes by version."""
    return "site-packages" in path.parts or path.is_relative_to(
        Path(os.__file__).parent
    )


def watch_reads(root: Path) -> dict[str, str]:
    """Return a mapping that gains each project file as this process opens it."""
    reads: dict[str, str] = {}
    state = threading.local()

    def note(event: str, arguments: tuple[Any, ...]) -> None:
        if event not in _READING or getattr(state, "busy", False):
            return
        if event == "os.listdir" and "importlib" in sys._getframe(1).f_code.co_filename:
            return  # every import lists the project's folders
        if not isinstance(arguments[0], str | os.PathLike):
            return
        if event == "open" and arguments[2] & os.O_WRONLY:
            return
        path = Path(arguments[0]).absolute()
        if path.suffix == ".pyc" and path.parent.name == "__pycache__":
            path = Path(source_from_cache(str(path)))
        ours = path.is_relative_to(root) or path.suffix == ".py"
        if ours and str(path) not in reads and not is_installed(path):
            state.busy = True  # the digest opens the file as well
            try:
                reads[str(path)] = digest(str(path))
            finally:
                state.busy = False

    sys.addaudithook(note)
    return reads
