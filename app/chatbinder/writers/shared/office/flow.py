"""Flattens nested blocks into paragraphs that know their own indents, bars and list markers."""

from typing import NamedTuple

from chatbinder.markup import tree
from chatbinder.writers.shared import design
from chatbinder.writers.shared.columns import fit_table
from chatbinder.writers.shared.office import elements as el
from chatbinder.writers.shared.office.formulas import in_lines
from chatbinder.writers.shared.office.scripts import Script
from chatbinder.writers.shared.office.setup import Setup
from chatbinder.writers.shared.office.spans import Spanner
from chatbinder.writers.shared.office.styles import (
    BAR_WIDTH,
    GAP,
    INSET,
    Edge,
    paragraph_styles,
    table_style,
)
from chatbinder.writers.writer import Context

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
    "Callout": "Callout List",
    "Note": "Note List",
}


class Place(NamedTuple):
    """Where in the nesting a block stands."""

    style: str = "Body Text"
    tight: bool = False
    left: float = 0
    right: float = 0
    # The innermost bar, as it stands beside text that is indented by `bar_indent`.
    bar: Edge | None = None
    bar_indent: float = 0
    entries: tuple[el.Entry, ...] = ()


TOP = Place()


class Flattener:
    """Flattens one conversation's blocks. Footnotes are numbered after the `notes` that the document has."""

    def __init__(self, context: Context, setup: Setup, han: Script, notes: int) -> None:
        self.notes = notes
        self.picture_bytes = 0
        self.styles = paragraph_styles(setup.rank, setup.font, setup.scale)
        self._setup = setup
        self._labels = context.labels
        # The direction of our own words.
        self._rtl = context.labels.rtl
        self._spanner = Spanner(setup, han, context.notices, self._cite)
        self._numbers: dict[int, int] = {}
        self._flow: el.Flow = []

    def _blocks(self, blocks: list[tree.Block], place: Place) -> None:
        for block in blocks:
            match block:
                case tree.Paragraph():
                    self._text(self._body_style(place), block.children, block.rtl, place)
                case tree.List():
                    self._list(block, place)
                case tree.Heading():
                    heading = self._text(self._heading_style(block), block.children, block.rtl, place)
                    heading.bookmark = block.anchor
                case tree.CodeBlock():
                    self._code(block.text, block.language, place)
                case tree.MathBlock():
                    self._formula(block.tex, place)
                case tree.Table():
                    self._table(block, place)
                case tree.Quote() if block.callout:
                    self._callout(block, place)
                case tree.Quote():
                    self._blocks(block.children, self._barred(place, "Quote", block.rtl))
                case tree.Rule():
                    self._add("Horizontal Line", [], False, place)
                case tree.Picture():
                    self._picture(block, place)
                case tree.Panel():
                    inside = self._barred(place, "Panel Text", self._rtl)
                    self._text("Panel Title", [tree.Run(block.title)], self._rtl, inside)
                    self._blocks(block.children, inside)
                case tree.Note():
                    self._note(block, place)

    def _body_style(self, place: Place) -> str:
        return _TIGHT_STYLES.get(place.style, place.style) if place.tight else place.style

    def _heading_style(self, heading: tree.Heading) -> str:
        return f"Heading {heading.level + self._setup.rank}"

    def _text(self, style: str, inlines: list[tree.Inline], rtl: bool, place: Place) -> el.Para:
        return self._add(style, self._spanner.text(inlines, self.styles[style], rtl), rtl, place)

    def _add(self, name: str, pieces: list[el.Piece], rtl: bool, place: Place, hang: float = 0) -> el.Para:
        style = self.styles[name]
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

    def _indented(self, place: Place, step: float, rtl: bool) -> Place:
        if self._room(place) - step < _NARROWEST_TEXT:
            return place
        return place._replace(right=place.right + step) if rtl else place._replace(left=place.left + step)

    def _room(self, place: Place) -> float:
        return self._setup.width - place.left - place.right

    def _barred(self, place: Place, style: str, rtl: bool, colour: str = "") -> Place:
        inside = self._indented(place, INSET * (2 if place.bar else 1), rtl)
        bar = Edge("right" if rtl else "left", BAR_WIDTH, GAP, colour or self.styles[style].bar)
        if style == "Quote" and not self._setup.bars_quotes:
            return inside._replace(style=style, tight=False)
        return inside._replace(
            style=style, tight=False, bar=bar, bar_indent=inside.right if rtl else inside.left
        )

    def _callout(self, quote: tree.Quote, place: Place) -> None:
        colour = design.CALLOUTS[quote.callout]
        if self._follows("Callout", "Callout List"):
            self._add("Gap", [], False, place)
        inside = self._barred(place, "Callout", quote.rtl, colour)
        self._blocks(quote.children[:1], inside)
        if isinstance(title := self._flow[-1], el.Para):
            title.keep_with_next, title.rtl = len(quote.children) > 1, quote.rtl
            for span in title.pieces:
                if isinstance(span, el.Span):
                    span.look = span.look._replace(colour=colour)
        self._blocks(quote.children[1:], inside)

    def _follows(self, *styles: str) -> bool:
        """Neighbours with the same borders would share one ground, or one bar."""
        return any(isinstance(last, el.Para) and last.style.name in styles for last in self._flow[-1:])

    def _note(self, note: tree.Note, place: Place) -> None:
        is_label = note.entries is not None or place.style == "Panel Text"
        self._text("Note", note.children, self._rtl, place).keep_with_next = is_label
        if note.entries:
            self._list(note.entries, place._replace(style="Note"))

    def _list(self, block: tree.List, place: Place) -> None:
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
            here = Place(
                inside.style, block.tight, inside.left, inside.right, inside.bar, inside.bar_indent, entries
            )
            self._item(item, block.rtl, here)
        if not place.entries:
            self._leave_space(self.styles[place.style].after)

    def _leave_space(self, space: float) -> None:
        if self._flow and isinstance(last := self._flow[-1], el.Para) and last.style.after < space:
            last.after = space

    def _item(self, item: tree.Item, rtl: bool, place: Place) -> None:
        series = place.entries[-1].series
        style, rest = self._body_style(place), item.children
        inlines: list[tree.Inline] = []
        # Anything but text starts on the line below its marker.
        if rest and isinstance(first := rest[0], tree.Paragraph | tree.Heading):
            inlines, rest = first.children, rest[1:]
            style = self._heading_style(first) if isinstance(first, tree.Heading) else style
        if series.kind == "number" and item.checked is not None:
            inlines = [tree.Run(el.MARKERS["done" if item.checked else "open"] + " "), *inlines]
        para = self._add(style, self._spanner.text(inlines, self.styles[style], rtl), rtl, place, series.hang)
        para.marked, para.keep_with_next = True, bool(rest) and len(tree.plain_text(inlines)) < _LONGEST_LEAD
        self._blocks(rest, place)

    def _code(self, text: str, language: str, place: Place) -> None:
        style = "Prompt Code" if place.style == "Prompt" else "Source Code"
        if style == "Source Code" and self._follows(style):
            self._add("Gap", [], False, place)
        for pieces in self._spanner.code(text, language):
            self._add(style, pieces, False, place)

    def _formula(self, tex: str, place: Place) -> None:
        if formula := self._spanner.formula(tex, True, self.styles[place.style].size):
            style = "Prompt Equation" if place.style == "Prompt" else "Equation"
            self._add(style, [in_lines(formula, self._room(place))], False, place)
        else:
            self._code(tex, "", place)

    def _picture(self, picture: tree.Picture, place: Place) -> None:
        # Short of the page's height, so that a tall picture can share a page with its heading.
        tallest = 0.7 * self._setup.height
        scale = min(design.POINTS_PER_PIXEL, self._room(place) / picture.width, tallest / picture.height)
        figure = el.Figure(picture, max(1, picture.width * scale), max(1, picture.height * scale))
        self._add("Figure", [figure], False, place)
        self.picture_bytes += len(picture.data)

    def _table(self, table: tree.Table, place: Place) -> None:
        usual, breadth = self.styles["Table Text"].size, self._setup.breadth
        for fit in fit_table(table, self._room(place) / breadth, usual):
            widths = [width * breadth for width in fit.widths]
            size = 0 if fit.size == usual else fit.size
            rows = [self._row(fit.table.header, fit.table, "Table Heading", size)]
            rows += (self._row(cells, fit.table, "Table Text", size) for cells in fit.table.rows)
            if self._flow and isinstance(self._flow[-1], el.Grid):
                # Word joins tables that touch.
                self._add("Gap", [], False, place)
            else:
                self._leave_space(self.styles["Body Text"].after)
            indent = place.right if table.rtl else place.left
            name, spare = table_style(self._setup.rank), max(0, self._room(place) - sum(widths))
            self._flow.append(el.Grid(rows, widths, fit.padding, indent, table.rtl, name, spare))

    def _row(self, row: list[list[tree.Inline]], table: tree.Table, name: str, size: float) -> list[el.Para]:
        style = self.styles[name]
        return [
            el.Para(style, self._spanner.text(cell, style, table.rtl, size), table.rtl, align=align or "")
            for cell, align in zip(row, table.aligns, strict=True)
        ]

    def _cite(self, footnote: tree.Footnote) -> el.NoteMark:
        if number := self._numbers.get(id(footnote.children)):
            return el.NoteMark(number, None)
        self.notes += 1
        number = self._numbers[id(footnote.children)] = self.notes
        text, self._flow = self._flow, []
        if not footnote.children or not isinstance(footnote.children[0], tree.Paragraph):
            self._add("Footnote Text", [], False, TOP)
        self._blocks(footnote.children, Place("Footnote Text"))
        body, self._flow = self._flow, text
        return el.NoteMark(number, body)


def _marker_kind(block: tree.List, item: tree.Item) -> el.MarkerKind:
    if block.start is not None:
        return "number"
    return "bullet" if item.checked is None else "done" if item.checked else "open"
