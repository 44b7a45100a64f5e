"""Reading LaTeX math, as chat models write it, into the math tree.

latex2mathml supplies the table of symbols. Its converter is not used: it passes unknown commands through as
text, misreads `aligned` and braces in `\\text`, and does not say what a bracket or a sum holds.
"""

import re
import unicodedata
from collections.abc import Callable
from xml.etree.ElementTree import Element

from chatbinder.limits import FORMULA_DEPTH
from chatbinder.markup.math import elements as make
from chatbinder.markup.math import vocabulary as known
from chatbinder.markup.math.chemistry import chemistry_as_latex
from chatbinder.markup.math.elements import branch, fenced, operator, single
from chatbinder.markup.math.macros import DEFINERS, Macros
from chatbinder.markup.math.rows import structured
from chatbinder.markup.math.scanner import Scanner, UnreadableError
from chatbinder.markup.math.tables import Grid
from chatbinder.markup.math.text import read_text

Items = list[Element]

_CELL_ENDS = frozenset(("", "}", "&", "\\\\", "\\cr", "\\newline", "\\right", "\\end"))
_LINES = frozenset(("\\hline", "\\hdashline", "\\toprule", "\\midrule", "\\bottomrule"))
_STYLES = {"displaystyle": True, "textstyle": False, "scriptstyle": False, "scriptscriptstyle": False}
_INFIX = {"over": "", "atop": "", "choose": "()", "brace": "{}", "brack": "[]"}
_SWITCHES = frozenset(f"\\{name}" for name in (*_STYLES, *_INFIX, *known.FONT_SWITCHES, "color"))
_SCRIPT_STARTS = frozenset(("^", "_", "'", "\\limits", "\\nolimits"))
_SIDE_TAGS = {"_": "msub", "^": "msup", "_^": "msubsup"}
_LIMIT_TAGS = {"_": "munder", "^": "mover", "_^": "munderover"}
_WITH_COLUMNS = ("array", "subarray", "tabular", "alignat", "alignedat")
_PRIMES = {2: "″", 3: "‴"}


