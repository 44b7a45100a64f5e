"""The open library, which all handlers share."""

import gc
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any, TypeVar

from chatbinder.files import NoRoomError
from chatbinder.library import Library
from chatbinder.library.database import temporary_database
from chatbinder.locales import Labels
from chatbinder.model import Conversation
from chatbinder.options import Options
from chatbinder.writers.writer import Context
from worker.assets import FONT_FOLDER
from worker.blobs import spool
from worker.clock import browser_clock
from worker.pool import workers

T = TypeVar("T")

# About ten thousand conversations, which are then as quick as can be.
_PLAIN_MODEL_BYTES = 96 << 20


def _new_library() -> Library:
    return Library(spool, temporary_database(in_memory=True), room=_PLAIN_MODEL_BYTES)


class Session:
    def __init__(self) -> None:
        self.library = _new_library()
        self._kept: dict[str, tuple[object, Any]] = {}

    def keep(self, slot: str, key: object, make: Callable[[], T]) -> T:
        """`make()`, kept until the slot is asked for another key or the library changes."""
        if slot not in self._kept or self._kept[slot][0] != key:
            # The old value goes first, as two large ones may not fit.
            self._kept.pop(slot, None)
            self._kept[slot] = key, make()
        value: T = self._kept[slot][1]
        return value

    def open(self, key: str) -> Conversation:
        """The conversation being read, which is rebuilt once however often it is drawn or copied."""
        return self.keep("open", key, lambda: self.library.titled(key))

    def context(self, options: Options) -> Context:
        labels, clock = Labels(options.language), browser_clock(options.region, options.time_zone)
        resolve = self.library.files.resolve
        return Context(
            options, labels, clock, time.time(), (FONT_FOLDER,), system_fonts=False, resolve=resolve
        )

    @contextmanager
    def adding(self) -> Iterator[None]:
        """A kept library says, until the block ends, that more was on its way."""
        library = self.library
        with library.transaction():
            library.flag("unfinished", True)
        try:
            yield
        finally:
            self.changed()
            with suppress(NoRoomError), library.transaction():
                library.flag("unfinished", False)

    def changed(self) -> None:
        self._kept.clear()

    def clear(self) -> None:
        # Not closed, since an export may still be reading it; its Blobs go with its last reference.
        if self.library.kept:
            self.library.use(temporary_database(in_memory=True), kept=False)
        self.library.resources.close()
        self.library = _new_library()
        self.changed()
        workers.close_files()
        gc.collect()


session = Session()
