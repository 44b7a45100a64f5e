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

from chatbinder.writers.shared.han import region_of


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
_EMOJI = Script("emoji", "", "Segoe UI Emoji", "\U0001f000-\U0001faff")
_RTL_SIGNS = [(script, re.compile(f"[{script.range}]")) for script in _SCRIPTS if script.kind == "rtl"]
_COMPLEX = [script for script in _SCRIPTS if script.kind == "complex"]

_RTL = "".join(script.range for script in _SCRIPTS if script.kind == "rtl")
_ASIAN = "\u1100-\u11ff\u2e80-\u9fff\uac00-\ud7ff\uf900-\ufaff\ufe30-\ufe4f\uff00-\uffef\U00020000-\U0003134f"
_LTR_LETTER = rf"[^\W\d_{_RTL}]"
_DANDAS_AND_JOINERS = "\u0964\u0965\u200c\u200d"

_ANY_SCRIPT = re.compile("[^\x00-\u058f\u1e00-\u2bff]")
# From one letter to the last letter or digit before the direction changes, as the bidi algorithm has it.
_LTR_STRETCH = re.compile(rf"{_LTR_LETTER}(?:[^{_RTL}\n]*[^\W_{_RTL}])?[\u0300-\u036f\u0900-\u109f+#]*")
_RTL_STRETCH = re.compile(rf"[{_RTL}](?:(?:(?!{_LTR_LETTER}).)*[{_RTL}\d])?")
_OTHER_STRETCH = re.compile(
    "|".join(
        [
            *(f"([{s.range}](?:[{s.range}{_DANDAS_AND_JOINERS}]| (?=[{s.range}]))*)" for s in _COMPLEX),
            f"([{_ASIAN}](?:[{_ASIAN}“”‘’…—]| (?=[{_ASIAN}]))*)",
            f"((?:[{_EMOJI.range}]|\u200d.|.\ufe0f)[{_EMOJI.range}\u2600-\u27bf\u200d\ufe0f\u20e3\U000e0020-\U000e007f]*)",
        ]
    )
)
_OPENERS = {")": "(", "]": "["}


def han_script(texts: Iterable[str]) -> Script:
    """Whose Han characters these are, for a heading or a cell that has nothing else to go by."""
    return _ASIAN_SCRIPTS[region_of("".join(text[:2000] for text in texts if not text.isascii())) or "SC"]


def stretches(text: str, rtl: bool, han: Script) -> list[Stretch]:
    """In order. What lies between them is Latin, Greek, Cyrillic or the like."""
    if not rtl and (text.isascii() or not _ANY_SCRIPT.search(text)):
        return []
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
    for match in (_LTR_STRETCH if rtl else _RTL_STRETCH).finditer(text):
        start, end = match.span()
        closer = text[end : end + 1]
        if closer in _OPENERS and match[0].count(_OPENERS[closer]) > match[0].count(closer):
            end += 1
        yield (at, start) if rtl else (start, end)
        at = end
    if rtl:
        yield at, len(text)