class Reader:
    """Reads one formula. Raises UnreadableError."""

    def __init__(self, display: bool) -> None:
        self.scanner = Scanner("")
        self.display = display
        self.font = ""
        self.depth = 0
        self.macros = Macros()
        # The operators that take their limits above and below in display style.
        self.with_limits: set[Element] = set()

    def formula(self, tex: str) -> Items:
        return self._within(tex, lambda: self._grid("").inline())

    def _within(self, tex: str, read: Callable[[], Items]) -> Items:
        outer, self.scanner = self.scanner, Scanner(tex)
        items = read()
        self.scanner.expect("")
        self.scanner = outer
        return items

    def _grid(self, closer: str) -> Grid:
        """Rows of cells, up to and with `closer`."""
        scanner, grid = self.scanner, Grid()
        while True:
            while scanner.token in _LINES:
                scanner.take()
                grid.ruled.add(len(grid.rows))
            row = self._cells(closer)
            while scanner.skip("&"):
                row += self._cells(closer)
            more = scanner.skip_row_end()
            if any(row) or not (more or grid.rows):
                grid.rows.append(row)
            if not more:
                scanner.expect(closer)
                return grid

    def _cells(self, closer: str) -> list[Items]:
        """One cell. Word's equations cannot span columns, so one that does is followed by empty ones."""
        span = "1"
        if self.scanner.skip("\\multicolumn"):
            span, _ = self.scanner.source().strip(), self.scanner.source()
            if not re.fullmatch("[0-9]{1,2}", span):
                raise UnreadableError
        return [structured(self._items(closer)), *([] for _ in range(1, int(span)))]

    def _items(self, closer: str = "") -> Items:
        scanner = self.scanner
        items: Items = []
        while scanner.token not in _CELL_ENDS and scanner.token != closer:
            if scanner.token in _SWITCHES:
                return self._switched(items, closer)
            items += [] if scanner.token in ("^", "_", "'") else self._atom()
            while scanner.token in _SCRIPT_STARTS:
                items.append(self._scripted(items.pop() if items else branch("mrow", [])))
        return items

    def _switched(self, before: Items, closer: str) -> Items:
        """Reads a command that governs the rest of its group."""
        name = self.scanner.take()[1:]
        colour = self._colour() if name == "color" else ""
        outer = self.display, self.font
        self.display = _STYLES.get(name, self.display)
        self.font = known.FONT_SWITCHES.get(name, self.font)
        self._descend()
        after = self._items(closer)
        self.depth -= 1
        self.display, self.font = outer
        if name in _INFIX:
            fraction = branch("mfrac", [single(structured(before)), single(structured(after))])
            if name != "over":
                fraction.set("linethickness", "0")
            return [fenced(pair[0], [fraction], pair[1]) if (pair := _INFIX[name]) else fraction]
        if name in _STYLES:
            after = [branch("mstyle", structured(after), displaystyle=str(_STYLES[name]).lower())]
        elif colour:
            after = [branch("mstyle", structured(after), mathcolor=colour)]
        return before + after

    def _colour(self) -> str:
        """Black, white and unknown colours are left to the page."""
        is_html = self.scanner.option() == "HTML"
        name = "#" * is_html + self.scanner.source().strip()
        return name.upper() if re.fullmatch("#[0-9a-fA-F]{6}", name) else known.COLOURS.get(name.lower(), "")

    def _descend(self) -> None:
        self.depth += 1
        if self.depth > FORMULA_DEPTH:
            raise UnreadableError

    def _scripted(self, base: Element) -> Element:
        scanner = self.scanner
        stacked = base.get("class") == "brace" or (self.display and base in self.with_limits)
        while scanner.token in ("\\limits", "\\nolimits"):
            stacked = scanner.take() == "\\limits"
        scripts: dict[str, Items] = {}
        primes = 0
        while scanner.token in ("^", "_", "'") and scanner.token.replace("'", "^") not in scripts:
            if (side := scanner.take()) == "'":
                primes += 1
            else:
                scripts[side] = [self._small(self._argument)]
        if primes:
            scripts["^"] = [operator(_PRIMES.get(primes, "′" * primes)), *scripts.get("^", [])]
        sides = "".join(side for side in "_^" if side in scripts)
        if not sides:
            return base
        tag = (_LIMIT_TAGS if stacked else _SIDE_TAGS)[sides]
        return branch(tag, [base, *(single(scripts[side]) for side in sides)])

    def _small(self, read: Callable[[], Element]) -> Element:
        """Reads a script or a part of a fraction, which is never in display style."""
        outer, self.display = self.display, False
        element = read()
        self.display = outer
        return element

    def _argument(self) -> Element:
        self.scanner.split_number()
        if self.scanner.token == "{":
            self._descend()
            self.scanner.take()
            items = self._grid("}").inline()
            self.depth -= 1
            return single(items)
        return single(structured(self._atom()))

    def _option(self) -> Element:
        return single(self._grid("]").inline() if self.scanner.skip("[") else [])

    def _atom(self) -> Items:
        scanner = self.scanner
        if scanner.token == "{":
            group = self._argument()
            # Braces around an operator take away its spacing, and around a bracket its partner.
            return [branch("mrow", [group]) if group.tag == "mo" else group]
        if scanner.token in _CELL_ENDS or scanner.token in ("^", "_", "\\"):
            raise UnreadableError
        token = scanner.take()
        if token[0] == "\\":
            self._descend()
            items = self._command(token[1:])
            self.depth -= 1
        elif "0" <= token[0] <= "9":
            items = [make.number(token.replace("{,}", ","), self.font)]
        else:
            items = [make.space(known.SPACES[" "])] if token == "~" else [self._character(token)]
        return items

    def _character(self, text: str) -> Element:
        element = make.character(text, self.font)
        if "largeop" in element.attrib and text not in make.INTEGRALS:
            self.with_limits.add(element)
        return element

    def _command(self, name: str) -> Items:
        if name in self.macros.defined:
            return self.macro(name)
        if read := _COMMANDS.get(name):
            return read(self, name)
        return [self._character(known.symbol(name))]

    def macro(self, name: str) -> Items:
        return self._within(self.macros.expand(name, self.scanner), self._items)

    def definition(self, name: str) -> Items:
        self.macros.define(name, self.scanner)
        return []

    def verbatim(self, _: str) -> Items:
        self.scanner.skip("*")
        return [make.leaf("mtext", text, "monospace")] if (text := self.scanner.verbatim()) else []

    def chemistry(self, _: str) -> Items:
        return self._within(chemistry_as_latex(self.scanner.source()), self._items)

    def ignored(self, name: str) -> Items:
        if name in known.IGNORED_WITH_ARGUMENT:
            self.scanner.source()
        return []

    def space(self, name: str) -> Items:
        return [make.space(known.SPACES[name] if name in known.SPACES else self.scanner.length())]

    def function(self, name: str) -> Items:
        limits = name in known.FUNCTIONS_WITH_LIMITS
        if name in ("operatorname", "mathop"):
            limits = self.scanner.skip("*") or name == "mathop"
            content = self._in_font("normal")
            if not (name := _as_word(content)):
                return [content]
        element = make.function(known.FUNCTIONS_WITH_LIMITS.get(name, name))
        if limits:
            self.with_limits.add(element)
        return [element]

    def relation(self, _: str) -> Items:
        content = self._argument()
        return [operator(word) if (word := _as_word(content)) else content]

    def negation(self, _: str) -> Items:
        content = self._argument()
        struck = unicodedata.normalize("NFC", f"{content.text}\u0338")
        if len(struck) == 1:
            return [operator(struck)]
        return [branch("menclose", [content], notation="updiagonalstrike")]

    def styled(self, name: str) -> Items:
        return [self._in_font(make.nested_font(self.font, known.FONTS[name]))]

    def _in_font(self, font: str) -> Element:
        outer, self.font = self.font, font
        content = self._argument()
        self.font = outer
        return content

    def text(self, name: str) -> Items:
        font = known.TEXT_FONTS[name] or ("bold" if self.font.startswith("bold") else "")
        return [single(structured(read_text(self.scanner.source(), font, self.formula)))]

    def fraction(self, _: str) -> Items:
        return [branch("mfrac", [self._small(self._argument), self._small(self._argument)])]

    def root(self, _: str) -> Items:
        if self.scanner.token != "[":
            return [branch("msqrt", [self._argument()])]
        index = self._small(self._option)
        return [branch("mroot", [self._argument(), index])]

    def accent(self, name: str) -> Items:
        wide = name.startswith(("wide", "over"))
        mark = operator(known.ACCENT_MARKS[name], stretchy=str(wide).lower())
        return [branch("mover", [self._argument(), mark], "accent")]

    def mark(self, name: str) -> Items:
        tag, kind, mark = known.MARKS[name]
        return [branch(tag, [self._argument(), operator(mark, stretchy="true")], kind)]

    def stack(self, name: str) -> Items:
        label = self._small(self._argument)
        return [branch("munder" if name == "underset" else "mover", [self._argument(), label])]

    def arrow(self, name: str) -> Items:
        arrow = operator(known.ARROWS[name], stretchy="true")
        below, above = self._small(self._option), self._small(self._argument)
        if len(below) or below.text:
            return [branch("munderover", [arrow, below, above])]
        return [branch("mover", [arrow, above])]

    def enclosure(self, name: str) -> Items:
        if name == "phantom":
            return [branch("mphantom", [self._argument()])]
        return [branch("menclose", [self._argument()], notation=known.ENCLOSURES[name])]

    def _bracket(self) -> str:
        token = self.scanner.take()
        text = known.symbol(token[1:]) if token[0] == "\\" else token
        if text.isalnum() or len(text) > 1:
            raise UnreadableError
        return {".": "", "<": "⟨", ">": "⟩", "∣": "|", "∥": "‖"}.get(text, text)

    def fence(self, _: str) -> Items:
        return [fenced(self._bracket(), self._grid("\\right").inline(), self._bracket())]

    def sized(self, name: str) -> Items:
        size = {"minsize": known.SIZES[name]} if name in known.SIZES else {}
        return [operator(text, stretchy="true", **size)] if (text := self._bracket()) else []

    def environment(self, _: str) -> Items:
        scanner = self.scanner
        written = scanner.source().strip()
        name = written.removesuffix("*")
        if name not in known.ENVIRONMENTS:
            raise UnreadableError
        kind, opener, closer = known.ENVIRONMENTS[name]
        scanner.skip_placement()
        columns = scanner.source() if name in _WITH_COLUMNS else ""
        outer = self.display
        self.display = kind == "aligned" or name == "dcases"
        grid = self._grid("\\end")
        self.display = outer
        if scanner.source().strip() != written:
            raise UnreadableError
        if name == "eqnarray":
            kind, columns = "matrix", "rcl"
        items = grid.inline() if kind == "aligned" else [grid.table(kind, columns)]
        return [fenced(opener, items, closer)] if opener or closer else items


