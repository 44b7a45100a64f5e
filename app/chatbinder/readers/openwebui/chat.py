"""A chat's history tree, with or without the record that wraps it."""

from chatbinder.model import Attachment, Conversation, Image, Message, Notice, Part, Thinking
from chatbinder.readers.openwebui.answers import answer_parts, cited_sources
from chatbinder.readers.openwebui.qwen import phase_parts, search_results
from chatbinder.readers.reader import Json, Origin, Reader
from chatbinder.readers.shared.assemble import assemble
from chatbinder.readers.shared.chat_api import content_parts, content_text
from chatbinder.readers.shared.fields import as_dict, as_dicts, as_list, as_size, as_str, dig
from chatbinder.readers.shared.files import picture_at, type_from_name
from chatbinder.readers.shared.parts import answered, cut_off_part, error_part, thinking_parts
from chatbinder.readers.shared.sources import distinct
from chatbinder.readers.shared.stretches import paragraphs
from chatbinder.readers.shared.times import parse_time
from chatbinder.readers.shared.tool_calls import Calls
from chatbinder.readers.shared.tree import chain, grow

_QWEN_KEYS = {"content_list", "chat_type", "feature_config"}


def _recognises(value: Json) -> bool:
    chat = as_dict(value.get("chat")) or value
    history = as_dict(chat.get("history"))
    items = [*as_dict(history.get("messages")).values(), *as_list(chat.get("messages"))]
    return (
        "currentId" in history
        or any("childrenIds" in item for item in as_dicts(items))
        or (chat is not value and "messages" in chat and "title" in value)
    )


def _read(record: Json, origin: Origin) -> Conversation:
    chat = as_dict(record.get("chat")) or record
    history = _history(chat)
    # Without the tree, the ordered copy of the shown branch is all there is.
    items = history or [(as_str(item.get("id")), item) for item in as_dicts(chat.get("messages"))]
    is_qwen = "chat_type" in record or any(_QWEN_KEYS & item.keys() for _, item in items)
    notices: list[Notice] = []
    messages = [_message(id_, item, is_qwen, notices) for id_, item in items]
    current = as_str(dig(chat, "history", "currentId") or record.get("currentId"))
    system = [dig(chat, "params", "system") or chat.get("system")]
    system += [item.get("content") for _, item in items if item.get("role") == "system"]
    id_ = as_str(record.get("id") or chat.get("id"))
    return assemble(
        "qwen" if is_qwen else "open-webui",
        id_,
        as_str(record.get("title") or chat.get("title")) or None,
        grow(messages, current) if history else chain(messages),
        created=parse_time(record.get("created_at")) or parse_time(chat.get("timestamp")),
        updated=parse_time(record.get("updated_at")),
        url=f"https://chat.qwen.ai/c/{id_}" if is_qwen and id_ else "",
        project=as_str(record.get("folder_id")),
        starred=record.get("pinned") is True,
        instructions=paragraphs(map(content_text, system)),
        notices=notices,
    )


def _history(chat: Json) -> list[tuple[str, Json]]:
    """The map's entries. Siblings often share a second, so their parent's list of them breaks ties."""
    entries = {id_: as_dict(item) for id_, item in as_dict(dig(chat, "history", "messages")).items()}
    places = {
        as_str(child): place
        for id_ in sorted(entries)
        for place, child in enumerate(as_list(entries[id_].get("childrenIds")))
    }
    return sorted(entries.items(), key=lambda entry: (places.get(entry[0], 0), entry[0]))


def _message(id_: str, item: Json, is_qwen: bool, notices: list[Notice]) -> Message:
    parent, time = as_str(item.get("parentId")) or None, parse_time(item.get("timestamp"))
    message = Message(id_, "user", [], parent, time)
    files = [_file(entry, is_qwen) for entry in as_dicts(item.get("files"))]
    if item.get("role") == "user":
        message.parts = content_parts(item.get("content"), Calls()) + files
    elif item and item.get("role") != "system":
        sources = search_results(item) if is_qwen else cited_sources(item)
        parts = (phase_parts(item, sources, notices) or answer_parts(item, sources)) + files
        if not any(isinstance(part, Thinking) for part in parts):
            parts = thinking_parts(item.get("reasoning_content")) + parts
        if item.get("error"):
            parts.append(error_part(item["error"]))
        elif parts and (item.get("done") is False or item.get("is_stop") is True):
            parts.append(cut_off_part())
        message.role, message.parts, message.sources = "assistant", answered(parts), distinct(sources)
        message.model = as_str(item.get("model") or item.get("modelName"))
    return message


def _file(entry: Json, is_qwen: bool) -> Part:
    name = as_str(entry.get("name") or dig(entry, "file", "filename"))
    media_type = as_str(
        entry.get("file_type") or entry.get("content_type") or dig(entry, "file", "meta", "content_type")
    )
    if entry.get("type") == "image" or media_type.startswith("image/"):
        # Qwen's addresses lead into the person's own storage.
        return Image(name) if is_qwen else picture_at(entry.get("url"), name)
    text = as_str(dig(entry, "file", "data", "content"))
    return Attachment(name, media_type or type_from_name(name), as_size(entry.get("size")), text=text)


READER = Reader("open-webui", _recognises, _read, wrapper="data")
