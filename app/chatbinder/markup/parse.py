"""From the text of a message to the tree. The parsers are imported on first use."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from chatbinder.markup.characters import clean
from chatbinder.model import Notice, Source

if TYPE_CHECKING:
    from markdown_it.token import Token

    from chatbinder.markup.tree import Block


def parse_answer(
    text: str, sources: Sequence[Source], notices: list[Notice], lines: dict[int, int] | None = None
) -> "list[Block]":
    """Markdown, in which "[n]" cites sources[n - 1].

    `lines` is told, by each top-level block's identity, the line at which its source starts.
    """
    from chatbinder.markup.markdown.assembly import Assembler
    from chatbinder.markup.markdown.blocks import TooDeepError

    text = clean(text)
    try:
        return Assembler(text, sources).document(lines)
    except TooDeepError:
        from chatbinder.markup.prompt import typed_paragraphs

        notices.append(Notice("too_deep"))
        return typed_paragraphs(text)


def block_tokens(text: str) -> "list[Token]":
    """Of Markdown whose lines end in LF. Inline content is not read. What nests too deeply has none."""
    from chatbinder.markup.markdown.blocks import TooDeepError, read_blocks

    try:
        return read_blocks(text) if text else []
    except TooDeepError:
        return []