def _as_word(content: Element) -> str:
    """The text of some tokens, or "" if there is anything else among them."""
    parts = list(content) if content.tag == "mrow" else [content]
    if any(len(part) for part in parts):
        return ""
    return "".join(part.text or " " for part in parts).replace("−", "-").strip()


_COMMANDS: dict[str, Callable[[Reader, str], Items]] = {
    name: read
    for read, names in {
        Reader.macro: known.MACROS,
        Reader.definition: DEFINERS,
        Reader.verbatim: ["verb"],
        Reader.chemistry: ["ce"],
        Reader.ignored: known.IGNORED | known.IGNORED_WITH_ARGUMENT,
        Reader.space: [*known.SPACES, "hspace", "kern", "mkern", "hskip", "mskip", "mspace"],
        Reader.function: [*known.FUNCTIONS, *known.FUNCTIONS_WITH_LIMITS, "operatorname", "mathop"],
        Reader.relation: ["mathrel", "mathbin"],
        Reader.negation: ["not", "centernot"],
        Reader.styled: known.FONTS,
        Reader.text: known.TEXT_FONTS,
        Reader.fraction: ["frac"],
        Reader.root: ["sqrt"],
        Reader.accent: known.ACCENT_MARKS,
        Reader.mark: known.MARKS,
        Reader.stack: ["overset", "underset", "stackrel"],
        Reader.arrow: known.ARROWS,
        Reader.enclosure: [*known.ENCLOSURES, "phantom"],
        Reader.fence: ["left"],
        Reader.sized: [*known.SIZES, "middle"],
        Reader.environment: ["begin"],
    }.items()
    for name in names
}
