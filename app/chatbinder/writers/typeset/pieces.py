"""A sheet as a flat run of pieces of Typst source, any stretch of which makes a document.

That is what lets a long conversation be divided into volumes, and a block that Typst refuses be found and
replaced without losing its neighbours.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import count

from chatbinder.locales import Labels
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
from chatbinder.writers.shared.front import opening_of
from chatbinder.writers.shared.han import region_for, region_of
from chatbinder.writers.shared.sheet import Section, Sheet
from chatbinder.writers.typeset.blocks import BAR_INDENT, BlockWriter, Place, flattened, is_lead_in, turned
from chatbinder.writers.typeset.extent import portions
from chatbinder.writers.typeset.inlines import link
from chatbinder.writers.typeset.strings import array, literal, unprinted, width_of

# In points.
_TALLEST_PIECE = 6000
_SPEAKER_HEIGHT = 45
_TITLE_HEIGHT = 110
_ENTRY_HEIGHT = 20
_TALLEST_STICKY = 200
_BOOKMARK_LENGTH = 60
# Of a line of the contents, beside the date and the page.
_ENTRY_SHARE = 0.55
# In ems.
_FOOTER_ROOM = 40


@dataclass(slots=True, eq=False)
class Chapter:
    """What a sheet's pieces share. Its strings are source."""

    # Emptied.
    sheet: Sheet
    # The arguments of `title-block`.
    head: str
    header: str
    footer: str
    # Its own region for Han characters, and then those of single paragraphs.
    regions: list[str] = field(default_factory=list)

    @property
    def title(self) -> str:
        return self.sheet.about.title


@dataclass(slots=True, eq=False)
class Speech:
    """What a turn's pieces share."""

    heading: str
    # For a prompt, the side that its bar is on.
    bar: str
    # Whether it goes to the next page with what follows it.
    sticky: bool = False


@dataclass(slots=True)
class Piece:
    chapter: Chapter
    speech: Speech | None
    source: str
    # A guess, in points.
    height: float
    block: Block | None = None
    pictures: dict[str, Picture] = field(default_factory=dict)


def pieces_of(sheet: Sheet, room: float, writer: BlockWriter, labels: Labels) -> list[Piece]:
    chapter = chapter_of(sheet, room, writer, labels.rtl)
    pieces = [Piece(chapter, None, "", _TITLE_HEIGHT)]

    def add(blocks: list[Block], speech: Speech | None) -> float:
        place = Place(room - BAR_INDENT if speech and speech.bar else room, rtl=labels.rtl)
        in_all = 0.0
        for whole in blocks:
            for block, height in portions(whole, _TALLEST_PIECE):
                pieces.append(
                    Piece(chapter, speech, writer.write(block, place), height, block, writer.pictures)
                )
                writer.pictures = {}
                in_all += height
        return in_all

    for block in sheet.cover:
        add([block], None)
        if isinstance(block, Paragraph) and is_lead_in(block):
            pieces[-1].source = f"v(1.7em,weak:true);{pieces[-1].source}"
    if sheet.contents:
        source = _contents(sheet, room, writer, labels)
        pieces.append(Piece(chapter, None, source, _ENTRY_HEIGHT * len(sheet.contents)))
    if sheet.cover or sheet.contents:
        pieces[-1].source += ";page-end"
    add(sheet.preface, None)
    for section in sheet.sections:
        speech = _speech(section, room, writer, labels)
        pieces.append(Piece(chapter, speech, "", _SPEAKER_HEIGHT))
        # To keep a long prompt with its answer would leave much of a page empty.
        speech.sticky = add(section.blocks, speech) < _TALLEST_STICKY and section is not sheet.sections[-1]
    written = sheet.title + "".join(piece.source for piece in pieces)
    region = region_of(written) or region_for(labels.language) or "SC"
    chapter.regions = [region, *sorted(writer.regions - {region})]
    return pieces


