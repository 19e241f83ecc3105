"""A chapter's shown blocks, run without the hidden ones, give the page's numbers."""

import subprocess
import sys
from pathlib import Path


def test_shown_code_gives_the_pages_tables_figures_and_values(site_dir):
    # The runner changes the environment, so it gets a process of its own.
    script = Path(__file__).with_name("paste.py")
    output = subprocess.check_output([sys.executable, script, site_dir], text=True)
    *differences, count = output.splitlines()
    assert differences == []
    assert int(count.split()[0]) > 20
