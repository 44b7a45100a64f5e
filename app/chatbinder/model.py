"""The conversation model: readers build it, and everything after them consumes it.

It is plain data, and is what a library stores. Parts are stored by their class's name and fields by
position, so neither may change: a new field goes last and has a default. Times are Unix seconds. No text
here holds a platform's private markup.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Literal

from msgspec import Struct, field, msgpack

Role = Literal["user", "assistant"]


class _Stored(Struct, array_like=True, omit_defaults=True, gc=False):
    pass


class _Part(_Stored, tag=True):
    pass


@dataclass(frozen=True, slots=True)
class Notice:
    """A named warning: something was lost, missing or guessed. The detail is a name, never a sentence."""

    # Each has a sentence in locales/*/notices.json, which the detail follows after a colon.
    code: str
    detail: str = ""


class FileRef(Struct, array_like=True, omit_defaults=True, gc=False, frozen=True):
    """Names a file of the export, which a `FileIndex` opens. One that the chat embeds has its bytes here."""

    path: str
    size: int
    data: bytes | None = None

    @classmethod
    def of(cls, path: str, data: bytes) -> "FileRef":
        return cls(path, len(data), data)


class Source(Struct, array_like=True, omit_defaults=True, gc=False, frozen=True):
    """Something an answer cites. An uploaded file has a title and no address."""

    url: str
    title: str = ""


class Citation(Struct, array_like=True, omit_defaults=True, gc=False, frozen=True):
    """A source cited at an offset, in code points, of the text that holds it."""

    at: int
    source: Source


class Text(_Part):
    """Markdown from the assistant, or exactly what the person typed."""

    text: str
    citations: tuple[Citation, ...] = ()
    # The rest of an answer that hit its length limit: joined to the text before it with no separator.
    continues: bool = False


class Thinking(_Part):
    """The model's reasoning, as Markdown."""

    text: str


class Image(_Part):
    """A picture. With neither `file` nor `url` it is missing from the export, and is shown by name."""

    name: str = ""
    alt: str = ""
    file: FileRef | None = None
    # A public web address: shown as a link, never fetched. Signed addresses do not belong here.
    url: str = ""


class Attachment(_Part):
    """An uploaded or generated file that is not shown as a picture."""

    name: str
    media_type: str = ""
    size: int | None = None
    file: FileRef | None = None
    # The file's text, where the platform extracted it.
    text: str = ""
    # A long paste that the platform stored as a file: it is the prompt, and is printed in place.
    pasted: bool = False
    # Set by the transcript, where the export was expected to hold the file and does not.
    absent: bool = False


class Artifact(_Part):
    """A canvas or artifact, whole, as it stood after this message."""

    title: str
    text: str
    # None for a Markdown document; otherwise it is code in this language, which may be "".
    language: str | None = None
    # Of the versions that share a key, a turn shows its last.
    key: str = ""
    citations: tuple[Citation, ...] = ()


class ToolCall(_Part):
    """A tool's call together with its result. `language` is that of the input."""

    name: str
    input: str = ""
    output: str = ""
    language: str = ""
    is_error: bool = False


class Gap(_Part):
    """A placeholder where content is missing or unknown. It is also reported as a warning."""

    notice: Notice


Part = Text | Thinking | Image | Attachment | Artifact | ToolCall | Gap


class Message(_Stored):
    """One node of the tree. Neighbours of one role are later merged into a turn."""

    id: str
    role: Role
    parts: list[Part]
    parent: str | None = None
    time: float | None = None
    model: str = ""
    # Listed after the turn, following the sources that its text cites.
    sources: list[Source] = field(default_factory=list)
    # Stored as a finished turn: it is never merged, and any [n] in its text already counts into `sources`.
    whole_turn: bool = False
    # The item of a raw message array that this came from, so that it can be written back unchanged.
    original: dict[str, Any] | None = None


class Conversation(_Stored):
    """A conversation with every branch.

    `messages` holds parents before their children and siblings oldest first; every parent is in it and no
    message is empty. `current` ends the branch that the person saw, and is None when there are no messages.
    """

    # A key of locales.PLATFORM_NAMES, or the site that a conversation@2 file names.
    platform: str
    # Stable from one export to the next. Where the platform has none, the library derives one.
    id: str
    title: str
    messages: dict[str, Message]
    current: str | None
    created: float | None = None
    updated: float | None = None
    url: str = ""
    # The project, GPT or folder: its name where the export has one, else its id.
    project: str = ""
    starred: bool = False
    # Custom instructions or the system prompt.
    instructions: str = ""
    notices: list[Notice] = field(default_factory=list)
    # The title is only the first prompt's opening words, so an export derives its own from what it holds.
    derived_title: bool = False
    # Read from a saved page or a transcript. Where it merges with an export, the export's text wins.
    secondhand: bool = False
    # A private part of an account: a "project", "memory", "instructions" or "canvas". Empty for a chat.
    kind: str = ""
    # Of a paste, by message id: those of `notices` that are about the message, and go when it does.
    notices_about: dict[str, list[Notice]] | None = None

    def branch(self, leaf: str | None = None) -> list[Message]:
        """The messages from the root to `leaf`, by default the branch that the person saw."""
        path = []
        at = leaf if leaf in self.messages else self.current
        while at is not None:
            path.append(self.messages[at])
            at = path[-1].parent
        path.reverse()
        return path


encode_model: Callable[[Conversation], bytes] = msgpack.Encoder().encode
decode_model = msgpack.Decoder(Conversation).decode


@dataclass(frozen=True, slots=True)
class Problem:
    """Something wrong with an input file. `code` has a cause and a remedy in locales/*/problems.json."""

    code: str
    file: str
    detail: str = ""
    # Conversations were lost: the file was cut short, damaged or past a limit.
    incomplete: bool = False


@dataclass(frozen=True, slots=True)
class Progress:
    """A step of a long job, and a moment at which it can be paused or dropped."""

    done: int
    total: int
