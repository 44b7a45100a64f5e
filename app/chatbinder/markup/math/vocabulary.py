"""The LaTeX commands that we know, by kind. Keys are commands without their backslash."""

import json
import unicodedata
from pathlib import Path

from chatbinder.markup.math.scanner import UnreadableError

_TABLES = json.loads(Path(__file__).with_suffix(".json").read_bytes())

# Those that latex2mathml's table lacks, or gives a character that math fonts draw differently, and frequent
# ones, which need not wait for that table to load.
_SYMBOLS: dict[str, str] = _TABLES["symbols"]
FUNCTIONS = frozenset(_TABLES["functions"])
FUNCTIONS_WITH_LIMITS: dict[str, str] = _TABLES["functions_with_limits"]
FONTS: dict[str, str] = _TABLES["fonts"]
FONT_SWITCHES: dict[str, str] = _TABLES["font_switches"]
TEXT_FONTS: dict[str, str] = _TABLES["text_fonts"]
ACCENT_MARKS: dict[str, str] = _TABLES["accents"]
# The element, its class and the mark.
MARKS: dict[str, list[str]] = _TABLES["marks"]
ARROWS: dict[str, str] = _TABLES["arrows"]
ENCLOSURES: dict[str, str] = _TABLES["enclosures"]
SPACES: dict[str, float] = _TABLES["spaces"]
SIZES: dict[str, str] = _TABLES["sizes"]
IGNORED = frozenset(_TABLES["ignored"])
IGNORED_WITH_ARGUMENT = frozenset(_TABLES["ignored_with_argument"])
# None of these repeats an argument, so expansion cannot grow exponentially.
MACROS: dict[str, str] = _TABLES["macros"]
# The table's class and its brackets.
ENVIRONMENTS: dict[str, list[str]] = _TABLES["environments"]
# Shades that can be read on both a light and a dark page.
COLOURS: dict[str, str] = _TABLES["colours"]

ACCENTS = dict(
    zip(
        "ˆˇ˜´`˙¨⋯˘¯˚→←↔",
        "\u0302\u030c\u0303\u0301\u0300\u0307\u0308\u20db\u0306\u0304\u030a\u20d7\u20d6\u20e1",
        strict=True,
    )
)


def symbol(name: str) -> str:
    """The character that a command such as "alpha" stands for."""
    if name in _SYMBOLS:
        return _SYMBOLS[name]
    from latex2mathml.symbols_parser import convert_symbol

    code = convert_symbol(f"\\{name}")
    if not code or unicodedata.category(character := chr(int(code, 16)))[0] in "MC":
        raise UnreadableError
    return character
