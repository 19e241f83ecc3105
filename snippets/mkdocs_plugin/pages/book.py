"""From source files to finished pages. It knows nothing of MkDocs."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from html import escape
from logging import LoggerAdapter
from pathlib import Path, PurePosixPath
from typing import Any

from snippets.mkdocs_plugin.pages import downloads
from snippets.mkdocs_plugin.pages.catalogue import Catalogue, listed
from snippets.mkdocs_plugin.pages.compose import Composed, compose, error_html
from snippets.mkdocs_plugin.pages.footer import footer_html, links_html
from snippets.mkdocs_plugin.parse.document import Document, PageError, Program
from snippets.mkdocs_plugin.parse.reading import read_document
from snippets.mkdocs_plugin.parse.syntax import count_checks
from snippets.mkdocs_plugin.run import runner
from snippets.mkdocs_plugin.run.results import Result
from snippets.mkdocs_plugin.run.store import Store
from snippets.mkdocs_plugin.run.worker import Settings


@dataclass(frozen=True)
class Options:
    """The plugin's settings, with paths resolved."""

    docs: Path
    include_from: tuple[Path, ...]
    run: Settings
    versions: tuple[str, ...]
    install: str


@dataclass(eq=False)
class BuiltPage:
    """A page, and what comes with it."""

    page: Composed
    catalogue: Catalogue | None = None
    header: str = ""
    footer: str = ""
    downloads: dict[str, str] = field(default_factory=dict)
    has_charts: bool = False
    inputs: object = None  # while these stay equal, the page need not be redone


class Book:
    """All pages of a site. Given a store, it redoes only what has changed."""

    def __init__(self, log: "LoggerAdapter[Any]", store: Store | None) -> None:
        self._log, self._store = log, store
        self.pages: dict[str, BuiltPage] = {}

    def update(
        self, uris: list[str], options: Options, meanwhile: Callable[[], None]
    ) -> None:
        """Bring the pages up to date, calling `meanwhile` as the libraries load."""
        documents, pages = [], {}
        for uri in uris:
            try:
                documents.append(
                    read_document(uri, options.docs / uri, options.include_from)
                )
            except PageError as error:
                pages[uri] = _broken(error)
        names = {d.program: d.uri for d in reversed(documents) if d.blocks}
        if names:
            runner.start_preloading(names)
            meanwhile()
        results = self._run(names, options.run)
        for document in documents:
            try:
                result = results.get(document.program, Result())
                pages[document.uri] = self._build_page(document, result, options)
            except PageError as error:
                pages[document.uri] = _broken(error)
        self.pages = pages

    def problems(self) -> list[str]:
        """What is wrong with the examples."""
        return [text for built in self.pages.values() for text in built.page.problems]

    def catalogue_problems(self, *, whole_site: bool) -> Iterator[str]:
        """Missing and unused entries. A broken page would make both lists wrong."""
        common: dict[str, dict[str, str]] = {}
        for built in self.pages.values():
            if built.catalogue and not built.page.problems:
                yield from built.catalogue.problems()
                uri = built.catalogue.common_uri
                spare = common.get(uri, built.catalogue.common).items()
                common[uri] = {k: v for k, v in spare if k not in built.catalogue.used}
        if whole_site and not self.problems():
            for uri, keys in common.items():
                yield from listed(uri, "has unused entries", keys)

    def _run(
        self, names: dict[Program, str], settings: Settings
    ) -> dict[Program, Result]:
        results = self._store.fresh(names, settings) if self._store else {}
        waiting = [program for program in names if program not in results]
        for done, (program, result) in enumerate(runner.run_all(waiting, settings), 1):
            outcome = "failed" if result.failure else f"{result.cpu_seconds:.1f} CPU s"
            self._log.info(f"[{done}/{len(waiting)}] ran {names[program]} ({outcome})")
            results[program] = result
            if self._store:
                self._store.keep(program, settings, result)
        return results

    def _build_page(
        self, document: Document, result: Result, options: Options
    ) -> BuiltPage:
        catalogue = Catalogue(options.docs, document.uri)
        inputs = (document, result, options, catalogue.own, catalogue.common)
        previous = self.pages.get(document.uri)
        if previous and previous.inputs == inputs:
            return previous
        built = BuiltPage(
            compose(document, result, catalogue), catalogue, inputs=inputs
        )
        built.has_charts = any(o.spec for step in result.steps for o in step.outputs)
        checks_or_code = (b.source or "assert" in b.code for b in document.blocks)
        if any(checks_or_code) and not built.page.problems:
            _add_downloads(built, document, result, catalogue, options)
        return built


def _add_downloads(
    built: BuiltPage,
    document: Document,
    result: Result,
    catalogue: Catalogue,
    options: Options,
) -> None:
    name, setup = PurePosixPath(document.uri).stem, options.run.setup
    note = catalogue.translate(options.install)
    if not document.is_lab:
        script = downloads.as_script(document, result, catalogue, note, setup)
        built.downloads[f"{name}.py"] = script
    notebook = downloads.as_notebook(
        document, built.page.values, catalogue, note, setup
    )
    built.downloads[f"{name}.ipynb"] = notebook
    if document.is_lab:  # it is there to be run
        built.header = links_html([*built.downloads], catalogue)
    checks = sum(count_checks(block.code) for block in document.blocks)
    built.footer = footer_html(
        checks, [*built.downloads], [*options.versions], escape(note), catalogue
    )


def _broken(error: PageError) -> BuiltPage:
    page = Composed(problems=[str(error)])
    page.markdown = page.hold(error_html(str(error)), searchable=False)
    return BuiltPage(page)
