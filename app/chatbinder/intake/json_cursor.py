"""Taking one JSON value at a time from a stream of UTF-8.

msgspec finds where a sound value ends and decodes it. Where it objects, a slower walk over the brackets tells
damage from the liberties that real files take: NaN, lone surrogates and raw control characters.
"""

import json
import math
import re
from collections.abc import Iterator, Sequence
from itertools import accumulate
from typing import Any

import msgspec

from chatbinder import limits
from chatbinder.intake.json_replies import Replies
from chatbinder.intake.streams import decoded
from chatbinder.patterns import regex

_STRING = rb'"[^"\\]*+(?>\\.?[^"\\]*+)*+"?'
_TO_BRACKET = regex(rb"(?>[\s,:\d+.\-eEtrufalsnNIiy]++|" + _STRING + rb")*+", re.S)
_SCALAR = regex(_STRING + rb"|[\w+.\-]*+", re.S)
_BLANK = regex(rb"\s*+")
# msgspec tells where a value ends in these words alone. The walk needs none, but is seven times slower.
_TRAILING = regex(r"trailing characters \(byte (\d+)\)")
_SURROGATE = regex("[\ud800-\udfff]")
_STEPS = bytes.maketrans(b"[{]}", b"\x01\x01\xff\xff")
_NOT_BRACKETS = bytes(set(range(256)) - set(b"[]{}"))
_PAIR_PASSES = 3
_LOOK_AHEAD = 256
_LONGEST_KEY = 32
_SEARCH_OVERLAP = 4096

_skip = msgspec.json.Decoder(msgspec.Raw).decode
decode = msgspec.json.Decoder().decode


class BrokenError(Exception):
    """A value that cannot be taken. `code` is a problem's code, and the fault is `after` bytes into it."""

    def __init__(self, code: str, after: int) -> None:
        super().__init__(code)
        self.code, self.after = code, after


