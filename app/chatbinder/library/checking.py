"""Decoding what a library file holds, which anyone may have written and any disk may have damaged."""

from collections.abc import Callable, Iterable
from typing import TypeVar

from chatbinder.library.summary import Entry, Summary, files_in
from chatbinder.limits import JSON_DEPTH
from chatbinder.locales.labels import catalogue
from chatbinder.model import Conversation, Gap, Notice, decode_model

T = TypeVar("T")

DAMAGED = Notice("failed", "DamagedLibrary")
# The years 1 to 9999, less a margin for time zones.
_EARLIEST, _LATEST = -62_135_000_000, 253_402_000_000
# A message's original is JSON at its limit, a few levels down.
_DEEPEST = JSON_DEPTH + 10

# MessagePack by first byte: the size of a whole value, or the width of the length that follows.
_SIZES = [1] * 0x80 + [0] * 0x20 + list(range(1, 33)) + [1] * 4 + [0] * 6 + [5, 9, *[2, 3, 5, 9] * 2]
_SIZES += [3, 4, 6, 10, 18] + [0] * 7 + [1] * 0x20
_STRINGS = {0xC4: 1, 0xC5: 2, 0xC6: 4, 0xD9: 1, 0xDA: 2, 0xDB: 4}
_CONTAINERS = {0xDC: 2, 0xDD: 4, 0xDE: 2, 0xDF: 4}
_OPEN_NOTHING = bytes(set(range(256)) - {*range(0x80, 0xA0), *_CONTAINERS})


def decoded(decode: Callable[[bytes], T], data: object) -> T | None:
    """None unless it is MessagePack of the decoder's type."""
    try:
        return decode(data) if isinstance(data, bytes) and _is_shallow(data) else None
    except (ValueError, LookupError, OverflowError, RecursionError, MemoryError):
        return None


def sound_model(key: str, data: object) -> Conversation | None:
    """None unless it keeps the promises of `Conversation`."""
    conversation = decoded(decode_model, data)
    if not conversation or key != f"{conversation.platform}:{conversation.id}":
        return None
    seen: set[str | None] = {None}
    for id_, message in conversation.messages.items():
        if id_ != message.id or message.parent not in seen:
            return None
        seen.add(id_)
        for part in message.parts:
            if isinstance(part, Gap):
                part.notice = _known(part.notice)
        if not all(0 <= ref.size < 1 << 50 for ref in files_in(message)):
            return None
    conversation.notices = list(map(_known, conversation.notices))
    times = [conversation.created, conversation.updated]
    times += [message.time for message in conversation.messages.values()]
    return conversation if conversation.current in conversation.messages and _are_times(times) else None


def is_sound(key: str, entry: Entry) -> bool:
    summary = entry.summary
    return summary.key == key and _are_times((summary.date, summary.updated))


def stand_in(key: str, summary: Summary | None = None) -> Conversation:
    """For a damaged conversation: it fails by name wherever it is used, and merges into a good copy."""
    platform, _, id_ = key.partition(":")
    return Conversation(platform, id_, summary.title if summary else id_, {}, None, notices=[DAMAGED])


def _known(notice: Notice) -> Notice:
    """Another release may have other warnings."""
    return notice if notice.code in catalogue("en", "notices") else Notice("unknown_content", notice.detail)


def _are_times(times: Iterable[float | None]) -> bool:
    return all(time is None or _EARLIEST < time < _LATEST for time in times)


def _is_shallow(data: bytes) -> bool:
    """Decoding deep nesting kills a WebAssembly interpreter, so it is measured first."""
    if len(data.translate(None, _OPEN_NOTHING)) < _DEEPEST:
        return True
    at, left, outer = 0, 1, list[int]()
    while left or outer:
        if not left:
            left = outer.pop()
            continue
        left -= 1
        first = data[at]
        if size := _SIZES[first]:
            at += size
        elif width := _STRINGS.get(first):
            at += 1 + width + int.from_bytes(data[at + 1 : at + 1 + width])
        else:
            width = 0 if first < 0xA0 else _CONTAINERS[first]
            count = int.from_bytes(data[at + 1 : at + 1 + width]) if width else first & 0x0F
            outer.append(left)
            at, left = at + 1 + width, count * (2 if first < 0x90 or first > 0xDD else 1)
            if len(outer) > _DEEPEST:
                return False
    return True
