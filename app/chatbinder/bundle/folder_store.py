"""Writing into a folder again: a file is replaced only by the same or a newer state of the same thing."""

from collections.abc import Iterable

from chatbinder.bundle.manifest import Record, Row, Saved, Verdict, with_unix_lines
from chatbinder.bundle.names import name_key
from chatbinder.bundle.recorded import RecordedFolder
from chatbinder.bundle.report import Change, Outcome
from chatbinder.bundle.sinks import Found, Steps
from chatbinder.bundle.store import Draft
from chatbinder.files import File
from chatbinder.model import Notice


def _warnings(conversations: Iterable[Outcome | Row]) -> int:
    return sum(len(one.notices) for one in conversations)


class FolderStore(RecordedFolder):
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
