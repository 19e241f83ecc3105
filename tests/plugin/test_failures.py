"""No broken example gets through a build, and the last good site stays whole."""

import re
import signal
import time
from contextlib import suppress

import psutil
import pytest


def page(code, header='python exec="on"'):
    """The fence opens on line 3, and its code starts on line 4."""
    return f"# Title\n\n```{header}\n{code}\n```\n"


def inside(box):
    return f'# Title\n\n{box}\n\n    ```python exec="on"\n    1 / 0\n    ```\n'


LASSO = """import numpy as np
from sklearn.linear_model import Lasso
X = np.vander(np.linspace(0, 1, 30), 8)
Lasso(1e-9, max_iter=2).fit(X, np.sin(9 * X[:, -2]))"""
FIGURE = "import matplotlib.pyplot as plt\nplt.plot([1, 2])\nplt.show()"
THREAD = """from threading import Thread
thread = Thread(target=lambda: 1 / 0)
thread.start()
thread.join()"""
SHOWN = 'python exec="on" source="above"'
CAUGHT = "try:\n    {}\nexcept Exception:\n    pass"
WARN = "__import__('warnings').warn('careful')"
ASSERT_EQUAL = "__import__('numpy').testing.assert_equal(1, 2)"
IN_WORKER = """from joblib import Parallel, delayed
def work(k):
    {}
Parallel(2)(delayed(work)(k) for k in range(2))"""
CAUGHT_IN_WORKER = "try:\n        assert k\n    except Exception:\n        pass"
CHILD = "import os, sys\nos.system(sys.executable + ' -c 1/0')"
LATE_THREAD = """from threading import Timer
def fail():
    1 / 0
Timer(0.3, fail).start()"""
TWO_CHECKS = '--8<-- "s.py:check_true"\n--8<-- "s.py:check_loop"'
SCRIPT = """# --8<-- [start:divide]
x = 0
1 / x
# --8<-- [end:divide]
# --8<-- [start:check_order]
assert 2 < 1, "two is less than one"
# --8<-- [end:check_order]
# --8<-- [start:check_nothing]
2 < 1
# --8<-- [end:check_nothing]
# --8<-- [start:check_loop]
for score in []:
    assert score > 0
# --8<-- [end:check_loop]
# --8<-- [start:check_true]
assert True
# --8<-- [end:check_true]
def check_never():
    assert False
"""

