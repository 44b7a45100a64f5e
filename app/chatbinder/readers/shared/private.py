"""A private part of an account, such as a project, in the shape of a conversation with one message."""

from collections.abc import Sequence

from chatbinder.intake.kinds import is_named_as_binary
from chatbinder.model import Artifact, Conversation, Message, Part, Text
from chatbinder.readers.shared.files import base_name
from chatbinder.readers.shared.ids import id_from
from chatbinder.readers.shared.patches import language_of


def private_part(
    platform: str,
    kind: str,
    id_: str,
    title: str,
    parts: Sequence[Part],
    *,
    created: float | None = None,
    updated: float | None = None,
    keeps_versions: bool = True,
) -> Conversation:
    """Where it `keeps_versions`, each differing copy is a branch. Otherwise the newest replaces the rest."""
    texts = (part.text for part in parts if isinstance(part, Text | Artifact))
    message = Message(id_from(None, "".join(texts)) if keeps_versions else kind, "assistant", list(parts))
    key = f"{kind}-{id_}" if id_ else kind
    messages = {message.id: message}
    return Conversation(platform, key, title, messages, message.id, created, updated or created, kind=kind)


def document(name: str, text: str) -> Artifact:
    """A file's text, in the language that its name gives. Of a PDF and the like, it is what was extracted."""
    language = language_of(base_name(name)) if "." in base_name(name) else None
    return Artifact(name, text, "" if is_named_as_binary(name) else language)
