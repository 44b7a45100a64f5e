"""Draws paragraphs, lists and tables as ODF text, and gathers the pictures and formulas that they embed."""

from collections.abc import Iterator

from chatbinder.patterns import regex
from chatbinder.writers.odt.formulas import formula_parts
from chatbinder.writers.odt.styles import AutomaticStyles, length, style_name
from chatbinder.writers.shared.office import elements as el
from chatbinder.writers.shared.office.package import Member, attribute, escape

_ITEM = "text:list-item"
_EMBEDDED = 'xlink:type="simple" xlink:show="embed" xlink:actuate="onLoad"'
# A reader drops spaces that follow a space or start a paragraph (ODF 1.3 part 3, 6.1.2).
_SPACES = regex(r"(?:^|(?<=[ \n\t])) +")


class Body:
    """Draws one conversation. `ids` counts through the whole document."""

    def __init__(self, styles: AutomaticStyles, ids: Iterator[int]) -> None:
        self.members: list[Member] = []
        self._styles = styles
        self._ids = ids
        self._list_styles: dict[tuple[object, ...], str] = {}

    def flow(self, flow: el.Flow) -> str:
        xml: list[str] = []
        nest: list[tuple[el.Entry, str]] = []
        for block in flow:
            # A table cannot stand in a list, which therefore stops before it and resumes after it.
            if isinstance(block, el.Grid):
                xml += (self._renest(nest, (), False), self._table(block))
            elif isinstance(block, el.Contents):
                xml += (self._renest(nest, (), False), self._contents(block))
            else:
                if nest or block.entries:
                    xml.append(self._renest(nest, block.entries, block.marked))
                xml.append(self.paragraph(block))
        return "".join(xml) + self._renest(nest, (), False)

    def _renest(self, nest: list[tuple[el.Entry, str]], entries: tuple[el.Entry, ...], marked: bool) -> str:
        """Closes and opens lists until `nest`, the open items with their tags, matches `entries`."""
        kept = 0
        while kept < min(len(nest), len(entries)) and nest[kept][0] is entries[kept]:
            kept += 1
        xml = ""
        while len(nest) > kept:
            entry, tag = nest.pop()
            is_next = marked and len(nest) == kept == len(entries) - 1 and entry.series is entries[-1].series
            if is_next and tag == _ITEM:
                nest.append((entries[-1], _ITEM))
                return f"{xml}</{_ITEM}><{_ITEM}>"
            xml += f"</{tag}></text:list>"
        for entry in entries[kept:]:
            # A list's header is an item without a marker.
            tag = _ITEM if marked and entry is entries[-1] else "text:list-header"
            start = f' text:start-value="{entry.number}"' * (tag == _ITEM and entry.series.kind == "number")
            xml += f'<text:list text:style-name="{self._list_style(entry.series)}"><{tag}{start}>'
            nest.append((entry, tag))
        return xml

    def _list_style(self, series: el.Series) -> str:
        key = (series.kind, series.level, series.indent, series.hang)
        if key not in self._list_styles:
            self._list_styles[key] = self._styles.series(series)
        return self._list_styles[key]

    def paragraph(self, para: el.Para, tab: float = 0) -> str:
        level = para.style.outline
        tag, outline = ("text:h", f' text:outline-level="{level}"') if level else ("text:p", "")
        xml = [f'<{tag} text:style-name="{self._styles.paragraph(para, tab)}"{outline}>']
        if para.bookmark:
            xml.append(f'<text:bookmark text:name="{para.bookmark}"/>')
        linked, after_word = "", False
        for piece in para.pieces:
            url = piece.url if isinstance(piece, el.Span) else ""
            if url != linked:
                xml.append(("</text:a>" if linked else "") + (_link(url) if url else ""))
                linked = url
            if isinstance(piece, el.Span):
                opening, closing = self._styles.span(piece.look)
                xml += (opening, _text(piece.text, after_word), closing)
            elif isinstance(piece, el.Formula):
                xml.append(self._formula(piece))
            elif isinstance(piece, el.NoteMark):
                xml.append(self._note(piece))
            else:
                xml.append(self._picture(piece))
            after_word = not isinstance(piece, el.Span) or piece.text[-1:] not in " \n\t"
        return f"{''.join(xml)}{'</text:a>' if linked else ''}</{tag}>"

    def _contents(self, contents: el.Contents) -> str:
        entries = "".join(self.paragraph(entry, contents.width) for entry in contents.entries)
        if not contents.levels:
            return entries
        templates = "".join(
            f'<text:table-of-content-entry-template text:outline-level="{level}"'
            f' text:style-name="{style_name(f"TOC {level}")}">'
            "<text:index-entry-link-start/><text:index-entry-text/>"
            '<text:index-entry-tab-stop style:type="right" style:leader-char="."/>'
            "<text:index-entry-page-number/><text:index-entry-link-end/></text:table-of-content-entry-template>"
            for level in range(1, contents.levels + 1)
        )
        return (
            '<text:table-of-content text:name="Contents">'
            f'<text:table-of-content-source text:outline-level="{contents.levels}">{templates}'
            f"</text:table-of-content-source><text:index-body>{entries}</text:index-body></text:table-of-content>"
        )

    def _note(self, mark: el.NoteMark) -> str:
        name, number = f"note{mark.number}", mark.number
        if mark.body is None:
            return (
                f'<text:span text:style-name="{style_name("Footnote Reference")}">'
                '<text:note-ref text:note-class="footnote"'
                f' text:reference-format="text" text:ref-name="{name}">{number}</text:note-ref></text:span>'
            )
        return (
            f'<text:note text:id="{name}" text:note-class="footnote"><text:note-citation>{number}'
            f"</text:note-citation><text:note-body>{self.flow(mark.body)}</text:note-body></text:note>"
        )

    def _frame(self, kind: str, number: int, size: str, content: str, description: str) -> str:
        return (
            f'<draw:frame draw:style-name="{self._styles.frame(kind)}" draw:name="{kind} {number}"'
            f' text:anchor-type="as-char"{size}>{content}'
            f"<svg:desc>{escape(description)}</svg:desc></draw:frame>"
        )

    def _picture(self, figure: el.Figure) -> str:
        number, picture = next(self._ids), figure.picture
        member = Member(f"Pictures/{number}.{picture.kind}", picture.media_type, picture.data)
        self.members.append(member)
        size = f' svg:width="{length(figure.width)}" svg:height="{length(figure.height)}"'
        image = (
            f'<draw:image xlink:href="{member.path}" {_EMBEDDED}/>'
            f"<svg:title>{escape(picture.alt)}</svg:title>"
        )
        return self._frame("Graphics", number, size, image, picture.alt)

    def _formula(self, formula: el.Formula) -> str:
        number = next(self._ids)
        folder = f"Formula{number}"
        self.members.append(Member(f"{folder}/", "application/vnd.oasis.opendocument.formula"))
        for name, xml in formula_parts(formula).items():
            self.members.append(Member(f"{folder}/{name}", "text/xml", xml.encode()))
        # With no size given, the reader measures the formula itself.
        content = f'<draw:object xlink:href="./{folder}/" {_EMBEDDED}/>'
        return self._frame("Formula", number, "", content, formula.tex)

    def _table(self, grid: el.Grid) -> str:
        styles = self._styles
        xml = [f'<table:table table:name="Table{next(self._ids)}" table:style-name="{styles.table(grid)}">']
        xml += (f'<table:table-column table:style-name="{styles.column(width)}"/>' for width in grid.widths)
        for row in grid.rows:
            header = row is grid.rows[0]
            style = styles.cell(header, grid.padding)
            cell = f'<table:table-cell table:style-name="{style}" office:value-type="string">'
            cells = "".join(f"{cell}{self.paragraph(para)}</table:table-cell>" for para in row)
            kept = styles.row(grid.is_short(row))
            drawn = f'<table:table-row table:style-name="{kept}">{cells}</table:table-row>'
            # A table needs a row besides its header rows.
            repeats = header and len(grid.rows) > 1
            xml.append(f"<table:table-header-rows>{drawn}</table:table-header-rows>" if repeats else drawn)
        return "".join(xml) + "</table:table>"


def _link(url: str) -> str:
    style = "Index_20_Link" if url.startswith("#") else style_name("Hyperlink")
    return (
        f'<text:a xlink:type="simple" xlink:href="{attribute(url)}"'
        f' text:style-name="{style}" text:visited-style-name="{style}">'
    )


def _text(text: str, after_word: bool) -> str:
    text = escape(text)
    if "  " in text or "\n" in text or "\t" in text or (text[:1] == " " and not after_word):
        text = _SPACES.sub(lambda spaces: f'<text:s text:c="{len(spaces[0])}"/>', text)
        text = text.replace("\n", "<text:line-break/>").replace("\t", "<text:tab/>")
    return text
