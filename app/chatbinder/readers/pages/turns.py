"""The messages that a known site drew, with a placeholder wherever it left some out."""

from collections.abc import Iterator

from chatbinder.model import Gap, Message, Notice, Role
from chatbinder.patterns import regex
from chatbinder.readers.pages.answers import Answer
from chatbinder.readers.pages.containers import Saved
from chatbinder.readers.pages.dom import Document, Element
from chatbinder.readers.pages.prompts import Prompt
from chatbinder.readers.pages.sites import Site
from chatbinder.readers.pages.walk import is_unseen

_UUID = regex(r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}")
_NUMBER = regex(r"(?<![\d.])\d{1,9}$")


def messages_of(
    document: Document, site: Site, saved: Saved, notices: list[Notice], is_whole: bool
) -> list[Message]:
    """A selection (not `is_whole`) begins and ends where the person chose, so nothing is missing there."""
    turns = _turns(document, site)
    messages: list[Message] = []
    is_missing = False
    for event in _in_order(document, site, turns):
        if event is None:
            is_missing = True
            continue
        message = _message(event, turns[event], site, saved, notices)
        if message.parts:
            if is_missing and (messages or is_whole):
                message.parts.insert(0, Gap(Notice("partial_page")))
            if messages and messages[-1].role == message.role and not is_missing:
                _continue(messages[-1], message)
            else:
                message.id = message.id or f"page-{len(messages) + 1}"
                messages.append(message)
            is_missing = False
    if is_missing and is_whole and messages:
        messages[-1].parts.append(Gap(Notice("partial_page")))
    elif document.is_cut_short and is_whole and messages:
        messages[-1].parts.append(Gap(Notice("page_cut_short")))
    return messages


def _continue(turn: Message, message: Message) -> None:
    """Uploads, reasoning and pictures are drawn apart from the words, but a turn is matched whole."""
    turn.parts += message.parts
    turn.sources += message.sources
    turn.id, turn.model = message.id or turn.id, message.model or turn.model


def _turns(document: Document, site: Site) -> dict[Element, Role]:
    found = (site.prompt | site.answer).within(document.root)
    turns: dict[Element, Role] = {each: "user" if site.prompt(each) else "assistant" for each in found}
    taken = _holders(turns)
    others = () if "user" in turns.values() else (site.other_prompt | site.other_answer).within(document.root)
    for each in others:
        if each not in taken and not any(above in turns for above in each.ancestors()):
            turns[each] = "assistant" if site.other_answer(each) else "user"
    # A site may keep another chat out of sight. A page as it was served may have its own chat hidden.
    hidden = set(filter(is_unseen, _holders(turns)))
    seen = {each: role for each, role in turns.items() if hidden.isdisjoint((each, *each.ancestors()))}
    return seen or turns


def _holders(turns: dict[Element, Role]) -> set[Element]:
    """The turns, and every element around one."""
    holders = set(turns)
    for turn in turns:
        for above in turn.ancestors():
            if above in holders:
                break
            holders.add(above)
    return holders


def _in_order(document: Document, site: Site, turns: dict[Element, Role]) -> Iterator[Element | None]:
    """The turns, with None where the rows' numbers or an empty row show that some were not drawn."""
    holders = _holders(turns)
    last, count, expected = 0, 0, site.first_row

    def enters(element: Element) -> bool:
        if element in holders:
            return element not in turns
        return not (is_unseen(element) or site.row(element) or site.placeholder(element))

    for node in document.root.walk(enters):
        # DeepSeek numbers its footnote below zero.
        if isinstance(node, str) or node.get(site.row_number).startswith("-"):
            continue
        if site.row(node) and (found := _NUMBER.search(node.get(site.row_number))):
            if (last := int(found[0])) > expected:
                yield None
            expected = max(last + 1, site.first_row)
            count = int(total[0]) if (total := _NUMBER.search(node.get(site.row_count))) else 0
        if node in turns:
            yield node
        elif node not in holders and (site.row(node) or site.placeholder(node)):
            if not _is_blank(node):
                # Something that no selector foresees, such as a report or a picture alone.
                turns[node] = "user" if node.get("data-turn") == "user" else "assistant"
            yield node if node in turns else None
    if last < count:
        yield None


def _is_blank(element: Element) -> bool:
    nodes = element.walk(lambda each: not is_unseen(each))
    return not any(node.strip() if isinstance(node, str) else node.tag in ("img", "iframe") for node in nodes)


def _message(element: Element, role: Role, site: Site, saved: Saved, notices: list[Notice]) -> Message:
    id_ = _message_id(element, site)
    if role == "user":
        return Message(id_, role, Prompt(site, saved, notices).read(element))
    answer = Answer(site, saved, notices)
    return Message(id_, role, answer.read(element), model=element.get(site.model), sources=answer.sources)


def _message_id(element: Element, site: Site) -> str:
    for name in site.message_id:
        value = element.get(name) or (element.parent.get(name) if element.parent else "")
        # Where one element shows several messages, the last is the answer.
        if ids := _UUID.findall(value) or ([value] if value and name != "id" else []):
            return str(ids[-1])
    return ""
