"""Keeps the index up to date, and reads what it still lacks, so that a search covers the whole library."""

import sqlite3
import time
from collections import defaultdict
from collections.abc import Generator, Iterable, Iterator, Mapping
from contextlib import AbstractContextManager
from itertools import count
from typing import Any, Protocol, TypeVar

from chatbinder.library.search.document import Document, document_of
from chatbinder.library.search.index import Index, is_damage
from chatbinder.library.search.ranking import Source
from chatbinder.library.search.scan import Scan
from chatbinder.library.search.sets import Bits, bits_of, numbers_in
from chatbinder.library.search.sieve import Sieve
from chatbinder.library.search.vocabulary import Vocabulary, is_listed
from chatbinder.library.summary import Summary
from chatbinder.model import Conversation, Progress

T = TypeVar("T")

_STEP_SECONDS = 0.02
_SCANNED_AT_ONCE = 1 << 20
_MOST_READ_AHEAD = 150 << 20


class Searchable(Protocol):
    @property
    def db(self) -> sqlite3.Connection: ...
    @property
    def summaries(self) -> Mapping[str, Summary]: ...
    @property
    def revision(self) -> int: ...
    def transaction(self) -> AbstractContextManager[Any]: ...
    def load(self, key: str) -> Conversation: ...
    def stored(self, key: str) -> Any: ...
    def digest(self, key: str) -> bytes: ...


class Upkeep:
    def __init__(self, library: Searchable) -> None:
        self._library = library
        # Each key's place in `Bits`. It never changes, so a search may go on while the library does.
        self.numbers: dict[str, int] = defaultdict(count(1).__next__)
        self._index = Index(library.db, self.numbers)
        self._revision: int | None = None
        self._damaged = False
        # The digests of what is not indexed as it now stands, and the words of those that a search has read.
        self._waiting: dict[str, bytes] = {}
        self._read: dict[str, Document] = {}
        self._vocabulary: Vocabulary | None = None
        self._removed: list[str] = []

    def index(self) -> Iterator[Progress]:
        self._catch_up()
        # Reading is five times as quick as indexing, and is most of what a search would have to wait for.
        if sum(self._library.summaries[key].length for key in self._waiting) < _MOST_READ_AHEAD:
            for _ in paced(self.sources(0)):
                yield Progress(0, len(self._waiting))
        done, rebuilt = 0, False
        while True:
            self._catch_up()
            try:
                if not self._behind():
                    # So that the next keystroke does not have to.
                    list(self.vocabulary())
                    return
                with self._library.transaction():
                    done += self._index_step()
            except BaseException as error:
                # The step was rolled back, so what is remembered of the tables is read again.
                self._revision = None
                if rebuilt or not (isinstance(error, Exception) and is_damage(error)):
                    raise
                self._damaged = rebuilt = True
            yield Progress(done, done + len(self._waiting))

    def distrust(self) -> None:
        """Sets a damaged index aside until it is built anew."""
        self._damaged, self._revision = True, None

    def sources(self, keys: Bits, sieve: Sieve | None = None) -> Iterator[tuple[Source, Bits] | None]:
        """The index, and batches of what it lacks, each with those of `keys` that it answers for.

        With a sieve, only those of `keys` that pass it are read. None is a chance to pause.
        """
        self._catch_up()
        waiting = {self.numbers[key]: key for key in self._waiting}
        unindexed = bits_of(waiting)
        if indexed := keys & ~unindexed:
            yield self._index, indexed
        batch: dict[int, Document] = {}
        size = 0
        for number in numbers_in(keys & unindexed) if sieve else waiting:
            key = waiting[number]
            if key in self._library.summaries and (
                not sieve or key in self._read or self._passes(key, sieve)
            ):
                batch[number] = self._document(key)
                size += sum(map(len, batch[number]))
            yield None
            if size > _SCANNED_AT_ONCE:
                yield from _scan(batch, keys)
                batch, size = {}, 0
        yield from _scan(batch, keys)

    def vocabulary(self) -> Generator[None, None, Vocabulary]:
        """Of the index, and of what has been read."""
        if self._vocabulary:
            return self._vocabulary
        revision, unlisted = self._revision, set[bytes]()
        whole = len(self._read) == len(self._waiting)
        documents, words = list(self._read.values()), self._index.vocabulary()
        for document in documents:
            yield
            unlisted.update(b"".join(document).split())
        if unlisted:
            words += set(filter(is_listed, map(bytes.decode, unlisted))).difference(words)
        yield
        vocabulary = Vocabulary(words)
        if whole and revision == self._revision:
            self._vocabulary = vocabulary
        return vocabulary

    def _passes(self, key: str, sieve: Sieve) -> bool:
        try:
            title = self._library.summaries[key].title.encode(errors="replace")
            return sieve.passes(b"%b %b" % (title, self._library.stored(key)))
        except Exception:  # As in `load`.
            return True

    def load(self, key: str) -> Conversation | None:
        try:
            return self._library.load(key)
        except Exception:  # It is still found by its title, and opening it tells of the fault.
            return None

    def _catch_up(self) -> None:
        """Works out what the index lacks, if the library has changed."""
        library, index = self._library, self._index
        if self._revision == library.revision and index.db is library.db:
            return
        if self._revision is None or index.db is not library.db:
            index.db, self._vocabulary = library.db, None
            try:
                index.open()
            except sqlite3.DatabaseError as error:
                if not is_damage(error):
                    raise
        if self._damaged:
            index.abandon()
        digests = ((key, library.digest(key)) for key in library.summaries)
        waiting = {key: digest for key, digest in digests if index.rows.get(key, (0, None))[1] != digest}
        self._read = {key: read for key, read in self._read.items() if waiting.get(key) == self._waiting[key]}
        if waiting != self._waiting:
            self._vocabulary = None
        self._removed = [key for key in index.rows if key not in library.summaries]
        self._waiting, self._revision = waiting, library.revision

    def _behind(self) -> bool:
        return bool(self._removed or self._waiting or not self._index.sound or self._index.stale)

    def _index_step(self) -> int:
        index, added = self._index, 0
        # Writing it out at the end takes about as long again.
        end = time.monotonic() + _STEP_SECONDS / 2
        if not index.sound:
            index.create()
            self._damaged = False
        while True:
            if self._removed:
                index.remove(self._removed.pop())
                self._vocabulary = None
            elif self._waiting:
                key = next(reversed(self._waiting))
                if key in index.rows:
                    index.remove(key)
                index.add(key, self._waiting[key], self._document(key))
                self._waiting.popitem()
                self._read.pop(key, None)
                added += 1
            elif index.stale:
                index.purge()
            if time.monotonic() > end or not self._behind():
                return added

    def _document(self, key: str) -> Document:
        document = self._read.get(key) or document_of(self._library.summaries[key].title, self.load(key))
        if key in self._waiting:
            self._read[key] = document
        return document


def _scan(batch: dict[int, Document], keys: Bits) -> Iterable[tuple[Source, Bits]]:
    held = bits_of(batch) & keys
    return [(Scan(batch), held)] if held else []


def paced(steps: Iterator[T | None]) -> Iterator[T | None]:
    """Passes on every result, and of the chances to pause only one in a while."""
    pause = time.monotonic() + _STEP_SECONDS
    for step in steps:
        if step is not None or time.monotonic() >= pause:
            yield step
            pause = time.monotonic() + _STEP_SECONDS
