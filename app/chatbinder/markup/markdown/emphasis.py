"""Pairing the marks of emphasis, by CommonMark's rules for delimiter runs."""

import unicodedata
from dataclasses import dataclass, field
from functools import lru_cache

from chatbinder.markup.markdown.tags import TAGS, Style
from chatbinder.patterns import regex

# Scripts that put no space between a word and the emphasis beside it.
_UNSPACED = regex(
    "[\u0e00-\u0eff\u1100-\u11ff\u2e80-\ua4cf\uac00-\ud7ff\uf900-\ufaff\ufe30-\ufe4f\uff00-\uffef"
    "\U00020000-\U0003ffff]"
)
# The letters and digits of formulas and code: Latin and Greek.
OPERAND = "0-9A-Za-z²³¹À-ÖØ-öø-ɏΑ-ωḀ-ỿ"
_BETWEEN_OPERANDS = regex(rf"(?<=[{OPERAND}])\*++[{OPERAND}]")
_AFTER_BRACKET = regex(rf"(?<=[)\]])(?:\*[{OPERAND}(]|\*\*[0-9(])")
_BOLD_INITIALS = regex(r"(?<![\w*])\*\*[^\W\d_]{1,30}\*\*[^\W\d_]$")
_SPACE, _PUNCTUATION, _LETTER, _UNSPACED_LETTER, _UNSPACED_PUNCTUATION = range(5)


@dataclass(slots=True)
class Mark:
    """A run of *, _ or ~, or one HTML tag. What `pair` leaves of `text` is shown as it is."""

    kind: str
    text: str
    can_open: bool
    can_close: bool
    length: int = 0
    closes: int = 0
    # Innermost first.
    opens: list[Style] = field(default_factory=list)


@lru_cache(maxsize=4096)
def _class_of(character: str) -> int:
    if character.isspace():
        return _SPACE
    is_punctuation = unicodedata.category(character)[0] in "PS"
    if _UNSPACED.match(character):
        return _UNSPACED_PUNCTUATION if is_punctuation else _UNSPACED_LETTER
    return _PUNCTUATION if is_punctuation else _LETTER


def run_mark(text: str, start: int, end: int) -> Mark | None:
    """The run at text[start:end], or None if it can neither open nor close."""
    kind = text[start]
    before = _class_of(text[start - 1]) if start else _SPACE
    after = _class_of(text[end]) if end < len(text) else _SPACE
    # Only a letter of a spaced script stops punctuation from opening or closing: **注意：**这是 is bold.
    opens = after != _SPACE and not (after == _PUNCTUATION and before == _LETTER)
    closes = before != _SPACE and not (before == _PUNCTUATION and after == _LETTER)
    if kind == "_":
        opens = opens and before not in (_LETTER, _UNSPACED_LETTER)
        closes = closes and after not in (_LETTER, _UNSPACED_LETTER)
    elif kind == "~" and end - start != 2:
        return None
    elif _BETWEEN_OPERANDS.match(text, start):
        # 2*x*y and x**2 are arithmetic, but "**S**pecific" spells out an acronym.
        opens, closes = False, bool(_BOLD_INITIALS.search(text, max(0, start - 32), end + 1))
    elif _AFTER_BRACKET.match(text, start):
        opens = False
    return Mark(kind, text[start:end], opens, closes, end - start) if opens or closes else None


def pair(marks: list[Mark]) -> None:
    """Decides what each mark opens and closes. The pairs nest properly."""
    openers: list[Mark] = []
    # Below these no opener suits a closer of the same sort, which keeps the search linear.
    floors: dict[tuple[str, bool, int], int] = {}
    for mark in marks:
        while mark.can_close and mark.text and openers:
            sort = (mark.kind, mark.can_open, mark.length % 3)
            for index in range(len(openers) - 1, floors.get(sort, 0) - 1, -1):
                if _suits(openers[index], mark):
                    break
            else:
                floors[sort] = len(openers)
                break
            _join(openers[index], mark)
            del openers[index + bool(openers[index].text) :]
            if floors:
                floors = {key: min(floor, len(openers)) for key, floor in floors.items()}
        if mark.can_open and mark.text:
            openers.append(mark)


def _suits(opener: Mark, closer: Mark) -> bool:
    if opener.kind != closer.kind:
        return False
    is_two_faced = opener.can_close or closer.can_open
    return not (is_two_faced and (opener.length + closer.length) % 3 == 0 and closer.length % 3)


def _join(opener: Mark, closer: Mark) -> None:
    if style := TAGS.get(opener.kind):
        opener.text = closer.text = ""
    else:
        used = min(2, len(opener.text), len(closer.text))
        style = "strike" if opener.kind == "~" else "bold" if used == 2 else "italic"
        opener.text, closer.text = opener.text[used:], closer.text[used:]
    opener.opens.append(style)
    closer.closes += 1
