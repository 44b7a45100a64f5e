"""The math tree on one line, as people type math in a letter: x = (−b ± √(b² − 4ac))/(2a)."""

import re
from xml.etree.ElementTree import Element

from chatbinder.markup.math import ACCENTS, styled_letters

_SCRIPTS = {
    "^": dict(zip("0123456789+−-=()niT′″‴∘∗†", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁼⁽⁾ⁿⁱᵀ′″‴°*†", strict=True)),
    "_": dict(zip("0123456789+−-=()ijkmnx", "₀₁₂₃₄₅₆₇₈₉₊₋₋₌₍₎ᵢⱼₖₘₙₓ", strict=True)),
}
_SIDES = {"msub": "_", "munder": "_", "msup": "^", "mover": "^", "msubsup": "_^", "munderover": "_^"}
_UNSPACED = frozenset("()[]{}⟨⟩⌊⌋⌈⌉|‖/!′″‴…⋯⋮⋱⋅")
_SIGNS = frozenset("+−±∓")
_ONE_TERM = re.compile(r"[0-9.]+|\S[\u0300-\u036f\u20d0-\u20ff]*[⁰-ₜ²³¹ᵢⱼ′]*")
_SPACES = re.compile(r" {2,}")
# Stands for a wide space, which the collapsing of spaces must spare.
_WIDE = "\t"


def linear_formula(root: Element) -> str:
    """A display that is a stack of equations has a line for each."""
    is_stack = (
        root.get("display") == "block" and len(root) == 1 and root[0].get("class") in ("aligned", "lines")
    )
    lines = [_cells(row, root[0]) for row in root[0]] if is_stack else [_row(root)]
    return "\n".join(re.sub(r" *\t[ \t]*", "   ", _SPACES.sub(" ", line).strip()) for line in lines)


def as_script(text: str, side: str) -> str:
    """`text` raised ("^") or lowered ("_"): in Unicode's small letters if it has them all."""
    small = _SCRIPTS[side]
    tight = text.replace(" ", "")
    if all(character in small for character in tight):
        return "".join(small[character] for character in tight)
    return side + (text if len(text) == 1 else f"({text})")


def _row(parent: Element) -> str:
    pieces = []
    before = None
    for child in parent:
        text = _text(child)
        if child.tag == "mo" and text not in _UNSPACED and not child.get("largeop"):
            is_sign = text in _SIGNS and (before is None or before.tag == "mo") and parent.tag != "mtd"
            text = text if is_sign else f"{text} " if text in ",;" else f" {text} "
        elif len(parent) > 1 and _is_fraction(child):
            # 1/2x would be read as 1/(2x).
            index = len(pieces)
            if any(
                0 <= at < len(parent) and parent[at].tag not in ("mo", "mspace")
                for at in (index - 1, index + 1)
            ):
                text = f"({text})"
        elif before is not None and before.tag != "mo" and child.get("class") in ("apply", "nary"):
            text = f" {text}"
        elif child.tag in _SIDES and re.search(r"[_^]\w$", text) and len(pieces) + 1 < len(parent):
            text += " "
        pieces.append(text)
        before = child
    return "".join(pieces).strip(" ")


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
    if node.tag in _SIDES:
        return _scripted(node)
    match node.tag, node.get("class"):
        case _, "fenced":
            return f"{node[0].text}{_row(node[1])}{node[2].text}"
        case _, "nary" | "apply":
            operand = _row(node[1])
            return _text(node[0]) + ("" if operand[:1] == "(" and node[0].tag == "mi" else " ") + operand
        case "mfrac", _:
            return ("/" if node.get("linethickness") is None else " over ").join(map(_term, node))
        case "msqrt", _:
            return "√" + (_term(node[0]) if len(node) == 1 else f"({_row(node)})")
        case "mroot", _:
            return f"{as_script(_text(node[1]), '^')}√{_term(node[0])}"
        case "mtable", _:
            return "; ".join(_cells(row, node) for row in node)
        case "mspace", _:
            width = float(node.attrib["width"][:-2])
            return _WIDE if width >= 1 else " " if width > 0 else ""
        case "mphantom", _:
            return " "
        case "menclose", _ if node.get("notation") != "box":
            return f"~~{_row(node)}~~"
    return _row(node)


def _cells(row: Element, table: Element) -> str:
    return (", " if table.get("class") == "matrix" else " ").join(map(_row, row))


def _scripted(node: Element) -> str:
    match node.get("class"):
        case "accent" | "bar" as kind:
            base = _term(node[0])
            line = "\u0305" if node.tag == "mover" else "\u0332"
            if kind == "bar":
                return "".join(letter + line for letter in _text(node[0]))
            return base + ACCENTS[node[1].text or ""]
        case "brace":
            return _term(node[0])
    base = _text(node[0]) if node[0].tag in _SIDES else _term(node[0])
    scripts = zip(node[1:], _SIDES[node.tag], strict=True)
    return base + "".join(as_script(_text(script).strip(), side) for script, side in scripts)
