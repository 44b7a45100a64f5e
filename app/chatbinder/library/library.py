"""The library: each conversation's model in SQLite, and its entry and the person's marks in memory too."""

import hashlib
import math
import sqlite3
import zlib
from collections.abc import Generator, Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any, Self

from msgspec import msgpack, structs

from chatbinder.files import File, FileIndex, Resolve
from chatbinder.intake.spool import DiskSpool, Spool
from chatbinder.jobs import Workers
from chatbinder.library import kept_files
from chatbinder.library.checking import decoded, is_sound, sound_model, stand_in
from chatbinder.library.database import LibraryError, explained, temporary_database, transaction
from chatbinder.library.marks import UNMARKED, Mark, decode_mark, extent
from chatbinder.library.matching import matcher, search_text
from chatbinder.library.merging import counterparts
from chatbinder.library.query import ORDERS, Query
from chatbinder.library.summary import Entry, Summary, entry_of, outside_files, text_of
from chatbinder.model import Conversation, FileRef, Notice, Problem, decode_model, encode_model
from chatbinder.readers.scan import Scanner

if TYPE_CHECKING:
    from chatbinder.library.search import Searcher

_decode_entry = msgpack.Decoder(Entry).decode
# How a zlib stream begins, and no model does.
_DEFLATED = b"x"


@dataclass(frozen=True, slots=True)
class Skipped:
    """A conversation that is not listed: its notice is "empty" or "failed"."""

    title: str
    notice: Notice


