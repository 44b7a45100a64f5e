"""From messages with unchecked parent links to the model's tree. Nothing here recurses or trusts order."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field

from chatbinder.model import Message, Notice
from chatbinder.readers.shared.ids import UniqueIds


@dataclass(slots=True)
class Tree:
    """The `messages`, `current` and first `notices` of a conversation."""

    messages: dict[str, Message]
    current: str | None
    notices: list[Notice] = field(default_factory=list)


def chain(messages: Iterable[Message]) -> Tree:
    """The tree of messages that follow one another. Absent or repeated ids are replaced."""
    kept: dict[str, Message] = {}
    last = None
    unique = UniqueIds()
    for position, message in enumerate(messages, 1):
        if not (message.parts or message.sources or message.whole_turn):
            continue
        message.id = unique(message.id, position)
        message.parent, last = last, message.id
        kept[last] = message
    return Tree(kept, last)


def top_down(nodes: Iterable[Message]) -> tuple[list[Message], bool]:
    """Nodes depth first with siblings oldest first, and whether a cycle had to be cut.

    A node whose parent is unknown becomes a root. Readers that carry state along each branch, such as a
    canvas being edited, visit their nodes in this order.
    """
    by_id = {node.id: node for node in nodes}
    children: defaultdict[str | None, list[Message]] = defaultdict(list)
    for node in by_id.values():
        if node.parent not in by_id:
            node.parent = None
        children[node.parent].append(node)
    ordered: list[Message] = []

    def descend(siblings: list[Message]) -> None:
        stack = _newest_first(siblings)
        while stack:
            ordered.append(node := stack.pop())
            if below := children.pop(node.id, None):
                stack += _newest_first(below) if len(below) > 1 else below

    descend(children.pop(None, []))
    had_cycle = bool(children)
    while children:
        root = _oldest_in_cycle(by_id, next(reversed(children.values()))[0])
        children[root.parent].remove(root)
        if not children[root.parent]:
            del children[root.parent]
        root.parent = None
        descend([root])
    return ordered, had_cycle


def grow(nodes: Iterable[Message], current: str | None = None) -> Tree:
    """The tree of nodes linked by `parent`.

    Pass hidden nodes too, with no parts: they are dropped once their children have been handed up. Where
    `current` names no node, the branch with the newest message stands in for it.
    """
    return pruned(*top_down(nodes), current)


def pruned(ordered: list[Message], had_cycle: bool, current: str | None) -> Tree:
    """`grow`, for a reader that has called `top_down` itself."""
    kept: dict[str, Message] = {}
    nearest_kept: dict[str | None, str | None] = {None: None}
    for node in ordered:
        node.parent = nearest_kept[node.parent]
        if node.parts or node.sources:
            kept[node.id] = node
        nearest_kept[node.id] = node.id if node.id in kept else node.parent
    tree = Tree(kept, nearest_kept.get(current), [Notice("broken_tree")] if had_cycle else [])
    if tree.current is None and kept:
        leaves = _leaves_by_age(kept)
        tree.current = leaves[-1]
        if len(leaves) > 1:
            tree.notices.append(Notice("guessed_branch"))
    return tree


def _newest_first(siblings: list[Message]) -> list[Message]:
    return sorted(siblings, key=lambda node: node.time or 0)[::-1]


def _oldest_in_cycle(by_id: dict[str, Message], node: Message) -> Message:
    climbed: dict[str, Message] = {}
    while node.id not in climbed:
        climbed[node.id] = node
        node = by_id[node.parent or ""]
    cycle = list(climbed.values())[list(climbed).index(node.id) :]
    return min(cycle, key=lambda member: member.time or 0)


def _leaves_by_age(messages: dict[str, Message]) -> list[str]:
    newest: dict[str | None, float] = {None: 0}
    for message in messages.values():
        newest[message.id] = max(newest[message.parent], message.time or 0)
    parents = {message.parent for message in messages.values()}
    return sorted((id_ for id_ in messages if id_ not in parents), key=newest.__getitem__)
