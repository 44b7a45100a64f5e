"""A conversation from its record: the mapping's nodes, read from the root down."""

import re

from chatbinder.model import Conversation, Message, Notice, Part, Text, Thinking
from chatbinder.patterns import regex
from chatbinder.readers.chatgpt import nodes
from chatbinder.readers.chatgpt.canvas import CREATE, UPDATE, Canvases
from chatbinder.readers.chatgpt.content import Contents
from chatbinder.readers.chatgpt.files import Files
from chatbinder.readers.chatgpt.library import with_library_files
from chatbinder.readers.chatgpt.markers import without_markers
from chatbinder.readers.chatgpt.private import met_in
from chatbinder.readers.chatgpt.research import STATE_IN_TEXT, report_in
from chatbinder.readers.chatgpt.tools import Tools, shows_pictures
from chatbinder.readers.reader import Json, Origin
from chatbinder.readers.shared.assemble import assemble
from chatbinder.readers.shared.fields import as_dict, as_list, as_str, dig
from chatbinder.readers.shared.patches import BranchState
from chatbinder.readers.shared.times import parse_time
from chatbinder.readers.shared.tree import pruned, top_down

# The person's own words, inside the sentences with which the app hands them to the model.
_QUOTED = regex(r"```(.*)```", re.DOTALL)


def read(record: Json, origin: Origin) -> Conversation:
    id_ = nodes.conversation_id(record)
    mapping = as_dict(record.get("mapping"))
    files = Files(origin.index, id_)
    walk = _Walk(mapping, files, nodes.model_name(record.get("default_model_slug")))
    ordered, had_cycle = top_down(_bare_nodes(mapping))
    for node in ordered:
        walk.visit(node)
    walk.tools.finish()
    tree = with_library_files(pruned(ordered, had_cycle, as_str(record.get("current_node"))), files)
    conversation = assemble(
        "chatgpt",
        id_,
        as_str(record.get("title")).strip(),
        tree,
        created=parse_time(record.get("create_time")),
        updated=parse_time(record.get("update_time")),
        url=f"https://chatgpt.com/c/{id_}" if id_ else "",
        project=nodes.project_id(record),
        starred=nodes.is_starred(record),
        instructions=walk.instructions,
        notices=walk.notices,
    )
    origin.private.extend(met_in(conversation, walk.memories))
    return conversation


def _bare_nodes(mapping: Json) -> list[Message]:
    """The nodes with no parts yet, in an order that does not depend on the order of the keys."""
    bare = {}
    rank: dict[str, int] = {}
    for key in sorted(mapping):
        node = as_dict(mapping[key])
        time = parse_time(as_dict(node.get("message")).get("create_time"))
        bare[key] = Message(key, "assistant", [], as_str(node.get("parent")) or None, time)
        if len(children := as_list(node.get("children"))) > 1:
            rank.update({as_str(child): position for position, child in enumerate(children)})
    # A branch may open with a system node that has no time, which would make it the oldest.
    for message in bare.values() if rank else ():
        parent = bare.get(message.parent or "")
        if parent and parent.time is None and parent.id in rank and _is_hidden(mapping[parent.id]):
            parent.time = message.time
    return sorted(bare.values(), key=lambda node: rank.get(node.id, 0)) if rank else list(bare.values())


def _is_hidden(node: object) -> bool:
    message = as_dict(dig(node, "message"))
    return (
        nodes.kind_of(message, as_dict(message.get("content")), as_dict(message.get("metadata"))) == "hidden"
    )


