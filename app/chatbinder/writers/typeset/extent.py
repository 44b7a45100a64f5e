"""Guessing how tall blocks will be, so that a document can be divided before Typst runs out of memory."""

from collections.abc import Iterator
from dataclasses import replace

from chatbinder.markup import tree
from chatbinder.writers.shared.columns import advance
from chatbinder.writers.shared.design import POINTS_PER_PIXEL

# In points, on a page of the usual width.
_LINE = 15.5
_CODE_LINE = 12.6
_GAP = 8.0
_LINE_CHARACTERS = 85
_ROOM = 470
_TALL_LINES = 12


def height_of(block: tree.Block) -> float:
    match block:
        case tree.Paragraph() | tree.Heading():
            return _lines(tree.plain_text(block.children)) * _LINE + _GAP
        case tree.List():
            return sum(height_of(child) - _GAP / 2 for item in block.items for child in item.children) + _GAP
        case tree.CodeBlock():
            return _lines(block.text) * _CODE_LINE + 3 * _GAP
        case tree.Quote() | tree.Panel():
            return sum(map(height_of, block.children)) + _LINE
        case tree.Table():
            lines = (_lines("  ".join(map(tree.plain_text, row)) * 2) for row in (block.header, *block.rows))
            return sum(count * _LINE + _GAP for count in lines)
        case tree.Note():
            entries = height_of(block.entries) if block.entries else 0
            return _lines(tree.plain_text(block.children)) * _LINE + entries
        case tree.MathBlock():
            return (block.tex.count("\\\\") + 2) * _LINE * 1.5
        case tree.Picture():
            return min(_ROOM * 1.3, block.height * min(POINTS_PER_PIXEL, _ROOM / block.width)) + _GAP
    return 2 * _GAP


def is_tall(cell: list[tree.Inline], room: float) -> bool:
    """Whether a cell whose lines are `room` ems long may take a quarter of a page."""
    text = tree.plain_text(cell)
    return sum(map(advance, text)) / max(1, room) + text.count("\n") + text.count("\\\\") > _TALL_LINES


def portions(block: tree.Block, tallest: float) -> Iterator[tuple[tree.Block, float]]:
    """The block with its height, or where it is taller than `tallest`, its parts with theirs."""
    pending = [block]
    while pending:
        block = pending.pop()
        height = height_of(block)
        if height > tallest and (halves := _halve(block)):
            pending += reversed(halves)
        else:
            yield block, height


def _lines(text: str) -> int:
    # The scripts that take three bytes a character are about twice as wide.
    length = len(text) if text.isascii() else (len(text) + len(text.encode())) // 2
    return length // _LINE_CHARACTERS + text.count("\n") + 1


def _halve(block: tree.Block) -> list[tree.Block]:
    match block:
        case tree.Paragraph() | tree.Heading():
            return [replace(block, children=half) for half in _halve_inlines(block.children)]
        case tree.CodeBlock():
            return [replace(block, text=half) for half in _halve_text(block.text, "\n")]
        case tree.Quote() if block.callout and len(block.children) > 1:
            rest = tree.Quote(block.children[1:], block.rtl)
            return [replace(block, children=block.children[:1]), rest]
        case tree.Quote() | tree.Panel():
            return [replace(block, children=half) for half in _halve_blocks(block.children)]
        case tree.Table() if middle := len(block.rows) // 2:
            return [replace(block, rows=block.rows[:middle]), replace(block, rows=block.rows[middle:])]
        case tree.List() if middle := len(block.items) // 2:
            start = None if block.start is None else block.numbers()[middle]
            return [
                replace(block, items=block.items[:middle]),
                replace(block, items=block.items[middle:], start=start),
            ]
        case tree.List(items=[item]) if halves := _halve_blocks(item.children):
            return [replace(block, items=[tree.Item(halves[0], item.checked)]), *halves[1]]
    return []


def _halve_blocks(blocks: list[tree.Block]) -> list[list[tree.Block]]:
    if middle := len(blocks) // 2:
        return [blocks[:middle], blocks[middle:]]
    return [[half] for block in blocks for half in _halve(block)]


def _halve_inlines(inlines: list[tree.Inline]) -> list[list[tree.Inline]]:
    if middle := len(inlines) // 2:
        if isinstance(inlines[middle - 1], tree.Break):
            middle -= 1
        return [inlines[:middle], inlines[middle + isinstance(inlines[middle], tree.Break) :]]
    match inlines:
        case [tree.Run() as run]:
            return [[tree.Run(half)] for half in _halve_text(run.text, " ")]
        case [tree.Styled() | tree.Link() as node]:
            return [[replace(node, children=half)] for half in _halve_inlines(node.children)]
    return []


def _halve_text(text: str, separator: str) -> list[str]:
    middle = len(text) // 2
    cut = text.rfind(separator, middle // 2, middle)
    return [text[:cut], text[cut + 1 :]] if cut > 0 else [text[:middle], text[middle:]]
