"""`mkdocs serve` reruns what an edit affects, nothing else, and is never stale."""

import time

import pytest


def page(code, prose=""):
    return f'# Title\n\n{prose}\n\n```python exec="on"\n{code}\n```\n'


def script(number):
    return f"# --8<-- [start:s]\nprint('script', {number})\n# --8<-- [end:s]\n"


def test_an_edit_reruns_only_what_it_affects(new_project):
    project = new_project()
    reads_data = "from pathlib import Path\nprint(Path('data/x.csv').read_text())"
    project.write("docs/plain.md", page("print('code', 1)"))
    project.write("docs/script.md", page('--8<-- "s.py:s"'))
    project.write("docs/module.md", page("import outer\nprint('module', outer.N)"))
    project.write(
        "docs/list.md", page("import os\nprint(len(os.listdir('data')), 'in')")
    )
    project.write("docs/data.md", page(reads_data))
    project.write_lab("docs/lab.ipynb", ("code", "import lab_only\nprint(lab_only.N)"))
    project.write("snippets/chapters/s.py", script(1))
    project.write("outer.py", "from inner import N")
    project.write("inner.py", "N = 1")
    project.write("lab_only.py", "N = 'lab 1'")
    project.write("data/x.csv", "data 1")
    edits = [
        ("docs/plain.md", page("print('code', 1)", "New"), "plain", "<p>New", set()),
        ("docs/plain.md", page("print('code', 2)"), "plain", "code 2", {"plain.md"}),
        ("snippets/chapters/s.py", script(2), "script", "script 2", {"script.md"}),
        ("inner.py", "N = 2", "module", "module 2", {"module.md"}),
        ("inner.py", "N = 3", "module", "module 3", {"module.md"}),
        ("data/x.csv", "data 2", "data", "data 2", {"data.md"}),
        ("data/y.csv", "", "list", "2 in<", {"list.md"}),
        ("lab_only.py", "N = 'lab 2'", "lab", "lab 2", {"lab.ipynb"}),
        ("docs/new.md", "# A new title", "plain", "A new title", set()),
        ("docs/new.md", "# A newer title", "plain", "A newer title", set()),
    ]
    with project.serve() as server:
        server.wait_for("plain/", "code 1")
        assert len(server.ran()) == 6
        for file, text, url, shown, rerun in edits:
            project.write(file, text)
            server.wait_for(f"{url}/", shown)
            assert server.ran() == rerun, file
        project.write("docs/plain.md", page("print('code', 2)", "Findable"))
        assert "data 2" in server.wait_for("search/search_index.json", "Findable")

    project.write("data/x.csv", "data 3")
    with project.serve() as server:
        server.wait_for("data/", "data 3")
        assert server.ran() == {"data.md"}
    assert project.build().stdout.count("] ran ") == 6, "a build keeps nothing"


@pytest.mark.parametrize("flags", [[], ["--strict"]])
def test_an_error_shows_in_the_page_until_it_is_fixed(new_project, flags):
    project = new_project()
    project.write("docs/index.md", page("import missing_module"))
    project.write("docs/other.md", page("print('other', 1)"))
    with project.serve(*flags) as server:
        server.wait_for("", "index.md:6: ModuleNotFoundError")
        server.wait_for("other/", "other 1")
        project.write("missing_module.py", "print('found', 1)")
        assert "example-error" not in server.wait_for("", "found 1")
        project.write("docs/index.md", '```python exce="on"\n1\n```')
        server.wait_for("", "unknown option exce")
        project.write("docs/index.md", page("print('fixed', 1)"))
        assert "example-error" not in server.wait_for("", "fixed 1")


def test_an_edit_during_the_first_build_is_not_missed(new_project):
    project = new_project()
    project.write("value.py", "N = 1")
    edits_as_it_runs = """import value
from pathlib import Path
print('value', value.N)
if value.N == 1:
    Path('value.py').write_text('N = 2')"""
    project.write("docs/index.md", page(edits_as_it_runs))
    with project.serve() as server:
        assert "value 1" not in server.wait_for("", "value 2")


def test_files_read_by_workers_or_from_anywhere_rerun_their_page(new_project, tmp_path):
    project, outside = new_project(), tmp_path / "outside.txt"
    files = {"worker": "in/a.txt", "program": "in/b.txt", "hidden": ".data/c.txt"}
    files["outside"] = str(outside)
    for name, file in files.items():
        project.write(file, f"{name} 1")
    in_worker = """from joblib import Parallel, delayed
Parallel(2)(delayed(lambda: open('in/' + 'a.txt').read())() for _ in 'ab')"""
    project.write("docs/worker.md", page(in_worker))
    project.write("docs/program.md", page("import os\nos.system('cat in/b.txt')"))
    project.write("docs/hidden.md", page("open('.data/' + 'c.txt').read()"))
    project.write(
        "docs/outside.md", page(f"open({str(tmp_path)!r} + '/outside.txt').read()")
    )
    with project.serve() as server:
        server.wait_for("worker/", "worker 1")
        server.ran()
        for name, file in files.items():
            project.write(file, f"{name} 2")
            server.wait_for(f"{name}/", f"{name} 2")
            assert server.ran() == {f"{name}.md"}


GROWS = (
    "import pathlib\nf = pathlib.Path('count.txt')\nf.write_text(f.read_text() + 'x')"
)


@pytest.mark.parametrize(
    "code", [GROWS, f"{GROWS}\n1 / 0", "import os\nos.system('date +%N > out')\n1 / 0"]
)
def test_a_page_that_writes_into_the_project_settles(new_project, code):
    project = new_project()
    project.write("count.txt", "x")
    project.write("docs/index.md", page(code))
    with project.serve() as server:
        server.wait_for("", "Title")
        time.sleep(3)
    assert server.log.read_text().count("] ran ") <= 3
