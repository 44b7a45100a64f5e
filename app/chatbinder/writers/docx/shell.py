"""All of a Word file but its text: the reference document or a template, in the chosen look."""

import io
import re
import zipfile
from copy import deepcopy
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple
from xml.etree.ElementTree import Element

from chatbinder.options import Options
from chatbinder.writers.docx import parts
from chatbinder.writers.docx.formatting import resized, twips
from chatbinder.writers.docx.parts import Part, relationship, relationships
from chatbinder.writers.docx.template.reading import Template, points, read_template
from chatbinder.writers.docx.template.source import find, markup
from chatbinder.writers.shared import design
from chatbinder.writers.shared.office.package import DECLARATION, attribute, escape, zipped
from chatbinder.writers.shared.office.scripts import slot_of
from chatbinder.writers.shared.office.setup import BROAD, Setup, set_up
from chatbinder.writers.shared.office.styles import TEXT_FONT
from chatbinder.writers.writer import UnavailableError

_OFFICE_TYPE = "application/vnd.openxmlformats-officedocument"
_STYLE_USE = re.compile(r'(<w:(?:p|r|tbl)Style w:val=")(\w+)')
_FONTS = re.compile(r"<w:rFonts [^>]*>")
_LATIN_FONT = re.compile(r' w:(?:ascii|hAnsi)(?:Theme)?="([^"]*)"')
_FIXED_WIDTH = re.compile("Consolas|Courier|Mono|Menlo|Code")
# In points: less leaves no room to read.
_LEAST_ROOM = 100
# What follows w:bidi in a section's properties.
_LAST_IN_SECTION = ("w:rtlGutter", "w:docGrid")


class Edges(NamedTuple):
    """What the person wants around each page."""

    header: bool
    footer: bool
    page_prefix: str


@dataclass(frozen=True, slots=True)
class Shell:
    setup: Setup
    # An archive of the parts that every document of a job has alike, so that they are deflated once.
    constant: bytes
    # The headers and footers that have places to fill in.
    running: list[Part]
    links: str
    section: str
    lists: tuple[str, str]
    # The template's ids for the writer's, where they differ.
    style_ids: dict[str, str]

    def restyled(self, xml: str) -> str:
        return _restyled(xml, self.style_ids)


def _restyled(xml: str, ids: dict[str, str]) -> str:
    return _STYLE_USE.sub(lambda use: use[1] + ids.get(use[2], use[2]), xml) if ids else xml


@cache
def _reference(rank: int) -> tuple[Template, dict[str, str]]:
    path = Path(__file__).with_name(parts.REFERENCES[rank])
    if not path.is_file():
        raise UnavailableError(f"{path.name} is missing; build/reference_docx.py writes it")
    data = path.read_bytes()
    with zipfile.ZipFile(io.BytesIO(data)) as package:
        return read_template(data), {name: package.read(name).decode() for name in package.namelist()}


@lru_cache(maxsize=2)
def shell_for(options: Options, rank: int, edges: Edges, language: str, rtl: bool) -> Shell:
    setup = set_up(options, rank)
    reference, texts = _reference(rank)
    base = read_template(options.template) if options.template else reference
    styles, ids = base.styles.completed(texts["word/styles.xml"])
    size = base.styles.text_size
    if options.text_size:
        styles, size = resized(styles, setup.scale * design.BODY_SIZE / size), setup.scale * design.BODY_SIZE
    if options.font != "default" and (options.template or setup.font != TEXT_FONT):
        styles = _in_font(styles, setup.font)
    if base is reference:
        slot = {"western": "val", "asian": "eastAsia", "complex": "bidi"}[slot_of(language)]
        styles = styles.replace('<w:lang w:val="en-US"', f'<w:lang w:{slot}="{language}"')

    section = _section(base, options, edges, rtl)
    margins = _margins(base, reference, edges, section, ids)
    settings = texts["word/settings.xml"].partition("<w:characterSpacingControl")[2].rpartition("</")[0]
    own = [
        Part("styles", "styles", "w:styles", styles),
        Part("settings", "settings", "w:settings", f"{base.settings}<w:characterSpacingControl{settings}"),
        *{part.kind: part for part in (*reference.parts, *base.parts)}.values(),
        *margins.values(),
    ]
    listed = [*own, *(Part(kind, kind, "", "") for kind in ("numbering", "footnotes"))]
    members: dict[str, bytes | list[str | bytes]] = {
        "[Content_Types].xml": [_content_types(listed)],
        "_rels/.rels": [texts["_rels/.rels"]],
        **base.pictures,
    }
    for part in own:
        if "\0" not in part.content:
            members[f"word/{part.name}.xml"] = [part.xml()]
        if part.pictures:
            folder, _, name = f"word/{part.name}".rpartition("/")
            members[f"{folder}/_rels/{name}.xml.rels"] = relationships(
                "".join(
                    relationship(attribute(key), "image", "../" * part.name.count("/") + path)
                    for key, path in part.pictures
                )
            )
    ids_of = {part.name: f"rId{number}" for number, part in enumerate(listed, 1)}
    section[:0] = [
        Element(f"w:{kind}Reference", {"w:type": pages, "r:id": ids_of[part.name]})
        for (kind, pages), part in margins.items()
    ]
    width, height = _room(section)
    if base is not reference:
        setup = setup._replace(breadth=BROAD, bars_quotes=not base.styles.has_quote)
    return Shell(
        setup._replace(scale=size / design.BODY_SIZE, width=width, height=height),
        zipped(members.items()),
        [part for part in own if "\0" in part.content],
        "".join(relationship(ids_of[part.name], part.kind, f"{part.name}.xml") for part in listed),
        markup(section),
        base.lists,
        ids,
    )


