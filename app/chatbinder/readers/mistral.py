"""Mistral Le Chat: one file per conversation, holding its messages in no order."""

from collections import defaultdict, deque
from collections.abc import Iterator
from itertools import groupby

from chatbinder.files import File, name_key
from chatbinder.intake.layout import Places
from chatbinder.model import Artifact, Citation, Conversation, Gap, Image, Message, Notice, Part, Source, Text
from chatbinder.readers.reader import Json, Origin, Reader
from chatbinder.readers.shared.addresses import without_signed
from chatbinder.readers.shared.assemble import assemble
from chatbinder.readers.shared.fields import (
    as_dict,
    as_dicts,
    as_list,
    as_shown,
    as_size,
    as_str,
    dig,
    embedded_json,
)
from chatbinder.readers.shared.files import file_part
from chatbinder.readers.shared.ordering import messages_by_time
from chatbinder.readers.shared.parts import answered, text_parts, thinking_parts, unknown_part
from chatbinder.readers.shared.sources import source_of
from chatbinder.readers.shared.splitting import split_pictures
from chatbinder.readers.shared.times import parse_time
from chatbinder.readers.shared.tool_calls import tool_call
from chatbinder.readers.shared.tree import chain

# A canvas of any other type is a Markdown document, slides included.
_CANVAS_LANGUAGES = {
    "code": "",
    "html": "html",
    "text/html": "html",
    "svg": "xml",
    "image/svg+xml": "xml",
    "mermaid": "mermaid",
    "react": "jsx",
}


def _recognises(value: Json) -> bool:
    return "role" in value and ("chatId" in value or "contentChunks" in value)


def _group(values: Iterator[Json], origin: Origin) -> Iterator[Json]:
    chats: defaultdict[str, list[Json]] = defaultdict(list)
    for value in values:
        chats[as_str(value.get("chatId"))].append(value)
    if "" in chats and len(chats) > 1:
        strays = chats.pop("")
        next(iter(chats.values())).extend(strays)
    for id_, messages in chats.items():
        yield {"id": id_, "messages": messages}


def _read(record: Json, origin: Origin) -> Conversation:
    id_ = as_str(record.get("id"))
    uploads = {name_key(file.name): file for file in origin.index.under(f"chat-{id_}-files")}
    notices: list[Notice] = []
    messages = [_message(item, uploads, notices) for item in _latest(as_dicts(record.get("messages")))]
    url = id_ and f"https://chat.mistral.ai/chat/{id_}"
    return assemble("mistral", id_, None, chain(messages_by_time(messages)), url=url, notices=notices)


def _latest(items: list[Json]) -> list[Json]:
    """The highest version of each message."""
    kept: dict[str | int, Json] = {}
    for position, item in enumerate(items):
        key = as_str(item.get("id")) or position
        if key not in kept or (as_size(item.get("version")) or 0) >= (as_size(kept[key].get("version")) or 0):
            kept[key] = item
    return list(kept.values())


def _message(item: Json, uploads: dict[str, File], notices: list[Notice]) -> Message:
    is_user = item.get("role") == "user"
    canvases = deque(map(_canvas, as_dicts(item.get("canvas"))))
    parts = _chunk_parts(as_dicts(item.get("contentChunks")), canvases, notices)
    if not any(isinstance(part, Text | Image | Artifact) for part in parts):
        content = as_str(item.get("content"))
        parts += text_parts(content) if is_user else split_pictures(content)
    parts += canvases
    for entry in as_dicts(item.get("files")):
        name = as_str(entry.get("name"))
        file = uploads.get(name_key(name))
        parts.append(Image(name) if entry.get("type") == "image" and not file else file_part(name, file))
    return Message(
        as_str(item.get("id")),
        "user" if is_user else "assistant",
        parts if is_user else answered(parts),
        time=parse_time(item.get("createdAt")),
    )


def _chunk_parts(chunks: list[Json], canvases: deque[Artifact], notices: list[Notice]) -> list[Part]:
    """Takes from `canvases` those whose place a chunk marks."""
    pages = _pages(chunks)
    parts: list[Part] = []
    for kind, run in groupby(chunks, _kind):
        if kind == "text":
            parts += _cited_text(run, pages, notices)
        elif kind == "reasoning":
            parts += thinking_parts("".join(as_str(chunk.get("text")) for chunk in run))
        elif kind == "canva":
            parts += [canvases.popleft() for _ in run if canvases]
        else:
            parts += [part for chunk in run for part in (_other_chunk(chunk), *text_parts(chunk.get("text")))]
    return parts


def _kind(chunk: Json) -> str:
    kind = as_str(chunk.get("type"))
    if kind not in ("text", "reference"):
        return kind
    return "reasoning" if dig(chunk, "_context", "type") == "reasoning" else "text"


def _cited_text(run: Iterator[Json], pages: dict[str, Source], notices: list[Notice]) -> list[Part]:
    """A reference splits a sentence in two chunks, so they are joined with nothing between."""
    pieces: list[str] = []
    citations: list[Citation] = []
    length = 0
    for chunk in run:
        pieces.append(as_str(chunk.get("text")))
        length += len(pieces[-1])
        for reference in map(as_str, as_list(chunk.get("referenceIds"))):
            if reference in pages:
                citations.append(Citation(length, pages[reference]))
            else:
                notices.append(Notice("unresolved_citation"))
    text = "".join(pieces)
    return [Text(text, tuple(citations))] if citations else split_pictures(text)


def _pages(chunks: list[Json]) -> dict[str, Source]:
    """Tool results that carry an id. A position is never taken for one, since that could cite wrongly."""
    pages: dict[str, Source] = {}
    for chunk in chunks:
        result = embedded_json(chunk.get("publicResult"))
        keyed = as_dict(result) | {as_str(page.get("id")): page for page in as_dicts(result)}
        pages |= {key: source_of(page) for key, page in keyed.items() if key and dig(page, "url")}
    return pages


def _other_chunk(chunk: Json) -> Part:
    match chunk.get("type"):
        case "tool_call":
            arguments, result = (
                without_signed(as_shown(chunk.get(key))) for key in ("publicArguments", "publicResult")
            )
            return tool_call(chunk.get("name"), arguments, result, chunk.get("success") is False)
        case "image_url":
            # The address is one of Mistral's storage, and expires.
            return Image()
        case "file_reference":
            return file_part(as_str(chunk.get("fileReference")), None, alt=as_str(chunk.get("fileAlt")))
        case "custom_element":
            return Gap(Notice("unsupported_content"))
    return unknown_part(chunk.get("type"))


def _canvas(canvas: Json) -> Artifact:
    language = _CANVAS_LANGUAGES.get(as_str(canvas.get("type")))
    if language == "":
        language = as_str(canvas.get("language"))
    title = as_str(canvas.get("title"))
    return Artifact(title, as_str(canvas.get("content")), language, as_str(canvas.get("id")))


READER = Reader("mistral", _recognises, _read, _group, places=Places(uploads=r"chat-[^/]*-files/"))