class Cursor:
    def __init__(self, chunks: Iterator[bytes], replies: Sequence[Replies] = ()) -> None:
        self._chunks, self._replies = chunks, replies
        self.buffer = b""
        self.at = 0
        # Whether the buffer still begins where the stream does.
        self.holds_start = True
        self.met_bad_bytes = False
        self._shallow: bool | None = None
        # Whether the value last measured is past the depth limit by its nested replies alone.
        self._deep_replies = False
        # Whether msgspec vouched for its syntax.
        self._sound = False

    def peek(self, blank: re.Pattern[bytes] = _BLANK) -> bytes:
        """The next byte after any blanks; nothing at the end."""
        while True:
            self.at = _end_of(blank, self.buffer, self.at)
            if self.at < len(self.buffer) or not self._more():
                return self.buffer[self.at : self.at + 1]

    def match(self, pattern: re.Pattern[bytes]) -> re.Match[bytes] | None:
        while len(self.buffer) - self.at < _LOOK_AHEAD and self._more():
            pass
        return pattern.match(self.buffer, self.at)

    def search(self, pattern: re.Pattern[bytes]) -> bool:
        """Moves past the next match, or to the end."""
        while not (found := pattern.search(self.buffer, self.at)):
            self.at = max(self.at, len(self.buffer) - _SEARCH_OVERLAP)
            if not self._more():
                self.at = len(self.buffer)
                return False
        self.at = found.end()
        return True

    def take(self, undecoded: bool = False) -> tuple[Any, bytes]:
        """The value here and its JSON; if `undecoded`, an empty object in place of one that is sound.

        On BrokenError the cursor is still at its start.
        """
        length = self.measure()
        raw = self.buffer[self.at : self.at + length].rstrip()
        if self._deep_replies:
            nesting = next((each for each in self._replies if each.names_parents(raw)), None)
            if nesting is None:
                raise BrokenError("too_deep", length)
            raw = nesting.flattened(raw)
        try:
            skips = undecoded and self._sound and raw.startswith(b"{")
            value, bad_bytes = ({}, False) if skips else decode_leniently(raw)
        except RecursionError:
            raise BrokenError("too_deep", length) from None
        except ValueError as error:
            raise BrokenError("damaged", getattr(error, "pos", length)) from None
        self.met_bad_bytes |= bad_bytes
        self.at += length
        return value, raw

    def measure(self) -> int:
        """The length of the value here, all of which is then in the buffer."""
        self._deep_replies = False
        nested = self.buffer[self.at : self.at + 1] in (b"[", b"{")
        while True:
            length = self._nested_length() if nested else self._scalar_length()
            held = len(self.buffer) - self.at
            if (length or held) > limits.CONVERSATION_BYTES:
                raise BrokenError("too_large", length or held)
            if length:
                return length
            if not self._more():
                # A lone surrogate just before the end is also called truncation; the walk knows better.
                if nested and self._sound and (length := self._walked_length()):
                    return length
                raise BrokenError("truncated", held)

    def _more(self) -> bool:
        """Drops what is behind and doubles what is ahead, so that a huge value takes linear time."""
        held = len(self.buffer) - self.at
        wanted = min(held, limits.CONVERSATION_BYTES - held)
        fresh: list[bytes] = []
        for chunk in filter(None, self._chunks):
            fresh.append(chunk)
            wanted -= len(chunk)
            if wanted < 0:
                break
        if fresh:
            self.holds_start &= self.at == 0
            self.buffer = b"".join([memoryview(self.buffer)[self.at :], *fresh])
            self.at, self._shallow = 0, None
        return bool(fresh)

    def _scalar_length(self) -> int | None:
        end = _end_of(_SCALAR, self.buffer, self.at)
        if end == self.at < len(self.buffer):
            raise BrokenError("damaged", 1)
        return end - self.at if end < len(self.buffer) else None

    def _nested_length(self) -> int | None:
        self._sound = True
        if self._shallow is None:
            self._shallow = _is_shallow(self.buffer)
        if self._shallow:
            try:
                _skip(memoryview(self.buffer)[self.at :])
                return len(self.buffer) - self.at
            except msgspec.DecodeError as error:
                if trailing := _TRAILING.search(str(error)):
                    return int(trailing[1]) - 1
                if "truncated" in str(error):
                    return None
            except RecursionError:
                pass
        return self._walked_length()

    def _walked_length(self) -> int | None:
        self._sound = False
        buffer, at = self.buffer, self.at
        closers: list[int] = []
        # The depths at which the open lists of replies began. Each takes two levels that need not count.
        replies: list[int] = []
        before = at
        while at < len(buffer):
            byte = buffer[at]
            if byte in b"[{":
                # Only a colon leads to a value in an object. Anything else means that a brace was lost.
                if closers and closers[-1] == ord("}") and not buffer[before:at].rstrip().endswith(b":"):
                    raise BrokenError("damaged", before - self.at)
                if byte == ord("[") and self._opens_replies(max(before, at - _LONGEST_KEY), at):
                    replies.append(len(closers))
                closers.append(byte + 2)
                if len(closers) - 2 * len(replies) > limits.JSON_DEPTH:
                    raise BrokenError("too_deep", at - self.at)
                self._deep_replies |= len(closers) > limits.JSON_DEPTH
            elif byte != closers.pop():
                raise BrokenError("damaged", at - self.at)
            elif not closers:
                return at + 1 - self.at
            elif replies and replies[-1] == len(closers):
                replies.pop()
            before = at + 1
            at = _end_of(_TO_BRACKET, buffer, before)
        return None

    def _opens_replies(self, start: int, bracket: int) -> bool:
        return any(each.opening.search(self.buffer, start, bracket) for each in self._replies)


def decode_leniently(raw: bytes) -> tuple[Any, bool]:
    """The value, and whether it held bytes that are not UTF-8."""
    try:
        return decode(raw), False
    except (msgspec.DecodeError, UnicodeDecodeError):
        text, bad_bytes = decoded(raw)
    value = json.loads(text, strict=False, parse_constant=lambda _: None, parse_float=_finite)
    mended = _SURROGATE.sub("\ufffd", json.dumps(value, ensure_ascii=False))
    return decode(mended), bad_bytes


def _end_of(pattern: re.Pattern[bytes], buffer: bytes, at: int) -> int:
    match = pattern.match(buffer, at)
    return match.end() if match else at


def _finite(digits: str) -> float | None:
    number = float(digits)
    return number if math.isfinite(number) else None


def _is_shallow(buffer: bytes) -> bool:
    """Whether the buffer is safe to give to a decoder that recurses.

    For speed this counts the brackets in strings too. When they cause a false alarm, the walk settles it.
    """
    steps = buffer.translate(_STEPS, _NOT_BRACKETS)
    if len(steps) <= limits.JSON_DEPTH:
        return True
    # Each pass drops the innermost pairs, which are most of them, and hides one level.
    for _ in range(_PAIR_PASSES):
        steps = steps.replace(b"\x01\xff", b"")
    if b"\x01" * (limits.JSON_DEPTH - _PAIR_PASSES) in steps:
        return False
    depths = memoryview(steps).cast("b")
    span = max(accumulate(depths, initial=0)) - min(accumulate(depths, initial=0))
    return span <= limits.JSON_DEPTH - _PAIR_PASSES