def chapter_of(sheet: Sheet, room: float, writer: BlockWriter, rtl: bool) -> Chapter:
    def quiet(text: str) -> str:
        return writer.text([Run(text)], room, design.QUIET_SIZE)

    def edge(text: str) -> str:
        return _directed(text, quiet(text))

    lines = [_directed(sheet.details, quiet(sheet.details), rtl)] if sheet.details else []
    if sheet.url:
        lines.append(link(sheet.url, edge(sheet.url)))
    if sheet.exported:
        lines.append(quiet(sheet.exported))
    title = writer.text([Run(sheet.title)], room, design.TITLE_SIZE, bold=True) if sheet.title else "none"
    name = _entry_words(sheet.title, room, writer) if sheet.rank else "none"
    head = f'"{sheet.anchor}",{name},{title},{array(lines)},{"rtl" if is_rtl(sheet.title) else "ltr"}'
    about, short = sheet.about, sheet.about.running_title[: _FOOTER_ROOM * 2]
    while width_of(short) > min(_FOOTER_ROOM, room / 11):
        short = short[:-1]
    running = short if short == about.running_title else f"{short.rstrip()}…"
    footer = edge(about.footer) if about.footer else _directed(running, literal(running))
    return Chapter(sheet.emptied(), head, edge(about.header) if about.header else "", footer)


def _directed(text: str, source: str, rtl: bool = False) -> str:
    return turned(source, rtl or is_rtl(text))


def _label(text: str, room: float, writer: BlockWriter, labels: Labels) -> str:
    """In bold, and with the shapes of its own language whatever the conversation's."""
    source = writer.text([Run(text)], room, design.BODY_SIZE, bold=True)
    if not (region := region_for(labels.language)):
        return source
    writer.regions.add(region)
    return f'regional("{region}",{source})'


def _entry_words(text: str, room: float, writer: BlockWriter) -> str:
    return _directed(text, writer.text([Run(text)], room * _ENTRY_SHARE, design.BODY_SIZE))


def _contents(sheet: Sheet, room: float, writer: BlockWriter, labels: Labels) -> str:
    """A chapter is listed by its own heading, so that one that Typst refuses takes its entry with it."""
    of_chapters = sheet.rank and not sheet.sections
    entries = (
        f'"{entry.anchor}":({entry.level},'
        f"{'none' if of_chapters else _entry_words(entry.text, room, writer)},{literal(entry.when)})"
        for entry in sheet.contents
    )
    label = _label(labels("contents"), room, writer, labels)
    return f"contents({label},{literal(sheet.about.page_prefix)},{array(entries)})"


def as_plain(piece: Piece, room: float, labels: Labels) -> tuple[Piece, Notice]:
    """What stands in for a piece that Typst refused: its bare words, or a picture's description."""
    block: Block
    if isinstance(piece.block, Picture):
        block = Note([Run(f"[{labels('picture')}: {piece.block.alt}]")])
        notice = Notice("bad_picture", piece.block.alt)
    else:
        lines = [line for text in _words(piece.block) for line in text.split("\n")]
        nodes: list[Inline] = [node for line in lines for node in (Break(), Run(line))]
        block = Paragraph(nodes[1:])
        notice = Notice("plain_fallback", " ".join(lines)[:_BOOKMARK_LENGTH])
    source = BlockWriter([], count()).write(block, Place(room - BAR_INDENT, rtl=labels.rtl))
    return replace(piece, source=source, block=None, pictures={}), notice


def _speech(section: Section, room: float, writer: BlockWriter, labels: Labels) -> Speech:
    bookmark, bar = section.speaker, ""
    if section.role == "user":
        bar = "right" if section.blocks and getattr(section.blocks[0], "rtl", labels.rtl) else "left"
    if not section.speaker:
        return Speech("", bar)
    if words := opening_of(section):
        bookmark += f": {words[:_BOOKMARK_LENGTH]}{'…' if len(words) > _BOOKMARK_LENGTH else ''}"
    name = _label(section.speaker, room, writer, labels)
    arguments = f'"{section.role}",{name},{literal(section.when)},{unprinted(bookmark)}'
    facts = array(writer.text([Run(line)], room, design.QUIET_SIZE) for line in section.facts)
    return Speech(f'speaker({arguments},"{section.anchor}",{facts})', bar)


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
