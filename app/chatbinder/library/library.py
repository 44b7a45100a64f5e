"""The library: summaries and search text in memory, and each conversation's record on a shelf."""

import hashlib
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Self

from chatbinder.intake.pool import Pool
from chatbinder.intake.shelf import FileShelf, Shelf
from chatbinder.library.matching import implies, needles, search_text
from chatbinder.library.query import ORDERS, Query
from chatbinder.library.summary import Summary, skim_of
from chatbinder.model import Conversation, File, Notice, Problem, Progress
from chatbinder.readers.reader import Found, Origin, Reader, Skim
from chatbinder.readers.scan import decode_record, scan


@dataclass(frozen=True, slots=True)
class Skipped:
    """A conversation that is not listed: its notice is "empty" or "failed"."""

    title: str
    notice: Notice


@dataclass(slots=True)
class _Entry:
    summary: Summary
    text: bytes
    # Of two copies of a conversation, the greater is kept.
    freshness: tuple[float, int]
    reader: Reader
    path: str
    offset: int
    size: int


class Library:
    """Conversations from any number of exports. Copies that share an id merge, and the newest wins."""

    def __init__(self, shelf: Shelf | None = None) -> None:
        self.problems: list[Problem] = []
        self._shelf = shelf or FileShelf()
        self._pool = Pool()
        self._entries: dict[str, _Entry] = {}
        self._skipped: dict[str, Skipped] = {}
        # The last search. Typing on narrows it, so the next need not look through everything again.
        self._searched: tuple[tuple[bytes, ...], list[_Entry]] | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __len__(self) -> int:
        return len(self._entries)

    def close(self) -> None:
        self._shelf.close()

    @property
    def skipped(self) -> list[Skipped]:
        return [skipped for key, skipped in self._skipped.items() if key not in self._entries]

    def add(self, files: Iterable[File]) -> Iterator[Progress]:
        """Reads files, yielding progress in bytes. What has been read can be used between steps."""
        repeats: Counter[tuple[str, str]] = Counter()
        for event in scan(files, self._pool, self._shelf):
            if isinstance(event, Found):
                self._take(event, repeats)
            elif isinstance(event, Problem):
                self.problems.append(event)
            else:
                yield event

    def find(self, query: Query | None = None) -> list[Summary]:
        query = query or Query()
        found = [entry.summary for entry in self._search(query.terms) if query.admits(entry.summary)]
        return sorted(found, key=ORDERS[query.sort])

    def summary(self, key: str) -> Summary:
        return self._entries[key].summary

    def load(self, key: str) -> Conversation:
        """Rebuilds a conversation's tree from its parked record."""
        entry = self._entries[key]
        record = decode_record(self._shelf.read(entry.offset, entry.size))
        conversation = entry.reader.read(record, Origin(entry.path, self._pool))
        conversation.id, conversation.created = entry.summary.id, entry.summary.date
        return conversation

    def _search(self, terms: tuple[bytes, ...]) -> list[_Entry]:
        known, entries = self._searched or ((), [])
        if not known or not all(any(implies(term, old) for term in terms) for old in known):
            known, entries = (), list(self._entries.values())
        for term in terms:
            if term not in known:
                entries = _holding(entries, *needles(term))
        self._searched = terms, entries
        return entries

    def _take(self, found: Found, repeats: Counter[tuple[str, str]]) -> None:
        reader = found.reader
        try:
            skim = reader.skim(found.record) if reader.skim else None
            skim = skim or skim_of(reader.read(found.record, Origin(found.path, self._pool)))
        except Exception as error:  # One bad conversation never stops the rest.
            title = found.record.get("title") or found.record.get("name")
            failure = Skipped(title if isinstance(title, str) else found.path, failure_notice(error))
            self._skipped[f"failed:{len(self._skipped)}"] = failure
            return
        if not skim.id:
            # The same file dropped twice merges, while twins within one file both stay.
            digest = _digest(skim)
            repeats[found.path, digest] += 1
            skim.id = f"{digest}-{repeats[found.path, digest]}".removesuffix("-1")
        key = f"{skim.platform}:{skim.id}"
        if not skim.turns:
            self._skipped[key] = Skipped(skim.title or skim.id, Notice("empty"))
            return
        text = search_text(f"{skim.title}\n{skim.text}")
        freshness = skim.updated or skim.created or 0, len(text)
        if key not in self._entries or freshness >= self._entries[key].freshness:
            offset = self._shelf.append(found.raw)
            summary = _summary(key, skim, len(text))
            self._entries[key] = _Entry(summary, text, freshness, reader, found.path, offset, len(found.raw))
            self._searched = None


def _holding(entries: list[_Entry], needle: bytes, other: bytes = b"") -> list[_Entry]:
    return [entry for entry in entries if needle in entry.text or (other and other in entry.text)]


def failure_notice(error: BaseException) -> Notice:
    return Notice("failed", f"{type(error).__name__}: {error}"[:200].removesuffix(": "))


def _digest(skim: Skim) -> str:
    content = f"{skim.title}\n{skim.created}\n{skim.text}"
    return hashlib.blake2s(content.encode(errors="replace"), digest_size=8).hexdigest()


def _summary(key: str, skim: Skim, length: int) -> Summary:
    return Summary(
        key=key,
        platform=skim.platform,
        id=skim.id,
        title=" ".join(skim.title.split()),
        date=skim.created or skim.updated,
        turns=skim.turns,
        length=length,
        models=skim.models,
        project=skim.project,
        starred=skim.starred,
        has_pictures=skim.has_pictures,
        has_code=skim.has_code,
    )
