"""Keeping a vault in step: a note is found by its id wherever it is, and is only ever added to."""

from collections import Counter
from dataclasses import replace
from typing import NamedTuple

from chatbinder.bundle.folder_store import FolderStore
from chatbinder.bundle.manifest import Record, Row, Saved
from chatbinder.bundle.names import ASSETS, name_key, way_up
from chatbinder.bundle.report import Outcome
from chatbinder.bundle.sinks import Folder, Found, Steps
from chatbinder.bundle.store import Draft
from chatbinder.bundle.subjects import Subject
from chatbinder.files import File
from chatbinder.limits import MIB
from chatbinder.locales import PLATFORM_NAMES
from chatbinder.model import Notice
from chatbinder.patterns import regex
from chatbinder.writers.notes.merging import as_written, marks_in, merged, properties_in
from chatbinder.writers.notes.note import MARKS, Note, decode_note
from chatbinder.writers.writer import Context

# Logseq keeps old versions of pages here. Hidden folders, such as Obsidian's bin, are passed over too.
_BACKUPS = regex(r"(?:^|/)(?:logseq/(?:bak|version-files)|node_modules|\.[^/]*)$")
_ASSET_LINK = regex(rf"\]\((?:\.\./)*(?={ASSETS}/[^)\s]*-[0-9a-f]{{8}})")
_NOTE_BYTES = 256 * MIB
_UNIQUE_ID_LENGTH = 16


class _Seen(NamedTuple):
    path: str
    platform: str = ""
    marks: str = ""


def _decoded(data: bytes) -> str:
    """Bytes that are not UTF-8 are written back as they came."""
    return data.decode(errors="surrogateescape")


