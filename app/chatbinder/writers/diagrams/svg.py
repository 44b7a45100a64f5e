"""Rebuilding an SVG from an allow-list, so that it can only paint: it runs nothing and fetches nothing."""

import html
import math
import re
from contextlib import suppress
from dataclasses import dataclass
from xml.etree.ElementTree import Element, SubElement, TreeBuilder, tostring
from xml.parsers import expat

from chatbinder import limits
from chatbinder.patterns import regex
from chatbinder.writers.diagrams import css
from chatbinder.writers.diagrams.effort import is_affordable
from chatbinder.writers.diagrams.request import DrawingError

_SHAPES = regex("circle|ellipse|line|path|polygon|polyline|rect|text|use")
_ELEMENTS = regex(
    rf"{_SHAPES.pattern}|svg|g|defs|symbol|switch|tspan|textPath|marker|pattern|mask|clipPath|stop|filter"
    "|(?:linear|radial)Gradient|fe(?:Blend|ColorMatrix|Composite|DropShadow|Flood|GaussianBlur|Merge|MergeNode|Offset)"
)
# Nothing that a still picture shows is lost with these.
_UNSEEN = regex(r"style|title|desc|metadata|script|set|animate\w*|.*:.*")
_ATTRIBUTES = regex(
    r"""id | class | xml:space | data-(?:look|color-id)
    | [cdf]?[xy] | [xy][12] | f?r | d | points | width | height | viewBox | preserveAspectRatio  # geometry
    | rotate | (?:text|path)Length | lengthAdjust | startOffset                 # text
    | orient | ref[XY] | marker(?:Width|Height)                                 # markers
    | offset | \w+Units | (?:gradient|pattern)Transform | spreadMethod          # paint
    | in2? | result | stdDeviation | mode | operator | k[1-4] | type | values   # filters""",
    re.VERBOSE,
)
_LOCAL = regex(r"#[\w.:-]+")
_AMPERSAND = regex(r"&(?!#|(?:amp|lt|gt|quot|apos);)(?:\w+;)?")
_LENGTH = regex(r"([\d.]+)(px|pt|mm|cm|in|)")
_PIXELS = {"": 1, "px": 1, "pt": 96 / 72, "mm": 96 / 25.4, "cm": 96 / 2.54, "in": 96}
# For an SVG that states no size.
_USUAL_SIZE = (800.0, 600.0)
_LONGEST_SIDE = 4000


@dataclass(slots=True)
class Svg:
    root: Element
    rules: list[tuple[str, css.Declarations]]
    width: int
    height: int
    # Whether something that it would show had to go: a picture, a piece of HTML.
    trimmed: bool

    @property
    def words(self) -> str:
        return " ".join("".join(text.itertext()) for text in self.root.iter("text"))

    def encode(self) -> bytes:
        return tostring(self.root, encoding="unicode").encode()


def sanitise(text: str, without: tuple[str, ...] = ()) -> Svg:
    """`without` names more properties to leave out. Raises DrawingError."""
    if len(text) > limits.SVG_CHARACTERS or text.count("<") > 2 * limits.SVG_ELEMENTS:
        raise DrawingError("diagram_too_large")
    given = _parse(text)
    sheet = "\n".join("".join(style.itertext()) for style in given.iter("style"))
    copier = _Copier(css.Reader(f"{sheet};{given.get('style', '')}", without))
    root = Element("svg", copier.attributes(given))
    rules = list(copier.styles.rules(sheet))
    copier.fill(root, given)
    if not any(_SHAPES.fullmatch(element.tag) for element in root.iter()):
        raise DrawingError("diagram_failed")
    width, height = _frame(root)
    if not is_affordable(root, rules):
        raise DrawingError("diagram_too_large")
    if rules:
        root.insert(0, style := Element("style"))
        style.text = "".join(f"{selector}{{{css.written(found)}}}" for selector, found in rules)
    root.set("xmlns", "http://www.w3.org/2000/svg")
    return Svg(root, rules, width, height, copier.trimmed)


