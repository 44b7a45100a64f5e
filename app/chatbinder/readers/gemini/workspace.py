"""Gemini in Google Workspace: one JSON file per conversation, named .txt. Built without a real file."""

from chatbinder.files import FileIndex
from chatbinder.model import Conversation, Gap, Image, Message, Notice, Part, Role, Source
from chatbinder.patterns import regex
from chatbinder.readers.gemini.takeout import PLATFORM
from chatbinder.readers.reader import Json, Origin
from chatbinder.readers.shared.assemble import assemble
from chatbinder.readers.shared.fields import as_dict, as_dicts, as_list, as_str
from chatbinder.readers.shared.files import file_part, file_with_id
from chatbinder.readers.shared.parts import text_parts, thinking_parts
from chatbinder.readers.shared.stretches import paragraphs
from chatbinder.readers.shared.times import parse_time
from chatbinder.readers.shared.tree import chain

# The file holds no id, but the digits in its name stay the same between exports.
_NUMBERED = regex(r"conversation_(\d+)[^/]*$")
_SIDES: dict[str, Role] = {"user_turn": "user", "system_turn": "assistant"}


def recognises(value: Json) -> bool:
    return isinstance(value.get("conversation_turns"), list)


def read(record: Json, origin: Origin) -> Conversation:
    messages = [
        _message(role, turn, bool(element.get("turn_deleted_time")), origin.index)
        for element in as_dicts(record.get("conversation_turns"))
        for key, role in _SIDES.items()
        if (turn := as_dict(element.get(key)))
    ]
    numbered = _NUMBERED.search(origin.path)
    return assemble(
        PLATFORM,
        f"workspace-{numbered[1]}" if numbered else "",
        as_str(record.get("title")) or None,
        chain(messages),
        created=parse_time(record.get("creation_time")),
        updated=parse_time(record.get("last_modification_time")),
    )


def _message(role: Role, turn: Json, deleted: bool, index: FileIndex) -> Message:
    time = parse_time(turn.get("turn_last_modified"))
    if deleted or turn.get("turn_deleted_time"):
        return Message("", role, [Gap(Notice("deleted_turn"))], time=time)
    items = as_dicts(turn.get("text"))
    pieces = [turn.get("prompt"), turn.get("text")]
    for item in items:
        pieces += [item.get("preamble"), item.get("data")]
        pieces += [card.get("content") for card in as_dicts(item.get("cards"))]
    parts = thinking_parts(paragraphs(map(_thought, as_dicts(turn.get("model_thoughts")))))
    parts += text_parts(paragraphs(filter(str.strip, map(as_str, pieces))))
    parts += [_image(name, index) for name in map(as_str, as_list(turn.get("images"))) if name]
    if role == "assistant" and not parts:
        parts.append(Gap(Notice("no_answer")))
    cited = [_source(citation) for holder in [turn, *items] for citation in as_dicts(holder.get("citations"))]
    sources = [source for source in dict.fromkeys(cited) if source.url or source.title]
    return Message("", role, parts, time=time, sources=sources)


def _thought(thought: Json) -> str:
    headline = as_str(thought.get("headline")).strip()
    return f"{f'**{headline}**' if headline else ''}\n\n{as_str(thought.get('description'))}".strip()


def _source(citation: Json) -> Source:
    return Source(as_str(citation.get("url") or citation.get("uri")), as_str(citation.get("display_text")))


def _image(name: str, index: FileIndex) -> Part:
    file = file_with_id(index, name)
    return file_part(name, file) if file else Image(name)
