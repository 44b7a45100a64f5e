"""The coordinator of reading: it hands records to the read job, and merges what comes back, in order."""

from collections import Counter
from collections.abc import Generator, Iterable, Iterator
from typing import Any

from chatbinder.files import File
from chatbinder.jobs import Done, Host, Runner, Workers
from chatbinder.library.copying import opening
from chatbinder.library.joining import Joining, store
from chatbinder.library.library import Library, Skipped
from chatbinder.library.provenance import note_checksums
from chatbinder.library.reading import Read, decode_reads, pack_records, read_job
from chatbinder.library.summary import Entry, entry_of
from chatbinder.model import Notice, Problem, Progress, decode_model
from chatbinder.readers.diagnosis import missing_parts
from chatbinder.readers.reader import Found

# The first batch is small, so that the first rows show at once; each after it is twice as large.
_FIRST_BATCH_BYTES, _BATCH_BYTES = 1 << 16, 1 << 20
_DIED = Read(failure=("", Notice("failed", "WorkerDiedError")))


class Addition:
    """One drop on its way into a library, and the account of it."""

    def __init__(self, library: Library) -> None:
        self._library = library
        self._before = {key: entry.digest for key, entry in library.entries.items() if not entry.summary.kind}
        # How often the file in hand has given each key.
        self._in_file: Counter[str] = Counter()
        self._files_read = 0
        self._joining = Joining(library)
        self._met = self._joining.met
        self.problems: list[Problem] = []

    @property
    def new(self) -> list[str]:
        return [key for key, one in self._library.summaries.items() if not (one.kind or key in self._before)]

    @property
    def changed(self) -> list[str]:
        entries = self._library.entries
        return [
            key for key, digest in self._before.items() if key in entries and entries[key].digest != digest
        ]

    @property
    def is_fruitless(self) -> bool:
        return self._met.isdisjoint(self._library.entries)

    @property
    def unchanged(self) -> int:
        return len(self._met & self._before.keys()) - len(self._met.intersection(self.changed))

    def steps(self, files: Iterable[File], workers: Workers | None = None) -> Generator[Any, None, None]:
        """Yields progress in bytes, and `Pending` tasks. What has been read can be used between steps."""
        yield from self._reading(list(files), workers)
        yield from self._joining.steps()
        self._review_problems()
        if self._library.kept:
            unchanged = self._before.keys() - self.changed
            yield from note_checksums(self._library, sorted(self._met), Progress(1, 1), unchanged)

    def _reading(self, files: list[File], workers: Workers | None) -> Iterator[Any]:
        runner = Runner(read_job, pack_records, Host(self._library.files), workers)
        progress = Progress(0, 1)
        batch: list[Found] = []
        held, most = 0, _FIRST_BATCH_BYTES
        self._library.given += files
        try:
            for event in self._scanning(files):
                if isinstance(event, Progress):
                    yield (progress := event)
                elif isinstance(event, Problem):
                    self._complain(event)
                else:
                    batch.append(event)
                    if (held := held + len(event.raw)) > most:
                        yield from self._taking(runner.start(batch), progress)
                        batch, held, most = [], 0, min(2 * most, _BATCH_BYTES)
            yield from self._taking(runner.start(batch) if batch else iter(()), progress)
            yield from self._taking(runner.finish(), progress)
        finally:
            runner.cancel()

    def _scanning(self, files: list[File]) -> Iterator[Found | Problem | Progress]:
        for event in self._library.scanner.scan(files):
            if isinstance(event, File):
                # The conversations in a saved library have the checksums of their own sources.
                self._library.given = [file for file in self._library.given if file is not event]
                yield from opening(event, self._library, self._joining.meet)
            else:
                yield event

    def _taking(self, steps: Iterator[Any], progress: Progress) -> Iterator[Any]:
        for step in steps:
            if isinstance(step, Done):
                reads = decode_reads(step.result) if step.result else [_DIED]
                with self._library.transaction():
                    for found, read in zip(step.items, reads, strict=True):
                        if found.is_first_of_file:
                            self._in_file.clear()
                            self._files_read += 1
                        self._take(found, read)
            yield progress if isinstance(step, Done | Progress) else step

    def _complain(self, problem: Problem) -> None:
        if problem not in self.problems:
            self.problems.append(problem)
            self._library.troubles[problem] = self._met

    def _review_problems(self) -> None:
        """A good copy makes up for a damaged one, and a later part for its absence."""
        troubles = self._library.troubles
        is_whole = not any(problem.incomplete for problem in self.problems)
        for problem, met in list(troubles.items()):
            mended = is_whole and problem.incomplete and met and met <= self._met
            if mended or problem.code == "missing_part":
                del troubles[problem]
        for problem in missing_parts(self._library.files):
            self._complain(problem)

    def _take(self, found: Found, read: Read) -> None:
        library = self._library
        library.scanner.missed[found.reader.name].update(read.missed)
        for part in read.private:
            self._take(found, part)
        if read.bad_bytes:
            self._complain(Problem("bad_encoding", found.path))
        if read.entry is None:
            title, notice = read.failure or ("", Notice("failed"))
            library.unlisted[f"{found.path}:{hash(found.raw)}"] = Skipped(title or found.path, notice)
            return
        entry, model = (
            self._told_apart(read.entry, read.model) if read.derived_id else (read.entry, read.model)
        )
        summary = entry.summary
        self._joining.meet(summary.key, self._files_read)
        held = library.entries.get(summary.key)
        if not summary.turns:
            # A log that does not name its session yet is known by its file, until it has grown.
            is_unnamed = read.derived_id and found.reader.group and found.is_first_of_file
            key = found.path if is_unnamed else summary.key
            library.unlisted[key] = Skipped(summary.title or summary.id, Notice("empty"))
        elif read.is_log:
            if found.is_first_of_file:
                library.unlisted.pop(found.path, None)
            store(library, decode_model(model), entry.sources, is_log=True)
        elif held is None:
            library.put(entry, model)
        elif held.digest != entry.digest or held.file_bytes or entry.sources[0] not in held.sources:
            store(library, decode_model(model), entry.sources, is_log=False)

    def _told_apart(self, entry: Entry, model: bytes) -> tuple[Entry, bytes]:
        """The same file dropped twice merges, while twins within one file both stay."""
        self._in_file[key := entry.summary.key] += 1
        if self._in_file[key] == 1:
            return entry, model
        conversation = decode_model(model)
        conversation.id += f"-{self._in_file[key]}"
        return entry_of(conversation, entry.sources)
