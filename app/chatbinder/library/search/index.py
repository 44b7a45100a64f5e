"""The full-text index: FTS5 tables in the library's database. They are derived data, and never trusted."""

import sqlite3
import zlib
from array import array
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress

from msgspec import json

from chatbinder.library.search.document import SHOWN, Columns, Document
from chatbinder.library.search.request import Term
from chatbinder.library.search.sets import Bits, bits_of
from chatbinder.library.search.vocabulary import is_listed

VERSION = 1
# FTS5 answers a prefix by merging every position of every word that has it, which for "t" takes seconds.
# So the column `starts` lists the beginnings of a conversation's words, up to this length.
SHORT = 3
_TABLES = {
    "search_text": "CREATE VIRTUAL TABLE search_text USING fts5(title, me, ai, aside, starts, content='', "
    "tokenize='ascii')",
    # A contentless row is deleted by naming its words, so each row's are kept, deflated.
    "search_rows": "CREATE TABLE search_rows(id INTEGER PRIMARY KEY, key TEXT, digest BLOB, words BLOB)",
    "search_words": "CREATE TABLE search_words(word TEXT PRIMARY KEY) WITHOUT ROWID",
    # The words of deleted rows, until `purge` has seen whether another row has them.
    "search_doubts": "CREATE TABLE search_doubts(word TEXT PRIMARY KEY) WITHOUT ROWID",
    # `stale` says that deleted words may linger in the index's pages.
    "search_state": "CREATE TABLE search_state(version INTEGER, stale INTEGER)",
}
_OURS = "SELECT name, type, sql FROM sqlite_master WHERE tbl_name LIKE 'search\\_%' ESCAPE '\\'"
_COLUMNS = "rowid, title, me, ai, aside, starts"
_MOST_WORD_BYTES = 64 << 20
_MOST_ANSWERS = 300
_MOST_ROWS = 1 << 22
_DAMAGE = (sqlite3.SQLITE_ERROR, sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_CONSTRAINT, sqlite3.SQLITE_MISMATCH)


def is_damage(error: Exception) -> bool:
    """Whether building the index anew would help, as it would not with a full disk."""
    if isinstance(error, sqlite3.DatabaseError) and not isinstance(error, sqlite3.ProgrammingError):
        return getattr(error, "sqlite_errorcode", sqlite3.SQLITE_ERROR) & 0xFF in _DAMAGE
    return isinstance(error, zlib.error | UnicodeDecodeError)