def _in_font(styles: str, font: str) -> str:
    """Code keeps its own."""

    def changed(fonts: re.Match[str]) -> str:
        names = _LATIN_FONT.findall(fonts[0])
        if not names or _FIXED_WIDTH.search(names[0]):
            return fonts[0]
        return _LATIN_FONT.sub("", fonts[0]).replace(
            "<w:rFonts", f'<w:rFonts w:ascii="{font}" w:hAnsi="{font}"'
        )

    return _FONTS.sub(changed, styles)


def _section(base: Template, options: Options, edges: Edges, rtl: bool) -> Element:
    """A template's page stands, unless the person asked for other margins or for A5."""
    section = deepcopy(base.section)
    own = design.page_of(options)
    width, height, margin, edge = (
        str(twips(length)) for length in (own.width, own.height, own.margin, own.margin / 2)
    )
    sides = dict.fromkeys(("w:top", "w:right", "w:bottom", "w:left"), margin)
    page = {
        "w:pgSz": ({"w:w": width, "w:h": height}, options.paper == "a5"),
        "w:pgMar": (
            sides | {"w:header": edge, "w:footer": edge, "w:gutter": "0"},
            options.margins != "normal",
        ),
    }
    at = sum(child.tag == "w:footnotePr" for child in section)
    for offset, (tag, (ours, chosen)) in enumerate(page.items()):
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


def _room(section: Element) -> tuple[float, float]:
    """The width of a column of text, and its height."""

    def left(side: str, *margins: str) -> float:
        return points(section, "w:pgSz", side, 0) - sum(
            abs(points(section, "w:pgMar", name, 0)) for name in margins
        )

    # The count is no length, and comes back divided like one.
    columns = max(1, round(20 * points(section, "w:cols", "w:num", 0)))
    gaps = (columns - 1) * points(section, "w:cols", "w:space", 36)
    width = (left("w:w", "w:left", "w:right", "w:gutter") - gaps) / columns
    return max(_LEAST_ROOM, width), max(_LEAST_ROOM, left("w:h", "w:top", "w:bottom"))


def _margins(
    base: Template, reference: Template, edges: Edges, section: Element, ids: dict[str, str]
) -> dict[tuple[str, str], Part]:
    """The headers and footers. The person's words are added to a template's, often a letterhead."""
    found = dict(base.margins)
    if base is reference:
        found["header", "default"] = found["header", "default"]._replace(
            content="" if edges.header else parts.HEADER
        )
    kinds = ["default", *["first"] * (find(section, "w:titlePg") is not None)]
    kinds += ["even"] * ("evenAndOddHeaders" in base.settings)
    number = _restyled(reference.margins["footer", "default"].content, ids)
    for pages in kinds:
        header, footer = (
            found.get((kind, pages), Part(kind, "", root, ""))
            for kind, root in (("header", "w:hdr"), ("footer", "w:ftr"))
        )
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


def _content_types(listed: list[Part]) -> str:
    package = "application/vnd.openxmlformats-package"
    defaults = {"rels": f"{package}.relationships+xml", "xml": "application/xml"}
    defaults |= {extension: f"image/{kind}" for extension, kind in parts.PICTURE_TYPES.items()}
    overrides = {
        "word/document": f"{_OFFICE_TYPE}.wordprocessingml.document.main",
        "docProps/core": f"{package}.core-properties",
    } | {
        f"word/{part.name}": f"{_OFFICE_TYPE}.{'wordprocessingml.' * (part.kind != 'theme')}{part.kind}"
        for part in listed
    }
    return (
        f'{DECLARATION}<Types xmlns="{parts.SCHEMAS}/package/2006/content-types">'
        + "".join(f'<Default Extension="{name}" ContentType="{kind}"/>' for name, kind in defaults.items())
        + "".join(
            f'<Override PartName="/{name}.xml" ContentType="{kind}+xml"/>' for name, kind in overrides.items()
        )
        + "</Types>"
    )
