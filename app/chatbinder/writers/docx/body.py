"""Draws paragraphs and tables as WordprocessingML, and gathers what they refer to."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from chatbinder.writers.docx.equations import equation
from chatbinder.writers.docx.formatting import paragraph_properties, run_properties, style_id, twips
from chatbinder.writers.docx.numbering import Numbering
from chatbinder.writers.docx.parts import relationship
from chatbinder.writers.shared.columns import CELL_PADDING
from chatbinder.writers.shared.design import TABLE_HEADER_GROUND
from chatbinder.writers.shared.office import elements as el
from chatbinder.writers.shared.office.package import attribute, escape

_EMUS_PER_POINT = 12700
_TEXT = '<w:t xml:space="preserve">'
_NO_TEXT = f"{_TEXT}</w:t>"
_BREAK = f"</w:t><w:br/>{_TEXT}"
_TAB = f"</w:t><w:tab/>{_TEXT}"
_NOTE_STYLE = '<w:rPr><w:rStyle w:val="FootnoteReference"/></w:rPr>'
_FIELD_END = '<w:r><w:fldChar w:fldCharType="end"/></w:r>'
_HEADER_GROUND = f'<w:shd w:val="clear" w:color="auto" w:fill="{TABLE_HEADER_GROUND}"/>'

_PICTURE = (
    '<w:r><w:drawing><wp:inline distT="0" distB="0" distL="0" distR="0"><wp:extent {extent}/>'
    '<wp:docPr id="{id}" name="Picture {id}" descr="{alt}"/>'
    '<wp:cNvGraphicFramePr><a:graphicFrameLocks noChangeAspect="1"/></wp:cNvGraphicFramePr><a:graphic>'
    '<a:graphicData uri="http://schemas.openxmlformats.org/drawingml/2006/picture"><pic:pic><pic:nvPicPr>'
    '<pic:cNvPr id="{id}" name="Picture {id}" descr="{alt}"/><pic:cNvPicPr/></pic:nvPicPr>'
    '<pic:blipFill><a:blip r:embed="picture{id}"/><a:stretch><a:fillRect/></a:stretch></pic:blipFill>'
    '<pic:spPr><a:xfrm><a:off x="0" y="0"/><a:ext {extent}/></a:xfrm><a:prstGeom prst="rect"><a:avLst/>'
    "</a:prstGeom></pic:spPr></pic:pic></a:graphicData></a:graphic></wp:inline></w:drawing></w:r>"
)


@dataclass(slots=True)
class Annex:
    """What one conversation adds to the parts other than the body."""

    numbering: Numbering
    relationships: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    note_relationships: list[str] = field(default_factory=list)
    media: dict[str, bytes] = field(default_factory=dict)


def _field_start(instruction: str) -> str:
    return (
        '<w:r><w:fldChar w:fldCharType="begin"/></w:r>'
        f'<w:r><w:instrText xml:space="preserve"> {instruction} </w:instrText></w:r>'
        '<w:r><w:fldChar w:fldCharType="separate"/></w:r>'
    )


class Body:
    """Draws into one part. `ids` counts through the whole document."""

    def __init__(self, annex: Annex, ids: Iterator[int], relationships: list[str]) -> None:
        self._annex = annex
        self._ids = ids
        self._relationships = relationships
        self._links: dict[str, str] = {}

    def flow(self, flow: el.Flow, lead: str = "") -> str:
        """`lead` goes at the start of the first paragraph."""
        xml = []
        for block in flow:
            if isinstance(block, el.Para):
                xml.append(self.paragraph(block, lead))
            else:
                xml.append(self._table(block) if isinstance(block, el.Grid) else self._contents(block))
            lead = ""
        if flow and isinstance(flow[-1], el.Grid):
            # A story ends with a paragraph.
            xml.append('<w:p><w:pPr><w:pStyle w:val="Gap"/></w:pPr></w:p>')
        return "".join(xml)

    def paragraph(self, para: el.Para, lead: str = "", tail: str = "", tabs: str = "") -> str:
        numbering = ""
        if para.marked and not (numbering := self._annex.numbering.refer(para.entries[-1])):
            lead += f"<w:r><w:t>{para.entries[-1].number}.</w:t><w:tab/></w:r>"
        content = self._pieces(para)
        if para.bookmark:
            content = self._bookmarked(para.bookmark, content)
        return f"<w:p>{paragraph_properties(para, numbering, tabs)}{lead}{content}{tail}</w:p>"

    def _contents(self, contents: el.Contents) -> str:
        """A field that is filled in already, so Word has nothing to ask."""
        tabs = f'<w:tabs><w:tab w:val="right" w:leader="dot" w:pos="{twips(contents.width)}"/></w:tabs>'
        if not contents.levels:
            return "".join(self.paragraph(entry, tabs=tabs) for entry in contents.entries)
        first, last = contents.entries[0], contents.entries[-1]
        start = _field_start(rf'TOC \o "1-{contents.levels}" \h \z')
        entries = (
            self.paragraph(entry, start * (entry is first), _FIELD_END * (entry is last), tabs)
            for entry in contents.entries
        )
        return (
            '<w:sdt><w:sdtPr><w:docPartObj><w:docPartGallery w:val="Table of Contents"/><w:docPartUnique/>'
            f"</w:docPartObj></w:sdtPr><w:sdtContent>{''.join(entries)}</w:sdtContent></w:sdt>"
        )

    def _pieces(self, para: el.Para) -> str:
        xml = []
        linked = ""
        for piece in para.pieces:
            url = piece.url if isinstance(piece, el.Span) else ""
            if url != linked:
                xml.append(("</w:hyperlink>" if linked else "") + (self._link(url) if url else ""))
                linked = url
            if isinstance(piece, el.Span):
                text = piece.text
                if "\n" in text or "\t" in text or "&" in text or "<" in text or ">" in text:
                    text = escape(text).replace("\n", _BREAK).replace("\t", _TAB)
                xml.append(f"<w:r>{run_properties(piece.look)}{_TEXT}{text}</w:t></w:r>")
            elif isinstance(piece, el.Formula):
                xml.append(equation(piece))
                if len(para.pieces) == 1 and not piece.display:
                    # Word would centre an equation that is alone in its paragraph or cell.
                    xml.append(f"<w:r>{_TEXT} </w:t></w:r>")
            elif isinstance(piece, el.NoteMark):
                xml.append(self._note(piece))
            else:
                xml.append(self._picture(piece))
        if linked:
            xml.append("</w:hyperlink>")
        return "".join(xml).replace(_NO_TEXT, "")

    def _link(self, url: str) -> str:
        if url.startswith("#"):
            return f'<w:hyperlink w:anchor="{url[1:]}">'
        if url not in self._links:
            self._links[url] = f"link{next(self._ids)}"
            self._relationships.append(relationship(self._links[url], "hyperlink", url))
        return f'<w:hyperlink r:id="{self._links[url]}">'

    def _bookmarked(self, name: str, content: str) -> str:
        number = next(self._ids)
        return f'<w:bookmarkStart w:id="{number}" w:name="{name}"/>{content}<w:bookmarkEnd w:id="{number}"/>'

    def _note(self, mark: el.NoteMark) -> str:
        bookmark = f"_Ref{mark.number:09}"
        if mark.body is None:
            number = f"<w:r>{_NOTE_STYLE}<w:t>{mark.number}</w:t></w:r>"
            return _field_start(rf"NOTEREF {bookmark} \f \h") + number + _FIELD_END
        lead = f"<w:r>{_NOTE_STYLE}<w:footnoteRef/></w:r><w:r>{_TEXT} </w:t></w:r>"
        note = Body(self._annex, self._ids, self._annex.note_relationships).flow(mark.body, lead)
        self._annex.notes.append(f'<w:footnote w:id="{mark.number}">{note}</w:footnote>')
        return self._bookmarked(
            bookmark, f'<w:r>{_NOTE_STYLE}<w:footnoteReference w:id="{mark.number}"/></w:r>'
        )

    def _picture(self, figure: el.Figure) -> str:
        number = next(self._ids)
        name = f"media/image{number}.{figure.picture.kind}"
        self._annex.media[f"word/{name}"] = figure.picture.data
        self._relationships.append(relationship(f"picture{number}", "image", name))
        extent = f'cx="{round(figure.width * _EMUS_PER_POINT)}" cy="{round(figure.height * _EMUS_PER_POINT)}"'
        return _PICTURE.format(id=number, extent=extent, alt=attribute(figure.picture.alt))

    def _table(self, grid: el.Grid) -> str:
        widths = [twips(width) for width in grid.widths]
        # Word and LibreOffice put a narrow right-to-left table on opposite sides, so its grid takes the whole
        # line, and its rows stop short.
        spare = twips(grid.spare) * grid.rtl
        columns = [*widths, spare] if spare else widths
        short = f'<w:gridAfter w:val="1"/><w:wAfter w:w="{spare}" w:type="dxa"/>' if spare else ""
        side = f'w:w="{twips(grid.padding)}" w:type="dxa"'
        margins = f"<w:tblCellMar><w:left {side}/><w:right {side}/></w:tblCellMar>"
        xml = [
            f'<w:tbl><w:tblPr><w:tblStyle w:val="{style_id(grid.style)}"/>{"<w:bidiVisual/>" * grid.rtl}'
            f'<w:tblW w:w="{sum(columns)}" w:type="dxa"/><w:tblInd w:w="{twips(grid.indent)}" w:type="dxa"/>'
            f'<w:tblLayout w:type="fixed"/>{margins * (grid.padding != CELL_PADDING)}'
            # 0620: a header row and no banding. LibreOffice would shade the spare part of a header row too.
            f'<w:tblLook w:val="{"0600" if spare else "0620"}"/></w:tblPr><w:tblGrid>',
            *(f'<w:gridCol w:w="{width}"/>' for width in columns),
            "</w:tblGrid>",
        ]
        cells = [f'<w:tc><w:tcPr><w:tcW w:w="{width}" w:type="dxa"/>' for width in widths]
        for row in grid.rows:
            kept = "<w:cantSplit/>" + "<w:tblHeader/>" * (row is grid.rows[0]) if grid.is_short(row) else ""
            xml.append(f"<w:tr><w:trPr>{short}{kept}</w:trPr>" if short or kept else "<w:tr>")
            end = f"{_HEADER_GROUND}</w:tcPr>" if spare and row is grid.rows[0] else "</w:tcPr>"
            xml += (
                f"{cell}{end}{self.paragraph(para)}</w:tc>" for cell, para in zip(cells, row, strict=True)
            )
            xml.append("</w:tr>")
        return "".join(xml) + "</w:tbl>"
