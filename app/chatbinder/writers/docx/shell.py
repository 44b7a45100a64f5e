"""All of a Word file but its text: the reference document or a template, in the chosen look."""

import io
import re
import zipfile
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path
from xml.etree.ElementTree import Element

from chatbinder.options import Options
from chatbinder.patterns import regex
from chatbinder.writers.docx import parts
from chatbinder.writers.docx.formatting import resized, restyled
from chatbinder.writers.docx.page import Edges, margins_for, room_in, section_for
from chatbinder.writers.docx.parts import Part, relationship, relationships
from chatbinder.writers.docx.template.reading import Template, read_template
from chatbinder.writers.docx.template.source import markup
from chatbinder.writers.shared import design
from chatbinder.writers.shared.office.package import DECLARATION, Content, attribute, zipped
from chatbinder.writers.shared.office.scripts import slot_of
from chatbinder.writers.shared.office.setup import BROAD, Setup, set_up
from chatbinder.writers.shared.office.styles import TEXT_FONT
from chatbinder.writers.writer import UnavailableError

_OFFICE_TYPE = "application/vnd.openxmlformats-officedocument"
_FONTS = regex(r"<w:rFonts [^>]*>")
_LATIN_FONT = regex(r' w:(?:ascii|hAnsi)(?:Theme)?="([^"]*)"')
_FIXED_WIDTH = regex("Consolas|Courier|Mono|Menlo|Code")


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
        return restyled(xml, self.style_ids)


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

    section = section_for(base, options, edges, rtl)
    margins = margins_for(base, reference, edges, section, ids)
    settings = texts["word/settings.xml"].partition("<w:characterSpacingControl")[2].rpartition("</")[0]
    own = [
        Part("styles", "styles", "w:styles", styles),
        Part("settings", "settings", "w:settings", f"{base.settings}<w:characterSpacingControl{settings}"),
        *{part.kind: part for part in (*reference.parts, *base.parts)}.values(),
        *margins.values(),
    ]
    listed = [*own, *(Part(kind, kind, "", "") for kind in ("numbering", "footnotes"))]
    members: dict[str, Content] = {
        "[Content_Types].xml": [_content_types(listed)],
        "_rels/.rels": [texts["_rels/.rels"]],
        **base.pictures,
    }
    for part in own:
        if "\0" not in part.content:
            members[f"word/{part.name}.xml"] = [part.xml()]
        if part.pictures:
            folder, _, name = f"word/{part.name}".rpartition("/")
            up = "../" * part.name.count("/")
            links = (relationship(attribute(key), "image", up + path) for key, path in part.pictures)
            members[f"{folder}/_rels/{name}.xml.rels"] = relationships("".join(links))
    ids_of = {part.name: f"rId{number}" for number, part in enumerate(listed, 1)}
    section[:0] = [
        Element(f"w:{kind}Reference", {"w:type": pages, "r:id": ids_of[part.name]})
        for (kind, pages), part in margins.items()
    ]
    width, height = room_in(section)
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
        others = _LATIN_FONT.sub("", fonts[0]).removeprefix("<w:rFonts")
        return f'<w:rFonts w:ascii="{font}" w:hAnsi="{font}"{others}'

    return _FONTS.sub(changed, styles)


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
    types = [f'<Default Extension="{name}" ContentType="{kind}"/>' for name, kind in defaults.items()]
    types += (f'<Override PartName="/{at}.xml" ContentType="{kind}+xml"/>' for at, kind in overrides.items())
    return f'{DECLARATION}<Types xmlns="{parts.SCHEMAS}/package/2006/content-types">{"".join(types)}</Types>'
