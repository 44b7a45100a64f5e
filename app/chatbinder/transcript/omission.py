"""Which messages of a conversation the person's choices leave out."""

from collections import Counter

from chatbinder.model import Conversation, Message
from chatbinder.transcript.branches import same_turn


def unticked(conversation: Conversation, named: frozenset[str], shown: list[Message]) -> set[str]:
    """The turns that hold a named message and, off the shown branch, their other versions with all below."""
    if not named:
        return set()
    messages = conversation.messages
    opener: dict[str, str] = {}
    for message in messages.values():
        parent = messages.get(message.parent or "")
        opener[message.id] = opener[parent.id] if parent and same_turn(parent, message) else message.id
    openers = {opener[id_] for id_ in named if id_ in opener}
    out = {id_ for id_ in messages if opener[id_] in openers}
    out_below = Counter(messages[id_].parent for id_ in out)
    seen = {message.id for message in shown}
    versions: set[str] = set()
    for id_, message in messages.items():
        has_sibling_out = out_below[message.parent] > (id_ in out)
        if id_ not in seen and (has_sibling_out or message.parent in versions):
            versions.add(id_)
    return out | versions
