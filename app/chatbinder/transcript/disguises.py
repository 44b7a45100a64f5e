"""Text as it reads, without the escapes and typographic variants that would hide a value from a pattern."""

import html
import re
import unicodedata
from bisect import bisect_right
from collections.abc import Callable
from functools import cache
from urllib.parse import unquote

from chatbinder.patterns import regex

_ESCAPE = regex(
    r"""(?=[\x1b\\%&\[^␛\u200e-\u2069]) (?:
      (?P<colour>  # a terminal's code: raw, spelled out, or with its first character lost
        (?: (?:\x1b|␛|\^\[|\\{1,2}(?:u001[bB]|x1[bB]|033|e)) (?:\[[0-9;:?]{0,32}[A-Za-z]|\(B)
          | \[[0-9]{1,3}(?:;[0-9]{1,3}){0,10}m ){1,8} )
    | \\ (?: u[0-9A-Fa-f]{4} | [nrt!-/:-@\[-`{-~] )                                 # JSON and Markdown
    | % (?: [0-7][0-9A-Fa-f] | [C-Fc-f][0-9A-Fa-f] (?:%[89ABab][0-9A-Fa-f]){1,3} )  # addresses
    | & (?: \#[0-9]{1,7} | \#[xX][0-9A-Fa-f]{1,6} | [A-Za-z]{2,8} ) ;               # HTML
    | [\u200e\u200f\u202a-\u202e\u2066-\u2069]  # marks of direction, which phones put inside a number
    )""",
    re.VERBOSE,
)
_RESET = regex(r"\[0*m|\[39m|\[K")
# Unicode does not decompose a stroke or a hook, but its names tell the letter underneath.
_MARKED_LETTER = regex(r"LATIN (SMALL|CAPITAL) LETTER (?:DOTLESS )?([A-Z])(?: WITH (?!SMALL).*)?")
_CONTROLS = {"n": "\n", "r": "\r", "t": "\t"}


@cache
def _variants() -> dict[int, str]:
    """One character for one: Latin and Greek letters with marks, digits, full-width forms and punctuation."""
    table = {code: unicodedata.normalize("NFD", chr(code))[0] for code in range(0x386, 0x3CF)}
    for code in (*range(0xC0, 0x250), *range(0x1E00, 0x1F00)):
        if name := _MARKED_LETTER.fullmatch(unicodedata.name(chr(code), "")):
            table[code] = name[2].lower() if name[1] == "SMALL" else name[2]
    table |= {code: str(int(chr(code))) for code in range(0x660, 0x1100) if chr(code).isdecimal()}
    table |= {code: chr(code - 0xFEE0) for code in range(0xFF01, 0xFF5F)}
    for plain, variants in {
        " ": "\u00a0\u2002\u2003\u2007\u2008\u2009\u200a\u202f\u3000",
        "-": "\u2010\u2011\u2012\u2013\u2212",
        "'": "\u2018\u2019\u02bc",
        '"': "\u201c\u201d\u201e",
        "d": "ð",
        "D": "Ð",
        "е": "ё",
        "Е": "Ё",
    }.items():
        table |= dict.fromkeys(map(ord, variants), plain)
    return table


def without_variants(text: str) -> str:
    """Every character keeps its place."""
    return text if text.isascii() else text.translate(_variants())


def _unescaped(escape: str) -> str:
    match escape[0]:
        case "\\":
            return chr(int(escape[2:], 16)) if escape[1] == "u" else _CONTROLS.get(escape[1], escape[1])
        case "%":
            return unquote(escape)
        case "&":
            return html.unescape(escape)
    return ""


def _uncoloured(code: re.Match[str]) -> str:
    """A colour that begins right after a word sets a value off from it. Any other code may lie inside one."""
    before, after = code.string[code.start() - 1 : code.start()], code.string[code.end() : code.end() + 1]
    return " " if before.isalpha() and after.isalnum() and not _RESET.search(code[0]) else ""


def _plain(escape: re.Match[str]) -> str:
    return _uncoloured(escape) if escape["colour"] else _unescaped(escape[0])


class Respelled:
    """A text with each match of a pattern, by default each escape, replaced by what `plain` gives."""

    def __init__(
        self, written: str, pattern: re.Pattern[str] = _ESCAPE, plain: Callable[[re.Match[str]], str] = _plain
    ) -> None:
        self._plain = plain
        # After each match: the place in `text`, and how much further on that is in what was written.
        self._places = [0]
        self._shifts = [0]
        self.text = pattern.sub(self._resolve, written)

    def _resolve(self, found: re.Match[str]) -> str:
        plain = self._plain(found)
        self._shifts.append(self._shifts[-1] + len(found[0]) - len(plain))
        self._places.append(found.end() - self._shifts[-1])
        return plain

    def written_at(self, place: int) -> int:
        """Where a place in `text` is in what was written."""
        return place + self._shifts[bisect_right(self._places, place) - 1]
