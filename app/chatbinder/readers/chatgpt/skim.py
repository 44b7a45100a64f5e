"""What listing and searching need of a record, without building its tree, citations or tool calls."""

import re

from chatbinder.intake.pool import Pool
from chatbinder.model import Attachment, Image, Message, Part, Text
from chatbinder.readers.chatgpt import nodes
from chatbinder.readers.chatgpt.components import is_components
from chatbinder.readers.chatgpt.content import Contents
from chatbinder.readers.chatgpt.files import Files
from chatbinder.readers.chatgpt.research import STATE_IN_TEXT
from chatbinder.readers.chatgpt.tools import shows_pictures
from chatbinder.readers.reader import Json, Skim
from chatbinder.readers.shared.fields import as_dict, as_dicts, as_str, dig
from chatbinder.readers.shared.times import parse_time

# Canvases and research reports need the whole reader.
_UNUSUAL = frozenset(("canvas", "chatgpt_sdk", "tool_response_metadata", "user_created_textdocs"))
_CITATION = re.compile(r"\ue200(?:file)?cite\ue202[^\ue200\ue201]*+\ue201(?![\w(\[{“‘«$])")
# Without the export's files a picture keeps its place, and lacks at most its name.
_NO_FILES = Pool()


class _UnusualError(Exception):
    """The record needs the whole reader."""


def skim(record: Json) -> Skim | None:
    id_, created = nodes.conversation_id(record), parse_time(record.get("create_time"))
    mapping = as_dict(record.get("mapping"))
    found = _Found(nodes.model_name(record.get("default_model_slug")))
    try:
        for key, node in mapping.items():
            if type(node) is dict and type(message := node.get("message")) is dict:
                found.add(key, message)
        turns = _turns(mapping, found.roles, as_str(record.get("current_node")))
    except _UnusualError:
        return None
    if not (id_ and created and turns):
        return None
    text = "\n".join(found.words)
    return Skim(
        "chatgpt",
        id_,
        as_str(record.get("title")).strip(),
        created,
        max(found.latest, parse_time(record.get("update_time")) or 0) or created,
        text,
        turns,
        tuple(sorted(found.models - {""})),
        nodes.project_id(record),
        nodes.is_starred(record),
        found.has_pictures,
        "```" in text,
    )


def _turns(mapping: Json, roles: dict[str, bool], at: str) -> int:
    turns, last = 0, None
    for _ in range(len(mapping) + 1):
        node = mapping.get(at)
        if type(node) is not dict:
            return turns
        if (is_user := roles.get(at, last)) is not last:
            turns, last = turns + 1, is_user
        at = as_str(node.get("parent"))
    raise _UnusualError


class _Found:
    def __init__(self, default_model: str) -> None:
        self.words: list[str] = []
        # For each node that shows something, whether it is the person's.
        self.roles: dict[str, bool] = {}
        self.models: set[str] = set()
        self.latest = 0.0
        self.has_pictures = False
        self._default_model = default_model

    def add(self, key: str, message: Json) -> None:
        content, metadata = as_dict(message.get("content")), as_dict(message.get("metadata"))
        if not _UNUSUAL.isdisjoint(metadata):
            raise _UnusualError
        kind = nodes.kind_of(message, content, metadata)
        if kind in ("prompt", "answer"):
            shown = self._said(kind == "prompt", content, metadata)
        elif kind == "thinking":
            shown = bool(nodes.thinking_of(content, metadata))
        else:
            shown = self._tool(key, kind, message, content, metadata)
        if shown:
            self.roles[key] = kind == "prompt"
            time = parse_time(message.get("create_time"))
            if time and time > self.latest:
                self.latest = time
            if kind not in ("prompt", "result"):
                self.models.add(nodes.model_name(metadata.get("model_slug")) or self._default_model)

    def _said(self, is_user: bool, content: Json, metadata: Json) -> bool:
        words = (
            "" if "model_dil_v2" in metadata else _plain_words(nodes.only_text(content, metadata), is_user)
        )
        if words and not words.isspace():
            self.words.append(words)
            return True
        if any(entry.get("is_big_paste") for entry in as_dicts(metadata.get("attachments"))):
            raise _UnusualError
        node = Message("", "user" if is_user else "assistant", [])
        return self._take(Contents(Files(_NO_FILES, ""), []).parts(node, content, metadata)) or bool(
            node.sources
        )

    def _tool(self, key: str, kind: nodes.Kind, message: Json, content: Json, metadata: Json) -> bool:
        name = as_str(message.get("recipient") if kind == "call" else dig(message, "author", "name"))
        if name.startswith("canmore") or nodes.text_of(content).startswith(STATE_IN_TEXT):
            raise _UnusualError
        if kind != "result":
            return kind == "call"
        self.roles[key] = False
        return shows_pictures(name) and self._take(
            Contents(Files(_NO_FILES, ""), []).pictures(content, metadata)
        )

    def _take(self, parts: list[Part]) -> bool:
        for part in parts:
            if isinstance(part, Text):
                self.words.append(part.text)
            elif isinstance(part, Attachment):
                self.words.append(part.name)
            elif isinstance(part, Image):
                self.words += (part.name, part.alt)
                self.has_pictures = True
        return bool(parts)


def _plain_words(text: str, is_user: bool) -> str:
    """The words of a text that has no markup but citations; otherwise nothing."""
    if is_user:
        return "" if "\ue200" in text else text
    if not text.isascii():
        text = text.replace("\ue203", "").replace("\ue204", "").replace("\ue206", "")
        if "\ue200" in text:
            text = _CITATION.sub("", text.replace(" \ue200", "\ue200"))
            if "\ue200" in text:
                return ""
        if "†" in text:
            return ""
    # Looking for one character is many times as fast as looking for a word.
    if "[" in text and ("sandbox:" in text or ":contentReference[" in text):
        return ""
    if ":::" in text or ("=" in text and "utm_source=" in text):
        return ""
    return "" if is_components(text) else text
