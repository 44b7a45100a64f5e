"""Reading invented exports through the real intake."""

import io
import json
import zipfile
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from chatbinder.files import File, FileIndex
from chatbinder.intake.json_cursor import decode_leniently
from chatbinder.model import Problem
from chatbinder.readers.reader import Found, Origin
from chatbinder.readers.records import reader_of
from chatbinder.readers.scan import Scanner


@dataclass
class Reading:
    conversations: list = field(default_factory=list)
    problems: list = field(default_factory=list)
    found: list = field(default_factory=list)

    @property
    def codes(self):
        return [problem.code for problem in self.problems]

    @property
    def titles(self):
        return [conversation.title for conversation in self.conversations]


def in_memory(path, chunks):
    """A spool."""
    data = b""
    for chunk in chunks:
        data += chunk
        yield len(chunk)
    return File(path, len(data), partial(io.BytesIO, data))


def scan(files, index=None):
    return Scanner(index or FileIndex(), in_memory).scan(files)


def record_of(found):
    return decode_leniently(found.raw)[0]


def as_bytes(content):
    """Bytes as they are, text as UTF-8, a path's content, and any other value as JSON."""
    if isinstance(content, Path):
        return content.read_bytes()
    if isinstance(content, str):
        return content.encode()
    return content if isinstance(content, bytes) else json.dumps(content).encode()


def json_lines(values):
    return b"".join(json.dumps(value).encode() + b"\n" for value in values)


def zipped(members, compression=zipfile.ZIP_DEFLATED):
    """A ZIP of {name: content}."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", compression) as archive:
        for name, content in members.items():
            info = name if isinstance(name, zipfile.ZipInfo) else zipfile.ZipInfo(name)
            archive.writestr(info, as_bytes(content), compression)
    return buffer.getvalue()


_last_index = []


def bytes_of(ref):
    """A picture or file of the conversations that were read last."""
    return _last_index[0].resolve(ref).read()


def read_files(files, index=None):
    """Drops {path: content} together. Conversations are built as the read job builds them."""
    index = index or FileIndex()
    _last_index[:] = [index]
    reading = Reading()
    for event in scan([File.of(path, as_bytes(item)) for path, item in files.items()], index):
        if isinstance(event, Found):
            reading.found.append(event)
            record, bad_bytes = decode_leniently(event.raw)
            reading.problems += [Problem("bad_encoding", event.path)] * bad_bytes
            reading.conversations.append(
                reader_of(record, event.reader.name).read(record, Origin(event.path, index))
            )
        elif isinstance(event, Problem):
            reading.problems.append(event)
    reading.problems = list(dict.fromkeys(reading.problems))
    return reading


def read(content, name=None):
    """Drops one file: a JSON value, text, bytes or a path."""
    return read_files({name or (content.name if isinstance(content, Path) else "export.json"): content})


def read_zip(members, name="export.zip"):
    """Drops a ZIP of {name: content}."""
    return read_files({name: zipped(members)})


def read_one(content, name=None):
    """The only conversation of a file that has no problems."""
    reading = read(content, name)
    assert not reading.problems, reading.problems
    assert len(reading.conversations) == 1, reading.titles
    return reading.conversations[0]
