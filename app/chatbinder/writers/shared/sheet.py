"""A transcript laid out for the rendered formats: its words are final, and only the drawing is left.

A sheet is drawn in the order of its fields, and whatever is empty is not drawn at all.
"""

from dataclasses import dataclass, field, replace

from chatbinder.markup.tree import Block
from chatbinder.model import Role
from chatbinder.transcript.turns import Transcript


@dataclass(slots=True)
class Section:
    """One turn. A prompt stays on a page with the start of its answer."""

    role: Role
    # Without one there is no heading.
    speaker: str
    when: str
    blocks: list[Block]
    # Quiet lines under the heading, which stay on its page.
    facts: list[str] = field(default_factory=list)
    # What an entry of the contents calls the heading.
    anchor: str = ""
    # For `transcribe(named=True)`: by a block's identity, the name of the paragraph that it comes from.
    names: dict[int, str] = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class Entry:
    """A line of the contents, at level 1 or 2. It leads to the sheet, section or heading with its anchor."""

    text: str
    when: str
    anchor: str
    level: int = 1


@dataclass(frozen=True, slots=True)
class About:
    """What a file says of itself, in its properties and around each page."""

    title: str = ""
    author: str = ""
    subject: str = ""
    # The program's name.
    generator: str = ""
    created: float = 0
    # The title for the edge of a page, where the format has a place that neither of the next two takes.
    running_title: str = ""
    header: str = ""
    footer: str = ""
    # Stands before each page's number.
    page_prefix: str = ""


@dataclass(slots=True)
class Sheet:
    """A conversation, or the front of a combined document. Its text holds no character that XML forbids."""

    title: str
    # Author, platform, date and models on one line.
    details: str = ""
    # The conversation's own http(s) address.
    url: str = ""
    # The "Exported …" line.
    exported: str = ""
    # Of a record. A new page follows it and the contents.
    cover: list[Block] = field(default_factory=list)
    # Under the label "contents".
    contents: list[Entry] = field(default_factory=list)
    # What comes before the turns: custom instructions.
    preface: list[Block] = field(default_factory=list)
    sections: list[Section] = field(default_factory=list)

    created: float | None = None
    # What an entry of the contents calls the title.
    anchor: str = ""
    # How many levels of heading rank above a message's own: the speaker's, and a chapter's title.
    rank: int = 1
    about: About = About()
    # For the front of a combined document: its lines of the contents, and its transcript without the turns.
    entries: list[Entry] = field(default_factory=list)
    origin: Transcript | None = None

    def emptied(self) -> "Sheet":
        """What is worth keeping once it has been drawn."""
        return replace(self, cover=[], preface=[], sections=[])
