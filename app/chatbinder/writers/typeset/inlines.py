"""Typst source for running text."""

from collections.abc import Callable
from itertools import groupby

from chatbinder.markup.tree import Block, Break, Code, Footnote, Inline, Link, Math, Run, Styled, plain_text
from chatbinder.model import Notice
from chatbinder.patterns import regex
from chatbinder.writers.shared.han import CJK
from chatbinder.writers.typeset import formulas
from chatbinder.writers.typeset.code import ADVANCE
from chatbinder.writers.typeset.strings import BREAK, break_words, literal, unbroken_start, unprinted

_STYLES = {"bold": "strong", "italic": "emph", "strike": "strike", "sub": "sub", "sup": "super"}
# Typst refuses a longer one.
_LONGEST_ADDRESS = 8000
# A PDF repeats the address for each piece of a link's label, and an unbroken label has a piece per character.
# Where the two lengths multiply to more than this, only the label's first characters can be clicked.
_MOST_REPEATED = 250_000
_CLICKABLE = 30
# Of inline code, relative to the text around it.
_CODE_SCALE = 0.88
_ARABIC = regex("[\u0620-\u06ff]")
_LAM_ALEF = regex("[\u0644\u06b5-\u06b8][\u064b-\u0670]*[\u0622\u0623\u0625\u0627\u0671-\u0675]")
_WORD = regex("[^ ]+ *| +")


def link(url: str, body: str) -> str:
    return f"link({unprinted(url)},{body})" if 0 < len(url.encode()) <= _LONGEST_ADDRESS else body


class InlineWriter:
    """Writes one paragraph, heading or cell, whose lines are `room` ems long."""

    def __init__(self, room: float, notices: list[Notice], footnote: Callable[[list[Block]], str]) -> None:
        self._room = room
        self._notices = notices
        self._footnote = footnote
        # How many characters have been written since a line could last break.
        self._unbroken = 0

    def write(self, nodes: list[Inline], styles: frozenset[str] = frozenset()) -> str:
        return "{" + ";".join([self._node(node, styles) for node in nodes]) + "}"

    def _node(self, node: Inline, styles: frozenset[str]) -> str:
        match node:
            case Run():
                form = literal if node.text.isascii() else _bold if "bold" in styles else _prose
                return self._words(node.text, form, 0)
            case Styled() if node.style in styles:
                # Italics inside italics would turn upright.
                return self.write(node.children, styles)
            case Styled():
                return f"{_STYLES[node.style]}({self.write(node.children, styles | {node.style})})"
            case Code():
                return self._code(node.text)
            case Link():
                return self._link(node, styles)
            case Break():
                self._unbroken = 0
                return '"\\n"'
            case Math():
                return self._formula(node.tex)
            case Footnote():
                return self._footnote(node.children)

    def _link(self, node: Link, styles: frozenset[str]) -> str:
        words = plain_text(node.children)
        if len(words) * len(node.url) <= _MOST_REPEATED or len(words) <= _CLICKABLE:
            return link(node.url, self.write(node.children, styles))
        start, rest = (self.write([Run(part)], styles) for part in (words[:_CLICKABLE], words[_CLICKABLE:]))
        return f"{link(node.url, start)};text(fill:design.link,{rest})"

    def _code(self, text: str) -> str:
        return self._words(text, lambda piece: f"raw({literal(piece)})", ADVANCE * _CODE_SCALE)

    def _words(self, text: str, form: Callable[[str], str], pitch: float) -> str:
        source = f";{BREAK};".join(map(form, break_words(text, self._room, pitch)))
        # One word may run through several styles, none of which is long by itself.
        start = unbroken_start(text)
        if start and self._unbroken and self._unbroken + start > self._room and text[0] not in ".,;:!?)":
            source = f"{BREAK};{source}"
            self._unbroken = 0
        self._unbroken = self._unbroken + start if start == len(text) else unbroken_start(text[:-99:-1])
        return source

    def _formula(self, tex: str) -> str:
        if (tree := formulas.settable(tex, False, self._notices)) is None:
            return self._code(tex)
        wide = len(tex) > self._room / 2 and formulas.breadth(tree) > self._room
        breaks = wide and formulas.unbreakable_breadth(tree) <= self._room
        math = formulas.breakable_math(tree) if breaks else formulas.typst_math(tree)
        source = f"formula({unprinted(tex)},${math}$)"
        return f"squeeze({self._room:.1f}em,{source})" if wide and not breaks else source


def _prose(text: str) -> str:
    if not _ARABIC.search(text):
        return literal(text)
    # Lam-alef is the one ligature that Arabic cannot do without, so a word that has it is left alone.
    stretches = groupby(_WORD.findall(text), lambda word: bool(_LAM_ALEF.search(word)))
    return ";".join(
        ("{}" if kept else "unligated({})").format(literal("".join(words))) for kept, words in stretches
    )


def _bold(text: str) -> str:
    pieces, at = [], 0
    for found in CJK.finditer(text):
        pieces += [_prose(text[at : found.start()]), f"thicken({literal(found[0])})"]
        at = found.end()
    return ";".join([*pieces, _prose(text[at:])])
