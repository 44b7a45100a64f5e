"""Finding the blocks of a message, with markdown-it-py's rules and ours where chat differs from CommonMark.

Our rules push one token each: "paragraph" (content), "heading" (markup, content), "table" (meta: aligns,
rows) and "definition" (info: the label; meta: address; content: the line).
"""

from bisect import bisect_left
from collections.abc import Callable
from functools import cache
from itertools import accumulate

from markdown_it import MarkdownIt, rules_block
from markdown_it.rules_block import StateBlock
from markdown_it.token import Token
from mdit_py_plugins.footnote.index import footnote_def

from chatbinder.limits import MARKDOWN_DEPTH
from chatbinder.markup.fences import LIST_MARKER
from chatbinder.markup.markdown.cells import alignments, split_cells
from chatbinder.markup.markdown.formulas import formula_at
from chatbinder.patterns import regex

Rule = Callable[["_State", int, int, bool], bool]

_HEADING = regex(r"(#{1,6})([ \t].*|)")
_UNDERLINE = regex(r"(?:=+|-+)[ \t]*")
_BARE_MARKER = regex(r"(?:[-*+]|\d+[.)])[ \t]*")
_ITEM_START = regex(rf"{LIST_MARKER}(?![^ \t\n])")
_TITLE = r"""(?:[ \t]++(?:".*"|'.*'|\(.*\)))?[ \t]*"""
_DEFINITION = regex(rf"\[([^\[\]]{{1,999}})\]:[ \t]*<?((?:https?://|mailto:)[^\s<>]++)>?{_TITLE}")
_DISPLAY_OR_CODE = regex(r"`[^`\n]*`|\\\\|(\$\$|\\\[|\\begin\{)")
_NEVER_IN_MATH = regex(r"\n[ \t>]*(?:```|~~~|#{1,6} )")
_BLANK_LINE = regex(r"\n[ \t>]*\n")
# Short rows are padded, so a wide header over many short rows would otherwise cost their product.
_CELLS_PER_CHARACTER = 8
_UNMARKED_STRETCHES = 4


class TooDeepError(Exception):
    """Quotes and lists nest past the limit."""


class _State(StateBlock):
    """Measures the lines with string methods: the library's own loop visits every character."""

    def __init__(self, text: str) -> None:
        super().__init__("", _parser(), {}, [])
        lines = text.removesuffix("\n").split("\n")
        self.src = text
        self.lineMax = len(lines)
        self.bMarks = [*accumulate([len(line) + 1 for line in lines[:-1]], initial=0), len(text)]
        self.eMarks = [start + len(line) for start, line in zip(self.bMarks, [*lines, ""], strict=True)]
        self.tShift = [len(line) - len(line.lstrip(" \t")) for line in lines] + [0]
        self.sCount = self.tShift.copy()
        self.bsCount = [0] * len(self.bMarks)
        if "\t" in text:
            for index, line in enumerate(lines):
                self.sCount[index] = len(line[: self.tShift[index]].expandtabs(4))
        self.depth = 0
        # For the container open at each depth: if it is a numbered item, the least indent of its content.
        self.least_indents: dict[int, int] = {}
        self.has_pipes = "|" in text
        self.has_displays = "$$" in text or "\\[" in text or "\\begin{" in text

    def text_of(self, line: int) -> str:
        return self.src[self.bMarks[line] + self.tShift[line] : self.eMarks[line]]

    def leaf(self, kind: str, start: int, end: int, content: str = "") -> Token:
        token = Token(kind, "", 0, map=[start, end], level=self.level, content=content)
        self.tokens.append(token)
        self.line = end
        return token


def read_blocks(text: str) -> list[Token]:
    """The block tokens of text whose lines end in LF. Raises TooDeepError."""
    state = _State(text)
    state.md.block.tokenize(state, 0, state.lineMax)
    return state.tokens