# name: (the page, the line that the report must give, what else it must say)
BROKEN = {
    "exception": (page("x = 1\nraise KeyError('gone')"), 5, "KeyError: 'gone'"),
    "syntax": (page("x = 1\nx = (2"), 5, "SyntaxError"),
    "in-fold": (inside("??? note"), 6, "ZeroDivisionError"),
    "in-tab": (inside('=== "Tab"'), 6, "ZeroDivisionError"),
    "exit": (page("import sys\nsys.exit(0)"), 5, "exit(0)"),
    "hard-exit": (page("import os\nos._exit(0)"), 3, "crashed or exited"),
    "crash": (page("import os\nos.abort()"), 3, "crashed or exited"),
    "warning": (page("import warnings\nwarnings.warn('careful')"), 5, "careful"),
    "logged": (page("import logging\nlogging.warning('careful')"), 5, "careful"),
    "unconverged": (page(LASSO), 7, "ConvergenceWarning"),
    "included": (page('--8<-- "s.py:divide"'), 4, "(s.py:3): ZeroDivisionError"),
    "check": (page('--8<-- "s.py:check_order"'), 4, "false: two is less than one"),
    "empty-check": (page('--8<-- "s.py:check_nothing"'), 4, "asserts nothing"),
    "idle-check": (page('--8<-- "s.py:check_order"', "python"), 3, "would not run"),
    "in-module": (page("import helper\nhelper.fail()"), 5, "in helper.py:2"),
    "option": (page("1", 'python exce="on"'), 3, "did you mean exec?"),
    "unquoted": (page("1", "python exec=on"), 3, "straight quotes"),
    "curly": (page("1", "python exec=“on”"), 3, "straight quotes"),
    "language": (page("1", 'python3 exec="on"'), 3, "not python3"),
    "choice": (page("1", 'python exec="on" source="abvoe"'), 3, "did you mean above?"),
    "two-ticks": ('# Title\n\n``python exec="on"\n1\n``\n', 3, "a fence starts"),
    "unclosed": ('# Title\n\n```python exec="on"\n1\n', 3, "never closed"),
    "braces": (page("1", '{.python exce="on"}'), 3, "did you mean exec?"),
    "next-line": (page('exec="on"', "python"), 4, "first line"),
    "lines": (page("1", 'python hl_lines="1,2"'), 3, "takes numbers"),
    "in-thread": (page(THREAD), 5, "ZeroDivisionError"),
    "check-function": (page('--8<-- "s.py:check_never"'), 4, "no section marked"),
    "styler": (page("import pandas\npandas.DataFrame().style"), 5, "Styler"),
    "tex-heading": ("# The $x$ penalty\n", 1, "takes Unicode"),
    "braced-value": (page("x = 1") + "\n`={x}`\n", 7, "no expression"),
    "front-matter": ("---\ntitle: $x$\n---\n" + page("1 / 0"), 7, "ZeroDivisionError"),
    "no-file": (page('--8<-- "gone.py:divide"'), 4, "gone.py does not exist"),
    "no-section": (page('--8<-- "s.py:gone"'), 4, "no section"),
    "no-data": (page("open('data/gone.csv')"), 4, "FileNotFoundError"),
    "no-value": (page("x = 1") + "\n`=y:.1f`\n", 7, "inline value y"),
    "early-value": ("`=x`\n\n" + page("x = 1"), 1, "inline value x"),
    "expression": (page("x = 1") + "\n`=x + 1`\n", 7, "no expression"),
    "bad-format": (page("x = 'a'") + "\n`=x:.1f`\n", 7, "cannot format x"),
    "nan": (page("x = float('nan')") + "\n`=x`\n", 7, "x is NaN"),
    "other-page": (page("print(from_index)"), 4, "NameError"),
    "no-alt": (page(FIGURE), 3, "needs alt"),
    "tex": ("# Title\n\n$\\alhpa$\n", 3, "bad TeX"),
    "caught-check": (page(CAUGHT.format("assert 1 > 2, 'it wins'")), 5, "it wins"),
    "caught-call": (page(CAUGHT.format(ASSERT_EQUAL)), 5, "a check is false"),
    "caught-warning": (page(CAUGHT.format(WARN)), 5, "careful"),
    "worker-warning": (page(IN_WORKER.format(WARN)), 3, "careful"),
    "worker-check": (page(IN_WORKER.format(CAUGHT_IN_WORKER)), 7, "a check is false"),
    "module-check": (
        page("import helper\n" + CAUGHT.format("helper.verify(0)")),
        3,
        "helper.py:4",
    ),
    "mid-line": (page("print('Training', end='')\n" + CHILD), 3, "ZeroDivisionError"),
    "child-error": (page(CHILD), 3, "ZeroDivisionError"),
    "late-thread": (page(LATE_THREAD), 6, "ZeroDivisionError"),
    "silenced": (
        page("import logging\nlogging.disable()\n1 / 0"),
        3,
        "raised an error",
    ),
    "tuple": (page("assert (1 > 2, 'it wins')"), 4, "always true"),
    "empty-loop": (page('--8<-- "s.py:check_loop"'), 4, "check_loop asserts nothing"),
    "second-check": (page(TWO_CHECKS), 5, "check_loop asserts nothing"),
    "hidden-name": (page("x = 1") + page("x", SHOWN), 9, "uses x, which a hidden"),
    "hidden-change": (
        page("x = 1\ndef f(): return x", SHOWN) + page("x = 2") + page("f()", SHOWN),
        15,
        "uses x",
    ),
    "infinite": (page("x = 1e999") + "\n`=x:.1f`\n", 7, "x is inf"),
    "open-value": (page("x = 1") + "\nIt is `=x:.1f.\n", 7, "lacks its closing"),
    "wide-value": (page("x = 1") + "\n`＝x`\n", 7, "must be =, a name"),
    "value-in-title": ("---\ntitle: A `=x`\n---\n", 1, "no inline values"),
    "prose-include": ('# Title\n\n--8<-- "s.py:divide"\n', 3, "inside a fence"),
    "open-tex": ("# Title\n\n$$x\n\ntext\n", 3, "not closed"),
}


def snapshot(project):
    files = (path for path in (project.root / "site").rglob("*") if path.is_file())
    return {path: path.read_bytes() for path in files}


