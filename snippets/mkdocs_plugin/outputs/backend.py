"""A matplotlib backend whose `plt.show()` hands figures to the page."""

from matplotlib.backend_bases import FigureManagerBase
from matplotlib.backends.backend_svg import FigureCanvasSVG

from snippets.mkdocs_plugin.outputs import display


class FigureManager(FigureManagerBase):
    @classmethod
    def pyplot_show(cls, *, block: bool | None = None) -> None:
        display.show_open_figures()


class FigureCanvas(FigureCanvasSVG):
    manager_class = FigureManager
