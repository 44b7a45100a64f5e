"""What the library keeps in memory of each conversation."""

import hashlib
from collections.abc import Iterator
from dataclasses import dataclass

from msgspec import Struct

from chatbinder.model import (
    Artifact,
    Attachment,
    Conversation,
    FileRef,
    Image,
    Message,
    Part,
    Text,
    decode_model,
    encode_model,
)
from chatbinder.transcript.branches import into_turns

_OPENING_CHARACTERS = 160


@dataclass(frozen=True, slots=True)
class Summary:
    # Names the conversation in the library, and is the same whenever the same export is read.
    key: str
    platform: str
    id: str
    title: str
    # When it began or, failing that, when it last changed.
    date: float | None
    turns: int
    # The characters of text on all its branches.
    length: int
    models: tuple[str, ...]
    project: str
    starred: bool
    has_pictures: bool
    has_code: bool
    # When it last changed.
    updated: float | None = None
    tags: tuple[str, ...] = ()
    # Of a private part of an account, such as "project". Empty for a chat.
    kind: str = ""


class Entry(Struct, array_like=True, gc=False):
    summary: Summary
    # Changes whenever the conversation does.
    digest: bytes
    # The paths of the files that it was read from.
    sources: tuple[str, ...]
    # The size of its pictures and files.
    file_bytes: int
    # Its first words.
    opening: str
    # Of a second-hand copy with an id of its own: the key of the conversation that its address names.
    copy_of: str = ""


def words_of(message: Message) -> Iterator[str]:
    """The text that a search looks through."""
    for part in message.parts:
        yield from _words_in(part)


def _words_in(part: Part) -> tuple[str, ...]:
    if isinstance(part, Text):
        return (part.text,)
    if isinstance(part, Artifact):
        return part.title, part.text
    if isinstance(part, Attachment):
        return part.name, part.text
    return (part.name, part.alt) if isinstance(part, Image) else ()


def text_of(conversation: Conversation) -> str:
    messages = conversation.messages.values()
    return "\n".join(words for message in messages for words in words_of(message) if words)


def files_in(message: Message) -> list[FileRef]:
    return [part.file for part in message.parts if isinstance(part, Image | Attachment) and part.file]


def outside_files(conversation: Conversation) -> Iterator[Image | Attachment]:
    """The parts whose bytes are not in the model."""
    for message in conversation.messages.values():
        for part in message.parts:
            if isinstance(part, Image | Attachment) and part.file and part.file.data is None:
                yield part


def entry_of(conversation: Conversation, sources: tuple[str, ...]) -> tuple[Entry, bytes]:
    """A conversation as the library keeps it: its entry, and its model."""
    times: list[float] = []
    models: dict[str, None] = {}
    length = file_bytes = 0
    has_pictures = has_code = False
    for message in conversation.messages.values():
        if message.time:
            times.append(message.time)
        if message.model and message.role == "assistant":
            models[message.model] = None
        for part in message.parts:
            for words in _words_in(part):
                length += len(words)
                has_code = has_code or ("`" in words and "```" in words)
            if type(part) is not Text:
                has_pictures |= isinstance(part, Image)
                has_code |= isinstance(part, Artifact) and bool(part.language)
                file_bytes += part.file.size + 1 if isinstance(part, Image | Attachment) and part.file else 0
    # Some platforms leave their own update time behind the last message.
    updated = max([conversation.updated or 0, *times]) or None
    conversation.created = conversation.created or min(times, default=None) or updated
    shown = conversation.branch()
    summary = Summary(
        key=f"{conversation.platform}:{conversation.id}",
        platform=conversation.platform,
        id=conversation.id,
        title=" ".join(conversation.title.split()),
        date=conversation.created,
        turns=len(into_turns(shown)),
        length=length,
        models=tuple(models),
        project=conversation.project,
        starred=conversation.starred,
        has_pictures=has_pictures,
        has_code=has_code,
        updated=updated,
        kind=conversation.kind,
    )
    model = encode_model(conversation)
    digest = hashlib.sha1(_without_paths(model) if file_bytes else model, usedforsecurity=False).digest()
    texts = (part.text for message in shown for part in message.parts if isinstance(part, Text))
    opening = " ".join(next(filter(str.strip, texts), "")[:_OPENING_CHARACTERS].split())
    copy_of = _original_of(conversation) if conversation.secondhand else ""
    return Entry(summary, digest, sources, file_bytes, opening, copy_of), model


def _original_of(conversation: Conversation) -> str:
    id_ = conversation.url.partition("?")[0].rstrip("/").rpartition("/")[2]
    return f"{conversation.platform}:{id_}" if id_ not in ("", conversation.id) else ""


def _without_paths(model: bytes) -> bytes:
    """A conversation is the same whatever the archive that holds its files is called."""
    conversation = decode_model(model)
    for message in conversation.messages.values():
        for part in message.parts:
            if isinstance(part, Image | Attachment) and part.file:
                part.file = FileRef("", part.file.size)
    return encode_model(conversation)
