"""The math tree as MathML Core, the part of MathML that every browser draws.

Core has no mathvariant but "normal", no menclose and no table attributes. Letters become Unicode's styled
ones, and the rest becomes classes for the HTML writer's stylesheet.
"""

from html import escape
from itertools import pairwise
from xml.etree.ElementTree import Element

from chatbinder.markup.math.elements import BRACKETS, SIDES
from chatbinder.markup.math.letters import styled_letters
from chatbinder.markup.math.rows import core

_NAMESPACE = "http://www.w3.org/1998/Math/MathML"
_THIN = '<mspace width="0.167em"></mspace>'
_TIGHT = ' lspace="0" rspace="0"'
_PRIMES = frozenset("′″‴")
_UNSPACED = BRACKETS | _PRIMES | {"/"}
# Browsers space these as punctuation, and TeX as relations.
_RELATIONS = frozenset(":∴∵")
_SIGNS = frozenset("+−±∓")
_BREAKS = _SIGNS | frozenset("=≈≡≠<>≤≥⇒⟹⇔⟺→×")
_OPERAND_ENDS = frozenset("!|…⋯")
# Math fonts hold the wider forms under the combining characters, and a full-size arrow dwarfs a letter.
_BETTER_ACCENTS: dict[tuple[str | None, str | None], str] = {
    ("ˆ", "true"): '<mo stretchy="true">\u0302</mo>',
    ("˜", "true"): '<mo stretchy="true">\u0303</mo>',
    ("ˇ", "true"): '<mo stretchy="true">\u030c</mo>',
    ("→", "false"): '<mo stretchy="false" mathsize="70%">→</mo>',
}
_KEPT = ("width", "linethickness", "displaystyle", "mathcolor")


def to_mathml(root: Element, breakable: bool = False) -> str:
    """Markup that is both HTML and XML.

    Browsers never break a formula. A `breakable` one is several, cut before its outer relations and signs.
    """
    pieces = _pieces(root)
    cuts = [index for index in range(1, len(root)) if breakable and _may_break(root[index - 1], root[index])]
    if not cuts:
        return f'<math xmlns="{_NAMESPACE}" display="{root.get("display")}">{"".join(pieces)}</math>'
    style = ' displaystyle="true"' if root.get("display") == "block" else ""
    parts = (
        # With nothing before it, a sign would lose its spacing.
        f'<math xmlns="{_NAMESPACE}"{style}>{"<mi></mi>" if start else ""}{"".join(pieces[start:end])}</math>'
        for start, end in pairwise([0, *cuts, len(root)])
    )
    return f'<span class="breakable" dir="ltr">{"<wbr/>".join(parts)}</span>'


def _may_break(before: Element, after: Element) -> bool:
    return before.tag != "mo" and (after.tag == "mspace" or (after.tag == "mo" and after.text in _BREAKS))


def _row(parent: Element) -> str:
    return "".join(_pieces(parent))


def _pieces(parent: Element) -> list[str]:
    """The markup of each child of a row."""
    pieces = []
    before = None
    for child in parent:
        if before is None:
            pieces.append(_markup(child))
        elif child.tag == before.tag == "mo" and child.text in _SIGNS and before.text not in _OPERAND_ENDS:
            # Browsers take any operator after the first for a binary one, even the minus of "= −1".
            pieces.append(f'<mo form="prefix">{child.text}</mo>')
        else:
            # TeX puts a thin space between a function and the factor before it.
            has_gap = child.get("class") == "apply" and core(before).tag not in ("mo", "mspace")
            pieces.append(_THIN * has_gap + _markup(child))
        before = child
    return pieces


def _markup(node: Element) -> str:
    tag = node.tag
    if node.text is not None:
        return _operator(node) if tag == "mo" else _token(node)
    if tag in SIDES:
        return _marked(node) if node.get("class") else _scripted(node)
    if tag == "mtable":
        return _table(node)
    if tag == "menclose":
        return f'<mrow class="{node.attrib["notation"].replace("box", "boxed")}">{_row(node)}</mrow>'
    if node.get("class") == "apply":
        name, argument = node
        first = core(argument[0]) if len(argument) else None
        is_tight = first is None or (first.get("class") == "fenced" and first[0].text in ("(", "["))
        return (
            f"<mrow>{_markup(name)}<mo{_TIGHT}>\u2061</mo>{'' if is_tight else _THIN}{_row(argument)}</mrow>"
        )
    attributes = "".join(f' {name}="{value}"' for name, value in node.items() if name in _KEPT)
    content = "".join(map(_markup, node)) if tag in ("mfrac", "mroot") else _row(node)
    return f"<{tag}{attributes}>{content}</{tag}>"


def _scripted(node: Element) -> str:
    base = _markup(node[0])
    if node.tag == "msup" and node[1].text in _PRIMES:
        # A prime's glyph is raised already, and Chromium would raise it again.
        return f"<mrow>{base}{_markup(node[1])}</mrow>"
    if "minsize" in node[0].attrib:
        # Chromium sizes an operator only in a row that holds something else.
        base = f"<mrow>{base}<mi></mi></mrow>"
    # TeX puts no space around the operators of a script.
    scripts = "".join(map(_markup, node[1:])).replace("<mo>", f"<mo{_TIGHT}>")
    return f"<{node.tag}>{base}{scripts}</{node.tag}>"


def _marked(node: Element) -> str:
    base, mark = map(_markup, node)
    is_over = node.tag == "mover"
    if node.get("class") == "bar":
        # Few fonts can stretch a line, so the stylesheet draws it.
        return f'<mrow class="{"overline" if is_over else "underline"}">{base}</mrow>'
    mark = _BETTER_ACCENTS.get((node[1].text, node[1].get("stretchy")), mark)
    return f'<{node.tag} {"accent" if is_over else "accentunder"}="true">{base}{mark}</{node.tag}>'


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
    if text in _RELATIONS:
        attributes = ' lspace="0.278em" rspace="0.278em"'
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
