"""A folder's manifest: what each file is, and a hash of what was written. See docs/folders.md."""

import hashlib
import json
from collections.abc import Iterable
from typing import Annotated, Literal, Self

import msgspec
from msgspec import Meta, Struct

from chatbinder.bundle.report import Outcome
from chatbinder.bundle.subjects import Age, Kind
from chatbinder.locales.labels import catalogue
from chatbinder.model import Notice
from chatbinder.options import Options

MANIFEST = ".chatbinder-manifest"
# Room for half a million conversations.
MANIFEST_BYTES = 256 << 20
# Of a file in the way: "same" is up to date, "leave" may hold more than ours, "foreign" is something else.
Verdict = Literal["same", "replace", "leave", "foreign"]


class Row(Struct, omit_defaults=True, gc=False):
    """What the index and the report say of a conversation. Like them, it comes from the transcript alone."""

    title: str
    platform: str = ""
    date: Annotated[float, Meta(ge=-6e10, le=2.5e11)] | None = None
    turns: int = 0
    notices: list[Notice] = []
    # In place of the date, where an earlier index is all that is known.
    when: str = ""

    @classmethod
    def of(cls, outcome: Outcome) -> Self:
        return cls(outcome.title, outcome.platform, outcome.date, outcome.turns, list(outcome.notices))


# A row of the index, and the files that it links to.
Listed = tuple[Row, list[str]]


class Saved(Struct, gc=False):
    path: str
    size: int
    # Empty where the file may hold something of the person's.
    sha256: str = ""

    @classmethod
    def of(cls, path: str, data: bytes) -> Self:
        return cls(path, len(data), hashlib.sha256(data).hexdigest())

    def is_as_written(self, data: bytes) -> bool:
        return any(self.sha256 == hashlib.sha256(form(data)).hexdigest() for form in (bytes, with_unix_lines))


def with_unix_lines(data: bytes) -> bytes:
    """Git on Windows ends a text file's lines anew, which is no edit."""
    return data if data.startswith((b"PK\3\4", b"%PDF", b"\x89PNG")) else data.replace(b"\r\n", b"\n")


class Record(Struct, omit_defaults=True, gc=False):
    """One document. Its first four fields are those of its `Subject`."""

    kind: Kind
    what: str
    state: str = ""
    age: Age = (0, 0)
    redacted: bool = False
    files: list[Saved] = []
    assets: list[str] = []
    rows: list[Row] = []
    # Of a record: the checksums of its files and assets, by path.
    sums: dict[str, str] = {}
    # Of a note: hashes of the properties as they were written, by name.
    properties: dict[str, str] = {}
    # Of a series: hashes of its conversations, and the time up to which any others were passed over.
    members: list[str] = []
    horizon: float = 0
    # How many words were listed for redaction. Even a hash of them would give a name away.
    words: int = 0

    def hides_as_much(self, options: Options) -> bool:
        return self.redacted and self.words >= len(options.redact_words)

    @property
    def paths(self) -> list[str]:
        return [saved.path for saved in self.files]


class _Manifest(Struct):
    version: Literal[1]
    documents: list[Record]


def encode_manifest(records: Iterable[Record]) -> bytes:
    """A line for each document, so that version control can compare and merge it."""
    lines = b",\n".join(sorted(map(msgspec.json.encode, records)))
    return b'{"version":1,"documents":[\n%s\n]}\n' % lines


def decode_manifest(data: bytes) -> list[Record] | None:
    """None if it is damaged."""
    try:
        records = msgspec.json.decode(data.decode(json.detect_encoding(data)), type=_Manifest).documents
    except (msgspec.DecodeError, UnicodeError, RecursionError):
        return None
    known = catalogue("en", "notices")
    for record in records:
        for row in record.rows:
            row.notices = row.notices and [notice for notice in row.notices if notice.code in known]
    return records
