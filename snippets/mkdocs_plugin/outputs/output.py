"""The form in which every result reaches a page."""

from dataclasses import dataclass
from typing import Any, Literal


@dataclass(frozen=True)
class Output:
    """One thing that a block showed. `content` is HTML, unless text or Markdown."""

    kind: Literal["text", "table", "figure", "chart", "html", "markdown"]
    content: str
    spec: dict[str, Any] | None = None  # a chart's Vega-Lite specification
