"""Telling code from prose without a full parse, so that a pattern never rewrites code.

The real parser is some fifty times slower, which readers and the Markdown writer cannot afford.
"""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator

from chatbinder.markup.fences import Fence, fences
from chatbinder.patterns import regex

Span = tuple[int, int]
_Change = Callable[[str], str]
_FindCode = Callable[[str], Iterable[Span]]

_SIMPLE_SPAN = regex(r"`[^`\n]+`(?!`)")
_TICKS_OR_GAP = regex(r"`+|\n[ \t]*\n")
_MARKUP = regex(
    r"""[\\`*<$] | ~(?=~) | &(?=\#?\w+;)
    | (?<![^\W_])_ | _(?![^\W_])  # but not within a word
    | \](?=[(\[])                 # the end of a link's label
    | (?<=[ ])\#(?=\#*$)          # what would close a heading""",
    re.VERBOSE,
)


def fence_for(text: str, shortest: int = 3) -> str:
    """A run of backticks longer than any in `text`."""
    if "`" not in text:
        return "`" * shortest
    return "`" * max(shortest, 1 + max(map(len, re.findall("`+", text)), default=0))


def fenced(text: str, language: str = "") -> str:
    """`text` as a Markdown code block."""
    fence = fence_for(text)
    name = re.sub(r"[`\s]", "", language)
    return f"{fence}{name}\n{text.removesuffix(chr(10))}\n{fence}"


def literal(text: str) -> str:
    """Plain text on one line, escaped just where Markdown would read it as markup."""
    # A template in place of the function would be looked up on every call, match or not.
    return _MARKUP.sub(lambda found: f"\\{found[0]}", " ".join(text.split()))


def code_span(text: str) -> str:
    text = " ".join(text.split())
    ticks = fence_for(text, 1)
    pad = " " if not text or text.startswith("`") or text.endswith("`") else ""
    return f"{ticks}{pad}{text}{pad}{ticks}"


def is_left_open(blocks: list[Fence]) -> bool:
    """The end of a quote closes a fence inside it."""
    return bool(blocks) and blocks[-1].closing_lead is None and ">" not in blocks[-1].lead


def closed(text: str, fence: Fence) -> str:
    return text.removesuffix("\n") + "\n" + fence.indent + fence.marks


def with_fence_closed(text: str) -> str:
    blocks = fences(text)
    return closed(text, blocks[-1]) if is_left_open(blocks) else text


def fence_spans(text: str) -> Iterator[Span]:
    """Fenced blocks, from the start of the opening line. One left open runs to the end."""
    return ((fence.start, fence.end) for fence in fences(text))


def code_spans(text: str) -> list[Span]:
    """Fenced blocks and inline code, in order."""
    if "`" not in text and "~" not in text:
        return []
    spans: list[Span] = []
    at = 0
    for start, end in fence_spans(text):
        spans += inline_code_spans(text, at, start)
        spans.append((start, end))
        at = end
    spans += inline_code_spans(text, at, len(text))
    return spans


def inline_code_spans(text: str, start: int, end: int) -> Iterator[Span]:
    """Inline code in a stretch that has no fences. A span never crosses a blank line."""
    at = text.find("`", start, end)
    # Nearly always, spans are single backticks that pair up within a line.
    while at >= 0 and text[at - 1 : at] != "\\" and (simple := _SIMPLE_SPAN.match(text, at, end)):
        yield simple.span()
        at = text.find("`", simple.end(), end)
    if at < 0:
        return
    runs: list[Span] = []
    for found in _TICKS_OR_GAP.finditer(text, at, end):
        if found[0][0] == "`":
            runs.append(found.span())
        elif runs:
            yield from _paired(text, runs)
            runs = []
    yield from _paired(text, runs)


def _paired(text: str, runs: list[Span]) -> Iterator[Span]:
    starts_by_length = defaultdict(list)
    for start, end in runs:
        starts_by_length[end - start].append(start)
    at = 0
    for start, end in runs:
        if start < at:
            continue
        opening = start + (start > at and text[start - 1] == "\\")
        closers = starts_by_length[end - opening]
        index = bisect_right(closers, start)
        if index < len(closers):
            at = closers[index] + end - opening
            yield opening, at


def spliced(text: str, edits: Iterable[tuple[int, int, str]]) -> str:
    """Each edit is a start, an end and what takes that place. They come in order."""
    pieces = []
    at = 0
    for start, end, replacement in edits:
        pieces += [text[at:start], replacement]
        at = end
    return "".join(pieces) + text[at:]


def map_prose(text: str, change: _Change, change_code: _Change = str, code: _FindCode = code_spans) -> str:
    """`text` with `change` applied to each stretch outside what `code` finds."""
    pieces = []
    at = 0
    for start, end in code(text):
        pieces += [change(text[at:start]), change_code(text[start:end])]
        at = end
    pieces.append(change(text[at:]))
    return "".join(pieces)


def finditer_prose(
    pattern: re.Pattern[str], text: str, code: _FindCode = code_spans
) -> Iterator[re.Match[str]]:
    """The matches of `pattern` that lie outside what `code` finds."""
    if not pattern.search(text):
        return
    at = 0
    for start, end in [*code(text), (len(text), len(text))]:
        yield from pattern.finditer(text, at, start)
        at = end
