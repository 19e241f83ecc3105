"""A block means the same in a chapter and in a lab, and what is not ours is left."""

import json
import subprocess
import sys

import pytest

# name: (the blocks, the text that each piece of output holds)
CASES = {
    "main": (["import __main__\nx = 7\n__name__, __main__.x"], ["('__main__', 7)"]),
    "pickle": (
        ["import pickle\nclass A: n = 8", "pickle.loads(pickle.dumps(A())).n"],
        ["8"],
    ),
    "future": (
        ["from __future__ import annotations", "def g(x: Later): return 9\ng(0)"],
        ["9"],
    ),
    "source": (
        ["import inspect\ndef h(): return 1", "inspect.getsource(h)[:7]"],
        ["'def h()'"],
    ),
    "streams": (
        [
            "import logging, sys\nlogging.basicConfig(level=20, format='%(message)s')",
            "print('a')\nlogging.info('b')\nprint('c', file=sys.stderr)",
        ],
        ["a\nb\nc"],
    ),
    "descriptors": (
        ["import ctypes, os\nos.system('echo a')\nctypes.CDLL(None).puts(b'b');"],
        ["a\nb"],
    ),
    "progress": ([r"print('\x1b[1m10%\x1b[0m\r100%')"], ["100%"]),
    "workers": (
        [
            "from joblib import Parallel, delayed\n"
            "def say(k):\n    assert k\n    print('w')",
            "Parallel(2)(delayed(say)(1) for _ in 'a');",
            "from multiprocessing import Pool\n"
            "with Pool(1) as pool:\n    pool.map(say, [1])",
        ],
        ["w", "w"],
    ),
    "expected": (
        [
            "import warnings\nwith warnings.catch_warnings(record=True) as seen:\n"
            "    warnings.warn('expected')\nlen(seen)"
        ],
        ["1"],
    ),
    "display": (
        [
            "from IPython.display import HTML, display\n"
            "display(1, HTML('<i>two</i>'))\n3"
        ],
        ["1", "two", "3"],
    ),
    "last value": (["6", "_ + 1"], ["6", "7"]),
    "cleared": (
        [
            "from IPython.display import Math, clear_output",
            "print(1)\nclear_output()\n2",
        ],
        ["2"],
    ),
    "doctest": (["import doctest\ndoctest.testmod().failed"], ["0"]),
    "forked": (
        ["def talk(k): display(k)\nprint(0)\nwith Pool(1) as p:\n    p.map(talk, [1])"],
        ["0\n1"],
    ),
    "own print": (["say = print\ndef print(x): say('own', x)", "print(1)"], ["own 1"]),
}
BLOCKS = [block for blocks, _ in CASES.values() for block in blocks]
VALUES = "It is `=x:.1f`, so $R^2 = `=x:.0%`$ and $2^`=x:.1f`$."

FOREIGN = """
    ```python exec="on" session="s"
    word = "**bold**"
    ```

    ```python exec="on" session="s" html="true"
    print(f"<b>{word}</b>")
    ```

    ```bash exec="on"
    echo "from $((6 * 7)) bash"
    ```

    ```{ .python title="a title" }
    cost = "$1 or $2"
    ```

    --8<-- "notice.md"

    Set $HOME/$USER, <code>$a/$b</code> or [this](https://example.org/?$a=1&$b=2).

        echo $c/$d

    | Price ($) | Tax ($) | $|w|$ |
    |---|---|---|
    | 1$ | 2$ | 3 |
"""
SCRIPT = """
    # --8<-- [start:fit]
    import pandas as pd
    alpha = 1
    pd.DataFrame([range(40)]).add_prefix("column ")
    # --8<-- [end:fit]
    # --8<-- [start:measure_fit]
    inverse = 1 / alpha
    # --8<-- [end:measure_fit]
    # --8<-- [start:check_fit]
    double = 2 * alpha
    for _ in range(3):
        assert alpha == 1
    if alpha > 5:
        assert False
    # --8<-- [end:check_fit]
    # --8<-- [start:check_by_helper]
    import helper
    helper.verify(alpha)
    # --8<-- [end:check_by_helper]
"""
INDEX = """
    ```python exec="on" source="above"
    --8<-- "s.py:fit"
    ```

    ```python exec="on"
    --8<-- "s.py:measure_fit"
    ```

    ```python exec="on"
    --8<-- "s.py:check_fit"
    --8<-- "s.py:check_by_helper"
    ```

    ```python exec="on" alt="It ends at `=inverse:.2f`."
    import matplotlib.pyplot as plt
    plt.plot([0, double])
    assert alpha == 1
    ```
"""


@pytest.fixture(scope="module")
def project(new_project):
    project = new_project()
    config = json.loads((project.root / "mkdocs.yml").read_text())
    config["markdown_extensions"] = ["pymdownx.snippets"]
    project.write("mkdocs.yml", json.dumps(config))
    fences = [f'```python exec="on" source="above"\n{block}\n```' for block in BLOCKS]
    project.write("docs/chapter.md", "\n\n".join([*fences, VALUES]))
    cells = [("code", block) for block in BLOCKS]
    magics = "%matplotlib inline\n!echo shell\n"
    magics += "import matplotlib.pyplot as plt\nplt.plot([1]);"
    project.write_lab("docs/lab.ipynb", *cells, ("markdown", VALUES))
    project.write_lab("docs/magics.ipynb", ("code", magics, {"alt": "A dot."}))
    project.write("docs/foreign.md", FOREIGN)
    project.write("notice.md", "An included notice")
    project.write("helper.py", "def verify(x):\n    assert x == 1")
    project.write("s.py", SCRIPT)
    project.write("docs/index.md", INDEX)
    project.write("docs/index.py", "the author's own")
    build = project.build("--strict")
    assert build.returncode == 0, build.stdout
    return project


@pytest.mark.parametrize("name", ["chapter", "lab"])
def test_outputs_values_and_checks_are_the_same(project, name):
    page = project.built(name)
    shown = [output.text for output in page.select(".printed, .result-html")]
    assert shown == [text for _, texts in CASES.values() for text in texts]
    assert page.select("math")[1].msup.text == "27.0"
    assert "It is 7.0" in page.text and page.math.text == "R2=700%"
    assert page.select_one("[data-checks]")["data-checks"] == "1"


def test_a_lab_may_use_magics(project):
    page = project.built("magics")
    assert (
        page.select_one(".printed").text == "shell" and len(page.select(".plot")) == 1
    )


def test_what_is_not_ours_is_left_alone(project):
    page = project.built("foreign")
    assert page.b.text == "**bold**"
    for text in (
        "from 42 bash",
        "a title",
        '"$1 or $2"',
        "included notice",
        "Tax ($)",
        "$c/$d",
    ):
        assert text in page.text
    assert len(page.select("math")) == 1 and len(page.select("td")) == 3


def test_only_checks_that_ran_are_counted_and_alt_text_has_its_value(project):
    page = project.built("")
    assert page.select_one("[data-checks]")["data-checks"] == "3"
    assert page.select_one(".plot")["aria-label"] == "It ends at 1.00."


def test_a_download_survives_a_new_alpha_and_prints_whole_tables(project):
    site = project.root / "site"
    assert (site / "index.py").read_text() == "the author's own"
    script = (site / project.built("").select_one("a[download]")["href"]).read_text()
    assert "assert" not in script + (site / "index.ipynb").read_text()
    printed = subprocess.check_output(
        [sys.executable, "-c", script.replace("alpha = 1", "alpha = 0")],
        env={"MPLBACKEND": "agg", "HOME": str(project.root)},
        text=True,
    )
    assert "column 20" in printed
