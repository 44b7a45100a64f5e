"""Pasted conversations: reading the clipboard into a record, and putting a record into the library."""

import time
from dataclasses import dataclass
from itertools import chain, count

import msgspec

from chatbinder.library.summary import entry_of
from chatbinder.locales.labels import catalogue
from chatbinder.model import Role
from chatbinder.readers.shared.refusal import NoChatError
from worker.calls import Call, handler
from worker.clock import Locale
from worker.session import session

_SOURCES = ("clipboard",)


@dataclass(frozen=True, slots=True)
class PastedMessage:
    role: Role
    text: str
    id: str = ""


@dataclass(frozen=True, slots=True)
class Paste:
    """The record that readers/paste.py describes."""

    id: str
    title: str
    platform: str
    notices: list[dict[str, str]]
    messages: list[PastedMessage]
    time: float | None = None


@dataclass(frozen=True, slots=True)
class Pasted:
    record: Paste
    key: str
    # The library holds this very conversation already.
    known: bool = False


@handler
async def read_clipboard(
    call: Call[None], flavours: dict[str, str], onto: Paste | None, role: Role | None, locale: Locale
) -> Pasted | str:
    """The record with the paste in it, or why there is none. The library stays as it is."""
    from chatbinder.readers.paste import paste_record, read_record

    try:
        record = paste_record(flavours, msgspec.to_builtins(onto), role)
    except NoChatError as refusal:
        return catalogue(locale.language, "problems")[refusal.code].format(detail=refusal.detail)
    # The first id may belong to a paste that has been corrected since, which must not be overwritten.
    for id_ in chain([first := record["id"]], (f"{first}-{number}" for number in count(2))):
        record["id"], key = id_, f"{record['platform']}:{id_}"
        held = None if onto else session.library.entries.get(key)
        if not onto:
            # A second paste of the same words is known, whatever the time.
            record["time"] = held.summary.date if held else int(time.time())
        if not held or held.digest == entry_of(read_record(record), _SOURCES)[0].digest:
            break
    return Pasted(msgspec.convert(record, Paste), key, known=bool(held))


@handler
async def paste_of(call: Call[None], key: str) -> Paste:
    from chatbinder.readers.paste import record_again

    return msgspec.convert(record_again(session.library.load(key)), Paste)


@handler
async def put_paste(call: Call[None], record: Paste) -> None:
    """In place of any earlier version. A record with no messages takes the conversation away."""
    from chatbinder.readers.paste import read_record

    library = session.library
    entry, model = entry_of(read_record(msgspec.to_builtins(record)), _SOURCES)
    with library.transaction():
        if entry.summary.turns:
            library.put(entry, model)
        elif entry.summary.key in library.entries:
            library.erase(entry.summary.key)
    session.changed()
