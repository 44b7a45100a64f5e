"""Preparing a drawing's text for Typst, which sets a line of SVG in one font or else shows boxes, or panics.

A line that needs several fonts is cut into runs. Each is measured, names its font and is placed by itself.
"""

import re
import unicodedata
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from xml.etree.ElementTree import Element

from chatbinder.patterns import regex
from chatbinder.writers.diagrams.css import Declarations, names_of, subjects, unwritten
from chatbinder.writers.diagrams.svg import Svg
from chatbinder.writers.typeset.strings import literal

# Sets a Typst source in the document's fonts, and returns each page as SVG.
Setter = Callable[[str], list[bytes]]
_Rules = list[tuple[set[str], Declarations]]

_OWN = " -~\xa0-\u024f\u0300-\u052f\u1e00-\u1fff\u2010-\u203a€"
_FOREIGN = regex(f"[^\\s{_OWN}]")
# A character with the marks, skin tones and joined emoji that follow it.
_CLUSTER = regex(".(?:[\ufe0e\ufe0f\u20e3\U0001f3fb-\U0001f3ff\U000e0020-\U000e007f]|\u200d.)*")
_NO_LETTERS = regex(r"[ -@]+")
_BOLD = regex("bold|[6-9]00")
_PAGE_WIDTH = regex(rb'viewBox="0 0 ([\d.]+)')
_SHIFTS = {"middle": 0.5, "end": 1}
_SPACE_EM = 0.26
_MEASURED_AT = 100
# For a character whose font Typst must search for.
_ANY = "?"


@dataclass(slots=True)
class _Line:
    x: str
    anchor: str
    # Each run's tspan, and Typst's arguments for its font.
    runs: list[tuple[Element, str]] = field(default_factory=list)


def letter(svg: Svg, family_for: Callable[[str], str], setter: Setter) -> None:
    lines: list[_Line] = []
    rules = [
        (subject, found)
        for selector, found in svg.rules
        if "text-anchor" in found or "font-weight" in found
        for subject in filter(None, subjects(selector))
    ]
    for text, style in _mixed_texts(svg.root, {}, rules):
        lines.append(_Line("0", style.get("text-anchor", "")))
        _cut(text, style, rules, lines, family_for)
    lines = [line for line in lines if len(line.runs) > 1]
    runs = list(dict.fromkeys((_words(span), font) for line in lines for span, font in line.runs))
    widths = dict(zip(runs, _widths(runs, setter), strict=True))
    for line in lines:
        _place(line, widths)


def _style(element: Element, handed: Declarations, rules: _Rules) -> Declarations:
    """Good enough for anchor and weight: rules count in their order, and only by their last part."""
    style, names = handed | element.attrib, names_of(element)
    for subject, found in rules:
        if subject <= names:
            style |= found
    return style | unwritten(element.get("style", ""))


def _mixed_texts(
    element: Element, handed: Declarations, rules: _Rules
) -> Iterator[tuple[Element, Declarations]]:
    if any(map(_FOREIGN.search, element.itertext())):
        style = _style(element, handed, rules)
        if element.tag != "text":
            for child in element:
                yield from _mixed_texts(child, style, rules)
        elif element.find("textPath") is None:
            yield element, style


def _cut(
    element: Element, style: Declarations, rules: _Rules, lines: list[_Line], family_for: Callable[[str], str]
) -> None:
    """Moves all the text in an element into tspans of one font each."""

    def spans(text: str | None) -> Iterator[Element]:
        for family, words in _runs(re.sub(r"[ \t\r\n]+", " ", text or ""), family_for):
            span = Element("tspan", {"style": f"font-family:'{family}'"} if family.strip(_ANY) else {})
            span.text = words
            if words.strip() or lines[-1].runs:
                font = f"weight: {700 if _BOLD.match(style.get('font-weight', '')) else 400}"
                font += f", font: {literal(family)}" if family.strip(_ANY) else ""
                lines[-1].runs.append((span, font))
                yield span

    if x := element.get("x", "").replace(",", " ").split():
        lines.append(_Line(x[0], style.get("text-anchor", "")))
    children = list(spans(element.text))
    for child in element:
        _cut(child, _style(child, style, rules), rules, lines, family_for)
        children += [child, *spans(child.tail)]
        child.tail = None
    element[:], element.text = children, None


def _runs(text: str, family_for: Callable[[str], str]) -> list[tuple[str, str]]:
    """Each run with its family, which is empty for the document's own."""
    runs: list[tuple[str, str]] = []
    for cluster in _CLUSTER.findall(text):
        family, before = "", ""
        if _FOREIGN.search(cluster):
            family = family_for(cluster[-1]) or family_for(cluster[0]) or _ANY
        # Punctuation between two words that read from the right joins their run, as does a figure after one.
        is_resumed = len(runs) > 1 and runs[-2][0] == family
        if is_resumed and _is_rtl(cluster) and _NO_LETTERS.fullmatch(runs[-1][1]):
            before = runs.pop()[1]
        if runs and (runs[-1][0] == family or cluster == " " or (cluster.isdigit() and _is_rtl(runs[-1][1]))):
            family, start = runs.pop()
            before = start + before
        runs.append((family, before + cluster))
    return runs


def _is_rtl(text: str) -> bool:
    return unicodedata.bidirectional(text[0]) in ("R", "AL")


def _words(span: Element) -> str:
    return (span.text or "").strip(" ")


def _widths(runs: list[tuple[str, str]], setter: Setter) -> list[float]:
    """In ems. Each run gets a page of its own width."""
    pages = (f"#page(text({font}, {literal(words)}))" for words, font in runs)
    source = f"#set text(size: {_MEASURED_AT}pt)\n" + "\n".join(pages)
    found = [_PAGE_WIDTH.search(page) for page in setter(source)] if runs else []
    return [float(width[1]) / _MEASURED_AT if width else 0 for width in found]


def _place(line: _Line, widths: dict[tuple[str, str], float]) -> None:
    starts: dict[Element, float] = {}
    end, gap = 0.0, False
    for span, font in line.runs:
        text, words = span.text or "", _words(span)
        # The shift applies to the first character, which must therefore be the leftmost.
        span.text = f"\u200e{words}" if words and _is_rtl(words) else words
        if words:
            starts[span] = end + (_SPACE_EM if starts and (gap or text[0] == " ") else 0)
            end = starts[span] + widths[words, font]
        gap = text[-1] == " "
    shift = end * _SHIFTS.get(line.anchor.partition(" ")[0], 0)
    for span, start in starts.items():
        style = f"{span.get('style', '')};text-anchor:start".lstrip(";")
        span.attrib |= {"x": line.x, "dx": f"{start - shift:.3f}em", "style": style}
