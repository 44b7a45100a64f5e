"""Rows and cells as a table element."""

import re
from dataclasses import dataclass, field
from xml.etree.ElementTree import Element

from chatbinder.limits import FORMULA_CHARACTERS
from chatbinder.markup.math.elements import branch
from chatbinder.markup.math.scanner import UnreadableError

_ALIGNS = {"l": "left", "c": "center", "r": "right", "p": "left"}


@dataclass(slots=True)
class Grid:
    rows: list[list[list[Element]]] = field(default_factory=list)
    # The rows that have a line above them.
    ruled: set[int] = field(default_factory=set)

    def inline(self) -> list[Element]:
        """What a group holds: its one cell, or else its lines."""
        if len(self.rows) == 1 and len(self.rows[0]) == 1:
            return self.rows[0][0]
        return [self.table("aligned")]

    def table(self, kind: str, columns: str = "") -> Element:
        """`columns` is as an array gives them: "cc|c"."""
        width = max(map(len, self.rows))
        # Short rows are padded, which one long row among many would make quadratic.
        if width * len(self.rows) > FORMULA_CHARACTERS:
            raise UnreadableError
        if kind == "aligned" and width == 1:
            kind = "lines"
        given = re.findall(r"([lcrp])\s*([|:]?)", re.sub(r"\{[^{}]*\}", "", columns))[:width]
        usual = {"aligned": "rl", "cases": "ll"}.get(kind, "cc")
        given += [(usual[index % 2], "") for index in range(len(given), width)]
        table = branch("mtable", [], kind, columnalign=" ".join(_ALIGNS[align] for align, _ in given))
        for row in self.rows:
            cells = row + [[]] * (width - len(row))
            table.append(branch("mtr", [branch("mtd", cell) for cell in cells]))
        lines = {
            "columnlines": [bool(line) for _, line in given[:-1]],
            "rowlines": [index in self.ruled for index in range(1, len(self.rows))],
        }
        for name, gaps in lines.items():
            if any(gaps):
                table.set(name, " ".join("solid" if gap else "none" for gap in gaps))
        return table
