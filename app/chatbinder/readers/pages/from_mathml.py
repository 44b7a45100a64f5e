"""TeX from MathML. Chromium copies a selection's MathML without the annotation that holds its source."""

from chatbinder.markup.math.vocabulary import FUNCTIONS, FUNCTIONS_WITH_LIMITS
from chatbinder.patterns import regex
from chatbinder.readers.pages.dom import Element

_SIGNS = str.maketrans(
    {sign: "\\" + sign for sign in "{}%#&$_"}
    | {"\\": "\\backslash ", "−": "-", "∣": "|", "∥": "\\|", "∗": "*", "~": "\\sim "}
    | dict.fromkeys("\u2061\u2062\u2063\u200b", "")
)
_TEXT_SIGNS = str.maketrans(
    {sign: "\\" + sign for sign in "{}%#&$_"} | {"\\": "\\textbackslash ", "\xa0": " "}
)
_FONTS = {
    "bold": "mathbf",
    "bold-italic": "boldsymbol",
    "double-struck": "mathbb",
    "script": "mathcal",
    "fraktur": "mathfrak",
    "sans-serif": "mathsf",
    "monospace": "mathtt",
}
_OVER = {
    "^": "hat",
    "ˆ": "hat",
    "~": "tilde",
    "˜": "tilde",
    "ˉ": "bar",
    "¯": "bar",
    "‾": "overline",
    "\u20d7": "vec",
    "→": "overrightarrow",
    "˙": "dot",
    "¨": "ddot",
    "ˇ": "check",
    "˘": "breve",
    "ˊ": "acute",
    "ˋ": "grave",
    "⏞": "overbrace",
}
_UNDER = {"‾": "underline", "_": "underline", "⏟": "underbrace"}
_FORMS = {
    "mfrac": "\\frac{{{0}}}{{{1}}}",
    "mroot": "\\sqrt[{1}]{{{0}}}",
    "mover": "\\overset{{{1}}}{{{0}}}",
    "munder": "\\underset{{{1}}}{{{0}}}",
}
_WRAPS = {"msqrt": "sqrt", "mphantom": "phantom"}
_SCRIPTS = {"msub": "_", "msup": "^", "msubsup": "_^", "munder": "_", "mover": "^", "munderover": "_^"}
_TAKES_LIMITS = regex(r"[∑∏∐∫∬∭∮⋀⋁⋂⋃⨀-⨆]|\\(?:lim|max|min|sup|inf|arg|operatorname|overbrace|underbrace)")
_ONE_TOKEN = regex(r".|[\d.]+|\\[a-zA-Z]+ |\\[a-zA-Z]+\{.*\}|\\.")


def tex_of(math: Element) -> str:
    done: dict[Element, str] = {}
    for element in reversed([node for node in math.walk() if isinstance(node, Element)]):
        children = element.elements()
        inside = [done.pop(child) for child in children]
        done[element] = _construct(element, children, inside) if children else _token(element)
    return done[math]


def _token(element: Element) -> str:
    text, font = element.text(), element.get("mathvariant")
    if element.tag == "mspace":
        width = element.get("width")
        return "" if not width or width[0] == "-" else "\\," if width[0] in "0." else "\\quad "
    if element.tag == "mtext" and text:
        return f"\\text{{{text.translate(_TEXT_SIGNS)}}}" if text.strip() else "\\,"
    text = text.strip() if element.tag in ("mi", "mn", "mo") else ""
    is_latin = text.isascii() and text.isalpha()
    if text in FUNCTIONS or text in FUNCTIONS_WITH_LIMITS:
        return f"\\{text} "
    if is_latin and len(text) > 1 and font in ("", "normal"):
        return f"\\operatorname{{{text}}}"
    if text == "∣" and element.tag == "mo" and not element.attributes:
        return "\\mid "
    command = _FONTS.get(font, "mathrm" if font == "normal" and is_latin else "")
    return f"\\{command}{{{text.translate(_SIGNS)}}}" if command else text.translate(_SIGNS)


def _construct(element: Element, children: list[Element], inside: list[str]) -> str:
    tag = element.tag
    if tag in _SCRIPTS and len(inside) == len(_SCRIPTS[tag]) + 1:
        return _scripted(tag, children[1], inside)
    if tag in _FORMS and len(inside) == 2:
        has_no_bar = element.get("linethickness") in ("0", "0px", "0em")
        return ("{{{0} \\atop {1}}}" if has_no_bar else _FORMS[tag]).format(*inside)
    if tag == "mtable":
        is_aligned = element.get("columnalign").startswith("right left")
        name = "aligned" if is_aligned else "matrix"
        return f"\\begin{{{name}}}" + " \\\\ ".join(inside) + f"\\end{{{name}}}"
    if tag == "mtr":
        return " & ".join(inside)
    if tag == "menclose" or tag in _WRAPS:
        command = _WRAPS.get(tag, "cancel" if "strike" in element.get("notation") else "boxed")
        return f"\\{command}{{{''.join(inside)}}}"
    opens, closes = (each.get("fence") == "true" for each in (children[0], children[-1]))
    if (opens or closes) and len(inside) > 1:
        left, right = inside.pop(0) if opens else ".", inside.pop() if closes else "."
        if (left, right, children[-1].tag) == ("\\{", ".", "mtable"):
            return "".join(inside).replace("{matrix}", "{cases}")
        return f"\\left{left or '.'} {''.join(inside)}\\right{right or '.'} "
    return "".join(inside)


def _scripted(tag: str, first_script: Element, inside: list[str]) -> str:
    base, *scripts = inside
    marks = {"mover": _OVER, "munder": _UNDER}.get(tag, {})
    if first_script.tag == "mo" and (mark := marks.get(first_script.text())):
        return f"\\{mark}{{{base}}}"
    if marks and not _TAKES_LIMITS.match(base):
        return _FORMS[tag].format(*inside)
    base = base if _ONE_TOKEN.fullmatch(base) else f"{{{base}}}"
    return base + "".join(f"{sign}{{{script}}}" for sign, script in zip(_SCRIPTS[tag], scripts, strict=True))
