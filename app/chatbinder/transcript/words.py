"""Finding the words that the person asked to have redacted."""

import re
import unicodedata
from collections.abc import Iterable, Iterator

from chatbinder.transcript.disguises import without_variants
from chatbinder.transcript.sensitive import Finding

_LETTER = r"[A-Za-z\u00c0-\u052f]"
_CAMEL_HUMP = r"(?-i:(?<=[a-z])(?=[A-Z]))"
_ACCENTS = r"[\u0300-\u036f]{0,3}"
_BETWEEN_WORDS = r"[\s_+.*>\\-]{0,8}"


class WordList:
    """Words in any letter case, with or without accents, and however a file name or an address joins them."""

    def __init__(self, words: Iterable[str]) -> None:
        plain = (without_variants(unicodedata.normalize("NFC", word.strip())) for word in words)
        self._patterns = {word.casefold(): _pattern(word) for word in plain if word}

    def findings(self, text: str) -> Iterator[Finding]:
        """`text` is without variants."""
        for identity, pattern in self._patterns.items():
            for match in pattern.finditer(text):
                yield Finding(*match.span(), "WORD", identity)


def _spellings(char: str) -> str:
    forms = sorted({char, unicodedata.normalize("NFD", char), char.upper()})
    return f"(?>{'|'.join(map(re.escape, forms))}){_ACCENTS}"


def _pattern(word: str) -> re.Pattern[str]:
    pieces = re.sub(r"(?<=\w)-(?=\w)", " ", word).split()
    body = _BETWEEN_WORDS.join("".join(map(_spellings, piece)) for piece in pieces)
    # "Ann" must spare "planning", but a longer name also goes from inside a user name or before a suffix.
    if len(word) < 5 and word[0] < "\u0530":
        body = rf"(?:(?<!{_LETTER})|{_CAMEL_HUMP}){body}(?:(?!{_LETTER})|{_CAMEL_HUMP})"
    return re.compile(body, re.IGNORECASE)
