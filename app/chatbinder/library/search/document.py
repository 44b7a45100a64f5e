"""A conversation as it is searched: its words, by where they stand."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from chatbinder.library.search.words import words
from chatbinder.model import Artifact, Attachment, Conversation, Image, Message, Text, Thinking, ToolCall

# "aside" is reasoning, tools, attachments, sources and the addresses behind links.
Column = Literal["title", "me", "ai", "aside"]
Columns = tuple[Column, ...]
SHOWN: Columns = ("title", "me", "ai")
# Stands between two texts, so that no phrase runs from one into the next. No query can hold it.
BREAK = "¶"


class Document(NamedTuple):
    """Each column's words, with a space before and after every one."""

    title: bytes
    me: bytes
    ai: bytes
    aside: bytes


def texts_of(message: Message) -> Iterator[tuple[Column, str]]:
    speaker: Column = "me" if message.role == "user" else "ai"
    sources = list(message.sources)
    for part in message.parts:
        if isinstance(part, Text):
            yield speaker, part.text
        elif isinstance(part, Artifact):
            yield speaker, f"{part.title}\n{part.text}"
        elif isinstance(part, Attachment):
            yield speaker, part.name
            yield speaker if part.pasted else "aside", part.text
        elif isinstance(part, Image):
            yield speaker, f"{part.name}\n{part.alt}"
        elif isinstance(part, Thinking):
            yield "aside", part.text
        elif isinstance(part, ToolCall):
            yield "aside", f"{part.name}\n{part.input}\n{part.output}"
        if isinstance(part, Text | Artifact):
            sources += (citation.source for citation in part.citations)
    for source in dict.fromkeys(sources):
        yield "aside", f"{source.title} {source.url}"


def document_of(title: str, conversation: Conversation | None) -> Document:
    columns: dict[Column, list[bytes]] = {"title": [words(title)], "me": [], "ai": [], "aside": []}
    hidden: list[str] = []
    for message in conversation.messages.values() if conversation else ():
        for column, text in texts_of(message):
            unseen: list[str] = []
            columns[column].append(words(text, unseen))
            if unseen and column == "me":  # A prompt is shown as it was typed.
                columns[column].append(words(" ".join(unseen)))
            else:
                hidden += unseen
    columns["aside"].append(words(" ".join(hidden)))
    between = f" {BREAK} ".encode()
    return Document(*(b" %b " % between.join(filter(None, texts)) for texts in columns.values()))
