"""How much painting an SVG asks for. Typst cannot be interrupted, and a few references can ask for years."""

import re
from xml.etree.ElementTree import Element

from chatbinder import limits
from chatbinder.patterns import regex
from chatbinder.writers.diagrams.css import REFERENCE, Declarations, names_of, subjects, unwritten

# These work on every pixel of what they are applied to, and count as this many elements.
_PER_PIXEL = regex(r"fe[A-Z]\w+|mask|pattern")
_PER_PIXEL_EFFORT = 100
# Painted only where something refers to them.
_DORMANT = ("defs", "symbol", "marker", "pattern", "mask", "clipPath", "filter")
# A group hands these down to everything in it.
_INHERITED = ("fill", "stroke", "marker-start", "marker-end")
_ENLARGES = regex("scale|matrix|skew", re.IGNORECASE)
# Elements times selectors.
_MOST_MATCHES = 5_000_000

_References = frozenset[tuple[str, str]]


def is_affordable(root: Element, rules: list[tuple[str, Declarations]]) -> bool:
    """Counts each element as often as it is referred to. Where CSS leaves a doubt, it counts too many."""
    elements = list(root.iter())
    selectors = sum(selector.count(",") + 1 for selector, _ in rules)
    if len(elements) > limits.SVG_ELEMENTS or len(elements) * selectors > _MOST_MATCHES:
        return False
    targets: dict[str, list[Element]] = {}
    for element in elements:
        targets.setdefault(element.get("id", ""), []).append(element)
    references = _references(root, rules)
    effort = 0
    pending: list[tuple[Element, _References, tuple[Element, ...]]] = [(root, frozenset(), ())]
    while pending:
        element, handed, above = pending.pop()
        above += (element,)
        own = references[element] | handed
        followed = [(name, target) for name, key in own for target in targets.get(key, ())]
        effort += len(own) + len(followed) + len(element) + len(element.get("d", "")) // 200
        effort += len(element.text or "") + len(element.tail or "")
        effort += _PER_PIXEL_EFFORT if _PER_PIXEL.fullmatch(element.tag) else 0
        if effort > limits.SVG_ELEMENTS or len(above) > 2 * limits.SVG_DEPTH:
            return False
        if element.tag == "pattern" and not _has_small_tile(above, rules):
            return False
        handed = _inherited(own)
        pending += [(child, handed, above) for child in element if child.tag not in _DORMANT]
        for name, target in followed:
            if target not in above:
                pending.append((target, handed if name == "href" else frozenset(), above))
            elif name == "href":
                return False
    return True


def _has_small_tile(way: tuple[Element, ...], rules: list[tuple[str, Declarations]]) -> bool:
    """Typst paints a whole tile, so that of the pattern at the end of this way must fit the drawing."""
    root, pattern = way[0], way[-1]
    settings = [found.get("transform", "") for _, found in rules]
    for element in way:
        settings += (element.get(name, "") for name in ("transform", "patternTransform", "style"))
    scaled = any(each.tag == "marker" or each.get("viewBox") for each in way[1:-1])
    if scaled or any(map(_ENLARGES.search, settings)) or pattern.get("patternUnits") != "userSpaceOnUse":
        return False
    *_, across, down = map(float, root.get("viewBox", "").split())
    try:
        return float(pattern.get("width", "")) <= across and float(pattern.get("height", "")) <= down
    except ValueError:
        return False


def _references(root: Element, rules: list[tuple[str, Declarations]]) -> dict[Element, _References]:
    """Each element's properties that name another, with that one's id."""
    by_rule = [
        (subject, named)
        for selector, found in rules
        if (named := _named(found))
        for subject in subjects(selector)
    ]
    references: dict[Element, _References] = {}

    def gather(element: Element, handed: _References) -> None:
        style = unwritten(element.get("style", ""))
        names = names_of(element)
        own = handed.union(_named(element.attrib | {"style": ""}), _named(style))
        own = own.union(*(named for subject, named in by_rule if subject <= names))
        references[element] = own | {("href", element.get("href", "")[1:])} if element.get("href") else own
        for child in element:
            gather(child, _inherited(own))

    gather(root, frozenset())
    return references


def _named(found: Declarations) -> _References:
    return frozenset((name, key) for name, value in found.items() for key in REFERENCE.findall(value))


def _inherited(references: _References) -> _References:
    return frozenset(each for each in references if each[0] in _INHERITED)