class _Walk:
    """Gives each node its role and parts, carrying what earlier nodes of its branch set up."""

    def __init__(self, mapping: Json, files: Files, default_model: str) -> None:
        self.notices: list[Notice] = []
        self.instructions = self.memories = ""
        self.tools = Tools()
        self._mapping = mapping
        self._default_model = default_model
        self._contents = Contents(files, self.notices)
        self._canvases = Canvases(self.notices)
        self._reports: BranchState[bool] = BranchState()
        self._replies: dict[str, Json] | None = None
        # By node, the latest reasoning of its turn.
        self._reasoning: dict[str | None, Thinking] = {}
        self._at_length_limit: set[str | None] = set()

    def visit(self, node: Message) -> None:
        message = as_dict(as_dict(self._mapping[node.id]).get("message"))
        content, metadata = as_dict(message.get("content")), as_dict(message.get("metadata"))
        kind = nodes.kind_of(message, content, metadata)
        if kind == "prompt":
            node.role = "user"
        elif node.parent in self._reasoning:
            self._reasoning[node.id] = self._reasoning[node.parent]
        self.tools.enter(node)
        self._canvases.documents.enter(node)
        self._reports.enter(node)
        if kind in ("prompt", "answer"):
            node.parts = self._contents.parts(node, content, metadata)
        elif kind == "thinking":
            node.parts = self._thinking(node, content, metadata)
        elif kind == "call":
            node.parts = self._call(node, as_str(message["recipient"]), content, metadata)
        elif kind == "result":
            node.parts = self._result(as_str(dig(message, "author", "name")), content, metadata)
        elif "model_set_context" in content:
            self.memories = as_str(content["model_set_context"]).strip() or self.memories
        elif not self.instructions:
            self.instructions = _instructions(content, metadata)
        if "canvas" in metadata or "user_created_textdocs" in metadata:
            begun = self._canvases.begun_by_user(node, metadata)
            if begun and not node.parts:
                node.role = "user"
            node.parts += begun
        if node.role == "assistant":
            self._finish_answer(node, kind, content, metadata)

    def _thinking(self, node: Message, content: Json, metadata: Json) -> list[Part]:
        """A recap, such as "Thought for 5s", is the label of the reasoning before it."""
        text = without_markers(nodes.thinking_of(content, metadata))
        if not text:
            return []
        if content.get("content_type") == "reasoning_recap" and node.id in self._reasoning:
            self._reasoning[node.id].text += f"\n\n{text}"
            return []
        self._reasoning[node.id] = Thinking(text)
        return [self._reasoning[node.id]]

    def _finish_answer(self, node: Message, kind: nodes.Kind, content: Json, metadata: Json) -> None:
        if (
            (content and kind != "answer")
            or "chatgpt_sdk" in metadata
            or "tool_response_metadata" in metadata
        ):
            node.parts += self._report(node, report_in(content, metadata))
        if kind != "result":
            node.model = nodes.model_name(metadata.get("model_slug")) or self._default_model
        if kind == "answer":
            if node.parent in self._at_length_limit and node.parts and isinstance(node.parts[0], Text):
                node.parts[0].continues = True
            if dig(metadata, "finish_details", "type") == "max_tokens":
                self._at_length_limit.add(node.id)
        if not node.parts and node.parent in self._at_length_limit:
            self._at_length_limit.add(node.id)

    def _call(self, node: Message, recipient: str, content: Json, metadata: Json) -> list[Part]:
        if recipient not in (CREATE, UPDATE):
            return [self.tools.call(recipient, content)]
        reply = self._reply_to(node.id)
        if dig(reply, "content", "content_type") == "system_error" or dig(
            reply, "metadata", "canvas", "is_failure"
        ):
            call = self.tools.call(recipient, content)
            call.is_error = True
            return [call]
        canvas = as_dict(dig(reply, "metadata", "canvas"))
        return self._canvases.call(node, recipient, nodes.text_of(content), metadata, canvas)

    def _reply_to(self, node_id: str) -> Json:
        if self._replies is None:
            self._replies = {
                as_str(node.get("parent")): node["message"]
                for _, node in sorted(self._mapping.items())
                if dig(node, "message", "author", "role") == "tool"
            }
        return self._replies.get(node_id, {})

    def _result(self, author: str, content: Json, metadata: Json) -> list[Part]:
        if author.startswith("canmore") or nodes.text_of(content).startswith(STATE_IN_TEXT):
            return []
        pictures = self._contents.pictures(content, metadata) if shows_pictures(author) else []
        return self.tools.result(author, content, metadata) + pictures

    def _report(self, node: Message, report: Json) -> list[Part]:
        """Several nodes of a branch can hold the same state."""
        content = as_dict(report.get("content"))
        text = nodes.text_of(content) if content else ""
        if not text or self._reports.get(text):
            return []
        self._reports.set(text, True)
        return self._contents.parts(node, content, as_dict(report.get("metadata")))


def _instructions(content: Json, metadata: Json) -> str:
    given = as_dict(metadata.get("user_context_message_data"))
    if not given and content.get("content_type") != "user_editable_context":
        return ""
    texts = [as_str(given.get(key)) for key in ("about_user_message", "about_model_message")]
    if not any(texts):
        wrapped = (as_str(content.get(key)) for key in ("user_profile", "user_instructions"))
        texts = [quoted[1] if (quoted := _QUOTED.search(text)) else text for text in wrapped]
    return "\n\n".join(filter(None, map(str.strip, texts)))
