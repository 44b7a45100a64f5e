"""A transcript laid out for the rendered formats: its words are final, and only the drawing is left."""

from dataclasses import dataclass

from chatbinder.markup.tree import Block
from chatbinder.model import Role


@dataclass(slots=True)
class Section:
    """One turn."""

    role: Role
    speaker: str
    # Empty when the turn has no time.
    when: str
    blocks: list[Block]


@dataclass(slots=True)
class Sheet:
    """One conversation. Like the tree's, its text holds no character that XML forbids."""

    title: str
    # Platform, date and models on one line. May be empty.
    details: str
    # The conversation's own http(s) address, or empty.
    url: str
    # The "Exported …" line.
    exported: str
    # What comes before the turns: custom instructions.
    preface: list[Block]
    sections: list[Section]
    created: float | None = None