class VaultStore(FolderStore):
    def __init__(self, folder: Folder, context: Context) -> None:
        super().__init__(folder, context)
        # Nothing that the person wrote in a vault is replaced, whatever they ask.
        self.overwrite = False
        self._by_id: dict[str, list[_Seen]] = {}
        # Files that have no id, but a speaker's heading.
        self._transcripts: set[str] = set()
        self._file_names: Counter[str] = Counter()
        self._deleted = 0

    def open(self) -> Steps[None]:
        yield from super().open()
        folders = [""]
        for below in folders:
            for found in (yield from self._listing.entries(below)):
                if found.kind == "folder" and not _BACKUPS.search(found.path):
                    folders.append(found.path)
                elif found.kind == "file" and found.path.lower().endswith(".md"):
                    self._file_names[_file_name(found.path)] += 1
                    yield from self._look_at(found)

    def kept(self, subject: Subject) -> Steps[Outcome | None]:
        if subject.kind != "note":
            return (yield from super().kept(subject))
        if not (record := self._own(subject)):
            return None
        if not (notes := self._notes_of(subject, record)):
            if self._options.restore:
                return None
            self._deleted += 1
            self._place(record, [])
            return replace(self._outcome(record, "left_alone"), notices=[])
        self._place(record, notes)
        if subject.age < record.age:
            return self._outcome(record, "left_alone", Notice("newer_kept", record.paths[0]))
        # A copy may be older than the manifest.
        last = marks_in(record.properties.get(MARKS, ""))[0][-1:]
        is_behind = any(seen.marks and not set(last) <= set(marks_in(seen.marks)[0]) for seen in notes)
        if is_behind or subject.state != record.state or self._may_be_fuller(subject, record):
            return None
        return self._outcome(record, "unchanged") if (yield from self._has_assets(record)) else None

    def put(self, draft: Draft) -> Steps[None]:
        subject = draft.subject
        if subject.kind != "note":
            return (yield from super().put(draft))
        note, own = decode_note(draft.volumes[0]), self._own(subject)
        files, is_changed, is_redacted = [], False, self._options.redact
        words = len(self._options.redact_words)
        for seen in (notes := self._notes_of(subject, own)):
            old = yield from self._listing.read(seen.path)
            is_ours = own is not None and any(saved.is_as_written(old) for saved in own.files)
            local = _moved_to(note, seen.path)
            if is_whole := is_ours and _is_within(properties_in(_decoded(old)).get(MARKS, ""), note.marks):
                new = local.text().encode()
            else:
                new = merged(_decoded(old), local, own.properties if own else {}).encode(
                    errors="surrogateescape"
                )
            if new != old:
                yield from self._listing.write(seen.path, File.of(seen.path, new))
            is_fresh = new == local.text().encode()
            files.append(Saved.of(seen.path, new) if is_ours or is_fresh else Saved(seen.path, len(new)))
            is_changed |= new != old
            # Its name, too, may hold what is redacted now.
            is_renewed = (is_whole or is_fresh) and _file_name(seen.path) == _file_name(f"{draft.stem}.md")
            is_redacted &= is_renewed or bool(own and own.redacted)
            words = words if is_renewed else min(words, own.words if own else 0)
        if not notes:
            files.append((yield from self._put_new(draft, note)))
        self._ledger.drop(own)
        rows = list(map(Row.of, draft.outcomes))
        record = Record(
            *subject[:4], is_redacted, files, list(draft.assets), rows, properties=as_written(note)
        )
        record.words = words
        self._ledger.add(record)
        self._finish(draft, record.paths[:1], "updated" if is_changed else "unchanged" if notes else "new")
        return None

    def notices(self) -> Steps[list[Notice]]:
        deleted = [Notice("notes_deleted", str(self._deleted))] * bool(self._deleted)
        return deleted + (yield from super().notices())

    def is_unique(self, path: str) -> bool:
        return self._file_names[_file_name(path)] == 1

    def _is_listed(self, record: Record) -> bool:
        return record.kind == "note" and super()._is_listed(record)

    def _own(self, subject: Subject) -> Record | None:
        return self._ledger.get(subject.what, True) or self._ledger.get(subject.what, False)

    def _look_at(self, found: Found) -> Steps[None]:
        if found.size > _NOTE_BYTES:
            return
        owner = self._ledger.owner(found.path)
        if owner and owner.kind == "note" and found.stamped and len(owner.files) == 1:
            saved = owner.files[0]
            if saved.sha256 and (saved.path, saved.size) == (found.path, found.size):
                seen = _Seen(found.path, marks=owner.properties.get(MARKS, ""))
                self._by_id.setdefault(owner.what, []).append(seen)
                return
        text = _decoded((yield from self._listing.read(found.path)))
        properties = properties_in(text)
        if properties.get("id"):
            seen = _Seen(found.path, properties.get("platform", ""), properties.get(MARKS, ""))
            self._by_id.setdefault(properties["id"], []).append(seen)
        elif any(f"\n## {self._labels(role)}" in text for role in ("user", "assistant")):
            self._transcripts.add(found.path)

    def _notes_of(self, subject: Subject, record: Record | None) -> list[_Seen]:
        """Every copy. Failing those, the file that lost its id, or a plain transcript of the conversation."""
        platform, _, id_ = subject.key.partition(":")
        plain = self._tagged.get(f"{subject.tag}.md", [])
        paths = record.paths if record else [found.path for found in plain]

        def is_its_note(seen: _Seen) -> bool:
            """The person may reword the platform, and a short id may be that of a page of their own."""
            if seen.platform == platform or seen.platform in PLATFORM_NAMES:
                return seen.platform == platform
            is_marked = bool(seen.marks) and platform in PLATFORM_NAMES
            return is_marked or len(id_) >= _UNIQUE_ID_LENGTH or seen.path in paths

        notes = [*filter(is_its_note, self._by_id.get(id_, [])), *self._by_id.get(subject.what, [])]
        return sorted(notes) or [_Seen(path) for path in paths if path in self._transcripts]

    def _is_recorded(self, path: str) -> bool:
        owner = self._ledger.owner(path)
        return super()._is_recorded(path) and not (owner and owner.kind == "document")

    def _place(self, record: Record, notes: list[_Seen]) -> None:
        """Follows moves and copies. A hash stays, and vouches for whichever file still has it."""
        if record.paths != [seen.path for seen in notes]:
            known = record.files[0] if record.files else Saved("", 0)
            self._ledger.drop(record)
            record.files = [Saved(seen.path, known.size, known.sha256) for seen in notes]
            self._ledger.add(record)

    def _put_new(self, draft: Draft, note: Note) -> Steps[Saved]:
        stem = draft.stem
        if draft.subject.tag not in stem and (yield from self._is_in_use(f"{stem}.md")):
            stem += f" {draft.subject.tag}"
        for name in self._names(stem, ".md"):
            if not (yield from self._listing.at(name)):
                break
        data = note.text().encode()
        yield from self._listing.write(name, File.of(name, data))
        self._file_names[_file_name(name)] += 1
        return Saved.of(name, data)

    def _is_in_use(self, path: str) -> Steps[bool]:
        """A namesake in any folder would take the other's wiki links."""
        return bool(self._file_names[_file_name(path)] or (yield from self._listing.at(path)))


def _file_name(path: str) -> str:
    return name_key(path.rpartition("/")[2])


def _is_within(some: str, more: str) -> bool:
    return set(marks_in(some)[0]) <= set(marks_in(more)[0])


def _moved_to(note: Note, path: str) -> Note:
    """With its links to pictures leading there from this file."""
    for section in note.sections:
        section.blocks = [_ASSET_LINK.sub(f"]({way_up(path)}", block) for block in section.blocks]
    return note
