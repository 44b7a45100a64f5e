"""What earlier exports left in a folder: which documents are up to date, and which have been edited."""

from contextlib import suppress

from chatbinder.bundle.ledger import Ledger
from chatbinder.bundle.listing import Listing, attempt
from chatbinder.bundle.manifest import Listed, Record, Row, Saved
from chatbinder.bundle.names import ASSETS, name_key
from chatbinder.bundle.report import Change, Outcome
from chatbinder.bundle.sinks import Folder, Found, Steps
from chatbinder.bundle.store import OutputError, Store
from chatbinder.bundle.subjects import Subject
from chatbinder.model import Notice
from chatbinder.patterns import regex
from chatbinder.writers.writer import Context

_TAGGED = regex(r" ([0-9a-f]{6}\.\w+)$")


class RecordedFolder(Store):
    is_folder = True

    def __init__(self, folder: Folder, context: Context) -> None:
        super().__init__(context)
        self._folder = folder
        self._listing = Listing(folder)
        self._ledger = Ledger(self._listing)
        self.overwrite = folder.overwrite
        # Files that no record owns, by the id and extension that end their names.
        self._tagged: dict[str, list[Found]] = {}
        self._tags: set[str] = set()

    def open(self) -> Steps[None]:
        yield from attempt(self._folder.lock)
        self.has_earlier = bool((yield from self._listing.entries("")))
        yield from self._ledger.load()
        for path, found in self._listing.inside.items():
            if not self._is_recorded(path) and (tag := _TAGGED.search(path)):
                self._tagged.setdefault(tag[1], []).append(found)

    def save(self, if_due: bool = False) -> Steps[None]:
        return self._ledger.save(if_due)

    def close(self) -> None:
        try:
            # After a cancel nothing can be awaited, so this gets as far as the folder does not wait.
            with suppress(OutputError):
                next(self._ledger.save(), None)
        finally:
            self._folder.unlock()

    def holds(self, name: str) -> bool:
        return name in self._listing.inside

    def allowed(self, path: str) -> str:
        return self._folder.allowed(path)

    def records(self, prefix: str) -> list[Record]:
        return [record for record in self._ledger if record.what.startswith(prefix)]

    def note(self, record: Record) -> None:
        if self._ledger.get(record.what, record.redacted) != record:
            self._ledger.add(record)

    def retire(self, records: list[Record]) -> Steps[None]:
        for record in records:
            yield from self._retire(record)
            self._ledger.drop(record)

    def kept(self, subject: Subject) -> Steps[Outcome | None]:
        if self._options.redact:
            self._tags.add(subject.tag)
        record = self._own(subject)
        if not record or self.overwrite or not record.files:
            return None
        return (
            None if self._may_be_fuller(subject, record) else (yield from self._as_it_stands(subject, record))
        )

    def rows(self, outcomes: list[Outcome]) -> list[Listed]:
        """The whole folder: in this export's order if that is all of it, else newest first."""
        records = [record for record in self._ledger if record.files and self._is_listed(record)]
        rows = [(row, record.paths) for record in records for row in record.rows]
        places = {outcome.files[0]: at for at, outcome in enumerate(outcomes) if outcome.files}
        if all(paths[0] in places for _, paths in rows):
            return sorted(rows, key=lambda listed: places[listed[1][0]])
        return sorted(rows, key=lambda listed: (-(listed[0].date or 0), listed[1]))

    def sums(self) -> dict[str, str]:
        records = filter(self._is_listed, self._ledger)
        sums = {path: digest for record in records for path, digest in record.sums.items()}
        return {path: digest for path, digest in sums.items() if path.isprintable() and digest.isalnum()}

    def notices(self) -> Steps[list[Notice]]:
        notices = [Notice("manifest_damaged")] * self._ledger.was_damaged
        if self._options.redact and (
            count := (yield from self._ledger.count_unredacted(self._tags, self._options))
        ):
            notices.append(Notice("unredacted_files", str(count)))
        return notices

    def _is_listed(self, record: Record) -> bool:
        return record.kind != "file" and (not self._options.redact or record.hides_as_much(self._options))

    def _is_redacted(self, subject: Subject) -> bool:
        return self._options.redact and subject.kind != "summary"

    def _own(self, subject: Subject) -> Record | None:
        return self._ledger.get(subject.what, self._is_redacted(subject))

    def _may_be_fuller(self, subject: Subject, record: Record) -> bool:
        """A picture that was missing then may be at hand now."""
        return subject.has_files and subject.age >= record.age and any(row.notices for row in record.rows)

    def _is_recorded(self, path: str) -> bool:
        owner = self._ledger.owner(path)
        return owner is not None and owner.kind != "stray"

    def _as_it_stands(self, subject: Subject, record: Record) -> Steps[Outcome | None]:
        """None if the document has to be written."""
        if subject.state != record.state and subject.age >= record.age:
            return None
        is_edited = False
        for saved in record.files:
            if not (yield from self._is_intact(saved)):
                # One that was cut down no longer holds the conversation.
                if self._listing.found[name_key(saved.path)].size < saved.size:
                    return None
                is_edited = True
        if subject.age < record.age and subject.state != record.state:
            return self._outcome(record, "left_alone", Notice("newer_kept", record.paths[0]))
        if not (yield from self._has_assets(record)):
            return None
        if is_edited:
            return self._outcome(record, "left_alone", Notice("left_alone", record.paths[0]))
        return self._outcome(record, "unchanged")

    def _outcome(self, record: Record, change: Change, *notices: Notice) -> Outcome:
        row = record.rows[0] if record.rows else Row("")
        return Outcome(
            row.title, [*row.notices, *notices], record.paths, row.platform, row.date, row.turns, change
        )

    def _is_intact(self, saved: Saved) -> Steps[bool]:
        found = self._listing.found[name_key(saved.path)]
        if not (saved.sha256 and saved.size <= found.size <= 2 * saved.size):
            return False
        is_untouched = found.stamped and found.size == saved.size
        return is_untouched or saved.is_as_written((yield from self._listing.read(saved.path)))

    def _has_assets(self, record: Record) -> Steps[bool]:
        if record.assets:
            yield from self._listing.entries(ASSETS)
        return all(name_key(path) in self._listing.found for path in record.assets)

    def _retire(self, own: Record) -> Steps[None]:
        """Removes the files that a document had under another name, unless they were edited."""
        for saved in list(own.files):
            if name_key(saved.path) in self._taken:
                continue
            if saved.is_as_written((yield from self._listing.read(saved.path))):
                yield from self._listing.remove(saved.path)
            else:
                edited = Saved(saved.path, saved.size, saved.sha256 or "edited")
                self._ledger.add(
                    Record(
                        "stray",
                        saved.path,
                        "",
                        own.age,
                        own.redacted,
                        [edited],
                        [],
                        own.rows,
                        words=own.words,
                        # A record that was changed goes on failing its check beside the new one.
                        sums={path: digest for path, digest in own.sums.items() if path == saved.path},
                    )
                )
