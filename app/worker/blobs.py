"""Bytes that live in the browser's Blob storage, outside the WebAssembly heap."""

import gc
import io
import time
from collections.abc import Callable, Generator, Iterable
from contextlib import suppress
from dataclasses import dataclass
from typing import IO, Any

import js
from pyodide.ffi import JsException, to_js

from chatbinder.files import File, NoRoomError

_PART_SIZE = 8 << 20
# Each read is a round trip to the browser's main process, so reads grow for as long as each follows the last.
_FIRST_READ, _LARGEST_READ = 32 << 10, 1 << 20
# How long a part waits for discarded Blobs to give up their room.
_PATIENCE_SECONDS = 1.5

# Called when storage is full. The dispatcher adds one that asks the page to collect its own Blobs.
on_crowded: list[Callable[[], None]] = []

_reader = js.FileReaderSync.new()


class BlobStorageError(NoRoomError):
    """The browser will hold no more. A private window stops near 2 GB."""


@dataclass(frozen=True, slots=True)
class Blob:
    """A JavaScript Blob, which a handler may return or emit."""

    handle: Any

    @classmethod
    def of(cls, data: bytes | bytearray, media_type: str = "") -> "Blob":
        return cls(js.Blob.new(js.Array.of(to_js(data)), type=media_type))

    @property
    def size(self) -> int:
        return int(self.handle.size)

    def read_into(self, offset: int, target: memoryview) -> None:
        """Fills all of `target`, which must not reach past the end."""
        try:
            _reader.readAsArrayBuffer(self.handle.slice(offset, offset + len(target))).assign_to(target)
        except JsException as error:
            # The usual cause is a file that was moved or changed after it was picked.
            raise OSError(f"the browser could not read it ({error.name})") from None

    def as_file(self, path: str = "") -> File:
        path = path or getattr(self.handle, "webkitRelativePath", "") or getattr(self.handle, "name", "")
        return File(path, self.size, BlobOpener(self))


class BlobOpener:
    def __init__(self, blob: Blob) -> None:
        self.blob = blob

    def __call__(self) -> IO[bytes]:
        return io.BufferedReader(_BlobReader(self.blob), _LARGEST_READ)


class Buffer:
    """Bytes that cross as an ArrayBuffer, which is handed over. A Blob goes a longer way."""

    def __init__(self, data: bytes) -> None:
        self.data = data


class _BlobReader(io.RawIOBase):
    def __init__(self, blob: Blob) -> None:
        self._blob = blob
        self._size = blob.size
        self._at = 0
        self._reach = _FIRST_READ

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        at = offset + (0, self._at, self._size)[whence]
        if at < 0:
            # As a file does; zipfile relies on it when it looks for the end of a short archive.
            raise OSError("cannot seek before the start")
        if at != self._at:
            self._at, self._reach = at, _FIRST_READ
        return at

    def readinto(self, buffer: Any) -> int:
        target = memoryview(buffer)[: max(0, min(self._reach, self._size - self._at))]
        if target:
            self._blob.read_into(self._at, target)
            self._at += len(target)
            self._reach = 8 * len(target)
        return len(target)

    def readall(self) -> bytes:
        self._reach = max(0, self._size - self._at)
        return self.read(self._reach) or b""


def _store(data: bytearray) -> Blob:
    deadline = None
    while True:
        # A Blob that the browser had no room for still reports its full size; only reading it fails.
        with suppress(OSError, JsException):
            part = Blob.of(data)
            part.read_into(len(data) - 1, memoryview(bytearray(1)))
            return part
        deadline = deadline or time.monotonic() + _PATIENCE_SECONDS
        if time.monotonic() > deadline:
            raise BlobStorageError("the browser has no room for more data")
        _collect_blobs()


def _collect_blobs() -> None:
    """A discarded Blob keeps its room until it is collected, and the collector does not count that room.

    It does count buffers. These are never touched, so they take no memory.
    """
    for notify in on_crowded:
        notify()
    gc.collect()
    with suppress(JsException):
        for _ in range(4):
            js.ArrayBuffer.new(256 << 20)


class BlobStream(io.BufferedIOBase):
    """An unseekable output that leaves the heap while it is written."""

    def __init__(self) -> None:
        self._parts: list[Blob] = []
        self._tail = bytearray()
        self._size = 0

    def writable(self) -> bool:
        return True

    def write(self, data: Any) -> int:
        size = memoryview(data).nbytes
        self._tail += data
        self._size += size
        if len(self._tail) >= _PART_SIZE:
            self._seal()
        return size

    def tell(self) -> int:
        return self._size

    def finish(self, media_type: str = "") -> Blob:
        if self._tail:
            self._seal()
        parts, self._parts = self._parts, []
        return Blob(js.Blob.new(to_js([part.handle for part in parts]), type=media_type))

    def _seal(self) -> None:
        self._parts.append(_store(self._tail))
        self._tail = bytearray()


def spool(path: str, chunks: Iterable[bytes]) -> Generator[int, None, File]:
    """The page's `chatbinder.intake.spool.Spool`."""
    stream = BlobStream()
    for chunk in chunks:
        yield stream.write(chunk)
    return stream.finish().as_file(path)
