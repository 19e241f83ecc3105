"""Run by the fork server alone, to do once what each page would do again."""

import atexit
import gc
import os
import sys
from contextlib import suppress
from importlib import import_module

gc.disable()  # importing makes many objects and next to no garbage
for name in os.environ.pop("EXAMPLES_PRELOAD").split():
    with suppress(Exception):  # the page that imports it will report the fault
        import_module(name)

if pyplot := sys.modules.get("matplotlib.pyplot"):
    from snippets.mkdocs_plugin.outputs.display import show_open_figures

    pyplot.subplots(layout="constrained")[1].semilogx([1, 2])
    show_open_figures()  # finds the fonts

gc.freeze()  # or each page's collections would copy the memory that pages share
gc.set_threshold(50_000)
gc.enable()
atexit.register(os._exit, 0)  # unloading the libraries would hold up the build's end
