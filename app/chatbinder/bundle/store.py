"""Putting documents, and the pictures and files beside them, under names that never collide."""

import re
import zlib
from itertools import count

import filetype

from chatbinder.bundle.names import safe_stem
from chatbinder.bundle.sinks import COPY_BYTES, Sink
from chatbinder.files import File
from chatbinder.model import Notice

# A file up to this size is read once and held; a larger one is streamed twice.
_HELD_BYTES = 32 * COPY_BYTES
_EXTENSION = re.compile(r"(.*?)(\.[A-Za-z0-9]{1,8})?", re.DOTALL)


class OutputError(Exception):
    """The folder or the browser cannot take more, which ends the job. Its cause is the sink's error."""


class Store:
    def __init__(self, sink: Sink, notices: list[Notice]) -> None:
        self._sink = sink
        self._notices = notices
        self._taken: set[str] = set()
        self._numbers: dict[str, count[int]] = {}
        self._assets: dict[tuple[str, int], str] = {}

    def is_taken(self, name: str) -> bool:
        # Windows and macOS ignore letter case.
        return name.casefold() in self._taken

    def put(self, stem: str, extension: str, file: File) -> str:
        """Saves a file and returns its name, which is numbered if another is in the way."""
        wanted = name = stem + extension
        foreign = False
        try:
            while self.is_taken(name) or not self._sink.is_free(name):
                foreign = foreign or not self.is_taken(name)
                name = f"{stem} ({next(self._numbers.setdefault(wanted.casefold(), count(2)))}){extension}"
            self._sink.put(name, file)
        except OSError as error:
            raise OutputError(str(error)) from error
        self._taken.add(name.casefold())
        if foreign:
            self._notices.append(Notice("renamed", name))
        return name

    def attach(self, file: File, name: str) -> str:
        """Saves a picture or a file once, however often it is used. Raises OSError if it is damaged."""
        if file.size <= _HELD_BYTES:
            file = File.of(file.path, file.read())
        checksum = 0
        with file.open() as stream:
            while chunk := stream.read(COPY_BYTES):
                checksum = zlib.crc32(chunk, checksum)
        stem, extension = _split(name, file)
        tag = f"-{checksum:08x}"
        stem = f"assets/{stem.removesuffix(tag)}{tag}"
        key = stem + extension, file.size
        if key not in self._assets:
            self._assets[key] = self.put(stem, extension, file)
        return self._assets[key]


def _split(name: str, file: File) -> tuple[str, str]:
    """A stem and an extension. A picture's comes from its bytes, as exports misname them."""
    match = _EXTENSION.fullmatch(name.rpartition("/")[2])
    stem, extension = match.groups("") if match else (name, "")
    kind = filetype.guess(file.read(8192) or b"\0")
    if kind and (extension in ("", ".dat") or kind.mime.startswith("image/")):
        extension = (
            extension if (extension.lower(), kind.extension) == (".jpeg", "jpg") else f".{kind.extension}"
        )
    return safe_stem(stem, 80).replace(" ", "-") or "file", extension
