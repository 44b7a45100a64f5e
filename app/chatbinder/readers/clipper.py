"""`ai-chat-extractor/conversation@2`: AI Chat Clipper's JSON, and our own `json` output."""

import re
from functools import partial
from urllib.parse import unquote

from chatbinder.files import File, FileIndex
from chatbinder.markup.prose import fenced, finditer_prose
from chatbinder.model import Conversation, Image, Message, Part, Text, Thinking
from chatbinder.patterns import regex
from chatbinder.readers.reader import Json, Origin, Reader
from chatbinder.readers.shared.assemble import assemble
from chatbinder.readers.shared.fields import as_dicts, as_list, as_str
from chatbinder.readers.shared.files import base_name, picture_at
from chatbinder.readers.shared.markdown import unescaped, unquoted
from chatbinder.readers.shared.parts import text_parts, thinking_parts, unknown_part
from chatbinder.readers.shared.splitting import blocks_outside_code, split_at
from chatbinder.readers.shared.tree import chain

_THINKING = regex(r"^> \*\*Thinking\*\*(.*(?:\n>.*)*)", re.MULTILINE)
# A paragraph that is one picture, as our own output links those that it saves beside the file.
_SAVED_PICTURE = regex(r"(?:\A|(?<=\n\n))!\[((?:\\.|[^\\\]\n])*)\]\((assets/[^\s()]+)\)(?=\n\n|\Z)")


def _recognises(value: Json) -> bool:
    return as_str(value.get("schema")).startswith("ai-chat-extractor/conversation@")


def read(record: Json, origin: Origin) -> Conversation:
    items = enumerate(as_dicts(record.get("messages")), 1)
    tree = chain(_message(f"msg-{number}", item, origin) for number, item in items)
    site, title, url = (as_str(record.get(key)) for key in ("site", "title", "url"))
    # `exported_at` is when the file was saved, which says nothing of when the conversation took place.
    conversation = assemble(site, "", title, tree, url=url)
    conversation.secondhand = True
    return conversation


def _message(id_: str, item: Json, origin: Origin) -> Message:
    content = as_str(item.get("content"))
    words = partial(_with_pictures, origin=origin)
    is_user = as_str(item.get("role")).lower() in ("user", "human")
    if not content:
        parts = [part for segment in as_dicts(item.get("contents")) for part in _segment_parts(segment)]
    elif is_user:
        parts = words(content)
    else:
        quotes = blocks_outside_code(_THINKING, content)
        parts = split_at(content, quotes, _reasoning, words)
    return Message(id_, "user" if is_user else "assistant", parts, whole_turn=True)


def _reasoning(quote: re.Match[str]) -> list[Part] | None:
    text = unquoted(quote[1].lstrip(" \r")).strip("\n")
    line_before = quote.string.rfind("\n", 0, max(quote.start() - 1, 0)) + 1
    is_inside_a_quote = quote.start() and quote.string.startswith(">", line_before)
    return [Thinking(text)] if text.strip() and not is_inside_a_quote else None


def _with_pictures(text: str, origin: Origin) -> list[Part]:
    def lift(link: re.Match[str]) -> list[Part] | None:
        name = base_name(unquote(link[2]))
        file = _saved_file(origin.index, name, origin.path)
        return [Image(name, unescaped(link[1]), file.ref)] if file else None

    return split_at(text, finditer_prose(_SAVED_PICTURE, text), lift)


def _saved_file(index: FileIndex, name: str, path: str) -> File | None:
    """Of several files with this name, the one in the assets folder beside `path`."""
    candidates = index.named(name)
    folder = path.removesuffix(base_name(path)) + "assets/"
    return min(candidates, key=lambda file: not file.path.startswith(folder), default=None)


def _segment_parts(segment: Json) -> list[Part]:
    """Only for a message that has lost its `content`: the segments are a rougher copy of it."""
    text = as_str(segment.get("text"))
    match segment.get("type"):
        case "text":
            return text_parts(text)
        case "thinking":
            return thinking_parts(text)
        case "code":
            return [Text(fenced(text, as_str(segment.get("language"))))]
        case "image":
            return [picture_at(segment.get("url"), alt=as_str(segment.get("alt")))]
        case "table":
            headers = as_list(segment.get("headers"))
            rows = [headers, ["---"] * len(headers), *map(as_list, as_list(segment.get("rows")))]
            cells = ([as_str(cell).replace("|", r"\|") for cell in row] for row in rows)
            return [Text("\n".join(f"| {' | '.join(row)} |" for row in cells))]
    return [unknown_part(segment.get("type"))]


READER = Reader("clipper", _recognises, read)
