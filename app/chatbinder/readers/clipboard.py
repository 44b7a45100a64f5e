"""What the clipboard holds, as a conversation."""

from chatbinder import limits
from chatbinder.files import FileIndex
from chatbinder.model import Conversation, Notice
from chatbinder.readers.pages.page import read_copied
from chatbinder.readers.reader import Origin
from chatbinder.readers.shared.refusal import NoChatError
from chatbinder.readers.shared.tree import chain
from chatbinder.readers.texts.editable import digest, editable
from chatbinder.readers.texts.text import conversations_in, markup_in, tidied

REPAIRED = Notice("formulas_repaired")


def read_paste(flavours: dict[str, str]) -> Conversation:
    """From the clipboard's "text/html" or "text/plain", whichever keeps more. Raises NoChatError."""
    html = flavours.get("text/html", "")
    text = flavours.get("text/markdown") or flavours.get("text/plain", "")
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
        written = _joined(conversations_in(tidied(text), Origin("", FileIndex())))
        conversation = drawn if _keeps_more(drawn, written, is_page) else written
    if not conversation.messages:
        raise NoChatError("empty_paste")
    conversation.id = conversation.id or "paste-" + digest(_text(conversation))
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
    has, had = markup_in(_text(drawn)), markup_in(_text(written))
    if Notice("formula_lost") in drawn.notices and "formula" in had:
        return False
    is_guess = REPAIRED in written.notices
    if "formula" in had - has and is_guess:
        return False
    return bool(has - had) or (is_guess and "formula" in has) or (is_page and has == had)


def _text(conversation: Conversation) -> str:
    return "\n\n".join(map(editable, conversation.branch()))
