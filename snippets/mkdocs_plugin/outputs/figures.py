"""Draw a matplotlib figure as SVG whose text stays text."""

import re
from html import unescape
from io import StringIO
from itertools import count
from typing import Any

import matplotlib as mpl
from matplotlib.axis import Axis
from matplotlib.backends.backend_svg import FigureCanvasSVG
from matplotlib.figure import Figure
from matplotlib.text import Text
from matplotlib.textpath import text_to_path
from matplotlib.ticker import LogFormatterMathtext

from snippets.mkdocs_plugin.outputs.output import Output
from snippets.mkdocs_plugin.outputs.svg import tidy

_SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")
_LOOSE_LINE = re.compile(r'<text( style="[^"]*" transform="translate[^"]*")>([^<]*)<')
_ANCHORS = {"left": ("start", 0), "center": ("middle", 0.5), "right": ("end", 1)}
_figure_numbers = count()


class _PlainLogFormatter(LogFormatterMathtext):
    """Log ticks as real text: mathtext is slow, and comes out as loose glyphs."""

    def __call__(self, x: float, pos: int | None = None) -> str:
        if not super().__call__(x, pos):
            return ""
        axis: Any = self.axis
        low, high = sorted(axis.get_view_interval())
        if x == 0 or (low > 1e-4 and high < 1e5):
            return f"{x:,g}".replace("-", "−")
        mantissa, exponent = f"{x:.1e}".split("e")
        factor = {"1.0": "", "-1.0": "−"}.get(mantissa, f"{float(mantissa):g}×")
        return f"{factor}10{str(int(exponent)).translate(_SUPERSCRIPTS)}"


def draw(figure: Figure) -> Output:
    """Render a figure with real text, and with ids that no other figure has."""
    for axes in figure.axes:
        _use_plain_ticks(axes.xaxis)
        _use_plain_ticks(axes.yaxis)
    figure.patch.set_visible(False)
    salt = f"figure {next(_figure_numbers)}"
    svg = StringIO()
    with mpl.rc_context({"svg.fonttype": "none", "svg.hashsalt": salt}):
        # Unlike savefig, which draws once more to lay out, this draws only once.
        FigureCanvasSVG(figure).print_svg(svg, metadata={"Date": None})
    return Output("figure", tidy(_anchor_lines(svg.getvalue(), figure)))


def _anchor_lines(svg: str, figure: Figure) -> str:
    """Keep a label's lines centred, or flush right, in any font and language.

    matplotlib places each line of a label that has several by its left end.
    """
    if not _LOOSE_LINE.search(svg):
        return svg
    labels = [text for text in figure.findobj(Text) if "\n" in text.get_text()]
    owners = {line: text for text in labels for line in text.get_text().split("\n")}

    def anchor(match: re.Match[str]) -> str:
        line = unescape(match[2])
        if line not in owners:
            return match[0]
        name, share = _ANCHORS[owners[line].get_horizontalalignment()]
        font = owners[line].get_fontproperties()
        width, *_ = text_to_path.get_text_width_height_descent(line, font, False)
        return f'<text text-anchor="{name}" x="{share * width}"{match[1]}>{match[2]}<'

    return _LOOSE_LINE.sub(anchor, svg)


def _use_plain_ticks(axis: Axis) -> None:
    if isinstance(axis.get_major_formatter(), LogFormatterMathtext):
        axis.set_major_formatter(_PlainLogFormatter())
    if isinstance(axis.get_minor_formatter(), LogFormatterMathtext):
        axis.set_minor_formatter(_PlainLogFormatter(labelOnlyBase=False))
