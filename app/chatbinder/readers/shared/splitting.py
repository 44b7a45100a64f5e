"""Cutting an answer's text at what it holds inline: reasoning, pictures and tagged documents."""

import html
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from chatbinder.markup.fences import fences
from chatbinder.markup.prose import code_spans, finditer_prose
from chatbinder.model import Part
from chatbinder.patterns import regex
from chatbinder.readers.shared.addresses import is_public
from chatbinder.readers.shared.files import picture_at
from chatbinder.readers.shared.parts import text_parts, thinking_parts

# Makes the parts of a stretch of text.
Words = Callable[[str], list[Part]]

_LEADING_THOUGHT = regex(r"\s*(?:<(think|thinking)>(.*?)(?:</\1>|\Z)|:::thinking\s(.*?):::)", re.DOTALL)
_PICTURE = regex(r"!\[([^\[\]\n]*)\]\(([^\s()\[\]]+)\)")
_PARAGRAPH_BREAK = regex(r"(?:\r?\n){1,2}")

_LONGEST_OPENING = 500
_ATTRIBUTE = regex(r'(?<![\w-])([\w-]++)="([^"]*+)"')


def blocks_outside_code(pattern: re.Pattern[str], text: str) -> Iterator[re.Match[str]]:
    """The matches that begin outside code. Unlike a marker, a match may hold code, even an open fence."""
    blocks = list(pattern.finditer(text))
    if not blocks:
        return
    spans = iter(code_spans(pattern.sub(lambda block: "x" * len(block[0]), text)))
    start = end = 0
    for block in blocks:
        while end <= block.start():
            start, end = next(spans, (len(text) + 1, len(text) + 1))
        if block.start() < start:
            yield block


def split_at(
    text: str,
    blocks: Iterator[re.Match[str]],
    lift: Callable[[re.Match[str]], list[Part] | None],
    words: Words = text_parts,
) -> list[Part]:
    """The parts that `lift` makes of each block, and `words` of the text between. None keeps a block."""
    parts: list[Part] = []
    at = 0
    for block in blocks:
        lifted = lift(block)
        if lifted is not None:
            parts += words(text[at : block.start()].rstrip("\r\n")) + lifted
            gap = _PARAGRAPH_BREAK.match(text, block.end())
            at = gap.end() if gap else block.end()
    return parts + words(text[at:])


def split_thought(text: str, words: Words = text_parts) -> list[Part]:
    """An answer that may open with its reasoning in tags, as open models write it."""
    thought = _LEADING_THOUGHT.match(text)
    if not thought:
        return words(text)
    return thinking_parts(thought[2] or thought[3]) + words(text[thought.end() :].lstrip())


def split_pictures(text: str, words: Words = text_parts) -> list[Part]:
    """Lifts the pictures that are embedded, signed or on the platform's own server. Public ones stay."""

    def lift(picture: re.Match[str]) -> list[Part] | None:
        return None if is_public(picture[2]) else [picture_at(picture[2], alt=picture[1])]

    return split_at(text, finditer_prose(_PICTURE, text), lift, words)


@dataclass(frozen=True, slots=True)
class Stretch:
    """A tag's body or, where `tag` is empty, the prose between two tags."""

    tag: str
    attributes: dict[str, str]
    text: str
    # Where it starts in the whole answer.
    start: int
    # An interrupted answer can end inside a tag.
    closed: bool = True


def attributes_of(tag: str) -> dict[str, str]:
    return {name: html.unescape(value) for name, value in _ATTRIBUTE.findall(tag)}


def _open_fence(text: str) -> str:
    """What opens the fence in which `text` ends, up to the start of a line inside it; or nothing."""
    for fence in fences(text)[-1:]:
        if fence.closing_lead is None and fence.end == len(text):
            return f"{fence.lead}{fence.marks}\n{fence.indent}"[:_LONGEST_OPENING]
    return ""


def split_at_tags(text: str, *names: str) -> Iterator[Stretch]:
    """Prose and tagged bodies in order. A tag that the answer merely quotes as code is prose."""
    opener = re.compile(rf'<({"|".join(names)})((?>\s++[\w-]++="[^"\n]*+"){{0,20}}+)\s*+>')
    at = counted = 0
    open_fence = ""
    while tag := opener.search(text, counted):
        # A body may hold an open fence, so only prose is scanned, once each, with an "x" for each tag.
        open_fence = _open_fence(f"{open_fence}{'x' if counted else ''}{text[counted : tag.start()]}x")
        counted = tag.end()
        if open_fence or text.endswith("`", at, tag.start()):
            continue
        yield Stretch("", {}, text[at : tag.start()], at)
        closer = f"</{tag[1]}>"
        end = text.find(closer, tag.end())
        body = text[tag.end() : end if end >= 0 else None].strip("\r\n")
        yield Stretch(tag[1], attributes_of(tag[2]), body, tag.end(), end >= 0)
        at = counted = end + len(closer) if end >= 0 else len(text)
    yield Stretch("", {}, text[at:], at)
