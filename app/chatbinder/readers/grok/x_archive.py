"""Grok inside an X archive: one flat list of messages, with no titles and no sources."""

from collections import defaultdict
from collections.abc import Iterator

from chatbinder.files import FileIndex
from chatbinder.intake.layout import Places
from chatbinder.model import Attachment, Conversation, Image, Message, Notice, Role
from chatbinder.readers.grok.account import post_sources
from chatbinder.readers.grok.answers import answer_parts
from chatbinder.readers.reader import Json, Origin, Reader
from chatbinder.readers.shared.assemble import assemble
from chatbinder.readers.shared.citations import Piece
from chatbinder.readers.shared.fields import as_dict, as_dicts, as_str, dig
from chatbinder.readers.shared.files import file_part, file_with_id
from chatbinder.readers.shared.ids import id_from
from chatbinder.readers.shared.ordering import linked_or_timed
from chatbinder.readers.shared.parts import text_parts
from chatbinder.readers.shared.times import parse_time
from chatbinder.readers.shared.tree import chain


def _group(values: Iterator[Json], _origin: Origin) -> Iterator[Json]:
    chats = defaultdict(list)
    for value in values:
        if item := as_dict(value.get("grokChatItem")):
            chats[as_str(item.get("chatId"))].append(item)
    for id_, items in chats.items():
        yield {"id": id_, "items": items}


def _read(record: Json, origin: Origin) -> Conversation:
    id_ = as_str(record.get("id"))
    ordered, notices = linked_or_timed([(_bare_node(item), item) for item in as_dicts(record.get("items"))])

    def no_card(attributes: dict[str, str]) -> list[Piece]:
        if "image" in attributes.get("type", ""):
            return [Image("image")]
        notices.append(Notice("no_sources"))
        return []

    for node, item in ordered:
        text = as_str(item.get("message"))
        node.parts = text_parts(text) if node.role == "user" else answer_parts(node, text, no_card)
        node.parts += [_media(origin.index, entry) for entry in as_dicts(item.get("attachments"))]
        node.sources += post_sources(item.get("postIds"))
    url = f"https://x.com/i/grok?conversation={id_}" if id_ else ""
    return assemble("grok-x", id_, None, chain(node for node, _ in ordered), url=url, notices=notices)


def _bare_node(item: Json) -> Message:
    sender = as_str(dig(item, "sender", "name") or item.get("sender"))
    role: Role = "user" if sender.strip().lower() == "user" else "assistant"
    time = parse_time(item.get("createdAt"))
    return Message(id_from(time, role + as_str(item.get("message"))), role, [], time=time)


def _media(index: FileIndex, entry: Json) -> Image | Attachment:
    """The file is named from the id, and may have another ending than the one that was uploaded."""
    file = file_with_id(index, as_str(entry.get("mediaId")))
    name = as_str(entry.get("fileName")) or "file"
    return file_part(name, file, as_str(entry.get("mimeType")))


X_ARCHIVE = Reader(
    "grok-x",
    lambda value: "grokChatItem" in value,
    _read,
    group=_group,
    places=Places(uploads="grok_chat_media/"),
)
