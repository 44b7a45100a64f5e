"""Memories, custom instructions, and the canvases in textdocs/. No real file of the two formats was seen."""

from collections.abc import Iterator
from functools import lru_cache

from chatbinder.files import File
from chatbinder.model import Artifact, Conversation, Text
from chatbinder.readers.reader import Json, Origin
from chatbinder.readers.shared.fields import as_dict, as_shown, as_str, embedded_json
from chatbinder.readers.shared.ids import id_from
from chatbinder.readers.shared.patches import language_of
from chatbinder.readers.shared.private import document, private_part
from chatbinder.readers.shared.times import parse_time

_BOOKKEEPING = ("id", "_at", "time", "timestamp", "type", "status")


def met_in(chat: Conversation, memories: str) -> Iterator[Conversation]:
    """What the app handed to the model at the start of a chat, as it stood then."""
    if text := chat.instructions:
        yield _as_of(chat, "instructions", _id_of(text), "Custom instructions", text)
    if memories:
        yield _as_of(chat, "memory", "saved", "Saved memories", memories)


def _as_of(chat: Conversation, kind: str, id_: str, title: str, text: str) -> Conversation:
    return private_part("chatgpt", kind, id_, title, [Text(text)], created=chat.created, keeps_versions=False)


@lru_cache(maxsize=16)
def _id_of(text: str) -> str:
    return id_from(None, text).removeprefix("0-")


def record_in(file: File) -> Json | None:
    """The record of a file that is known by its place alone."""
    text = file.text()
    value = embedded_json(text) if file.name.lower().endswith(".json") else None
    if file.name.lower() == "conversation_summaries.json":
        sentences = [text] if value is None else list(_sentences(value))
        return {"memories": "\n\n".join(sentences)} if "".join(sentences).strip() else None
    if value is None:
        return {"id": file.name, "title": file.name, "content": text} if text.strip() else None
    return {"id": file.name, **as_dict(value), "whole": value} if value else None


def read(record: Json, origin: Origin) -> Conversation:
    if "memories" in record and "id" not in record:
        return private_part("chatgpt", "memory", "", "Memories", [Text(record["memories"])])
    title = as_str(record.get("title") or record.get("name")).strip() or "Canvas"
    text = as_str(record.get("content") or record.get("text"))
    kind = as_str(record.get("textdoc_type") or record.get("type"))
    if not text:
        canvas = Artifact(title, as_shown(record.get("whole", record)), "json")
    else:
        canvas = Artifact(title, text, language_of(kind)) if kind else document(title, text)
    return private_part(
        "chatgpt",
        "canvas",
        as_str(record.get("textdoc_id") or record.get("id")) or _id_of(canvas.text),
        title,
        [canvas],
        created=parse_time(record.get("created_at") or record.get("create_time")),
        updated=parse_time(record.get("updated_at") or record.get("update_time")),
    )


def _sentences(value: object) -> Iterator[str]:
    """Every text but ids and times, since the keys are not known."""
    if isinstance(value, dict):
        value = [each for key, each in value.items() if not key.lower().endswith(_BOOKKEEPING)]
    if isinstance(value, list):
        for each in value:
            yield from _sentences(each)
    elif isinstance(value, str) and value.strip():
        yield value.strip()
