"""Turn a matplotlib figure into small inline SVG that follows the site's theme."""

import re

_COLOUR = re.compile(r"(?<![&\w])(?<!url\()(?<!, )#([0-9a-fA-F]{6})\b")
_BOILERPLATE = re.compile(
    r"<metadata>.*?</metadata>|<defs>\s*<style.*?</defs>|<!--.*?-->"
    r'|(?<=<g) id="[^"]*"| xmlns(?::\w+)?="[^"]*"| version="1.1"'
    r'|font-family: [^;"]*;? ?| transform="rotate\(-0 [^"]*"',
    re.DOTALL,
)
_SPARE_DIGITS = re.compile(r"(\d\.\d\d)\d+")
_POSITION = re.compile(r' (?:d|x|y|width|height)="[^"]*"')
_SIZE = re.compile(r'<svg width="([\d.]+)pt" height="[^"]*"')


def themed(text: str) -> str:
    """Let a stylesheet replace each hex colour, which stays as the default."""
    return _COLOUR.sub(lambda m: f"var(--c-{m[1].lower()}, {m[0]})", text)


def tidy(svg: str) -> str:
    """Drop what a page does not need, and what would clash with its other figures."""
    svg = _BOILERPLATE.sub("", svg[svg.index("<svg") :])
    svg = re.sub(r"<[^>]+>", lambda tag: _tidy_tag(tag[0]), svg)
    svg = re.sub(r">\s+<", "><", svg).strip()
    return _SIZE.sub(r'<svg style="--width: \1"', svg, count=1)


def _tidy_tag(tag: str) -> str:
    tag = _POSITION.sub(lambda m: _SPARE_DIGITS.sub(r"\1", m[0]), " ".join(tag.split()))
    tag = tag.replace("xlink:href", "href")
    return themed(tag) if "style=" in tag else tag
