"""The SQLite file behind a library. docs/library.md describes it; every later release must open it."""

import errno
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from chatbinder.files import NoRoomError
from chatbinder.intake.kinds import LIBRARY_ID
from chatbinder.locales.labels import catalogue
from chatbinder.model import Problem

APPLICATION_ID = int.from_bytes(LIBRARY_ID)
VERSION = 1
# A file is recognised by these very words, so even their spacing belongs to the version.
_SCHEMA = (
    "CREATE TABLE models (key TEXT PRIMARY KEY, model BLOB)",
    "CREATE TABLE entries (key TEXT PRIMARY KEY, entry BLOB)",
    "CREATE TABLE marks (key TEXT PRIMARY KEY, mark BLOB)",
    "CREATE TABLE projects (project TEXT PRIMARY KEY, name TEXT)",
    "CREATE TABLE flags (flag TEXT PRIMARY KEY)",
    "CREATE TABLE prompts (key TEXT, mark BLOB, guessed INT, PRIMARY KEY (key, mark)) WITHOUT ROWID",
    "CREATE INDEX prompts_by_mark ON prompts (mark)",
    "CREATE TABLE files (hash BLOB, piece INT, data BLOB, PRIMARY KEY (hash, piece))",
    "CREATE TABLE uses (key TEXT, path TEXT, size INT, hash BLOB, PRIMARY KEY (key, path, size))",
    "CREATE INDEX uses_by_path ON uses (path)",
    "CREATE INDEX uses_by_hash ON uses (hash)",
)
# The search index checks its own tables, and builds them anew if they are not as it made them.
_DECLARED = """SELECT sql FROM sqlite_master WHERE sql NOT NULL AND NOT (type = 'table' AND
    (name GLOB 'search_*' OR name GLOB 'sqlite_stat?'))"""
_LOCK_SECONDS = 0.2


class LibraryError(OSError):
    """A library file cannot be used."""

    def __init__(self, code: str, detail: str = "") -> None:
        super().__init__(catalogue("en", "problems")[code].format(detail=detail))
        self.code, self.detail = code, detail

    def problem(self, file: str) -> Problem:
        return Problem(self.code, file, self.detail, incomplete=True)


def temporary_database(in_memory: bool = False) -> sqlite3.Connection:
    """SQLite keeps it in an unnamed file, unless the files are in memory anyway."""
    db = connect(":memory:" if in_memory else "")
    if in_memory:
        # Large pages spare reads from a disk, and waste a tenth more room.
        db.execute("PRAGMA page_size = 4096")
    db.execute("PRAGMA journal_mode = MEMORY")
    return prepared(db)


def connect(path: Path | str, kind: type[sqlite3.Connection] = sqlite3.Connection) -> sqlite3.Connection:
    """Reads nothing yet."""
    db = sqlite3.connect(path, _LOCK_SECONDS, isolation_level=None, check_same_thread=False, factory=kind)
    db.text_factory = lambda data: data.decode(errors="replace")
    for setting in (
        "page_size = 16384",
        "trusted_schema = OFF",
        "cell_size_check = ON",
        "secure_delete = ON",
    ):
        db.execute(f"PRAGMA {setting}")
    return db


def prepared(db: sqlite3.Connection) -> sqlite3.Connection:
    """Makes a library of a blank database. Any other must be one and nothing more. Raises LibraryError."""
    with explained():
        (application,), (version,) = (
            db.execute(f"PRAGMA {name}").fetchone() for name in ("application_id", "user_version")
        )
        if not (application or version or db.execute("SELECT 1 FROM sqlite_master").fetchall()):
            with transaction(db):
                db.execute(f"PRAGMA application_id = {APPLICATION_ID}")
                db.execute(f"PRAGMA user_version = {VERSION}")
                for statement in _SCHEMA:
                    db.execute(statement)
        elif application != APPLICATION_ID:
            raise LibraryError("not_library")
        elif version > VERSION:
            raise LibraryError("library_newer", str(version))
        elif {sql for (sql,) in db.execute(_DECLARED)} != set(_SCHEMA):
            raise LibraryError("library_altered")
    return db


def code_of(error: sqlite3.Error) -> int:
    return getattr(error, "sqlite_errorcode", 0) & 0xFF


@contextmanager
def explained() -> Iterator[None]:
    """Turns SQLite's complaints about a file into LibraryError or NoRoomError."""
    try:
        yield
    except UnicodeDecodeError as error:  # Its message quoted a damaged schema.
        raise LibraryError("library_damaged") from error
    except sqlite3.DatabaseError as error:
        if code_of(error) in (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR):
            raise NoRoomError(errno.ENOSPC, str(error)) from error
        causes = {
            sqlite3.SQLITE_NOTADB: "not_library",
            sqlite3.SQLITE_CANTOPEN: "library_unwritable",
            sqlite3.SQLITE_READONLY: "library_unwritable",
        }
        raise LibraryError(causes.get(code_of(error), "library_damaged")) from error


@contextmanager
def transaction(db: sqlite3.Connection) -> Iterator[None]:
    """All of the block's changes, or none. Raises NoRoomError when the disk is full."""
    try:
        with db:
            db.execute("BEGIN")
            yield
    except sqlite3.OperationalError as error:
        if code_of(error) not in (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR):
            raise
        raise NoRoomError(errno.ENOSPC, str(error)) from error
