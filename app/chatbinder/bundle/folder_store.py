"""Writing into a folder again: a file is replaced only by the same or a newer state of the same thing."""

import re
from collections.abc import Iterable
from contextlib import suppress

from chatbinder.bundle.ledger import Ledger
from chatbinder.bundle.listing import Listing, attempt
from chatbinder.bundle.manifest import Listed, Record, Row, Saved, Verdict, with_unix_lines
from chatbinder.bundle.names import ASSETS, name_key
from chatbinder.bundle.report import Change, Outcome
from chatbinder.bundle.sinks import Folder, Found, Steps
from chatbinder.bundle.store import Draft, OutputError, Store
from chatbinder.bundle.subjects import Subject
from chatbinder.files import File
from chatbinder.model import Notice
from chatbinder.writers.writer import Context

_TAGGED = re.compile(r" ([0-9a-f]{6}\.\w+)$")


def _warnings(conversations: Iterable[Outcome | Row]) -> int:
    return sum(len(one.notices) for one in conversations)


class FolderStore(Store):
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

    def put(self, draft: Draft) -> Steps[None]:
        own, name = self._own(draft.subject), draft.stem + draft.extension
        if own or self._tagged or len(draft.volumes) > 1 or (yield from self._listing.at(name)):
            return (yield from self._put_among_others(draft, own))
        yield from self._listing.write(name, File.of(name, draft.volumes[0]))
        self._taken.add(name_key(name))
        self._record(draft, [Saved.of(name, draft.volumes[0])], "new")
        return None

    def _put_among_others(self, draft: Draft, own: Record | None) -> Steps[None]:
        subject = draft.subject
        is_fuller = own and _warnings(draft.outcomes) < _warnings(own.rows) and subject.age >= own.age
        if (
            own
            and not (self.overwrite or is_fuller)
            and (kept := (yield from self._as_it_stands(subject, own)))
        ):
            self._renamed += kept.notices[-1:] * (kept.change == "left_alone")
            self._finish(draft, own.paths, kept.change)
            return
        stem = yield from self._stem(draft, own)
        files, changes = [], set()
        for volume, data in zip(self._volume_stems(stem, len(draft.volumes)), draft.volumes, strict=True):
            saved, change = yield from self._put_file(draft, own, volume, data)
            files.append(saved)
            changes.add(change)
        if own:
            yield from self._retire(own)
        if "left_alone" in changes:
            self._renamed.append(Notice("left_alone", files[0].path))
        is_moved = own is not None and changes == {"new"}
        self._record(draft, files, "updated" if is_moved or len(changes) > 1 else changes.pop())

    def _record(self, draft: Draft, files: list[Saved], change: Change) -> None:
        subject, rows = draft.subject, list(map(Row.of, draft.outcomes))
        record = Record(*subject[:4], self._is_redacted(subject), files, list(draft.assets), rows)
        record.sums, record.words = self._sums_of(draft, files), len(self._options.redact_words)
        self._ledger.add(record)
        self._finish(draft, record.paths, change)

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

    def _stem(self, draft: Draft, own: Record | None) -> Steps[str]:
        """With the conversation's id added, where another has its name."""
        stem, subject = draft.stem, draft.subject
        found = yield from self._listing.at(stem + draft.extension)
        if not (subject.key and (found or own)) or subject.tag in stem:
            return stem
        tagged = f"{stem} {subject.tag}"
        if own and own.files and own.paths[0].startswith(tagged):
            return tagged
        owner = self._ledger.owner(stem + draft.extension)
        is_anothers = found and (found.stamped or owner) and not (owner and owner.what == subject.what)
        if is_anothers and not self._is_recorded(stem + draft.extension):
            is_anothers = (
                yield from self._judge(draft, stem + draft.extension, draft.volumes[0])
            ) == "foreign"
        return tagged if is_anothers else stem

    def _put_file(
        self, draft: Draft, own: Record | None, stem: str, data: bytes
    ) -> Steps[tuple[Saved, Change]]:
        is_blocked = False
        names = self._names(stem, draft.extension)
        # A document that had to take a number keeps it.
        numbered = [path for path in own.paths if path.startswith(f"{stem} (")] if own else []
        name = numbered[0] if numbered and not self.overwrite else next(names)
        while (verdict := (yield from self._judge(draft, name, data))) == "foreign":
            owner = self._ledger.owner(name)
            is_blocked |= not self._is_recorded(name) or owner is own
            name = next(names)
        found = yield from self._listing.at(name)
        former = None
        if not (found or own) and (former := self._under_another_name(draft)):
            verdict = yield from self._judge(draft, former.path, data)
            # One that may have been renamed by hand keeps its name.
            found = former if verdict == "leave" or (verdict != "foreign" and not former.stamped) else None
            former = former if verdict != "foreign" and not found else None
        name = found.path if found else name
        self._taken.add(name_key(name))
        if is_blocked:
            self._renamed.append(Notice("renamed", name))
        if found and verdict == "leave":
            return Saved(name, found.size), "left_alone"
        if found and verdict == "same":
            return Saved.of(name, (yield from self._listing.read(name))), "unchanged"
        yield from self._listing.write(name, File.of(name, data))
        if former:
            yield from self._listing.remove(former.path)
            self._ledger.drop(self._ledger.owner(former.path))
        return Saved.of(name, data), "updated" if found or former else "new"

    def _under_another_name(self, draft: Draft) -> Found | None:
        """The unrecorded file of a conversation that has been renamed since."""
        if not self._tagged or self._options.redact or len(draft.volumes) > 1:
            return None
        namesakes = self._tagged.get(draft.subject.tag + draft.extension, [])
        return namesakes[0] if len(namesakes) == 1 and not self._is_recorded(namesakes[0].path) else None

    def _judge(self, draft: Draft, path: str, data: bytes) -> Steps[Verdict]:
        if not (found := (yield from self._listing.at(path))):
            return "replace"
        subject, owner = draft.subject, self._ledger.owner(path)
        if found.kind == "folder" or (owner and owner.kind != "stray" and owner.what != subject.what):
            return "foreign"
        if self.overwrite or found.kind == "other":
            return "replace" if self.overwrite else "foreign"
        old = yield from self._listing.read(found.path)
        saved = next((one for one in owner.files if one.path == found.path), None) if owner else None
        is_known = saved is not None and bool(saved.sha256)
        if owner and saved and owner.kind != "stray" and saved.is_as_written(old):
            return "replace" if subject.age >= owner.age else "foreign"
        # A stamped file that differs from its record is the work of a run that was killed.
        if is_known and not found.stamped:
            return "same" if old == data else "foreign"
        from chatbinder.bundle.adoption import is_summary, judge

        old, data = with_unix_lines(old), with_unix_lines(data)
        if subject.kind == "summary":
            return "replace" if found.stamped or is_summary(old, data) else "foreign"
        row = owner.rows[0] if owner and owner.kind == "stray" and len(owner.rows) == 1 else None
        ours = draft.outcomes[0] if subject.key else None
        is_listed = (
            row and ours and ours.date and (row.title, row.when) == (ours.title, self._clock.when(ours.date))
        )
        is_about_it = bool(ours and (is_listed or subject.tag in path or self._is_recorded(path)))
        ahead = row.turns - ours.turns if row and ours else None
        verdict = judge(
            old, data, stamped=found.stamped and not is_known, is_about_it=is_about_it, turns_ahead=ahead
        )
        return "foreign" if verdict == "leave" and self._options.redact else verdict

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

    def _finish(self, draft: Draft, paths: list[str], change: Change) -> None:
        self._tell(draft, paths)
        for outcome in draft.outcomes:
            outcome.change = change

    def _put_asset(self, stem: str, extension: str, file: File) -> Steps[str]:
        """Its name has a checksum in it, so a file of that name and size is the same."""
        for name in self._names(stem, extension):
            found = yield from self._listing.at(name)
            if not found or (self.overwrite and found.kind != "folder"):
                yield from self._listing.write(name, file)
            elif (found.kind, found.size) != ("file", file.size):
                continue
            break
        name = found.path if found and not self.overwrite else name
        if name_key(name) != name_key(stem + extension):
            self._renamed.append(Notice("renamed", name))
        return name
