"""Formulas as embedded formula documents."""

from xml.etree.ElementTree import Element

from chatbinder.writers.odt.starmath import starmath
from chatbinder.writers.shared.office.elements import Formula
from chatbinder.writers.shared.office.package import DECLARATION, attribute, escape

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


def _mathml(node: Element) -> str:
    names = node.attrib | ({"accent": "true"} if node.get("class") == "accent" else {})
    attributes = "".join(f' {name}="{attribute(value)}"' for name, value in names.items() if name != "class")
    return f"<{node.tag}{attributes}>{escape(node.text or '')}{''.join(map(_mathml, node))}</{node.tag}>"


def formula_parts(formula: Formula) -> dict[str, str]:
    root = f'<math xmlns="http://www.w3.org/1998/Math/MathML" display="{formula.tree.get("display")}">'
    content = "".join(map(_mathml, formula.tree))
    annotation = f'<annotation encoding="StarMath 5.0">{escape(starmath(formula.tree))}</annotation>'
    size, is_inline = int(formula.size + 0.5), not formula.display
    return {
        "content.xml": f"{DECLARATION}{root}<semantics><mrow>{content}</mrow>{annotation}</semantics></math>",
        "settings.xml": settings(BaseFontHeight=size, IsTextMode=is_inline, LeftMargin=0, RightMargin=0),
    }
