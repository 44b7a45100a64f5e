"""A conversation as writers see it: one branch, in turns, with the person's options applied."""

from dataclasses import dataclass, field
from typing import Any

from chatbinder.model import Image, Notice, Part, Role, Source


@dataclass(frozen=True, slots=True)
class Fork:
    """An edit or regeneration: the last message of each version's branch, and which version this is."""

    leaves: tuple[str, ...]
    index: int


@dataclass(slots=True)
class Turn:
    """What one speaker said under one heading. Citations are "[n]" in its text, counting into `sources`."""

    # The id of its first message.
    id: str
    role: Role
    parts: list[Part]
    time: float | None = None
    model: str = ""
    sources: list[Source] = field(default_factory=list)
    forks: list[Fork] = field(default_factory=list)
    # Where every branch is exported and this turn opens one: its number, and the turn it is a version of.
    opens_branch: tuple[int, int] | None = None
    original: dict[str, Any] | None = None
    # Of all its messages. A choice that names any of them names the turn.
    ids: tuple[str, ...] = ()


@dataclass(slots=True)
class Transcript:
    platform: str
    id: str
    # May be empty.
    title: str
    turns: list[Turn]
    url: str = ""
    created: float | None = None
    updated: float | None = None
    models: list[str] = field(default_factory=list)
    instructions: str = ""
    notices: list[Notice] = field(default_factory=list)
    project: str = ""

    @property
    def picture_bytes(self) -> int:
        parts = (part for turn in self.turns for part in turn.parts)
        return sum(part.file.size for part in parts if isinstance(part, Image) and part.file)
