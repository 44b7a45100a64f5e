"""A conversation as a note. It has no time of export, so the same conversation gives the same bytes."""

import re
from collections.abc import Iterator
from unicodedata import category

import msgspec

from chatbinder.locales.clock import utc_stamp
from chatbinder.markup.prose import literal
from chatbinder.model import Text
from chatbinder.transcript.turns import Transcript, Turn
from chatbinder.writers.markdown.labels import DistinctLabels
from chatbinder.writers.markdown.writer import turn_heading
from chatbinder.writers.notes.headings import outlined_blocks
from chatbinder.writers.notes.inert import inert, inert_unescaped
from chatbinder.writers.notes.note import Note, Section, mark_of
from chatbinder.writers.shared.wording import one_line, title_of, yaml_value
from chatbinder.writers.writer import Context

_TAG = "ai-chat"


def _as_tag(text: str) -> str:
    """Obsidian's tags have no spaces or punctuation, and are more than digits."""
    kept = (one if one in "/_" or category(one).startswith(("L", "M", "N", "So")) else " " for one in text)
    tag = "-".join("".join(kept).split()).strip("/")
    return f"_{tag}" if tag.isdecimal() else tag


class NoteWriter:
    """Its one file is an encoded `Note`, which the export turns into text or adds to a note that exists."""

    def __init__(self, context: Context) -> None:
        self._context = context
        self._blocks = outlined_blocks(context)
        self._labels = DistinctLabels()
        self._note = b""

    def add(self, transcript: Transcript) -> Iterator[bytes]:
        title = title_of(transcript, self._context)
        head = [f"# {literal(title)}"]
        if transcript.instructions:
            head += self._labels.made_distinct([self._blocks.instructions(transcript)])
        note = Note(
            self._properties(transcript, title),
            list(map(inert, head)),
            list(map(self._section, transcript.turns)),
            f"*[{self._context.labels('other_branch')}]*",
        )
        self._note = msgspec.msgpack.encode(note)
        return iter(())

    def finish(self) -> Iterator[bytes]:
        yield self._note

    def _section(self, turn: Turn) -> Section:
        blocks = map(inert, self._labels.made_distinct(self._blocks.whole(turn)))
        length = sum(len(part.text) for part in turn.parts if isinstance(part, Text))
        return Section(mark_of(turn.id), length, [turn_heading(turn, self._context), *blocks])

    def _properties(self, transcript: Transcript, title: str) -> dict[str, str]:
        timed = self._context.options.times
        platform_tag = re.sub(r"\W+", "-", transcript.platform).strip("-")
        tags = [f"{_TAG}/{platform_tag}" if platform_tag else _TAG, *map(_as_tag, transcript.tags)]
        values = {
            "id": transcript.id,
            "title": inert_unescaped(title),
            "aliases": [inert_unescaped(title)],
            "tags": list(dict.fromkeys(filter(None, tags))),
            "platform": inert_unescaped(transcript.platform),
            "project": inert_unescaped(one_line(transcript.project)),
            "models": list(map(inert_unescaped, transcript.models)),
            "url": inert_unescaped(transcript.url),
            "created": timed and transcript.created and utc_stamp(transcript.created),
            "updated": timed and transcript.updated and utc_stamp(transcript.updated),
        }
        return {name: yaml_value(value) for name, value in values.items() if value}
