"""Putting messages in order where the export has them shuffled."""

from collections.abc import Callable
from typing import TypeVar

from chatbinder.model import Message, Notice
from chatbinder.readers.shared.ids import UniqueIds
from chatbinder.readers.shared.tree import top_down

T = TypeVar("T")

# In a log that names no conversations, a pause this long starts a new one. On real logs, thresholds from
# 30 to 120 minutes give much the same groups.
QUIET_SECONDS = 30 * 60


def in_time_order(items: list[T], time_of: Callable[[T], float | None]) -> list[T]:
    """A stable sort, in which an item with no time stays behind the one that it followed."""
    last = 0.0
    times = [last := time_of(item) or last for item in items]
    return [item for _, item in sorted(zip(times, items, strict=True), key=lambda pair: pair[0])]


def linked_or_timed(pairs: list[tuple[Message, T]]) -> tuple[list[tuple[Message, T]], list[Notice]]:
    """Nodes from the root down, each still beside its raw form. Absent or repeated ids are replaced.

    Where no link leads anywhere, the nodes become one branch in the order of their times.
    """
    raw: dict[str, T] = {}
    unique = UniqueIds()
    for position, (node, original) in enumerate(pairs, 1):
        node.id = unique(node.id, position)
        raw[node.id] = original
    if any(node.parent in raw for node, _ in pairs):
        ordered, had_cycle = top_down(node for node, _ in pairs)
        return [(node, raw[node.id]) for node in ordered], [Notice("broken_tree")] if had_cycle else []
    parent = None
    ordered = messages_by_time([node for node, _ in pairs])
    for node in ordered:
        node.parent, parent = parent, node.id
    return [(node, raw[node.id]) for node in ordered], []


def messages_by_time(nodes: list[Message]) -> list[Message]:
    """A prompt goes before an answer of the same time. Where several share one, they take turns."""
    keys = []
    earlier: dict[tuple[float, str], int] = {}
    last = (0.0, 0, False)
    for node in nodes:
        # A message with no time stays behind the one before it.
        if node.time is not None:
            turn = earlier[node.time, node.role] = earlier.get((node.time, node.role), 0) + 1
            last = (node.time, turn, node.role != "user")
        keys.append(last)
    return [nodes[index] for index in sorted(range(len(nodes)), key=keys.__getitem__)]
