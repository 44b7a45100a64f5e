"""The pictures and files that a library holds itself, each once, under the hash of its content."""

import hashlib
import io
import sqlite3
from collections.abc import Iterable
from functools import partial
from typing import IO

from chatbinder.files import File, Resolve
from chatbinder.library.database import explained
from chatbinder.limits import CONVERSATION_BYTES
from chatbinder.model import FileRef

_PIECE = 1 << 20


def find(db: sqlite3.Connection, ref: FileRef, key: str | None = None) -> File | None:
    """Among one conversation's files, or among all."""
    query = "SELECT hash FROM uses WHERE path = ? AND size = ? AND key = coalesce(?, key) LIMIT 1"
    with explained():
        row = db.execute(query, (ref.path, ref.size, key)).fetchone()
    return File(ref.path, ref.size, partial(_open, db, row[0])) if row else None


def keep(db: sqlite3.Connection, key: str, refs: Iterable[FileRef], resolve: Resolve) -> set[bytes]:
    """Makes these the conversation's files. Returns the hashes that it used before, for `sweep`."""
    rows = db.execute("SELECT path, size, hash FROM uses WHERE key = ?", (key,)).fetchall()
    held = {(path, size): digest for path, size, digest in rows}
    # A newer export has the same files under its own name, and its copy may be damaged or too large.
    namesakes = {(_name(path), size): digest for path, size, digest in rows}
    db.execute("DELETE FROM uses WHERE key = ?", (key,))
    for ref in dict.fromkeys(refs):
        digest = held.get((ref.path, ref.size)) or _store(db, resolve(ref))
        if digest := digest or namesakes.get((_name(ref.path), ref.size)):
            db.execute("INSERT INTO uses VALUES (?, ?, ?, ?)", (key, ref.path, ref.size, digest))
    return set(held.values())


def sweep(db: sqlite3.Connection, hashes: Iterable[bytes]) -> None:
    """Deletes those that no conversation uses."""
    query = "DELETE FROM files WHERE hash = ?1 AND NOT EXISTS (SELECT 1 FROM uses WHERE hash = ?1)"
    db.executemany(query, zip(hashes))


def _name(path: object) -> str:
    return str(path).rpartition("/")[2]


def _store(db: sqlite3.Connection, file: File) -> bytes | None:
    if file.size > CONVERSATION_BYTES:
        return None
    try:
        data = memoryview(file.read())
    except OSError:  # Whatever shows the file says that it is missing.
        return None
    digest = hashlib.sha256(data).digest()
    pieces = ((digest, at // _PIECE, data[at : at + _PIECE]) for at in range(0, len(data), _PIECE))
    db.executemany("INSERT OR IGNORE INTO files VALUES (?, ?, ?)", pieces)
    return digest


def _open(db: sqlite3.Connection, digest: bytes) -> IO[bytes]:
    query = "SELECT coalesce(CAST(data AS BLOB), x'') FROM files WHERE hash = ? ORDER BY piece"
    with explained():
        data = b"".join(piece for (piece,) in db.execute(query, (digest,)))
    if hashlib.sha256(data).digest() != digest:
        raise OSError("the library's copy is damaged")
    return io.BytesIO(data)