def _parse(text: str) -> Element:
    """As leniently as a web page would: prefixes need no declaration, and entities are HTML's."""

    def refuse(*_: object) -> None:
        raise DrawingError("diagram_failed")

    def start(tag: str, attributes: dict[str, str]) -> None:
        unclosed.append(builder.start(tag, attributes))
        if len(unclosed) > limits.SVG_DEPTH:
            raise DrawingError("diagram_too_large")

    unclosed: list[Element] = []
    builder, parser = TreeBuilder(), expat.ParserCreate()
    parser.StartElementHandler, parser.EndElementHandler = start, lambda _: builder.end(unclosed.pop().tag)
    parser.CharacterDataHandler, parser.EntityDeclHandler = builder.data, refuse
    parser.AttlistDeclHandler = refuse
    with suppress(expat.ExpatError):
        parser.Parse(_AMPERSAND.sub(lambda found: html.escape(html.unescape(found[0])), text.strip()), True)
        if (root := builder.close()).tag == "svg":
            return root
    raise DrawingError("diagram_failed")


class _Copier:
    def __init__(self, styles: css.Reader) -> None:
        self.styles = styles
        self.trimmed = False

    def fill(self, copy: Element, given: Element) -> None:
        in_text = copy.tag in ("text", "tspan", "textPath")
        copy.text = given.text if in_text else None
        for child in given:
            tag = child.tag if child.tag != "a" else "tspan" if in_text else "g"
            if _ELEMENTS.fullmatch(tag):
                self.fill(SubElement(copy, tag, self.attributes(child)), child)
            elif tag.startswith("fe") and copy.tag == "filter":
                # A filter with no steps would hide what it is applied to.
                SubElement(copy, "feOffset")
                self.trimmed = True
            elif not _UNSEEN.fullmatch(tag) and copy.tag != "switch":
                self.trimmed = True
            if in_text and child.tail:
                if len(copy):
                    copy[-1].tail = (copy[-1].tail or "") + child.tail
                else:
                    copy.text = (copy.text or "") + child.tail

    def attributes(self, given: Element) -> dict[str, str]:
        kept: dict[str, str] = {}
        for name, value in given.items():
            if name == "style":
                kept[name] = css.written(self.styles.declarations(value))
            elif name in ("href", "xlink:href") and given.tag != "a":
                if _LOCAL.fullmatch(value):
                    kept["href"] = value
                else:
                    self.trimmed = True
            elif _ATTRIBUTES.fullmatch(name) and css.is_plain(value):
                kept[name] = value
            else:
                kept |= self.styles.allowed(name, value)
        return kept


def _frame(root: Element) -> tuple[int, int]:
    """Gives it a size in pixels, and a ground: most drawings take white paper for granted."""
    width, height = (_pixels(root.get(side, "")) for side in ("width", "height"))
    try:
        left, top, across, down = map(float, root.get("viewBox", "").replace(",", " ").split())
    except ValueError:
        left, top, across, down = 0, 0, width or _USUAL_SIZE[0], height or _USUAL_SIZE[1]
    if not (math.isfinite(left + top + across + down + width + height) and min(across, down) > 1e-6):
        raise DrawingError("diagram_failed")
    scale = min(width / across or height / down or 1, _LONGEST_SIDE / max(across, down))
    size = max(1, round(across * scale)), max(1, round(down * scale))
    box = {"x": f"{left:g}", "y": f"{top:g}", "width": f"{across:g}", "height": f"{down:g}"}
    root.attrib |= {"viewBox": " ".join(box.values()), "width": str(size[0]), "height": str(size[1])}
    ground = css.unwritten(root.get("style", "")).get("background-color", "white")
    root.insert(0, Element("rect", box, style=f"fill:{ground.replace('transparent', 'white')};stroke:none"))
    return size


def _pixels(length: str) -> float:
    """0 for a percentage, or for nothing."""
    with suppress(ValueError):
        if found := _LENGTH.fullmatch(length.strip()):
            return float(found[1]) * _PIXELS[found[2]]
    return 0
