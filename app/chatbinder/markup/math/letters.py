"""Unicode's mathematical alphabets, in which a letter carries its own font."""

import unicodedata
from functools import cache

_STYLE_NAMES = {"bold-sans-serif": "SANS-SERIF BOLD"}
# The letters that Unicode had before its mathematical alphabets are named differently.
_OLDER_NAMES = {"fraktur": "BLACK-LETTER", "script": "SCRIPT", "double-struck": "DOUBLE-STRUCK"}
_LETTER_NAMES = {
    "ϵ": "EPSILON SYMBOL",
    "λ": "SMALL LAMDA",
    "∇": "NABLA",
    "∂": "PARTIAL DIFFERENTIAL",
}


@cache
def _styled_letter(letter: str, variant: str) -> str:
    if (letter, variant) == ("h", "italic"):
        return "ℎ"
    name = _LETTER_NAMES.get(letter) or unicodedata.name(letter, "")
    name = name.removeprefix("LATIN ").removeprefix("GREEK ").replace(" LETTER", "")
    style = _STYLE_NAMES.get(variant) or variant.upper().replace("BOLD-", "BOLD ")
    for prefix in (f"MATHEMATICAL {style}", _OLDER_NAMES.get(variant, "?")):
        try:
            return unicodedata.lookup(f"{prefix} {name}")
        except KeyError:
            continue
    return letter


def styled_letters(text: str, variant: str) -> str:
    """`text` in one of Unicode's mathematical alphabets. What the alphabet lacks stays as it is."""
    if variant in ("", "normal"):
        return text
    return "".join(_styled_letter(letter, variant) for letter in text)
