"""Cutting the lines of a table into cells."""

from chatbinder.markup.markdown.formulas import formula_at
from chatbinder.markup.tree import Align
from chatbinder.patterns import regex

_RULE_CELL = regex(r"\s*(:?)-+(:?)\s*")
_ALIGNS: dict[tuple[str, ...], Align] = {(":", ""): "left", (":", ":"): "center", ("", ":"): "right"}
_PIPE = regex(r"(?<!\\)\|")
_PIPE_OR_SPAN = regex(r"\||(?<!`)(`{1,3}+)(?!`)[^`]++\1|\\.|\$")
_ESCAPED_PIPE_OR_MATH = regex(r"\\.|\$")


def alignments(line: str) -> list[Align]:
    """Those of a line such as "|:--|--:|", or none if it is not the line under a header."""
    if "|" not in line:
        return []
    cells = [_RULE_CELL.fullmatch(cell) for cell in _without_edges(line.strip().split("|"))]
    return [_ALIGNS.get(cell.groups()) for cell in cells if cell] if all(cells) else []


def split_cells(line: str, columns: int) -> list[str]:
    """The Markdown of each cell. A pipe in code or math divides only if the count then comes out right."""
    line = line.strip()
    cells = _without_edges(_PIPE.split(line) if "\\" in line else line.split("|"))
    if len(cells) != columns:
        cells = _without_edges(_split_around_spans(line))
    return [_with_bare_pipes(cell.strip()) if "\\|" in cell else cell.strip() for cell in cells]


def _without_edges(cells: list[str]) -> list[str]:
    return cells[not cells[0] : len(cells) - (not cells[-1])]


def _split_around_spans(line: str) -> list[str]:
    cells = []
    start = at = 0
    while found := _PIPE_OR_SPAN.search(line, at):
        formula = formula_at(line, found.start())
        at = formula.end if formula else found.end()
        if found[0] == "|":
            cells.append(line[start : at - 1])
            start = at
    return [*cells, line[start:]]


def _with_bare_pipes(cell: str) -> str:
    """In math a pair of "\\|" is a norm, and stays; a lone one was escaped for the table's sake."""
    pieces = []
    start = at = 0
    while found := _ESCAPED_PIPE_OR_MATH.search(cell, at):
        formula = formula_at(cell, found.start())
        at = found.end()
        if formula and formula.tex.count("\\|") % 2 == 0:
            at = formula.end
        elif found[0] == "\\|":
            pieces.append(cell[start : found.start()])
            start = at - 1
    return "".join([*pieces, cell[start:]])
