"""Putting documents, and the pictures and files beside them, under names that never collide."""

import posixpath
from itertools import count

from chatbinder.bundle.sinks import Sink
from chatbinder.files import File
from chatbinder.model import Notice


class OutputError(Exception):
    """The folder or the browser cannot take more, which ends the job. Its cause is the sink's error."""


class Store:
    def __init__(self, sink: Sink) -> None:
        self._sink = sink
        self._notices: list[Notice] = []
        self._taken: set[str] = set()
        self._numbers: dict[str, count[int]] = {}
        self._assets: dict[str, str] = {}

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

    def put_once(self, name: str, file: File) -> str:
        """Saves a picture or a file, unless it has been saved already."""
        if name not in self._assets:
            self._assets[name] = self.put(*posixpath.splitext(name), file)
        return self._assets[name]

    def take_notices(self) -> list[Notice]:
        """Of the files that had to take another name since this was last asked."""
        notices, self._notices = self._notices, []
        return notices
