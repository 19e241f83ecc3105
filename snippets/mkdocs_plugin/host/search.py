"""The `search-by-language` plugin: give each language a search index of its own."""

import json
import re
from pathlib import Path
from typing import Any

import jieba
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.plugins import BasePlugin, CombinedEvent, event_priority
from mkdocs.structure.pages import Page
from mkdocs.utils import get_relative_url, write_file

from snippets.mkdocs_plugin.host.reuse import REUSED

_INDEX = "search/search_index.json"
_BASE = re.compile(r'(<script id="__config".*?"base": ")[^"]*', re.DOTALL)


class SearchByLanguagePlugin(BasePlugin):
    """Works with Material's search and the i18n plugin, which merge all languages."""

    def __init__(self) -> None:
        self._entries: dict[str, list[dict[str, Any]]] = {}
        self._first = 0

    def on_startup(self, *, command: str, dirty: bool) -> None:
        """Stay alive between rebuilds, to remember the entries of reused pages."""

    @event_priority(100)
    def _before_indexing(
        self, context: Any, *, page: Page, config: MkDocsConfig, **_: Any
    ) -> None:
        self._first = len(_index(config).entries)
        if page.meta.get("template") == REUSED:  # cutting it into words again is slow
            page.meta["search"] = {"exclude": True}

    @event_priority(-100)
    def _after_indexing(
        self, context: Any, *, page: Page, config: MkDocsConfig, **_: Any
    ) -> None:
        entries = _index(config).entries
        if page.meta.get("template") == REUSED:
            entries[self._first :] = self._entries[page.url]
        self._entries[page.url] = entries[self._first :]
        # A search for a glossary term should lead first to where it is taught.
        examples: Any = config.plugins["examples"]
        folder = f"{getattr(page.file, 'locale_alternate_of', '')}/"
        for entry in self._entries[page.url]:
            address = entry["location"].removeprefix(folder)
            if terms := examples.glossary.taught_at(address):
                entry["tags"] = [*map(_in_words, terms)]

    on_page_context = CombinedEvent(_before_indexing, _after_indexing)

    @event_priority(50)
    def on_post_page(self, output: str, *, page: Page, config: MkDocsConfig) -> str:
        """Material looks for the index, and resolves its results, under `base`."""
        language = page.url.partition("/")[0]
        if language not in _translations(config):
            return output
        base = get_relative_url(language, page.url)
        return _BASE.sub(rf"\g<1>{base}", output, count=1)

    @event_priority(-200)  # once the i18n plugin has built and merged every language
    def on_post_build(self, *, config: MkDocsConfig) -> None:
        i18n: Any = config.plugins["i18n"]
        if i18n.building:
            return
        site = Path(config.site_dir)
        index = json.loads((site / _INDEX).read_bytes())
        by_folder: dict[str, list[object]] = {
            name: [] for name in _translations(config)
        }
        by_folder[""] = []
        for entry in index["docs"]:
            folder, _, rest = entry["location"].partition("/")
            if folder and folder in by_folder:
                by_folder[folder].append(entry | {"location": rest})
            else:
                by_folder[""].append(entry)
        for folder, docs in by_folder.items():
            text = json.dumps(index | {"docs": docs}, ensure_ascii=False)
            write_file(text.encode(), str(site / folder / _INDEX))


def _in_words(term: str) -> str:
    """Mark the breaks between Chinese words, as the theme does for a page's text."""
    return term if term.isascii() else "\u200b".join(jieba.cut(term))


def _index(config: MkDocsConfig) -> Any:
    search: Any = config.plugins["material/search"]
    return search.search_index


def _translations(config: MkDocsConfig) -> list[str]:
    i18n: Any = config.plugins["i18n"]
    return [name for name in i18n.build_languages if name != i18n.default_language]
