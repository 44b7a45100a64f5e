"""One file's values, its reader, and the records that come of the two."""

from collections.abc import Iterable, Iterator
from itertools import chain

import msgspec

from chatbinder import limits
from chatbinder.files import File, FileIndex
from chatbinder.intake.csv_rows import csv_rows, header_of
from chatbinder.intake.html_cards import html_cards
from chatbinder.intake.json_values import Test, json_values
from chatbinder.intake.layout import Layout
from chatbinder.intake.streams import Status, Value, fault_of, limit_behind
from chatbinder.intake.unpack import Candidate
from chatbinder.model import Problem
from chatbinder.readers import documents
from chatbinder.readers.reader import Found, Json, Origin, Reader
from chatbinder.readers.registry import LAYOUT, READERS
from chatbinder.readers.shared.refusal import InternalLogError, NoChatError

# A log may open with much bookkeeping. A file with no known value this far in is something else.
_VALUES_TO_DECIDE = 5000
_BYTES_TO_DECIDE = 64 * limits.MIB
_SYNTAXES = {"json": "json", "viewer": "json", "html": "html", "text": "csv"}
# These cost no conversation.
_HARMLESS = ("bad_encoding", "guessed_encoding", "ambiguous_dates")
_BY_NAME = {reader.name: reader for reader in reversed(READERS)}
_REPLIES = [reader.replies for reader in READERS if reader.replies]
_KNOWN_BY_PLACE = [(Layout([reader.places]).private, reader) for reader in READERS if reader.record_in]


def _first_to_recognise(readers: Iterable[Reader], value: Json) -> Reader | None:
    for reader in readers:
        try:
            if reader.recognises(value):
                return reader
        except Exception:  # A value of a shape that a reader did not foresee is not that reader's.
            continue
    return None


def reader_of(record: Json, files_reader: str) -> Reader:
    """People join several platforms' exports into one array."""
    usual = _BY_NAME[files_reader]
    if usual.group or usual.record_in or usual is documents.READER:
        return usual
    others = (each for each in READERS if each.syntax == usual.syntax)
    other = _first_to_recognise(chain([usual], others), record)
    return other if other and not other.group else usual


def _json_in_viewer(page: File) -> File | None:
    return next(filter(None, (each.json_in_viewer(page) for each in READERS if each.json_in_viewer)), None)


def _test(readers: list[Reader]) -> Test:
    return lambda value: _first_to_recognise(readers, value) is not None


