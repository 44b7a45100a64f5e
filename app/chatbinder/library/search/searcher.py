"""Searches a library, through its index as far as that has got, and keeps the index up to date."""

import sqlite3
import time
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator, Mapping
from contextlib import AbstractContextManager
from typing import Any, Protocol

from msgspec import Struct

from chatbinder.library.folding import fold
from chatbinder.library.search.document import Document, document_of, texts_of
from chatbinder.library.search.index import Index, is_damage
from chatbinder.library.search.marker import Marker
from chatbinder.library.search.ranking import (
    Assumption,
    Near,
    Source,
    full_matches,
    holding_any,
    near_matches,
    ways_to_meet,
    without_chance_matches,
)
from chatbinder.library.search.request import Request, parse
from chatbinder.library.search.scan import Scan
from chatbinder.library.search.vocabulary import Vocabulary, is_listed
from chatbinder.library.summary import Summary
from chatbinder.model import Conversation, Progress

_STEP_SECONDS = 0.02
_SCANNED_AT_ONCE = 1 << 20
_MOST_READ_AHEAD = 150 << 20
# Below this many full matches, the near ones are likely to be seen, and are worth ranking with care.
_SEEN = 100


class Searchable(Protocol):
    @property
    def db(self) -> sqlite3.Connection: ...
    @property
    def summaries(self) -> Mapping[str, Summary]: ...
    @property
    def revision(self) -> int: ...
    def transaction(self) -> AbstractContextManager[Any]: ...
    def load(self, key: str) -> Conversation: ...
    def digest(self, key: str) -> bytes: ...


class Hit(Struct, frozen=True, gc=False):
    summary: Summary
    # Finds this hit's passage, and the words to mark.
    marker: Marker
    near: bool = False
    # Why it is only near.
    assumed: tuple[Assumption, ...] = ()


