"""From the text of a message to the tree. The Markdown parser is imported on first use."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal

from chatbinder.markup.characters import clean
from chatbinder.markup.prompt import read_prompt, typed_paragraphs
from chatbinder.markup.tree import Block
from chatbinder.model import Notice, Source

__all__ = ["Cut", "clean", "cut_blocks", "parse_answer", "parse_prompt"]


@dataclass(slots=True)
class Cut:
    """A block that spans text.split("\\n")[start:end]. `nested` is whether a list, quote or note holds it."""

    kind: Literal["code", "table", "quote"]
    start: int
    end: int
    nested: bool
    # Of code: its content, with no final newline.
    text: str = ""
    language: str = ""
    # Of a table: the Markdown of each cell, header first. All rows are equally long.
    rows: list[list[str]] = field(default_factory=list)


def parse_answer(
    text: str, sources: Sequence[Source], notices: list[Notice], lines: dict[int, int] | None = None
) -> list[Block]:
    """Markdown, in which "[n]" cites sources[n - 1].

    `lines` is told, by each top-level block's identity, the line at which its source starts.
    """
    from chatbinder.markup.markdown.assembly import read_markdown
    from chatbinder.markup.markdown.blocks import TooDeepError

    text = clean(text)
    try:
        return read_markdown(text, sources, lines)
    except TooDeepError:
        notices.append(Notice("too_deep"))
        return typed_paragraphs(text)


def parse_prompt(text: str) -> list[Block]:
    return read_prompt(clean(text))


def cut_blocks(text: str) -> list[Cut]:
    """The code, tables and quotes of Markdown whose lines end in LF, at any depth, in the order they start.

    Inline content is not parsed. Text that is nested too deeply has none.
    """
    from chatbinder.markup.markdown.assembly import language_of
    from chatbinder.markup.markdown.blocks import TooDeepError, read_blocks

    try:
        tokens = read_blocks(text)
    except TooDeepError:
        return []
    cuts = []
    for token in tokens:
        start, end = token.map or (0, 0)
        nested = token.level > 0
        if token.type in ("fence", "code_block"):
            cuts.append(Cut("code", start, end, nested, token.content.removesuffix("\n"), language_of(token)))
        elif token.type == "table":
            cuts.append(Cut("table", start, end, nested, rows=token.meta["rows"]))
        elif token.type == "blockquote_open":
            cuts.append(Cut("quote", start, end, nested))
    return cuts
