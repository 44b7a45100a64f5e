"""Formulas as embedded formula documents."""

from dataclasses import replace
from xml.etree.ElementTree import Element

from chatbinder.writers.odt.starmath import starmath
from chatbinder.writers.shared.office.elements import Formula
from chatbinder.writers.shared.office.package import DECLARATION, attribute, escape

# In points: a little less than a line of a list item.
_WIDEST = 400
_SMALLEST_TYPE = 6
_SETTING_TYPES = {bool: "boolean", int: "short", str: "string"}


def settings(**items: bool | int | str) -> str:
    entries = "".join(
        f'<config:config-item config:name="{name}"'
        f' config:type="{_SETTING_TYPES[type(value)]}">'
        f"{str(value).lower()}</config:config-item>"
        for name, value in items.items()
    )
    return (
        f"{DECLARATION}<office:document-settings"
        ' xmlns:office="urn:oasis:names:tc:opendocument:xmlns:office:1.0"'
        ' xmlns:config="urn:oasis:names:tc:opendocument:xmlns:config:1.0" xmlns:ooo="http://openoffice.org/2004/office"'
        ' office:version="1.3"><office:settings><config:config-item-set'
        ' config:name="ooo:configuration-settings">'
        f"{entries}</config:config-item-set></office:settings></office:document-settings>"
    )


def in_stretches(formula: Formula) -> list[Formula]:
    """An embedded object cannot wrap, so a long formula is cut at its operators, and else set smaller."""
    if len(formula.tex) < 60 or _width(formula.tree) * formula.size <= _WIDEST:
        return [formula]
    rows, used = [Element("math", formula.tree.attrib)], 0.0
    for node in formula.tree:
        if node.tag in ("mo", "mspace") and used * formula.size > _WIDEST / 3:
            rows.append(Element("math", formula.tree.attrib))
            used = 0
        rows[-1].append(node)
        used += _width(node)
    sizes = (max(_SMALLEST_TYPE, min(formula.size, _WIDEST // max(1, _width(row)))) for row in rows)
    return [
        replace(formula, tree=row, size=size, tex=formula.tex if row is rows[0] else "")
        for row, size in zip(rows, sizes, strict=True)
    ]


def _width(node: Element) -> float:
    """An estimate, in ems."""
    if node.text:
        return 0.5 * len(node.text) + 0.3 * (node.tag == "mo")
    if node.tag == "mtable":
        return sum(max(map(_width, column)) + 1 for column in zip(*node, strict=True))
    widths = [_width(child) for child in node]
    if node.tag in ("mfrac", "munder", "mover", "munderover"):
        return max(widths)
    if node.tag in ("msub", "msup", "msubsup"):
        return widths[0] + 0.6 * max(widths[1:])
    return sum(widths)


def _mathml(node: Element) -> str:
    names = node.attrib | ({"accent": "true"} if node.get("class") == "accent" else {})
    attributes = "".join(f' {name}="{attribute(value)}"' for name, value in names.items() if name != "class")
    return f"<{node.tag}{attributes}>{escape(node.text or '')}{''.join(map(_mathml, node))}</{node.tag}>"


def formula_parts(formula: Formula) -> list[tuple[str, str]]:
    root = f'<math xmlns="http://www.w3.org/1998/Math/MathML" display="{formula.tree.get("display")}">'
    content = "".join(map(_mathml, formula.tree))
    annotation = f'<annotation encoding="StarMath 5.0">{escape(starmath(formula.tree))}</annotation>'
    size = int(formula.size + 0.5)
    return [
        (
            "content.xml",
            f"{DECLARATION}{root}<semantics><mrow>{content}</mrow>{annotation}</semantics></math>",
        ),
        (
            "settings.xml",
            settings(BaseFontHeight=size, IsTextMode=not formula.display, LeftMargin=0, RightMargin=0),
        ),
    ]
