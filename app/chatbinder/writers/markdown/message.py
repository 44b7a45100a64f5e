"""A message's text in a transcript: as written, but for what would change its look or hide later messages.

This works line by line rather than with the parser, which would make a bulk export ten times as slow.
"""

from collections.abc import Iterable

from chatbinder.markup.fences import WIDGET, Fence, fences
from chatbinder.markup.prose import closed, fenced, is_left_open, with_fence_closed
from chatbinder.patterns import regex
from chatbinder.writers.markdown.inert import AUTOLINK, may_be_live
from chatbinder.writers.markdown.rewrite import Rewriter

# The end of a line that text follows, or a fence: a stretch of prose ends in a newline just before one.
_LINE_BEFORE_LINE = regex(r"\n(?<!\n\n)(?=[^\S\n]*+(?:\S|\Z))")
_HTML_LINE = regex(rf"(\n {{0,3}})(?!{AUTOLINK})(?=<[A-Za-z!?/])")


def _with_breaks(prose: str) -> str:
    if "<" in prose:
        prose = _HTML_LINE.sub(r"\1\\", "\n" + prose)[1:]
    if "\n" not in prose:
        return prose
    *lines, last = _LINE_BEFORE_LINE.split(prose)
    if not lines:
        return prose
    for index, text in enumerate(lines):
        line = text.rpartition("\n")[2]
        if line.strip() and not (line.startswith(("    ", "\t")) or line[-1] == "\\"):
            lines[index] = text.rstrip(" \t") + "  "
    return "\n".join([*lines, last])


def _unix_lines(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def _assemble(text: str, blocks: list[Fence], rewriter: Rewriter | None = None) -> str:
    pieces = []
    at = 0
    for fence in blocks:
        pieces += [_prose(text[at : fence.start], rewriter, at > 0), text[fence.start : fence.end]]
        at = fence.end
    if is_left_open(blocks):
        return closed("".join(pieces), blocks[-1])
    return ("".join(pieces) + _prose(text[at:].rstrip(), rewriter, at > 0)).rstrip()


def _prose(stretch: str, rewriter: Rewriter | None, after_fence: bool) -> str:
    return _with_breaks(rewriter.rewrite(stretch, after_fence) if rewriter else stretch)


def as_in_widget(text: str) -> str:
    """Open fences closed, line breaks made hard, and HTML at the start of a line escaped. Nothing else."""
    text = _unix_lines(text)
    return _assemble(text, fences(text, WIDGET))


def as_in_transcript(text: str) -> str:
    """As in the widget, with math in dollars and with nothing left that fetches, runs or hides."""
    text = _unix_lines(text).lstrip("\n")
    blocks = fences(text)
    is_live = may_be_live(text)
    rewriter = Rewriter(text, is_live) if is_live or "\\" in text else None
    if not (blocks or rewriter):
        return _with_breaks(text.rstrip())
    result = _assemble(text, blocks, rewriter)
    if not (rewriter and rewriter.is_unsure) and not any(
        _is_doubtful(text, fence) for fence in blocks if fence.lead
    ):
        return result
    from chatbinder.writers.markdown.viewer import sealed

    # From the least change to the greatest.
    strict = Rewriter(text, is_live=True, spares_code=False)
    return sealed(result) or sealed(_assemble(text, blocks, strict)) or fenced(text)


def _is_doubtful(text: str, fence: Fence) -> bool:
    """Whether a parser may end an indented block elsewhere, or see none and so find something live in it."""
    indent, block = fence.indent, text[fence.start : fence.end]
    lines = block.split("\n")[1:]
    return (
        fence.closing_lead not in (indent, None)
        or any(line.rstrip() not in ("", indent.rstrip()) and not line.startswith(indent) for line in lines)
        or may_be_live(block)
    )


def joined_as_written(blocks: Iterable[str]) -> str:
    """One message's blocks for the data formats: unchanged, unless an open fence would take in the next."""
    *earlier, last = list(blocks) or [""]
    if not earlier:
        return last
    return "\n\n".join([*(with_fence_closed(block).strip("\r\n") for block in earlier), last.lstrip("\r\n")])
