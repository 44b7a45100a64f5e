"""The math tree as MathML Core, the part of MathML that every browser draws.

Core has no mathvariant but "normal", no menclose and no table attributes. Letters become Unicode's styled
ones, and the rest becomes classes for the HTML writer's stylesheet.
"""

import unicodedata
from functools import cache
from html import escape
from xml.etree.ElementTree import Element

from chatbinder.markup.math.elements import BRACKETS
from chatbinder.markup.math.rows import core

_NAMESPACE = "http://www.w3.org/1998/Math/MathML"
_STYLE_NAMES = {"bold-sans-serif": "SANS-SERIF BOLD"}
# The letters that Unicode had before its mathematical alphabets are named differently.
_OLDER_NAMES = {"fraktur": "BLACK-LETTER", "script": "SCRIPT", "double-struck": "DOUBLE-STRUCK"}
_LETTER_NAMES = {
    "ϵ": "EPSILON SYMBOL",
    "λ": "SMALL LAMDA",
    "∇": "NABLA",
    "∂": "PARTIAL DIFFERENTIAL",
}
_THIN = '<mspace width="0.167em"></mspace>'
_TIGHT = ' lspace="0" rspace="0"'
_UNSPACED = BRACKETS | {"/", "′", "″", "‴"}
_KEPT = ("width", "linethickness", "displaystyle", "mathcolor")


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


def to_mathml(root: Element) -> str:
    """Markup that is both HTML and XML."""
    return f'<math xmlns="{_NAMESPACE}" display="{root.get("display")}">{_row(root)}</math>'


def _row(parent: Element) -> str:
    pieces = []
    before = None
    for child in parent:
        if before is not None and _needs_gap(before, child):
            pieces.append(_THIN)
        # Browsers take any operator after the first for a binary one, even the minus of "= −1".
        is_sign = child.text in ("−", "+", "±", "∓") and child.tag == "mo"
        if is_sign and before is not None and before.tag == "mo" and before.text not in ("!", "|", "…", "⋯"):
            pieces.append(f'<mo form="prefix">{child.text}</mo>')
        else:
            pieces.append(_markup(child))
        before = child
    return "".join(pieces)


def _needs_gap(before: Element, after: Element) -> bool:
    """TeX puts a thin space between a function and the factor before it."""
    return after.get("class") == "apply" and core(before).tag not in ("mo", "mspace")


def _markup(node: Element) -> str:
    tag, kind = node.tag, node.get("class")
    if node.text is not None:
        return _operator(node) if tag == "mo" else _token(node)
    if tag == "mtable":
        return _table(node)
    if tag == "menclose":
        return f'<mrow class="{node.get("notation")}">{_row(node)}</mrow>'
    if kind == "apply":
        name, argument = node
        is_bracketed = len(argument) and core(argument[0]).get("class") == "fenced"
        gap = _THIN if len(argument) and not is_bracketed else ""
        return f"<mrow>{_markup(name)}<mo{_TIGHT}>\u2061</mo>{gap}{_row(argument)}</mrow>"
    if kind == "bar":
        # Few fonts can stretch a line, so the stylesheet draws it.
        return f'<mrow class="{"overline" if tag == "mover" else "underline"}">{_markup(node[0])}</mrow>'
    attributes = "".join(f' {name}="{value}"' for name, value in node.items() if name in _KEPT)
    if kind in ("accent", "brace"):
        attributes = ' accent="true"' if tag == "mover" else ' accentunder="true"'
    is_row = tag in ("mrow", "msqrt", "mstyle", "mphantom")
    return f"<{tag}{attributes}>{_row(node) if is_row else ''.join(map(_markup, node))}</{tag}>"


def _token(node: Element) -> str:
    tag, text, variant = node.tag, node.text or "", node.get("mathvariant", "")
    if tag == "mtext":
        style = f' class="{variant}"' if variant else ""
        return f"<mtext{style}>{escape(text, False).replace(' ', chr(0xA0))}</mtext>"
    upright = ' mathvariant="normal"' if variant and tag == "mi" and len(text) == 1 else ""
    return f"<{tag}{upright}>{escape(styled_letters(text, variant), False)}</{tag}>"


def _operator(node: Element) -> str:
    text = node.text or ""
    if not text:
        return ""
    attributes = _TIGHT if text in _UNSPACED else ""
    if stretchy := node.get("stretchy"):
        attributes += f' stretchy="{stretchy}"'
        if stretchy == "true" and text in BRACKETS:
            attributes += ' symmetric="true"'
    if size := node.get("minsize"):
        attributes += f' minsize="{size}" maxsize="{size}"'
    if node.get("largeop"):
        attributes += ' movablelimits="false"'
    return f"<mo{attributes}>{escape(text, False)}</mo>"


def _table(table: Element) -> str:
    kind = table.get("class")
    aligns = table.attrib["columnalign"].split()
    column_lines = ["", *table.get("columnlines", "").split(), *[""] * len(aligns)]
    row_lines = ["", *table.get("rowlines", "").split(), *[""] * len(table)]
    rows = []
    for row, row_line in zip(table, row_lines, strict=False):
        cells = []
        for cell, align, line in zip(row, aligns, column_lines, strict=False):
            # An operator that opens a cell gets its spacing only with something before it.
            lead = "<mi></mi>" if kind == "aligned" and align == "left" else ""
            ruled = " ruled" if line == "solid" else ""
            cells.append(f'<mtd class="{align}{ruled}">{lead}{_row(cell)}</mtd>')
        opening = '<mtr class="ruled">' if row_line == "solid" else "<mtr>"
        rows.append(f"{opening}{''.join(cells)}</mtr>")
    return f'<mtable class="{kind}">{"".join(rows)}</mtable>'
