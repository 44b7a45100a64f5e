"""Cutting a message's Markdown into text, thinking, code, image and table segments."""

import re
from collections.abc import Iterator
from functools import cache
from html import unescape
from typing import Any

from markdown_it import MarkdownIt

from chatbinder.markup.parse import Cut, cut_blocks
from chatbinder.markup.prose import finditer_prose

Segment = dict[str, Any]

THINKING = "Thinking"
_THINKING_LINE = f"> **{THINKING}**"
# Without one of these a text has no code, table or quote, and need not be parsed.
_STRUCTURE = re.compile(r"```|~~~|\||    |\t|> \*\*")
_IMAGE = re.compile(
    r"(?<!\\)(?:!\[(?>\\.|[^\\\[\]]|\[[^\[\]]*+\])*+\]\((?>\\.|[^\\()\n]|\([^()\n]*+\))*+\)"
    r"""|<(?i:img|image)\s(?>"[^"<]*+"|'[^'<]*+'|[^<>])*+>)"""
)
_ATTRIBUTE = re.compile(r"""\s([\w-]++)\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s>]+))""")


def segments_of(content: str) -> list[Segment]:
    content = content.replace("\r\n", "\n").replace("\r", "\n")
    lines = content.split("\n")
    segments: list[Segment] = []
    at = 0
    for cut in cut_blocks(content) if _STRUCTURE.search(content) else ():
        if cut.start >= at and (segment := _block(cut, lines)):
            segments += [*_text_and_images("\n".join(lines[at : cut.start])), segment]
            at = cut.end
    return [*segments, *_text_and_images("\n".join(lines[at:]))]


def _block(cut: Cut, lines: list[str]) -> Segment | None:
    if cut.kind == "code":
        return {"type": "code", **({"language": cut.language} if cut.language else {}), "text": cut.text}
    if cut.kind == "table":
        return {"type": "table", "headers": cut.rows[0], "rows": cut.rows[1:]}
    if not lines[cut.start].startswith(_THINKING_LINE):
        return None
    inner = [re.sub("^ {0,3}> ?", "", line) for line in lines[cut.start + 1 : cut.end]]
    rest = lines[cut.start].removeprefix(_THINKING_LINE).strip()
    return {"type": "thinking", "text": "\n".join([rest, *inner]).strip("\n")}


def _text_and_images(text: str) -> Iterator[Segment]:
    at = 0
    for match in finditer_prose(_IMAGE, text):
        if image := _from_tag(match[0]) if match[0][0] == "<" else _from_markdown(match[0]):
            yield from _text(text[at : match.start()])
            yield image
            at = match.end()
    yield from _text(text[at:])


def _text(text: str) -> Iterator[Segment]:
    if text.strip():
        yield {"type": "text", "text": text.strip("\n")}


@cache
def _parser() -> MarkdownIt:
    parser = MarkdownIt()
    # The address is reported as written, and never followed.
    parser.normalizeLink = lambda url: url  # type: ignore[method-assign]
    parser.validateLink = lambda url: True  # type: ignore[method-assign]
    return parser


def _from_markdown(source: str) -> Segment | None:
    tokens = _parser().parseInline(source)[0].children or []
    if len(tokens) != 1 or tokens[0].type != "image":
        return None
    alt = "".join(child.content for child in tokens[0].children or ())
    return {"type": "image", "url": tokens[0].attrs["src"], "alt": alt}


def _from_tag(tag: str) -> Segment:
    found = {name.lower(): unescape("".join(values)) for name, *values in _ATTRIBUTE.findall(tag)}
    caption = {"caption": found["caption"]} if found.get("caption") else {}
    return {"type": "image", "url": found.get("src", ""), "alt": found.get("alt", ""), **caption}
