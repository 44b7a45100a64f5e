"""A conversation as a chapter of a context file. It has no time of export, so its bytes never vary."""

from collections.abc import Iterable, Iterator

import msgspec
from msgspec import Struct

from chatbinder.markup.prose import literal
from chatbinder.transcript.turns import Transcript
from chatbinder.writers.context.words import clipped, count_words, cut
from chatbinder.writers.markdown.labels import DistinctLabels
from chatbinder.writers.markdown.writer import turn_heading
from chatbinder.writers.notes.headings import outlined_blocks
from chatbinder.writers.shared.wording import joined, one_line, platform_of, title_of
from chatbinder.writers.writer import Context

_HEADING_WORDS = 30
# A speaker's heading, which may be empty, and the text under it.
_Message = tuple[str, str]


class Section(Struct, array_like=True):
    """A conversation, or as much of it as a file can hold."""

    # Its line in the contents.
    entry: str
    text: bytes
    # Of both.
    words: int


class Chapter(Struct, array_like=True):
    group: str
    sections: list[Section]


decode_chapter = msgspec.msgpack.Decoder(Chapter).decode


def front_of(name: str, part: str, entries: Iterable[str], context: Context) -> str:
    title = f"{literal(clipped(name, _heading_words(context)))} {part}".strip()
    return f"# {title}\n\n**{context.labels('contents')}**\n\n" + "\n".join(entries)


def front_words(context: Context) -> int:
    """The most that a file's front has, without its entries."""
    untitled = front_of("", context.labels("volume", number=1), (), context)
    return count_words(untitled) + _heading_words(context)


def _heading_words(context: Context) -> int:
    """What is repeated in each file must leave room for the text."""
    return min(_HEADING_WORDS, context.options.max_words // 10)


class ContextWriter:
    """Its one file is an encoded `Chapter`, which the export binds with others."""

    def __init__(self, context: Context) -> None:
        self._context = context
        self._blocks = outlined_blocks(context)
        self._chapter = b""

    def add(self, transcript: Transcript) -> Iterator[bytes]:
        context = self._context
        day = f"{context.clock.local(transcript.created):%Y-%m-%d}" if transcript.created else ""
        platform = platform_of(transcript)
        project = one_line(transcript.project)
        groups = {"project": project, "month": day[:7], "year": day[:4], "platform": platform}
        by = context.options.group_by
        group = "" if by == "none" else groups[by] or context.labels(f"no_{by}")

        whole = title_of(transcript, context)
        title = clipped(whole, _heading_words(context))
        facts = joined(" · ", whole * (whole != title), day, platform, project)
        messages = [("", literal(facts)), *self._messages(transcript)]
        sections = list(self._sections(literal(title), f" · {day}" * bool(day), messages))
        self._chapter = msgspec.msgpack.encode(Chapter(group, sections))
        return iter(())

    def finish(self) -> Iterator[bytes]:
        yield self._chapter

    def _messages(self, transcript: Transcript) -> Iterator[_Message]:
        context, labels = self._context, DistinctLabels()
        if transcript.instructions:
            yield "", self._blocks.instructions(transcript)
        for turn in transcript.turns:
            heading = "" if context.options.content_only else turn_heading(turn, context)
            yield heading, "\n\n".join(labels.made_distinct(self._blocks.whole(turn)))

    def _sections(self, title: str, when: str, messages: list[_Message]) -> Iterator[Section]:
        def section(name: str, blocks: Iterable[str]) -> Section:
            entry, text = f"- {name}{when}", "\n\n".join([f"# {name}", *filter(None, blocks)])
            return Section(entry, text.encode(), count_words(entry) + count_words(text))

        room = self._context.options.max_words - front_words(self._context)
        whole = section(title, (block for message in messages for block in message))
        if whole.words <= room:
            yield whole
            return
        later = f"{title} ({self._context.labels('continued')})"
        for number, blocks in enumerate(self._shared_out(messages, room - section(later, ()).words)):
            yield section(later if number else title, blocks)

    def _shared_out(self, messages: list[_Message], most: int) -> list[list[str]]:
        """A message is cut only if no file could hold it, and each piece has its speaker's heading."""
        files: list[list[str]] = [[]]
        room = most
        for message in messages:
            # A heading that would fill each file is not repeated.
            heading, text = message if count_words(message[0]) <= most // 2 else ("", "\n\n".join(message))
            head = count_words(heading)
            pieces = [text] if head + count_words(text) <= most else cut(text, most - head)
            for number, piece in enumerate(pieces):
                words = count_words(piece)
                if is_full := words + (0 if number else head) > room:
                    files.append([])
                    room = most
                if is_full or not number:
                    files[-1].append(heading)
                    room -= head
                files[-1].append(piece)
                room -= words
        return files
