"""Spare `mkdocs serve` from rendering pages that would come out the same.

MkDocs renders every page after every edit. For an unchanged page we hand it one line of
Markdown and an empty template, then put back what the page produced last time.
"""

from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from jinja2 import BytecodeCache, ChoiceLoader, DictLoader, Environment, TemplateError
from jinja2.bccache import Bucket
from markdown import Markdown
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import Files
from mkdocs.structure.pages import Page

from snippets.mkdocs_plugin.pages.book import BuiltPage

REUSED = "reused.html"  # the template of a page that is not rendered again


@dataclass
class _Rendering:
    inputs: object
    output: str
    page: Page


class _CompiledTemplates(BytecodeCache):
    """MkDocs would compile the theme anew for each language and each edit."""

    def __init__(self) -> None:
        self.code: dict[str, bytes] = {}

    def load_bytecode(self, bucket: Bucket) -> None:
        bucket.bytecode_from_string(self.code.get(bucket.key, b""))

    def dump_bytecode(self, bucket: Bucket) -> None:
        self.code[bucket.key] = bucket.bytecode_to_string()


class Reuse:
    """Reuses no page until `start` is called, as it never is in `mkdocs build`."""

    def __init__(self) -> None:
        self._site: object = None
        self._inputs: dict[str, object] = {}
        self._renderings: dict[str, _Rendering] = {}
        self._templates = _CompiledTemplates()

    def compile_ahead(self, config: MkDocsConfig) -> None:
        """Compile the theme and the highlighter once, while a core is idle."""
        if self._templates.code:
            return
        env = config.theme.get_env()
        env.bytecode_cache = self._templates
        for folder in map(Path, config.theme.dirs):
            for path in [*folder.glob("*.html"), *folder.glob("partials/*.html")]:
                with suppress(TemplateError):  # it needs a filter from another plugin
                    env.get_template(path.relative_to(folder).as_posix())
        markdown = Markdown(
            extensions=config.markdown_extensions, extension_configs=config.mdx_configs
        )
        markdown.convert("```python\nx\n```")

    def start(self, config: MkDocsConfig, files: Files, glossary: object) -> None:
        """Note all that one page takes from the rest of the site."""
        theme = (
            Path(config.theme.custom_dir).rglob("*") if config.theme.custom_dir else []
        )
        settings = [Path(config.config_file_path), *filter(Path.is_file, theme)]
        pages = (file for file in files.documentation_pages() if not file.abs_src_path)
        titles = [_title(file.content_string) for file in pages]
        self._site = (
            [path.read_bytes() for path in settings],
            [*files.src_uris],
            titles,
            glossary,
        )

    def markdown(self, page: Page, built: BuiltPage | None) -> str:
        """Return the page's Markdown, or only its title if it need not be rendered."""
        text = page.markdown or ""
        # Others fill in includes and run blocks, from files that we know nothing of.
        if self._site is None or built is None or "--8<--" in text or "exec=" in text:
            return text
        inputs = self._inputs[page.url] = (self._site, built, text)
        if (last := self._renderings.get(page.url)) and last.inputs == inputs:
            page.meta["template"] = REUSED
            return _title(text)[-1]
        return text

    def restore(self, page: Page) -> str | None:
        """Give a reused page its anchors and headings back, and return its content."""
        if page.meta.get("template") != REUSED:
            return None
        last = self._renderings[page.url].page
        page.present_anchor_ids, page.toc = last.present_anchor_ids, last.toc
        return last.content

    def prepare(self, env: Environment) -> None:
        loader: Any = env.loader
        env.loader = ChoiceLoader([DictLoader({REUSED: ""}), loader])
        env.bytecode_cache = self._templates

    def output(self, page: Page, output: str) -> str:
        if page.meta.get("template") == REUSED:
            return self._renderings[page.url].output
        if inputs := self._inputs.pop(page.url, None):
            self._renderings[page.url] = _Rendering(inputs, output, page)
        return output


def _title(markdown: str) -> tuple[str, str]:
    """Return the front matter and the first line, where a title may come from."""
    front, rest = "", markdown
    if markdown.startswith("---\n"):
        front, _, rest = markdown[4:].partition("\n---\n")
    return front, rest.lstrip().partition("\n")[0]
