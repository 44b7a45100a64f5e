"""Listing and reading a ZIP's members. Section numbers are those of PKWARE's APPNOTE.

The standard `zipfile` refuses what people really bring: offsets that wrap at 4 GiB, and downloads that were
cut short, which have no directory at all.
"""

import re
import struct
import zlib
from collections.abc import Generator, Iterator
from dataclasses import dataclass
from functools import partial
from typing import IO

from chatbinder import limits
from chatbinder.files import File
from chatbinder.intake.inflate import inflate, most_from
from chatbinder.intake.streams import CHUNK, UnreadableError, flowing, open_range, read_at
from chatbinder.patterns import regex

_LOCAL = struct.Struct("<4s2xHH4xIIIHH")  # 4.3.7
_CENTRAL = struct.Struct("<4s4xHH4xIIIHHH8xI")  # 4.3.12
_END = struct.Struct("<4s6xHII2x")  # 4.3.16
_END64 = struct.Struct("<4s28xQQQ")  # 4.3.14
_LOCATOR64_BYTES = 20
_LOCAL_MARK, _CENTRAL_MARK, _END_MARK, _END64_MARK = b"PK\3\4", b"PK\1\2", b"PK\5\6", b"PK\6\6"
_DESCRIPTOR_MARK = b"PK\7\x08"
_LOCAL_MARKS = regex(_LOCAL_MARK)
_MARKS_AFTER_DATA = regex(rb"PK(?:\x07\x08|\x03\x04|\x01\x02)")
_ENCRYPTED, _HAS_DESCRIPTOR = 1, 8
_STORED, _DEFLATED = 0, 8
_WRAP = 1 << 32
_SEE_ZIP64 = _WRAP - 1
_MOST_COUNTED = 0xFFFF
_PIECE = 1 << 17


@dataclass(slots=True)
class Entry:
    name: str
    raw_name: bytes
    flags: int
    method: int
    # None where the archive ends inside this member.
    crc: int | None
    packed: int
    size: int
    offset: int

    @property
    def encrypted(self) -> bool:
        return bool(self.flags & _ENCRYPTED)


def directory(stream: IO[bytes], size: int) -> list[Entry] | None:
    """The entries of the central directory, or None if it is absent or damaged."""
    place = _find_directory(stream, size)
    if place is None:
        return None
    start, length, count = place
    stream.seek(start)
    entries: list[Entry] = []
    data, at = b"", 0
    while length or at < len(data):
        # An entry's three variable fields hold under 64 KiB each, so a chunk always completes one.
        if length and len(data) - at < CHUNK // 4:
            data, at = data[at:] + stream.read(min(CHUNK, length)), 0
            length -= min(CHUNK, length)
        if len(data) - at < _CENTRAL.size or not data.startswith(_CENTRAL_MARK, at):
            return None
        _, flags, method, crc, packed, full, named, extras, comment, offset = _CENTRAL.unpack_from(data, at)
        name_end = at + _CENTRAL.size + named
        entry = Entry("", data[name_end - named : name_end], flags, method, crc, packed, full, offset)
        entries.append(_completed(entry, data[name_end : name_end + extras]))
        at = name_end + extras + comment
        if len(entries) > limits.ARCHIVE_MEMBERS:
            raise UnreadableError("too_many_members")
    # Without ZIP64 records the count has 16 bits, and writers either wrap it or leave it full.
    if count != _MOST_COUNTED and (len(entries) - count) % (_MOST_COUNTED + 1):
        return None
    # Entries that claim more bytes than there are overlap, as in a ZIP bomb.
    return entries if sum(entry.packed for entry in entries) <= size else None


def recover(stream: IO[bytes], size: int) -> Iterator[Entry]:
    """The entries that local headers show, from the start of the archive."""
    at = 0
    while len(header := read_at(stream, at, _LOCAL.size)) == _LOCAL.size:
        mark, flags, method, crc, packed, full, named, extras = _LOCAL.unpack(header)
        if mark != _LOCAL_MARK:
            at = next(_find(stream, at + 1, _LOCAL_MARKS), size)
            continue
        entry = Entry("", stream.read(named), flags, method, crc, packed, full, at)
        _completed(entry, stream.read(extras))
        start = at + _LOCAL.size + named + extras
        if start > size:
            return
        whole = _read_descriptor(stream, start, entry) if flags & _HAS_DESCRIPTOR else True
        if not whole or start + entry.packed > size:
            entry.crc, entry.packed = None, size - start
            entry.size = entry.packed
        yield entry
        at = start + entry.packed


def member(archive: File, entry: Entry) -> File:
    return flowing(f"{archive.path}/{entry.name}", entry.size, partial(_checked_bytes, archive, entry))


def in_place(archive: File, entry: Entry) -> File | None:
    """A stored member as a file that can be read at random."""
    if entry.method != _STORED:
        return None
    with archive.open() as stream:
        start = _data_start(stream, archive.size, entry)
    return File(
        f"{archive.path}/{entry.name}", entry.packed, partial(open_range, archive, start, entry.packed)
    )


