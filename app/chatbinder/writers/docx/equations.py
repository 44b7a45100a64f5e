"""Draws a formula's MathML tree as Office Math (OMML), which Word edits as its own."""

from collections.abc import Callable, Iterable
from xml.etree.ElementTree import Element

from chatbinder.markup.math import ACCENTS, styled_letters
from chatbinder.markup.math.elements import SIDES, ems_of
from chatbinder.writers.shared.office.elements import Formula
from chatbinder.writers.shared.office.package import attribute, escape

_SCRIPTS = {"msub": ("sSub", "sub"), "msup": ("sSup", "sup"), "msubsup": ("sSubSup", "sub", "sup")}
_WEIGHTS = {"normal": "p", "italic": "i", "bold": "b", "bold-italic": "bi"}
_STRIKES = {
    "horizontalstrike": "strikeH",
    "updiagonalstrike": "strikeBLTR",
    "downdiagonalstrike": "strikeTLBR",
}
# Unicode's spaces by their width in ems.
_SPACES = ((1.0, "\u2003"), (0.5, "\u2002"), (0.27, "\u2004"), (0.22, "\u2005"), (0.16, "\u2009"))
_SIGNS = frozenset("+−±∓¬")
_LOOSE_BRACKETS = frozenset("()[]{}|‖⟨⟩⌊⌋⌈⌉")


def equation(formula: Formula) -> str:
    size = round(formula.size * 2)
    sized = f'<w:sz w:val="{size}"/>' if formula.is_resized else ""
    math = f"<m:oMath>{_Omml('', sized).filled(formula.tree)}</m:oMath>"
    return f"<m:oMathPara>{math}</m:oMathPara>" if formula.display else math


def _set(**values: object) -> str:
    return "".join(f'<m:{name} m:val="{attribute(str(value))}"/>' for name, value in values.items())


def _construct(name: str, properties: str = "", /, **arguments: str) -> str:
    content = "".join(f"<m:{slot}>{xml}</m:{slot}>" for slot, xml in arguments.items())
    return f"<m:{name}>{properties and f'<m:{name}Pr>{properties}</m:{name}Pr>'}{content}</m:{name}>"


def _is_operator(node: Element) -> bool:
    return node.tag == "mo" and node.text not in ("′", "″", "!", "…")


