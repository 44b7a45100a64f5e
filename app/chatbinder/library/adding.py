"""The coordinator of reading: it hands records to the read job, and merges what comes back, in order."""

from collections import Counter, defaultdict
from collections.abc import Generator, Iterable, Iterator
from typing import Any

from msgspec.structs import replace

from chatbinder.files import File
from chatbinder.jobs import Done, Host, Runner, Workers
from chatbinder.library.copying import opening, set_apart
from chatbinder.library.library import Library, Skipped
from chatbinder.library.merging import is_guessed, merged, prompt_marks, without_exchanges
from chatbinder.library.provenance import note_checksums
from chatbinder.library.reading import Read, decode_reads, pack_records, read_job
from chatbinder.library.summary import Entry, Summary, entry_of
from chatbinder.model import Conversation, Notice, Problem, Progress, decode_model
from chatbinder.readers.diagnosis import missing_parts
from chatbinder.readers.reader import Found
from chatbinder.readers.registry import NAMED_BY_OPENING

# The first batch is small, so that the first rows show at once; each after it is twice as large.
_FIRST_BATCH_BYTES, _BATCH_BYTES = 1 << 16, 1 << 20
_SHARING = "SELECT a.key FROM prompts a JOIN prompts b ON a.mark = b.mark AND a.key != b.key"
_HOLDING = "SELECT key FROM prompts WHERE mark = ?"
_DIED = Read(failure=("", Notice("failed", "WorkerDiedError")))


