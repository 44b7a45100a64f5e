"""A formula in LibreOffice's own notation, which it draws from and lets people edit.

Given MathML alone, it guesses this notation, and the guess loses accents and marks bars, half-open intervals
and aligned rows as errors.
"""

import json
import unicodedata
from collections.abc import Iterable
from pathlib import Path
from xml.etree.ElementTree import Element

from chatbinder.markup.math import ACCENTS, styled_letters
from chatbinder.markup.math.elements import SIDES, ems_of

_WORDS: dict[str, dict[str, str]] = json.loads(Path(__file__).with_name("starmath.json").read_bytes())
_LIMITS = {"_": "csub", "^": "csup"}
_WEIGHTS = {"bold": "bold nitalic", "bold-italic": "bold italic", "italic": "italic"}


def starmath(nodes: Iterable[Element]) -> str:
    """A row. An operator that lacks an operand gets an empty one, or it would be an error."""
    row = list(nodes)
    words = []
    after_operand = False
    for node in row:
        operator = _WORDS["operators"].get(node.text or "") if node.tag == "mo" else None
        if operator and len(row) > 1:
            words.append(operator if after_operand or operator[0] in "+-" else f"{{}} {operator}")
        else:
            words.append(_draw(node, spaced=len(row) > 1))
        after_operand = not operator or len(row) == 1
    return " ".join(words if after_operand or not row else [*words, "{}"])


def _group(nodes: Iterable[Element]) -> str:
    row = starmath(nodes)
    # A row that starts with text would be set flush left.
    return f"{{{{}} {row}}}" if row.startswith('"') else f"{{{row}}}"


def _slot(node: Element) -> str:
    return _group(node if node.tag == "mrow" and not node.get("class") else [node])


def _quoted(text: str) -> str:
    # The notation can escape a quotation mark but not a backslash, for which this is its twin.
    return '"{}"'.format(text.replace("\\", "⧵").replace('"', '\\"'))


def _token(node: Element, spaced: bool) -> str:
    text, variant = node.text or "", node.get("mathvariant", "")
    if variant in _WEIGHTS:
        return f"{{{_WEIGHTS[variant]} {_quoted(text)}}}"
    if variant not in ("", "normal"):
        return _quoted(styled_letters(text, variant))
    if node.tag == "mi" and not variant and len(text) == 1 and text.isalpha():
        return text if text.isascii() else f"{{italic {_quoted(text)}}}"
    if node.tag == "mn" and text.isascii() and text.isdigit():
        return f"{{{text}}}"
    is_binary = text.isalpha() or (unicodedata.category(text[0]) == "Sm" and text not in "|¬∀∃")
    return f"`{_quoted(text)}`" if spaced and node.tag == "mo" and is_binary else _quoted(text)


def _scripted(base: str, node: Element) -> str:
    slots = (side if node.tag.startswith("ms") else _LIMITS[side] for side in SIDES[node.tag])
    return base + "".join(f" {slot} {_slot(script)}" for slot, script in zip(slots, node[1:], strict=True))


def _marked(node: Element, label: str = "{}") -> str:
    base, mark = _slot(node[0]), node[1].text or ""
    above = node.tag == "mover"
    if node.get("class") == "bar":
        return f"{{{'overline' if above else 'underline'} {base}}}"
    if mark in "⏞⏟":
        return f"{{{base} {'overbrace' if above else 'underbrace'} {label}}}"
    if accent := above and _WORDS["accents"].get(ACCENTS.get(mark, "")):
        wide = accent in ("hat", "tilde", "vec") and len("".join(node[0].itertext())) > 1
        return f"{{{'wide' * wide}{accent} {base}}}"
    return f"{{{_scripted(base, node)}}}"


def _fenced(node: Element) -> str:
    opening, content, closing = node
    left, right = (_WORDS["brackets"].get(bracket.text or "") for bracket in (opening, closing))
    if left and right and opening.get("stretchy") == "true":
        return f"left {left.format(side='l')} {_slot(content)} right {right.format(side='r')}"
    return f"{{{_quoted(opening.text or '')} {_slot(content)} {_quoted(closing.text or '')}}}"


def _nary(node: Element) -> str:
    operator, operand = node
    sign = (operator if operator.tag == "mo" else operator[0]).text or ""
    name = _WORDS["large"].get(sign) or f"{{size *1.4 {_quoted(sign)}}}"
    return f"{{{_scripted(name, operator) if operator.tag in SIDES else name} {_slot(operand)}}}"


def _table(node: Element) -> str:
    aligns = node.get("columnalign", "center").split()
    rows = (
        " # ".join(f"align{side[0]} {_group(cell)}" for side, cell in zip(aligns, row, strict=True))
        for row in node
    )
    return f"matrix {{{' ## '.join(rows)}}}"


def _draw(node: Element, spaced: bool) -> str:
    match node.get("class") or node.tag:
        case "mi" | "mn" | "mo" | "mtext" | "function":
            return _token(node, spaced)
        case "accent" | "bar" | "brace":
            return _marked(node)
        case "fenced":
            return _fenced(node)
        case "nary":
            return _nary(node)
        case "apply":
            bracketed = len(node[1]) and node[1][0].get("class") == "fenced"
            return f"{{{_draw(node[0], False)} {'' if bracketed else '`'} {_slot(node[1])}}}"
        case "mfrac" if node.get("linethickness") == "0":
            return f"{{binom {_slot(node[0])} {_slot(node[1])}}}"
        case "mfrac":
            return f"{{{_slot(node[0])} over {_slot(node[1])}}}"
        case "mroot":
            return f"{{nroot {_slot(node[1])} {_slot(node[0])}}}"
        case "mspace":
            quarters = min(40, round(ems_of(node) * 8))
            return f"{{{'~' * (quarters // 4)}{'`' * (quarters % 4)}}}" if quarters > 0 else "{}"
        case "mover" | "munder" if node[0].get("class") == "brace" and node[0][1].text in ("⏞", "⏟"):
            return _marked(node[0], _slot(node[1]))
        case tag if tag in SIDES:
            return f"{{{_scripted(_slot(node[0]), node)}}}"
    return _table(node) if node.tag == "mtable" else _decorated(node)


def _decorated(node: Element) -> str:
    row = _group(node)
    if node.tag == "msqrt":
        return f"{{sqrt {row}}}"
    if node.tag == "mphantom":
        return f"{{phantom {row}}}"
    if node.get("notation") == "box":
        # The notation has no box, so it is made of four lines.
        return f"{{overline underline {{left lline ` {row} ` right rline}}}}"
    if node.tag == "menclose":
        return f"{{overstrike {row}}}"
    if colour := node.get("mathcolor"):
        return f"{{color rgb {' '.join(map(str, bytes.fromhex(colour[1:])))} {row}}}"
    return row
