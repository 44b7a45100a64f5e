"""A conversation as word processors hold it: a flat run of paragraphs and tables. Lengths are points."""

from dataclasses import dataclass
from typing import Literal, NamedTuple
from xml.etree.ElementTree import Element

from chatbinder.markup.tree import Picture
from chatbinder.writers.shared.office.scripts import Script
from chatbinder.writers.shared.office.styles import Edge, Style

# Word has nine list levels, and LibreOffice ten.
LIST_LEVELS = 9
LIST_STEP = 18
MarkerKind = Literal["number", "bullet", "open", "done"]
MARKERS = {"bullet": "•◦▪", "open": "☐", "done": "☒"}


class Look(NamedTuple):
    # The name of a character style, or empty.
    style: str = ""
    bold: bool = False
    italic: bool = False
    strike: bool = False
    sub: bool = False
    sup: bool = False
    underline: bool = False
    colour: str = ""
    # 0 leaves the size to the styles.
    size: float = 0
    script: Script | None = None


PLAIN = Look()


@dataclass(slots=True)
class Span:
    """Text, which may hold tabs and line feeds. `url` is a well-formed address, "#bookmark" or empty."""

    text: str
    look: Look = PLAIN
    url: str = ""


@dataclass(slots=True)
class Formula:
    tree: Element
    tex: str
    display: bool
    size: float
    # Whether that is not the size of running text.
    is_resized: bool


@dataclass(slots=True)
class Figure:
    picture: Picture
    width: float
    height: float


@dataclass(slots=True)
class NoteMark:
    """A footnote's reference. Only the first to a note carries its body, which starts with a paragraph."""

    number: int
    body: "Flow | None"


Piece = Span | Formula | Figure | NoteMark


@dataclass(frozen=True, slots=True, eq=False)
class Series:
    """Neighbouring items of a list that have one kind of marker and, if numbered, count on by one."""

    kind: MarkerKind
    level: int
    start: int
    # Of the items' text from their leading margin, and how far the marker stands out from it.
    indent: float
    hang: float

    def marker(self, level: int) -> str:
        marks = MARKERS[self.kind]
        return marks[level % len(marks)]

    def indent_at(self, level: int) -> float:
        """A list's definition has every level, whichever of them is used."""
        return max(self.hang, self.indent + (level - self.level) * LIST_STEP)


@dataclass(slots=True, eq=False)
class Entry:
    series: Series
    number: int


@dataclass(slots=True)
class Para:
    style: Style
    pieces: list[Piece]
    rtl: bool = False
    # Indents from the page's left and right margins, whatever the direction.
    left: float = 0
    right: float = 0
    # Set only where the style does not draw this bar itself.
    bar: Edge | None = None
    # The list items that it lies in, outermost first, and whether it carries the last one's marker.
    entries: tuple[Entry, ...] = ()
    marked: bool = False
    # "left", "center", "right" or empty, whatever the direction.
    align: str = ""
    keep_with_next: bool = False
    keep_whole: bool = False
    # The space below it, where that is not the style's.
    after: float = 0
    bookmark: str = ""
    new_page: bool = False


@dataclass(slots=True)
class Grid:
    """A table. Its first row is the header."""

    rows: list[list[Para]]
    widths: list[float]
    # On either side of a cell's text.
    padding: float
    # From the leading margin.
    indent: float
    rtl: bool
    style: str
    # What it leaves free of the line.
    spare: float

    def is_short(self, row: list[Para]) -> bool:
        """Whether a row may be kept on one page: one that is kept and does not fit is cut off."""
        for cell, width in zip(row, self.widths, strict=True):
            text = "".join([piece.text for piece in cell.pieces if isinstance(piece, Span)])
            if len(text) + text.count("\n") * width / 5 >= width * 2:
                return False
        return True


@dataclass(slots=True)
class Contents:
    """Only a word processor knows the pages, so the entries give dates until it updates them."""

    entries: list[Para]
    # Where the dates end.
    width: float
    # How many levels of heading an update lists. 0 for entries that are not the headings' own words.
    levels: int


Flow = list[Para | Grid | Contents]