class Addition:
    """One drop on its way into a library, and the account of it."""

    def __init__(self, library: Library) -> None:
        self._library = library
        self._before = {key: entry.digest for key, entry in library.entries.items() if not entry.summary.kind}
        # How often the file in hand has given each key.
        self._in_file: Counter[str] = Counter()
        # By key, the second-hand copies that await their original.
        self._copies: defaultdict[str, set[str]] = defaultdict(set)
        self._met: set[str] = set()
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
        saved, others = set_apart(files)
        self._library.given += others
        for step in opening(saved, self._library, self._met):
            if isinstance(step, Problem):
                self._complain(step)
            else:
                yield step
        for key, entry in self._library.entries.items():
            if entry.copy_of:
                self._copies[entry.copy_of].add(key)
        if saved and (self._before or len(saved) > 1):
            with self._library.transaction():
                self._join_libraries()
        if others or not saved:
            yield from self._reading(others, workers)
        self._review_problems()
        if self._library.kept:
            unchanged = self._before.keys() - self.changed
            yield from note_checksums(self._library, sorted(self._met), Progress(1, 1), unchanged)

    def _join_libraries(self) -> None:
        """Each may have held the same messages under another key."""
        library = self._library
        for key in sorted(self._copies.keys() & library.entries.keys()):
            self._take_in_copies(library.entries[key].summary)
        for key in sorted({key for (key,) in library.db.execute(_SHARING)} & self._met):
            if key not in library.entries:
                continue
            before, sources, mark = library.load(key), library.entries[key].sources, library.marks.get(key)
            marks = list(prompt_marks(before).values())
            library.remove(key)
            self._in_file.clear()
            self._take_log(replace(before), sources, marks)
            holders = (row for each in marks for row in library.db.execute(_HOLDING, (each,)))
            for holder in {holder for (holder,) in holders} & library.entries.keys():
                library.hand_on(mark, before, library.load(holder))

    def _reading(self, files: list[File], workers: Workers | None) -> Iterator[Any]:
        runner = Runner(read_job, pack_records, Host(self._library.files), workers)
        progress = Progress(0, 1)
        batch: list[Found] = []
        held, most = 0, _FIRST_BATCH_BYTES
        try:
            for event in self._library.scanner.scan(files):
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

    def _taking(self, steps: Iterator[Any], progress: Progress) -> Iterator[Any]:
        for step in steps:
            if isinstance(step, Done):
                reads = decode_reads(step.result) if step.result else [_DIED]
                with self._library.transaction():
                    for found, read in zip(step.items, reads, strict=True):
                        if found.is_first_of_file:
                            self._in_file.clear()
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
        self._met.add(summary.key)
        held = library.entries.get(summary.key)
        if not summary.turns:
            # A log that does not name its session yet is known by its file, until it has grown.
            is_unnamed = read.derived_id and found.reader.group and found.is_first_of_file
            key = found.path if is_unnamed else summary.key
            library.unlisted[key] = Skipped(summary.title or summary.id, Notice("empty"))
        elif read.marks:
            if found.is_first_of_file:
                library.unlisted.pop(found.path, None)
            self._take_log(decode_model(model), entry.sources, read.marks)
        elif original := library.entries.get(entry.copy_of):
            self._merge(replace(decode_model(model), id=original.summary.id), entry.sources, is_log=False)
        elif held is None:
            library.put(entry, model)
        elif held.digest != entry.digest or held.file_bytes or entry.sources[0] not in held.sources:
            self._merge(decode_model(model), entry.sources, is_log=False)
        if entry.copy_of:
            self._copies[entry.copy_of].add(summary.key)
        elif summary.key in self._copies and summary.key in library.entries:
            self._take_in_copies(summary)

    def _take_in_copies(self, original: Summary) -> None:
        library = self._library
        for key in sorted(self._copies.pop(original.key) & library.entries.keys()):
            copy, sources = library.load(key), library.entries[key].sources
            library.remove(key)
            self._merge(replace(copy, id=original.id), sources, is_log=False)
            library.hand_on(library.marks.get(key), copy, library.load(original.key))

    def _told_apart(self, entry: Entry, model: bytes) -> tuple[Entry, bytes]:
        """The same file dropped twice merges, while twins within one file both stay."""
        self._in_file[key := entry.summary.key] += 1
        if self._in_file[key] == 1:
            return entry, model
        conversation = decode_model(model)
        conversation.id += f"-{self._in_file[key]}"
        return entry_of(conversation, entry.sources)

    def _merge(self, conversation: Conversation, sources: tuple[str, ...], is_log: bool) -> None:
        library, key = self._library, f"{conversation.platform}:{conversation.id}"
        if held := library.entries.get(key):
            conversation = merged(before := library.load(key), conversation, is_log)
            library.hand_on(library.marks.get(key), before, conversation)
            sources = tuple(dict.fromkeys([*held.sources, *sources]))
        library.put(*entry_of(conversation, sources))
        self._met.add(key)
        if is_log:
            self._in_file[key] += 1
            rows = [(key, mark, is_guessed(conversation)) for mark in prompt_marks(conversation).values()]
            library.db.executemany("REPLACE INTO prompts VALUES (?, ?, ?)", rows)

    def _take_log(self, conversation: Conversation, sources: tuple[str, ...], marks: list[bytes]) -> None:
        """An exchange leaves a guessed conversation for one that a log names. Overlapping guesses join."""
        library, key = self._library, f"{conversation.platform}:{conversation.id}"
        query = "SELECT key, mark, guessed FROM prompts WHERE mark = ? AND key != ?"
        shared = [row for mark in marks for row in library.db.execute(query, (mark, key))]
        guessed = is_guessed(conversation)
        if guessed and (named := {mark for _, mark, is_guess in shared if not is_guess}):
            conversation = without_exchanges(conversation, named)
        rests, befores = [], {}
        for other_key in dict.fromkeys(other for other, _, is_guess in shared if is_guess):
            other, its_sources = library.load(other_key), library.entries[other_key].sources
            befores[other_key] = other
            library.remove(other_key)
            if guessed:
                conversation.id = other.id = min(conversation.id, other.id)
                conversation, sources = merged(other, conversation, is_log=True), (*its_sources, *sources)
            else:
                rests.append((without_exchanges(other, set(marks)), its_sources))
        named_keys = (other for other, _, is_guess in shared if not (is_guess or self._in_file[other]))
        for other_key in dict.fromkeys(
            named_keys if conversation.platform in NAMED_BY_OPENING and not guessed else ()
        ):
            earlier, later = sorted([other := library.load(other_key), conversation], key=_beginning)
            if _agree(earlier, later):
                befores[other_key], sources = other, (*library.entries[other_key].sources, *sources)
                library.remove(other_key)
                conversation = replace(merged(other, conversation, is_log=True), id=earlier.id)
        for each, its_sources in [(conversation, sources), *rests]:
            if each.messages:
                self._merge(each, tuple(dict.fromkeys(its_sources)), is_log=True)
        for old_key, before in befores.items() if conversation.messages else ():
            library.hand_on(
                library.marks.get(old_key), before, library.load(f"{conversation.platform}:{conversation.id}")
            )


def _beginning(conversation: Conversation) -> tuple[float, str]:
    return conversation.created or 0, conversation.id


def _agree(earlier: Conversation, later: Conversation) -> bool:
    """Whether they hold the same messages for the time that both cover, as two chats would not."""
    end = min(earlier.updated or 0, later.updated or 0)
    return all(id_ in earlier.messages for id_, each in later.messages.items() if (each.time or 0) <= end)
