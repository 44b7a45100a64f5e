"""Flattens a sheet's nested blocks into paragraphs that know their own indents, bars and list markers."""

from typing import NamedTuple

from chatbinder.markup import tree
from chatbinder.markup.direction import is_rtl
from chatbinder.writers.shared import design
from chatbinder.writers.shared.columns import fit_table
from chatbinder.writers.shared.office import elements as el
from chatbinder.writers.shared.office.scripts import Script
from chatbinder.writers.shared.office.spans import Spanner
from chatbinder.writers.shared.office.styles import (
    BAR_WIDTH,
    GAP,
    INSET,
    TABLE_SIZE,
    Edge,
    paragraph_styles,
)
from chatbinder.writers.shared.sheet import Section, Sheet
from chatbinder.writers.writer import Context

_POINTS_PER_PIXEL = 0.75
# Word cannot set a border further than this from its text.
_WIDEST_GAP = 31
# Indenting stops here, so that deep nesting leaves room to read.
_NARROWEST_TEXT = 180
# An item's first paragraph, if no longer than this, introduces the rest and stays on its page.
_LONGEST_LEAD = 100
_TIGHT_STYLES = {
    "Body Text": "List Paragraph",
    "Quote": "Quote List",
    "Panel Text": "Panel List",
    "Note": "Note List",
}


class _Place(NamedTuple):
    """Where in the nesting a block stands."""

    style: str = "Body Text"
    tight: bool = False
    left: float = 0
    right: float = 0
    # The innermost bar, as it stands beside text that is indented by `bar_indent`.
    bar: Edge | None = None
    bar_indent: float = 0
    entries: tuple[el.Entry, ...] = ()


_TOP = _Place()


