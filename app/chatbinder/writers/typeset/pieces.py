"""A sheet as a flat run of pieces of Typst source, any stretch of which makes a document.

That is what lets a long conversation be divided into volumes, and a block that Typst refuses be found and
replaced without losing its neighbours.
"""

from dataclasses import dataclass, field

from chatbinder.locales import Labels
from chatbinder.markup import tree
from chatbinder.markup.direction import is_rtl
from chatbinder.writers.shared import design
from chatbinder.writers.shared.front import opening_of
from chatbinder.writers.shared.han import prevailing_region, region_for
from chatbinder.writers.shared.sheet import Section, Sheet
from chatbinder.writers.typeset.blocks import BAR_INDENT, BlockWriter, Place, is_lead_in, turned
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
    block: tree.Block | None = None
    pictures: dict[str, tree.Picture] = field(default_factory=dict)


def pieces_of(sheet: Sheet, room: float, writer: BlockWriter, labels: Labels) -> list[Piece]:
    chapter = _chapter(sheet, room, writer, labels.rtl)
    pieces = [Piece(chapter, None, "", _TITLE_HEIGHT)]

    def add(blocks: list[tree.Block], speech: Speech | None) -> float:
        place = Place(room - BAR_INDENT if speech and speech.bar else room, rtl=labels.rtl)
        in_all = 0.0
        for whole in blocks:
            for block, height in portions(whole, _TALLEST_PIECE):
                source = writer.write(block, place)
                pieces.append(Piece(chapter, speech, source, height, block, writer.pictures))
                writer.pictures = {}
                in_all += height
        return in_all

    for block in sheet.cover:
        add([block], None)
        if isinstance(block, tree.Paragraph) and is_lead_in(block):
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
    region = prevailing_region(written, labels.language)
    chapter.regions = [region, *sorted(writer.regions - {region})]
    return pieces


def _chapter(sheet: Sheet, room: float, writer: BlockWriter, rtl: bool) -> Chapter:
    def quiet(text: str) -> str:
        return writer.text([tree.Run(text)], room, design.QUIET_SIZE)

    def edge(text: str) -> str:
        return _directed(text, quiet(text))

    lines = [_directed(sheet.details, quiet(sheet.details), rtl)] if sheet.details else []
    if sheet.url:
        lines.append(link(sheet.url, edge(sheet.url)))
    if sheet.exported:
        lines.append(quiet(sheet.exported))
    title = (
        writer.text([tree.Run(sheet.title)], room, design.TITLE_SIZE, bold=True) if sheet.title else "none"
    )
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
    source = writer.text([tree.Run(text)], room, design.BODY_SIZE, bold=True)
    if not (region := region_for(labels.language)):
        return source
    writer.regions.add(region)
    return f'regional("{region}",{source})'


def _entry_words(text: str, room: float, writer: BlockWriter) -> str:
    return _directed(text, writer.text([tree.Run(text)], room * _ENTRY_SHARE, design.BODY_SIZE))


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
    facts = array(writer.text([tree.Run(line)], room, design.QUIET_SIZE) for line in section.facts)
    return Speech(f'speaker({arguments},"{section.anchor}",{facts})', bar)
