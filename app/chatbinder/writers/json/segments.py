"""Cutting a message's Markdown into text, thinking, code, image and table segments."""

import re
from collections.abc import Iterator
from html import unescape
from typing import Any

from markdown_it.token import Token

from chatbinder.markup.markdown.assembly import language_of
from chatbinder.markup.parse import block_tokens
from chatbinder.markup.prose import finditer_prose
from chatbinder.patterns import regex
from chatbinder.writers.markdown.viewer import viewer

Segment = dict[str, Any]

THINKING = "Thinking"
_THINKING_LINE = f"> **{THINKING}**"
# Without one of these a text has no code, table or quote, and need not be parsed.
_STRUCTURE = regex(r"```|~~~|\||    |\t|> \*\*")
_IMAGE = regex(
    r"""(?<!\\)(?: !\[ (?>\\.|[^\\\[\]]|\[[^\[\]]*+\])*+ \] \( (?>\\.|[^\\()\n]|\([^()\n]*+\))*+ \)
                 | <(?i:img|image)\s (?>"[^"<]*+"|'[^'<]*+'|[^<>])*+ > )""",
    re.VERBOSE,
)
_ATTRIBUTE = regex(r"""\s([\w-]++)\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s>]+))""")


def segments_of(content: str) -> list[Segment]:
    content = content.replace("\r\n", "\n").replace("\r", "\n")
    lines = content.split("\n")
    segments: list[Segment] = []
    at = 0
    for token in block_tokens(content) if _STRUCTURE.search(content) else ():
        start, end = token.map or (0, 0)
        if start >= at and (segment := _block(token, lines, start, end)):
            segments += [*_text_and_images("\n".join(lines[at:start])), segment]
            at = end
    return [*segments, *_text_and_images("\n".join(lines[at:]))]


def _block(token: Token, lines: list[str], start: int, end: int) -> Segment | None:
    if token.type in ("fence", "code_block"):
        named = {"language": language} if (language := language_of(token)) else {}
        return {"type": "code", **named, "text": token.content.removesuffix("\n")}
    if token.type == "table":
        header, *rows = token.meta["rows"]
        return {"type": "table", "headers": header, "rows": rows}
    if token.type != "blockquote_open" or not lines[start].startswith(_THINKING_LINE):
        return None
    inner = [re.sub("^ {0,3}> ?", "", line) for line in lines[start + 1 : end]]
    rest = lines[start].removeprefix(_THINKING_LINE).strip()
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


def _from_markdown(source: str) -> Segment | None:
    tokens = viewer().parseInline(source)[0].children or []
    if len(tokens) != 1 or tokens[0].type != "image":
        return None
    alt = "".join(child.content for child in tokens[0].children or ())
    return {"type": "image", "url": tokens[0].attrs["src"], "alt": alt}


def _from_tag(tag: str) -> Segment:
    found = {name.lower(): unescape("".join(values)) for name, *values in _ATTRIBUTE.findall(tag)}
    caption = {"caption": found["caption"]} if found.get("caption") else {}
    return {"type": "image", "url": found.get("src", ""), "alt": found.get("alt", ""), **caption}