def _find_directory(stream: IO[bytes], size: int) -> tuple[int, int, int] | None:
    tail_start = max(0, size - 0xFFFF - _END.size - _LOCATOR64_BYTES - _END64.size)
    tail = read_at(stream, tail_start, size - tail_start)
    at = len(tail) - _END.size + len(_END_MARK)
    while (at := tail.rfind(_END_MARK, 0, max(at, 0))) >= 0:
        end = at
        _, count, length, offset = _END.unpack_from(tail, at)
        end64 = at - _LOCATOR64_BYTES - _END64.size
        if end64 >= 0 and tail.startswith(_END64_MARK, end64):
            end = end64
            _, count, length, offset = _END64.unpack_from(tail, end64)
        start = tail_start + end - length
        # An offset that disagrees belongs to a ZIP stored inside this one, which was cut short after it.
        if start >= 0 and (offset == _SEE_ZIP64 or start % _WRAP == offset % _WRAP):
            return start, length, count
    return None


def _completed(entry: Entry, extra: bytes) -> Entry:
    """Fills in the name, and the numbers that did not fit in 32 bits."""
    name = entry.raw_name
    at = 0
    while at + 4 <= len(extra):
        kind, length = struct.unpack_from("<HH", extra, at)
        body = extra[at + 4 : at + 4 + length]
        at += 4 + length
        if kind == 0x0001:  # 4.5.3: only the numbers that overflowed, in this order.
            for number in ("size", "packed", "offset"):
                if getattr(entry, number) == _SEE_ZIP64 and len(body) >= 8:
                    setattr(entry, number, int.from_bytes(body[:8], "little"))
                    body = body[8:]
        elif kind == 0x7075 and body[1:5] == zlib.crc32(entry.raw_name).to_bytes(4, "little"):  # 4.6.9
            name = body[5:]
    try:
        # macOS and Linux write UTF-8 without setting the flag that says so.
        text = name.decode()
    except UnicodeDecodeError:
        text = name.decode("cp437")
    entry.name = text.replace("\\", "/")
    return entry


def _find(stream: IO[bytes], start: int, marks: re.Pattern[bytes]) -> Iterator[int]:
    # Most searches end within a few bytes, so reads begin small.
    count = 256
    while len(block := read_at(stream, start, count)) > 3:
        yield from (start + mark.start() for mark in marks.finditer(block))
        start += len(block) - 3
        count = min(count * 8, CHUNK)


def _read_descriptor(stream: IO[bytes], start: int, entry: Entry) -> bool:
    """Finds the descriptor (4.3.9) whose size field equals its distance from the start of the data."""
    for at in _find(stream, start, _MARKS_AFTER_DATA):
        marked = read_at(stream, at, 4) == _DESCRIPTOR_MARK
        for layout in (struct.Struct("<IQQ"), struct.Struct("<III")):
            # The descriptor's own mark is optional: without it, the next header marks its end.
            end = at if marked else at - layout.size
            fields = read_at(stream, end + 4 * marked, layout.size) if end >= start else b""
            if len(fields) == layout.size:
                crc, packed, size = layout.unpack(fields)
                if packed == end - start and size <= packed * 1100:
                    entry.crc, entry.packed, entry.size = crc, packed, size
                    return True
    return False


def _data_start(stream: IO[bytes], archive_size: int, entry: Entry) -> int:
    # Some archives over 4 GiB lack ZIP64 records, and their offsets have wrapped an unknown number of times.
    for offset in range(entry.offset, archive_size, _WRAP):
        header = read_at(stream, offset, _LOCAL.size + len(entry.raw_name))
        if len(header) >= _LOCAL.size and header.startswith(_LOCAL_MARK):
            named, extras = _LOCAL.unpack_from(header)[-2:]
            if archive_size <= _WRAP or header[_LOCAL.size :] == entry.raw_name:
                return int(offset + _LOCAL.size + named + extras)
    raise UnreadableError("damaged_archive")


def _packed_bytes(archive: File, entry: Entry) -> Iterator[bytes]:
    with archive.open() as stream:
        stream.seek(_data_start(stream, archive.size, entry))
        # A small first piece keeps a look at a member's first bytes cheap.
        left, count = entry.packed, 8192
        while left and (piece := stream.read(min(left, count))):
            left -= len(piece)
            count = _PIECE
            yield piece


def _checked_bytes(archive: File, entry: Entry) -> Generator[bytes, None, None]:
    if entry.encrypted:
        raise UnreadableError("encrypted")
    if entry.method not in (_STORED, _DEFLATED):
        raise UnreadableError("unsupported_archive")
    most = most_from(entry.packed)
    if entry.size > most:
        raise UnreadableError("expands_too_much")
    pieces = _packed_bytes(archive, entry)
    crc = size = 0
    for chunk in inflate(pieces) if entry.method == _DEFLATED and entry.packed else pieces:
        size += len(chunk)
        if size > (most if entry.crc is None else entry.size):
            raise UnreadableError("expands_too_much" if entry.crc is None else "damaged_archive")
        crc = zlib.crc32(chunk, crc)
        yield chunk
    if crc != entry.crc:
        raise UnreadableError("cut_archive" if entry.crc is None else "damaged_archive")
