"""What was pasted, and a record of it that the page can add to and correct.

A record is {"schema", "id", "title", "platform", "notices", "messages": [{"role", "text"}]}. A message's
text is what a person would edit: a prompt as typed, an answer as Markdown. It may have an "id", which keeps
it left out, or in, when others around it are removed.
"""

import base64
import hashlib

from chatbinder import limits
from chatbinder.files import FileIndex
from chatbinder.locales.labels import catalogue
from chatbinder.model import Attachment, Conversation, Gap, Image, Message, Notice, Role, Text, Thinking
from chatbinder.readers.documents import PASTE_SCHEMA
from chatbinder.readers.pages.page import read_copied
from chatbinder.readers.reader import Json, Origin
from chatbinder.readers.shared.assemble import assemble
from chatbinder.readers.shared.fields import as_dicts, as_str
from chatbinder.readers.shared.markdown import escaped, markdown_link
from chatbinder.readers.shared.refusal import NoChatError
from chatbinder.readers.shared.splitting import split_pictures, split_thought
from chatbinder.readers.shared.tree import chain
from chatbinder.readers.texts.debris import cited
from chatbinder.readers.texts.text import conversations_in, markup_in, opening_words, unix_lines


def read_paste(flavours: dict[str, str]) -> Conversation:
    """From the clipboard's "text/html" or "text/plain", whichever keeps more. Raises NoChatError."""
    html, text = (
        flavours.get("text/html", ""),
        flavours.get("text/markdown") or flavours.get("text/plain", ""),
    )
    if len(html) > limits.PAGE_BYTES or len(text) > limits.TEXT_BYTES:
        raise NoChatError("text_too_large", limits.TEXT_BYTES // limits.MIB)
    drawn = read_copied(html)
    # The text of a whole page has the sidebar in it.
    is_page = bool(drawn.platform) or Notice("unknown_site") in drawn.notices
    if is_page and (
        len(drawn.messages) != 1 or len(text) > 2 * len(_text(drawn)) or drawn.branch()[0].role == "user"
    ):
        conversation = drawn
    else:
        written = _joined(conversations_in(unix_lines(text), Origin("", FileIndex())))
        conversation = drawn if _keeps_more(drawn, written, is_page) else written
    if not conversation.messages:
        raise NoChatError("empty_paste")
    conversation.id = (
        conversation.id
        or "paste-" + hashlib.sha256(_text(conversation).encode(errors="replace")).hexdigest()[:16]
    )
    return conversation


def _joined(conversations: list[Conversation]) -> Conversation:
    first = conversations[0]
    if len(conversations) > 1:
        tree = chain(message for each in conversations for message in each.branch())
        first.messages, first.current = tree.messages, tree.current
    return first


def _keeps_more(drawn: Conversation, written: Conversation, is_page: bool) -> bool:
    if not (drawn.messages and written.messages):
        return bool(drawn.messages)
    if len(written.messages) > len(drawn.messages) and Notice("unknown_site") not in drawn.notices:
        return False
    has, had = _kinds(drawn), _kinds(written)
    if Notice("formula_lost") in drawn.notices and "formula" in had:
        return False
    is_guess = Notice("formulas_repaired") in written.notices
    if "formula" in had - has and is_guess:
        return False
    return bool(has - had) or (is_guess and "formula" in has) or (is_page and has == had)


def _kinds(conversation: Conversation) -> set[str | None]:
    return markup_in(_text(conversation))


def _text(conversation: Conversation) -> str:
    return "\n\n".join(map(_editable, conversation.branch()))


def _editable(message: Message) -> str:
    """Citations are links in parentheses, reasoning is in tags, and pictures are embedded."""
    thoughts = "\n\n".join(part.text for part in message.parts if isinstance(part, Thinking))
    blocks = [f"<think>\n{thoughts}\n</think>"] if thoughts else []
    for part in message.parts:
        if isinstance(part, Text):
            blocks.append(_with_links(part))
        elif isinstance(part, Image):
            data = part.file and part.file.data
            address = "data:image/png;base64," + base64.b64encode(data).decode() if data else part.url
            blocks.append(f"![{escaped(part.alt or part.name)}]({address or 'missing'})")
    if message.sources:
        blocks.append("\n".join(f"- {markdown_link(source)}" for source in message.sources))
    return "\n\n".join(blocks)


def _with_links(text: Text) -> str:
    pieces = []
    at = 0
    for citation in text.citations:
        pieces += [text.text[at : citation.at], f" ({markdown_link(citation.source)})"]
        at = citation.at
    return "".join(pieces) + text.text[at:]


def paste_record(flavours: dict[str, str], onto: Json | None = None, role: Role | None = None) -> Json:
    """A new record, or `onto` with the paste at its end. `role` counts where the paste is one message."""
    conversation = read_paste(flavours)
    branch = conversation.branch()
    messages = [{"role": message.role, "text": _editable(message)} for message in branch]
    notices = list(conversation.notices)
    for part in (part for message in branch for part in message.parts):
        if isinstance(part, Gap | Attachment):
            notices.append(part.notice if isinstance(part, Gap) else Notice("missing_file", part.name))
    title = "" if conversation.derived_title else conversation.title
    if len(branch) == 1 and role == "user" and (typed := unix_lines(flavours.get("text/plain", "")).rstrip()):
        messages, notices, title = [{"role": "user", "text": typed}], [], ""
    elif len(branch) == 1:
        # Only a first paste gives its heading up for the title.
        heading = f"# {title}\n\n" if onto and title else ""
        messages = [{"role": role or branch[0].role, "text": heading + messages[0]["text"]}]
    record = onto or {
        "schema": PASTE_SCHEMA,
        "id": conversation.id,
        "title": title,
        "platform": conversation.platform,
    }
    return record | {
        "notices": [*record.get("notices", ()), *map(_noted, notices)],
        "messages": [*record.get("messages", ()), *messages],
    }


def record_again(conversation: Conversation) -> Json:
    """The record of a conversation that was pasted. A title that its words gave is left for them to give."""
    branch = conversation.branch()
    is_derived = conversation.derived_title or conversation.title == opening_words(branch[0])
    return {
        "schema": PASTE_SCHEMA,
        "id": conversation.id,
        "title": "" if is_derived else conversation.title,
        "platform": conversation.platform,
        "notices": list(map(_noted, conversation.notices)),
        "messages": [{"id": each.id, "role": each.role, "text": _editable(each)} for each in branch],
    }


def _noted(notice: Notice) -> Json:
    return {"code": notice.code, "detail": notice.detail}


def read_record(record: Json) -> Conversation:
    messages = [
        _message(as_str(item.get("id")) or f"paste-{number}", item)
        for number, item in enumerate(as_dicts(record.get("messages")), 1)
    ]
    notices = [
        Notice(as_str(each.get("code")), as_str(each.get("detail")))
        for each in as_dicts(record.get("notices"))
    ]
    notices = [notice for notice in notices if notice.code in catalogue("en", "notices")]
    title, platform = as_str(record.get("title")).strip(), as_str(record.get("platform"))
    conversation = assemble(
        platform, as_str(record.get("id")), title or None, chain(messages), notices=notices
    )
    if not conversation.title and conversation.messages:
        conversation.title = opening_words(conversation.branch()[0])
    return conversation


def _message(id_: str, item: Json) -> Message:
    text = as_str(item.get("text"))
    message = Message(id_, "user" if item.get("role") == "user" else "assistant", [])
    if message.role == "user":
        message.parts = split_pictures(text)
    else:
        message.parts = split_thought(text, lambda words: cited(words, message.sources, any_link=True))
    # Two answers in a row stay two, to be ticked apart. A whole turn cannot add listed sources to cited ones.
    message.whole_turn = bool(message.parts) and not message.sources
    return message
