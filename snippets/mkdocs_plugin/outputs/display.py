"""Show what a notebook would show. Libraries load only if the page has used them."""

import sys
from collections.abc import Callable
from typing import Any

from snippets.mkdocs_plugin.outputs.output import Output

BACKEND = f"module://{__package__}.backend"

listeners: list[Callable[[Output], None]] = []


def show(value: Any) -> Output | None:
    """Show the value of a block's last expression."""
    output = None if value is None else render(value)
    if output:
        _emit(output)
    return output


def render(value: Any) -> Output | None:
    """Render a value, or return None for parts of a figure, which shows by itself."""
    if _is_a(value, "pandas", "DataFrame") or _is_a(value, "pandas", "Series"):
        from snippets.mkdocs_plugin.outputs.tables import table_html

        return Output("table", table_html(value))
    if _is_a(value, "pandas.io.formats.style", "Styler"):
        raise TypeError("a Styler would publish its cells as HTML; show the DataFrame")
    if _is_a(value, "altair", "TopLevelMixin"):
        from snippets.mkdocs_plugin.outputs.charts import draw_chart

        spec = value.to_dict()
        return Output("chart", draw_chart(spec), spec)
    if _is_a(value, "matplotlib.figure", "Figure") and value.canvas.manager is None:
        from snippets.mkdocs_plugin.outputs.figures import draw

        return draw(value)
    first = value[0] if isinstance(value, list) and value else value
    if _is_a(first, "matplotlib.artist", "Artist"):
        return None
    if hasattr(type(value), "_repr_markdown_"):
        return Output("markdown", value._repr_markdown_())
    # An estimator's diagram would bring its own styles and scripts.
    if hasattr(type(value), "_repr_html_") and not hasattr(value, "get_params"):
        return Output("html", value._repr_html_())
    return Output("text", repr(value) + "\n")


def show_open_figures() -> None:
    """Show and close pyplot's figures."""
    pyplot = sys.modules.get("matplotlib.pyplot")
    if pyplot is None:
        return
    from snippets.mkdocs_plugin.outputs.figures import draw

    for number in pyplot.get_fignums():
        figure = pyplot.figure(number)
        pyplot.close(figure)
        _emit(draw(figure))


def _emit(output: Output) -> None:
    for listener in listeners:
        listener(output)


def _is_a(value: object, module: str, name: str) -> bool:
    return module in sys.modules and isinstance(
        value, getattr(sys.modules[module], name)
    )
