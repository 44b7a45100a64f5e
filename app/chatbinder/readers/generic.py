"""Plain message lists, in OpenAI's style or ShareGPT's. They are conventions, so no platform is named."""

import re
from collections import deque

from chatbinder.files import FileIndex
from chatbinder.markup.prose import finditer_prose
from chatbinder.model import Conversation, Image, Message, Part, ToolCall
from chatbinder.patterns import regex
from chatbinder.readers.reader import Json, Origin, Reader, as_one_conversation
from chatbinder.readers.shared.assemble import assemble
from chatbinder.readers.shared.chat_api import content_parts, content_text, described_call, step_parts
from chatbinder.readers.shared.fields import as_dicts, as_list, as_str, dig, embedded_json
from chatbinder.readers.shared.files import base_name, file_at, file_part, picture_at
from chatbinder.readers.shared.parts import text_parts, thinking_parts, unknown_part
from chatbinder.readers.shared.splitting import split_at, split_thought
from chatbinder.readers.shared.stretches import paragraphs
from chatbinder.readers.shared.times import parse_time
from chatbinder.readers.shared.tool_calls import Calls
from chatbinder.readers.shared.tree import chain

_SPEAKERS = {
    **dict.fromkeys(("user", "human"), "user"),
    **dict.fromkeys(("assistant", "model", "gpt", "chatgpt", "bing", "bard", "ai", "bot"), "assistant"),
    **dict.fromkeys(("system", "developer"), "system"),
    **dict.fromkeys(("function_call", "tool_call"), "call"),
    **dict.fromkeys(("tool", "function", "observation"), "result"),
}
_LISTS = ("messages", "conversations", "conversation")
_CONTENT_KEYS = ("content", "value", "parts", "text")
_TIME_KEYS = ("timestamp", "createdAt", "created_at")
_MEDIA = ("image", "video", "audio")
_PLACEHOLDER = regex(f"<({'|'.join(_MEDIA)})>")
# An answer that is merely about HTML does not begin as the chat page's own markup does.
_SCRAPED_HTML = regex(r'<div class="[^"]*\b(?:markdown|prose)\b|(?:<div>)?<p>')


def _speaker(item: Json) -> str | None:
    return _SPEAKERS.get(as_str(item.get("role") or item.get("from")).lower())


def _is_message(value: Json) -> bool:
    has_content = isinstance(_first(value, _CONTENT_KEYS), str | list) or "tool_calls" in value
    return has_content and bool(_speaker(value))


def _items(record: Json) -> list[Json]:
    return next(filter(None, (as_dicts(record.get(key)) for key in _LISTS)), [])


def _read(record: Json, origin: Origin) -> Conversation:
    system = [record.get("system")]
    calls = Calls()
    media = {kind: deque(as_list(record.get(f"{kind}s"))) for kind in _MEDIA}
    messages: list[Message] = []
    for item in _items(record):
        message = Message("", "assistant", [], time=parse_time(_first(item, _TIME_KEYS)))
        if _speaker(item) == "system":
            system.append(_first(item, _CONTENT_KEYS))
        elif _speaker(item) == "user":
            parts = _prompt(item, calls, media, origin.index)
            # Anthropic's API has the person send tool results; one with no call is still not theirs.
            messages.append(Message("", "assistant", [part for part in parts if isinstance(part, ToolCall)]))
            message.role, message.parts = "user", [part for part in parts if not isinstance(part, ToolCall)]
        else:
            message.parts = _answer(item, calls)
            message.model = as_str(item.get("model") or record.get("model"))
        messages.append(message)
    # Files that no placeholder asked for went with the first prompt.
    if opener := next((message for message in messages if message.role == "user"), None):
        opener.parts += [_medium(kind, path, origin.index) for kind in _MEDIA for path in media[kind]]
    title, instructions = as_str(record.get("title")) or None, paragraphs(map(content_text, system))
    # No id: data sets count theirs from zero, so those of two files would be taken for copies.
    return assemble("", "", title, chain(messages), instructions=instructions)


def _first(item: Json, keys: tuple[str, ...]) -> object:
    return next((item[key] for key in keys if item.get(key) is not None), None)


def _prompt(item: Json, calls: Calls, media: dict[str, deque[object]], index: FileIndex) -> list[Part]:
    def lift(placeholder: re.Match[str]) -> list[Part] | None:
        waiting = media[placeholder[1]]
        return [_medium(placeholder[1], waiting.popleft(), index)] if waiting else None

    parts = content_parts(
        _first(item, _CONTENT_KEYS),
        calls,
        lambda text: split_at(text, finditer_prose(_PLACEHOLDER, text), lift),
    )
    calls.new_prompt()
    return parts


def _medium(kind: str, entry: object, index: FileIndex) -> Part:
    path = as_str(dig(entry, "path") or entry)
    if path.startswith(("data:", "http:", "https:")):
        return picture_at(path)
    file = file_at(index, path)
    return Image(base_name(path)) if kind == "image" and not file else file_part(base_name(path), file)


def _answer(item: Json, calls: Calls) -> list[Part]:
    content = _first(item, _CONTENT_KEYS)
    if _speaker(item) == "result":
        return calls.finish(item.get("tool_call_id"), content_text(content), name=item.get("name"))
    if _speaker(item) == "call":
        several: list[object] = as_list(embedded_json(content))
        return [calls.start(None, described_call(call)) for call in several or [content]]
    if "type" in item and (steps := step_parts(item, calls)) is not None:
        return steps
    parts = thinking_parts(item.get("reasoning_content") or item.get("reasoning"))
    parts += content_parts(content, calls, _scraped if "from" in item else split_thought)
    parts += text_parts(item.get("refusal"))
    requests = as_dicts(item.get("tool_calls")) or as_dicts([item.get("function_call")])
    parts += [calls.start(request.get("id"), described_call(request)) for request in requests]
    return parts if parts or _speaker(item) else [unknown_part(item.get("type") or item.get("role"))]


def _scraped(text: str) -> list[Part]:
    if _SCRAPED_HTML.match(text) and text.rstrip().endswith(">"):
        from chatbinder.readers.shared.from_html import to_markdown

        return text_parts(to_markdown(text))
    return split_thought(text)


READERS = (
    Reader("generic", lambda value: any(map(_is_message, _items(value))), _read, takes_any_list=True),
    Reader("generic-messages", _is_message, _read, as_one_conversation, takes_any_list=True),
)
