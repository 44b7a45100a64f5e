"""What a search lists. It is worked out in steps, by whichever call is waiting for it."""

import asyncio
import time
from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING

from chatbinder.library import Query, Summary
from chatbinder.library.folding import fold
from chatbinder.titles import short_title
from worker.session import session

if TYPE_CHECKING:
    from chatbinder.library.search import Hit

# What platforms call a chat that they never got round to naming.
_UNNAMED = {"", "new chat", "new conversation", "untitled", "neuer chat", "nouveau chat", "nuevo chat"}
_UNNAMED |= {"yeni sohbet", "novo chat", "nuova chat", "новый чат", "新对话", "新聊天", "新しいチャット"}


class Results:
    """Full matches, and after them the near ones. Without `best`, each kind is in the order of `among`."""

    def __init__(self, text: str, among: list[Summary], best: bool = True) -> None:
        self._among, self._best = among, best
        # The first list must not wait for the search engine to load.
        self._steps: Iterator[object] | None = (
            session.library.searcher.steps(text, among) if text.strip() else None
        )
        self.summaries = [] if self._steps else among
        self.full = len(self.summaries)
        self.hits: dict[str, Hit] = {}
        self._has_full = self.complete

    @property
    def complete(self) -> bool:
        return self._steps is None

    async def full_matches(self) -> list[Summary]:
        while not self._has_full:
            await self._step()
        return self.summaries[: self.full]

    async def finish(self, within: float = float("inf")) -> None:
        """Goes on to the near matches, for at most about this many seconds."""
        end = time.monotonic() + within
        while not self.complete and time.monotonic() < end:
            await self._step()

    async def _step(self) -> None:
        step = next(self._steps or iter(()), None)
        if step is None:
            self._steps, self._has_full = None, True
        elif isinstance(step, list):
            self._take(step)
        else:
            # Sooner than `Call.checkpoint` would, since the next keystroke may be waiting.
            await asyncio.sleep(0)

    def _take(self, hits: list["Hit"]) -> None:
        self.hits = {hit.summary.key: hit for hit in hits}
        if not self._best:
            hits = [self.hits[summary.key] for summary in self._among if summary.key in self.hits]
            hits.sort(key=lambda hit: hit.near)
        self.summaries = [hit.summary for hit in hits]
        self.full = self.full if self._has_full else len(hits)
        self._has_full = True


def listed_title(summary: Summary) -> str:
    if summary.title.casefold() in _UNNAMED and (entry := session.library.entries.get(summary.key)):
        return short_title(entry.opening) or summary.title
    return summary.title


def filtered(query: Query) -> list[Summary]:
    """In the query's order, whatever its text."""
    filters = replace(query, text="")

    def find() -> list[Summary]:
        found = session.library.find(filters)
        if query.sort == "title":
            found.sort(key=lambda summary: (not (title := listed_title(summary)), fold(title)))
        return found

    return session.keep("filtered", (filters, session.library.revision), find)


def results_of(slot: str, query: Query, best: bool = True) -> Results:
    """Kept until the slot is asked for another query."""
    asked = query, best, session.library.revision
    return session.keep(slot, asked, lambda: Results(query.text, filtered(query), best))
