"""The SQLite file behind a library. Unless it is given a path, it is temporary and ends with the process."""

import errno
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager

from chatbinder.files import NoRoomError

_SCHEMA = """
CREATE TABLE IF NOT EXISTS entries (key TEXT PRIMARY KEY, entry BLOB NOT NULL);
CREATE TABLE IF NOT EXISTS models (key TEXT PRIMARY KEY, model BLOB NOT NULL);
CREATE TABLE IF NOT EXISTS prompts (key TEXT, mark BLOB, guessed INT, PRIMARY KEY (key, mark)) WITHOUT ROWID;
CREATE INDEX IF NOT EXISTS prompts_by_mark ON prompts (mark);
"""


def temporary_database(in_memory: bool = False) -> sqlite3.Connection:
    """SQLite keeps it in an unnamed file, unless the files are in memory anyway."""
    db = sqlite3.connect(":memory:" if in_memory else "", isolation_level=None, check_same_thread=False)
    db.executescript(f"PRAGMA page_size = 16384; PRAGMA journal_mode = MEMORY; {_SCHEMA}")
    return db


@contextmanager
def transaction(db: sqlite3.Connection) -> Iterator[None]:
    """All of the block's changes, or none. Raises NoRoomError when the disk is full."""
    try:
        with db:
            db.execute("BEGIN")
            yield
    except sqlite3.OperationalError as error:
        if error.sqlite_errorcode & 0xFF not in (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR):
            raise
        raise NoRoomError(errno.ENOSPC, str(error)) from error
