"""What a node of the mapping is to the person, and the plain facts of a record."""

from typing import Literal

from chatbinder.readers.reader import Json
from chatbinder.readers.shared.fields import as_dict, as_list, as_str, dig

Kind = Literal["hidden", "prompt", "answer", "thinking", "call", "result"]

_CONTEXT = ("user_editable_context", "model_editable_context")
_REASONING = ("thoughts", "reasoning_recap")
_REASONING_TOOL = "a8km123"
_TOOL_OUTPUT = (
    "citable_code_output",
    "computer_output",
    "execution_output",
    "sonic_webpage",
    "tether_browsing_code",
    "tether_browsing_display",
    "tether_quote",
)
# "auto" is a setting of the model picker.
_MODELS = {"text-davinci-002-render-sha": "GPT-3.5", "bidi": "voice", "auto": ""}


def kind_of(message: Json, content: Json, metadata: Json) -> Kind:
    """The first rule that fits decides. A weight of 0 hides nothing: generated pictures have it."""
    content_type = content.get("content_type")
    hidden = metadata.get("is_visually_hidden_from_conversation") or metadata.get("is_visually_hidden")
    if hidden or not message or content_type in _CONTEXT or metadata.get("is_user_system_message"):
        return "hidden"
    author = as_dict(message.get("author"))
    if (role := author.get("role")) not in ("user", "assistant"):
        role = as_str(role).strip().lower()
    if role == "user":
        return "prompt"
    if role == "tool":
        return "thinking" if author.get("name") == _REASONING_TOOL else "result"
    if role in ("system", "developer"):
        return "hidden"
    if message.get("recipient") not in ("all", None, ""):
        return "call"
    if content_type in _REASONING:
        return "thinking"
    return "result" if content_type in _TOOL_OUTPUT else "answer"


def text_of(content: Json) -> str:
    """The string parts of a message's content, or its one text."""
    parts = content.get("parts")
    if isinstance(parts, str):
        return parts
    strings = [part for part in as_list(parts) if isinstance(part, str)]
    return "\n".join(strings) if strings else as_str(content.get("text"))


def only_text(content: Json, metadata: Json) -> str:
    """The text of a message that is one string and nothing else, as most are; otherwise nothing."""
    parts = content.get("parts")
    if type(parts) is not list or len(parts) != 1 or content.get("content_type") != "text":
        return ""
    return parts[0] if type(parts[0]) is str and not metadata.get("attachments") else ""


def thinking_of(content: Json, metadata: Json) -> str:
    """Reasoning as Markdown: a list of titled thoughts, a recap, or the text of the o1 era."""
    paragraphs = [text_of(content), as_str(content.get("content")), as_str(metadata.get("finished_text"))]
    for thought in as_list(content.get("thoughts")):
        if summary := as_str(dig(thought, "summary")).strip():
            paragraphs.append(f"**{summary}**")
        chunks = map(as_str, as_list(dig(thought, "chunks")))
        paragraphs.append(as_str(dig(thought, "content")) or "\n\n".join(chunks))
    return "\n\n".join(filter(None, map(str.strip, paragraphs)))


def model_name(slug: object) -> str:
    return _MODELS.get(slug, slug) if isinstance(slug, str) else ""


def conversation_id(record: Json) -> str:
    return as_str(record.get("conversation_id")) or as_str(record.get("id"))


def project_id(record: Json) -> str:
    """Exports hold no name for a project or GPT."""
    return as_str(record.get("gizmo_id")) or as_str(record.get("conversation_template_id"))


def is_starred(record: Json) -> bool:
    return bool(record.get("is_starred") or record.get("pinned_time"))