@cache
def _parser() -> MarkdownIt:
    # Past its own limit the library drops text in silence, so ours must come first.
    parser = MarkdownIt("zero", {"maxNesting": 4 * MARKDOWN_DEPTH})
    ruler = parser.block.ruler
    # The first always matches. The others only end quotes and lists, and "code" makes indentation count.
    ruler.before("table", "block", _block)
    ruler.push("interruption", _interrupts, {"alt": ["blockquote"]})
    ruler.push("rule", _rule, {"alt": ["list"]})
    ruler.enable("code")
    return parser


def _block(state: StateBlock, line: int, end: int, _silent: bool) -> bool:
    """Tries only the rules that the line's first character allows."""
    assert isinstance(state, _State)
    if state.depth > MARKDOWN_DEPTH:
        raise TooDeepError
    if state.depth and state.tokens[-1].nesting > 0:
        state.least_indents[state.depth] = _least_indent(state, line)
    if state.sCount[line] - state.blkIndent >= 4:
        return rules_block.code(state, line, end, False)
    state.depth += 1
    for rule in _OPENERS.get(state.src[state.bMarks[line] + state.tShift[line]], ()):
        if rule(state, line, end, False):
            break
    else:
        if not (state.has_pipes and _table(state, line, end, False)):
            _paragraph(state, line, end)
    state.depth -= 1
    if least := state.least_indents.get(state.depth):
        _admit_shallow_content(state, least, end)
    return True


def _least_indent(state: _State, line: int) -> int:
    """Two columns past the number of the item that has just opened, or 0 for any other container."""
    if state.tokens[-1].type != "list_item_open" or not (number := state.tokens[-1].info):
        return 0
    lead = state.src[state.bMarks[line] : state.bMarks[line] + state.tShift[line]]
    return state.blkIndent - (len(lead) - len(lead.rstrip(" "))) - len(number) + 1


def _admit_shallow_content(state: _State, least: int, end: int) -> None:
    """Models indent by two under "1." and by three under "10.", where CommonMark would end the list."""
    line = state.skipEmptyLines(state.line)
    if line < end and least <= state.sCount[line] < state.blkIndent:
        text = state.text_of(line)
        if not text[0].isdigit() or text.startswith(("1.", "1)")):
            state.blkIndent = state.sCount[line]


def _rule(state: StateBlock, line: int, end: int, silent: bool) -> bool:
    """Spares the library's loop over every character, which each level of a nested list would repeat."""
    assert isinstance(state, _State)
    return not state.text_of(line).strip("-*_ \t") and rules_block.hr(state, line, end, silent)


def _interrupts(state: StateBlock, line: int, end: int, _silent: bool = True) -> bool:
    assert isinstance(state, _State)
    for rule in _OPENERS.get(state.src[state.bMarks[line] + state.tShift[line]], ()):
        if rule(state, line, end, True):
            return True
    return state.has_pipes and _table(state, line, end, True)


def _paragraph(state: _State, start: int, end: int) -> None:
    line = start
    while True:
        line = (_last_line_of_math(state, line, end) if state.has_displays else line) + 1
        if line >= end or state.isEmpty(line):
            break
        indent = state.sCount[line] - state.blkIndent
        if indent > 3 or state.sCount[line] < 0:
            continue
        text = state.text_of(line)
        if indent >= 0 and _UNDERLINE.fullmatch(text):
            content = state.getLines(start, line, state.blkIndent, False).strip()
            # A rule straight under a display is no underline.
            if content.endswith(("$$", "\\]")):
                break
            state.leaf("heading", start, line + 1, content).markup = "#" if text[0] == "=" else "##"
            return
        # Unlike in CommonMark a list may interrupt whatever its first number, but not with an empty item.
        if _interrupts(state, line, end) and not (indent >= 0 and _BARE_MARKER.fullmatch(text)):
            break
    text = state.text_of(start) if line == start + 1 else state.getLines(start, line, state.blkIndent, False)
    state.leaf("paragraph", start, line, text.strip())


