"""Text as searching compares it: without case, accents or Markdown's emphasis marks.

Folded text is UTF-8, because one emoji would make a Python string four bytes per character throughout.
"""

import string
import unicodedata
from functools import cache

from chatbinder.patterns import regex

_ASCII = bytes(range(128))
_LOWER = bytes.maketrans(f"{string.ascii_uppercase}\n\r\t".encode(), f"{string.ascii_lowercase}   ".encode())
_EMPHASIS = b"*`"
# Latin, Greek and Cyrillic accents, Hebrew points, Arabic vowel marks and invisible characters. The marks of
# Indic scripts, Thai and kana make other letters, and stay.
_IGNORED = regex("[\u0300-\u036f\u0591-\u05bd\u05bf-\u05c7\u0640\u064b-\u065f\u0670\u00ad\u200b\ufe0f]")
_UNDECOMPOSED = str.maketrans("ıøłđħ’‘“”‐", "ioldh''\"\"-")
# Decomposed Hangul and kana, as macOS file names spell them.
_DECOMPOSED = frozenset(map(chr, [*range(0x1161, 0x1176), 0x3099, 0x309A]))
# Past this many letters to replace, one slow pass beats a fast pass for each.
_MOST_PASSES = 48


@cache
def fold_character(char: str) -> bytes:
    bare = _IGNORED.sub("", unicodedata.normalize("NFKD", unicodedata.normalize("NFKD", char).casefold()))
    folded = unicodedata.normalize("NFC", bare).translate(_UNDECOMPOSED)
    return folded.encode(errors="replace").translate(_LOWER, _EMPHASIS)


@cache
def _changes(char: str) -> bool:
    return fold_character(char) != char.encode()


def fold(text: str) -> bytes:
    data = text.encode(errors="replace").translate(_LOWER, _EMPHASIS)
    if text.isascii():
        return data
    others = set(data.translate(None, _ASCII).decode())
    if not _DECOMPOSED.isdisjoint(others) and (composed := unicodedata.normalize("NFC", text)) != text:
        return fold(composed)
    return replace_characters(
        data, {char: fold_character(char).decode() for char in filter(_changes, others)}
    )


def replace_characters(data: bytes, changes: dict[str, str]) -> bytes:
    if len(changes) > _MOST_PASSES:
        return data.decode().translate(str.maketrans(changes)).encode()
    for char, new in changes.items():
        data = data.replace(char.encode(), new.encode())
    return data
