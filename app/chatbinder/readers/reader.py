"""What a platform's reader provides.

Intake turns a file into *values*: the items of a JSON array, the lines of JSON Lines, a lone JSON object,
or the rows of a CSV keyed by lower-case header. A reader turns values into *records*, one per conversation.
The read job gets a record as JSON, and calls `read` on it once.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any, Literal

from chatbinder.files import File, FileIndex
from chatbinder.intake.json_replies import Replies
from chatbinder.intake.layout import Places
from chatbinder.model import Conversation

Json = dict[str, Any]


@dataclass(frozen=True, slots=True)
class Origin:
    """Where a record came from: its file's path, and the files that were dropped with it."""

    path: str
    index: FileIndex
    # A reader adds the private parts that it meets inside a conversation, such as custom instructions.
    private: list[Conversation] = field(default_factory=list)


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
    places: Places = field(default_factory=Places)
    # It takes any list of messages, which is also what people upload to a chat.
    takes_any_list: bool = False
    # The platform keeps uploads, under their own names, beside the chats.
    keeps_uploads_beside: bool = False
    # The kind of page that only repeats its JSON, where both lie in one folder.
    repeated_as: Literal["html", "viewer", ""] = ""
    # The JSON that a page embeds, if it is the viewer that comes with this platform's export.
    json_in_viewer: Callable[[File], File | None] | None = None
    # Where each reply lies inside the message before it.
    replies: Replies | None = None
    # Whether writing a conversation back as a raw array would repeat a storage key or a signed address.
    signed: Callable[[Conversation], bool] | None = None
    # The name that the export's tables give one of its files, or nothing.
    name_of: Callable[[File, FileIndex], str] | None = None
    # Its ids come from a chat's title and first row, which differ between exports of different periods.
    ids_from_opening: bool = False
    # A session that is resumed gets a new id, and its log repeats the messages so far.
    resumes: bool = False
    # It reads projects, memories and the like, and no chats.
    private: bool = False
    # The one record of a file in its `places.private`, whose syntax is not known. None if it is empty.
    record_in: Callable[[File], Json | None] | None = None


@dataclass(frozen=True, slots=True)
class Found:
    """One conversation's record, as JSON."""

    reader: Reader
    path: str
    raw: bytes
    is_first_of_file: bool = False


def as_one_conversation(values: Iterator[Json], origin: Origin) -> Iterator[Json]:
    """The `group` of a file whose values are the messages of one conversation."""
    yield {"messages": list(values)}
