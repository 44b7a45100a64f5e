"""The library: each conversation's model in SQLite, and its entry in memory too."""

import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, Self

import msgspec

from chatbinder.files import File, FileIndex
from chatbinder.intake.spool import DiskSpool, Spool
from chatbinder.jobs import Workers
from chatbinder.library.database import temporary_database, transaction
from chatbinder.library.matching import matcher, search_text
from chatbinder.library.query import ORDERS, Query
from chatbinder.library.summary import Entry, Summary, text_of
from chatbinder.model import Conversation, Notice, Problem, decode_model
from chatbinder.readers.scan import Scanner

_decode_entry = msgspec.msgpack.Decoder(Entry).decode


@dataclass(frozen=True, slots=True)
class Skipped:
    """A conversation that is not listed: its notice is "empty" or "failed"."""

    title: str
    notice: Notice


class Library:
    """Conversations from any number of exports. Copies that share an id merge, message by message."""

    def __init__(self, spool: Spool | None = None, db: sqlite3.Connection | None = None) -> None:
        self.db = db or temporary_database()
        self.files = FileIndex()
        self._spool = spool or DiskSpool()
        self.scanner = Scanner(self.files, self._spool)
        # With the files of this sitting, each beside the conversations that came with it.
        self.troubles: dict[Problem, set[str]] = {}
        self.unlisted: dict[str, Skipped] = {}
        # Goes up with every change.
        self.revision = 0
        self._load_entries()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __len__(self) -> int:
        return len(self.entries)

    def close(self) -> None:
        self.db.close()
        if isinstance(self._spool, DiskSpool):
            self._spool.close()

    @property
    def problems(self) -> list[Problem]:
        return list(self.troubles)

    @property
    def skipped(self) -> list[Skipped]:
        return [skipped for key, skipped in self.unlisted.items() if key not in self.entries]

    def add(self, files: Iterable[File], workers: Workers | None = None) -> Iterator[Any]:
        """The steps of an `Addition`, for those who do not need its account."""
        from chatbinder.library.adding import Addition

        return Addition(self).steps(files, workers)

    def find(self, query: Query | None = None) -> list[Summary]:
        query = query or Query()
        found = list(filter(query.admits, self.summaries.values()))
        if tests := list(map(matcher, query.terms)):
            texts = ((summary, self._search_text(summary)) for summary in found)
            found = [summary for summary, text in texts if all(test(text) for test in tests)]
        return sorted(found, key=ORDERS[query.sort])

    def summary(self, key: str) -> Summary:
        return self.summaries[key]

    def digest(self, key: str) -> bytes:
        return self.entries[key].digest

    def model(self, key: str) -> bytes:
        row = self.db.execute("SELECT model FROM models WHERE key = ?", (key,)).fetchone()
        if row is None:
            raise KeyError(key)
        return bytes(row[0])

    def load(self, key: str) -> Conversation:
        return decode_model(self.model(key))

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """`put` and `remove` are called inside one."""
        try:
            with transaction(self.db):
                yield
        except BaseException:
            self._load_entries()
            raise

    def put(self, entry: Entry, model: bytes) -> None:
        key = entry.summary.key
        self.db.execute("REPLACE INTO entries VALUES (?, ?)", (key, msgspec.msgpack.encode(entry)))
        self.db.execute("REPLACE INTO models VALUES (?, ?)", (key, model))
        self.entries[key], self.summaries[key] = entry, entry.summary
        self.revision += 1

    def remove(self, key: str) -> None:
        for table in ("entries", "models", "prompts"):
            self.db.execute(f"DELETE FROM {table} WHERE key = ?", (key,))
        del self.entries[key], self.summaries[key]
        self.revision += 1

    def _load_entries(self) -> None:
        rows = self.db.execute("SELECT key, entry FROM entries")
        self.entries = {key: _decode_entry(entry) for key, entry in rows}
        self.summaries = {key: entry.summary for key, entry in self.entries.items()}
        self.revision += 1

    def _search_text(self, summary: Summary) -> bytes:
        return search_text(f"{summary.title}\n{text_of(self.load(summary.key))}")
