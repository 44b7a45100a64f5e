"""The manifest during an export: which record owns which file, held against what the folder has."""

import re
import time
from collections.abc import Iterator

from chatbinder.bundle.checksums import SUMS
from chatbinder.bundle.index import rows_in
from chatbinder.bundle.listing import Listing
from chatbinder.bundle.manifest import (
    MANIFEST,
    MANIFEST_BYTES,
    Record,
    Saved,
    decode_manifest,
    encode_manifest,
)
from chatbinder.bundle.names import ASSETS, INDEX, REPORT, name_key
from chatbinder.bundle.sinks import Steps
from chatbinder.files import File
from chatbinder.options import Options

# A kill loses the records of at most this long. Their files are then judged by their content.
_SAVE_SECONDS = 2.0


class Ledger:
    def __init__(self, listing: Listing) -> None:
        self._listing = listing
        # A redacted document and its unredacted twin are two records.
        self._records: dict[tuple[str, bool], Record] = {}
        self._owners: dict[str, Record] = {}
        self._saved_at = time.monotonic()
        self._is_saved = True
        self.was_damaged = False

    def __iter__(self) -> Iterator[Record]:
        return iter(self._records.values())

    def load(self) -> Steps[None]:
        records: list[Record] | None = None
        if found := self._listing.inside.get(MANIFEST):
            if found.size <= MANIFEST_BYTES:
                records = decode_manifest((yield from self._listing.read(MANIFEST)))
            self.was_damaged = records is None
        for record in records or (yield from self._from_index()):
            yield from self._admit(record)
        self._is_saved = not self.was_damaged

    def save(self, if_due: bool = False) -> Steps[None]:
        if not self._is_saved and not (if_due and time.monotonic() < self._saved_at + _SAVE_SECONDS):
            yield from self._listing.write(MANIFEST, File.of(MANIFEST, encode_manifest(self)))
            self._is_saved, self._saved_at = True, time.monotonic()

    def get(self, what: str, redacted: bool) -> Record | None:
        return self._records.get((what, redacted))

    def owner(self, path: str) -> Record | None:
        return self._owners.get(name_key(path))

    def add(self, record: Record) -> None:
        """It takes the place of the same thing's record, and its files from whichever had them."""
        self.drop(self.get(record.what, record.redacted))
        for saved in record.files:
            key = name_key(saved.path)
            if former := self._owners.get(key):
                former.files = [one for one in former.files if name_key(one.path) != key]
                former.state = ""
                if not former.files and former.kind != "note":
                    self.drop(former)
            self._owners[key] = record
        self._records[record.what, record.redacted] = record
        self._is_saved = False

    def drop(self, record: Record | None) -> None:
        if record and self._records.pop((record.what, record.redacted), None):
            for saved in record.files:
                self._owners.pop(name_key(saved.path), None)
            self._is_saved = False

    def count_unredacted(self, tags: set[str], options: Options) -> Steps[int]:
        """Of the files that seem to be an export's. `tags` are the short ids that their names may hold."""
        yield from self._listing.entries(ASSETS)
        redacted = (one for one in self if one.hides_as_much(options))
        covered = {name_key(path) for one in redacted for path in one.paths + one.assets}
        return sum(
            found.stamped
            or self.owner(key) is not None
            or key.startswith(f"{ASSETS}/")
            or any(word in tags for word in re.findall(r"\b[0-9a-f]{6}\b", key))
            for key, found in self._listing.found.items()
            if found.kind == "file"
            and key not in covered
            and not key.startswith((".", INDEX, REPORT, SUMS.lower()))
        )

    def _admit(self, record: Record) -> Steps[None]:
        """Keeps the files that are there. A note's record outlives them, to show that it was deleted."""
        present = []
        for saved in record.files:
            if found := (yield from self._listing.locate(saved.path)):
                saved.path = found.path
                present.append(saved)
        if len(present) < len(record.files) and record.kind != "note":
            record.state = ""
        record.files = present
        if present or record.kind in ("note", "series"):
            self.add(record)

    def _from_index(self) -> Steps[list[Record]]:
        if f"{INDEX}.html" not in self._listing.inside:
            return []
        page = yield from self._listing.read(f"{INDEX}.html")
        records: dict[str, Record] = {}
        for row, paths in rows_in(page.decode(errors="replace")):
            stray = Record("stray", paths[0], files=[Saved(path, 0) for path in paths])
            records.setdefault(paths[0], stray).rows.append(row)
        return list(records.values())
