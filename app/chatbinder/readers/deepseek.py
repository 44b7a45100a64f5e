"""DeepSeek: the `mapping` array of 2025, and the session files that replaced it in November 2026."""

import re

from chatbinder.files import FileIndex
from chatbinder.intake.layout import Places
from chatbinder.model import Attachment, Conversation, Image, Message, Notice, Part, Role, Text
from chatbinder.patterns import regex
from chatbinder.readers.reader import Json, Origin, Reader
from chatbinder.readers.shared.assemble import assemble
from chatbinder.readers.shared.citations import Piece, looked_up, stitch_prose
from chatbinder.readers.shared.fields import as_dict, as_dicts, as_list, as_size, as_str, dig
from chatbinder.readers.shared.files import file_at, file_part, type_from_name
from chatbinder.readers.shared.parts import (
    answered,
    cut_off_part,
    error_part,
    text_parts,
    thinking_parts,
    unknown_part,
)
from chatbinder.readers.shared.sources import distinct, page_list, source_of
from chatbinder.readers.shared.times import parse_time
from chatbinder.readers.shared.tool_calls import tool_call
from chatbinder.readers.shared.tree import pruned, top_down

_MARKER = regex(r"\[(citation|reference): ?(\d+)\]")
_WEB_TOOLS = {"SEARCH": "search", "TOOL_SEARCH": "search", "TOOL_OPEN": "open", "READ_LINK": "read_link"}
_STAGE_MARKERS = ("TOOL_FIND", "TOOL_IMAGE_SEARCH", "PARTIAL_FILE_READ")
_ANSWER_FRAGMENTS = {"RESPONSE", "TEMPLATE_RESPONSE", "THINK", *_WEB_TOOLS, *_STAGE_MARKERS}
_CUT_SHORT = ("WIP", "INCOMPLETE", "TIMEOUT", "CONTEXT_LENGTH_EXCEEDED", "CONTENT_FILTER")


def _recognises(value: Json) -> bool:
    if isinstance(value.get("mapping"), dict):
        nodes = value["mapping"].values()
        return "inserted_at" in value or any("fragments" in as_dict(dig(node, "message")) for node in nodes)
    messages = value.get("messages")
    return any("fragments" in item for item in as_dicts(messages)) or (
        messages == [] and "inserted_at" in value
    )


def _read(record: Json, origin: Origin) -> Conversation:
    bodies = _bodies(record)
    # Ids count up, so they order siblings whatever the order of the keys.
    ids = sorted(bodies, key=lambda id_: (id_.isdecimal(), len(id_), id_))
    nodes = {id_: _bare_node(id_, bodies[id_]) for id_ in ids}
    ordered, had_cycle = top_down(nodes.values())
    notices: list[Notice] = []
    for node in ordered:
        body = bodies[node.id]
        if body.keys() != {"parent_id"}:
            node.role = _role(body, nodes.get(node.parent or ""))
            _fill(node, body, origin.index, notices)

    current = as_str(record.get("current_message_id"))
    if current not in nodes:
        current = ids[-1] if ids and ids[-1].isdecimal() else ""
        if len(nodes.keys() - {node.parent for node in ordered}) > 1:
            notices.append(Notice("guessed_branch"))
    id_ = as_str(record.get("id"))
    return assemble(
        "deepseek",
        id_,
        as_str(record.get("title")) or None,
        pruned(ordered, had_cycle, current),
        created=parse_time(record.get("inserted_at")),
        updated=parse_time(record.get("updated_at")),
        url=id_ and f"https://chat.deepseek.com/a/chat/s/{id_}",
        starred=record.get("pinned") is True,
        notices=notices,
    )


def _bodies(record: Json) -> dict[str, Json]:
    """The messages of either format by id, each with a `parent_id`. The empty root has nothing else."""
    if isinstance(record.get("mapping"), dict):
        return {
            id_: as_dict(dig(node, "message")) | {"parent_id": dig(node, "parent")}
            for id_, node in record["mapping"].items()
        }
    return {
        as_str(item.get("id")) or f"#{position}": {"parent_id": None} | item
        for position, item in enumerate(as_dicts(record.get("messages")))
    }


