"""A file to which every process of a run adds what it notices.

Unlike a pipe, it needs no handing down, and it survives a crash.
"""

import json
import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any

FOLDER = "EXAMPLES_RUN_FOLDER"  # the environment variable that names a run's own folder


class Journal:
    """Each entry is a list that starts with its kind."""

    def __init__(self, folder: str | Path) -> None:
        self._path, self._position = Path(folder, "journal"), 0

    def add(self, *entry: Any) -> None:
        # One write in append mode, so that entries never interleave.
        file = os.open(self._path, os.O_WRONLY | os.O_APPEND | os.O_CREAT)
        try:
            os.write(file, json.dumps(entry).encode() + b"\n")
        finally:
            os.close(file)

    def new_entries(self) -> Iterator[list[Any]]:
        """Yield those added since the last call."""
        if not self._path.exists():
            return
        with self._path.open("rb") as file:
            file.seek(self._position)
            whole, end, _ = file.read().rpartition(b"\n")
        self._position += len(whole + end)
        yield from map(json.loads, whole.splitlines())
