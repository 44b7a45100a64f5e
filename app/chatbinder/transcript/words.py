"""Finding the words that the person asked to have redacted."""

import re
import unicodedata
from collections.abc import Iterable, Iterator

from chatbinder.patterns import regex
from chatbinder.transcript.disguises import without_variants
from chatbinder.transcript.finders.finding import Finding

_LETTER = r"[A-Za-z\u00c0-\u052f]"
_CAMEL_HUMP = r"(?-i:(?<=[a-z])(?=[A-Z]))"
_ACCENTS = r"[\u0300-\u036f]{0,3}"
_BETWEEN_WORDS = r"[\s_+.*>\\-]{0,8}"
_INITIALS = r"(?:[\s_.]{1,2}(?:(?-i:[A-Z\u0391-\u03a9\u0410-\u042f])|[a-z](?=[._]))){0,2}"
_AFTER_SURNAME = r"(?:,\s{0,2}|[ _.])"
# How these letters are written where a keyboard or a passport lacks them.
_SPELLED_OUT = {"ä": "ae", "ö": "oe", "ü": "ue", "ø": "oe", "å": "aa", "đ": "dj"}
_LIGATURES = {"æ": "ae", "œ": "oe", "ß": "ss", "þ": "th"}
_UNIT = regex("|".join([*_LIGATURES.values(), "."]), re.IGNORECASE)
# What a list brings along from a file, a spreadsheet or a contact card.
_BETWEEN_ENTRIES = regex(r"[\r\n\t;]")
_MARKS = regex("[\u200b\u200e\u200f\u202a-\u202e\u2066-\u2069\ufeff]")
_BULLET = regex(r"\A(?:[-*–]\s|[•·]|\d{1,3}[.)]\s)")
_AROUND_ENTRY = " \u00a0,\"'“”„‘’«»"


def listed(entries: Iterable[str]) -> list[str]:
    """The words themselves, where an entry is a whole list or has a bullet, quotes or unseen marks."""
    pieces = (piece.strip() for entry in entries for piece in _BETWEEN_ENTRIES.split(_MARKS.sub("", entry)))
    words = (_BULLET.sub("", piece).strip(_AROUND_ENTRY) or piece for piece in pieces if piece)
    return [unicodedata.normalize("NFC", word) for word in words]


class WordList:
    """Words in any letter case, with or without accents, and however a file name or an address joins them."""

    def __init__(self, words: Iterable[str]) -> None:
        spellings: dict[str, dict[str, None]] = {}
        for word in listed(words):
            spellings.setdefault(without_variants(word).casefold(), {}).update(dict.fromkeys(_patterns(word)))
        self._patterns = {word: re.compile("|".join(ways), re.IGNORECASE) for word, ways in spellings.items()}

    def findings(self, text: str) -> Iterator[Finding]:
        """`text` is without variants."""
        for identity, pattern in self._patterns.items():
            for match in pattern.finditer(text):
                yield Finding(*match.span(), "WORD", identity)


def name_parts(word: str) -> list[str]:
    """Each word of a listed name, to be offered alone. An initial is none, and a single word has no parts."""
    pieces = word.replace(",", " ").split()
    parts = (piece.strip('.;"“”()') for piece in pieces if not _is_initial(piece))
    return list(dict.fromkeys(filter(None, parts))) if len(pieces) > 1 else []


def _is_initial(piece: str) -> bool:
    letter = piece.rstrip(".")
    return len(letter) == 1 and letter.lower() != letter.upper()


def _patterns(word: str) -> Iterator[str]:
    lower = word.translate(str.maketrans("ÄÖÜØÅĐÆŒÞ", "äöüøåđæœþ"))
    plain = without_variants(lower.translate(str.maketrans(_LIGATURES)))
    spelled_out = without_variants(lower.translate(str.maketrans(_SPELLED_OUT | _LIGATURES)))
    for spelling in (spelled_out, plain):
        # "Ann" must spare "planning", but a longer name also goes from inside a user name or before a suffix.
        is_short = len(word) < 5 and word[0] < "\u0530"
        yield _whole(_in_order(spelling.split())) if is_short else _in_order(spelling.split())
        yield from map(_whole, _as_a_name(spelling))
    # A listed "Mueller" is the "Müller" of the text, which has lost its dots by now.
    if len(word) >= 5 and (shortened := re.sub(r"(?i)(?<=[aou])e(?=\w)|(?<=a)a", "", plain)) != plain:
        yield _whole(_in_order(shortened.split()))


def _as_a_name(name: str) -> Iterator[str]:
    """With other middle initials or none, and with the surname first."""
    surname, _, given = name.partition(",")
    pieces = [piece for piece in f"{given} {surname}".split() if not _is_initial(piece)]
    if 1 < len(pieces) <= 4 and all(re.fullmatch(r"[^\W\d][\w'-]*", piece) for piece in pieces):
        for cut in range(1, len(pieces)):
            first, last = _in_order(pieces[:cut]), _in_order(pieces[cut:])
            yield first + _INITIALS + _BETWEEN_WORDS + last
            yield last + _AFTER_SURNAME + first


def _whole(body: str) -> str:
    return rf"(?:(?<!{_LETTER})|{_CAMEL_HUMP}){body}(?:(?!{_LETTER})|{_CAMEL_HUMP})"


def _in_order(words: list[str]) -> str:
    pieces = re.sub(r"(?<=\w)-(?=\w)", " ", " ".join(words)).split()
    return _BETWEEN_WORDS.join("".join(map(_spellings, _UNIT.findall(piece))) for piece in pieces)


def _spellings(unit: str) -> str:
    """One letter, or two that a ligature may stand for."""
    forms = [re.escape(form) for form in sorted({unit, unicodedata.normalize("NFD", unit), unit.upper()})]
    if len(unit) == 2:
        forms = [_ACCENTS.join(unit), *(one for one, two in _LIGATURES.items() if two == unit.lower())]
    return f"(?>{'|'.join(forms)}){_ACCENTS}"