class Searcher:
    def __init__(self, library: Searchable) -> None:
        self._library = library
        self._index = Index(library.db)
        self._revision: int | None = None
        self._damaged = False
        # The digests of what is not indexed as it now stands, and the words of those that a search has read.
        self._waiting: dict[str, bytes] = {}
        self._read: dict[str, Document] = {}
        self._vocabulary: Vocabulary | None = None
        self._removed: list[str] = []

    def index(self) -> Iterator[Progress]:
        """Brings the index up to date. When it ends, no word of a removed conversation is left in it."""
        self._catch_up()
        # Reading is five times as quick as indexing, and is most of what a search would have to wait for.
        if sum(self._library.summaries[key].length for key in self._waiting) < _MOST_READ_AHEAD:
            for _ in _paced(self._sources({})):
                yield Progress(0, len(self._waiting))
        done, rebuilt = 0, False
        while True:
            self._catch_up()
            try:
                if not self._behind():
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

    def search(self, text: str, among: Iterable[Summary] | None = None) -> list[Hit]:
        """Full matches, best first, then near ones. Equals stay in the order of `among`, or newest first."""
        (hits,) = deque(self.steps(text, among), maxlen=1)
        assert isinstance(hits, list)
        return hits

    def steps(self, text: str, among: Iterable[Summary] | None = None) -> Iterator[Progress | list[Hit]]:
        """`search` in steps that can be dropped. It yields the full matches, and last of all every hit."""
        request = parse(text)
        if among is None:
            among = sorted(self._library.summaries.values(), key=lambda summary: -(summary.date or 0))
        listed = {summary.key: summary for summary in among if not request.tags or _tagged(summary, request)}
        for step in _paced(self._guarded(request, listed)):
            yield Progress(len(self._read), len(self._waiting)) if step is None else step

    def _guarded(self, request: Request, listed: dict[str, Summary]) -> Iterator[list[Hit] | None]:
        try:
            yield from self._search(request, listed)
        except sqlite3.DatabaseError as error:
            if not is_damage(error):
                raise
            self._damaged, self._revision = True, None
            yield from self._search(request, listed)

    def _search(self, request: Request, listed: dict[str, Summary]) -> Iterator[list[Hit] | None]:
        marker = Marker(request.choices, request.symbols)
        if request.symbols:
            listed = yield from self._with_symbols(request.symbols, listed)
        if not request.choices and not request.unwanted:
            yield [Hit(summary, marker) for summary in listed.values()]
            return
        sources = yield from self._sources(listed)
        scores: dict[str, float] = {}
        for source, keys in sources:
            keys.difference_update(holding_any(source, request.unwanted))
            scores |= yield from full_matches(source, request.choices, keys)
        scores = yield from without_chance_matches(sources, request.choices, scores)
        full = [Hit(listed[key], marker) for key in _ranked(listed, scores, scores.__getitem__)]
        yield full
        if not request.choices or len(full) == len(listed):
            return
        vocabulary = self._vocabulary or (yield from self._gather_vocabulary())
        words = []
        for ways in ways_to_meet(request.choices, vocabulary, few=len(full) < 3):
            words.append(ways)
            yield None
        near: Near = {}
        for source, keys in sources:
            near |= yield from near_matches(source, words, keys.difference(scores), len(full) < _SEEN)
        marker = Marker([[way.term for way in ways] for ways in words])
        ranked = _ranked(listed, near, lambda key: near[key][0])
        yield full + [Hit(listed[key], marker, True, near[key][1]) for key in ranked]

    def _with_symbols(
        self, symbols: str, listed: dict[str, Summary]
    ) -> Generator[None, None, dict[str, Summary]]:
        found = {}
        for key, summary in listed.items():
            conversation = self._load(key)
            messages = conversation.messages.values() if conversation else ()
            texts = (text for message in messages for column, text in texts_of(message) if column != "aside")
            if symbols in summary.title or any(symbols in text for text in texts):
                found[key] = summary
            yield
        return found

    def _sources(self, listed: dict[str, Summary]) -> Generator[None, None, list[tuple[Source, set[str]]]]:
        """The index, and batches of what it lacks, each with the keys that it answers for."""
        self._catch_up()
        sources: list[tuple[Source, set[str]]] = []
        batch: dict[str, Document] = {}
        size = 0
        for key in list(self._waiting):
            if key in self._waiting and key in self._library.summaries:
                batch[key] = self._read[key] = self._document(key)
                size += sum(map(len, batch[key]))
                yield
            if size > _SCANNED_AT_ONCE:
                sources.append((Scan(batch), batch.keys() & listed.keys()))
                batch, size = {}, 0
        sources.append((Scan(batch), batch.keys() & listed.keys()))
        indexed = (listed.keys() & self._index.rows.keys()).difference(*(keys for _, keys in sources))
        return [source for source in [(self._index, indexed), *sources] if source[1]]

    def _gather_vocabulary(self) -> Generator[None, None, Vocabulary]:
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
        return self._read.get(key) or document_of(self._library.summaries[key].title, self._load(key))

    def _load(self, key: str) -> Conversation | None:
        try:
            return self._library.load(key)
        except Exception:  # It is still found by its title, and opening it tells of the fault.
            return None


def _paced(steps: Iterator[list[Hit] | None]) -> Iterator[list[Hit] | None]:
    """Passes on every result, and of the chances to pause only one in a while."""
    pause = time.monotonic() + _STEP_SECONDS
    for step in steps:
        if step is not None or time.monotonic() >= pause:
            yield step
            pause = time.monotonic() + _STEP_SECONDS


def _tagged(summary: Summary, request: Request) -> bool:
    return all((tag in map(fold, summary.tags)) == wanted for tag, wanted in request.tags)


def _ranked(listed: Iterable[str], found: Mapping[str, object], score: Callable[[str], float]) -> list[str]:
    return sorted(filter(found.__contains__, listed), key=score, reverse=True)
