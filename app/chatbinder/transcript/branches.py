"""Finding the way around a conversation's tree."""

from collections import defaultdict
from collections.abc import Iterator

from chatbinder.model import Conversation, Gap, Message, Notice
from chatbinder.transcript.turns import Fork, Turn


class Branches:
    def __init__(self, conversation: Conversation) -> None:
        self._messages = conversation.messages
        self._children: defaultdict[str | None, list[str]] = defaultdict(list)
        for message in self._messages.values():
            self._children[message.parent].append(message.id)
        # Below a message, follow the branch that the person saw, or else the newest child.
        self._leaf = {message.id: conversation.current or "" for message in conversation.branch()}
        for id_ in reversed(self._messages):
            if id_ not in self._leaf:
                children = self._children.get(id_)
                self._leaf[id_] = self._leaf[children[-1]] if children else id_

    def leaf_below(self, message_id: str) -> str:
        return self._leaf[message_id]

    def fork_at(self, message: Message) -> Fork | None:
        siblings = self._children[message.parent]
        if len(siblings) < 2:
            return None
        return Fork(tuple(self._leaf[id_] for id_ in siblings), siblings.index(message.id))

    def others(self, shown: list[Message]) -> Iterator[list[Message]]:
        """Each other branch from where it leaves one already given, so that no message comes twice."""
        given = {message.id for message in shown}
        for start in self._messages:
            run = []
            at = None if start in given else start
            while at is not None:
                run.append(self._messages[at])
                given.add(at)
                at = next(iter(self._children.get(at, ())), None)
            if run:
                yield run


def same_turn(before: Message, message: Message) -> bool:
    """Neighbours of one role make one turn: a platform often uses several nodes for one reply."""
    return before.role == message.role and not (before.whole_turn or message.whole_turn)


def is_unspoken(message: Message | Turn) -> bool:
    """A raw array's system message, which is in the tree only so that the array can be written back."""
    return message.original is not None and message.parts[:1] == [Gap(Notice("skipped_content", "system"))]


def into_turns(messages: list[Message]) -> list[list[Message]]:
    turns: list[list[Message]] = []
    for message in messages:
        if turns and same_turn(turns[-1][-1], message):
            turns[-1].append(message)
        else:
            turns.append([message])
    return turns


def positions(conversation: Conversation) -> dict[str, int]:
    """Which turn of its own branch each message is in, from 1."""
    position: dict[str, int] = {}
    for message in conversation.messages.values():
        parent = conversation.messages.get(message.parent or "")
        position[message.id] = position[parent.id] + (not same_turn(parent, message)) if parent else 1
    return position


def shown_branch(conversation: Conversation, leaf: str | None) -> list[Message]:
    """The branch that the person chose, with what a newer export has added to it since."""
    if leaf not in conversation.messages or leaf is None:
        return conversation.branch()
    return conversation.branch(Branches(conversation).leaf_below(leaf))
