"""The math tree on one line, as people type math in a letter: x = (−b ± √(b² − 4ac))/(2a)."""

import re
import unicodedata
from xml.etree.ElementTree import Element

from chatbinder.markup.math import ACCENTS, styled_letters
from chatbinder.markup.math.elements import SIDES, ems_of
from chatbinder.patterns import regex

_SCRIPTS = {
    "^": dict(zip("0123456789+−-=()niT′″‴∘∗†", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁼⁽⁾ⁿⁱᵀ′″‴°*†", strict=True)),
    "_": dict(zip("0123456789+−-=()ijkmnx", "₀₁₂₃₄₅₆₇₈₉₊₋₋₌₍₎ᵢⱼₖₘₙₓ", strict=True)),
}
_UNSPACED = frozenset("([{⟨⌊⌈/⋅")
_FACTORS = frozenset(")]}⟩⌋⌉|‖!′″‴…⋯⋮⋱")
_SIGNS = frozenset("+−±∓¬")
_WIDEST_INDENT = 40
_ONE_TERM = regex(r"[0-9.,]+|[d∂Δ√]?\S[\u0300-\u036f\u20d0-\u20ff]*[⁰-ₜ²³¹ᵢⱼ′]*")
_SPACES = regex(r" {2,}")
# Stands for a wide space, which the collapsing of spaces must spare.
_WIDE = "\t"


def linear_formula(root: Element) -> str:
    """A display that is a stack of equations has a line for each, lined up at their first "&"."""
    kind = root[0].get("class") if root.get("display") == "block" and len(root) == 1 else None
    if kind not in ("aligned", "lines"):
        return _tidied(_row(root))
    rows = [(_tidied(_row(row[0])), _tidied(" ".join(map(_row, row[1:])))) for row in root[0]]
    width = min(_WIDEST_INDENT, max(len(left) for left, _ in rows)) if kind == "aligned" else 0
    return "\n".join(f"{left:>{width}} {right}".rstrip() for left, right in rows)


def _tidied(text: str) -> str:
    return re.sub(r" ?\t[ \t]*", "   ", _SPACES.sub(" ", text).strip())


def as_script(text: str, side: str) -> str:
    """`text` raised ("^") or lowered ("_"): in Unicode's small letters if it has them all."""
    small = _SCRIPTS[side]
    tight = text.replace(" ", "")
    if all(character in small for character in tight):
        return "".join(small[character] for character in tight)
    return side + (text if len(text) == 1 else f"({text})")


def _row(parent: Element) -> str:
    padded = [None, *parent, None]
    return "".join(map(_spaced, padded, parent, padded[2:])).strip(" ")


def _spaced(before: Element | None, node: Element, after: Element | None) -> str:
    text = _text(node)
    follows_factor, has_factor = (side is not None and not _separates(side) for side in (before, after))
    if node.tag == "mo" and text in (",", ";"):
        return f"{text} "
    if _separates(node) and node.tag != "mspace":
        return text if text in _UNSPACED or (text in _SIGNS and not follows_factor) else f" {text} "
    if _is_fraction(node):
        # 1/2x would be read as 1/(2x).
        return f"({text})" if follows_factor or has_factor else text
    if follows_factor and node.get("class") in ("apply", "nary"):
        return f" {text}"
    return f"{text} " if has_factor and node.tag in SIDES and text[-2:-1] in ("_", "^") else text


def _separates(node: Element) -> bool:
    """Whether it is a space or an operator, even one with a label above it."""
    head = node[0] if node.tag in ("mover", "munderover") else node
    return head.tag in ("mo", "mspace") and head.text not in _FACTORS and not head.get("largeop")


def _is_fraction(node: Element) -> bool:
    return node.tag == "mfrac" or (len(node) == 1 and _is_fraction(node[0]) and node.tag == "mstyle")


def _term(node: Element) -> str:
    """In brackets, unless it reads as one thing."""
    text = _text(node).strip()
    is_whole = node.get("class") == "fenced" or node.tag in ("mi", "mn", "mo") or _ONE_TERM.fullmatch(text)
    return text if is_whole or not text or (node.tag == "mtext" and " " not in text) else f"({text})"


def _text(node: Element) -> str:
    if node.text is not None:
        # Other alphabets only mark a font, which few readers of plain text have.
        variant = node.get("mathvariant", "")
        return styled_letters(node.text, variant) if variant in ("double-struck", "script") else node.text
    if node.tag in SIDES:
        return _scripted(node)
    match node.tag, node.get("class"):
        case _, "fenced" if [part.get("linethickness") for part in node[1]] == ["0"]:
            return f"C({', '.join(map(_text, node[1][0]))})"
        case _, "fenced":
            return f"{node[0].text}{_row(node[1])}{node[2].text}"
        case _, "nary" | "apply":
            operand = _row(node[1])
            is_tight = operand[:1] in ("(", "[") and node.get("class") == "apply"
            return _text(node[0]) + ("" if is_tight else " ") + operand
        case "mfrac", _:
            return ("/" if node.get("linethickness") is None else " over ").join(map(_term, node))
        case "msqrt", _:
            return "√" + (_term(node[0]) if len(node) == 1 else f"({_row(node)})")
        case "mroot", _:
            return f"{as_script(_text(node[1]), '^')}√{_term(node[0])}"
        case "mtable", _:
            between = ", " if node.get("class") == "matrix" else " "
            return "; ".join(between.join(map(_row, row)) for row in node)
        case "mspace", _:
            width = ems_of(node)
            return _WIDE if width >= 1 else " " if width > 0 else ""
        case "mphantom", _:
            return " "
        case "menclose", _ if node.get("notation") != "box":
            return f"~~{_row(node)}~~"
    return _row(node)


def _scripted(node: Element) -> str:
    match node.get("class"):
        case "accent":
            return _term(node[0]) + ACCENTS[node[1].text or ""]
        case "bar":
            line = "\u0305" if node.tag == "mover" else "\u0332"
            return "".join(letter + line * (not unicodedata.combining(letter)) for letter in _text(node[0]))
        case "brace":
            return _term(node[0])
    is_whole = node[0].tag in SIDES or node[0].tag == "mtext"
    base = _text(node[0]) if is_whole else _term(node[0])
    scripts = zip(node[1:], SIDES[node.tag], strict=True)
    return base + "".join(as_script(_text(script).strip(), side) for script, side in scripts)
