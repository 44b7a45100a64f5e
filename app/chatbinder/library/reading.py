"""The read job: from platforms' records to models and their summaries."""

import hashlib
from collections.abc import Generator

import msgspec
from msgspec import Struct

from chatbinder.intake.json_cursor import decode_leniently
from chatbinder.jobs import Host
from chatbinder.library.merging import newer_state
from chatbinder.library.summary import Entry, entry_of, text_of
from chatbinder.model import Conversation, Notice, Progress
from chatbinder.readers.reader import Found, Json, Origin
from chatbinder.readers.records import reader_of


class Read(Struct, array_like=True):
    """What came of one record."""

    # None if the reader failed.
    entry: Entry | None = None
    model: bytes = b""
    # The platform gave no id, so the entry's comes from the content and may be a twin's too.
    derived_id: bool = False
    # It is a stretch of a log with times, whose exchanges another export may group differently.
    is_log: bool = False
    failure: tuple[str, Notice] | None = None
    bad_bytes: bool = False
    # The files that the reader looked for in vain, and that a later drop may bring.
    missed: list[tuple[str, str]] = []
    # The private parts that were met inside any of the task's conversations.
    private: "list[Read]" = []


_decode_task = msgspec.msgpack.Decoder(list[tuple[str, str, bytes]]).decode
decode_reads = msgspec.msgpack.Decoder(list[Read]).decode


def pack_records(records: list[Found]) -> bytes:
    return msgspec.msgpack.encode([(found.reader.name, found.path, found.raw) for found in records])


def read_job(task: bytes, host: Host) -> Generator[Progress, None, bytes]:
    records = _decode_task(task)
    reads = []
    # Thousands of conversations repeat the same few, so they are merged here first.
    private: dict[tuple[str, str], Conversation] = {}
    for reader, path, raw in records:
        reads.append(_read(reader, origin := Origin(path, host.files), raw))
        reads[-1].missed = host.files.take_misses()
        for part in origin.private:
            private[path, part.id] = newer_state(private.get((path, part.id), part), part)
        yield Progress(len(reads), len(records))
    for (path, _), part in private.items():
        reads[-1].private.append(Read(*entry_of(part, (path,))))
    return msgspec.msgpack.encode(reads)


def _read(reader_name: str, origin: Origin, raw: bytes) -> Read:
    record: Json = {}
    try:
        record, bad_bytes = decode_leniently(raw)
        reader = reader_of(record, reader_name)
        conversation = reader.read(record, origin)
        derived_id = not conversation.id
        conversation.id = conversation.id or _id_from_content(conversation)
        entry, model = entry_of(conversation, (origin.path,))
        is_timed = any(one.role == "user" and one.time for one in conversation.messages.values())
        is_log = bool(reader.group) and not derived_id and is_timed
        return Read(entry, model, derived_id, is_log, bad_bytes=bad_bytes)
    except Exception as error:  # One bad conversation never stops the rest.
        title = record.get("title") or record.get("name")
        return Read(failure=(title if isinstance(title, str) else origin.path, failure_notice(error)))


def _id_from_content(conversation: Conversation) -> str:
    """File names depend on this, so it must stay the same in every release."""
    times = [message.time for message in conversation.messages.values() if message.time]
    began = conversation.created or min(times, default=None)
    content = f"{conversation.title}\n{began}\n{text_of(conversation)}"
    return hashlib.blake2s(content.encode(errors="replace"), digest_size=8).hexdigest()


def failure_notice(error: BaseException) -> Notice:
    return Notice("failed", f"{type(error).__name__}: {error}"[:200].removesuffix(": "))
