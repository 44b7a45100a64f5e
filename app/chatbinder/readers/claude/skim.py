"""What listing and searching need of a record, without its citations, reasoning or tool calls."""

from itertools import groupby

from chatbinder.model import Attachment, Image, Part, Text
from chatbinder.readers.claude.blocks import DOCUMENT_TOOLS, SILENT, blocks_of, thinking_of
from chatbinder.readers.claude.conversation import ordered_messages
from chatbinder.readers.claude.tools import is_visible_answer
from chatbinder.readers.claude.uploads import uploads
from chatbinder.readers.reader import Json, Skim
from chatbinder.readers.shared.assemble import assemble
from chatbinder.readers.shared.fields import as_str
from chatbinder.readers.shared.times import parse_time
from chatbinder.readers.shared.tree import grow

# Keeps a message in the tree when what it shows has no words to search.
_WORDLESS = Text("")


def skim(record: Json) -> Skim | None:
    """Declines a record with artifacts, whose words exist only once they are replayed."""
    id_ = as_str(record.get("uuid"))
    if not id_ or record.get("project_uuid") or record.get("project"):
        return None
    words: list[str] = []
    has_pictures = False
    ordered, _ = ordered_messages(record)
    for node, message in ordered:
        blocks = blocks_of(message)
        parts = _parts(blocks)
        if parts is None:
            return None
        node.parts = [*parts, *uploads(message, blocks)]
        for part in node.parts:
            if isinstance(part, Image):
                words.append(part.name)
                has_pictures = True
            elif isinstance(part, Attachment):
                words += (part.name, part.text)
            elif isinstance(part, Text) and part.text:
                words.append(part.text)
    tree = grow((node for node, _ in ordered), as_str(record.get("current_leaf_message_uuid")))
    created, updated = parse_time(record.get("created_at")), parse_time(record.get("updated_at"))
    outline = assemble(
        "claude", id_, as_str(record.get("name")).strip(), tree, created=created, updated=updated
    )
    text = "\n".join(words)
    return Skim(
        outline.platform,
        id_,
        outline.title,
        outline.created,
        outline.updated,
        text,
        turns=sum(1 for _ in groupby(message.role for message in outline.branch())),
        models=tuple({message.model: None for message in tree.messages.values() if message.model}),
        starred=bool(record.get("is_starred")),
        has_pictures=has_pictures,
        has_code="```" in text,
    )


def _parts(blocks: list[Json]) -> list[Part] | None:
    parts: list[Part] = []
    for block in blocks:
        kind = block.get("type")
        if kind == "text":
            text = as_str(block.get("text")).strip()
            if "<ant" in text or "computer:" in text or "sandbox:" in text:
                return None
            parts += [Text(text)] if text else []
        elif kind == "thinking":
            parts += [_WORDLESS] if thinking_of(block) else []
        elif kind in ("tool_use", "tool_result"):
            name = as_str(block.get("name"))
            if name in DOCUMENT_TOOLS or is_visible_answer(name) or block.get("hidden_in_chat"):
                return None
            parts.append(_WORDLESS)
        elif kind not in (*SILENT, "document", "image"):
            return None
    return parts
