"""Byte streams over parts of files, and the record of what went wrong while one was read."""

import codecs
import io
import json
from collections import Counter
from collections.abc import Callable, Generator, Iterator
from dataclasses import dataclass, field
from functools import partial
from itertools import chain
from typing import IO, Any, cast

from chatbinder import limits
from chatbinder.files import File

CHUNK = limits.MIB

# An object, and its JSON where the input already is that. One that was not decoded is empty.
Value = tuple[dict[str, Any], bytes | None]


class UnreadableError(OSError):
    """Bytes that are damaged, encrypted or past a limit. `code` is a problem's code."""

    def __init__(self, code: str) -> None:
        super().__init__(code)
        self.code = code
        # What the failed read had gathered before the fault.
        self.partial = b""


def limit_behind(code: str) -> str:
    """The number that a problem's sentence states, if the problem is that of a limit."""
    numbers = {
        "expands_too_much": limits.EXPANSION_RATIO,
        "nested_too_deep": limits.ARCHIVE_DEPTH,
        "too_many_members": limits.ARCHIVE_MEMBERS,
        "too_large": limits.CONVERSATION_BYTES // limits.MIB,
        "too_deep": limits.JSON_DEPTH,
    }
    return str(numbers.get(code, ""))


def fault_of(error: OSError) -> str:
    return error.code if isinstance(error, UnreadableError) else "unreadable"


@dataclass(slots=True)
class Status:
    """How far the reading of one file has got, and its faults by problem code."""

    position: int = 0
    faults: Counter[str] = field(default_factory=Counter)
    # Reading stopped at a long run of things that are not objects.
    gave_up: bool = False
    # The reader is known, so a sound object is passed on as JSON alone, for a job to decode.
    undecoded: bool = False
    # The value at fault, for the codes that quote one.
    quotes: dict[str, str] = field(default_factory=dict)


class Window(io.RawIOBase):
    """A seekable stream over `read_at(offset, count)`."""

    def __init__(self, read_at: Callable[[int, int], bytes], size: int, release: Callable[[], None]) -> None:
        self._read_at, self._size, self._release = read_at, size, release
        self._at = 0

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = 0) -> int:
        self._at = max(0, offset + (0, self._at, self._size)[whence])
        return self._at

    def readinto(self, buffer: Any) -> int:
        count = min(len(buffer), self._size - self._at)
        data = self._read_at(self._at, count) if count > 0 else b""
        buffer[: len(data)] = data
        self._at += len(data)
        return len(data)

    def close(self) -> None:
        self._release()
        super().close()


class Inflow(io.BufferedIOBase):
    """A forward-only stream over a generator of chunks."""

    def __init__(self, chunks: Generator[bytes, None, None]) -> None:
        self._chunks = chunks
        self._rest = b""

    def readable(self) -> bool:
        return True

    def read(self, size: int | None = -1) -> bytes:
        wanted = size if size is not None and size >= 0 else None
        pieces, held = [self._rest], len(self._rest)
        self._rest = b""
        try:
            while (wanted is None or held < wanted) and (piece := next(self._chunks, None)) is not None:
                pieces.append(piece)
                held += len(piece)
        except UnreadableError as error:
            error.partial = b"".join(pieces)
            raise
        if wanted is not None and held > wanted:
            pieces[-1], self._rest = pieces[-1][: wanted - held], pieces[-1][wanted - held :]
        return b"".join(pieces)

    def close(self) -> None:
        self._chunks.close()
        super().close()


def flowing(path: str, size: int, chunks: Callable[[], Generator[bytes, None, None]]) -> File:
    return File(path, size, partial(_inflow, chunks))


def _inflow(chunks: Callable[[], Generator[bytes, None, None]]) -> IO[bytes]:
    return cast(IO[bytes], Inflow(chunks()))


def read_at(stream: IO[bytes], offset: int, count: int) -> bytes:
    stream.seek(offset)
    return stream.read(count)


def open_range(file: File, start: int, size: int) -> IO[bytes]:
    stream = file.open()
    return io.BufferedReader(Window(lambda at, count: read_at(stream, start + at, count), size, stream.close))


def chunks_of(file: File, status: Status, size: int | None = None) -> Generator[bytes, None, None]:
    """All the bytes that can be read. A fault ends them and goes into the status."""
    status.position = 0
    try:
        with file.open() as stream:
            while chunk := stream.read(size or CHUNK):
                status.position += len(chunk)
                yield chunk
    except OSError as error:
        if isinstance(error, UnreadableError) and error.partial:
            yield error.partial
        status.faults[fault_of(error)] += 1


def as_utf8(chunks: Iterator[bytes]) -> Iterator[bytes]:
    """Text in any Unicode encoding as UTF-8 with no byte-order mark."""
    first = next(chunks, b"")
    encoding = json.detect_encoding(first)
    if encoding.startswith("utf-8"):
        return chain([first.removeprefix(codecs.BOM_UTF8)], chunks)
    decoder = codecs.getincrementaldecoder(encoding)("replace")
    return (decoder.decode(chunk).encode() for chunk in chain([first], chunks))


def decoded(data: bytes | bytearray) -> tuple[str, bool]:
    """The text of UTF-8, and whether any bytes had to be replaced."""
    text = data.decode(errors="replace")
    return text, text.count("\ufffd") > data.count("\ufffd".encode())
