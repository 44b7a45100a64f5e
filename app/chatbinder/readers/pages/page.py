"""A page, saved or pasted, as a conversation: from its data, its messages or its main text."""

import re

from chatbinder.files import File, FileIndex
from chatbinder.model import Conversation, Message, Notice, Text
from chatbinder.readers.pages.answers import Answer
from chatbinder.readers.pages.containers import Saved, open_saved
from chatbinder.readers.pages.dom import Document, Element
from chatbinder.readers.pages.main_text import has_surroundings, main_text
from chatbinder.readers.pages.selectors import Selector
from chatbinder.readers.pages.shares import shared_conversation
from chatbinder.readers.pages.sites import Site, any_site, chat_at, site_at, site_shown
from chatbinder.readers.pages.turns import messages_of
from chatbinder.readers.shared.assemble import assemble
from chatbinder.readers.shared.refusal import NoChatError
from chatbinder.readers.shared.tree import chain
from chatbinder.readers.texts.text import lone_answer

_OWN_ADDRESS = Selector("link[rel=canonical], meta[property=og:url]")
_TITLE = Selector("title")
_SIDEBAR = Selector("nav, aside, a, [role=navigation], bard-sidenav, conversations-list")
_DASH = r"\s*[-–—|:·]\s"
# Less than this is a sign-in prompt or an error.
_SHORTEST_TEXT = 80


def read_page(file: File, index: FileIndex, only_chats: bool = False) -> Conversation:
    """Raises NoChatError. With `only_chats`, a page's main text does not count as a conversation."""
    saved = open_saved(file, index)
    with Document(saved.html) as document:
        return _saved(document, saved, only_chats)


def read_copied(html: str) -> Conversation:
    """The clipboard's HTML. The result may have no messages."""
    with Document(html) as document:
        return _copied(document, Saved(html))


def _saved(document: Document, saved: Saved, only_chats: bool) -> Conversation:
    own = (each.get("href") or each.get("content") for each in _OWN_ADDRESS.among(document.elements))
    address = saved.address if saved.address.startswith("http") else next(own, "")
    # The scripts of a share page stay in place when the person goes on to a chat of their own.
    conversation = None if "/c/" in address else shared_conversation(document.scripts)
    conversation = conversation or _drawn(document, saved, site_at(address), is_whole=True)
    if conversation is None:
        return _undivided(document, saved, site_at(address), only_chats)
    id_, conversation.url = chat_at(address)
    conversation.id, conversation.secondhand = conversation.id or id_, True
    return conversation


def _copied(document: Document, saved: Saved) -> Conversation:
    is_whole = has_surroundings(document)
    if conversation := _drawn(document, saved, None, is_whole):
        return conversation
    notices = [Notice("unknown_site")] if is_whole else []
    return lone_answer(_answer(main_text(document) if is_whole else document.root, saved, notices), notices)


def _drawn(document: Document, saved: Saved, site: Site | None, is_whole: bool) -> Conversation | None:
    site = site or site_shown(document)
    notices: list[Notice] = []
    messages = messages_of(document, site, saved, notices, is_whole) if site else []
    if not (site and messages):
        return None
    if len(messages) == 1 and messages[0].role == "assistant" and not _title(document, site):
        return lone_answer(messages[0], notices, platform=site.platform)
    return assemble(site.platform, "", _title(document, site) or None, chain(messages), notices=notices)


def _undivided(document: Document, saved: Saved, site: Site | None, only_chats: bool) -> Conversation:
    if only_chats and not site:
        raise NoChatError("page_no_chat")
    title = _title(document, site) if site else _tab_title(document)
    notices = [Notice("unknown_site")]
    message = _answer(main_text(document, only_rendered=site is not None), saved, notices)
    if sum(len(part.text) for part in message.parts if isinstance(part, Text)) < _SHORTEST_TEXT:
        raise NoChatError("page_not_drawn" if site else "page_no_chat")
    return lone_answer(message, notices, title, site.platform if site else "")


def _answer(root: Element, saved: Saved, notices: list[Notice]) -> Message:
    answer = Answer(any_site(), saved, notices)
    return Message("page-1", "assistant", answer.read(root), sources=answer.sources)


def _tab_title(document: Document) -> str:
    titles = (each for each in _TITLE.among(document.elements) if each.parent and each.parent.tag != "svg")
    return next((" ".join(each.text().replace("\u200e", "").split()) for each in titles), "")


def _title(document: Document, site: Site) -> str:
    found = (each for each in site.title.within(document.root) if not any(map(_SIDEBAR, each.ancestors())))
    shown = {" ".join(each.text().split()) for each in found} - {""}
    # Several are the sidebar's list of other chats.
    if len(shown) == 1:
        return shown.pop()
    title = re.sub(rf"{_DASH}(?:{site.name})$", "", _tab_title(document)[:500])
    # What follows the site's name is mostly its slogan.
    if named := re.match(rf"(?:{site.name})(?:{_DASH}|$| AI\b)", title):
        return title[named.end() :] if site.name_first else ""
    return title
