"""The part of CSS that a drawing may use: plain rules about paint and type, which name nothing outside it."""

import re
from collections.abc import Iterator
from xml.etree.ElementTree import Element

from chatbinder.patterns import regex

# Each is an attribute too.
_PROPERTIES = frozenset(
    """alignment-baseline background-color baseline-shift clip-path clip-rule color direction display
    dominant-baseline fill fill-opacity fill-rule filter flood-color flood-opacity font font-family font-size
    font-style font-variant font-weight letter-spacing marker-end marker-start mask mix-blend-mode opacity
    overflow paint-order rx ry shape-rendering stop-color stop-opacity stroke stroke-dasharray
    stroke-dashoffset stroke-linecap stroke-linejoin stroke-miterlimit stroke-opacity stroke-width text-anchor
    text-decoration transform transform-box transform-origin vector-effect visibility white-space word-spacing
    writing-mode""".split()  # noqa: SIM905
)
REFERENCE = regex(r"""url\(\s*["']?#([\w.:-]+)["']?\s*\)""", re.IGNORECASE)

_FUNCTION = regex(
    r"(?<![\w-])(?:rgba?|hsla?|calc|matrix|rotate|(?:translate|scale|skew)[xy]?)\s*\(", re.IGNORECASE
)
_PLAIN = regex(r"""[\w\s#%.,+*/!'")-]*""")
_SELECTOR = regex(r"""[\w\s#.,>+~*:()\[\]="'^$|-]+""")
_COMMENT = regex(r"/\*.*?(?:\*/|\Z)", re.DOTALL)
_VARIABLE = regex(r"var\(\s*(--[\w-]+)\s*(?:,([^()]*))?\)")
_DEFINITION = regex(r"(?<![\w-])(--[\w-]+)\s*:([^;{}]{1,100})")
_FONT = regex(r"(?<![\w.])[\d.]+(?:px|pt|r?em|%)")
_NAME = regex(r"[.#]?[\w-]+")
_CONDITION = regex(r"\[[^\[\]]*\]|\([^()]*\)|:[\w-]+")
_LONGEST_VALUE = 1000

Declarations = dict[str, str]


def is_plain(value: str) -> bool:
    """Whether it has no escape, no address, and no function but those of colour and geometry."""
    return bool(_PLAIN.fullmatch(_FUNCTION.sub(" ", REFERENCE.sub(" ", value))))


class Reader:
    """Keeps what is allowed. It fills in the variables that `sheet` defines, since Typst knows none."""

    def __init__(self, sheet: str, without: tuple[str, ...]) -> None:
        # The first value of each: a later one is mostly for dark mode.
        self._variables = dict(reversed(_DEFINITION.findall(sheet)))
        self._properties = _PROPERTIES.difference(without)

    def rules(self, sheet: str) -> Iterator[tuple[str, Declarations]]:
        """Each selector with its declarations. At-rules and nested rules are passed over."""
        depth, selector, before = 0, "", ""
        for piece in re.split("([{}])", _COMMENT.sub("", sheet)):
            if piece == "{":
                depth += 1
                selector = before.rpartition(";")[2].strip() if depth == 1 else ""
            elif piece == "}":
                if _SELECTOR.fullmatch(selector) and (found := self.declarations(before)):
                    yield selector, found
                depth, selector = max(0, depth - 1), ""
            before = piece

    def declarations(self, text: str) -> Declarations:
        found: Declarations = {}
        for declaration in _COMMENT.sub("", text).split(";"):
            name, _, value = declaration.partition(":")
            found |= self.allowed(name.strip().lower(), value.strip())
        return found

    def allowed(self, name: str, value: str) -> Declarations:
        name = "background-color" if name == "background" else name
        if name not in self._properties or len(value) > _LONGEST_VALUE:
            return {}
        value = _VARIABLE.sub(lambda use: (self._variables.get(use[1]) or use[2] or use[0]).strip(), value)
        if not (value and is_plain(value)):
            return {}
        return _font(name, value) if name in ("font", "font-family") else {name: value}


def _font(name: str, value: str) -> Declarations:
    """Text takes the document's font, unless it is code."""
    kept = {"font-family": "'DejaVu Sans Mono',monospace"} if "monospace" in value else {}
    if name == "font" and (size := _FONT.search(value)):
        kept["font-size"] = size[0]
        if re.search(r"bold|\b[6-9]00\b", value[: size.start()]):
            kept["font-weight"] = "bold"
        if "italic" in value:
            kept["font-style"] = "italic"
    return kept


def subjects(selector: str) -> list[set[str]]:
    """For each of its alternatives, the `names_of` that an element must have to match."""
    alternatives = _CONDITION.sub("", selector).split(",")
    return [set(_NAME.findall(re.split(r"[\s>+~]", each.strip())[-1])) for each in alternatives]


def names_of(element: Element) -> set[str]:
    return {element.tag, f"#{element.get('id')}", *(f".{name}" for name in element.get("class", "").split())}


def written(found: Declarations) -> str:
    return ";".join(f"{name}:{value}" for name, value in found.items())


def unwritten(style: str) -> Declarations:
    return dict(item.split(":", 1) for item in style.split(";") if item)
