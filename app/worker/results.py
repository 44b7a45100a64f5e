"""What a search lists. It is worked out in steps, by whichever call is waiting for it."""

import time
from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import chain, islice
from typing import TYPE_CHECKING

from chatbinder.library import Query, Summary
from chatbinder.library.folding import fold
from chatbinder.titles import short_title
from worker.calls import give_way
from worker.session import session

if TYPE_CHECKING:
    from chatbinder.library.search import Hit, Matches

# What platforms call a chat that they never got round to naming.
_UNNAMED = {"", "new chat", "new conversation", "untitled", "neuer chat", "nouveau chat", "nuevo chat"}
_UNNAMED |= {"yeni sohbet", "novo chat", "nuova chat", "новый чат", "新对话", "新聊天", "新しいチャット"}


class _Hits(list["Matches"]):
    def get(self, key: str) -> "Hit | None":
        return next(filter(None, (matches.hit(key) for matches in self)), None)


class Results:
    """Full matches, and after them the near ones. Without `best`, each kind is in the order of `among`."""

    def __init__(self, text: str, among: list[Summary], best: bool = True) -> None:
        self._best = best
        # The first list must not wait for the search engine to load.
        self._steps = session.library.searcher.steps(text, among) if text.strip() else None
        self.hits = _Hits()
        # The list as far as anybody has looked, and the rest of it.
        self._rows: list[Summary] = [] if self._steps else among
        self._rest: Iterator[Summary] = iter(())
        # How many there are of each kind, and whether those are all the full ones.
        self.full, self.near, self.counted = len(self._rows), 0, self.complete

    @property
    def complete(self) -> bool:
        return self._steps is None

    def rows(self, start: int = 0, stop: int | None = None) -> list[Summary]:
        self._rows += islice(self._rest, None if stop is None else max(0, stop - len(self._rows)))
        return self._rows[start:stop]

    async def count(self, on_more: Callable[[], object] = lambda: None) -> None:
        """Finds the full matches. Where that takes long, `on_more` is called whenever there are more."""
        while not self.counted:
            before = self.full
            await self._step()
            if self.full != before and not self.counted:
                on_more()

    async def finish(self, within: float = float("inf")) -> None:
        """Goes on to the near matches, for at most about this many seconds."""
        end = time.monotonic() + within
        while not self.complete and time.monotonic() < end:
            await self._step()

    async def _step(self) -> None:
        try:
            matches = next(self._steps or iter(()))
        except StopIteration:
            self._steps, self.counted = None, True
            return
        if matches is None:
            # Sooner than `Call.checkpoint` would, since the next keystroke may be waiting.
            await give_way()
        elif matches.stage == "near":
            self.hits.append(matches)
            self._rest, self.near = chain(self._rest, matches.ranked(self._best)), matches.count
        else:
            self.hits, self._rows, self._rest = _Hits([matches]), [], matches.ranked(self._best)
            self.full, self.near, self.counted = matches.count, 0, matches.stage == "full"


def listed_title(summary: Summary) -> str:
    if summary.title.casefold() in _UNNAMED and (entry := session.library.entries.get(summary.key)):
        return short_title(entry.opening) or summary.title
    return summary.title


def filtered(slot: str, query: Query) -> list[Summary]:
    """In the query's order, whatever its text. Kept until the slot is asked for other filters."""
    filters = replace(query, text="")

    def find() -> list[Summary]:
        found = session.library.find(filters)
        if query.sort == "title":
            found.sort(key=lambda summary: (not (title := listed_title(summary)), fold(title)))
        return found

    return session.keep(f"{slot} among", (filters, session.library.revision), find)


def results_of(slot: str, query: Query, best: bool = True) -> Results:
    """Kept until the slot is asked for another query."""
    asked = query, best, session.library.revision
    return session.keep(slot, asked, lambda: Results(query.text, filtered(slot, query), best))
