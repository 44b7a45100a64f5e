"""Ordering a list of messages that may be shuffled, and that has parent links only in some exports."""

from typing import TypeVar

from chatbinder.model import Message, Notice
from chatbinder.readers.shared.tree import top_down

T = TypeVar("T")


def linked_or_timed(pairs: list[tuple[Message, T]]) -> tuple[list[tuple[Message, T]], list[Notice]]:
    """Nodes from the root down, each still beside its raw form. Absent or repeated ids are replaced.

    Where no link leads anywhere, the nodes become one branch in the order of their times. A prompt and its
    answer often share a time, so the prompt goes first.
    """
    raw: dict[str, T] = {}
    for position, (node, original) in enumerate(pairs, 1):
        while not node.id or node.id in raw:
            node.id += f"#{position}"
        raw[node.id] = original
    if any(node.parent in raw for node, _ in pairs):
        ordered, had_cycle = top_down(node for node, _ in pairs)
        return [(node, raw[node.id]) for node in ordered], [Notice("broken_tree")] if had_cycle else []
    parent = None
    ordered = _by_time([node for node, _ in pairs])
    for node in ordered:
        node.parent, parent = parent, node.id
    return [(node, raw[node.id]) for node in ordered], []


def _by_time(nodes: list[Message]) -> list[Message]:
    """Where several exchanges share one time, prompts and answers take turns."""
    keys = {}
    earlier: dict[tuple[float, str], int] = {}
    last = (0.0, 0, False)
    for node in nodes:
        # A message with no time stays behind the one before it.
        if node.time is not None:
            turn = earlier[node.time, node.role] = earlier.get((node.time, node.role), 0) + 1
            last = (node.time, turn, node.role != "user")
        keys[node.id] = last
    return sorted(nodes, key=lambda node: keys[node.id])
