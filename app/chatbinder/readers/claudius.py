"""Raw message arrays: the Claudius widget's download, and our own `messages` output."""

import json

from chatbinder.model import Attachment, Conversation, Gap, Message, Notice, Part, Source, Text
from chatbinder.patterns import regex
from chatbinder.readers.reader import Json, Origin, Reader, as_one_conversation
from chatbinder.readers.shared.assemble import assemble
from chatbinder.readers.shared.fields import as_dicts, as_size, as_str, dig
from chatbinder.readers.shared.files import embedded_file
from chatbinder.readers.shared.times import parse_time
from chatbinder.readers.shared.tool_calls import tool_call
from chatbinder.readers.shared.tree import chain

_WIDGET_ID = regex(r"msg-\d+")
_UNSHOWN_ROLES = ("system", "developer")
_API_ROLES = (*_UNSHOWN_ROLES, "tool", "function")
_API_KEYS = {"tool_calls", "reasoning_content", "type"}


def _recognises(value: Json) -> bool:
    if "chatId" in value or "role" not in value:
        return False
    if _WIDGET_ID.fullmatch(as_str(value.get("id"))) or "toolUses" in value:
        return True
    # Messages saved from a chat API may carry ids too.
    return (
        "id" in value
        and isinstance(value.get("content"), str)
        and value["role"] not in _API_ROLES
        and _API_KEYS.isdisjoint(value)
    )


def _read(record: Json, origin: Origin) -> Conversation:
    items = as_dicts(record.get("messages"))
    instructions = "\n\n".join(_as_text(item.get("content")) for item in items if is_instruction(item))
    return assemble("claudius", "", "", chain(map(_message, items)), instructions=instructions)


def is_instruction(item: object) -> bool:
    """Whether a message is the host's word to the model, which the person never saw."""
    return as_str(dig(item, "role")).strip().lower() in _UNSHOWN_ROLES


def _message(item: Json) -> Message:
    content = _as_text(item.get("content"))
    parts: list[Part] = [Text(content)] if content else []
    if is_instruction(item):
        # It keeps its place, so that the array can be written back unchanged.
        parts = [Gap(Notice("skipped_content", "system"))]
    parts += map(_attachment, as_dicts(item.get("attachments")))
    parts += [
        tool_call(_as_text(use.get("name")), use.get("input"), use.get("result"), use.get("isError") is True)
        for use in as_dicts(item.get("toolUses"))
    ]
    return Message(
        as_str(item.get("id")),
        "user" if item.get("role") == "user" else "assistant",
        parts,
        time=parse_time(item.get("createdAt")),
        sources=[
            Source(_as_text(source.get("url")), _as_text(source.get("title")))
            for source in as_dicts(item.get("sources"))
        ],
        whole_turn=True,
        original=_without_bytes(item),
    )


def _attachment(entry: Json) -> Attachment:
    name, data = _as_text(entry.get("name")), entry.get("data")
    file = embedded_file(name, data) if isinstance(data, str) else None
    return Attachment(
        name, _as_text(entry.get("mediaType")), as_size(entry.get("size")) or 0, file.ref if file else None
    )


def _without_bytes(item: Json) -> Json:
    entries = item.get("attachments")
    if not isinstance(entries, list):
        return item
    return item | {
        "attachments": [
            {key: entry[key] for key in entry if key != "data"} if isinstance(entry, dict) else entry
            for entry in entries
        ]
    }


def _as_text(value: object) -> str:
    """The widget restores its history unchecked, and prints whatever a field holds."""
    if value is None or isinstance(value, str):
        return value or ""
    return json.dumps(value, ensure_ascii=False, sort_keys=True)


def _is_signed(conversation: Conversation) -> bool:
    originals = (message.original for message in conversation.messages.values() if message.original)
    attachments = (entry for original in originals for entry in as_dicts(original.get("attachments")))
    return any(entry.get("key") or entry.get("url") for entry in attachments)


READER = Reader("claudius", _recognises, _read, as_one_conversation, takes_any_list=True, signed=_is_signed)
