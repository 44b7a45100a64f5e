"""The objects of a JSON file: an array's items, those under a wrapper key, JSON Lines, or a lone object."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import chain, islice
from typing import Any

from chatbinder.files import File
from chatbinder.intake.json_cursor import BrokenError, Cursor
from chatbinder.intake.json_replies import Replies
from chatbinder.intake.kinds import ARRAY_START, PRELUDE
from chatbinder.intake.streams import Status, Value, as_utf8, chunks_of
from chatbinder.patterns import regex

Test = Callable[[dict[str, Any]], bool]

_SEPARATORS = regex(rb"[\s,]*+")
_BETWEEN_VALUES = regex(rb"[\s,;`\x1a\x1e]*+(?:\xef\xbb\xbf)?")
_FIRST_KEY = regex(rb'\{\s*"(\w{1,60})"')
_MESSAGE_LIST = regex(rb'\[[ \t]*\{[ \t]*"(?:role|content|from|value)"')
_NEXT_ITEM = regex(rb",\s*+(?=\{)")
_NEXT_LINE = regex(rb"\n(?=\{)")
_NEXT_INDENTED_LINE = regex(rb"[\r\n][ \t]*+(?=\{)")
_ITEMS_TO_PROBE = 20
_MISSES_IN_A_ROW = 10_000


class _NoObjectsError(Exception):
    """So many lines or items in a row were not objects that the rest is not worth the time."""


def json_values(
    file: File, status: Status, is_item: Test, wrappers: Mapping[str, Test], replies: Sequence[Replies] = ()
) -> Iterator[Value]:
    """`is_item` finds the way back into a damaged array. `wrappers` has the test for each key's items."""
    return _Document(file, status, is_item, wrappers, replies).values()


