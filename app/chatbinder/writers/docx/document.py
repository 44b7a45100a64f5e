"""Puts the body and the parts that it needs into the reference document's package."""

import re
import zipfile
from collections.abc import Iterable
from functools import cache
from itertools import count
from pathlib import Path

from chatbinder.writers.docx.body import FIELD_END, RELATIONSHIP_TYPES, Annex, Body, field_start, relationship
from chatbinder.writers.docx.formatting import twips
from chatbinder.writers.docx.numbering import Numbering, definitions
from chatbinder.writers.shared import design
from chatbinder.writers.shared.office.binder import Binder, Chapter, Cover
from chatbinder.writers.shared.office.elements import Flow
from chatbinder.writers.shared.office.package import DECLARATION, escape, timestamp, zipped
from chatbinder.writers.writer import Context, UnavailableError

_SCHEMAS = "http://schemas.openxmlformats.org"
_NAMESPACES = (
    f'xmlns:w="{_SCHEMAS}/wordprocessingml/2006/main" xmlns:r="{RELATIONSHIP_TYPES}" '
    f'xmlns:m="{_SCHEMAS}/officeDocument/2006/math" xmlns:a="{_SCHEMAS}/drawingml/2006/main" '
    f'xmlns:wp="{_SCHEMAS}/drawingml/2006/wordprocessingDrawing"'
    f' xmlns:pic="{_SCHEMAS}/drawingml/2006/picture"'
)
_OFFICE_TYPE = "application/vnd.openxmlformats-officedocument"
_CONTENT_TYPES = "".join(
    f'<Override PartName="/word/{part}.xml" ContentType="{_OFFICE_TYPE}.wordprocessingml.{part}+xml"/>'
    for part in ("numbering", "footnotes")
)
_PICTURE_TYPES = "".join(
    f'<Default Extension="{kind}" ContentType="image/{kind}"/>' for kind in ("png", "jpeg", "gif")
)
_SEPARATORS = "".join(
    f'<w:footnote w:type="{kind}" w:id="{number}"><w:p><w:r><w:{kind}/></w:r></w:p></w:footnote>'
    for number, kind in enumerate(("separator", "continuationSeparator"), -1)
)
_REWRITTEN = ("word/document.xml", "word/_rels/document.xml.rels", "word/header1.xml", "docProps/core.xml")
_CORE = (
    f'<cp:coreProperties xmlns:cp="{_SCHEMAS}/package/2006/metadata/core-properties" '
    'xmlns:dc="http://purl.org/dc/elements/1.1/" xmlns:dcterms="http://purl.org/dc/terms/" '
    'xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"><dc:title>{title}</dc:title>'
    "<dc:subject>{subject}</dc:subject><dc:creator>Chatbinder</dc:creator><dc:language>{language}</dc:language>"
    '<dcterms:created xsi:type="dcterms:W3CDTF">{created}</dcterms:created>'
    '<dcterms:modified xsi:type="dcterms:W3CDTF">{modified}</dcterms:modified></cp:coreProperties>'
)


@cache
def _reference(combined: bool, paper: str, language: str) -> dict[str, str]:
    """The reference document's parts, made ready once for a whole job."""
    path = Path(__file__).with_name("reference-combined.docx" if combined else "reference.docx")
    if not path.is_file():
        raise UnavailableError(f"{path.name} is missing; build/reference_docx.py writes it")
    with zipfile.ZipFile(path) as package:
        parts = {name: package.read(name).decode() for name in package.namelist()}
    width, height = map(twips, design.PAPER[paper])
    own = "".join(relationship(part, part, f"{part}.xml") for part in ("numbering", "footnotes"))
    for name, pattern, new in (
        ("word/document.xml", "(?s)^.*<w:body>", ""),
        ("word/document.xml", "<w:pgSz[^>]*>", f'<w:pgSz w:w="{width}" w:h="{height}"/>'),
        ("word/styles.xml", '<w:lang w:val="en-US"', f'<w:lang w:val="{language}"'),
        ("word/_rels/document.xml.rels", "</Relationships>", own),
        ("[Content_Types].xml", "(?=<Override)", _PICTURE_TYPES + _CONTENT_TYPES),
    ):
        parts[name] = re.sub(pattern, new, parts[name], count=1)
    return parts


