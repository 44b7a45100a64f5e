"""The library: summaries and search text in memory, and each conversation's record on a shelf."""

import hashlib
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import compress
from typing import Self

from chatbinder.files import File, FileIndex
from chatbinder.intake.shelf import FileShelf, Shelf
from chatbinder.library.matching import implies, matcher, search_text
from chatbinder.library.query import ORDERS, Query
from chatbinder.library.summary import Summary, skim_of
from chatbinder.model import Conversation, Notice, Problem, Progress
from chatbinder.readers.reader import Found, Json, Origin, Reader, Skim
from chatbinder.readers.scan import decode_record, scan


@dataclass(frozen=True, slots=True)
class Skipped:
    """A conversation that is not listed: its notice is "empty" or "failed"."""

    title: str
    notice: Notice


@dataclass(slots=True)
class _Entry:
    summary: Summary
    # Empty where the library keeps no search text.
    text: bytes
    # Of two copies of a conversation, the greater is kept.
    freshness: tuple[float, int]
    reader: Reader
    path: str
    offset: int
    size: int


class Library:
    """Conversations from any number of exports. Copies that share an id merge, and the newest wins.

    Without `quick_search` it keeps no text in memory, and each search reads the shelf again.
    """

    def __init__(self, shelf: Shelf | None = None, quick_search: bool = True) -> None:
        self._quick_search = quick_search
        self.problems: list[Problem] = []
        self._shelf = shelf or FileShelf()
        self.files = FileIndex()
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
        for event in scan(files, self.files, self._shelf):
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
        conversation = entry.reader.read(self._record(entry), Origin(entry.path, self.files))
        conversation.id, conversation.created = entry.summary.id, entry.summary.date
        return conversation

    def _search(self, terms: tuple[bytes, ...]) -> list[_Entry]:
        known, entries = self._searched or ((), [])
        if not known or not all(any(implies(term, old) for term in terms) for old in known):
            known, entries = (), list(self._entries.values())
        tests = [matcher(term) for term in terms if term not in known]
        if self._quick_search:
            for test in tests:
                entries = [entry for entry in entries if test(entry.text)]
        elif tests:
            texts = (_text_of(self._skim(entry.reader, self._record(entry), entry.path)) for entry in entries)
            entries = list(compress(entries, (all(test(text) for test in tests) for text in texts)))
        self._searched = terms, entries
        return entries

    def _record(self, entry: _Entry) -> Json:
        return decode_record(self._shelf.read(entry.offset, entry.size))

    def _skim(self, reader: Reader, record: Json, path: str) -> Skim:
        return skim_of(reader.read(record, Origin(path, self.files)))

    def _take(self, found: Found, repeats: Counter[tuple[str, str]]) -> None:
        reader = found.reader
        try:
            skim = self._skim(reader, found.record, found.path)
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
        freshness = skim.updated or skim.created or 0, len(skim.text)
        if key not in self._entries or freshness >= self._entries[key].freshness:
            text = _text_of(skim) if self._quick_search else b""
            place = found.path, self._shelf.append(found.raw), len(found.raw)
            self._entries[key] = _Entry(_summary(key, skim), text, freshness, reader, *place)
            self._searched = None


def _text_of(skim: Skim) -> bytes:
    return search_text(f"{skim.title}\n{skim.text}")


def failure_notice(error: BaseException) -> Notice:
    return Notice("failed", f"{type(error).__name__}: {error}"[:200].removesuffix(": "))


def _digest(skim: Skim) -> str:
    content = f"{skim.title}\n{skim.created}\n{skim.text}"
    return hashlib.blake2s(content.encode(errors="replace"), digest_size=8).hexdigest()


def _summary(key: str, skim: Skim) -> Summary:
    return Summary(
        key=key,
        platform=skim.platform,
        id=skim.id,
        title=" ".join(skim.title.split()),
        date=skim.created or skim.updated,
        turns=skim.turns,
        length=len(skim.text),
        models=skim.models,
        project=skim.project,
        starred=skim.starred,
        has_pictures=skim.has_pictures,
        has_code=skim.has_code,
    )
