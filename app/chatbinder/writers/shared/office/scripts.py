"""Finds the stretches of a paragraph that a word processor must be told the script of.

Word takes direction from a run's properties and not from its characters, and keeps a separate font, size,
weight and language for complex and for East Asian scripts. In scripts.json the first row that fits wins, so
the letters that give a language away stand before the whole of its script.
"""

import json
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from chatbinder.markup.direction import has_rtl
from chatbinder.patterns import regex
from chatbinder.writers.shared.han import prevailing_region, region_of


@dataclass(frozen=True, slots=True, eq=False)
class Script:
    kind: Literal["rtl", "complex", "asian", "emoji"]
    language: str
    font: str
    range: str = ""
    # As `region_of` names it, for East Asian scripts, which share their characters.
    region: str = ""


Stretch = tuple[int, int, Script]

_SCRIPTS = [Script(**row) for row in json.loads(Path(__file__).with_name("scripts.json").read_bytes())]
_ASIAN_SCRIPTS = {script.region: script for script in _SCRIPTS if script.kind == "asian"}
# Below U+10000, those that are pictures with no selector after them (Unicode's Emoji_Presentation).
_EARLY_EMOJI = (
    "⌚⌛⏩-⏬⏰⏳◽◾☔☕♈-♓♿⚓⚡⚪⚫⚽⚾⛄⛅⛎⛔⛪⛲⛳⛵⛺⛽✅✊✋✨❌❎❓-❕❗➕-➗➰➿⬛⬜⭐⭕"
)
EMOJI_FONT = "Segoe UI Emoji"
_EMOJI = Script("emoji", "", EMOJI_FONT, f"{_EARLY_EMOJI}\U0001f000-\U0001faff")
_RTL_SIGNS = [(script, re.compile(f"[{script.range}]")) for script in _SCRIPTS if script.kind == "rtl"]
_COMPLEX = [script for script in _SCRIPTS if script.kind == "complex"]

_RTL = "\u200f" + "".join(script.range for script in _SCRIPTS if script.kind == "rtl")
_ASIAN = "\u1100-\u11ff\u2e80-\u9fff\uac00-\ud7ff\uf900-\ufaff\ufe30-\ufe4f\uff00-\uffef\U00020000-\U0003134f"
_LTR_LETTER = rf"[^\W\d_{_RTL}]"
_DANDAS_AND_JOINERS = "\u0964\u0965\u200c\u200d"

_ANY_SCRIPT = regex(f"[^\x00-\u058f\u1e00-\u2bff]|[{_EARLY_EMOJI}]")
# From one letter to the last letter or digit before the direction changes, as the bidi algorithm has it.
_LTR_STRETCH = regex(rf"{_LTR_LETTER}(?:[^{_RTL}\n]*(?:[^\W_{_RTL}]|\u200e))?[\u0300-\u036f\u0900-\u109f+#]*")
_RTL_STRETCH = regex(rf"[{_RTL}](?:(?:(?!{_LTR_LETTER}).)*[{_RTL}\d])?")
_OTHER_STRETCH = regex(
    "|".join(
        [
            *(f"([{s.range}](?:[{s.range}{_DANDAS_AND_JOINERS}]| (?=[{s.range}]))*)" for s in _COMPLEX),
            f"([{_ASIAN}](?:[{_ASIAN}“”‘’…—]| (?=[{_ASIAN}]))*)",
            f"((?:[{_EMOJI.range}]|\u200d.|.\ufe0f)[{_EMOJI.range}\u2600-\u27bf\u200d\ufe0f\u20e3\U000e0020-\U000e007f]*)",
        ]
    )
)
_OPENERS = dict(zip(")]}⟩⟧", "([{⟨⟦", strict=True))
_BRACKET = regex(r"[()\[\]{}⟨⟩⟦⟧]")
_BIDI_TOKEN = regex(rf"(?P<rtl>[{_RTL}]+)|(?P<ltr>{_LTR_LETTER}+)|(?P<number>\d+)|{_BRACKET.pattern}")
# UAX 9, BD16.
_DEEPEST_BRACKETS = 63


