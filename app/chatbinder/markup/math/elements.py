"""Making the elements of the math tree."""

import unicodedata
from collections.abc import Iterable
from xml.etree.ElementTree import Element

INTEGRALS = frozenset("∫∬∭⨌∮∯∰∱∲∳")
OPENERS = frozenset("([{⟨⌊⌈⟦")
CLOSERS = frozenset(")]}⟩⌋⌉⟧")
BARS = frozenset("|‖")
BRACKETS = OPENERS | CLOSERS | BARS
# Where the children after a base stand: "_" below it, and "^" above.
SIDES = {"msub": "_", "msup": "^", "msubsup": "_^", "munder": "_", "mover": "^", "munderover": "_^"}
_LARGE = INTEGRALS | frozenset("∑∏∐⋀⋁⋂⋃⨀⨁⨂⨄⨆")
# Unicode calls these operators or punctuation, but TeX sets them like letters.
_ORDINARY = frozenset('∞∂∇∅∀∃∄∠∡△□■∎√⊤♯℘%‰#&_@§¶\\"?.')
_TYPED = {"-": "−", "*": "∗", "·": "⋅", "–": "−", "’": "′", ":=": "≔"}
_BOLD = {"script": "bold-script", "fraktur": "bold-fraktur", "sans-serif": "bold-sans-serif"}


def leaf(tag: str, text: str, variant: str = "") -> Element:
    element = Element(tag, mathvariant=variant) if variant else Element(tag)
    element.text = text
    return element


def branch(tag: str, children: Iterable[Element], kind: str = "", **attributes: str) -> Element:
    element = Element(tag, attributes)
    if kind:
        element.set("class", kind)
    element.extend(children)
    return element


def single(items: list[Element]) -> Element:
    """A row as one element."""
    return items[0] if len(items) == 1 else branch("mrow", items)


def space(width: float) -> Element:
    return Element("mspace", width=f"{round(width, 3):g}em")


def ems_of(space: Element) -> float:
    return float(space.attrib["width"].removesuffix("em"))


def operator(text: str, **attributes: str) -> Element:
    element = Element("mo", attributes)
    element.text = text
    return element


def function(name: str) -> Element:
    element = leaf("mi", name, "normal")
    element.set("class", "function")
    return element


def fenced(opener: str, content: Iterable[Element], closer: str) -> Element:
    """Content between brackets that grow with it."""
    left, right = operator(opener, stretchy="true"), operator(closer, stretchy="true")
    return branch("mrow", [left, branch("mrow", content), right], "fenced")


def number(text: str, variant: str) -> Element:
    return leaf("mn", text, {"normal": "", "italic": "", "bold-italic": "bold"}.get(variant, variant))


def character(text: str, variant: str) -> Element:
    """The token for one character, under the font in force."""
    text = _TYPED.get(text, text)
    category = unicodedata.category(text)
    if category in ("Ll", "Lu"):
        if "Α" <= text <= "Ω":
            variant = {"": "normal", "bold-italic": "bold"}.get(variant, variant)
        return leaf("mi", text, variant)
    if category == "Nd":
        return number(text, variant)
    if category[0] in "LMC" and text not in "ℵℶℷℸ":
        return leaf("mtext", text)
    if text in _LARGE:
        return operator(text, largeop="true")
    if text in BRACKETS or "←" <= text <= "⇿":
        return operator(text, stretchy="false")
    if text in _ORDINARY or not (category == "Sm" or category[0] == "P"):
        return leaf("mi", text, "normal")
    return operator(text)


def nested_font(outer: str, inner: str) -> str:
    """The font that `inner` gives inside `outer`, as in \\boldsymbol{\\mathcal{L}}."""
    if not outer.startswith("bold"):
        return inner
    return "bold" if inner == "normal" else _BOLD.get(inner, inner)
