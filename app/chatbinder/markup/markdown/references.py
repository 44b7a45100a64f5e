"""What the text of a message can refer to: its sources, link definitions and footnotes."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from html.entities import html5
from typing import TYPE_CHECKING

from chatbinder.markup.addresses import Allowance
from chatbinder.markup.characters import clean
from chatbinder.model import Source
from chatbinder.patterns import regex

if TYPE_CHECKING:
    from chatbinder.markup.tree import Block

ENTITY = r"&(?:#[0-9]{1,7}|#[xX][0-9a-fA-F]{1,6}|[a-zA-Z][a-zA-Z0-9]{1,31});"
_ESCAPED = regex(rf"\\([!-/:-@\[-`{{-~])|{ENTITY}")
_PLAIN = r"[^\s()\\]++|\\\S?"
# What follows the label of an inline link.
TARGET = regex(
    rf"""\(\s*+(?: <(?P<angled>(?>[^<>\n\\]|\\.)*+)>
                 | (?P<bare>(?>{_PLAIN}|\((?>{_PLAIN}|\((?>{_PLAIN})*+\))*+\))*+) )
         (?:\s++(?:"(?>[^"\\]|\\.)*+"|'(?>[^'\\]|\\.)*+'|\((?>[^()\\]|\\.)*+\)))?\s*+\)""",
    re.VERBOSE,
)


@dataclass(slots=True)
class References:
    sources: Sequence[Source] = ()
    allowance: Allowance = field(default_factory=Allowance)
    # Both by `label_key`, in which a footnote's label keeps its "^".
    links: dict[str, str] = field(default_factory=dict)
    notes: "dict[str, list[Block]]" = field(default_factory=dict)
    used: set[str] = field(default_factory=set)
    # The links that were used past the allowance, whose definitions must therefore stay in the text.
    refused: set[str] = field(default_factory=set)


def label_key(label: str) -> str:
    return " ".join(label.split()).casefold()


def entity_text(entity: str) -> str:
    if entity[1] != "#":
        text = html5.get(entity[1:], entity)
    else:
        code = int(entity[3:-1], 16) if entity[2] in "xX" else int(entity[2:-1])
        text = chr(code) if code <= 0x10FFFF else "\ufffd"
    return clean(text).replace("\n", " ")


def unescaped(text: str) -> str:
    return _ESCAPED.sub(lambda found: found[1] or entity_text(found[0]), text)
