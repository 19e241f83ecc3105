"""Write a frozen model as JSON, in the lowest version that holds it."""

import json
import os
import shutil
from collections.abc import Mapping, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any
from uuid import uuid4

import numpy as np

from snippets.export.freezing import freeze
from snippets.export.tracing import plain
from snippets.serving import FORMAT, VERSION_2_FIELDS, FrozenModel


def export_model(
    model: Any,
    path: str | Path,
    *,
    columns: Sequence[str] | None = None,
    metadata: Mapping[str, Any] | None = None,
    offset: str | None = None,
) -> None:
    """Write a fitted pipeline to a JSON file, completely or not at all.

    The file has version 1 of the format, unless the model needs version 2.

    Parameters
    ----------
    model : fitted estimator
        Anything that `freeze` accepts.
    path : str or Path
        The file to write. An existing one is replaced in a single step, and keeps its
        permissions. A symbolic link stays, and the file behind it is replaced.
    columns : sequence of str, optional
        Names for the input columns, as in `freeze`.
    metadata : mapping, optional
        Notes to store beside the model, such as its test error.
    offset : str, optional
        The column that will hold the offset, as in `freeze`.
    """
    _write(freeze(model, columns, offset=offset), Path(path), metadata)


def _write(model: FrozenModel, path: Path, metadata: Mapping[str, Any] | None) -> None:
    document = {"format": FORMAT, "version": model.version, **asdict(model)}
    if document["version"] == 1:
        for entry in (document, *document["features"]):
            for name in VERSION_2_FIELDS:
                entry.pop(name, None)
    document["metadata"].update(metadata or {})
    try:
        text = json.dumps(
            document, indent=2, ensure_ascii=False, allow_nan=False, default=_as_json
        )
    except (TypeError, ValueError) as error:
        raise ValueError(f"The metadata must be plain JSON: {error}") from None
    _write_atomically(path.resolve(), text + "\n")


def _as_json(value: Any) -> Any:
    if isinstance(value, np.integer | np.floating | np.bool_):
        return plain(value)
    raise TypeError(f"it holds {value!r}")


def _write_atomically(path: Path, text: str) -> None:
    if not path.parent.is_dir():
        raise FileNotFoundError(f"The folder {path.parent} does not exist")
    # A rename is atomic only within one file system, so the draft is a neighbour.
    draft = path.with_name(f".{uuid4().hex}.tmp")
    try:
        with draft.open("x", encoding="utf-8") as file:
            file.write(text)
            file.flush()
            os.fsync(file.fileno())
        if path.is_file():
            shutil.copymode(path, draft)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
