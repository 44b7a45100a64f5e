"""A message's text in a transcript: as written, but for what would change its look or hide later messages.

This works line by line rather than with the parser, which would make a bulk export ten times as slow.
"""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING

from chatbinder.markup.prose import fenced, may_hold_fence
from chatbinder.writers.markdown.rewrite import AUTOLINK, LIST_MARKER, could_hide, rewrite_prose

if TYPE_CHECKING:
    from markdown_it import MarkdownIt

_OPENER = r"(`{3,}+(?![^\n]*`)|~{3,}+)([^\n]*)"
_FENCE = re.compile(rf"\n([ \t]*+){_OPENER}")
# In full transcripts a fence may also start a list item.
_FENCE_OR_ITEM = re.compile(rf"\n([ \t]*+(?:{LIST_MARKER}[ \t]++)?){_OPENER}")
# The end of a line that text follows, or a fence: a stretch of prose ends in a newline just before one.
_LINE_BEFORE_LINE = re.compile(r"\n(?<!\n\n)(?=[^\S\n]*+(?:\S|\Z))")
_HTML_LINE = re.compile(rf"(\n {{0,3}})(?!{AUTOLINK})(?=<[A-Za-z!?/])")
_NEEDS_CARE = re.compile(r"[<\\`~\r]")
_SENTINEL = "# next"


@dataclass(slots=True)
class _Fence:
    """A fenced block, from the start of its opening line to the end of its closing one."""

    start: int
    end: int
    # What would close it.
    closer: str
    closed: bool
    # Its indentation is such that a Markdown parser may end it elsewhere.
    doubtful: bool


def _columns(lead: str) -> int:
    return len(lead.expandtabs(4))


def _fences(text: str, pattern: re.Pattern[str]) -> Iterator[_Fence]:
    if not may_hold_fence(text):
        return
    lines = pattern.finditer("\n" + text)
    for opener in lines:
        lead, marks = re.sub(r"\S", " ", opener[1]), opener[2]
        end, closing_lead = len(text), None
        for line in lines:
            bare = line[2].startswith(marks) and not (line[1] + line[3]).strip(" \t")
            if bare and _columns(line[1]) <= _columns(lead) + 3:
                end, closing_lead = line.end() - 1, line[1]
                break
        doubtful = bool(lead) and (
            closing_lead not in (lead, None)
            or any(
                line.strip() and not line.startswith(lead) for line in text[opener.end() : end].split("\n")
            )
        )
        yield _Fence(opener.start(), end, lead + marks, closing_lead is not None, doubtful)


def _with_breaks(prose: str) -> str:
    if "<" in prose:
        prose = _HTML_LINE.sub(r"\1\\", "\n" + prose)[1:]
    *lines, last = _LINE_BEFORE_LINE.split(prose)
    if not lines:
        return prose
    for index, text in enumerate(lines):
        line = text[text.rfind("\n") + 1 :]
        if line.strip() and not (line.startswith(("    ", "\t")) or line[-1] == "\\"):
            lines[index] = text.rstrip(" \t") + "  "
    return "\n".join([*lines, last])


def _unix_lines(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def _assemble(text: str, fences: list[_Fence], rewrite: bool) -> str:
    pieces = []
    at = 0
    for fence in fences:
        pieces += [_prose(text[at : fence.start], rewrite, at > 0), text[fence.start : fence.end]]
        at = fence.end
    if fences and not fences[-1].closed:
        return "".join(pieces).removesuffix("\n") + "\n" + fences[-1].closer
    return ("".join(pieces) + _prose(text[at:].rstrip(), rewrite, at > 0)).rstrip()


def _prose(stretch: str, rewrite: bool, after_fence: bool) -> str:
    if rewrite and ("<" in stretch or "\\" in stretch):
        stretch = rewrite_prose(stretch, after_fence)
    return _with_breaks(stretch)


def as_in_widget(text: str) -> str:
    """Open fences closed, line breaks made hard, and HTML at the start of a line escaped. Nothing else."""
    text = _unix_lines(text)
    return _assemble(text, list(_fences(text, _FENCE)), rewrite=False)


def as_in_transcript(text: str) -> str:
    """As in the widget, with math in dollars and with no way left to hide what follows."""
    if not ("\n" in text or _NEEDS_CARE.search(text)):
        return text.rstrip()
    text = _unix_lines(text).lstrip("\n")
    fences = list(_fences(text, _FENCE_OR_ITEM))
    result = _assemble(text, fences, rewrite=True)
    if not any(fence.doubtful for fence in fences) and not ("<" in text and _may_hide(text, fences)):
        return result
    return next(filter(_is_sealed, _repairs(result)), fenced(text))


def joined_as_written(blocks: Iterable[str]) -> str:
    """One message's blocks for the data formats: unchanged, unless an open fence would take in the next."""
    *earlier, last = list(blocks) or [""]
    if not earlier:
        return last
    return "\n\n".join([*(_with_fence_closed(block).strip("\r\n") for block in earlier), last.lstrip("\r\n")])


def _with_fence_closed(text: str) -> str:
    fences = list(_fences(text, _FENCE_OR_ITEM))
    return text.removesuffix("\n") + "\n" + fences[-1].closer if fences and not fences[-1].closed else text


def _may_hide(text: str, fences: list[_Fence]) -> bool:
    """Whether hiding HTML lies where code and prose are hard to tell apart: anywhere but a plain fence."""
    plain = [(fence.start, fence.end) for fence in fences if fence.closer[0] in "`~"]
    edges = [0, *(edge for span in plain for edge in span), len(text)]
    return any(could_hide(text[start:end]) for start, end in zip(edges[::2], edges[1::2], strict=True))


def _repairs(text: str) -> Iterator[str]:
    yield text
    body, _, last = text.rpartition("\n")
    marks = last.strip()
    if marks and not marks.strip("`~"):
        # The parser takes the last fence for an opener.
        yield body
    for marks in ("`" * 3, "~" * 3):
        yield f"{text}\n{marks}"


@cache
def _viewer() -> "MarkdownIt":
    from markdown_it import MarkdownIt

    return MarkdownIt("commonmark")


def _is_sealed(text: str) -> bool:
    """Whether a real parser finds no hiding HTML in it, and sees a heading that comes after it."""
    tokens = _viewer().parse(f"{text}\n\n{_SENTINEL}")
    inlines = (child for token in tokens for child in token.children or ())
    return (
        tokens[-1].type == "heading_close"
        and not any(token.type == "html_block" for token in tokens)
        and not any(child.type == "html_inline" and could_hide(child.content) for child in inlines)
    )
