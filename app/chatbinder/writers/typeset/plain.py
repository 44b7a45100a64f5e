"""What stands in for a piece that Typst refused: its bare words, or a picture's description."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import count

from chatbinder.locales import Labels
from chatbinder.markup import tree
from chatbinder.model import Notice
from chatbinder.writers.shared.wording import described
from chatbinder.writers.typeset.blocks import BAR_INDENT, BlockWriter, Place, flattened
from chatbinder.writers.typeset.pieces import Piece

_QUOTED_CHARACTERS = 60


def as_plain(piece: Piece, room: float, labels: Labels) -> tuple[Piece, Notice]:
    block: tree.Block
    if isinstance(piece.block, tree.Picture):
        block = tree.Note([tree.Run(described(piece.block.alt, labels))])
        notice = Notice("bad_picture", piece.block.alt)
    else:
        lines = [line for text in _words(piece.block) for line in text.split("\n")]
        nodes: list[tree.Inline] = [node for line in lines for node in (tree.Break(), tree.Run(line))]
        block = tree.Paragraph(nodes[1:])
        notice = Notice("plain_fallback", " ".join(lines)[:_QUOTED_CHARACTERS])
    source = BlockWriter([], count()).write(block, Place(room - BAR_INDENT, rtl=labels.rtl))
    return replace(piece, source=source, block=None, pictures={}), notice


def _words(block: tree.Block | None) -> Iterator[str]:
    children: list[tree.Block] = []
    match block:
        case tree.Paragraph() | tree.Heading() | tree.Note():
            yield tree.plain_text(block.children)
            children = list(_notes(block.children))
            if isinstance(block, tree.Note) and block.entries:
                children.append(block.entries)
        case tree.CodeBlock():
            yield block.text
        case tree.MathBlock():
            yield block.tex
        case tree.Picture():
            yield f"[{block.alt}]"
        case tree.Table():
            rows = [block.header, *block.rows]
            yield from (" | ".join(map(tree.plain_text, row)) for row in rows)
            children = [note for row in rows for cell in row for note in _notes(cell)]
        case tree.List():
            children = flattened(block)
        case tree.Panel():
            yield block.title
            children = block.children
        case tree.Quote():
            children = block.children
    for child in children:
        yield from _words(child)


def _notes(inlines: list[tree.Inline]) -> Iterator[tree.Block]:
    for node in inlines:
        if isinstance(node, tree.Footnote):
            yield from node.children
        elif isinstance(node, tree.Styled | tree.Link):
            yield from _notes(node.children)
