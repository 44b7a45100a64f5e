"""The lines that each top-level block of a message spans, for those who cut or change its text."""

from collections.abc import Iterator
from typing import NamedTuple

from chatbinder.markup.fences import TYPED, fences
from chatbinder.markup.markdown.references import label_key
from chatbinder.markup.parse import block_tokens


class Stretch(NamedTuple):
    """text.split("\\n")[start:end], with the blank lines that follow it."""

    start: int
    end: int
    text: str
    # The `label_key` of the link or footnote that it defines.
    defines: str = ""


def stretches(text: str, is_typed: bool) -> list[Stretch]:
    """Of Markdown, or of a prompt as it was typed. Lines end in LF."""
    lines = text.split("\n")
    # Markdown that nests too deeply has no blocks, and is shown as typed.
    starts = (not is_typed and _starts(text)) or dict.fromkeys(_typed_starts(text, lines), "")
    ends = [*list(starts)[1:], len(lines)]
    return [
        Stretch(start, end, "\n".join(lines[start:end]).rstrip(), label)
        for (start, label), end in zip(starts.items(), ends, strict=False)
    ]


def _starts(text: str) -> dict[int, str]:
    starts = {}
    for token in block_tokens(text):
        if token.map and not token.level:
            label = f"^{token.meta['label']}" if token.type == "footnote_reference_open" else ""
            starts[token.map[0]] = label_key(token.info if token.type == "definition" else label)
    return starts


def _typed_starts(text: str, lines: list[str]) -> Iterator[int]:
    """After a blank line that is not within code."""
    code = fences(text, TYPED)[::-1]
    at, after_blank = 0, True
    for number, line in enumerate(lines):
        while code and code[-1].end <= at:
            code.pop()
        if after_blank and line.strip() and not (code and code[-1].start < at):
            yield number
        at, after_blank = at + len(line) + 1, not line.strip()
