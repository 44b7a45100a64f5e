"""A sheet as a flat run of pieces of Typst source, any stretch of which makes a document.

That is what lets a long conversation be divided into volumes, and a block that Typst refuses be found and
replaced without losing its neighbours.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import count

from chatbinder.markup.direction import is_rtl
from chatbinder.markup.tree import (
    Block,
    Break,
    CodeBlock,
    Footnote,
    Heading,
    Inline,
    Link,
    List,
    MathBlock,
    Note,
    Panel,
    Paragraph,
    Picture,
    Quote,
    Run,
    Styled,
    Table,
    plain_text,
)
from chatbinder.model import Notice
from chatbinder.writers.shared import design
from chatbinder.writers.shared.han import region_of
from chatbinder.writers.shared.sheet import Section, Sheet
from chatbinder.writers.typeset.blocks import BAR_INDENT, BlockWriter, Place, flattened
from chatbinder.writers.typeset.extent import portions
from chatbinder.writers.typeset.inlines import link
from chatbinder.writers.typeset.strings import array, literal, unprinted, width_of

# In points.
_TALLEST_PIECE = 6000
_SPEAKER_HEIGHT = 45
_TITLE_HEIGHT = 110
_BOOKMARK_LENGTH = 60
# In ems.
_FOOTER_ROOM = 40


@dataclass(slots=True, eq=False)
class Chapter:
    """What a conversation's pieces share. But for `title`, its strings are source."""

    title: str
    # The arguments of `title-block`.
    head: str
    footer: str
    # Its own region for Han characters, and then those of single paragraphs.
    regions: list[str] = field(default_factory=list)


@dataclass(slots=True, eq=False)
class Speech:
    """What a turn's pieces share."""

    heading: str
    # For a prompt, the side that its bar is on.
    bar: str


@dataclass(slots=True)
class Piece:
    chapter: Chapter
    speech: Speech | None
    source: str
    # A guess, in points.
    height: float
    block: Block | None = None
    pictures: dict[str, Picture] = field(default_factory=dict)


def pieces_of(sheet: Sheet, room: float, writer: BlockWriter) -> list[Piece]:
    chapter = chapter_of(sheet, room, writer)
    pieces = [Piece(chapter, None, "", _TITLE_HEIGHT)]

    def add(blocks: list[Block], speech: Speech | None) -> None:
        place = Place(room - BAR_INDENT if speech and speech.bar else room)
        for whole in blocks:
            for block, height in portions(whole, _TALLEST_PIECE):
                pieces.append(
                    Piece(chapter, speech, writer.write(block, place), height, block, writer.pictures)
                )
                writer.pictures = {}

    add(sheet.preface, None)
    for section in sheet.sections:
        speech = _speech(section)
        pieces.append(Piece(chapter, speech, "", _SPEAKER_HEIGHT))
        add(section.blocks, speech)
    region = region_of(sheet.title + "".join(piece.source for piece in pieces)) or "SC"
    chapter.regions = [region, *sorted(writer.regions - {region})]
    return pieces


def chapter_of(sheet: Sheet, room: float, writer: BlockWriter) -> Chapter:
    def quiet(text: str) -> str:
        return writer.text([Run(text)], room, design.QUIET_SIZE)

    lines = [quiet(sheet.details)] if sheet.details else []
    if sheet.url:
        lines.append(link(sheet.url, quiet(sheet.url)))
    if sheet.exported:
        lines.append(quiet(sheet.exported))
    title = writer.text([Run(sheet.title)], room, design.TITLE_SIZE, bold=True)
    # The contents draw the bookmark's name, so it too must be able to break.
    name = writer.text([Run(sheet.title)], room * 0.85, design.BODY_SIZE)
    short = sheet.title[: _FOOTER_ROOM * 2]
    while width_of(short) > _FOOTER_ROOM:
        short = short[:-1]
    footer = literal(short if short == sheet.title else f"{short.rstrip()}…")
    direction = "ltr"
    if is_rtl(sheet.title):
        direction, name, footer = "rtl", f"leftwards({name})", f"leftwards({footer})"
    return Chapter(sheet.title, f"{name},{title},{array(lines)},{direction}", footer)


def as_plain(piece: Piece, room: float, label: str) -> tuple[Piece, Notice]:
    """What stands in for a piece that Typst refused: its bare words, or a picture's description."""
    block: Block
    if isinstance(piece.block, Picture):
        block, notice = Note([Run(f"[{label}: {piece.block.alt}]")]), Notice("bad_picture", piece.block.alt)
    else:
        lines = [line for text in _words(piece.block) for line in text.split("\n")]
        nodes: list[Inline] = [node for line in lines for node in (Break(), Run(line))]
        block = Paragraph(nodes[1:])
        notice = Notice("plain_fallback", " ".join(lines)[:_BOOKMARK_LENGTH])
    source = BlockWriter([], count()).write(block, Place(room - BAR_INDENT))
    return replace(piece, source=source, block=None, pictures={}), notice


def _speech(section: Section) -> Speech:
    bookmark, bar = section.speaker, ""
    if section.role == "user":
        bar = "right" if section.blocks and getattr(section.blocks[0], "rtl", False) else "left"
    opening = next((block for block in section.blocks if isinstance(block, Paragraph | Heading)), None)
    if opening and (words := " ".join(plain_text(opening.children)[: 2 * _BOOKMARK_LENGTH].split())):
        bookmark += f": {words[:_BOOKMARK_LENGTH]}{'…' if len(words) > _BOOKMARK_LENGTH else ''}"
    arguments = f'"{section.role}",{literal(section.speaker)},{literal(section.when)},{unprinted(bookmark)}'
    return Speech(f"speaker({arguments})", bar)


def _words(block: Block | None) -> Iterator[str]:
    children: list[Block] = []
    match block:
        case Paragraph() | Heading() | Note():
            yield plain_text(block.children)
            children = list(_notes(block.children))
            if isinstance(block, Note) and block.entries:
                children.append(block.entries)
        case CodeBlock():
            yield block.text
        case MathBlock():
            yield block.tex
        case Picture():
            yield f"[{block.alt}]"
        case Table():
            rows = [block.header, *block.rows]
            yield from (" | ".join(map(plain_text, row)) for row in rows)
            children = [note for row in rows for cell in row for note in _notes(cell)]
        case List():
            children = flattened(block)
        case Panel():
            yield block.title
            children = block.children
        case Quote():
            children = block.children
    for child in children:
        yield from _words(child)


def _notes(inlines: list[Inline]) -> Iterator[Block]:
    for node in inlines:
        if isinstance(node, Footnote):
            yield from node.children
        elif isinstance(node, Styled | Link):
            yield from _notes(node.children)
