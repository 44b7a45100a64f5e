"""Searches a library, through its index as far as that has got."""

import sqlite3
import time
from collections import deque
from collections.abc import Generator, Iterable, Iterator
from functools import cache

from chatbinder.library.folding import fold
from chatbinder.library.query import ORDERS, Query
from chatbinder.library.search.document import texts_of
from chatbinder.library.search.hits import Hit, Matches, Scope
from chatbinder.library.search.index import is_damage
from chatbinder.library.search.marker import Marker
from chatbinder.library.search.ranking import (
    Scores,
    Source,
    Sources,
    full_matches,
    holding_any,
    may_be_chance,
    near_matches,
    ways_to_meet,
    without_chance,
)
from chatbinder.library.search.request import Request, parse
from chatbinder.library.search.sets import Bits
from chatbinder.library.search.sieve import Sieve
from chatbinder.library.search.upkeep import Searchable, Upkeep, paced
from chatbinder.library.summary import Summary
from chatbinder.model import Progress

# Below this many full matches, the near ones are likely to be seen, and are worth ranking with care.
_SEEN = 100
# While what is not indexed is read, the matches so far are given this often.
_NEWS_SECONDS = 0.7


class Searcher:
    def __init__(self, library: Searchable) -> None:
        self._library = library
        self._upkeep = Upkeep(library)
        # The list and the overview each ask about the same ones at every keystroke.
        self._scopes: deque[Scope] = deque(maxlen=3)

    def index(self) -> Iterator[Progress]:
        """Brings the index up to date. When it ends, no word of a removed conversation is left in it."""
        yield from self._upkeep.index()
        # What the first keystroke would have to wait for.
        self._scope(sorted(Query().admitted(self._library.summaries.values()), key=ORDERS["newest"]))

    def search(self, text: str, among: Iterable[Summary] | None = None) -> list[Hit]:
        """Full matches, best first, then near ones. Equals stay in the order of `among`, or newest first."""
        if among is None:
            among = sorted(self._library.summaries.values(), key=ORDERS["newest"])
        last = {step.stage: step for step in self.steps(text, list(among)) if step and step.stage != "some"}
        return [hit for each in last.values() for one in each.ranked() if (hit := each.hit(one.key))]

    def steps(self, text: str, among: list[Summary]) -> Iterator[Matches | None]:
        """`search` in steps that can be dropped. None is a chance to pause."""
        request = parse(text)
        scope = self._scope(_tagged(among, request) if request.tags else among)
        try:
            yield from paced(self._search(request, scope))
        except sqlite3.DatabaseError as error:
            if not is_damage(error):
                raise
            self._upkeep.distrust()
            yield from paced(self._search(request, scope))

    def _scope(self, summaries: list[Summary]) -> Scope:
        if scope := next((scope for scope in self._scopes if scope.summaries == summaries), None):
            self._scopes.remove(scope)
        scope = scope or Scope(summaries, self._upkeep.numbers)
        if len(summaries) > 1:
            self._scopes.append(scope)
        return scope

    def _search(self, request: Request, scope: Scope) -> Iterator[Matches | None]:
        choices, marker = request.choices, Marker(request.choices, request.symbols)
        if request.symbols:
            scope = self._scope((yield from self._with_symbols(request.symbols, scope.summaries)))
        if not choices and not request.unwanted:
            yield Matches("full", scope, Scores(scope.keys, {0: scope.keys}), marker)
            return
        full, news = Scores(), time.monotonic() + _NEWS_SECONDS
        for step in self._sources(request, scope, Sieve(choices)):
            yield from full_matches(step[0], choices, step[1], full) if step else [None]
            if not step and full.keys and time.monotonic() > news:
                yield Matches("some", scope, full.only(full.keys), marker)
                news = time.monotonic() + _NEWS_SECONDS
        if may_be_chance(choices, full):
            full = yield from without_chance((yield from self._all_sources(request, scope)), choices, full)
        yield Matches("full", scope, full, marker)
        if not choices or full.keys == scope.keys:
            return
        sources = yield from self._all_sources(request, scope)
        count, near, words = full.keys.bit_count(), Scores(), []
        for ways in ways_to_meet(choices, (yield from self._upkeep.vocabulary()), few=count < 3):
            words.append(ways)
            yield None
        for source, keys in sources:
            yield from near_matches(source, words, keys & ~full.keys, count < _SEEN, near)
        yield Matches("near", scope, near, Marker([[way.term for way in ways] for ways in words]))

    def _sources(
        self, request: Request, scope: Scope, sieve: Sieve | None = None
    ) -> Iterator[tuple[Source, Bits] | None]:
        """Without the conversations that have an unwanted word."""
        for step in self._upkeep.sources(scope.keys, sieve):
            yield step and (step[0], step[1] & ~holding_any(step[0], request.unwanted))

    def _all_sources(self, request: Request, scope: Scope) -> Generator[None, None, Sources]:
        sources = []
        for step in self._sources(request, scope):
            sources += [step] if step else []
            yield
        return sources

    def _with_symbols(self, symbols: str, summaries: list[Summary]) -> Generator[None, None, list[Summary]]:
        found = []
        for summary in summaries:
            conversation = self._upkeep.load(summary.key)
            messages = conversation.messages.values() if conversation else ()
            texts = (text for message in messages for column, text in texts_of(message) if column != "aside")
            if symbols in summary.title or any(symbols in text for text in texts):
                found.append(summary)
            yield
        return found


def _tagged(summaries: Iterable[Summary], request: Request) -> list[Summary]:
    @cache
    def suit(tags: tuple[str, ...]) -> bool:
        return all((tag in map(fold, tags)) == wanted for tag, wanted in request.tags)

    return [summary for summary in summaries if suit(summary.tags)]
