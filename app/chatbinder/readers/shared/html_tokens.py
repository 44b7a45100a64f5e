"""HTML as tags and text. Exports hold machine-written HTML, so one linear pattern is enough.

`html.parser` is not used: in Python 3.11.7, its time grows with the square of a run of unclosed tags.
"""

import html
import re
from collections.abc import Iterator
from typing import NamedTuple

from chatbinder.patterns import regex

_MARKUP = regex(
    r"""<(/?)([a-zA-Z][^\s/<>]*+)((?:[^<>"]++|"[^"<]*+")*)>|<!--(?:.*?-->|.*)|<[!?][^<>]*>""", re.S
)
_ATTRIBUTE = regex(r"""([\w:-]++)(?:\s*=\s*(?:"([^"]*)"|'([^']*)'|(\S+)))?""")


class Tag(NamedTuple):
    name: str
    closes: bool
    # Everything after the name, as written.
    rest: str
    start: int
    end: int

    def get(self, attribute: str) -> str:
        for name, *spellings in _ATTRIBUTE.findall(self.rest):
            if name.lower() == attribute:
                return html.unescape("".join(spellings))
        return ""


def tokens(source: str) -> Iterator[Tag | str]:
    """Tags, and the text between them with its entities resolved. Comments are dropped."""
    at = 0
    for found in _MARKUP.finditer(source):
        if found.start() > at:
            yield _unescaped(source[at : found.start()])
        at = found.end()
        if found[2]:
            yield Tag(found[2].lower(), bool(found[1]), found[3], found.start(), at)
    if at < len(source):
        yield _unescaped(source[at:])


def _unescaped(text: str) -> str:
    try:
        return html.unescape(text)
    except ValueError:  # A numeric entity of thousands of digits.
        return text