def han_script(texts: Iterable[str], language: str = "en") -> Script:
    """Whose Han characters these are, for a heading or a cell that has nothing else to go by."""
    openings = "".join(text[:2000] for text in texts if not text.isascii())
    return _ASIAN_SCRIPTS[prevailing_region(openings, language)]


def slot_of(tag: str) -> Literal["western", "asian", "complex"]:
    """A word processor keeps a language for each of three kinds of script, and this is the tag's."""
    kinds = [script.kind for script in _SCRIPTS if script.language.split("-")[0] == tag.split("-")[0]]
    return "western" if not kinds else "asian" if "asian" in kinds else "complex"


def has_script(text: str) -> bool:
    """Whether it holds more than Latin, Greek, Cyrillic and common signs."""
    return not text.isascii() and _ANY_SCRIPT.search(text) is not None


def stretches(text: str, rtl: bool, han: Script) -> list[Stretch]:
    """In order. What lies between them is Latin, Greek, Cyrillic or the like."""
    others = [*_COMPLEX, _ASIAN_SCRIPTS.get(region_of(text) or "", han), _EMOJI]
    backward = next((script for script, signs in _RTL_SIGNS if signs.search(text)), _RTL_SIGNS[-1][0])
    found: list[Stretch] = []
    at = 0
    for start, end in [*_rtl_spans(text, rtl), (len(text), len(text))]:
        for match in _OTHER_STRETCH.finditer(text, at, start):
            found.append((*match.span(), others[(match.lastindex or 0) - 1]))
        if start < end:
            found.append((start, end, backward))
        at = end
    return found


def _rtl_spans(text: str, rtl: bool) -> Iterator[tuple[int, int]]:
    """Spaces and punctuation go with the paragraph, except between words of the other direction."""
    at = 0
    for match in (_LTR_STRETCH if rtl else _RTL_STRETCH).finditer(_with_brackets_directed(text, rtl)):
        start, end = match.span()
        yield (at, start) if rtl else (start, end)
        at = end
    if rtl:
        yield at, len(text)


def _with_brackets_directed(text: str, rtl: bool) -> str:
    """The text with both brackets of each pair replaced by a letter of their direction (UAX 9, N0)."""
    if not (_BRACKET.search(text) and (rtl or has_rtl(text))):
        return text
    # In order: where a bracket stands or None for a word, and whether it reads right to left, if known.
    places: list[int | None] = []
    directions: list[bool | None] = []
    # By the index of its opener, a pair's closer and whether it holds a word of the paragraph's direction.
    pairs: dict[int, tuple[int, bool]] = {}
    openers: list[tuple[str, int]] = []
    latest = {True: -1, False: -1}
    letters = rtl
    for index, token in enumerate(_BIDI_TOKEN.finditer(text)):
        if kind := token.lastgroup:
            # A number goes with the letters before it (W7).
            letters = letters if kind == "number" else kind == "rtl"
            latest[letters] = index
        elif token[0] not in _OPENERS:
            openers = [*openers[1 - _DEEPEST_BRACKETS :], (token[0], index)]
        elif depths := [n for n, (opener, _) in enumerate(openers) if opener == _OPENERS[token[0]]]:
            first, openers = openers[depths[-1]][1], openers[: depths[-1]]
            if max(latest.values()) > first:
                pairs[first] = index, latest[rtl] > first
        places.append(None if kind else token.start())
        directions.append(letters if kind else None)
    characters = list(text)
    before = rtl
    for index, place in enumerate(places):
        if pair := pairs.get(index):
            directions[index] = directions[pair[0]] = rtl if pair[1] else before
        if (direction := directions[index]) is not None:
            before = direction
            if place is not None:
                characters[place] = "\u05d0" if direction else "a"
    return "".join(characters)
