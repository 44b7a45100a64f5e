"""Canvas documents, replayed from the calls that made and changed them."""

from dataclasses import dataclass, replace

from chatbinder.model import Artifact, Gap, Message, Notice, Part
from chatbinder.patterns import regex
from chatbinder.readers.chatgpt.markers import resolve_markers
from chatbinder.readers.reader import Json
from chatbinder.readers.shared.bounded_regex import Substituter
from chatbinder.readers.shared.citations import as_document
from chatbinder.readers.shared.fields import as_dict, as_dicts, as_str, dig, embedded_json
from chatbinder.readers.shared.patches import BranchState, failed_patch, language_of

CREATE, UPDATE = "canmore.create_textdoc", "canmore.update_textdoc"

# Rewrites the whole document. As a substitution it would also match the empty end, and insert twice.
_EVERYTHING = regex(r"(?:\(\?s\))?\^?(?:\.|\[\\s\\S\])\*\$?")
_HALF_AN_ESCAPE = regex(r"(?:\\u[dD][89abAB]\w\w)?(?:\\(?:u\w{0,3})?)?\Z")
_LATEST = ""
_UNTITLED = "Canvas"


@dataclass(frozen=True, slots=True)
class _Document:
    key: str
    title: str
    language: str | None
    text: str = ""
    version: object = None
    # Whether the platform's own id is its key.
    identified: bool = True


class Canvases:
    """The canvases of one conversation. A call does not name its document: the tool's reply does."""

    def __init__(self, notices: list[Notice]) -> None:
        self.documents: BranchState[_Document] = BranchState()
        self._notices = notices
        self._patterns = Substituter()

    def begun_by_user(self, node: Message, metadata: Json) -> list[Part]:
        listed = metadata.get("user_created_textdocs") or dig(metadata, "canvas", "user_created_textdocs")
        parts: list[Part] = []
        for number, described in enumerate(as_dicts(listed)):
            document = _new_document(described, described, f"{node.id}/{number}")
            self._keep(document)
            parts += [Artifact(document.title, document.text, document.language, document.key)]
        return parts

    def call(self, node: Message, recipient: str, text: str, metadata: Json, reply: Json) -> list[Part]:
        """`reply` is the `canvas` metadata of the tool's answer."""
        payload = as_dict(embedded_json(text))
        whole = bool(payload)
        payload = payload or _salvage(text)
        parts: list[Part] = []
        if recipient == CREATE:
            document = _new_document(payload, reply, node.id)
        else:
            document, parts = self._update(node, as_dicts(payload.get("updates")), reply)
        if not whole:
            parts.append(Gap(Notice("cut_off", document.title)))
        # The app cannot have applied half an update.
        if whole or recipient == CREATE:
            self._keep(document)
        shown = self._artifact(document, node, metadata) if payload and document.text.strip() else []
        return [*shown, *parts]

    def _keep(self, document: _Document) -> None:
        self.documents.set(document.key, document)
        self.documents.set(_LATEST, document)

    def _update(self, node: Message, updates: list[Json], reply: Json) -> tuple[_Document, list[Part]]:
        named = as_str(reply.get("textdoc_id"))
        document = self.documents.get(named or _LATEST)
        if document is None:
            latest = self.documents.get(_LATEST)
            document = latest if latest and not latest.identified else _new_document({}, reply, node.id)
        text = document.text
        parts: list[Part] = []
        # Versions jump where the person edited the canvas, and those edits are not exported.
        stale = None not in (document.version, reply.get("from_version")) and (
            document.version != reply["from_version"]
        )
        for update in updates:
            pattern, new = as_str(update.get("pattern")), as_str(update.get("replacement"))
            if _EVERYTHING.fullmatch(pattern):
                text, stale = new, False
                continue
            changed = self._patterns.substitute(text, pattern, new, bool(update.get("multiple")))
            if changed is None or not pattern:
                parts += failed_patch(document.title, new)
            else:
                text = changed
        if stale:
            self._notices.append(Notice("reconstructed", "Canvas"))
        return replace(document, text=text, version=reply.get("version")), parts

    def _artifact(self, document: _Document, node: Message, metadata: Json) -> list[Part]:
        artifact = Artifact(document.title, document.text, document.language, document.key)
        if document.language is not None:
            return [artifact]
        # Offsets in the call's metadata count into its JSON, so only references by text apply.
        references = {"content_references": metadata.get("content_references")}
        return as_document(artifact, resolve_markers(document.text, references, node.sources, self._notices))


def _new_document(payload: Json, reply: Json, fallback_key: str) -> _Document:
    key = as_str(reply.get("textdoc_id"))
    title = as_str(reply.get("title") or payload.get("name")) or _UNTITLED
    language = language_of(as_str(payload.get("type") or reply.get("textdoc_type")) or "document")
    text = as_str(payload.get("content"))
    return _Document(key or fallback_key, title, language, text, reply.get("version"), bool(key))


def _salvage(text: str) -> Json:
    """What a payload held up to where it was cut off."""
    ending = _HALF_AN_ESCAPE.search(text, max(len(text) - 12, 0))
    for stem in (text[: ending.start()] if ending else text, text):
        for closing in ('"}', '"}]}', "}", "]}", "}]}"):
            if payload := as_dict(embedded_json(stem + closing)):
                return payload
    return {}
