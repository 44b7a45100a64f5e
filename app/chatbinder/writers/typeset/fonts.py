"""Choosing fonts for a text, asking for those that must be fetched, and finding what none can show.

fonts.json lists the fonts that the page carries, in order of preference, with the code points that each is
worth trying for, and what a desktop may have in its place, best first. Its Arabic font is not Noto's, whose
dots are separate glyphs that copy as stray letters.

Typst embeds the rest: DejaVu Sans Mono for code, New Computer Modern Math for formulas, and Libertinus Serif,
which sets the text if the person asks for a serif, or on a machine that has no fonts.
"""

import os
import re
from collections.abc import Generator, Iterable
from contextlib import suppress
from functools import cache, partial
from pathlib import Path

import msgspec

from chatbinder.patterns import regex
from chatbinder.writers.shared.han import CJK, REGIONS
from chatbinder.writers.typeset.compiler import Compiler, FontSources, TypesetError, compiler_for
from chatbinder.writers.typeset.strings import array, literal
from chatbinder.writers.writer import Context, Need

# These also have letters of several scripts, which any other font would shape better.
_EMBEDDED_SYMBOLS = [
    f'(name: "{name}", covers: regex("[^\\\\p{{L}}\\\\p{{M}}]"))'
    for name in ("New Computer Modern Math", "DejaVu Sans Mono")
]
# The math font has Devanagari's letters but cannot join them, and Typst would fall back on it with no word.
_DEVANAGARI = regex("[\u0900-\u097f]")
_SHAPES_DEVANAGARI = regex("Devanagari|^(?:Noto Sans|Nirmala UI|Mangal|FreeSerif|Arial Unicode MS)$")
# Emoji fonts also have arrows and plain shapes, as coloured buttons that would be out of place in prose.
_EMOJI_ONLY = literal(r"[^ \u{2190}-\u{21ff}\u{25a0}-\u{25fc}\u{2934}\u{2935}\u{3030}\u{303d}]")
# Text fonts have a few of these, such as ❌, as plain marks.
_ALWAYS_EMOJI = literal(r"\p{Emoji_Presentation}")
# What the embedded fonts are sure to have.
_COMMON = regex("[\t\n -~\xa0-\u017f‐–—‘’“”•…€]+")
# Joiners, direction marks, variation selectors and the tags inside flags have no glyphs to miss.
_INVISIBLE = regex("[\u200b-\u200f\u202a-\u202e\u2060-\u206f\ufe00-\ufe0f\ufeff\U000e0000-\U000e0fff]")
_UNDISPLAYED = regex(r"could not be displayed.*\n.*:(\d+):\d+\n")


class _Family(msgspec.Struct, frozen=True):
    name: str = msgspec.field(name="family")
    scripts: str
    ranges: str
    files: tuple[str, ...]
    stand_ins: tuple[str, ...] = ()

    def may_have_any(self, characters: str) -> bool:
        return bool(self.ranges and _pattern(self.ranges).search(characters))


@cache
def _families() -> list[_Family]:
    return msgspec.json.decode(Path(__file__).with_name("fonts.json").read_bytes(), type=list[_Family])


@cache
def _pattern(ranges: str) -> re.Pattern[str]:
    members = re.sub("([0-9A-F]+) ?", lambda found: chr(int(found[1], 16)), ranges)
    return re.compile(f"[{members}]")


def _han_families(region: str) -> list[_Family]:
    by_name = {family.name: family for family in _families()}
    return [by_name[f"Noto Sans {code}"] for code in dict.fromkeys((region, *REGIONS))]


def _script_families(characters: str) -> list[_Family]:
    """Of the families that are wanted whenever their script is met, those that these characters call for."""
    passed_over = [*_han_families("SC"), *_symbol_families()]
    return [family for family in _families() if family.may_have_any(characters) and family not in passed_over]


def _symbol_families() -> list[_Family]:
    return [family for family in _families() if family.scripts == "Symbols"]


def _present(compiler: Compiler, families: Iterable[_Family]) -> list[str]:
    """The name under which the compiler has each of them, or its stand-in."""
    choices = ((family.name, *family.stand_ins) for family in families)
    found = (next((name for name in names if name in compiler.families), "") for names in choices)
    return list(filter(None, found))


def unusual_characters(text: str) -> str:
    """Once each, the characters that may call for a font of their own."""
    return "".join(dict.fromkeys(_COMMON.sub("", text)))


