"""A conversation from its record."""

from collections import Counter

from chatbinder.model import Conversation, Message, Notice
from chatbinder.readers.claude.blocks import INJECTED, Blocks
from chatbinder.readers.claude.private import projects
from chatbinder.readers.reader import Json, Origin
from chatbinder.readers.shared.assemble import assemble
from chatbinder.readers.shared.fields import as_dicts, as_str, dig
from chatbinder.readers.shared.ordering import linked_or_timed
from chatbinder.readers.shared.parts import left_out_notices
from chatbinder.readers.shared.times import parse_time
from chatbinder.readers.shared.tree import grow


def read(record: Json, origin: Origin) -> Conversation:
    id_ = as_str(record.get("uuid"))
    blocks = Blocks(origin.index)
    ordered, notices = _ordered_messages(record)
    for node, message in ordered:
        node.parts = blocks.parts(node, message)
    notices += left_out_notices(Counter({INJECTED: blocks.injected}))
    # Only the web app's JSON links a conversation to its project.
    project_id = as_str(record.get("project_uuid") or dig(record, "project", "uuid") or record.get("project"))
    project = origin.index.derived(projects).get(project_id, {}) if project_id else {}
    return assemble(
        "claude",
        id_,
        as_str(record.get("name")).strip(),
        grow((node for node, _ in ordered), as_str(record.get("current_leaf_message_uuid"))),
        created=parse_time(record.get("created_at")),
        updated=parse_time(record.get("updated_at")),
        url=f"https://claude.ai/chat/{id_}" if id_ else "",
        project=as_str(dig(record, "project", "name") or project.get("name")) or project_id,
        starred=bool(record.get("is_starred")),
        instructions=as_str(project.get("prompt_template")),
        notices=notices,
    )


def _ordered_messages(record: Json) -> tuple[list[tuple[Message, Json]], list[Notice]]:
    """The nodes with no parts yet, from the root down, each beside what the export has for it."""
    model = as_str(record.get("model"))
    pairs = []
    for message in as_dicts(record.get("chat_messages")):
        id_, parent = as_str(message.get("uuid")), as_str(message.get("parent_message_uuid"))
        node = Message(id_, "user", [], parent or None, parse_time(message.get("created_at")))
        if as_str(message.get("sender")).strip().lower() not in ("human", "user"):
            node.role, node.model = "assistant", as_str(message.get("model")) or model
        pairs.append((node, message))
    return linked_or_timed(pairs)
