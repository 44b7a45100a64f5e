"""The conversation that a ChatGPT share page embeds. The same scripts hold tokens, which are never read."""

from collections.abc import Iterator
from typing import Any

from chatbinder import limits
from chatbinder.files import FileIndex
from chatbinder.model import Conversation, Message
from chatbinder.patterns import regex
from chatbinder.readers import chatgpt
from chatbinder.readers.reader import Json, Origin
from chatbinder.readers.shared.assemble import assemble
from chatbinder.readers.shared.fields import as_dict, as_dicts, as_list, as_str, dig, embedded_json
from chatbinder.readers.shared.parts import text_parts
from chatbinder.readers.shared.tree import chain
from chatbinder.readers.texts.debris import cited

_ENQUEUED = regex(r'streamController\.enqueue\((?="\[)')
_REMIX = regex(r"__remixContext\s*=\s*")
# What a table may unfold to, in values, for each character of it. Real ones stay under one.
_UNFOLDING = 4


def shared_conversation(scripts: list[str]) -> Conversation | None:
    for data in _data(scripts):
        routes = as_dict(data.get("loaderData") or dig(data, "state", "loaderData"))
        for holder in (dig(data, "props", "pageProps"), *routes.values()):
            record = as_dict(dig(holder, "serverResponse", "data")) or _post(holder)
            if (conversation := _exported(record)).messages:
                return conversation
        if (conversation := _listed(as_dict(data.get("conversation")))).messages:
            return conversation
    return None


def _data(scripts: list[str]) -> Iterator[Json]:
    for script in scripts:
        if found := _ENQUEUED.search(script):
            text = as_str(embedded_json(script[found.end() :]))
            yield as_dict(_unfolded(as_list(embedded_json(text)), _UNFOLDING * len(text)))
        elif '"serverResponse"' in script or '"messages"' in script:
            found = _REMIX.search(script)
            yield as_dict(embedded_json(script[found.end() if found else 0 :]))


def _unfolded(table: list[Any], budget: int) -> Any:
    """Item 0 of a turbo-stream, in which keys ("_3"), values and members are indexes into the table."""

    def item(index: object) -> Any:
        return table[index] if isinstance(index, int) and 0 <= index < len(table) else None

    top: list[Any] = [None]
    pending: list[tuple[Any, Any, Any, int]] = [(top, 0, item(0), 0)]
    while pending:
        holder, key, value, depth = pending.pop()
        budget -= 1 + (len(value) // 16 if isinstance(value, str) else 0)
        if budget < 0 or depth > limits.JSON_DEPTH:
            return None
        if isinstance(value, dict):
            names = [as_str(item(int(name[1:10]) if name[1:10].isdecimal() else None)) for name in value]
            holder[key] = dict.fromkeys(names)
            members = zip(names, value.values(), strict=True)
            pending += [(holder[key], name, item(at), depth + 1) for name, at in members]
            budget -= len(value)
        elif not isinstance(value, list):
            holder[key] = value
        # A list that starts with a letter is a promise, a date or the like.
        elif not (value and isinstance(value[0], str)):
            holder[key] = [None] * len(value)
            pending += [(holder[key], place, item(at), depth + 1) for place, at in enumerate(value)]
            budget -= len(value)
    return top[0]


def _post(route: object) -> Json:
    """A page that shares one answer."""
    post = as_dict(dig(route, "postWithProfile", "post"))
    holders = [post, *as_dicts(post.get("attachments"))]
    nodes = [{"message": message} for holder in holders for message in as_dicts(holder.get("messages"))]
    return {"title": post.get("text"), "linear_conversation": nodes}


def _exported(record: Json) -> Conversation:
    """The record is as in an export, but its own id is that of the link."""
    if not record.get("mapping"):
        mapping: Json = {}
        last = None
        for number, node in enumerate(as_dicts(record.get("linear_conversation"))):
            key = as_str(node.get("id") or dig(node, "message", "id")) or f"page-{number}"
            mapping[key], last = node | {"id": key, "parent": last, "children": []}, key
        record = record | {"mapping": mapping, "current_node": last}
    conversation = chatgpt.READER.read(record, Origin("", FileIndex()))
    conversation.id = as_str(record.get("backing_conversation_id")) or conversation.id
    conversation.url = ""
    return conversation


def _listed(record: Json) -> Conversation:
    messages = []
    for item in as_dicts(record.get("messages")):
        id_, text = as_str(item.get("id")), as_str(item.get("content") or dig(item, "source", "markdown"))
        if item.get("role") == "user":
            messages.append(Message(id_, "user", text_parts(text)))
        elif item.get("role") == "assistant":
            message = Message(id_, "assistant", [])
            message.parts = cited(text, message.sources, any_link=True)
            messages.append(message)
    return assemble("chatgpt", "", as_str(record.get("title")) or None, chain(messages))
