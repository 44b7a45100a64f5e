"""Fits a table to a page: column widths, smaller type and padding if need be, and at last several tables.

Text is not measured, since the reader's fonts are unknown. Widths are estimated from classes of characters,
for a font as wide as Noto Sans, which a word processor may use in place of one that it lacks.
"""

import unicodedata
from dataclasses import dataclass
from functools import cache

from chatbinder.markup.tree import Break, Code, Inline, Link, Math, Run, Styled, Table
from chatbinder.patterns import regex

# In points, on either side of a cell's text.
CELL_PADDING = 5.0
_TIGHTEST_PADDING = 2.5
_SMALLEST_TYPE = 7.0
# The rest are in ems. A longer word is broken rather than given the room.
_LONGEST_WORD = 11.0
_NARROWEST = 1.2
_MONOSPACE = 0.6
BOLD_BREADTH = 1.07
_TEX_COMMAND = regex(r"\\[a-zA-Z]+")
_TEX_SYNTAX = regex(r"[{}^_\s\\]")
_TEX_RELATION = regex(r"[=+<>-]")


@dataclass(slots=True)
class Fit:
    """A table with its type size, cell padding and column widths in points. Widths include the padding."""

    table: Table
    size: float
    padding: float
    widths: list[float]


def fit_table(table: Table, room: float, size: float) -> list[Fit]:
    """Fits a table, whose type is at most `size`, into `room` points.

    There are several results only if its columns cannot stand side by side in the smallest type. Each then
    repeats the first column, so that rows can still be told apart.
    """
    least, most = _measure(table)
    # Padding is given up only where that keeps the table in one piece.
    padding = int((room - sum(least) * _SMALLEST_TYPE) / len(least)) / 2
    if not _TIGHTEST_PADDING <= padding < CELL_PADDING:
        padding = CELL_PADDING
    bands = [[0]]
    used = first = least[0] * _SMALLEST_TYPE + 2 * padding
    for column in range(1, len(least)):
        width = least[column] * _SMALLEST_TYPE + 2 * padding
        if used + width > room and len(bands[-1]) > 1:
            bands.append([0])
            used = first
        bands[-1].append(column)
        used += width

    fits = []
    spare = [room - 2 * padding * len(band) for band in bands]
    largest = min(left / sum(least[n] for n in band) for band, left in zip(bands, spare, strict=True))
    size = min(size, max(_SMALLEST_TYPE, int(largest * 2 + 0.001) / 2))
    for band, left in zip(bands, spare, strict=True):
        ems = _share([least[n] for n in band], [most[n] for n in band], max(left / size, 1))
        part = table if len(bands) == 1 else _only(table, band)
        fits.append(Fit(part, size, padding, [em * size + 2 * padding for em in ems]))
    return fits


def _only(table: Table, columns: list[int]) -> Table:
    rows = [[row[n] for n in columns] for row in table.rows]
    return Table([table.aligns[n] for n in columns], [table.header[n] for n in columns], rows, table.rtl)


def _share(least: list[float], most: list[float], room: float) -> list[float]:
    if sum(most) <= room:
        # A small table stays small, with a little air to spare for a wider font.
        air = min(2.0, (room - sum(most)) / len(most))
        return [width + air for width in most]
    if sum(least) >= room:
        return [width * room / sum(least) for width in least]
    # Short columns are kept on one line before long ones get more: the root damps the long ones' claim.
    widths = list(least)
    wants = [(high - low) for low, high in zip(least, most, strict=True)]
    spare, claims = room - sum(least), sum(want**0.5 for want in wants)
    for column in sorted(range(len(wants)), key=wants.__getitem__):
        if claim := wants[column] ** 0.5:
            given = min(wants[column], spare * claim / claims)
            widths[column] += given
            spare -= given
            claims -= claim
    return widths


def _measure(table: Table) -> tuple[list[float], list[float]]:
    """Per column, the width of its longest word and of its longest line."""
    least = [_NARROWEST] * len(table.aligns)
    most = list(least)
    for row in (table.header, *table.rows):
        weight = BOLD_BREADTH if row is table.header else 1.0
        for column, cell in enumerate(row):
            lines = [0.0]
            word = _extend(cell, weight, lines)
            least[column] = max(least[column], word)
            most[column] = max(most[column], word, *lines)
    return least, most


def _extend(inlines: list[Inline], weight: float, lines: list[float]) -> float:
    """Adds to the widths of a cell's lines, and returns the width of what cannot be broken."""
    longest = 0.0
    for node in inlines:
        word = 0.0
        if isinstance(node, Run):
            lines[-1] += sum(map(advance, node.text)) * weight
            word = min(_LONGEST_WORD, max(map(_unbroken, node.text.split()), default=0) * weight)
        elif isinstance(node, Code):
            lines[-1] += len(node.text) * _MONOSPACE
            word = min(_LONGEST_WORD * 1.5, max(map(len, node.text.split()), default=0) * _MONOSPACE)
        elif isinstance(node, Styled | Link):
            word = _extend(node.children, BOLD_BREADTH, lines)
        elif isinstance(node, Math):
            signs = _TEX_SYNTAX.sub("", _TEX_COMMAND.sub("x", node.tex))
            word = min(_LONGEST_WORD * 2, 0.6 * (len(signs) + len(_TEX_RELATION.findall(signs)) + 1))
            lines[-1] += word
        elif isinstance(node, Break):
            lines.append(0.0)
        longest = max(longest, word)
    return longest


def _unbroken(word: str) -> float:
    # Chinese and Japanese break between any two characters.
    if word[0] >= "\u2e80" and advance(word[0]) > 1:
        return 2.2
    return sum(map(advance, word))


@cache
def advance(character: str) -> float:
    """A character's estimated width, in ems."""
    if character in " .,:;'!|()[]fijlrtI":
        return 0.34
    if character in "mwMW@%—":
        return 0.92
    if unicodedata.east_asian_width(character) in "WF":
        return 1.1
    if unicodedata.category(character) in ("Mn", "Cf"):
        return 0.0
    return 0.68 if character.isupper() else 0.59