class Library:
    """Conversations from any number of exports. Copies that share an id merge, message by message.

    `entries` and `load` give a conversation as its exports had it. `summaries`, `titled` and `model` give it
    with the person's own title, star, tags and project name.
    """

    def __init__(
        self,
        spool: Spool | None = None,
        db: sqlite3.Connection | None = None,
        kept: bool = False,
        room: float = math.inf,
    ) -> None:
        """Past `room` bytes, the models of a library that is not kept are deflated, to spare a tab."""
        self._room = room
        # The bytes that deflating has spared.
        self.spared = 0
        self.files = FileIndex()
        self.files.lenders.append(lambda ref: kept_files.find(self.db, ref))
        self._spool = spool or DiskSpool()
        self.scanner = Scanner(self.files, self._spool)
        # With the files of this sitting, each beside the conversations that came with it.
        self.troubles: dict[Problem, set[str]] = {}
        self.unlisted: dict[str, Skipped] = {}
        # The files of this sitting as the person gave them, until their checksums are in the marks.
        self.given: list[File] = []
        # What is to end with the library.
        self.resources = ExitStack()
        # Goes up with every change to what is listed or searched.
        self.revision = 0
        # Whether the person has removed a conversation in this sitting.
        self.is_pruned = False
        self._removed: set[str] = set()
        self._loose_files: set[bytes] = set()
        self.use(db or temporary_database(), kept)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __len__(self) -> int:
        return len(self.entries)

    def close(self) -> None:
        self.db.close()
        self.resources.close()
        if isinstance(self._spool, DiskSpool):
            self._spool.close()

    def use(self, db: sqlite3.Connection, kept: bool) -> None:
        """Lists what `db` holds. A `kept` one outlasts the process, so nothing in it is taken on trust."""
        self.db, self.kept = db, kept
        with explained():
            self.flags: set[str] = {flag for (flag,) in db.execute("SELECT flag FROM flags")}
            names = db.execute("SELECT project, CAST(name AS TEXT) FROM projects WHERE name != ''")
            self.projects: dict[str, str] = dict(names)
            marks = {key: decoded(decode_mark, mark) for key, mark in db.execute("SELECT * FROM marks")}
            self.marks = {key: mark for key, mark in marks.items() if mark}
            stored = dict(db.execute("SELECT * FROM entries"))
            keys = db.execute("SELECT key FROM models WHERE typeof(key) = 'text' ORDER BY rowid").fetchall()
        self.entries: dict[str, Entry] = {}
        self.summaries: dict[str, Summary] = {}
        for (key,) in keys:
            entry = decoded(_decode_entry, stored.get(key))
            self._list(entry if entry and is_sound(key, entry) else entry_of(self.load(key), ())[0], key)
        for key in marks.keys() - self.marks.keys():
            self.troubles[Problem("library_marks", str(key), incomplete=True)] = set()
        self.revision += 1

    def take_over(self, other: "Library") -> None:
        """As `use`, from a library that has listed its database already."""
        self.db, self.kept, self.flags, self.projects = other.db, other.kept, other.flags, other.projects
        self.marks, self.entries, self.summaries = other.marks, other.entries, other.summaries
        self.troubles |= other.troubles
        self.revision += 1

    @cached_property
    def searcher(self) -> "Searcher":
        from chatbinder.library.search import Searcher

        return Searcher(self)

    @property
    def problems(self) -> list[Problem]:
        return list(self.troubles)

    @property
    def skipped(self) -> list[Skipped]:
        return [skipped for key, skipped in self.unlisted.items() if key not in self.entries]

    def add(self, files: Iterable[File], workers: Workers | None = None) -> Generator[Any, None, None]:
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
        """Changes whenever `titled` does."""
        entry, shown = self.entries[key], self.summaries[key]
        if not self._is_renamed(key):
            return entry.digest
        names = f"{shown.title}\n{shown.project}\n{shown.starred}".encode()
        return hashlib.sha1(entry.digest + names, usedforsecurity=False).digest()

    def stored(self, key: str) -> Any:
        """The model's bytes, unchecked. Raises KeyError."""
        with explained():
            row = self.db.execute("SELECT model FROM models WHERE key = ?", (key,)).fetchone()
        if row is None:
            raise KeyError(key)
        return zlib.decompress(row[0]) if not self.kept and row[0].startswith(_DEFLATED) else row[0]

    def load(self, key: str) -> Conversation:
        if not self.kept:
            return decode_model(self.stored(key))
        with suppress(KeyError, LibraryError):
            if conversation := sound_model(key, self.stored(key)):
                return conversation
        if entry := self.entries.get(key):
            # So that a good copy is not taken for the same.
            entry.digest = b""
        return stand_in(key, entry.summary if entry else None)

    def titled(self, key: str) -> Conversation:
        conversation, shown = self.load(key), self.summaries[key]
        if shown.title != self.entries[key].summary.title:
            conversation.title, conversation.derived_title = shown.title, False
        conversation.project, conversation.starred = shown.project, shown.starred
        for part in outside_files(conversation) if self.entries[key].file_bytes else ():
            with suppress(LibraryError):
                if part.file and not (self.files.dropped(part.file) or self.files.lent(part.file)):
                    part.file = None
                    conversation.notices = list(dict.fromkeys([*conversation.notices, Notice("not_kept")]))
        return conversation

    def model(self, key: str) -> bytes:
        """For a job in another process or worker, which cannot ask the database for a file."""
        if not (self.kept or self.entries[key].file_bytes or self._is_renamed(key)):
            return bytes(self.stored(key))
        conversation = self.titled(key)
        for part in outside_files(conversation):
            with suppress(OSError):
                if part.file and not self.files.dropped(part.file):
                    part.file = FileRef.of(part.file.path, self.file(key, part.file).read())
        return encode_model(conversation)

    def file(self, key: str, ref: FileRef) -> File:
        return kept_files.find(self.db, ref, key) or self.files.resolve(ref)

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """Whatever writes is called inside one."""
        try:
            with transaction(self.db):
                yield
                # A conversation that was removed only to be regrouped has handed on its files by now.
                for key in self._removed.difference(self.entries):
                    self._loose_files |= kept_files.keep(self.db, key, (), self.files.resolve)
                kept_files.sweep(self.db, self._loose_files)
        except BaseException:
            self.use(self.db, self.kept)
            raise
        finally:
            self._removed, self._loose_files = set(), set()

    def put(self, entry: Entry, model: bytes, resolve: Resolve | None = None) -> None:
        key = entry.summary.key
        self.db.execute("REPLACE INTO entries VALUES (?, ?)", (key, msgpack.encode(entry)))
        # In place, which keeps the order of the list.
        query = "INSERT INTO models VALUES (?1, ?2) ON CONFLICT (key) DO UPDATE SET model = ?2"
        self.db.execute(query, (key, self._packed(model)))
        if "keeps_files" in self.flags and (entry.file_bytes or key in self.entries):
            refs = (part.file for part in outside_files(decode_model(model)) if part.file)
            self._loose_files |= kept_files.keep(self.db, key, refs, resolve or self.files.resolve)
        self._list(entry, key)
        self.revision += 1

    def remove(self, key: str) -> None:
        for table in ("entries", "models", "prompts"):
            self.db.execute(f"DELETE FROM {table} WHERE key = ?", (key,))
        del self.entries[key], self.summaries[key]
        self._removed.add(key)
        self.revision += 1

    def erase(self, key: str) -> None:
        """With all that the person added. Its words are gone once `searcher.index()` has run to its end."""
        project = self.entries[key].summary.project
        self.is_pruned |= not self.entries[key].summary.kind
        self.remove(key)
        self.set_mark(key, UNMARKED)
        if project in self.projects and all(one.summary.project != project for one in self.entries.values()):
            self.name_project(project, "")

    def mark(self, key: str, **changes: Any) -> None:
        self.set_mark(key, structs.replace(self.marks.get(key, UNMARKED), **changes))

    def set_mark(self, key: str, mark: Mark) -> None:
        if mark == UNMARKED:
            self.db.execute("DELETE FROM marks WHERE key = ?", (key,))
            self.marks.pop(key, None)
        else:
            self.db.execute("REPLACE INTO marks VALUES (?, ?)", (key, msgpack.encode(mark)))
            self.marks[key] = mark
        if key in self.entries:
            before = self.summaries[key]
            self._list(self.entries[key], key)
            self.revision += before != self.summaries[key]

    def hand_on(self, mark: Mark | None, before: Conversation, after: Conversation) -> None:
        """What was left out stays out, whatever a merge now calls the conversation and its messages."""
        if mark:
            key, moved = f"{after.platform}:{after.id}", mark.moved(counterparts(before, after))
            self.set_mark(key, self.marks.get(key, moved).joined(moved))

    def name_project(self, project: str, name: str) -> None:
        """`project` is as the exports have it. An empty name brings theirs back."""
        self.db.execute("DELETE FROM projects WHERE project = ?", (project,))
        self.projects.pop(project, None)
        if project and name:
            self.db.execute("INSERT INTO projects VALUES (?, ?)", (project, name))
            self.projects[project] = name
        for key, entry in self.entries.items():
            if entry.summary.project == project:
                self._list(entry, key)
        self.revision += 1

    def flag(self, flag: str, on: bool) -> None:
        self.db.execute(
            "REPLACE INTO flags VALUES (?)" if on else "DELETE FROM flags WHERE flag = ?", (flag,)
        )
        (self.flags.add if on else self.flags.discard)(flag)

    def note_exported(self, keys: Iterable[str]) -> None:
        """A full disk loses only this note, and those conversations are offered again."""
        with suppress(OSError), self.transaction():
            for key in filter(self.summaries.__contains__, keys):
                self.mark(key, exported=extent(self.summaries[key]))

    def unexported(self) -> list[str]:
        """What is new, or has grown, since it was last exported."""
        chats = (one for one in self.summaries.values() if not one.kind)
        return [one.key for one in chats if self.marks.get(one.key, UNMARKED).exported != extent(one)]

    def _packed(self, model: bytes) -> bytes:
        self._room -= len(model)
        if self.kept or self._room >= 0:
            return model
        packed = zlib.compress(model, 1)
        self.spared += len(model) - len(packed)
        return packed

    def _list(self, entry: Entry, key: str) -> None:
        summary = entry.summary
        if key in self.marks or summary.project in self.projects:
            project = self.projects.get(summary.project, summary.project)
            summary = self.marks.get(key, UNMARKED).over(summary, project)
        self.entries[key], self.summaries[key] = entry, summary

    def _is_renamed(self, key: str) -> bool:
        own, shown = self.entries[key].summary, self.summaries[key]
        return (own.title, own.project, own.starred) != (shown.title, shown.project, shown.starred)

    def _search_text(self, summary: Summary) -> bytes:
        return search_text(f"{summary.title}\n{text_of(self.load(summary.key))}")
