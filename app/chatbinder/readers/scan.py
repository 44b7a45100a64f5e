"""From dropped files to records: which file to read with which reader, and what to tell the person."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import chain

from chatbinder.files import File, FileIndex
from chatbinder.intake import kinds
from chatbinder.intake.html_cards import html_cards
from chatbinder.intake.spool import Spool
from chatbinder.intake.streams import Status
from chatbinder.intake.unpack import Candidate, Drop, folder_of, lies_under, unpack
from chatbinder.model import Problem, Progress
from chatbinder.patterns import regex
from chatbinder.readers.diagnosis import diagnose, is_main, may_be_document, unread_chats, unread_pages
from chatbinder.readers.members import Member, members_of
from chatbinder.readers.reader import Found
from chatbinder.readers.records import Reading
from chatbinder.readers.registry import LAYOUT

_NAMED_AS_DATA = regex(r"\.(?:jsonl?|ndjson|csv)$", re.I)
_RECORDS_PER_STEP = 50

_Sources = defaultdict[str, dict[File, Candidate]]
_Missed = defaultdict[str, set[tuple[str, str]]]


class Scanner:
    """Finds the records in one drop after another."""

    def __init__(self, index: FileIndex, spool: Spool) -> None:
        self._index, self._spool = index, spool
        # By reader: the files that it has read, and what it has looked for in vain beside them.
        self._sources: _Sources = defaultdict(dict)
        self.missed: _Missed = defaultdict(set)
        # By path.
        self.members: dict[str, Member] = {}

    def scan(self, files: Iterable[File]) -> Iterator[Found | File | Problem | Progress]:
        """Their saved libraries, conversations and problems. Progress counts the bytes that were dropped.

        Where they bring pictures or side tables that earlier conversations lacked, those come again.
        """
        files = list(files)
        total = max(1, sum(file.size for file in files))
        done = 0
        steps = unpack(files, self._index, self._spool, LAYOUT)
        while True:
            try:
                # How much must be copied is not known beforehand, so copying gets up to half of the bar.
                done = min(total // 2, done + next(steps) // 2)
            except StopIteration as end:
                drops: list[Drop] = end.value
                break
            yield Progress(done, total)
        yield from (file for drop in drops for file in drop.libraries)
        again = [candidate for reader in self._helped() for candidate in self._sources[reader].values()]
        candidates = [*again, *(candidate for drop in drops for candidate in drop.candidates)]
        to_read = max(1, sum(candidate.file.size for candidate in candidates))
        for event in _Scan(self._index, self._sources, self.missed, self.members).run(drops, again):
            if isinstance(event, int):
                yield Progress(done + (total - done) * min(event, to_read) // to_read, total)
            else:
                yield event
        yield Progress(total, total)

    def _helped(self) -> Iterator[str]:
        for reader, misses in self.missed.items():
            if found := set(filter(self._index.now_finds, misses)):
                misses.difference_update(found)
                yield reader
        self._index.take_misses()


class _Scan:
    def __init__(
        self, index: FileIndex, sources: _Sources, missed: _Missed, members: dict[str, Member]
    ) -> None:
        self._index, self._sources, self._missed = index, sources, missed
        self._members = members
        # Those that found conversations in this scan.
        self._readers: set[str] = set()
        self._bytes_done = 0
        # Folders that hold an account export, where a stray list of messages is an upload.
        self._homes: set[str] = set()
        # Those of them in which any other file is one too.
        self._upload_folders: set[str] = set()
        # By kind and folder, the pages that only repeat JSON which was read whole.
        self._repeated: set[tuple[str, str]] = set()

    def run(self, drops: list[Drop], again: list[Candidate]) -> Iterator[Found | Problem | int]:
        for reading in (Reading(candidate, self._index) for candidate in again):
            yield from self._read(reading) if reading.identify() else self._read_document(reading)
        readings = [[Reading(candidate, self._index) for candidate in drop.candidates] for drop in drops]
        lists, unknown = [], []
        for reading in sorted(chain.from_iterable(readings), key=_turn):
            reading.repeats = self._is_redundant(reading)
            reader = None if reading.repeats else reading.identify()
            if reader and reader.takes_any_list and not reading.candidate.picked:
                # Whether it is an upload depends on what the rest of its folder turns out to be.
                lists.append(reading)
                reading.close()
            elif not (reader or reading.repeats) and may_be_document(reading):
                unknown.append(reading)
            else:
                yield from self._read(reading)
        for reading in lists:
            if lies_under(reading.candidate.file.path, self._homes):
                yield Problem("taken_for_upload", reading.candidate.file.path)
            else:
                reading.identify()
                yield from self._read(reading)
        for reading in unknown:
            # A text or a page inside an export is an upload.
            if reading.candidate.picked or not lies_under(reading.candidate.file.path, self._homes):
                yield from self._read_document(reading)
        for drop, its_readings in zip(drops, readings, strict=True):
            for member in members_of(drop, its_readings, self._upload_folders):
                self._members[member.file.path] = member
            yield from self._problems(drop, its_readings)
        if not drops:
            yield Problem("nothing_dropped", "-")

    def _is_redundant(self, reading: Reading) -> bool:
        candidate = reading.candidate
        if (reading.kind, folder_of(candidate.file.path)) in self._repeated:
            # A saved chat may lie beside Takeout's JSON too.
            return reading.kind == "viewer" or bool(next(html_cards(candidate.file, Status()), None))
        # Someone who selects all of an unzipped export picks its uploads too.
        return bool(LAYOUT.upload(candidate.file.path) and self._sources)

    def _read_document(self, reading: Reading) -> Iterator[Found | int]:
        reading.identify_document()
        if reading.reader:
            self._missed[reading.reader.name].update(self._index.take_misses())
        yield from self._read(reading)

    def _read(self, reading: Reading) -> Iterator[Found | int]:
        file, told = reading.candidate.file, 0
        for found in reading.records():
            yield found
            if reading.status.position > told or reading.count % _RECORDS_PER_STEP == 0:
                told = reading.status.position
                yield self._bytes_done + min(told, file.size)
        self._bytes_done += file.size
        yield self._bytes_done
        if not (reading.count and (reader := reading.reader)):
            return
        self._sources[reader.name][file] = reading.candidate
        if not reader.private:
            self._readers.add(reader.name)
        if reader.takes_any_list:
            return
        folder = folder_of(file.path)
        if reader.keeps_uploads_beside:
            self._upload_folders.add(folder)
        if kinds.is_chat_list(file.name) or reader.keeps_uploads_beside:
            self._homes.add(folder)
        if reader.repeated_as and reading.candidate.kind == "json" and not +reading.status.faults:
            self._repeated.add((reader.repeated_as, folder))

    def _problems(self, drop: Drop, readings: list[Reading]) -> list[Problem]:
        problems = list(drop.problems)
        for reading in readings:
            # In an archive, a text file that merely begins with a bracket is not a damaged export.
            if (
                reading.reader
                or reading.candidate.picked
                or _NAMED_AS_DATA.search(reading.candidate.file.name)
            ):
                problems += reading.problems()
        if internal := sum(reading.is_internal for reading in readings):
            problems.append(Problem("internal_logs", drop.name, str(internal)))
        chats = sum(reading.count for reading in readings if is_main(reading))
        if any(problem.code == "cut_archive" for problem in problems):
            problems = [problem for problem in problems if problem.code not in ("cut_archive", "truncated")]
            problems.append(Problem("cut_archive", drop.name, str(chats), incomplete=True))
        # A part that has only projects or memories opens as it is.
        is_private = any(reading.count for reading in readings) and not any(map(is_main, readings))
        is_fruitful = chats or internal or is_private or drop.libraries
        if not (is_fruitful or any(each.incomplete for each in problems)):
            return drop.problems or diagnose(drop, readings, self._readers)
        return problems + unread_chats(readings) + unread_pages(readings)


def _turn(reading: Reading) -> tuple[bool, bool]:
    """JSON goes before the HTML that may repeat it, and an export's own files before what may be uploads."""
    candidate = reading.candidate
    return bool(LAYOUT.upload(candidate.file.path)), candidate.kind == "html"
