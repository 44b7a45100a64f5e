"""What a platform's reader provides.

Intake turns a file into *values*: the items of a JSON array, the lines of JSON Lines, a lone JSON object,
or the rows of a CSV keyed by lower-case header. A reader turns values into *records*, one per conversation.
The read job gets a record as JSON, and calls `read` on it once.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any, Literal

from chatbinder.files import FileIndex
from chatbinder.model import Conversation

Json = dict[str, Any]


@dataclass(frozen=True, slots=True)
class Origin:
    """Where a record came from: its file's path, and the files that were dropped with it."""

    path: str
    index: FileIndex


@dataclass(frozen=True, slots=True)
class Reader:
    name: str
    # Whether a value is this platform's. The earliest value that any reader recognises decides the file.
    recognises: Callable[[Json], bool]
    read: Callable[[Json, Origin], Conversation]
    # Gathers all of a file's values into records. None where each value is already a conversation.
    group: Callable[[Iterator[Json], Origin], Iterator[Json]] | None = None
    # The key of a top-level object under which the values may sit, as in {"conversations": [...]}.
    wrapper: str | None = None
    syntax: Literal["json", "csv", "html", "document"] = "json"


@dataclass(frozen=True, slots=True)
class Found:
    """One conversation's record, as JSON."""

    reader: Reader
    path: str
    raw: bytes


def as_one_conversation(values: Iterator[Json], origin: Origin) -> Iterator[Json]:
    """The `group` of a file whose values are the messages of one conversation."""
    yield {"messages": list(values)}
