"""Tables in columns, for a font whose letters are equally wide."""

import re
import unicodedata
from itertools import zip_longest

from chatbinder.markup.tree import Align
from chatbinder.patterns import regex

_TABLE_WIDTH = 100
_NARROWEST_WRAP = 16
# A longer word juts out of its cell rather than widening every row.
_WIDEST_COLUMN = 60
# More columns fit no screen, and padding them would cost their number times the tallest cell's height.
_MOST_COLUMNS = 40
_GAP = " │ "

_MODIFIER = "[\ufe0f\U0001f3fb-\U0001f3ff]"
# Each is one wide glyph.
_EMOJI = regex(
    f"""[\U0001f1e6-\U0001f1ff]{{2}}                        # a flag
    | .{_MODIFIER} (?:\u200d.{_MODIFIER}?)*                 # with a selector or a skin tone
    | [\U0001f300-\U0001faff] (?:\u200d.{_MODIFIER}?)+      # joined to others""",
    re.VERBOSE,
)
# Chinese and Japanese may break after any letter.
_WORD = regex(r"[\u3040-\u9fff][\u3001\u3002\uff0c]? *|[^ \u3040-\u9fff]+ *| +")


def display_width(text: str) -> int:
    if text.isascii():
        return len(text)
    return sum(
        1 + (unicodedata.east_asian_width(character) in "WF")
        for character in _EMOJI.sub("\u3000", text)
        if unicodedata.category(character) not in ("Mn", "Me", "Cf")
    )


def table_lines(rows: list[list[str]], aligns: list[Align]) -> list[str]:
    """The first row is the header. A cell may have several lines."""
    if len(aligns) > _MOST_COLUMNS:
        return [_GAP.join(row).replace("\n", " ") for row in rows]
    cells = [[cell.replace("\t", " ").split("\n") for cell in row] for row in rows]
    limit = _wrap_width(_widths(cells))
    cells = [[[part for line in cell for part in _wrapped(line, limit)] for cell in row] for row in cells]
    widths = [min(width, max(limit, _WIDEST_COLUMN)) for width in _widths(cells)]
    rule = "─┼─".join("─" * width for width in widths)
    is_tall = any(len(cell) > 1 for row in cells[1:] for cell in row)
    lines = []
    for index, row in enumerate(cells):
        if index == 1 or (index and is_tall):
            lines.append(rule)
        lines += [
            _GAP.join(map(_padded, line, widths, aligns)).rstrip() for line in zip_longest(*row, fillvalue="")
        ]
    return lines if len(cells) > 1 else [*lines, rule]


def _widths(cells: list[list[list[str]]]) -> list[int]:
    columns = zip(*cells, strict=True)
    return [max(1, *(display_width(line) for cell in column for line in cell)) for column in columns]


def _wrap_width(widths: list[int]) -> int:
    """The widest that columns may be for the table to fit, as far as it can."""
    room = _TABLE_WIDTH - len(_GAP) * (len(widths) - 1)
    for done, width in enumerate(sorted(widths)):
        if width > (share := room // (len(widths) - done)):
            return max(share, _NARROWEST_WRAP)
        room -= width
    return _TABLE_WIDTH


def _wrapped(line: str, limit: int) -> list[str]:
    if display_width(line) <= limit:
        return [line]
    lines = [""]
    used = 0
    for word in _WORD.findall(line):
        if used and used + display_width(word.rstrip()) > limit:
            lines.append("")
            used = 0
        lines[-1] += word
        used += display_width(word)
    return [line.rstrip() for line in lines]


def _padded(text: str, width: int, align: Align) -> str:
    spare = max(0, width - display_width(text))
    before = spare if align == "right" else spare // 2 if align == "center" else 0
    return " " * before + text + " " * (spare - before)