def _bare_node(id_: str, body: Json) -> Message:
    parent = as_str(body.get("parent_id")) or None
    return Message(id_, "assistant", [], parent, parse_time(body.get("inserted_at")))


def _role(body: Json, parent: Message | None) -> Role:
    stated = as_str(body.get("role")).lower()
    kinds = {as_str(fragment.get("type")) for fragment in as_dicts(body.get("fragments"))}
    if stated == "user" or (stated != "assistant" and "REQUEST" in kinds):
        return "user"
    if stated == "assistant" or kinds & _ANSWER_FRAGMENTS:
        return "assistant"
    return "assistant" if parent and parent.role == "user" and "FILE" not in kinds else "user"


def _fill(message: Message, body: Json, index: FileIndex, notices: list[Notice]) -> None:
    fragments = as_dicts(body.get("fragments"))
    results = [result for fragment in fragments for result in as_dicts(fragment.get("results"))]
    by_index = {as_str(result.get("cite_index")): source_of(result) for result in results}

    def resolve(marker: re.Match[str]) -> list[Piece]:
        # "[reference:N]" counts into a list that the export does not carry.
        return looked_up(by_index.get(marker[2]) if marker[1] == "citation" else None, notices)

    parts = [_file(entry, index) for entry in as_dicts(body.get("files"))]
    for fragment in fragments:
        if fragment.get("type") in ("RESPONSE", "TEMPLATE_RESPONSE"):
            parts += stitch_prose(as_str(fragment.get("content")), _MARKER, resolve, message.sources)
        else:
            parts += _fragment_parts(fragment, index)
    status = body.get("status")
    if status == "FAILED":
        parts.append(error_part(status))
    elif status in _CUT_SHORT:
        parts.append(cut_off_part(status))
    message.parts = parts
    if message.role == "assistant":
        message.parts, message.model = answered(parts), as_str(body.get("model"))
    # A search returns dozens of pages. Where the answer says which it used, the rest are tool details.
    cites = any(isinstance(part, Text) and part.citations for part in parts)
    message.sources += distinct(
        source
        for fragment in fragments
        if as_str(fragment.get("type")) in _WEB_TOOLS and not (cites and fragment["type"] == "SEARCH")
        for source in map(source_of, _pages(fragment))
    )


def _fragment_parts(fragment: Json, index: FileIndex) -> list[Part]:
    kind, content = as_str(fragment.get("type")), as_str(fragment.get("content"))
    if kind == "REQUEST":
        return text_parts(content)
    if kind == "THINK":
        bare = stitch_prose(content, _MARKER, lambda _: [], [])
        return thinking_parts("".join(part.text for part in bare if isinstance(part, Text)))
    if kind in ("TIP", "CONTENT_RISK"):
        return [Text("> " + content.strip().replace("\n", "\n> "))] if content.strip() else []
    if kind == "FILE":
        return [_file(entry, index) for entry in as_dicts(fragment.get("files"))]
    if kind in _WEB_TOOLS:
        queries = "\n".join(filter(None, map(as_str, as_list(fragment.get("queries")))))
        pages = page_list(_pages(fragment))
        return [tool_call(_WEB_TOOLS[kind], queries, pages)] if queries or pages else []
    return [] if kind in _STAGE_MARKERS else [unknown_part(kind), *text_parts(content)]


def _pages(fragment: Json) -> list[Json]:
    return [fragment] if fragment.get("url") else as_dicts(fragment.get("results"))


def _file(entry: Json, index: FileIndex) -> Part:
    name, size = as_str(entry.get("file_name")), as_size(entry.get("file_size"))
    if text := as_str(entry.get("content")):
        return Attachment(name, type_from_name(name), size, text=text)
    file = file_at(index, as_str(entry.get("export_path")))
    return Image(name) if entry.get("is_image") and not file else file_part(name, file, size=size)


_PLACES = Places(
    uploads=r"chat_sessions/[^/]*_files/",
    account=r"chat_session_index\.json$",
    chats=r"chat_sessions/[^/]*\.json$",
)
READER = Reader("deepseek", _recognises, _read, places=_PLACES)