class Fonts:
    """The fonts of one document."""

    def __init__(self, context: Context, own_look: bool = True) -> None:
        self._context = context
        self._serif = ["Libertinus Serif"] if own_look and context.options.font == "serif" else []
        self._asked: set[str] = set()

    @property
    def compiler(self) -> Compiler:
        folders, system = self._context.font_folders, self._context.system_fonts
        if system or not folders:
            return compiler_for(FontSources(folders, system))
        # The page's folder fills as documents ask. Typst falls back on any font that it sees, so it must not
        # see those that only an earlier document asked for.
        unasked = {name for family in _families() for name in family.files} - self._asked
        return compiler_for(FontSources(folders, system, self._fetched() - unasked))

    def start(self) -> Generator[Need, None, None]:
        """Raises UnavailableError where there is no Typst."""
        upright = [name for name in _families()[0].files if "Italic" not in name]
        self._asked.update(upright)
        yield Need(("typst", *upright))
        _ = self.compiler

    def gather(self, characters: str, regions: list[str], italic: bool) -> Generator[Need, None, str]:
        """Asks for the fonts that `unusual_characters` call for, and returns those that no font has."""
        wanted = _script_families(characters) if characters else []
        if italic:
            wanted.append(_families()[0])
        if CJK.search(characters):
            wanted += [_han_families(region)[0] for region in regions]
        yield from self._ask(wanted)
        missing = self._missing(_INVISIBLE.sub("", characters))
        # These are large and overlap, so each is fetched only for what is still lacking.
        for family in (*_symbol_families(), *_han_families(regions[0])) if missing else ():
            if family.may_have_any(missing):
                yield from self._ask([family])
                missing = self._missing(missing)
        return missing

    def definitions(self, characters: str) -> str:
        """Typst's definitions of the font lists for a document with these unusual characters."""
        compiler = self.compiler
        present = partial(_present, compiler)
        first = [literal(name) for name in [*self._serif, *present(_families()[:1])]]
        for family in _script_families(characters):
            entry = "(name: {}, covers: regex({}))" if family.scripts == "Emoji" else "{}"
            first += [entry.format(literal(name), _EMOJI_ONLY) for name in present([family])]
            if family.scripts == "Emoji":
                first[:0] = [entry.format(literal(name), _ALWAYS_EMOJI) for name in present([family])]
        if _DEVANAGARI.search(characters):
            first += map(literal, self._devanagari())
        last = [*_EMBEDDED_SYMBOLS, *map(literal, present(_symbol_families()))]
        han = {code: present(_han_families(code)) if CJK.search(characters) else [] for code in REGIONS}
        lists = (f"{code}: {array([*first, *map(literal, names), *last])}" for code, names in han.items())
        has_bold = compiler.bold_families.issuperset(han["SC"])
        return f"#let fonts = {array(lists)}\n#let han-has-bold = {str(has_bold).lower()}\n"

    def family_for(self, character: str, region: str) -> str:
        """The family for a character of a script that has its own. Empty if there is none here."""
        families = _han_families(region) if CJK.match(character) else _script_families(character)
        return next(iter(_present(self.compiler, families)), "")

    def _devanagari(self) -> list[str]:
        return sorted(filter(_SHAPES_DEVANAGARI.search, self.compiler.families))

    def _fetched(self) -> frozenset[str]:
        for folder in self._context.font_folders[:1]:
            with suppress(OSError):
                return frozenset(entry.name for entry in os.scandir(folder) if entry.is_file())
        return frozenset()

    def _ask(self, families: list[_Family]) -> Generator[Need, None, None]:
        wanted = {name for family in families for name in family.files}
        self._asked |= wanted
        if files := wanted - self._fetched():
            yield Need(tuple(sorted(files)))

    def _missing(self, characters: str) -> str:
        """Typst draws a box for a character that no font has, and says so only when asked for PDF/A."""
        compiler = self.compiler
        if unknown := [character for character in characters if character not in compiler.coverage]:
            # The diagnostics give line numbers, so each character has the line of its own number.
            lines = "".join(f"[#{literal(character)}],\n" for character in unknown)
            setting = self.definitions("".join(unknown)) + "#text(font: fonts.SC, lines.join(linebreak()))"
            source = f"#let lines = ({lines})\n{setting}"
            lacking = set()
            try:
                compiler.compile(
                    source, {}, format="pdf", pdf_standards=["a-2b"], pdf_tags=False, timestamp=0
                )
            except TypesetError as error:
                lacking = set(map(int, _UNDISPLAYED.findall(str(error))))
            compiler.coverage |= {character: n not in lacking for n, character in enumerate(unknown, 1)}
            if not self._devanagari():
                compiler.coverage |= dict.fromkeys(_DEVANAGARI.findall(characters), False)
        return "".join(character for character in characters if not compiler.coverage[character])
