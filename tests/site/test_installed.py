"""What a reader downloads works away from the checkout."""

import json
import os
import subprocess
import sys
import tarfile
from pathlib import Path
from zipfile import ZipFile

ROOT = Path(__file__).parents[2]


def run(*arguments, cwd, path=""):
    done = subprocess.run(
        [sys.executable, *arguments],
        cwd=cwd,
        env=os.environ | {"PYTHONPATH": str(path), "MPLBACKEND": "svg"},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr
    return done.stdout


def test_the_sdist_holds_the_book_and_its_wheel_holds_the_library(tmp_path):
    run("-m", "build", "--no-isolation", "--outdir", tmp_path, ROOT, cwd=tmp_path)
    with tarfile.open(next(tmp_path.glob("*.tar.gz"))) as sdist:
        in_sdist = {name.partition("/")[2] for name in sdist.getnames()}
    with ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        in_wheel = {
            name.replace("snippets/data/", "data/") for name in wheel.namelist()
        }

    def files(*folders):
        paths = (path for folder in folders for path in (ROOT / folder).rglob("*.*"))
        names = {path.relative_to(ROOT).as_posix() for path in paths}
        return {
            name for name in names if "__pycache__" not in name and "/." not in name
        }

    assert files("snippets", "data") <= in_wheel
    assert files("snippets", "data", "docs") | {"mkdocs.yml"} <= in_sdist


def test_the_sites_package_runs_the_sites_downloads(site_dir, tmp_path):
    site, target = site_dir, tmp_path / "installed"
    options = ["--no-deps", "--no-index", "--no-build-isolation", "--target", target]
    archive = site / "regularization-by-example.zip"
    run("-m", "pip", "install", *options, archive, cwd=tmp_path)

    where = "from snippets.datasets import table_path; print(table_path('ames'))"
    assert run("-c", where, cwd=tmp_path, path=target).startswith(str(target))
    assert (target / "snippets/mkdocs_plugin/host/assets/examples.css").is_file()
    run("-m", "snippets.chapters.geometry", cwd=tmp_path, path=target)
    assert run(site / "ridge/ridge.py", cwd=tmp_path, path=target)
    cells = json.loads((site / "zh/solvers/solvers.ipynb").read_bytes())["cells"]
    code = "\n".join(cell["source"] for cell in cells if cell["cell_type"] == "code")
    run("-c", code, cwd=tmp_path, path=target)
