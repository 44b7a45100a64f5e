"""Fits long formulas to the page. LibreOffice never breaks one, and Word only at its outermost operators."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from xml.etree.ElementTree import Element

from chatbinder.markup.math.elements import branch, ems_of, operator, space
from chatbinder.writers.shared.office.elements import Formula

_SMALLEST_TYPE = 6
# LibreOffice sets a Word file's formulas in this size, whatever they ask for.
_IMPORTED_SIZE = 12
_STACKED = ("mfrac", "munder", "mover", "munderover")


def in_stretches(formula: Formula, room: float) -> list[Formula]:
    """Within a line of text: several formulas, between which the line may break."""
    ems = room / max(formula.size, _IMPORTED_SIZE)
    if not _is_too_wide(formula, ems):
        return [formula]
    rows = [branch("math", line, **formula.tree.attrib) for line in _lines(formula.tree, ems / 2.5)]
    return [_sized(replace(formula, tex=formula.tex * (row is rows[0])), row, room) for row in rows]


def in_lines(formula: Formula, room: float) -> Formula:
    """On its own: one formula of several lines, set smaller if that is not enough."""
    ems = room / max(formula.size, _IMPORTED_SIZE)
    if not _is_too_wide(formula, ems):
        return formula
    return _sized(formula, branch("math", [_folded(formula.tree, ems)], **formula.tree.attrib), room)


def _is_too_wide(formula: Formula, ems: float) -> bool:
    # No character of the source takes much more than an em.
    return len(formula.tex) > ems and _width(formula.tree) > ems


def _sized(formula: Formula, tree: Element, room: float) -> Formula:
    size = min(formula.size, max(_SMALLEST_TYPE, room // max(1, _width(tree))))
    return replace(formula, tree=tree, size=size, is_resized=formula.is_resized or size != formula.size)


def _folded(row: Iterable[Element], ems: float) -> Element:
    nodes = [_narrowed(node, ems) for node in _opened(row, ems)]
    lines = _lines(nodes, ems - 1)
    if len(lines) == 1:
        return branch("mrow", nodes)
    cells = (branch("mtd", line if line is lines[0] else [space(1), *line]) for line in lines)
    return branch("mtable", (branch("mtr", [cell]) for cell in cells), "lines", columnalign="left")


def _narrowed(node: Element, ems: float) -> Element:
    """A copy of a construct that is too wide by itself, with its contents folded."""
    if _width(node) <= ems:
        return node
    copy = Element(node.tag, node.attrib)
    if node.tag == "mfrac":
        copy.extend(_folded([child], ems - 1) for child in node)
    elif node.tag in ("msqrt", "menclose", "mstyle"):
        copy.append(_folded(node, ems - 1))
    elif node.get("class") == "fenced":
        copy.extend([node[0], _folded(node[1], ems - 2), node[2]])
    elif node.tag == "mtable" and node.get("class") != "matrix" and "rowlines" not in node.attrib:
        copy.extend(_folded_rows(node, ems))
    else:
        return node
    return copy


def _folded_rows(table: Element, ems: float) -> Iterator[Element]:
    """The widest column goes on in rows of its own."""
    widths = _column_widths(table)
    widest = widths.index(max(widths))
    room = max(ems / 3, ems - sum(widths) + widths[widest] - 2)
    for row in table:
        first, *rest = _lines([_narrowed(node, room) for node in _opened(row[widest], room)], room)
        yield branch("mtr", [*row[:widest], branch("mtd", first), *row[widest + 1 :]])
        for line in rest:
            cells = ([space(1), *line] if at == widest else [] for at in range(len(row)))
            yield branch("mtr", (branch("mtd", cell) for cell in cells))


def _opened(row: Iterable[Element], ems: float) -> Iterator[Element]:
    """A row's nodes, with the contents of each long group in place of the group."""
    for node in row:
        kind = node.get("class")
        if node.tag != "mrow" or _width(node) <= ems or any(part.tag == "mtable" for part in node.iter()):
            yield from node if node.tag == "mrow" and not kind and len(node) == 1 else [node]
        elif kind == "fenced":
            left, right = ([operator(side.text, stretchy="false")] if side.text else [] for side in node[::2])
            yield from (*left, *_opened(node[1], ems), *right)
        elif kind:
            operand = list(_opened(node[1], ems))
            yield from (branch("mrow", [node[0], branch("mrow", operand[:1])], kind), *operand[1:])
        else:
            yield from _opened(node, ems)


def _lines(row: Iterable[Element], ems: float) -> list[list[Element]]:
    """Cut before an operator, or after a comma. A term that is too long by itself is cut anywhere."""
    terms: list[list[Element]] = [[]]
    used = 0.0
    for node in _opened(row, ems * 2):
        last, width = terms[-1][-1] if terms[-1] else None, _width(node)
        is_joint = node.tag == "mspace" or (node.tag == "mo" and node.text not in tuple(",;.!)]}′|"))
        if last is not None and (last.text == "," or (is_joint and last.tag != "mo") or used + width > ems):
            terms.append([])
            used = 0
        terms[-1].append(node)
        used += width
    lines: list[list[Element]] = [[]]
    used = 0
    for term in terms:
        width = sum(map(_width, term))
        if lines[-1] and used + width > ems and used > ems / 8:
            lines.append([])
            used = 0
        lines[-1] += term
        used += width
    return lines


def _column_widths(table: Element) -> list[float]:
    return [max(map(_width, column)) for column in zip(*table, strict=True)]


def _width(node: Element) -> float:
    """An estimate, in ems."""
    if node.text:
        return 0.56 * len(node.text) + 0.45 * (node.tag == "mo" and node.text not in "()[],|")
    if node.tag == "mspace":
        return ems_of(node)
    if node.tag == "mtable":
        return sum(width + 0.5 for width in _column_widths(node))
    widths = [_width(child) for child in node]
    if node.tag in _STACKED:
        return max(widths) + 0.2
    if node.tag in ("msub", "msup", "msubsup"):
        return widths[0] + 0.7 * max(widths[1:])
    return sum(widths)
