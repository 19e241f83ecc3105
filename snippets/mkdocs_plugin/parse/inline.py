"""Find the inline values and the formulas in prose."""

import re
from collections.abc import Callable, Iterator

from snippets.mkdocs_plugin.parse.document import Formula, PageError, Piece, Value

Locator = Callable[[int], str]  # from a line's index to its place in a message

_HEADING_OR_IMAGE = re.compile(r"\s*#{1,6} .*|.*!\[[^\]]*")
_VALUE_START = r"\s*[=＝]\s*[\w({]"
VALUE = re.compile(rf"(?<!`)`(?={_VALUE_START})([^`]*)(`?)")
_IN_PARAGRAPH = r"(?:(?!\n\s*\n).)"
_INLINE = re.compile(
    rf"""\\(?P<escaped>[\\$`])
    | <(?P<tag>code|pre|script|style)\b.*?</(?P=tag)>
    | \]\([^)\s]*\)
    | (?P<value>(?<!`)`(?={_VALUE_START})[^`\n]*`?)
    | (?<!`)(?P<ticks>`+)(?!`){_IN_PARAGRAPH}+?(?<!`)(?P=ticks)(?!`)
    | \$\$(?P<display>{_IN_PARAGRAPH}+?)\$\$
    | (?P<unclosed>\$\$)
    | \$(?P<inline>(?![\s)])(?:`=[^`\n]*`|(?![$`]|<code|\]\(http){_IN_PARAGRAPH})+)
      (?<![\s\\(])\$(?![\dA-Z])
    """,
    re.VERBOSE | re.DOTALL,
)


def split_prose(text: str, locate: Locator) -> Iterator[Piece]:
    """Yield the plain text, the values and the formulas in turn."""
    done = position = 0
    while match := _INLINE.search(text, position):
        position = match.end()
        where = locate(text.count("\n", 0, match.start()))
        before = text[text.rfind("\n", 0, match.start()) + 1 : match.start()]
        piece: Piece
        if match["unclosed"]:
            raise PageError(
                where, r"this $$ is not closed in its paragraph; \$ is a dollar"
            )
        if "|" in before and " | " in (match["inline"] or ""):
            position = match.start() + 1  # two dollars in different cells of a table
            continue
        if tex := match["display"] or match["inline"]:
            if _HEADING_OR_IMAGE.fullmatch(before):
                raise PageError(where, "a heading or alt text takes Unicode, not TeX")
            tex = re.sub(r"\n *(?:> ?)+", "\n", tex)  # the margin of a quotation
            piece = Formula(where, tex, bool(match["display"]), find_values(tex, where))
        elif match["value"]:
            (piece,) = find_values(match[0], where)
        elif match["escaped"] == "$":
            piece = "&#36;"
        else:
            continue
        yield text[done : match.start()]
        yield piece
        done = position
    yield text[done:]


def find_values(text: str, where: str) -> tuple[Value, ...]:
    """Return the values in a piece of text, refusing whatever only looks like one."""
    values = []
    for code, closing in VALUE.findall(text):
        name, _, format_ = code.removeprefix("=").partition(":")
        if not closing:
            raise PageError(where, f"the inline value `{code} lacks its closing `")
        if not name.isidentifier():
            cause = (
                f"`{code}` must be =, a name and a format, with no expression or space"
            )
            raise PageError(where, f"{cause}. Double backticks show it as it is")
        values.append(Value(where, name, format_))
    return tuple(values)


def fill_values(text: str, texts: list[str]) -> str:
    """Put the texts in place of the values, in order."""
    remaining = iter(texts)
    return VALUE.sub(lambda _: next(remaining), text)
