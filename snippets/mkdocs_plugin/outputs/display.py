"""Show what a notebook would show. Libraries load only if the page has used them."""

import sys
from base64 import b64encode
from collections.abc import Callable
from types import SimpleNamespace
from typing import Any

from snippets.mkdocs_plugin.outputs.output import Output

BACKEND = f"module://{__package__}.backend"

_METHODS = {
    "text/markdown": "markdown",
    "text/html": "html",
    "image/svg+xml": "svg",
    "image/png": "png",
    "image/jpeg": "jpeg",
    "text/latex": "latex",
}

CLEAR = Output("text", "")  # in place of an output, it takes back the block's others

listeners: list[Callable[[Output], None]] = []


def show(value: Any) -> Output | None:
    """Show the value of a block's last expression."""
    output = None if value is None else render(value)
    if output:
        _emit(output)
    return output


def show_all(*values: Any, raw: bool = False, display_id: Any = None, **_: Any) -> Any:
    """Stand in for a notebook's `display`. An update shows as one more output."""
    for value in values:
        (show_bundle if raw else show)(value)
    return SimpleNamespace(update=show_all, display=show_all) if display_id else None


def clear(wait: bool = False) -> None:
    """Stand in for a notebook's `clear_output`."""
    _emit(CLEAR)


def show_bundle(data: dict[str, Any]) -> None:
    """Show the richest of the forms that a notebook's output comes in."""
    if output := _from_bundle(data.get):
        _emit(output)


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
    if _is_a(value, "matplotlib.figure", "Figure"):
        from snippets.mkdocs_plugin.outputs.figures import draw

        if (
            value.canvas.manager is not None
        ):  # or it would show again with the open ones
            sys.modules["matplotlib.pyplot"].close(value)
        return draw(value)
    first = value[0] if isinstance(value, list) and value else value
    if _is_a(first, "matplotlib.artist", "Artist"):
        return None

    if hasattr(type(value), "_ipython_display_"):
        return value._ipython_display_()

    def call(method: str) -> Any:
        # An estimator's diagram would bring its own styles and scripts.
        if hasattr(type(value), method) and not hasattr(value, "get_params"):
            content = getattr(value, method)()
            return content[0] if isinstance(content, tuple) else content
        return None

    bundle = call("_repr_mimebundle_") or {}

    def form(mime: str) -> Any:
        if mime in bundle:
            return bundle[mime]
        return call(f"_repr_{_METHODS[mime]}_") if mime in _METHODS else repr(value)

    return _from_bundle(form)


def _from_bundle(form: Callable[[str], Any]) -> Output | None:
    for mime in (*_METHODS, "text/plain"):
        if (content := form(mime)) is None:
            continue
        if mime.startswith("image/"):
            if isinstance(content, bytes) or mime == "image/svg+xml":
                data = content if isinstance(content, bytes) else content.encode()
                content = b64encode(data).decode()
            return Output("figure", f'<img alt="" src="data:{mime};base64,{content}">')
        if mime == "text/latex":
            from math_core import LatexToMathML

            tex = content.strip().strip("$")
            return Output(
                "html", LatexToMathML().convert_with_local_state(tex, displaystyle=True)
            )
        if mime == "text/plain":
            return Output("text", content + "\n")
        return Output("html" if mime == "text/html" else "markdown", content)
    return None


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
