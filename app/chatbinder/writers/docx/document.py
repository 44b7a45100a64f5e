"""Puts the body and the parts that it needs into the shell's package."""

from collections.abc import Iterable
from itertools import count

from chatbinder.writers.docx import parts
from chatbinder.writers.docx.body import Annex, Body
from chatbinder.writers.docx.numbering import Numbering, definitions
from chatbinder.writers.docx.page import Edges
from chatbinder.writers.docx.shell import Shell, shell_for
from chatbinder.writers.shared.office.binder import Binder, Chapter, Cover
from chatbinder.writers.shared.office.elements import Flow
from chatbinder.writers.shared.office.package import DECLARATION, Content, escape, timestamp, zipped
from chatbinder.writers.shared.office.setup import Setup
from chatbinder.writers.shared.sheet import Sheet
from chatbinder.writers.writer import Context

_SEPARATORS = "".join(
    f'<w:footnote w:type="{kind}" w:id="{number}"><w:p><w:r><w:{kind}/></w:r></w:p></w:footnote>'
    for number, kind in enumerate(("separator", "continuationSeparator"), -1)
)
_CORE = (
    f'<cp:coreProperties xmlns:cp="{parts.SCHEMAS}/package/2006/metadata/core-properties" '
    'xmlns:dc="http://purl.org/dc/elements/1.1/" xmlns:dcterms="http://purl.org/dc/terms/" '
    'xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"><dc:title>{title}</dc:title>'
    "<dc:subject>{subject}</dc:subject><dc:creator>{author}</dc:creator><dc:language>{language}</dc:language>"
    '<dcterms:created xsi:type="dcterms:W3CDTF">{created}</dcterms:created>'
    '<dcterms:modified xsi:type="dcterms:W3CDTF">{modified}</dcterms:modified></cp:coreProperties>'
)


def _part(root: str, *content: str) -> list[str | bytes]:
    return [f"{DECLARATION}<w:{root} {parts.BODY_NAMESPACES}>{''.join(content)}</w:{root}>"]


def _property(text: str) -> str:
    """A property holds 255 UTF-16 units."""
    return escape(text.encode("utf-16-le")[:510].decode("utf-16-le", "ignore"))


def _joined(lists: Iterable[list[str]]) -> str:
    return "".join(map("".join, lists))


class DocxWriter(Binder[Annex]):
    _shell: Shell

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._ids = count(1)
        self._lists = 0

    def set_up(self, sheet: Sheet) -> Setup:
        about, labels = sheet.about, self.context.labels
        edges = Edges(bool(about.header), bool(about.footer), about.page_prefix)
        self._shell = shell_for(self.context.options, sheet.rank, edges, labels("language_tag"), labels.rtl)
        return self._shell.setup

    def draw(self, flow: Flow) -> Chapter[Annex]:
        annex = Annex(Numbering(self._lists))
        markup = self._shell.restyled(Body(annex, self._ids, annex.relationships).flow(flow)).encode()
        self._lists += len(annex.numbering.ids)
        return Chapter(markup, annex, len(annex.media))

    def bind(self, cover: Cover, chapters: list[Chapter[Annex]]) -> bytes:
        shell, about = self._shell, cover.about
        # The front is drawn last.
        annexes = sorted((chapter.annex for chapter in chapters), key=lambda annex: annex.numbering.first)
        lists = [series for annex in annexes for series in annex.numbering.ids]
        self._lists = 0

        members: dict[str, Content] = {
            "word/document.xml": [
                f"{DECLARATION}<w:document {parts.BODY_NAMESPACES}><w:body>",
                *(chapter.markup for chapter in chapters),
                f"{shell.section}</w:body></w:document>",
            ],
            "word/_rels/document.xml.rels": parts.relationships(
                shell.links + _joined(annex.relationships for annex in annexes)
            ),
            "word/numbering.xml": _part("numbering", definitions(lists, shell.lists)),
            "word/footnotes.xml": _part(
                "footnotes", _SEPARATORS, shell.restyled(_joined(annex.notes for annex in annexes))
            ),
            "docProps/core.xml": [
                DECLARATION,
                _CORE.format(
                    title=_property(about.title),
                    subject=_property(about.subject),
                    author=_property(about.author or about.generator),
                    language=self.context.labels("language_tag"),
                    created=timestamp(about.created),
                    modified=timestamp(self.context.now),
                ),
            ],
        }
        for part in shell.running:
            members[f"word/{part.name}.xml"] = [self._filled(part.xml(), cover)]
        if links := _joined(annex.note_relationships for annex in annexes):
            members["word/_rels/footnotes.xml.rels"] = parts.relationships(links)
        for annex in annexes:
            members.update(annex.media)
        return zipped(members.items(), shell.constant)

    def _filled(self, xml: str, cover: Cover) -> str:
        body = Body(Annex(Numbering(0)), self._ids, [])
        for place, para in ((parts.HEADER, cover.header), (parts.FOOTER, cover.footer)):
            if place in xml:
                xml = xml.replace(place, self._shell.restyled(body.paragraph(para)))
        xml = xml.replace(parts.TITLE, escape(cover.about.running_title))
        return xml.replace(parts.AUTHOR, escape(cover.about.author))
