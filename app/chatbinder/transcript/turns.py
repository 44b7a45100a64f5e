"""A conversation as writers see it: one branch, in turns, with the person's options applied."""

from dataclasses import dataclass, field
from typing import Any, TypeGuard

from chatbinder.model import Artifact, Image, Notice, Part, Role, Source, Text


def is_markdown(part: Part) -> TypeGuard[Text | Artifact]:
    return isinstance(part, Text) or (isinstance(part, Artifact) and part.language is None)


@dataclass(frozen=True, slots=True)
class Fork:
    """An edit or regeneration: the last message of each version's branch, and which version this is."""

    leaves: tuple[str, ...]
    index: int


@dataclass(frozen=True, slots=True)
class Given:
    """The options of these names, which are printed, and so are redacted with the rest."""

    title: str = ""
    author: str = ""
    header: str = ""
    footer: str = ""
    page_prefix: str = ""
    user_name: str = ""
    assistant_name: str = ""


@dataclass(frozen=True, slots=True)
class SourceFile:
    """A file as the person gave it. It has no hash if it is no longer at hand."""

    name: str
    size: int = 0
    sha256: str = ""


@dataclass(slots=True)
class Stamp:
    """What a record says of a turn."""

    # Its place in its branch, from 1, counting the turns that are left out.
    number: int
    # Those of its messages, as they are printed.
    printed_ids: list[str]
    # What was done to it, each the end of a label's key: "redacted", "paragraphs", "reasoning" and so on.
    marks: tuple[str, ...] = ()
    # The first and last numbers of the turns that are left out just before it, and after it if it is last.
    before: tuple[int, int] | None = None
    after: tuple[int, int] | None = None


@dataclass(frozen=True, slots=True)
class Tally:
    """What a record says of its turns as a whole."""

    shown: int = 0
    left_out: int = 0
    # In branches that are not shown.
    elsewhere: int = 0
    first: float | None = None
    last: float | None = None
    is_secondhand: bool = False
    lacks_instructions: bool = False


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
    # In place of "User" or "Assistant".
    speaker: str = ""
    stamp: Stamp | None = None
    # On request, for each of its texts and artifacts: by first line, the names of its paragraphs.
    names: tuple[dict[int, str], ...] = ()


@dataclass(slots=True)
class Unspoken:
    """A raw array's system message. It is no turn, and only the format that writes the array back has it."""

    index: int
    original: dict[str, Any]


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
    # The library's own, in a note.
    tags: list[str] = field(default_factory=list)
    unspoken: list[Unspoken] = field(default_factory=list)
    given: Given = Given()
    # Of a record. The title that is cited is the conversation's own, where the person gave another.
    source_files: list[SourceFile] = field(default_factory=list)
    tally: Tally = Tally()
    cited_title: str = ""

    @property
    def picture_bytes(self) -> int:
        parts = (part for turn in self.turns for part in turn.parts)
        return sum(part.file.size for part in parts if isinstance(part, Image) and part.file)
