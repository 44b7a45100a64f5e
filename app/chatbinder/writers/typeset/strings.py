"""Text as Typst string literals, the only form in which a conversation enters the source."""

import re
import unicodedata
from collections.abc import Iterable
from functools import cache

from chatbinder.patterns import regex
from chatbinder.writers.shared.columns import advance

# Typst reads the last three as the end of a line or of a paragraph.
_LINE_ENDS = "\n\r\x85\u2028\u2029"
_ESCAPES = str.maketrans({"\\": "\\\\", '"': '\\"', "\t": "    ", **dict.fromkeys(_LINE_ENDS, "\\n")})
_NEEDS_ESCAPE = regex(f'[\\\\"\t{_LINE_ENDS}]')
_NOT_ASCII = regex(r"[^\x00-\x7f]")

# An empty box lets a line break. Unlike a zero-width space, it leaves nothing in copied text.
BREAK = "box()"
# Lines break anyway at spaces, between Han characters or emoji, and between the words of Thai and its kin.
_UNBROKEN = "[^ \t\n\u0e01-\u0e4e\u0e81-\u0ece\u1780-\u17d3\u3041-\u9fff\uac00-\ud7a3\U0001f000-\U0003ffff]"
_LEADING = regex(f"{_UNBROKEN}*")
# Typst breaks an address at its punctuation, which is enough if the pieces are short.
_PLAIN_ADDRESS = regex(r"https?://(?:[a-zA-Z0-9]{1,16}(?:[/.%?=&#+~_-]{1,3}|$))+")
_ADDRESS_ROOM = 18
# In ems. A table makes room for words up to this long, and its padding absorbs a poor guess.
_SHORT_WORD = 11.5
# Longer ones are taken to be this much wider than guessed: letters of some scripts are.
_DOUBT = 1.5


def literal(text: str) -> str:
    return f'"{text.translate(_ESCAPES)}"' if _NEEDS_ESCAPE.search(text) else f'"{text}"'


def unprinted(text: str) -> str:
    """A literal for text that is never drawn, such as an address. It is ASCII, so it calls for no font."""
    return _NOT_ASCII.sub(lambda found: escape(found[0]), literal(text))


def escape(character: str) -> str:
    return f"\\u{{{ord(character):x}}}"


def array(items: Iterable[str]) -> str:
    return f"({''.join(f'{item},' for item in items)})"


def break_words(text: str, room: float, pitch: float = 0) -> list[str]:
    """Cuts `text` inside words that may be wider than `room` ems, so that they can go on to another line.

    `pitch` is the width of a character in a monospaced font.
    """
    shortest = max(2, int(room / (pitch or 1)) + 1)
    if len(text) < shortest:
        return [text]
    pieces = []
    at = 0
    for found in _words(shortest).finditer(text):
        word = found[0]
        fits = not pitch and width_of(word) < max(min(room + 0.3, _SHORT_WORD), room / _DOUBT)
        if fits or (room > _ADDRESS_ROOM and _PLAIN_ADDRESS.fullmatch(word)):
            continue
        step = max(1, shortest // 6)
        for cut in range(found.start() + step, found.end(), step):
            if _starts_cluster(text, cut):
                pieces.append(text[at:cut])
                at = cut
    pieces.append(text[at:])
    return pieces


def width_of(text: str) -> float:
    """A guess, in ems."""
    return sum(map(advance, text))


def unbroken_start(text: str) -> int:
    """How many characters come before the first place where a line can break."""
    found = _LEADING.match(text)
    return found.end() if found else 0


@cache
def _words(shortest: int) -> re.Pattern[str]:
    return re.compile(f"(?<!{_UNBROKEN}){_UNBROKEN}{{{shortest},}}")


def _starts_cluster(text: str, at: int) -> bool:
    before, after = text[at - 1], text[at]
    # A virama (combining class 9) or a joiner ties a letter to the next.
    tied = before == "\u200d" or unicodedata.combining(before) == 9
    return not tied and unicodedata.category(after) not in ("Mn", "Mc", "Me", "Cf")
