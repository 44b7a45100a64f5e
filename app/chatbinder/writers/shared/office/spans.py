"""Flattens nested inline content into spans that each have one look and one script."""

from collections.abc import Callable
from functools import lru_cache

from chatbinder.markup.highlight import PALETTE, highlight
from chatbinder.markup.math import read_or_warn
from chatbinder.markup.tree import Break, Code, Footnote, Inline, Link, Math, Run, Styled, plain_text
from chatbinder.model import Notice
from chatbinder.writers.shared import design
from chatbinder.writers.shared.office.elements import PLAIN, Formula, Look, NoteMark, Piece, Span
from chatbinder.writers.shared.office.formulas import in_stretches
from chatbinder.writers.shared.office.links import link_target
from chatbinder.writers.shared.office.scripts import Script, has_script, stretches
from chatbinder.writers.shared.office.setup import Setup
from chatbinder.writers.shared.office.styles import Style, scaled

_CODE_STYLES = ("Inline Code", "Heading Code")
_CODE_LOOKS = {"": PLAIN} | {role: Look(italic=role == "comment", colour=PALETTE[role]) for role in PALETTE}
# Word processors lay a paragraph out whole after each keystroke, so very long code takes several.
_LINES_PER_PARAGRAPH = 400
# In points: what a formula in running text leaves for the lists that it may stand in.
_LIST_INDENTS = 40


@lru_cache(maxsize=4096)
def _with(look: Look, field: str, value: object) -> Look:
    return look._replace(**{field: value})  # type: ignore[arg-type]


class Spanner:
    def __init__(
        self, setup: Setup, han: Script, notices: list[Notice], cite: Callable[[Footnote], NoteMark]
    ) -> None:
        self._setup = setup
        self._han = han
        self._notices = notices
        self._cite = cite

    def text(self, inlines: list[Inline], style: Style, rtl: bool, size: float = 0) -> list[Piece]:
        """`size` is given where it is not the style's."""
        look = _with(PLAIN, "size", size) if size else PLAIN
        if len(inlines) == 1 and not rtl and isinstance(run := inlines[0], Run) and run.text.isascii():
            return [Span(run.text, look)]
        pieces: list[Piece] = []
        self._walk(inlines, look, "", style, pieces)
        return self.by_script(pieces, rtl)

    def code(self, text: str, language: str) -> list[list[Piece]]:
        """The pieces of each paragraph."""
        lines = highlight(text, language)
        paragraphs = []
        for first in range(0, len(lines) or 1, _LINES_PER_PARAGRAPH):
            runs: list[tuple[str, list[str]]] = [("", [])]
            for number, line in enumerate(lines[first : first + _LINES_PER_PARAGRAPH]):
                if number:
                    runs[-1][1].append("\n")
                for words, role in line:
                    if role != runs[-1][0] and not words.isspace():
                        runs.append((role, []))
                    runs[-1][1].append(words)
            spans: list[Piece] = [Span("".join(texts), _CODE_LOOKS[role]) for role, texts in runs if texts]
            paragraphs.append(spans if text.isascii() else self.by_script(spans, False))
        return paragraphs

    def formula(self, tex: str, display: bool, size: float) -> Formula | None:
        if (tree := read_or_warn(tex, display, self._notices)) is None:
            return None
        return Formula(tree, tex, display, size, size != scaled(design.BODY_SIZE, self._setup.scale))

    def _walk(self, inlines: list[Inline], look: Look, url: str, style: Style, pieces: list[Piece]) -> None:
        for node in inlines:
            if isinstance(node, Run):
                pieces.append(Span(node.text, look, url))
            elif isinstance(node, Styled):
                self._walk(node.children, _with(look, node.style, True), url, style, pieces)
            elif isinstance(node, Code):
                pieces.append(Span(node.text, _code_look(look, style, self._setup.scale), url))
            elif isinstance(node, Break):
                pieces.append(Span("\n", look, url))
            elif isinstance(node, Link):
                target = link_target(node.url)
                inside = _with(look, "style", "Hyperlink") if target else look
                self._walk(node.children, inside, target, style, pieces)
                if not target and plain_text(node.children) != node.url:
                    pieces.append(Span(f" ({node.url})", look))
            elif isinstance(node, Math):
                if formula := self.formula(node.tex, False, look.size or style.size):
                    pieces += in_stretches(formula, self._setup.width - _LIST_INDENTS)
                else:
                    pieces.append(Span(node.tex, _code_look(look, style, self._setup.scale), url))
            else:
                pieces.append(self._cite(node))

    def by_script(self, pieces: list[Piece], rtl: bool) -> list[Piece]:
        """Cuts spans where the script changes. The paragraph is read whole, as direction crosses spans."""
        if not (rtl or has_script("".join([piece.text for piece in pieces if isinstance(piece, Span)]))):
            return pieces
        texts = [_as_read(piece) for piece in pieces]
        ahead = stretches("".join(texts), rtl, self._han)[::-1]
        cut: list[Piece] = []
        end = 0
        for piece, text in zip(pieces, texts, strict=True):
            at = origin = end
            end += len(text)
            while ahead and ahead[-1][1] <= at:
                ahead.pop()
            if not isinstance(piece, Span) or not ahead or ahead[-1][0] >= end:
                cut.append(piece)
                continue
            while at < end:
                start, stop, script = ahead[-1] if ahead else (end, end, None)
                look = piece.look if at < start else _with(piece.look, "script", script)
                until = min(start if at < start else stop, end)
                cut.append(Span(piece.text[at - origin : until - origin], look, piece.url))
                if ahead and until == stop:
                    ahead.pop()
                at = until
        return cut


def _as_read(piece: Piece) -> str:
    """Code reads left to right, brackets and all; anything that is not text is neutral."""
    if not isinstance(piece, Span):
        return "*"
    if piece.look.style in _CODE_STYLES and piece.text.isascii():
        return "x" * len(piece.text)
    return piece.text


def _code_look(look: Look, style: Style, scale: float) -> Look:
    if look.style == "Hyperlink":
        # A run takes one character style only.
        look = _with(_with(look, "colour", design.LINK), "underline", True)
    if not look.size and style.size <= scaled(design.QUIET_SIZE, scale):
        look = _with(look, "size", style.size - 0.5)
    return _with(look, "style", "Heading Code" if style.outline else "Inline Code")