class Reading:
    """Call `identify`, then `records`, then `problems`."""

    def __init__(self, candidate: Candidate, index: FileIndex) -> None:
        self.candidate, self._index = candidate, index
        self._embedded = _json_in_viewer(candidate.file) if candidate.kind == "html" else None
        self.kind = "viewer" if self._embedded else candidate.kind
        self.status = Status()
        self.reader: Reader | None = None
        self.count = 0
        # Left unread, because it repeats or belongs to an export that was read.
        self.repeats = False
        # For a file that no reader knows: a sketch of its first value, and whether it is a list of nothing.
        self.sketch: Json = {}
        self.is_empty_list = False
        # Why a page or a text gave no conversation.
        self.refusal: Problem | None = None
        self.is_internal = False
        self._readers = [reader for reader in READERS if reader.syntax == _SYNTAXES.get(self.kind)]
        self._values: Iterator[Value] = iter(())

    def identify(self) -> Reader | None:
        self.status = Status()
        for is_its, reader in _KNOWN_BY_PLACE:
            if is_its(self.candidate.file.path):
                self.reader, self._values = reader, self._whole(reader)
                return reader
        values = self._open()
        seen: list[Value] = []
        for item in values:
            seen.append(item)
            self.reader = _first_to_recognise(self._readers, item[0])
            if self.reader:
                self._values = chain(seen, values)
                return self.reader
            if len(seen) >= _VALUES_TO_DECIDE or (len(seen) > 20 and self.status.position > _BYTES_TO_DECIDE):
                break
        if seen:
            self.sketch = {key: _sketched(value) for key, value in list(seen[0][0].items())[:30]}
            self.is_empty_list = any(seen[0][0].get(reader.wrapper or "") == [] for reader in self._readers)
        elif self.candidate.kind == "json":
            self.is_empty_list = not +self.status.faults
        return None

    def identify_document(self) -> None:
        """For a file that `identify` found no reader for."""
        try:
            conversations = documents.documents_in(self.candidate, self._index)
            is_misread = documents.is_misread(self.candidate.file, conversations)
        except NoChatError as error:
            self.refusal = Problem(error.code, self.candidate.file.path, error.detail)
        except OSError as error:
            self.status.faults[fault_of(error)] += 1
        except Exception as error:
            self.refusal = Problem("reader_failed", self.candidate.file.path, type(error).__name__)
        else:
            if conversations:
                # That it is not sound JSON or CSV no longer matters.
                self.reader, self.status = documents.READER, Status()
                self.status.faults["bad_encoding"] += is_misread
                self._values = ((documents.record_of(each), None) for each in conversations)

    def close(self) -> None:
        self._values = iter(())

    def records(self) -> Iterator[Found]:
        reader, values = self.reader, self._values
        self.close()
        if reader is None:
            return
        path = self.candidate.file.path
        self.status.undecoded = not reader.group
        try:
            if reader.group:
                records = reader.group((value for value, _ in values), Origin(path, self._index))
                values = ((record, None) for record in records)
            for record, as_given in values:
                raw = as_given or msgspec.json.encode(record)
                if len(raw) > limits.CONVERSATION_BYTES:
                    self.status.faults["too_large"] += 1
                    continue
                self.count += 1
                yield Found(reader, path, raw, self.count == 1)
        except InternalLogError:
            self.is_internal = True
        except Exception as error:  # A reader's fault costs the rest of this file, and no other.
            self.status.faults["reader_failed"] += 1
            self.status.quotes["reader_failed"] = type(error).__name__

    def problems(self) -> list[Problem]:
        faults = +self.status.faults
        if faults.keys() & {"cut_archive", "damaged_archive", "expands_too_much", "unreadable"}:
            # The JSON ends early only because its bytes do.
            del faults["truncated"]
        if self.status.gave_up and self.reader:
            faults["damaged"] += 1
        if self.reader is None:
            # Odd lines say only that the file is something else.
            del faults["skipped_lines"]
        return [
            Problem(code, self.candidate.file.path, self._detail(code, count), self._loses(code))
            for code, count in faults.items()
        ]

    def _detail(self, code: str, count: int) -> str:
        if code in ("damaged", "skipped_lines"):
            return str(count)
        return str(self.count) if code == "truncated" else self.status.quotes.get(code, limit_behind(code))

    def _loses(self, code: str) -> bool:
        if self.reader.private if self.reader else LAYOUT.private(self.candidate.file.path):
            return False
        if code == "skipped_lines":
            # A bad line of a log leaves its conversation standing. Elsewhere a line is a conversation.
            return self.count > 1 or not (self.reader and self.reader.group)
        return code not in _HARMLESS

    def _whole(self, reader: Reader) -> Iterator[Value]:
        try:
            record = reader.record_in(self.candidate.file) if reader.record_in else None
        except OSError as error:
            self.status.faults[fault_of(error)] += 1
            return
        self.is_empty_list = not record
        if record:
            yield record, None

    def _open(self) -> Iterator[Value]:
        file, readers = self._embedded or self.candidate.file, self._readers
        if self.kind in ("json", "viewer"):
            keys = {reader.wrapper for reader in readers if reader.wrapper}
            wrappers = {key: _test([reader for reader in readers if reader.wrapper == key]) for key in keys}
            return json_values(file, self.status, self._is_item, wrappers, _REPLIES)
        if self.candidate.kind == "html":
            return html_cards(file, self.status)
        self.is_empty_list = bool(readers and header_of(file, _test(readers)))
        return csv_rows(file, self.status, _test(readers)) if self.is_empty_list else iter(())

    def _is_item(self, value: Json) -> bool:
        return _first_to_recognise([self.reader] if self.reader else self._readers, value) is not None


def _sketched(value: object) -> str:
    return value[:80] if isinstance(value, str) else ""
