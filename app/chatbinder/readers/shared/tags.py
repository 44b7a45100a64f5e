"""Documents that an answer holds between tags. Their bodies are raw code, so no XML parser can read them."""

import html
import re
from collections.abc import Iterator
from dataclasses import dataclass

_ATTRIBUTE = re.compile(r'(?<![\w-])([\w-]++)="([^"]*+)"')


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


def split_at_tags(text: str, *names: str) -> Iterator[Stretch]:
    """Prose and tagged bodies in order. A tag that the answer merely quotes as code is prose."""
    opener = re.compile(rf'<({"|".join(names)})((?>\s++[\w-]++="[^"\n]*+"){{0,20}}+)\s*+>')
    at = counted = fences = 0
    while tag := opener.search(text, counted):
        fences += text.count("```", counted, tag.start())
        counted = tag.end()
        if fences % 2 or text.endswith("`", at, tag.start()):
            continue
        yield Stretch("", {}, text[at : tag.start()], at)
        closer = f"</{tag[1]}>"
        end = text.find(closer, tag.end())
        body = text[tag.end() : end if end >= 0 else None].strip("\r\n")
        yield Stretch(tag[1], attributes_of(tag[2]), body, tag.end(), end >= 0)
        at = counted = end + len(closer) if end >= 0 else len(text)
    yield Stretch("", {}, text[at:], at)
