"""Run each chapter's shown blocks alone, and print where the built site differs."""

import re
import sys
from html import escape, unescape
from pathlib import Path

from snippets.mkdocs_plugin.parse.document import Block, Program, Value
from snippets.mkdocs_plugin.parse.names import trace_names
from snippets.mkdocs_plugin.parse.reading import Dialect, read_document
from snippets.mkdocs_plugin.run import runner
from snippets.mkdocs_plugin.run.results import Settings

ROOT = Path(__file__).parents[2]
SETUP = "import matplotlib.pyplot as plt; plt.style.use('snippets.figures.book')"


def shown_values(document, steps):
    """Yield the text of each inline value that a shown block has set."""
    steps, variables, blocks = iter(steps), {}, []
    for piece in document.pieces:
        if isinstance(piece, Block) and piece.runs:
            blocks.append(piece)
            variables |= next(steps).variables if piece.source else {}
        elif isinstance(piece, Value):
            *_, use = trace_names([*blocks, Block("", piece.name, ())])
            if blocks[use.source].source:
                yield " ".join(format(variables[piece.name], piece.format).split())


def without_ids(html):
    return re.sub(r'(?<=[#"])[a-zA-Z_]*[0-9a-f]{10}\b', "", html)


def differences(document, result, html):
    if result.failure:
        yield f"block {len(result.steps) + 1} fails: {result.failure}"
        return
    if re.search("process_time|perf_counter", "".join(document.program.blocks)):
        return  # timings differ from run to run
    for output in (output for step in result.steps for output in step.outputs):
        content = output.content
        if output.kind == "text":
            content = escape(content.strip("\n"), quote=False)
        if output.spec is None and without_ids(content) not in html:
            yield f"another {output.kind}: {content[:200]}"
    yield from (
        f"another value: {v}"
        for v in shown_values(document, result.steps)
        if v not in unescape(html)
    )


if __name__ == "__main__":
    dialect, pages = Dialect((ROOT / "snippets/chapters", ROOT)), {}
    for path in sorted((ROOT / "docs/en").glob("*.md")):
        document = read_document(path.name, path, dialect)
        if shown := tuple(block.code for block in document.blocks if block.source):
            pages[Program(shown, is_lab=False)] = document
    runner.start_preloading(pages)
    for program, result in runner.run_all(pages, Settings(ROOT, SETUP, 300)):
        name = pages[program].uri.removesuffix(".md")
        page = Path(sys.argv[1], "" if name == "index" else name, "index.html")
        html = without_ids(page.read_text("utf-8"))
        for difference in differences(pages[program], result, html):
            print(name, difference)
    print(len(pages), "pages")