class _Document:
    def __init__(
        self,
        file: File,
        status: Status,
        is_item: Test,
        wrappers: Mapping[str, Test],
        replies: Sequence[Replies],
    ) -> None:
        self._file, self._status, self._is_item, self._wrappers = file, status, is_item, wrappers
        self._replies = replies
        self._cursor = self._open()
        # Whether the file ended inside an array, and has been reported for it.
        self._at_end = False
        self._misses = 0

    def _open(self) -> Cursor:
        cursor = Cursor(as_utf8(chunks_of(self._file, self._status)), self._replies)
        prefix = cursor.match(PRELUDE)
        cursor.at = self._start = prefix.end() if prefix else 0
        return cursor

    def values(self) -> Iterator[Value]:
        try:
            if self._cursor.peek() == b"{":
                yield from self._wrapped()
            elif not self._is_list_per_line():
                while self._cursor.peek(_BETWEEN_VALUES) and self._cursor.match(ARRAY_START):
                    yield from self._items(b"[{;`\xef\x1a")
            yield from self._lines()
        except _NoObjectsError:
            self._status.gave_up = True
        if self._cursor.met_bad_bytes:
            self._status.faults["bad_encoding"] += 1

    def _rewind(self) -> None:
        faults = self._status.faults
        if self._cursor.holds_start and not +faults:
            self._cursor.at = self._start
        else:
            faults.clear()
            self._cursor = self._open()

    def _is_list_per_line(self) -> bool:
        """Whether each line is a conversation's array of messages, rather than a part of one long array."""
        if not self._cursor.match(_MESSAGE_LIST):
            return False
        try:
            self._skip_value()
            return self._cursor.peek() == b"["
        except BrokenError:
            return False
        finally:
            self._rewind()

    def _lines(self) -> Iterator[Value]:
        cursor, faults = self._cursor, self._status.faults
        good = False
        while cursor.peek(_BETWEEN_VALUES):
            try:
                value, raw = cursor.take(self._status.undecoded)
            except BrokenError as error:
                past_limit = error.code in ("too_large", "too_deep")
                cursor.at += error.after if past_limit else 1
                # In a lone re-indented object, an indented brace begins a part of it and not the next value.
                more = cursor.search(_NEXT_INDENTED_LINE if good else _NEXT_LINE)
                bad_line = not past_limit and (more or (good and error.code == "damaged"))
                faults["skipped_lines" if bad_line else error.code] += 1
                self._miss()
                continue
            good = True
            yield from self._as_object(value, raw)

    def _as_object(self, value: Any, raw: bytes | None) -> Iterator[Value]:
        if isinstance(value, dict):
            self._misses = 0
            yield value, raw
        elif isinstance(value, list) and value and isinstance(value[0], dict):
            # An array in an array is one conversation's messages, or one of several shards that were joined.
            items = [{"messages": value}] if value[0].keys() & {"role", "from"} else value
            yield from ((item, None) for item in items if isinstance(item, dict))
        else:
            self._status.faults["skipped_lines"] += bool(value)
            self._miss()

    def _miss(self) -> None:
        self._misses += 1
        if self._misses > _MISSES_IN_A_ROW:
            raise _NoObjectsError

    def _items(self, may_follow: bytes) -> Iterator[Value]:
        cursor, faults = self._cursor, self._status.faults
        cursor.at += 1
        landmark = ""
        while first := cursor.peek(_SEPARATORS):
            try:
                if first == b"]":
                    cursor.at += 1
                    if cursor.peek() in may_follow:
                        return
                    raise BrokenError("damaged", 0)
                value, raw = cursor.take(self._status.undecoded)
            except BrokenError as error:
                faults[error.code] += 1
                key = _FIRST_KEY.match(cursor.buffer, cursor.at)
                found = self._next_sound_item(error, landmark or (key[1].decode() if key else ""))
                if found is None:
                    self._at_end = True
                    return
                value, raw = found
            if isinstance(value, dict):
                key = _FIRST_KEY.match(raw)
                landmark = key[1].decode() if key else landmark
            yield from self._as_object(value, raw)
        faults["truncated"] += 1
        self._at_end = True

    def _next_sound_item(self, error: BrokenError, landmark: str) -> tuple[Any, bytes] | None:
        """Goes on from a fault to the next object that is an item, and not a part of the broken one."""
        cursor = self._cursor
        cursor.at += error.after
        while cursor.search(_NEXT_ITEM):
            try:
                value, raw = cursor.take()
            except BrokenError as later:
                cursor.at += later.after
                continue
            if (not landmark or landmark in value) and self._is_item(value):
                return value, raw
        return None

    def _keys(self) -> Iterator[str]:
        """Stops at each of an object's values, which the caller must move past."""
        cursor = self._cursor
        cursor.at += 1
        while cursor.peek(_SEPARATORS) != b"}":
            key, _ = cursor.take()
            colon = cursor.peek()
            if colon != b":" or not isinstance(key, str):
                raise BrokenError("damaged" if colon else "truncated", 0)
            cursor.at += 1
            cursor.peek()
            yield key
        cursor.at += 1

    def _skip_value(self) -> None:
        length = self._cursor.measure()
        self._cursor.at += length

    def _inside(self) -> Iterator[Value]:
        if self._cursor.peek() == b"[":
            return self._items(b",}")
        value, raw = self._cursor.take()
        return iter([(value, raw)] if isinstance(value, dict) else [])

    def _wrapped(self) -> Iterator[Value]:
        """The items under a wrapper key. If the first object has none, the cursor goes back to the start."""
        wrapper = None
        try:
            while self._cursor.peek(_BETWEEN_VALUES) == b"{":
                for key in self._keys():
                    if key not in self._wrappers or wrapper not in (None, key):
                        self._skip_value()
                        continue
                    items = self._inside()
                    first: list[Value] = []
                    if not wrapper and not self._holds_conversations(key, first, items):
                        return
                    wrapper = key
                    yield from chain(first, items)
                    if self._at_end:
                        return
                if not wrapper:
                    return
        except BrokenError as error:
            self._status.faults[error.code] += 1
            self._cursor = Cursor(iter(()))
        finally:
            if not wrapper:
                self._rewind()

    def _holds_conversations(self, key: str, seen: list[Value], items: Iterator[Value]) -> bool:
        for item in islice(items, _ITEMS_TO_PROBE):
            seen.append(item)
            if self._wrappers[key](item[0]):
                return True
        return False
