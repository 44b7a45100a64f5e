"""Cutting a text at matches or a list at breaks, and putting a text together again."""

import re
from collections.abc import Callable, Iterable
from typing import TypeVar

T = TypeVar("T")


def unix_lines(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n")


def paragraphs(blocks: Iterable[str]) -> str:
    return "\n\n".join(filter(None, blocks))


def between(text: str, matches: Iterable[re.Match[str]]) -> list[str]:
    """What stands before the first match, and then what follows each."""
    edges = [0, *(edge for found in matches for edge in found.span()), len(text)]
    return [text[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True)]


def spliced(text: str, edits: Iterable[tuple[tuple[int, int], str]]) -> str:
    """Each edit is a span and what takes its place. They come in order, and do not overlap."""
    pieces, at = [], 0
    for (start, end), new in edits:
        pieces += [text[at:start], new]
        at = end
    return "".join([*pieces, text[at:]])


def runs(items: Iterable[T], is_break: Callable[[T, T], bool]) -> list[list[T]]:
    """The items, cut between each two neighbours that `is_break` accepts."""
    found: list[list[T]] = []
    for item in items:
        if not found or is_break(found[-1][-1], item):
            found.append([])
        found[-1].append(item)
    return found
