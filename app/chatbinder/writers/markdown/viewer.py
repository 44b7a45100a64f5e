"""Markdown as other programs read it, for what a line-by-line look cannot be sure of."""

from collections.abc import Iterator
from functools import cache

from markdown_it import MarkdownIt
from markdown_it.token import Token

from chatbinder.writers.markdown.inert import HONOURED_TAG, is_local_picture, is_safe

_SENTINEL = "# next"


def sealed(text: str) -> str:
    """`text`, with its last fence mended if need be. Empty if it would still be live or hide the rest."""
    return next(filter(_is_sealed, _endings(text)), "")


def _endings(text: str) -> Iterator[str]:
    yield text
    body, _, last = text.rpartition("\n")
    marks = last.strip()
    if marks and not marks.strip("`~"):
        # The parser takes the last fence for an opener.
        yield body
    for marks in ("`" * 3, "~" * 3):
        yield f"{text}\n{marks}"


@cache
def viewer(has_tables: bool = False) -> MarkdownIt:
    parser = MarkdownIt("commonmark").enable(["table"] * has_tables)
    # Not every viewer refuses an unsafe address, so each is taken as written.
    parser.validateLink = lambda url: True  # type: ignore[method-assign]
    parser.normalizeLink = lambda url: url  # type: ignore[method-assign]
    return parser


def _is_sealed(text: str) -> bool:
    """Whether real parsers find nothing live in it, and see a heading that comes after it."""
    for has_tables in {False, "|" in text}:
        tokens = viewer(has_tables).parse(f"{text}\n\n{_SENTINEL}")
        inlines = [child for token in tokens for child in token.children or ()]
        if tokens[-1].type != "heading_close" or any(map(_is_live, [*tokens, *inlines])):
            return False
    return True


def _is_live(token: Token) -> bool:
    match token.type:
        case "html_inline":
            return not HONOURED_TAG.fullmatch(token.content)
        case "image":
            return not is_local_picture(str(token.attrs["src"]))
        case "link_open":
            return not is_safe(str(token.attrs["href"]))
    return token.type == "html_block"
