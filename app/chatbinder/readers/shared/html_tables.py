"""An HTML table as a Markdown one, in which no cell can span others: the places that it covers stay empty."""

import re
import sys
from typing import NamedTuple

from chatbinder.markup.prose import map_prose
from chatbinder.readers.shared.fields import as_size
from chatbinder.readers.shared.html_escaping import FORMULA
from chatbinder.readers.shared.html_tokens import Tag

_RULES = {"left": ":---", "center": ":---:", "right": "---:"}
# Spans count only this far to the right, so that a few bytes cannot ask for millions of cells.
_SPANNED_COLUMNS = 64


class Cell(NamedTuple):
    text: str = ""
    align: str = ""
    columns: int = 1
    rows: int = 1


def cell(markdown: str, tag: Tag) -> Cell:
    text = map_prose(markdown, lambda prose: FORMULA.sub(lambda found: without_bars(found[0]), prose))
    styled = re.search(r"text-align:\s*(\w+)", tag.get("style"))
    rows = as_size(tag.get("rowspan").strip())
    return Cell(
        text.replace("\n", "<br>").replace("|", "\\|"),
        styled[1] if styled else tag.get("align").lower(),
        as_size(tag.get("colspan").strip()) or 1,
        # In HTML, a span of 0 reaches the last row.
        sys.maxsize if rows == 0 else rows or 1,
    )


def without_bars(tex: str) -> str:
    """A cell needs its bars escaped, but in TeX an escaped bar is a double one."""
    return tex.replace("\\|", "\\Vert{}").replace("|", "\\vert{}").replace("\n", " ")


def table(rows: list[list[Cell]]) -> list[str]:
    """The table as one block, or as none if it has no cells."""
    rows = _in_columns(rows)
    width = max(map(len, rows), default=0)
    if not width:
        return []
    # Markdown drops the cells that go beyond the header's.
    header = rows[0] + [Cell()] * (width - len(rows[0]))
    lines = [[each.text for each in header], [_RULES.get(each.align, "---") for each in header]]
    lines += [[each.text for each in row] for row in rows[1:] if row]
    return ["\n".join(f"| {' | '.join(cells)} |" for cells in lines)]


def _in_columns(rows: list[list[Cell]]) -> list[list[Cell]]:
    # By column, the first row that no cell from above covers.
    free_from: dict[int, int] = {}
    grid = []
    for number, row in enumerate(rows):
        line: list[Cell] = []
        for each in row:
            while free_from.get(len(line), 0) > number:
                line.append(Cell())
            covered = range(len(line), min(len(line) + each.columns, _SPANNED_COLUMNS))
            free_from |= dict.fromkeys(covered, number + each.rows)
            line += [each, *[Cell()] * (len(covered) - 1)]
        grid.append(line)
    return grid
