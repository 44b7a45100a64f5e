"""A library in a file that several commands may use at once."""

import os
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, cast

from chatbinder.library.database import code_of, connect, explained, prepared
from chatbinder.library.library import Library


class _PatientConnection(sqlite3.Connection):
    """Waits for another process for as long as it takes. SQLite's own waiting would ignore Ctrl+C."""

    on_wait: Callable[[], object] | None = None

    def execute(self, sql: str, parameters: Any = (), /) -> sqlite3.Cursor:
        while True:
            try:
                return super().execute(sql, parameters)
            except sqlite3.OperationalError as error:
                if code_of(error) != sqlite3.SQLITE_BUSY:
                    raise
            on_wait, self.on_wait = self.on_wait, None
            if on_wait:
                on_wait()


class LibraryFile:
    """Raises OSError. Its `library` is empty until it has been `alone` once, and is only written then."""

    def __init__(self, path: Path, create: bool, on_wait: Callable[[], object] | None = None) -> None:
        if create and not path.exists():
            path.touch(0o600)
        path.stat()
        self.is_writable = os.access(path, os.W_OK) and os.access(path.resolve().parent, os.W_OK)
        with explained():
            self._db = connect(path.absolute(), _PatientConnection)
        cast(_PatientConnection, self._db).on_wait = on_wait
        self._version: object = None
        self.library = Library()
        self.library.resources.callback(self.library.db.close)
        self.library.resources.callback(self._db.close)

    @contextmanager
    def alone(self) -> Iterator[None]:
        """Keeps all others out over any number of transactions, and first takes in what they have done."""
        db = self._db
        with explained():
            db.execute("BEGIN EXCLUSIVE" if self.is_writable else "BEGIN")
            # Only now: two that both held on to a reader's lock would wait for each other.
            db.execute("PRAGMA locking_mode = EXCLUSIVE")
            db.execute("PRAGMA journal_size_limit = 0")
            db.commit()
            try:
                self._catch_up()
                yield
            finally:
                with suppress(sqlite3.Error):
                    db.execute("PRAGMA locking_mode = NORMAL")
                    # The lock is given up, and the journal deleted, at the end of the next transaction.
                    db.execute(f"BEGIN {'IMMEDIATE' * self.is_writable}")
                    db.execute("SELECT 1 FROM sqlite_master").fetchall()
                    db.commit()

    def _catch_up(self) -> None:
        library, version = self.library, self._db.execute("PRAGMA data_version").fetchone()
        if version != self._version:
            library.use(prepared(self._db), kept=True)
            # What it remembers of the index is out of date too.
            vars(library).pop("searcher", None)
            self._version = version
        if not library and self.is_writable:
            with library.transaction():
                library.flag("keeps_files", True)