@cache
def _constant_parts(combined: bool, paper: str, language: str) -> bytes:
    """An archive of the parts that every document of a job has alike, so that they are deflated once."""
    parts = _reference(combined, paper, language)
    return zipped((name, [xml]) for name, xml in parts.items() if name not in _REWRITTEN)


def _part(root: str, *content: str) -> list[str | bytes]:
    return [f"{DECLARATION}<w:{root} {_NAMESPACES}>{''.join(content)}</w:{root}>"]


def _property(text: str) -> str:
    """A property holds 255 UTF-16 units."""
    return escape(text.encode("utf-16-le")[:510].decode("utf-16-le", "ignore"))


def _joined(lists: Iterable[list[str]]) -> str:
    return "".join(map("".join, lists))


class DocxWriter(Binder[Annex]):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._ids = count(1)
        self._lists = 0

    def draw(self, flow: Flow) -> Chapter[Annex]:
        annex = Annex(Numbering(self._lists))
        markup = Body(annex, self._ids, annex.relationships).flow(flow).encode()
        self._lists += len(annex.numbering.ids)
        return Chapter(markup, annex, len(annex.media))

    def bind(self, cover: Cover, chapters: list[Chapter[Annex]]) -> bytes:
        options = self.context.options
        reference = _reference(options.combine, options.paper, cover.language)
        annexes = [chapter.annex for chapter in chapters]
        front = Body(Annex(Numbering(0)), self._ids, [])
        self._lists = 0

        parts: dict[str, bytes | list[str | bytes]] = {}
        parts["word/document.xml"] = [
            f"{DECLARATION}<w:document {_NAMESPACES}><w:body>{front.flow(cover.opening)}",
            self._table_of_contents(front, cover),
            *(chapter.markup for chapter in chapters),
            reference["word/document.xml"],
        ]
        links = _joined(annex.relationships for annex in annexes)
        parts["word/_rels/document.xml.rels"] = [
            f"{reference['word/_rels/document.xml.rels']}{links}</Relationships>"
        ]
        parts["word/header1.xml"] = _part("hdr", front.paragraph(cover.header))
        parts["word/numbering.xml"] = _part(
            "numbering", definitions([series for annex in annexes for series in annex.numbering.ids])
        )
        parts["word/footnotes.xml"] = _part(
            "footnotes", _SEPARATORS, _joined(annex.notes for annex in annexes)
        )
        if links := _joined(annex.note_relationships for annex in annexes):
            parts["word/_rels/footnotes.xml.rels"] = [
                f'{DECLARATION}<Relationships xmlns="{_SCHEMAS}/package/2006/relationships">{links}'
                "</Relationships>"
            ]
        parts["docProps/core.xml"] = [
            DECLARATION,
            _CORE.format(
                title=_property(cover.title),
                subject=_property(cover.subject),
                language=cover.language,
                created=timestamp(cover.created),
                modified=timestamp(self.context.now),
            ),
        ]
        for annex in annexes:
            parts.update(annex.media)
        return zipped(parts.items(), _constant_parts(options.combine, options.paper, cover.language))

    def _table_of_contents(self, front: Body, cover: Cover) -> str:
        """A field that is filled in already, so Word has nothing to ask.

        Only a word processor knows the pages. The entries give dates until the field is updated.
        """
        if not cover.contents:
            return ""
        width = twips(design.PAPER[self.context.options.paper][0] - 2 * design.MARGIN)
        tabs = f'<w:tabs><w:tab w:val="right" w:leader="dot" w:pos="{width}"/></w:tabs>'
        first, last = cover.contents[0], cover.contents[-1]
        start = field_start(r'TOC \o "1-1" \h \z')
        entries = (
            front.paragraph(entry, start * (entry is first), FIELD_END * (entry is last), tabs)
            for entry in cover.contents
        )
        return (
            '<w:sdt><w:sdtPr><w:docPartObj><w:docPartGallery w:val="Table of Contents"/><w:docPartUnique/>'
            f"</w:docPartObj></w:sdtPr><w:sdtContent>{''.join(entries)}</w:sdtContent></w:sdt>"
        )
