"""Telling math from prices, shell variables and escaped brackets."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from chatbinder.patterns import regex

_ENVIRONMENTS = r"(?:equation|align|alignat|aligned|gather|multline|eqnarray|cases|[pbvV]?matrix)\*?"
# What follows a group in a pattern for sed.
_BACKREFERENCE = r"\S{0,40}?(?<!\\)\\[1-9]"
# Each body stops at the next opener of its kind, so a text full of openers is still scanned once.
_FORMULA = regex(
    rf"""\\\((?P<parens>(?>[^\\]++|\\[^()])*+)\\\)(?!{_BACKREFERENCE})
       | \\\[(?P<brackets>(?>[^\\]++|\\[^\[\]])*+)\\\]
       | (?<!\$)\$\$(?!\$)(?P<double>(?>[^\\$`]++|\\.|\$(?!\$))*+)\$\$
       | (?<![0-9])\$(?P<single>(?>[^\\$`\n]++|\\[^\n])++)\$(?![0-9])
       | (?P<bare>\\begin\{{(?P<name>{_ENVIRONMENTS})\}}
            (?>[^\\]++|\\(?!(?:begin|end)\{{(?P=name)\}}).)*+\\end\{{(?P=name)\}})""",
    re.VERBOSE | re.DOTALL,
)
_SIGN = regex(r"\\[a-zA-Z|{]|[\^={}<>+]|(?<!\\)_")
_STRONG_SIGN = regex(r"\\[a-zA-Z]|[\^=]|(?<![a-zA-Z]{2})_")
_PROSE = regex(r"(?<![a-z])[a-z]{3,}+[:,.]?\s|\s[a-z]{3}|[\u0400-\u1dff\u3000-\ud7ff\uff00-\uffef]")
_FUNCTION = regex(r"\b(?:log|exp|sin|cos|tan|mod|gcd|det)\b")
_COMMAND = regex(r"(?<![\w:])\\[a-zA-Z]{2}")
_EXPRESSION = regex(r"[a-zA-Z]\(|[0-9][a-z]\b| - ")
_MARKDOWN = regex(r"(?<![\^{])\*\*|\]\(http")
_VARIABLE_FOLLOWS = regex(r"[-/,.:;=+(\[\"'>_}]\$[A-Za-z_{(]")
_SUBSTANCE = regex(r"[^\s\-–,./|()]")


class Formula(NamedTuple):
    tex: str
    display: bool
    end: int


def formula_at(text: str, start: int) -> Formula | None:
    """The formula whose opening delimiter is at `start`."""
    found = _FORMULA.match(text, start)
    if not found:
        return None
    kind = found.lastgroup or ""
    body = found[kind]
    tex = body.strip()
    if tex.endswith("\\") and body[-1].isspace():
        tex += " "
    if not tex:
        return None
    if kind == "brackets":
        # "\[1\]" and "\[sic\]" are escaped brackets.
        is_math = bool(_SIGN.search(tex)) or (body[0].isspace() and body[-1].isspace())
        is_math = is_math or (bool(_EXPRESSION.search(tex)) and _reads_as_math(tex))
    elif kind == "double":
        # "$$ to $$$" is a restaurant's prices.
        is_math = tex not in ("to", "or", "and") and _reads_as_math(tex)
    elif kind == "single":
        is_math = _is_spaced_as_math(body) and _reads_as_math(tex)
        is_math = is_math and not _VARIABLE_FOLLOWS.match(text, found.end() - 2)
    else:
        is_math = True
    return Formula(tex, kind not in ("parens", "single"), found.end()) if is_math else None


def formulas_in(text: str, opener: re.Pattern[str]) -> Iterator[tuple[int, Formula]]:
    """Those that begin at a match of `opener`, each with its start."""
    at = 0
    for found in opener.finditer(text):
        if found.start() >= at and (formula := formula_at(text, found.start())):
            yield found.start(), formula
            at = formula.end


def _is_spaced_as_math(body: str) -> bool:
    if body[0].isspace() and body[-1].isspace():
        return bool(_STRONG_SIGN.search(body)) or (len(body) == 3 and body[1].isalpha())
    if body[0].isspace() or body[-1].isspace():
        # Not after a price or a variable, whose dollar has nothing to do with the next.
        return not (body[0].isdigit() or body[:2].isalpha()) and bool(_COMMAND.search(body))
    return True


def _reads_as_math(tex: str) -> bool:
    if "\\" in tex:
        return True
    if _MARKDOWN.search(tex) or not _SUBSTANCE.search(tex):
        return False
    return bool(_SIGN.search(tex)) or not _PROSE.search(_FUNCTION.sub("f", tex))
