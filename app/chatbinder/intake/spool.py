"""Temporary storage for archives that must be unpacked before they can be read at random."""

import tempfile
from collections.abc import Callable, Generator, Iterable
from functools import partial
from pathlib import Path

from chatbinder.files import File, NoRoomError, open_path

# Stores chunks, yielding each one's size, and returns them as a file with the given path.
Spool = Callable[[str, Iterable[bytes]], Generator[int, None, File]]


class DiskSpool:
    """A temporary folder, made when first needed. It has a name, so that other processes can read it."""

    def __init__(self) -> None:
        self._folder: tempfile.TemporaryDirectory[str] | None = None

    def __call__(self, path: str, chunks: Iterable[bytes]) -> Generator[int, None, File]:
        try:
            self._folder = self._folder or tempfile.TemporaryDirectory(
                # Windows deletes no file that is still open, be it in a virus scanner.
                prefix="chatbinder-",
                ignore_cleanup_errors=True,
            )
            with tempfile.NamedTemporaryFile(dir=self._folder.name, delete=False) as stream:
                for chunk in chunks:
                    yield stream.write(chunk)
                return File(path, stream.tell(), partial(open_path, Path(stream.name)))
        except OSError as error:
            # A fault of the archive has no system error number.
            raise NoRoomError(error.errno, error.strerror) if error.errno else error from None

    def close(self) -> None:
        if self._folder:
            self._folder.cleanup()
