"""An export of files in place of documents: a folder for each conversation that has any."""

import hashlib
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from chatbinder.bundle.export import Export
from chatbinder.bundle.gathering import Gathered, Gatherer, Haul, saved_name
from chatbinder.bundle.names import REPORT, fingerprint, name_key, stem_for
from chatbinder.bundle.report import Outcome
from chatbinder.bundle.sinks import Steps
from chatbinder.bundle.store import Draft
from chatbinder.bundle.subjects import Subject
from chatbinder.files import File
from chatbinder.jobs import Workers
from chatbinder.library import Library
from chatbinder.limits import MIB
from chatbinder.model import Notice, Progress
from chatbinder.writers.writer import Context

# Given in place of a format.
FILES = "files"
# A larger file is copied as a stream, and is known by its name and size alone.
_HELD_BYTES = 32 * MIB


class FilesExport(Export):
    """The work is copying, which other workers would not speed up. They only survey for redaction."""

    def __init__(self, library: Library, keys: Sequence[str], _: str, context: Context, *rest: Any) -> None:
        options = replace(context.options, notes=False, record=False, context=False, combine=False)
        # Markdown is a format that takes every file along.
        super().__init__(library, keys, "md", replace(context, options=options), *rest)
        self._unnamed = Outcome(context.labels("files_unnamed"), [])
        self._uses: Counter[str] = Counter()
        self._saved: set[tuple[str, str, str]] = set()

    def _documents(self, workers: Workers | None) -> Steps[None]:
        gatherer = Gatherer(self._library, self._choices, self._context.options, self._redactor)
        for source in gatherer.sources(self._keys):
            key = "" if isinstance(source, File) else source
            outcome = self._reported.setdefault(key, Outcome("", [])) if key else self._unnamed
            haul = gatherer.gather(source)
            outcome.notices += haul.notices
            folder = self._folder_for(key, haul, outcome)
            progress = Progress(len(self._reported), len(self._keys))
            for gathered in haul.files:
                yield from self._save_file(key, folder, gathered, outcome)
                yield progress
            yield from self._store.save(if_due=True)
            yield progress

    def _folder_for(self, key: str, haul: Haul, outcome: Outcome) -> str:
        if not haul.heading:
            return outcome.title
        context, outcome.title = self._context, haul.heading.title
        return stem_for(haul.heading, key, context.options, context.clock, context.labels("untitled"))

    def _save_file(self, key: str, folder: str, gathered: Gathered, outcome: Outcome) -> Steps[None]:
        file = self._library.files.resolve(gathered.file)
        try:
            stem, extension = saved_name(gathered, file)
            state, data = _contents(file)
        except OSError:
            outcome.notices.append(Notice("damaged_file", gathered.name))
            return
        if (key, gathered.name, state) in self._saved:
            return
        self._saved.add((key, gathered.name, state))
        path = self._store.allowed(f"{folder}/{stem}{extension}")
        stem, extension = (
            (path.removesuffix(extension), extension) if path.endswith(extension) else (path, "")
        )
        self._uses[name := name_key(stem + extension)] += 1
        stem += f" ({self._uses[name]})" if self._uses[name] > 1 else ""
        if data is None:
            outcome.files.append((yield from self._store.put_once(stem + extension, file)))
            return
        # An artifact goes on from one export to the next, while a picture with other bytes is another.
        whole = self._subjects.one(key) if gathered.kind == "artifact" else None
        what = fingerprint("file", (whole.what, stem) if whole else (key, state), gathered.name)
        subject = Subject("file", what, state, whole.age if whole else (0, 0))
        told = Outcome("", [])
        yield from self._store.put(Draft(subject, stem, extension, [data], [told]))
        outcome.files += told.files
        outcome.notices += told.notices

    def _account_for_input(self) -> None:
        super()._account_for_input()
        if self._unnamed.files or self._unnamed.notices:
            self.report.outcomes.append(self._unnamed)

    def save_report(self, always: bool = False) -> Steps[None]:
        """There is no index: the folders are one."""
        saved = sum(len(outcome.files) for outcome in self.report.outcomes)
        self.report.saved = saved
        if always or (saved > 1 and len(self.report.outcomes) > 1):
            text = self._report_text()
            yield from self._store.put(
                Draft(self._subjects.whole(REPORT, text), REPORT, ".txt", [text.encode()])
            )


def export_for(format_name: str) -> type[Export]:
    return FilesExport if format_name == FILES else Export


def _contents(file: File) -> tuple[str, bytes | None]:
    """Its hash, and its bytes unless they are too many. Raises OSError if it is damaged."""
    if file.size <= _HELD_BYTES:
        return hashlib.sha256(data := file.read()).hexdigest()[:24], data
    digest = hashlib.sha256()
    with file.open() as stream:
        while chunk := stream.read(MIB):
            digest.update(chunk)
    return digest.hexdigest()[:24], None
