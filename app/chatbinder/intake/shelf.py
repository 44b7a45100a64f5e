"""Storage outside the Python heap, for conversations and for archives that must be read at random."""

import tempfile
from bisect import bisect_right
from collections.abc import Callable, Generator, Iterable
from typing import Protocol


class Shelf(Protocol):
    """One append-only run of bytes: a temporary file in the CLI, Blobs in the page."""

    def append(self, data: bytes) -> int:
        """Stores `data` straight after what was stored last, and returns its offset."""

    def read(self, offset: int, size: int) -> bytes: ...

    def close(self) -> None: ...


class FileShelf:
    """A shelf in a temporary file, which the system removes when it is closed or the process ends."""

    def __init__(self) -> None:
        self._file = tempfile.TemporaryFile()  # noqa: SIM115 - it lives until close()

    def append(self, data: bytes) -> int:
        offset = self._file.seek(0, 2)
        self._file.write(data)
        return offset

    def read(self, offset: int, size: int) -> bytes:
        self._file.seek(offset)
        return self._file.read(size)

    def close(self) -> None:
        self._file.close()


def spool(
    chunks: Iterable[bytes], shelf: Shelf
) -> Generator[int, None, tuple[int, Callable[[int, int], bytes]]]:
    """Stores the chunks, yielding each one's size. Returns their total size and `read(offset, count)`."""
    # Other jobs may use the shelf between two steps, so the chunks need not lie end to end.
    starts, offsets = [0], []
    for chunk in filter(None, chunks):
        offsets.append(shelf.append(chunk))
        starts.append(starts[-1] + len(chunk))
        yield len(chunk)

    def read(at: int, count: int) -> bytes:
        index = bisect_right(starts, at) - 1
        return shelf.read(offsets[index] + at - starts[index], min(count, starts[index + 1] - at))

    return starts[-1], read