class _Omml:
    """Draws in one colour and size, each given as a run property."""

    def __init__(self, colour: str, size: str) -> None:
        self._size = size
        self._font = f'<w:rPr><w:rFonts w:ascii="Cambria Math" w:hAnsi="Cambria Math"/>{colour}{size}</w:rPr>'

    def draw(self, node: Element) -> str:
        return _DRAW.get(node.get("class", ""), _DRAW.get(node.tag, _Omml.row))(self, node)

    def filled(self, node: Element) -> str:
        """Word draws a dotted box in a slot that is empty."""
        return self.row([node] if node.tag in _DRAW or node.get("class") else node) or self._text(" ")

    def row(self, children: Iterable[Element]) -> str:
        nodes = list(children)
        if len(nodes) == 1 and _is_operator(nodes[0]):
            return self._text(nodes[0].text or "")
        xml = []
        for at, node in enumerate(nodes):
            # LibreOffice marks an operator that lacks an operand as an error; empty text gives it one.
            if _is_operator(node) and (at == 0 or _is_operator(nodes[at - 1])) and node.text not in _SIGNS:
                xml.append(self._text(""))
            xml.append(self.draw(node))
        if nodes and _is_operator(nodes[-1]):
            xml.append(self._text(""))
        return "".join(xml)

    def _run(self, text: str, properties: str = "") -> str:
        properties = properties and f"<m:rPr>{properties}</m:rPr>"
        return f'<m:r>{properties}{self._font}<m:t xml:space="preserve">{escape(text)}</m:t></m:r>'

    def _text(self, text: str) -> str:
        return self._run(text, "<m:nor/>")

    def token(self, node: Element) -> str:
        text, variant = node.text or "", node.get("mathvariant", "")
        if variant and variant not in ("normal", "italic"):
            # Unicode's own letters, which every reader shows; LibreOffice ignores m:scr and m:sty.
            letters = styled_letters(text, variant)
            # Outside normal text, LibreOffice reads these as the syntax of its own formulas.
            if node.tag == "mtext" and not set(text).isdisjoint("_^{}#&%"):
                return self._text(letters)
            return self._run(letters, _set(sty=_WEIGHTS.get(variant, "p")))
        if node.tag == "mtext" or text in _LOOSE_BRACKETS or (node.tag == "mo" and text.isalpha()):
            return self._text(f" {text} " if node.tag == "mo" and text.isalpha() else text)
        upright = variant == "normal" or (node.tag == "mi" and len(text) > 1 and not variant)
        return self._text(text) if upright else self._run(text)

    def space(self, node: Element) -> str:
        left, text = min(ems_of(node), 20), ""
        for width, character in _SPACES:
            times, left = divmod(max(left, 0), width)
            text += character * int(times)
        return text and self._text(text)

    def styled(self, node: Element) -> str:
        colour = node.get("mathcolor")
        return (_Omml(f'<w:color w:val="{colour[1:]}"/>', self._size) if colour else self).row(node)

    def fraction(self, node: Element) -> str:
        bar = _set(type="noBar") if node.get("linethickness") == "0" else ""
        return _construct("f", bar, num=self.filled(node[0]), den=self.filled(node[1]))

    def root(self, node: Element) -> str:
        if node.tag == "mroot":
            return _construct("rad", deg=self.filled(node[1]), e=self.filled(node[0]))
        return _construct("rad", _set(degHide=1), deg="", e=self.row(node) or self._text(" "))

    def scripts(self, node: Element) -> str:
        name, *slots = _SCRIPTS[node.tag]
        return _construct(name, **dict(zip(["e", *slots], map(self.filled, node), strict=True)))

    def limits(self, node: Element) -> str:
        xml = self.filled(node[0])
        if "_" in SIDES[node.tag]:
            xml = _construct("limLow", e=xml, lim=self.filled(node[1]))
        if "^" in SIDES[node.tag]:
            xml = _construct("limUpp", e=xml, lim=self.filled(node[-1]))
        return xml

    def accent(self, node: Element) -> str:
        return _construct("acc", _set(chr=ACCENTS[node[1].text or ""]), e=self.filled(node[0]))

    def bar(self, node: Element) -> str:
        return _construct("bar", _set(pos="top" if node.tag == "mover" else "bot"), e=self.filled(node[0]))

    def brace(self, node: Element) -> str:
        side, anchor = ("top", "bot") if node.tag == "mover" else ("bot", "top")
        return _construct("groupChr", _set(chr=node[1].text, pos=side, vertJc=anchor), e=self.filled(node[0]))

    def fenced(self, node: Element) -> str:
        opening, content, closing = node
        brackets = _set(begChr=opening.text or "", endChr=closing.text or "")
        grow = "" if opening.get("stretchy") == "true" else _set(grow=0)
        return _construct("d", brackets + grow, e=self.filled(content))

    def nary(self, node: Element) -> str:
        operator, operand = node
        sign = operator if operator.tag == "mo" else operator[0]
        if sign.tag != "mo" or len(sign.text or "") != 1 or ord(sign.text or "") > 0xFFFF:
            return self.row(node)
        below = self.filled(operator[1]) if "_" in SIDES.get(operator.tag, "") else ""
        above = self.filled(operator[-1]) if "^" in SIDES.get(operator.tag, "") else ""
        place = "undOvr" if operator.tag in ("munder", "mover", "munderover") else "subSup"
        properties = _set(chr=sign.text, limLoc=place, subHide=int(not below), supHide=int(not above))
        return _construct("nary", properties, sub=below, sup=above, e=self.filled(operand))

    def apply(self, node: Element) -> str:
        name, argument = self.draw(node[0]), node[1]
        return _construct("func", fName=name, e=self.filled(argument)) if len(argument) else name

    def enclosed(self, node: Element) -> str:
        notations = node.get("notation", "").split()
        hidden = "" if "box" in notations else _set(hideTop=1, hideBot=1, hideLeft=1, hideRight=1)
        strikes = _set(**{name: 1 for notation, name in _STRIKES.items() if notation in notations})
        return _construct("borderBox", hidden + strikes, e=self.row(node) or self._text(" "))

    def phantom(self, node: Element) -> str:
        return _construct("phant", _set(show=0), e=self.row(node))

    def table(self, node: Element) -> str:
        aligns = node.get("columnalign", "center").split()
        # Word has no matrix of more than 64 columns or 255 rows.
        if len(aligns) > 64 or len(node) > 255:
            lines = (self._text("\u2003").join(map(self.filled, row)) for row in node)
            return f"<m:eqArr>{''.join(f'<m:e>{line}</m:e>' for line in lines)}</m:eqArr>"
        columns = "".join(f"<m:mc><m:mcPr>{_set(count=1, mcJc=align)}</m:mcPr></m:mc>" for align in aligns)
        gap = _set(cGpRule=3, cGp=60) if node.get("class") == "aligned" else ""
        cells = ("".join(f"<m:e>{self.filled(cell)}</m:e>" for cell in row) for row in node)
        rows = "".join(f"<m:mr>{row}</m:mr>" for row in cells)
        return f"<m:m><m:mPr>{_set(plcHide=1)}{gap}<m:mcs>{columns}</m:mcs></m:mPr>{rows}</m:m>"


# By class, else by tag. Anything else is a row.
_DRAW: dict[str, Callable[[_Omml, Element], str]] = {
    **dict.fromkeys(("mi", "mn", "mo", "mtext"), _Omml.token),
    **dict.fromkeys(_SCRIPTS, _Omml.scripts),
    **dict.fromkeys(("munder", "mover", "munderover"), _Omml.limits),
    **dict.fromkeys(("msqrt", "mroot"), _Omml.root),
    "mspace": _Omml.space,
    "mstyle": _Omml.styled,
    "mfrac": _Omml.fraction,
    "menclose": _Omml.enclosed,
    "mphantom": _Omml.phantom,
    "mtable": _Omml.table,
    "accent": _Omml.accent,
    "bar": _Omml.bar,
    "brace": _Omml.brace,
    "fenced": _Omml.fenced,
    "nary": _Omml.nary,
    "apply": _Omml.apply,
}
