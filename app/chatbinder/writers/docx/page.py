"""The page of a Word file: its size and margins, and the headers and footers in them."""

from copy import deepcopy
from typing import NamedTuple
from xml.etree.ElementTree import Element

from chatbinder.options import Options
from chatbinder.writers.docx import parts
from chatbinder.writers.docx.formatting import restyled, twips
from chatbinder.writers.docx.parts import Part
from chatbinder.writers.docx.template.reading import Template, points
from chatbinder.writers.docx.template.source import find
from chatbinder.writers.shared import design
from chatbinder.writers.shared.office.package import escape

# In points: less leaves no room to read.
_LEAST_ROOM = 100
# What follows w:bidi in a section's properties.
_LAST_IN_SECTION = ("w:rtlGutter", "w:docGrid")


class Edges(NamedTuple):
    """What the person wants around each page."""

    header: bool
    footer: bool
    page_prefix: str


def section_for(base: Template, options: Options, edges: Edges, rtl: bool) -> Element:
    """A template's page stands, unless the person asked for other margins or for A5."""
    section = deepcopy(base.section)
    own = design.page_of(options)
    size = {"w:w": own.width, "w:h": own.height}
    margins = dict.fromkeys(("w:top", "w:right", "w:bottom", "w:left"), own.margin)
    margins |= {"w:header": own.margin / 2, "w:footer": own.margin / 2, "w:gutter": 0}
    page = {"w:pgSz": (size, options.paper == "a5"), "w:pgMar": (margins, options.margins != "normal")}
    at = sum(child.tag == "w:footnotePr" for child in section)
    for offset, (tag, (lengths, chosen)) in enumerate(page.items()):
        ours = {name: str(twips(length)) for name, length in lengths.items()}
        if (found := find(section, tag)) is None:
            section.insert(at + offset, Element(tag, ours))
        else:
            found.attrib = ours if chosen or not options.template else ours | found.attrib
    if not options.template:
        if edges.header:
            section[:] = [child for child in section if child.tag != "w:titlePg"]
        if rtl:
            section.insert(sum(child.tag not in _LAST_IN_SECTION for child in section), Element("w:bidi"))
    return section


def room_in(section: Element) -> tuple[float, float]:
    """The width of a column of text, and its height."""

    def left(side: str, *margins: str) -> float:
        taken = sum(abs(points(section, "w:pgMar", name, 0)) for name in margins)
        return points(section, "w:pgSz", side, 0) - taken

    # The count is no length, and comes back divided like one.
    columns = max(1, round(20 * points(section, "w:cols", "w:num", 0)))
    gaps = (columns - 1) * points(section, "w:cols", "w:space", 36)
    width = (left("w:w", "w:left", "w:right", "w:gutter") - gaps) / columns
    return max(_LEAST_ROOM, width), max(_LEAST_ROOM, left("w:h", "w:top", "w:bottom"))


def margins_for(
    base: Template, reference: Template, edges: Edges, section: Element, ids: dict[str, str]
) -> dict[tuple[str, str], Part]:
    """The headers and footers. The person's words are added to a template's, often a letterhead."""
    found = dict(base.margins)
    if base is reference:
        running = "" if edges.header else parts.HEADER
        found["header", "default"] = found["header", "default"]._replace(content=running)
    kinds = ["default", *["first"] * (find(section, "w:titlePg") is not None)]
    kinds += ["even"] * ("evenAndOddHeaders" in base.settings)
    number = restyled(reference.margins["footer", "default"].content, ids)
    for pages in kinds:
        header = found.get(("header", pages), Part("header", "", "w:hdr", ""))
        footer = found.get(("footer", pages), Part("footer", "", "w:ftr", ""))
        numbered = not edges.page_prefix or parts.PAGE_PREFIX in header.content + footer.content
        found["header", pages] = header._replace(content=header.content + parts.HEADER * edges.header)
        found["footer", pages] = footer._replace(
            content=parts.FOOTER * edges.footer + footer.content + ("" if numbered else number)
        )
    prefix = escape(edges.page_prefix)
    named: dict[tuple[str, str], Part] = {}
    for key, part in sorted(found.items(), key=lambda item: item[0][0] == "footer"):
        if part.content:
            name = f"{part.kind}{1 + sum(kind == part.kind for kind, _ in named)}"
            named[key] = part._replace(name=name, content=part.content.replace(parts.PAGE_PREFIX, prefix))
    return named
