"""Keep a translation in step with its original.

Run as a module, with page names, it records that their translations are up to date.
"""

import argparse
import hashlib
import re
import sys
from collections import Counter
from collections.abc import Iterator
from itertools import zip_longest
from pathlib import Path

from snippets.mkdocs_plugin.parse.document import (
    Block,
    Document,
    Formula,
    PageError,
    Value,
)
from snippets.mkdocs_plugin.parse.reading import INCLUDE_FROM, Dialect, read_document

ORIGINAL, TRANSLATION = "en", "zh"
_ANCHOR = re.compile(r"^\s*#{1,6} .*?(?:\{ ?#([\w-]+).*\})?$", re.MULTILINE)
_BOX = re.compile(r"^\s*(?:!!!|\?\?\?\+?|///) (\w+)|^\s*- (\[ \])", re.MULTILINE)
_LINK = re.compile(r"\]\(([^)\s]+)")


class Editions:
    """The two editions of the project at `root`. A page's name is like `labs/genes`."""

    def __init__(self, root: Path) -> None:
        self._docs = root / "docs"
        self._dialect = Dialect(tuple(root / folder for folder in INCLUDE_FROM))
        self._record = self._docs / TRANSLATION / "confirmed.txt"

    def pages(self) -> list[str]:
        return sorted({*self._files(ORIGINAL), *self._files(TRANSLATION)})

    def problems(self, page: str) -> list[str]:
        """Say how a pair differs, or that its English changed after confirmation."""
        if differences := list(self._differences(page)):
            return differences
        if self._confirmed().get(page) == _fingerprint(self._read(ORIGINAL, page)):
            return []
        return [
            f"{page}: the English has changed since the translation was confirmed. "
            f"Update the translation, then run: make confirm PAGES={page}"
        ]

    def confirm(self, pages: list[str]) -> list[str]:
        """Record the pages as up to date, or else return why they cannot be."""
        if differences := [d for page in pages for d in self._differences(page)]:
            return differences
        record = self._confirmed()
        record |= {page: _fingerprint(self._read(ORIGINAL, page)) for page in pages}
        lines = [f"{page} {record[page]}\n" for page in self.pages() if page in record]
        self._record.write_text("".join(lines), encoding="utf-8")
        return []

    def _differences(self, page: str) -> Iterator[str]:
        try:
            original = _outline(self._read(ORIGINAL, page))
            translation = _outline(self._read(TRANSLATION, page))
        except PageError as error:
            yield str(error)
            return
        for kind in original:
            for number, (ours, theirs) in enumerate(
                zip_longest(original[kind], translation[kind]), start=1
            ):
                if ours != theirs:
                    yield (
                        f"{page}: the editions differ in {kind}, at number {number}: "
                        f"{ours!r:.200} in {ORIGINAL}, {theirs!r:.200} in {TRANSLATION}"
                    )
                    break

    def _files(self, language: str) -> dict[str, Path]:
        folder = self._docs / language
        paths = [*folder.rglob("*.md"), *folder.rglob("*.ipynb")]
        names = {p.relative_to(folder).with_suffix("").as_posix(): p for p in paths}
        return {name: p for name, p in names.items() if "/." not in f"/{name}"}

    def _read(self, language: str, page: str) -> Document:
        path = self._files(language).get(page)
        if path is None:
            raise PageError(page, f"there is no such page in docs/{language}")
        uri = path.relative_to(self._docs).as_posix()
        return read_document(uri, path, self._dialect)

    def _confirmed(self) -> dict[str, str]:
        lines = self._record.read_text("utf-8") if self._record.exists() else ""
        return dict(line.rsplit(" ", 1) for line in lines.splitlines())


def _outline(document: Document) -> dict[str, list[object]]:
    """Return what must not differ. Values may change places between two blocks."""
    values: list[Counter[str]] = [Counter()]
    for piece in document.pieces:
        held = [piece] if isinstance(piece, Value) else getattr(piece, "values", ())
        values[-1].update(f"{value.name}:{value.format}" for value in held)
        if isinstance(piece, Block):
            values.append(Counter())
    prose = "".join(p if isinstance(p, str) else "…" for p in document.pieces)
    blocks = [p for p in document.pieces if isinstance(p, Block)]
    return {
        "blocks and checks": [(b.code, b.source, b.runs) for b in blocks],
        "inline values": [dict(between) for between in values],
        "anchors": _ANCHOR.findall(prose),
        "boxes and captions": ["".join(kind) for kind in _BOX.findall(prose)],
        "links": [*sorted(set(_LINK.findall(prose)))],
    }


def _fingerprint(document: Document) -> str:
    """Digest what a translator works from, apart from code and line breaks."""
    words = []
    for piece in document.pieces:
        if isinstance(piece, str):
            words += piece.split()
        elif isinstance(piece, Block):
            words += piece.alt.split()
        elif isinstance(piece, Formula | Value):
            words.append(piece.tex if isinstance(piece, Formula) else piece.name)
    return hashlib.sha256(" ".join(words).encode()).hexdigest()[:16]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="make confirm", description=__doc__)
    parser.add_argument("PAGES", nargs="+", help="such as ridge or labs/genes")
    sys.exit("\n".join(Editions(Path.cwd()).confirm(parser.parse_args().PAGES)) or None)