class Index:
    """Every method that writes expects to be within a transaction."""

    def __init__(self, db: sqlite3.Connection, numbers: Mapping[str, int]) -> None:
        self.db, self._numbers = db, numbers
        self.sound = False
        # By key: the row, and the digest of what was indexed.
        self.rows: dict[str, tuple[int, bytes]] = {}
        # 0 where there is no row. A dict's scattered integers take ten times as long to look up.
        self._number_of_row = array("I")
        self._listed: set[str] = set()
        self._answers: dict[str, Bits] = {}

    def open(self) -> None:
        """Reads which conversations are indexed: none, unless the tables are exactly this version's."""
        self.abandon()
        found = {name: (kind, sql) for name, kind, sql in self.db.execute(_OURS)}
        expected = all(found.get(name) == ("table", sql) for name, sql in _TABLES.items())
        if not expected or any(kind != "table" for kind, _ in found.values()):
            return
        if self.db.execute("SELECT version FROM search_state").fetchall() == [(VERSION,)]:
            rows = self.db.execute("SELECT key, id, digest FROM search_rows").fetchall()
            if len({key for key, row, _ in rows if 0 < row < _MOST_ROWS}) == len(rows):
                for key, row, digest in rows:
                    self._note(key, row, digest)
                self.sound = True

    def abandon(self) -> None:
        self.sound = False
        self.rows, self._number_of_row, self._listed, self._answers = {}, array("I"), set(), {}

    def create(self) -> None:
        self.abandon()
        with suppress(sqlite3.DatabaseError):
            self.db.execute("DROP TABLE IF EXISTS search_text")
        # FTS5 refuses to drop a table that it cannot open.
        if self.db.execute(f"{_OURS} AND name = 'search_text' AND rootpage = 0").fetchall():
            self.db.execute("PRAGMA writable_schema = ON")
            self.db.execute("DELETE FROM sqlite_master WHERE name = 'search_text'")
            self.db.execute("PRAGMA writable_schema = RESET")
        for name, kind, sql in self.db.execute(_OURS).fetchall():
            if sql:
                self.db.execute(f"DROP {kind} IF EXISTS {_quoted(name)}")
        for sql in _TABLES.values():
            self.db.execute(sql)
        self.db.execute("INSERT INTO search_state VALUES (?, 0)", (VERSION,))
        self.sound = True

    def add(self, key: str, digest: bytes, document: Document) -> None:
        title, me, ai, aside = columns = [set(column.decode().split()) for column in document]
        shown = title | me | ai
        packed = zlib.compress("\n".join(map(" ".join, columns)).encode(), 1)
        insert = "INSERT INTO search_rows(key, digest, words) VALUES (?, ?, ?)"
        row = self.db.execute(insert, (key, digest, packed)).lastrowid or 0
        insert = f"INSERT INTO search_text({_COLUMNS}) VALUES (?, ?, ?, ?, ?, ?)"
        self.db.execute(insert, (row, *document, _starts(shown)))
        new = (shown | aside) - self._listed
        self.db.executemany("INSERT OR IGNORE INTO search_words VALUES (?)", zip(filter(is_listed, new)))
        if len(self._listed) < 200_000:
            self._listed |= new
        self._note(key, row, digest)
        self._answers.clear()

    def _note(self, key: str, row: int, digest: bytes) -> None:
        self._number_of_row.extend([0] * (row + 1 - len(self._number_of_row)))
        self.rows[key], self._number_of_row[row] = (row, digest), self._numbers[key]

    def _numbered(self, rows: Iterable[int]) -> list[int]:
        numbers, end = self._number_of_row, len(self._number_of_row)
        return [numbers[row] if 0 < row < end else 0 for row in rows]

    def remove(self, key: str) -> None:
        row, _ = self.rows.pop(key)
        self._number_of_row[row] = 0
        self._answers.clear()
        select = "SELECT CAST(words AS BLOB) FROM search_rows WHERE id = ?"
        packed = self.db.execute(select, (row,)).fetchone()[0] or b""
        columns = zlib.decompressobj().decompress(packed, _MOST_WORD_BYTES).decode().split("\n")
        if len(columns) != len(Document._fields):
            raise zlib.error("not a row's words")
        self.db.execute(
            f"INSERT INTO search_text(search_text, {_COLUMNS}) VALUES ('delete', ?, ?, ?, ?, ?, ?)",
            (row, *columns, _starts(" ".join(columns[: len(SHOWN)]).split())),
        )
        doubts = filter(is_listed, " ".join(columns).split())
        self.db.executemany("INSERT OR IGNORE INTO search_doubts VALUES (?)", zip(doubts))
        self.db.execute("DELETE FROM search_rows WHERE id = ?", (row,))
        self.db.execute("UPDATE search_state SET stale = 1")

    @property
    def stale(self) -> bool:
        return bool(self.db.execute("SELECT stale FROM search_state").fetchone()[0])

    def purge(self) -> None:
        """A little of the work of erasing deleted words. It is all done when the index is not `stale`."""
        if doubts := self.db.execute("SELECT word FROM search_doubts LIMIT 50").fetchall():
            held = "SELECT 1 FROM search_text WHERE search_text MATCH ?2"
            self.db.executemany(
                f"DELETE FROM search_words WHERE word = ?1 AND NOT EXISTS ({held})",
                [(word, f"- starts : {_quoted(str(word))}") for (word,) in doubts],
            )
            self.db.executemany("DELETE FROM search_doubts WHERE word = ?", doubts)
            self._listed.clear()
            return
        before = self.db.total_changes
        self.db.execute("INSERT INTO search_text(search_text, rank) VALUES ('merge', -50)")
        # FTS5's sign that there was nothing left to merge.
        if self.db.total_changes - before < 2:
            self.db.execute("UPDATE search_state SET stale = 0")

    def vocabulary(self) -> list[str]:
        if not self.sound:
            return []
        (joined,) = self.db.execute("SELECT group_concat(word, ' ') FROM search_words").fetchone()
        return str(joined or "").split()

    def holding(self, term: Term) -> Bits:
        return self._matching(_expression(term))

    def close_together(self, phrases: Sequence[str], distance: int, columns: Columns) -> Bits:
        return self._matching(f"{_within(columns)} NEAR({' '.join(map(_quoted, phrases))}, {distance})")

    def weights(self, terms: Sequence[Term]) -> dict[int, float]:
        """From 0 to 1: how much each conversation that holds all the terms is about them."""
        if not self.rows:
            return {}
        select = "SELECT rowid, bm25(search_text, 8, 2, 1, 0, 0) FROM search_text WHERE search_text MATCH ?"
        found = self.db.execute(select, (" AND ".join(map(_expression, terms)),))
        scores = {row: score or 0 for row, score in found}
        best = min(scores.values(), default=0) or 1
        return dict(zip(self._numbered(scores), (score / best for score in scores.values()), strict=True))

    def _matching(self, expression: str) -> Bits:
        if not self.rows:
            return 0
        # Typing on asks most of the last keystroke's questions again.
        found = self._answers.pop(expression, None)
        if found is None:
            select = "SELECT group_concat(rowid) FROM search_text WHERE search_text MATCH ?"
            (rows,) = self.db.execute(select, (expression,)).fetchone()
            found = bits_of(self._numbered(json.decode(f"[{rows or ''}]")))
        self._answers[expression] = found
        if len(self._answers) > _MOST_ANSWERS:
            del self._answers[next(iter(self._answers))]
        return found


def _starts(words: Iterable[str]) -> str:
    longest = {word[:SHORT] for word in words}
    return " ".join(longest.union(*({start[:size] for start in longest} for size in range(1, SHORT))))


def _expression(term: Term) -> str:
    if term.open and term.columns == SHOWN and all(len(s) <= SHORT and " " not in s for s in term.spellings):
        return f"(starts : ({' OR '.join(map(_quoted, term.spellings))}))"
    spellings = " OR ".join(_quoted(spelling) + "*" * term.open for spelling in term.spellings)
    return f"({_within(term.columns)} ({spellings}))"


def _within(columns: Columns) -> str:
    return f"{{{' '.join(columns)}}} :"


def _quoted(text: str) -> str:
    return '"' + text.replace('"', '""') + '"'