def test_every_broken_page_is_reported_with_its_line_and_cause(new_project, subtests):
    project = new_project()
    project.write("docs/index.md", page("from_index = 1"))
    assert project.build().returncode == 0
    last_good = snapshot(project)

    project.write("snippets/chapters/s.py", SCRIPT)
    project.write(
        "helper.py", "def fail():\n    raise ValueError\ndef verify(x):\n    assert x\n"
    )
    for name, (text, *_) in BROKEN.items():
        project.write(f"docs/{name}.md", text)
    project.write_lab("docs/lab.ipynb", ("code", "x = 0"), ("code", "y = 1\ny / x"))
    project.write_lab(
        "docs/warns.ipynb", ("code", "import warnings\nwarnings.warn('w')")
    )
    project.write_lab("docs/thread.ipynb", ("code", THREAD))
    project.write_lab("docs/magic.ipynb", ("code", "%%capture\n1 / 0"), ("code", "1"))
    project.write_lab("docs/idle.ipynb", ("code", "x = 1", {"tags": ["check"]}))
    build = project.build()

    assert build.returncode != 0
    assert "mkdocs_plugin" not in build.stdout
    assert re.search("thread.ipynb:cell 1.*ZeroDivisionError", build.stdout)
    assert re.search("magic.ipynb:cell 1.*ZeroDivisionError", build.stdout)
    assert re.search("idle.ipynb:cell 1.*asserts nothing", build.stdout)
    assert snapshot(project) == last_good
    for name, (_, line, cause) in BROKEN.items():
        with subtests.test(name):
            report = re.search(rf"^{name}\.md:(\d+).*(\n .*)*", build.stdout, re.M)
            assert report, build.stdout
            assert int(report[1]) == line and cause in report[0], report[0]
    assert "lab.ipynb:cell 2, line 2: ZeroDivisionError" in build.stdout
    assert "warns.ipynb:cell 1, line 2: UserWarning" in build.stdout


def test_a_check_that_no_page_includes_is_named(new_project):
    project = new_project()
    project.write("snippets/chapters/s.py", SCRIPT)
    project.write("docs/index.md", page('--8<-- "s.py:check_true"'))
    log = project.build().stdout
    assert "s.py:5: no page includes check_order" in log
    assert "check_true" not in log


@pytest.mark.parametrize(
    "files",
    [
        {"docs/new.md": "[A broken link](gone.md)"},
        {"docs/new.md": page("exit 3", 'bash exec="on"')},
        {"docs/new.md": "# A page", "docs/new": "stands where its folder must go"},
    ],
)
def test_a_build_that_fails_late_keeps_the_last_good_site(new_project, files):
    project = new_project()
    project.write("docs/index.md", page("1"))
    project.write("site/.git/HEAD", "MkDocs leaves hidden files alone")
    assert project.build().returncode == 0
    last_good = snapshot(project)
    assert project.root / "site/.git/HEAD" in last_good
    for name, text in files.items():
        project.write(name, text)
    assert (
        project.build("--strict" if "link" in str(files) else "--quiet").returncode != 0
    )
    assert snapshot(project) == last_good
    assert not list(project.root.glob(".site*"))


LOOPS = """import os, subprocess
child = subprocess.Popen(["sleep", "600"], start_new_session=True)
with open({!r}, "a") as file:
    print(os.getpid(), child.pid, file=file)
10**10**10"""


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_any_way_of_stopping_a_build_ends_its_processes(new_project, stop):
    project = new_project()
    project.write("pids", "")
    pids = project.root / "pids"
    project.write("docs/index.md", page(LOOPS.format(str(pids))))
    project.write_lab("docs/lab.ipynb", ("code", LOOPS.format(str(pids))))
    with project.start("build") as build:
        while not pids.read_text():
            assert build.poll() is None
            time.sleep(0.05)
        time.sleep(3)  # for the lab, if there is a core for it
        started = psutil.Process(build.pid).children(recursive=True)
        build.send_signal(stop)
        build.wait(30)
    assert int(pids.read_text().split()[1]) in {p.pid for p in started}
    deadline = time.monotonic() + 30
    while any(map(is_alive, started)) and time.monotonic() < deadline:
        time.sleep(0.05)
    assert not list(filter(is_alive, started))
    assert not (project.root / "site").exists()


def is_alive(process):
    with suppress(psutil.NoSuchProcess):
        return process.status() != psutil.STATUS_ZOMBIE
    return False


@pytest.mark.parametrize("flags", [["-q"], ["--strict"], ["--strict", "-q"]])
def test_no_flag_hides_a_failure(new_project, flags):
    project = new_project()
    project.write("docs/index.md", page("1 / 0"))
    build = project.build(*flags)
    assert build.returncode != 0
    assert "index.md:4: ZeroDivisionError" in build.stdout


def test_an_endless_loop_is_stopped_at_its_block(new_project):
    project = new_project(timeout=3)
    project.write("docs/index.md", page("x = 1") + page("while True: pass"))
    project.write_lab("docs/lab.ipynb", ("code", "while True: pass"))
    build = project.build()
    assert build.returncode != 0
    assert "index.md:8: still running after 3 seconds" in build.stdout
    assert "lab.ipynb:cell 1: still running after 3 seconds" in build.stdout


def test_checks_cannot_be_optimized_away(new_project, monkeypatch):
    project = new_project()
    project.write("docs/index.md", page("assert False"))
    monkeypatch.setenv("PYTHONOPTIMIZE", "1")
    build = project.build()
    assert build.returncode != 0 and "skip every check" in build.stdout
