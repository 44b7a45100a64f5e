"""The tree as lines of text. Paragraphs are not wrapped, so they reflow in a reader and paste cleanly."""

from collections.abc import Iterable, Iterator

from chatbinder.markup import tree
from chatbinder.markup.math import read_or_warn
from chatbinder.markup.math.linear import as_script, linear_formula
from chatbinder.patterns import regex
from chatbinder.writers.shared.wording import described
from chatbinder.writers.text.tables import display_width, table_lines
from chatbinder.writers.writer import Context

RULE_WIDTH = 72

_INDENT = "    "
_BULLETS = "•◦▪"
_UNDERLINES = {1: "=", 2: "-"}
_CITATION = regex(r"\[?\d+\]?")


def render_turn(blocks: list[tree.Block], context: Context) -> str:
    """The content of one turn, followed by its footnotes."""
    renderer = _Renderer(context, _listed_addresses(blocks))
    lines = renderer.blocks(blocks)
    if renderer.notes:
        lines += ["", f"{context.labels('footnotes')}:"]
    for number, note in renderer.notes.values():
        lines += _hanging(f"[^{number}] ", renderer.blocks(note))
    return "\n".join(lines)


def underlined(lines: list[str], stroke: str) -> list[str]:
    return [*lines, stroke * min(RULE_WIDTH, max(map(display_width, lines)))]


def _listed_addresses(blocks: list[tree.Block]) -> set[str]:
    """Those in the turn's list of sources, which a citation need not repeat."""
    lists = (block.entries for block in blocks if isinstance(block, tree.Note) and block.entries)
    return {link.url for entries in lists for item in entries.items for link in _leading_links(item)}


def _leading_links(item: tree.Item) -> Iterator[tree.Link]:
    match item.children:
        case [tree.Paragraph(children=[tree.Link() as link, *_])]:
            yield link


def _prefixed(prefix: str, lines: list[str]) -> list[str]:
    return [prefix + line if line else prefix.rstrip() for line in lines]


def _hanging(marker: str, lines: list[str]) -> list[str]:
    return [*_prefixed(marker, lines[:1] or [""]), *_prefixed(" " * len(marker), lines[1:])]


class _Renderer:
    def __init__(self, context: Context, listed: set[str]) -> None:
        self.context = context
        self.listed = listed
        # By the identity of a note's blocks: its number, and the blocks.
        self.notes: dict[int, tuple[int, list[tree.Block]]] = {}
        self.list_depth = 0

    def blocks(self, blocks: Iterable[tree.Block], tight: bool = False) -> list[str]:
        lines: list[str] = []
        for block in blocks:
            if lines and not tight:
                lines.append("")
            lines += self._block(block)
        return lines

    def _block(self, block: tree.Block) -> list[str]:
        match block:
            case tree.Paragraph():
                return self._inlines(block.children).split("\n")
            case tree.List():
                return self._list(block)
            case tree.Heading():
                stroke = _UNDERLINES.get(block.level, "·")
                return underlined(self._inlines(block.children).split("\n"), stroke)
            case tree.CodeBlock():
                return _prefixed(_INDENT, block.text.split("\n"))
            case tree.MathBlock():
                return _prefixed(_INDENT, self._math(block.tex, True).split("\n"))
            case tree.Quote():
                return _prefixed("> ", self.blocks(block.children))
            case tree.Table():
                rows = [[self._inlines(cell) for cell in row] for row in (block.header, *block.rows)]
                return table_lines(rows, block.aligns)
            case tree.Rule():
                return ["* * *"]
            case tree.Picture():
                return [described(block.alt, self.context.labels)]
            case tree.Panel():
                return [f"┌ {block.title}", *_prefixed("│ ", self.blocks(block.children)), "└"]
            case tree.Note():
                words = self._inlines(block.children)
                return [words, *self._entries(block.entries)] if block.entries else [words]

    def _entries(self, entries: tree.List) -> list[str]:
        """A source's site is named for formats that hide its address, and is left out here."""
        items = [
            tree.Item([tree.Paragraph([*links])]) if (links := list(_leading_links(item))) else item
            for item in entries.items
        ]
        listed, self.listed = self.listed, set()
        lines = self._list(tree.List(items, entries.start))
        self.listed = listed
        return lines

    def _list(self, node: tree.List) -> list[str]:
        bullet = _BULLETS[self.list_depth % len(_BULLETS)]
        numbers = node.numbers()
        digits = len(str(max(numbers, default=0)))
        lines: list[str] = []
        self.list_depth += 1
        for index, item in enumerate(node.items):
            marker = f"{bullet} " if node.start is None else f"{numbers[index]:>{digits}}. "
            if item.checked is not None:
                marker = ("" if node.start is None else marker) + ("[x] " if item.checked else "[ ] ")
            if index and not node.tight:
                lines.append("")
            lines += _hanging(marker, self.blocks(item.children, node.tight))
        self.list_depth -= 1
        return lines

    def _inlines(self, inlines: list[tree.Inline]) -> str:
        return "".join([self._inline(node) for node in inlines])

    def _inline(self, node: tree.Inline) -> str:
        match node:
            case tree.Run():
                return node.text
            case tree.Styled():
                text = self._inlines(node.children)
                if node.style in ("sub", "sup"):
                    return as_script(text, "_" if node.style == "sub" else "^")
                # Struck words would say the opposite without their mark.
                return f"~~{text}~~" if node.style == "strike" else text
            case tree.Code():
                return f"`{node.text}`"
            case tree.Break():
                return "\n"
            case tree.Link():
                label = self._inlines(node.children)
                is_plain = node.url in (label, f"https://{label}", f"mailto:{label}")
                is_citation = node.url in self.listed and _CITATION.fullmatch(label)
                return label if is_plain or is_citation else f"{label} <{node.url}>"
            case tree.Math():
                return self._math(node.tex, False)
            case tree.Footnote():
                number, _ = self.notes.setdefault(id(node.children), (len(self.notes) + 1, node.children))
                return f"[^{number}]"

    def _math(self, tex: str, display: bool) -> str:
        formula = read_or_warn(tex, display, self.context.notices)
        return tex if formula is None else linear_formula(formula)
