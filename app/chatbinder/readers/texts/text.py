"""A Markdown or text file as conversations."""

import re

from chatbinder import limits
from chatbinder.files import File, FileIndex
from chatbinder.intake.kinds import MARKDOWN_NAME, TEXT_NAME
from chatbinder.markup.opening import opening_words
from chatbinder.model import Citation, Conversation, Message, Notice, Text
from chatbinder.patterns import regex
from chatbinder.readers.reader import Origin
from chatbinder.readers.shared.assemble import assemble
from chatbinder.readers.shared.refusal import NoChatError
from chatbinder.readers.shared.stretches import unix_lines
from chatbinder.readers.shared.tree import chain
from chatbinder.readers.texts.own import is_own, read_own
from chatbinder.readers.texts.transcripts import answer_of, front_matter, read_transcript

# One with no markup, which a title could not show.
_TOP_HEADING = regex(r"# ([^\n\\$`*\[<]{1,200})\n+(?=\S)")
_KINDS = regex(
    r"""(?P<code>^[ \t>]*+(?:```|~~~)) | (?P<table>^[ \t>]*+\|?[ :]*+-{2,}[ :]*\|) | (?P<heading>^\#{1,6}[ ])
      | (?P<list>^[ \t]*+(?:[-*+]|\d+[.)])[ ]) | (?P<quote>^>) | (?P<formula>\\[(\[]|\$[^\s\d]|\$\$)
      | (?P<span>`) | (?P<emphasis>\*\S|\b_\w) | (?P<link>\][(\[])""",
    re.X | re.M,
)


def read_text(file: File, index: FileIndex, only_chats: bool = False) -> list[Conversation]:
    """Raises NoChatError. With `only_chats`, only another program's transcript counts."""
    if file.size > limits.TEXT_BYTES:
        raise NoChatError("text_too_large", limits.TEXT_BYTES // limits.MIB)
    text = tidied(file.text())
    if only_chats:
        if is_own(text) or not (transcript := read_transcript(text, strictly=True)):
            raise NoChatError("not_transcripts")
        return [transcript]
    is_answer = MARKDOWN_NAME.search(file.name) or (TEXT_NAME.search(file.name) and markup_in(text))
    if not (is_answer or is_own(text) or read_transcript(text)):
        raise NoChatError("not_export")
    return conversations_in(text, Origin(file.path, index), file.name.rpartition(".")[0])


def markup_in(text: str) -> set[str | None]:
    """The kinds of Markdown that it seems to have."""
    return {found.lastgroup for found in _KINDS.finditer(text)}


def tidied(text: str) -> str:
    return unix_lines(text).lstrip("\ufeff\n")


def conversations_in(text: str, origin: Origin, name: str = "") -> list[Conversation]:
    if is_own(text) and (own := [each for each in read_own(text, origin) if each.messages]):
        return own
    if (transcript := read_transcript(text)) and transcript.messages:
        return [transcript]
    fields, body = front_matter(text)
    skipped = ", ".join(sorted(fields.keys() - {"title"}))
    notices = [Notice("skipped_content", skipped)] if skipped else []
    title = fields.get("title", "").strip("\"'")
    conversation = lone_answer(answer_of("text", body, notices), notices, title)
    if name and conversation.derived_title:
        conversation.title, conversation.derived_title = name, False
    return [conversation]


def lone_answer(message: Message, notices: list[Notice], title: str = "", platform: str = "") -> Conversation:
    """A heading that opens the answer becomes the title. With no title, its first words stand in."""
    first = next((part for part in message.parts if isinstance(part, Text)), Text(""))
    heading = _TOP_HEADING.match(first.text)
    is_title = heading and title in ("", heading[1].strip())
    if heading and is_title and all(each.at > heading.end() for each in first.citations):
        title, first.text = heading[1].strip(), first.text[heading.end() :]
        first.citations = tuple(Citation(each.at - heading.end(), each.source) for each in first.citations)
    conversation = assemble(platform, "", title or opening_words(message), chain([message]), notices=notices)
    conversation.derived_title = not title
    return conversation
