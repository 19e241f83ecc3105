"""Read a fence's first line strictly, since markdown-exec skips what it cannot read."""

import re
from difflib import get_close_matches

from snippets.mkdocs_plugin.parse.document import PageError

_OPTION = re.compile(r'\s*([\w-]+)="([^"]*)"')
_CLASSES = re.compile(r"\{( *[.#][\w-]+)+ *\}")  # SuperFences' attribute list
_LINE_NUMBERS = re.compile(r"\d+(-\d+)?( +\d+(-\d+)?)*")
_ON, _OFF = ("on", "yes", "true", "1"), ("off", "no", "false", "0")
_CHOICES = {
    "exec": _ON + _OFF,
    "source": ("above", "below", "block", "tabbed-left", "tabbed-right"),
    "alt": (),
    "title": (),
    "tabs": (),
    "linenums": (),
    "hl_lines": (),
}


def read_header(header: str, where: str) -> tuple[str, bool, dict[str, str]]:
    """Return a fence's language, whether it runs, and its other options."""
    header = header.strip()
    if _CLASSES.fullmatch(header):
        return header, False, {}
    language, _, rest = header.partition(" ")
    if "=" in language or "{" in language or "exec" in language:
        raise PageError(where, 'start the fence like ```python exec="on"')
    if unread := _OPTION.sub("", rest).strip():
        raise PageError(
            where,
            f'cannot read {unread}: write options as name="value", in straight quotes',
        )
    options = dict(_OPTION.findall(rest))
    for name, value in options.items():
        if name not in _CHOICES:
            raise PageError(where, f"unknown option {name}; {_hint(name, [*_CHOICES])}")
        if _CHOICES[name] and value not in _CHOICES[name]:
            hint = _hint(value, [*_CHOICES[name]])
            raise PageError(where, f'unknown value {name}="{value}"; {hint}')
        if name in ("linenums", "hl_lines") and not _LINE_NUMBERS.fullmatch(value):
            raise PageError(where, f"{name} takes numbers, with spaces between them")

    if "exec" not in options and options.keys() & {"source", "alt"}:
        raise PageError(where, 'the block would not run: add exec="on"')
    runs = options.pop("exec", "off") in _ON
    if runs and language not in ("python", "py"):
        raise PageError(where, f"only python blocks run, not {language}")
    return language, runs, options


def _hint(word: str, choices: list[str]) -> str:
    close = get_close_matches(word, choices, n=1)
    return f"did you mean {close[0]}?" if close else f"use one of {', '.join(choices)}"
