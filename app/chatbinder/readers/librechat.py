"""LibreChat: one conversation per file, as JSON (a path, a flat tree or a nested one) or as CSV."""

import re
from collections.abc import Iterator

from chatbinder.intake.json_replies import Replies
from chatbinder.model import Conversation, Image, Message, Notice, Part, Source
from chatbinder.patterns import regex
from chatbinder.readers.reader import Json, Origin, Reader
from chatbinder.readers.shared.assemble import assemble
from chatbinder.readers.shared.chat_api import content_parts, content_text
from chatbinder.readers.shared.citations import Piece, looked_up, stitch_prose
from chatbinder.readers.shared.fields import as_dict, as_dicts, as_list, as_size, as_str, dig, embedded_json
from chatbinder.readers.shared.files import file_part
from chatbinder.readers.shared.parts import answered, cut_off_part, error_part, text_parts
from chatbinder.readers.shared.sources import source_of
from chatbinder.readers.shared.splitting import Words, split_thought
from chatbinder.readers.shared.times import parse_time
from chatbinder.readers.shared.tool_calls import Calls
from chatbinder.readers.shared.tree import grow

_ROOT = "00000000-0000-0000-0000-000000000000"
# Models write the marks as characters or spell them out. Those other than U+E202 only group and highlight.
_MARKER = regex(r"(?:\ue200|\\ue200)?(?:\ue202|\\ue202)(turn\d+[a-z]+\d+)|[\ue200-\ue206]|\\ue20[0-6]")
_RESULT_LISTS = {
    "search": "organic",
    "news": "topStories",
    "image": "images",
    "video": "videos",
    "ref": "references",
}
_CSV_COLUMNS = ("sender", "text", "messageId", "parentMessageId", "createdAt")
_CSV_FLAGS = ("isCreatedByUser", "error", "unfinished")
# A spreadsheet saves "true" in its own language.
_TRUE = ("true", "1", "wahr", "vrai", "verdadero", "verdadeiro", "vero", "waar", "doğru", "истина")


def _recognises(value: Json) -> bool:
    is_marked = "conversationId" in value and "exportAt" in value
    return is_marked or any("isCreatedByUser" in item for item in _top_level(value))


def _top_level(record: Json) -> list[Json]:
    listed = record.get("messagesTree") or record.get("messages")
    return [listed] if isinstance(listed, dict) else as_dicts(listed)


def _read(record: Json, origin: Origin) -> Conversation:
    model = as_str(dig(record, "options", "model"))
    notices: list[Notice] = []
    items = list(_flattened(_top_level(record)))
    ids = {id_ for id_, _, _ in items}
    messages = []
    for id_, before, item in items:
        message = _message(id_, item, model, notices)
        stated = item.get("parentMessageId", "")
        if stated not in (None, _ROOT):
            message.parent = as_str(stated) if as_str(stated) in ids else before
        messages.append(message)
    return assemble(
        "librechat",
        as_str(record.get("conversationId")),
        as_str(record.get("title")) or None,
        grow(messages),
        instructions=as_str(dig(record, "options", "promptPrefix")),
        notices=notices,
    )


def _flattened(top: list[Json]) -> Iterator[tuple[str, str | None, Json]]:
    """Each message's id, the id of the message that holds or precedes it, and the message."""
    stack: list[tuple[str | None, Json]] = [(None, item) for item in reversed(top)]
    last = None
    position = 0
    while stack:
        holder, item = stack.pop()
        position += 1
        id_ = as_str(item.get("messageId")) or f"#{position}"
        yield id_, holder or last, item
        last = id_
        stack += [(id_, child) for child in reversed(as_dicts(item.get("children")))]


def _message(id_: str, item: Json, model: str, notices: list[Notice]) -> Message:
    time = parse_time(item.get("createdAt"))
    if time is None and item.get("createdAt"):
        notices.append(Notice("unread_time"))
    uploads = as_dicts(item.get("files")) + as_dicts(item.get("attachments"))
    files = [_file(entry) for entry in uploads if entry.get("filename")]
    by_user = item.get("isCreatedByUser")
    if by_user is True or (by_user is not False and as_str(item.get("sender")).lower() == "user"):
        return Message(id_, "user", _content(item, text_parts) + files, time=time)

    pages = _search_results(item)
    listed: list[Source] = []

    def resolve(marker: re.Match[str]) -> list[Piece]:
        return looked_up(pages.get(marker[1]), notices) if marker[1] else [""]

    def words(text: str) -> list[Part]:
        return split_thought(text, lambda prose: stitch_prose(prose, _MARKER, resolve, listed))

    if item.get("error") is True and not item.get("content"):
        parts: list[Part] = [error_part(_error_words(as_str(item.get("text"))))]
    else:
        parts = _content(item, words) + files
        is_cut = item.get("unfinished") is True or item.get("finish_reason") in ("incomplete", "length")
        if parts and is_cut:
            parts.append(cut_off_part())
    return Message(id_, "assistant", answered(parts), None, time, as_str(item.get("model")) or model, listed)


def _error_words(text: str) -> str:
    """Some failures are stored as JSON, for the page to turn into a sentence."""
    details = as_dict(embedded_json(text))
    return as_str(details.get("message") or details.get("type")) if details else text


def _content(item: Json, words: Words) -> list[Part]:
    calls = Calls()
    parts: list[Part] = []
    for block in as_list(item.get("content")):
        match dig(block, "type"):
            case "error":
                parts.append(error_part(block.get("error") or content_text({**block, "type": "text"})))
            case "image_file":
                parts.append(Image(as_str(dig(block, "image_file", "filename"))))
            case "agent_update":
                pass
            case _:
                parts += content_parts([block], calls, words)
    return parts or words(as_str(item.get("text")))


def _file(entry: Json) -> Part:
    media_type = as_str(entry.get("type"))
    size = as_size(entry.get("bytes", entry.get("size")))
    return file_part(as_str(entry.get("filename")), None, media_type if "/" in media_type else "", size)


def _search_results(item: Json) -> dict[str, Source]:
    """The pages of a message's searches, by the names that its markers use, such as "turn0search2"."""
    searches = [as_dict(entry.get("web_search")) for entry in as_dicts(item.get("attachments"))]
    return {
        f"turn{as_str(search.get('turn')) or 0}{kind}{index}": source_of(result)
        for search in searches
        for kind, key in _RESULT_LISTS.items()
        for index, result in enumerate(as_dicts(search.get(key)))
    }


def _group_rows(rows: Iterator[Json], origin: Origin) -> Iterator[Json]:
    """The CSV's rows as the JSON export would hold them."""
    messages = []
    for row in rows:
        message: Json = {name: row.get(name.lower()) or None for name in _CSV_COLUMNS}
        for name in _CSV_FLAGS:
            message[name] = as_str(row.get(name.lower())).strip().lower() in _TRUE
        if any(message.values()):
            messages.append(message)
    yield {"messages": messages}


READERS = (
    Reader("librechat", _recognises, _read, replies=Replies(b"children", b"parentMessageId")),
    Reader(
        "librechat-csv",
        lambda row: {"iscreatedbyuser", "text"} <= row.keys(),
        _read,
        _group_rows,
        syntax="csv",
    ),
)
