"""The document tree that every rendered format draws.

Its text holds no character that XML forbids, and its links are http, https or mailto. The parser makes most
nodes; `Picture`, `Panel` and `Note` come from the layout. `rtl` marks a block that reads right to left.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal


@dataclass(slots=True)
class Run:
    """Plain text with no line break. In a prompt, its runs of spaces and its tabs are as typed."""

    text: str


@dataclass(slots=True)
class Code:
    text: str


@dataclass(slots=True)
class Styled:
    style: Literal["bold", "italic", "strike", "sub", "sup"]
    children: list["Inline"]


@dataclass(slots=True)
class Link:
    """A link, a citation's "[1]", or a remote picture. Links do not nest."""

    url: str
    children: list["Inline"]


@dataclass(slots=True)
class Break:
    """A line break."""


@dataclass(slots=True)
class Math:
    """LaTeX without its delimiters."""

    tex: str


@dataclass(slots=True)
class Footnote:
    """A reference with its note. Footnotes do not nest; references to one note share its `children` list."""

    children: list["Block"]


Inline = Run | Code | Styled | Link | Break | Math | Footnote
Align = Literal["left", "center", "right"] | None


@dataclass(slots=True)
class Paragraph:
    children: list[Inline]
    rtl: bool = False


@dataclass(slots=True)
class Heading:
    """A heading inside a message, at level 1 to 6. Writers rank it below the title and the speaker."""

    level: int
    children: list[Inline]
    rtl: bool = False
    # What an entry of the contents calls it.
    anchor: str = ""


@dataclass(slots=True)
class CodeBlock:
    """Code with no final newline. `language` is empty unless the text named one."""

    text: str
    language: str = ""


@dataclass(slots=True)
class MathBlock:
    tex: str


@dataclass(slots=True)
class Quote:
    children: list["Block"]
    rtl: bool = False
    # The kind of callout that it is, if any. Its first child is then its title, a paragraph in bold.
    callout: str = ""


@dataclass(slots=True)
class Item:
    children: list["Block"]
    # None unless it is a task.
    checked: bool | None = None
    # Its number, where that is not one more than the number before it.
    jump: int | None = None


@dataclass(slots=True)
class List:
    items: list[Item]
    # The first item's number, or None for bullets.
    start: int | None = None
    tight: bool = True
    rtl: bool = False

    def numbers(self) -> list[int]:
        """Each item's number. Bullets count from 0."""
        number = (self.start or 0) - 1
        return [number := number + 1 if item.jump is None else item.jump for item in self.items]


@dataclass(slots=True)
class Table:
    """The header and every row have one cell per alignment."""

    aligns: list[Align]
    header: list[list[Inline]]
    rows: list[list[list[Inline]]]
    rtl: bool = False


@dataclass(slots=True)
class Rule:
    """A thematic break."""


@dataclass(slots=True)
class Picture:
    """A picture whose header is sound and whose size is within the limits. Its pixels are not checked."""

    data: bytes
    kind: Literal["png", "jpeg", "gif", "webp", "svg"]
    width: int
    height: int
    alt: str
    # The text that an SVG shows, which needs fonts.
    words: str = ""

    @property
    def media_type(self) -> str:
        return "image/svg+xml" if self.kind == "svg" else f"image/{self.kind}"


@dataclass(slots=True)
class Panel:
    """Titled content that stands apart from the talk. Panels do not nest."""

    kind: Literal["thinking", "tool", "artifact", "instructions"]
    title: str
    children: list["Block"]


@dataclass(slots=True)
class Note:
    """Quiet text from us rather than a speaker: a placeholder, tool names, or the label over a list."""

    children: list[Inline]
    # The attachments or sources that it introduces, drawn as quietly as the note.
    entries: List | None = None


Block = Paragraph | Heading | CodeBlock | MathBlock | Quote | List | Table | Rule | Picture | Panel | Note


def plain_text(inlines: Iterable[Inline]) -> str:
    """The words of some inline content, without its footnotes."""
    pieces = []
    for node in inlines:
        if isinstance(node, Run | Code):
            pieces.append(node.text)
        elif isinstance(node, Styled | Link):
            pieces.append(plain_text(node.children))
        elif isinstance(node, Math):
            pieces.append(node.tex)
        elif isinstance(node, Break):
            pieces.append("\n")
    return "".join(pieces)
