"""What the library keeps in memory of each conversation."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from chatbinder.model import Artifact, Attachment, Conversation, Image, Message, Text
from chatbinder.readers.reader import Skim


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


def words_of(message: Message) -> Iterator[str]:
    """The text that a search looks through."""
    for part in message.parts:
        if isinstance(part, Text):
            yield part.text
        elif isinstance(part, Artifact):
            yield from (part.title, part.text)
        elif isinstance(part, Attachment):
            yield from (part.name, part.text)
        elif isinstance(part, Image):
            yield from (part.name, part.alt)


def skim_of(conversation: Conversation) -> Skim:
    messages = conversation.messages.values()
    parts = [part for message in messages for part in message.parts]
    times = [message.time for message in messages if message.time]
    text = "\n".join(words for message in messages for words in words_of(message) if words)
    shown = conversation.branch()
    merged = sum(a.role == b.role and not (a.whole_turn or b.whole_turn) for a, b in pairwise(shown))
    return Skim(
        platform=conversation.platform,
        id=conversation.id,
        title=conversation.title,
        created=conversation.created or min(times, default=None),
        # Some platforms leave their own update time behind the last message.
        updated=max([conversation.updated or 0, *times]) or None,
        text=text,
        turns=len(shown) - merged,
        models=tuple({m.model: None for m in messages if m.model and m.role == "assistant"}),
        project=conversation.project,
        starred=conversation.starred,
        has_pictures=any(isinstance(part, Image) for part in parts),
        has_code="```" in text or any(isinstance(part, Artifact) and part.language for part in parts),
    )