class Flattener:
    """Flattens one conversation. Its footnotes are numbered after the `notes` that the document has."""

    def __init__(self, context: Context, han: Script, notes: int = 0) -> None:
        self.notes = notes
        self.figures: list[el.Figure] = []
        self._combined = context.options.combine
        self._styles = paragraph_styles(self._combined)
        self._width, self._height = (side - 2 * design.MARGIN for side in design.PAPER[context.options.paper])
        self._spanner = Spanner(han, context.notices, self._cite)
        self._numbers: dict[int, int] = {}
        self._flow: el.Flow = []

    def line(self, style: str, *spans: el.Span) -> el.Para:
        """A paragraph of our own words, in the direction of its first span."""
        rtl = is_rtl(spans[0].text)
        return el.Para(self._styles[style], self._spanner.by_script(list(spans), rtl), rtl)

    def sheet(self, sheet: Sheet, bookmark: str) -> el.Flow:
        title = self.line("Heading 1" if self._combined else "Title", el.Span(sheet.title))
        title.bookmark = bookmark
        quiet: list[list[tree.Inline]] = [[tree.Run(sheet.details)]] if sheet.details else []
        if sheet.url:
            quiet.append([tree.Link(sheet.url, [tree.Run(sheet.url)])])
        self._flow = [title]
        for inlines in quiet:
            self._text("Subtitle", inlines, False, _TOP)
        self._text("Export Line", [tree.Run(sheet.exported)], False, _TOP)
        self._blocks(sheet.preface, _TOP)
        for section in sheet.sections:
            self._section(section)
        return self._flow

    def _section(self, section: Section) -> None:
        spans = [el.Span(section.speaker, el.Look(section.role.title()))]
        if section.when:
            spans.append(el.Span(f" · {section.when}", el.Look("Detail")))
        self._flow.append(self.line(f"Heading {1 + self._combined}", *spans))
        if section.role == "assistant":
            self._blocks(section.blocks, _TOP)
            return
        rtl = next((block.rtl for block in section.blocks if isinstance(block, tree.Paragraph)), False)
        prompt = self._barred(_TOP, "Prompt", rtl)._replace(left=INSET, right=INSET)
        for block in section.blocks:
            self._blocks([block], prompt if isinstance(block, tree.Paragraph | tree.CodeBlock) else _TOP)

    def _blocks(self, blocks: list[tree.Block], place: _Place) -> None:
        for block in blocks:
            match block:
                case tree.Paragraph():
                    self._text(self._body_style(place), block.children, block.rtl, place)
                case tree.List():
                    self._list(block, place)
                case tree.Heading():
                    self._text(self._heading_style(block), block.children, block.rtl, place)
                case tree.CodeBlock():
                    self._code(block.text, block.language, place)
                case tree.MathBlock():
                    self._formula(block.tex, place)
                case tree.Table():
                    self._table(block, place)
                case tree.Quote():
                    self._blocks(block.children, self._barred(place, "Quote", block.rtl))
                case tree.Rule():
                    self._add("Horizontal Line", [], False, place)
                case tree.Picture():
                    self._picture(block, place)
                case tree.Panel():
                    inside = self._barred(place, "Panel Text", False)
                    self._text("Panel Title", [tree.Run(block.title)], False, inside)
                    self._blocks(block.children, inside)
                case tree.Note():
                    self._note(block, place)

    def _body_style(self, place: _Place) -> str:
        return _TIGHT_STYLES.get(place.style, place.style) if place.tight else place.style

    def _heading_style(self, heading: tree.Heading) -> str:
        return f"Heading {heading.level + 1 + self._combined}"

    def _text(self, style: str, inlines: list[tree.Inline], rtl: bool, place: _Place) -> el.Para:
        return self._add(style, self._spanner.text(inlines, self._styles[style], rtl), rtl, place)

    def _add(self, name: str, pieces: list[el.Piece], rtl: bool, place: _Place, hang: float = 0) -> el.Para:
        style = self._styles[name]
        para = el.Para(style, pieces, rtl, place.left, place.right, entries=place.entries)
        if name == "Source Code":
            para.left += INSET
            para.right += INSET
        if bar := place.bar:
            on_right = bar.side == "right"
            outset = (para.right if on_right else para.left) - (hang if on_right == rtl else 0)
            gap = min(_WIDEST_GAP, GAP + outset - place.bar_indent)
            if on_right or gap != GAP or bar.colour != style.bar:
                para.bar = bar._replace(gap=gap)
        self._flow.append(para)
        return para

    def _indented(self, place: _Place, step: float, rtl: bool) -> _Place:
        if self._room(place) - step < _NARROWEST_TEXT:
            return place
        return place._replace(right=place.right + step) if rtl else place._replace(left=place.left + step)

    def _room(self, place: _Place) -> float:
        return self._width - place.left - place.right

    def _barred(self, place: _Place, style: str, rtl: bool) -> _Place:
        inside = self._indented(place, INSET * (2 if place.bar else 1), rtl)
        bar = Edge("right" if rtl else "left", BAR_WIDTH, GAP, self._styles[style].bar)
        return inside._replace(
            style=style, tight=False, bar=bar, bar_indent=inside.right if rtl else inside.left
        )

    def _note(self, note: tree.Note, place: _Place) -> None:
        is_label = note.entries is not None or place.style == "Panel Text"
        self._text("Note", note.children, False, place).keep_with_next = is_label
        if note.entries:
            self._list(note.entries, place._replace(style="Note"))

    def _list(self, block: tree.List, place: _Place) -> None:
        numbers = block.numbers()
        digits = len(str(max(numbers, default=0))) if block.start is not None else 1
        hang = el.LIST_STEP + 5 * max(0, digits - 1)
        # LibreOffice draws a right-to-left marker outside its place, where it would enter the margin.
        step = hang + (INSET if block.rtl and not place.entries else 0)
        inside = self._indented(place, step, block.rtl)
        outer = place.entries[: el.LIST_LEVELS - 1]
        indent = inside.right if block.rtl else inside.left
        series = None
        for item, number in zip(block.items, numbers, strict=True):
            kind = _marker_kind(block, item)
            if series is None or kind != series.kind or item.jump is not None:
                series = el.Series(kind, len(outer), number, indent, hang)
            entries = (*outer, el.Entry(series, number))
            here = _Place(
                inside.style, block.tight, inside.left, inside.right, inside.bar, inside.bar_indent, entries
            )
            self._item(item, block.rtl, here)
        if not place.entries:
            self._leave_space(self._styles[place.style].after)

    def _leave_space(self, space: float) -> None:
        if isinstance(last := self._flow[-1], el.Para) and last.style.after < space:
            last.after = space

    def _item(self, item: tree.Item, rtl: bool, place: _Place) -> None:
        series = place.entries[-1].series
        style, rest = self._body_style(place), item.children
        inlines: list[tree.Inline] = []
        # Anything but text starts on the line below its marker.
        if rest and isinstance(first := rest[0], tree.Paragraph | tree.Heading):
            inlines, rest = first.children, rest[1:]
            style = self._heading_style(first) if isinstance(first, tree.Heading) else style
        if series.kind == "number" and item.checked is not None:
            inlines = [tree.Run(el.MARKERS["done" if item.checked else "open"] + " "), *inlines]
        para = self._add(
            style, self._spanner.text(inlines, self._styles[style], rtl), rtl, place, series.hang
        )
        para.marked, para.keep_with_next = True, bool(rest) and len(tree.plain_text(inlines)) < _LONGEST_LEAD
        self._blocks(rest, place)

    def _code(self, text: str, language: str, place: _Place) -> None:
        style = "Prompt Code" if place.style == "Prompt" else "Source Code"
        last = self._flow[-1]
        if style == "Source Code" and isinstance(last, el.Para) and last.style.name == style:
            # Neighbours with the same borders would share one ground.
            self._add("Gap", [], False, place)
        for pieces in self._spanner.code(text, language):
            self._add(style, pieces, False, place)

    def _formula(self, tex: str, place: _Place) -> None:
        if formula := self._spanner.formula(tex, True, self._styles[place.style].size):
            self._add("Equation", [formula], False, place)
        else:
            self._code(tex, "", place)

    def _picture(self, picture: tree.Picture, place: _Place) -> None:
        # Short of the page's height, so that a tall picture can share a page with its heading.
        scale = min(_POINTS_PER_PIXEL, self._room(place) / picture.width, 0.7 * self._height / picture.height)
        self.figures.append(el.Figure(picture, max(1, picture.width * scale), max(1, picture.height * scale)))
        self._add("Figure", [self.figures[-1]], False, place)

    def _table(self, table: tree.Table, place: _Place) -> None:
        for fit in fit_table(table, self._room(place), TABLE_SIZE):
            size = 0 if fit.size == TABLE_SIZE else fit.size
            rows: list[list[el.Para]] = []
            for cells in (fit.table.header, *fit.table.rows):
                style = self._styles["Table Text" if rows else "Table Heading"]
                pairs = zip(cells, fit.table.aligns, strict=True)
                rows.append(
                    [
                        el.Para(
                            style,
                            self._spanner.text(cell, style, table.rtl, size),
                            table.rtl,
                            align=align or "",
                        )
                        for cell, align in pairs
                    ]
                )
            if isinstance(self._flow[-1], el.Grid):
                # Word joins tables that touch.
                self._add("Gap", [], False, place)
            else:
                self._leave_space(self._styles["Body Text"].after)
            # Word and LibreOffice put a narrow right-to-left table on opposite sides, so it takes the width.
            stretch = self._room(place) / sum(fit.widths) if table.rtl else 1
            self._flow.append(
                el.Grid(
                    rows,
                    [width * stretch for width in fit.widths],
                    fit.padding,
                    place.right if table.rtl else place.left,
                    table.rtl,
                )
            )

    def _cite(self, footnote: tree.Footnote) -> el.NoteMark:
        if number := self._numbers.get(id(footnote.children)):
            return el.NoteMark(number, None)
        self.notes += 1
        number = self._numbers[id(footnote.children)] = self.notes
        text, self._flow = self._flow, []
        if not footnote.children or not isinstance(footnote.children[0], tree.Paragraph):
            self._add("Footnote Text", [], False, _TOP)
        self._blocks(footnote.children, _Place("Footnote Text"))
        body, self._flow = self._flow, text
        return el.NoteMark(number, body)


def _marker_kind(block: tree.List, item: tree.Item) -> el.MarkerKind:
    if block.start is not None:
        return "number"
    return "bullet" if item.checked is None else "done" if item.checked else "open"