def _last_line_of_math(state: _State, line: int, end: int) -> int:
    """Where display math that opens on this line closes. Its lines may look like lists, rules or tables."""
    source = state.src
    at = first = state.bMarks[line] + state.tShift[line]
    while found := _DISPLAY_OR_CODE.search(source, at, state.eMarks[line]):
        at = found.end()
        if found[1] and (formula := formula_at(source, found.start())):
            last = bisect_left(state.eMarks, formula.end, line)
            if last >= end or _NEVER_IN_MATH.search(formula.tex):
                break
            if found.start() > first and _BLANK_LINE.search(source, at, formula.end):
                break
            at, line = formula.end, last
    return line


def _table(state: _State, start: int, end: int, silent: bool) -> bool:
    line = start + 1
    if line >= end or not 0 <= state.sCount[line] - state.blkIndent < 4:
        return False
    if not state.src.startswith(("|", "-", ":"), state.bMarks[line] + state.tShift[line]):
        return False
    if "|" not in state.text_of(start) or not (aligns := alignments(state.text_of(line))):
        return False
    rows = [split_cells(state.text_of(start), len(aligns))]
    if silent or not rows[0]:
        return bool(rows[0])
    width = len(rows[0])
    while (line := line + 1) < end and state.sCount[line] >= state.blkIndent:
        text = state.text_of(line)
        if "|" not in text or (text[0] != "|" and _interrupts(state, line, line + 1)):
            break
        if width * len(rows) > _CELLS_PER_CHARACTER * (state.eMarks[line] - state.bMarks[start]):
            break
        cells = split_cells(text, width)
        if len(cells) > width:
            cells[width - 1 :] = [" | ".join(filter(None, cells[width - 1 :]))]
        rows.append(cells + [""] * (width - len(cells)))
    state.leaf("table", start, line).meta = {"aligns": (aligns + [None] * width)[:width], "rows": rows}
    return True


def _quote(state: _State, start: int, end: int, silent: bool) -> bool:
    """Bounds the library's look-ahead, which is quadratic where quoted and unmarked lines alternate."""
    line = start + 1
    for _ in range(0 if silent else _UNMARKED_STRETCHES):
        while line < end and state.text_of(line).startswith(">") and state.sCount[line] >= state.blkIndent:
            line += 1
        while line < end and not state.isEmpty(line) and not _interrupts(state, line, end):
            line += 1
    return rules_block.blockquote(state, start, line, silent)


def _definition(state: _State, line: int, _end: int, silent: bool) -> bool:
    if silent or not (found := _DEFINITION.fullmatch(state.text_of(line))):
        return False
    token = state.leaf("definition", line, line + 1, found[0])
    token.info, token.meta = found[1], {"address": found[2]}
    return True


def _list(state: _State, line: int, end: int, silent: bool) -> bool:
    """Notes on the list's token whether it is tight: no blank line comes before an item or a block of one."""
    if not _ITEM_START.match(state.src, state.bMarks[line] + state.tShift[line]):
        return False
    first = len(state.tokens)
    if not rules_block.list_block(state, line, end, silent):
        return False
    if not silent:
        opening = state.tokens[first]
        starts = (t.map[0] for t in state.tokens[first:] if t.map and t.level <= opening.level + 2)
        opening.meta["tight"] = not any(start > line and state.isEmpty(start - 1) for start in starts)
    return True


def _heading(state: _State, line: int, end: int, silent: bool) -> bool:
    """A line such as "# | Name" over a table's rule is its header."""
    found = _HEADING.fullmatch(state.text_of(line).rstrip(" \t"))
    if not found or state.is_code_block(line) or (state.has_pipes and _table(state, line, end, True)):
        return False
    if not silent:
        unclosed = found[2].rstrip("#")
        content = unclosed if unclosed.endswith((" ", "\t")) else found[2]
        state.leaf("heading", line, line + 1, content.strip()).markup = found[1]
    return True


_OPENERS: dict[str, tuple[Rule, ...]] = {
    **dict.fromkeys("`~", (rules_block.fence,)),
    **dict.fromkeys("*-", (_rule, _list)),
    **dict.fromkeys("+0123456789", (_list,)),
    "_": (_rule,),
    ">": (_quote,),
    "#": (_heading,),
    "[": (footnote_def, _definition),
}
