"""Typst source for blocks. The functions that it calls are Typst's own or those of template.typ."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import groupby

from chatbinder.markup import tree
from chatbinder.model import Notice
from chatbinder.writers.shared import design
from chatbinder.writers.shared.columns import BOLD_BREADTH, Fit, fit_table
from chatbinder.writers.shared.han import region_of
from chatbinder.writers.typeset import formulas
from chatbinder.writers.typeset.code import code_block
from chatbinder.writers.typeset.extent import is_tall
from chatbinder.writers.typeset.inlines import InlineWriter
from chatbinder.writers.typeset.strings import array, literal, unprinted

# Typst refuses about twenty nested quotes, and the line would be too short to read well before that.
_DEEPEST = 10
# The room, in points, that a quote, a panel or a prompt takes from the line; and that a list does.
BAR_INDENT = 22
_LIST_INDENT = 20
_TABLE_SIZE = 9.5
# Of a picture or a formula, in points.
_TALLEST = 560
_MOST_ROWS = 12
_LONGEST_LEAD_IN = 80
_BOLD = frozenset({"bold"})


@dataclass(frozen=True, slots=True)
class Place:
    """Where a block stands."""

    # The length of a line, in points.
    room: float
    depth: int = 0
    rtl: bool = False

    def inside(self, indent: float) -> "Place":
        return Place(self.room - indent, self.depth + 1, self.rtl)


class BlockWriter:
    """Writes the blocks of one conversation."""

    def __init__(self, notices: list[Notice], picture_numbers: Iterator[int], above: int = 2) -> None:
        """`above` is how many levels of heading rank above a message's own."""
        self._above = above
        self._notices = notices
        self._picture_numbers = picture_numbers
        self._footnotes: dict[int, int] = {}
        self._top = Place(0)
        # The regions that paragraphs have asked for.
        self.regions: set[str] = set()
        # The pictures that the source names, until the caller takes them.
        self.pictures: dict[str, tree.Picture] = {}

    def write(self, block: tree.Block, place: Place) -> str:
        self._top = place
        return self._block(block, place)

    def text(self, nodes: list[tree.Inline], room: float, size: float, bold: bool = False) -> str:
        writer = InlineWriter(room / size / (BOLD_BREADTH if bold else 1), self._notices, self._footnote)
        source = writer.write(nodes, _BOLD) if bold else writer.write(nodes)
        if region := region_of(source):
            self.regions.add(region)
            return f'regional("{region}",{source})'
        return source

    def _blocks(self, blocks: list[tree.Block], place: Place) -> str:
        return "{" + ";".join([self._block(block, place) for block in blocks]) + "}"

    def _block(self, block: tree.Block, place: Place) -> str:
        rtl = getattr(block, "rtl", place.rtl and not isinstance(block, tree.CodeBlock | tree.MathBlock))
        if rtl != place.rtl:
            return turned(self._directed(block, replace(place, rtl=rtl)), rtl)
        return self._directed(block, place)

    def _directed(self, block: tree.Block, place: Place) -> str:
        match block:
            case tree.Paragraph():
                source = f"par({self.text(block.children, place.room, design.BODY_SIZE)})"
                return f"lead-in({source})" if is_lead_in(block) else source
            case tree.Heading():
                words = self.text(block.children, place.room, design.HEADING_SIZES[block.level - 1], True)
                sized = f"text(size:design.heading-sizes.at({block.level - 1}),{words})"
                return f'anchored({block.level + self._above},"{block.anchor}",{sized})'
            case tree.List():
                return self._list(block, place)
            case tree.CodeBlock():
                return code_block(block, place.room)
            case tree.MathBlock():
                return self._formula(block.tex, place)
            case tree.Table():
                return "{" + ";".join(map(self._table, fit_table(block, place.room, _TABLE_SIZE))) + "}"
            case tree.Quote() if place.depth >= _DEEPEST:
                return self._blocks(block.children, place)
            case tree.Quote() | tree.Panel():
                return self._barred(block, place.inside(BAR_INDENT))
            case tree.Note():
                entries = self._block(block.entries, place) if block.entries else "none"
                return f"note({self.text(block.children, place.room, design.QUIET_SIZE)},{entries})"
            case tree.Picture():
                return self._picture(block, place)
        return "rule"

    def _barred(self, block: tree.Quote | tree.Panel, inside: Place) -> str:
        side = "right" if inside.rtl else "left"
        if isinstance(block, tree.Panel):
            title = self.text([tree.Run(block.title)], inside.room, design.QUIET_SIZE, bold=True)
            return f'panel({side},"{block.kind}",{title},{self._blocks(block.children, inside)})'
        if not block.callout:
            return f"quotation({side},{self._blocks(block.children, inside)})"
        title, body = self._blocks(block.children[:1], inside), self._blocks(block.children[1:], inside)
        return f'callout({side},"{design.CALLOUTS[block.callout]}",{title},{body})'

    def _list(self, block: tree.List, place: Place) -> str:
        if place.depth >= _DEEPEST:
            return self._blocks(flattened(block), place)
        tight = str(block.tight).lower()
        if block.start is not None:
            numbers = block.numbers()
            digits = len(str(max(numbers, default=0) + 1))
            inside = place.inside(_LIST_INDENT + 6 * (digits - 1))
            bodies = (self._blocks(_opening_with(item, ""), inside) for item in block.items)
            items = (f"enum.item({number},{body})" for number, body in zip(numbers, bodies, strict=True))
            return f"spaced({tight},enum({','.join(items)}))"
        inside = place.inside(_LIST_INDENT)
        # A list has one marker, so each stretch of done or open tasks is a list of its own.
        lists = []
        for checked, group in groupby(block.items, lambda item: item.checked):
            marker = "" if checked is None else f'marker:task("{design.TASK_MARKS[checked]}"),'
            lists.append(f"list({marker}{','.join(self._blocks(item.children, inside) for item in group)})")
        return f"spaced({tight},{{{';'.join(lists)}}})"

    def _table(self, fit: Fit) -> str:
        table = fit.table
        rooms = [width - 2 * fit.padding for width in fit.widths]

        def cells(row: list[list[tree.Inline]], bold: bool = False) -> str:
            return ",".join(
                [self.text(cell, room, fit.size, bold) for cell, room in zip(row, rooms, strict=True)]
            )

        widths = array(f"{width:.1f}pt" for width in fit.widths)
        # The colons of a right-to-left table stand at the start and the end of its reading order.
        aligns = array({"center": "center", "right": "end"}.get(side or "", "start") for side in table.aligns)
        header = cells(table.header, bold=True)
        rows = array(map(cells, table.rows))
        tall = any(is_tall(cell, room / fit.size) for cell, room in zip(table.header, rooms, strict=True))
        return f"sheet({fit.size}pt,{fit.padding}pt,{widths},{aligns},({header},),{str(tall).lower()},{rows})"

    def _formula(self, tex: str, place: Place) -> str:
        if (formula := formulas.settable(tex, True, self._notices)) is None:
            return code_block(tree.CodeBlock(tex), place.room)
        math = formulas.typst_math(formula)
        # A matrix cannot go on to the next page.
        lines = formulas.own_lines(formula)
        tall = not lines and tex.count("\\\\") > _MOST_ROWS
        if not tall and formulas.breadth(formula) * design.BODY_SIZE < place.room:
            return f"displayed({unprinted(tex)},${math}$)"
        if (
            breaks := not (tall or lines)
            and formulas.unbreakable_breadth(formula) * design.BODY_SIZE < place.room
        ):
            math = formulas.breakable_math(formula)
        bounds = f"{place.room:.0f}pt,{f'{_TALLEST}pt' if tall else 'none'}"
        return f"fitted({bounds},{str(breaks).lower()},{unprinted(tex)},${math}$)"

    def _picture(self, picture: tree.Picture, place: Place) -> str:
        name = f"{next(self._picture_numbers)}.{picture.kind}"
        self.pictures[name] = picture
        # Its header may give the sides before a camera's rotation, so Typst works out the scale.
        longest = max(picture.width, picture.height) * design.POINTS_PER_PIXEL
        bounds = f"{min(longest, place.room):.1f}pt,{min(longest, _TALLEST):.1f}pt"
        return f'picture("/{name}",{unprinted(picture.alt)},{bounds},{literal(picture.words)})'

    def _footnote(self, blocks: list[tree.Block]) -> str:
        if number := self._footnotes.get(id(blocks)):
            return f'super("{number}")'
        number = self._footnotes[id(blocks)] = len(self._footnotes) + 1
        place = Place(self._top.room - _LIST_INDENT, 1, self._top.rtl)
        match blocks:
            case [tree.Paragraph() as first, *rest]:
                # The note's number and its first words share a line.
                opening = self.text(first.children, place.room, design.QUIET_SIZE)
                if first.rtl != place.rtl:
                    opening = turned(opening, first.rtl)
                body = f"{{h(2pt);{opening};{self._blocks(rest, place)}}}"
            case _:
                body = self._blocks(blocks, place)
        return f"footnote(numbering:(..n)=>{literal(str(number))},{body})"


def turned(source: str, rtl: bool) -> str:
    return f"{'leftwards' if rtl else 'rightwards'}({source})"


def is_lead_in(paragraph: tree.Paragraph) -> bool:
    """Models often write a short line in bold where they mean a heading."""
    match paragraph.children:
        case [tree.Styled("bold", [tree.Run(words)])] | [
            tree.Styled("bold", [tree.Run(words)]),
            tree.Run(":"),
        ]:
            return len(words) < _LONGEST_LEAD_IN
    return False


def flattened(block: tree.List) -> list[tree.Block]:
    """A list's blocks, with its markers written out."""
    markers = ("• " if block.start is None else f"{number}. " for number in block.numbers())
    return [
        child for item, mark in zip(block.items, markers, strict=True) for child in _opening_with(item, mark)
    ]


def _opening_with(item: tree.Item, marker: str) -> list[tree.Block]:
    if item.checked is not None:
        marker += f"{design.TASK_MARKS[item.checked]} "
    match item.children:
        case _ if not marker:
            return item.children
        case [tree.Paragraph() as first, *rest]:
            return [tree.Paragraph([tree.Run(marker), *first.children], first.rtl), *rest]
    return [tree.Paragraph([tree.Run(marker)]), *item.children]
