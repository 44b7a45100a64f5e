"""LaTeX's text mode, as in \\text{…}."""

import re
import unicodedata
from collections.abc import Callable
from xml.etree.ElementTree import Element

from chatbinder.limits import FORMULA_DEPTH
from chatbinder.markup.math.elements import leaf
from chatbinder.markup.math.scanner import UnreadableError, closing_brace
from chatbinder.markup.math.vocabulary import IGNORED, SPACES, TEXT_FONTS, symbol
from chatbinder.patterns import regex

_ACCENTS = dict(
    zip("'`^\"~=.cvu", "\u0301\u0300\u0302\u0308\u0303\u0304\u0307\u0327\u030c\u0306", strict=True)
)
_PIECE = regex(
    r"""\$(?P<dollars>(?>\\.|[^$\\])++)\$ | \\\((?P<parens>(?>\\[^()]|[^\\])*+)\\\)
      | \\(?P<accent>['`^"~=.]|[cvu](?=\{))(?:\{(?P<braced>\w)\}|(?P<bare>\w))
      | \\(?P<command>[a-zA-Z]+|.)(?:(?<=[a-zA-Z])\s+)? | [^\\${}]+ | .""",
    re.VERBOSE | re.DOTALL,
)
_TYPED = {"---": "—", "--": "–", "``": "“", "''": "”"}
_LIGATURE = regex(r"---?|``|''|[\s~]+")


def read_text(tex: str, variant: str, read_math: Callable[[str], list[Element]]) -> list[Element]:
    """Text with its escapes resolved. `read_math` reads a formula or a command that it holds."""
    items: list[Element] = []
    fonts = [variant]
    next_font = None
    at = 0
    while piece := _PIECE.match(tex, at):
        at, text, command = piece.end(), "", piece["command"]
        if piece[0] == "{":
            if len(fonts) > FORMULA_DEPTH:
                raise UnreadableError
            fonts.append(next_font or fonts[-1])
            next_font = None
        elif piece[0] == "}":
            fonts = fonts[:-1] or fonts
        elif piece.lastgroup in ("dollars", "parens"):
            items += read_math(piece[piece.lastgroup])
        elif piece["accent"]:
            letter = piece["braced"] or piece["bare"]
            text = unicodedata.normalize("NFC", letter + _ACCENTS[piece["accent"]])
        elif not command:
            text = _LIGATURE.sub(lambda found: _TYPED.get(found[0], " "), piece[0])
        elif command in TEXT_FONTS:
            next_font = TEXT_FONTS[command]
        elif command.isalpha() and tex.startswith("{", at):
            at = closing_brace(tex, at + 1) + 1
            items += read_math(tex[piece.start() : at])
        elif command not in IGNORED:
            text = " " if command in SPACES or command == "\\" else symbol(command)
        if text:
            items.append(leaf("mtext", text, fonts[-1]))
    return items
