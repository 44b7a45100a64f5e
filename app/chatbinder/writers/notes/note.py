"""A note in its parts, so that a vault can take just the turns that it lacks."""

import base64
import hashlib
from collections.abc import Iterable

import msgspec
from msgspec import Struct

# The property that says which turns a note has been given: a mark for each, then the last one's length.
MARKS = "chatbinder"
MARK_LENGTH = 7


def mark_of(turn_id: str) -> str:
    digest = hashlib.blake2s(turn_id.encode(errors="replace")).digest()
    return base64.b64encode(digest, b"xy").decode()[:MARK_LENGTH]


def marks_value(marks: Iterable[str], length: int) -> str:
    return f"{''.join(marks)}-{length}"


class Section(Struct, array_like=True):
    """A turn: its heading and the blocks below it."""

    mark: str
    # Of what was said, which grows if the answer was unfinished.
    length: int
    blocks: list[str]


class Note(Struct, array_like=True):
    # Each name's value, as YAML on one line.
    properties: dict[str, str]
    head: list[str]
    sections: list[Section]
    # Goes before turns that do not follow from those above them.
    branch_label: str

    @property
    def marks(self) -> str:
        return marks_value((section.mark for section in self.sections), self.sections[-1].length)

    def text(self) -> str:
        properties = self.properties | {MARKS: f'"{self.marks}"'}
        front = "".join(f"{name}: {value}\n" for name, value in properties.items())
        body = (block for section in self.sections for block in section.blocks)
        return "\n\n".join([f"---\n{front}---", *self.head, *body]) + "\n"


decode_note = msgspec.msgpack.Decoder(Note).decode
