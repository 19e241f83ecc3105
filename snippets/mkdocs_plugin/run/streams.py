"""Collect all that a page writes, from any thread, library or child process."""

import ctypes
import io
import os
import re
import sys
from pathlib import Path

_ESCAPE = re.compile(r"\x1b(?:\[[0-?]*[ -/]*[@-~]|\][^\a\x1b]*(?:\a|\x1b\\))?")
_CONTROL = re.compile(r"[\x00-\x07\x0b\x0c\x0e-\x1f]")


class Streams:
    """Sends standard output and standard error, for good, to one file."""

    def __init__(self, path: Path) -> None:
        file = os.open(path, os.O_WRONLY | os.O_APPEND | os.O_CREAT)
        for number, name in [(1, "stdout"), (2, "stderr")]:
            os.dup2(file, number)
            raw = io.FileIO(number, "w", closefd=False)
            stream = io.TextIOWrapper(raw, "utf-8", "replace", write_through=True)
            setattr(sys, name, stream)
        os.environ.update(PYTHONUNBUFFERED="1", PYTHONIOENCODING="utf-8")
        self._file = path.open("rb", buffering=0)
        self._c_library = ctypes.CDLL(None) if os.name == "posix" else None

    def take(self) -> str:
        """Return what was written since the last call, as a terminal would leave it."""
        for stream in filter(None, (sys.__stdout__, sys.__stderr__)):
            stream.flush()
        if self._c_library:
            self._c_library.fflush(None)
        text = _ESCAPE.sub("", self._file.readall().decode(errors="replace"))
        return "\n".join(map(_overwritten, _CONTROL.sub("", text).split("\n")))


def _overwritten(line: str) -> str:
    """A progress bar goes back over its own line."""
    shown, position = "", 0
    for part in re.split(r"([\r\b])", line):
        if part in ("\r", "\b"):
            position = 0 if part == "\r" else max(position - 1, 0)
        else:
            shown = shown[:position] + part + shown[position + len(part) :]
            position += len(part)
    return shown
