"""Pages use chapter scripts, scripts use the library, and the plugin stands apart."""

import ast
import re
from graphlib import TopologicalSorter
from pathlib import Path

import pytest

from snippets.mkdocs_plugin.parse.document import Block, Value
from snippets.mkdocs_plugin.parse.names import trace_names
from snippets.mkdocs_plugin.parse.reading import Dialect, read_document

ROOT = Path(__file__).parents[1]
STATISTICS = ("sklearn", "scipy")
SITE_TOOLS = ("mkdocs", "markdown", "markdown_exec", "vl_convert", "math_core", "yaml")


def imports(path):
    for node in ast.walk(ast.parse(path.read_text("utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert node.level == 0, f"{path}: a relative import would escape this test"
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


def test_imports_point_one_way():
    for path in (ROOT / "snippets").rglob("*.py"):
        in_plugin = "mkdocs_plugin" in path.parts
        for name in imports(path):
            package = name.partition(".")[0]
            assert not name.startswith("snippets.chapters"), path
            assert package not in (STATISTICS if in_plugin else SITE_TOOLS), path
            if package == "snippets":
                assert name.startswith("snippets.mkdocs_plugin") == in_plugin, path
    assert not list(imports(ROOT / "snippets/__init__.py"))


def test_the_search_builds_on_the_engine_and_the_engine_on_nothing():
    for folder, allowed in {"paths": {"paths"}, "search": {"paths", "search"}}.items():
        names = (
            n for p in (ROOT / "snippets" / folder).glob("*.py") for n in imports(p)
        )
        assert {n.split(".")[1] for n in names if n.startswith("snippets.")} == allowed


@pytest.mark.parametrize(
    ("package", "folders"),
    [
        ("study", ["table", "fit", "report"]),
        # A run turns its results into HTML itself, so it imports the outputs.
        ("mkdocs_plugin", ["parse", "outputs", "run", "pages", "host"]),
    ],
)
def test_folders_import_only_earlier_ones_and_make_no_circle(package, folders):
    graph = {}
    for k, folder in enumerate(folders):
        for path in (ROOT / "snippets" / package / folder).rglob("*.py"):
            names = [n.split(".") for n in imports(path) if f".{package}." in n]
            assert {name[2] for name in names} <= set(folders[: k + 1]), path
            graph[folder, path.stem] = {tuple(name[2:4]) for name in names}
    assert {folder for folder, _ in graph} == set(folders)
    assert list(TopologicalSorter(graph).static_order())  # it raises on a circle


def test_only_the_plugins_host_folder_touches_mkdocs():
    touching = {
        path.parent.name
        for path in (ROOT / "snippets/mkdocs_plugin").rglob("*.py")
        if any(name.startswith("mkdocs.") for name in imports(path))
    }
    assert touching == {"host"}


def test_no_value_for_the_prose_comes_from_a_check():
    for path in (ROOT / "docs/en").glob("*.md"):
        dialect = Dialect((ROOT / "snippets/chapters", ROOT))
        blocks, is_check = [], []
        for piece in read_document(path.name, path, dialect).pieces:
            if isinstance(piece, Value):
                blocks.append(Block(piece.where, piece.name, ()))
                is_check.append(False)
            for section in piece.sections if getattr(piece, "runs", False) else ():
                lines = piece.code.split("\n")[
                    section.lines.start - 1 : section.lines.stop - 1
                ]
                blocks.append(Block(piece.where, "\n".join(lines), ()))
                is_check.append(section.is_check)
        for use in trace_names(blocks):
            assert is_check[use.user] or not is_check[use.source], (path.name, use.name)


def test_every_section_of_a_chapter_script_runs_in_its_page_in_order():
    scripts = list((ROOT / "snippets/chapters").glob("[a-z]*.py"))
    assert scripts
    for script in scripts:
        page = ROOT / "docs/en" / f"{script.stem.replace('_', '-')}.md"
        written = re.findall(r"\[start:(\w+)\]", script.read_text("utf-8"))
        included = re.findall(rf'"{script.name}:(\w+)"', page.read_text("utf-8"))
        assert included == written, script.name
