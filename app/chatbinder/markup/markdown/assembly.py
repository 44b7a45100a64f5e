"""Building the tree from block tokens."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from markdown_it.token import Token

from chatbinder.markup import tree
from chatbinder.markup.addresses import Allowance
from chatbinder.markup.direction import has_rtl, is_rtl, reads_rtl
from chatbinder.markup.markdown.blocks import read_blocks
from chatbinder.markup.markdown.inlines import read_inlines
from chatbinder.markup.markdown.nesting import DisplayMath
from chatbinder.markup.markdown.references import References, label_key, unescaped
from chatbinder.markup.markdown.tags import Folds, with_lists_as_lines
from chatbinder.model import Source
from chatbinder.patterns import regex

_TASK = regex(r"\[([ xX])\](?:\s+|$)")
_LANGUAGE = regex(r"[\w+#.-]*")
# A container's direction is judged by its first lines.
_LINES_JUDGED = 20


def language_of(fence: Token) -> str:
    """The language that a fence names, without the file name or options that may follow it."""
    found = _LANGUAGE.match(fence.info.strip().lstrip("{."))
    return found[0] if found else ""


class Assembler:
    """Reads one message. Raises TooDeepError."""

    def __init__(self, text: str, sources: Sequence[Source]) -> None:
        tokens = read_blocks(text)
        self.tokens = iter(tokens)
        self.references = References(sources, Allowance(len(text)))
        self.folds = Folds()
        # Empty unless some of the text reads right to left.
        self.lines = text.split("\n") if has_rtl(text) else []
        # The definition that counts for each label is the first.
        self.defining: dict[str, Token] = {}
        # Each definition stands in the text as written, until something turns out to use it.
        self.written: list[tuple[str, list[tree.Block], int, int]] = []
        if "]:" in text:
            self._collect(tokens)

    def _collect(self, tokens: list[Token]) -> None:
        open_notes = 0
        for token in tokens:
            if token.type == "footnote_reference_close":
                open_notes -= 1
            elif token.type == "definition":
                if self.defining.setdefault(key := label_key(token.info), token) is token:
                    self.references.links[key] = unescaped(token.meta["address"])
            elif token.type == "footnote_reference_open":
                key = label_key("^" + token.meta["label"])
                if not open_notes and self.defining.setdefault(key, token) is token:
                    self.references.notes[key] = []
                open_notes += 1

    def document(self, lines: dict[int, int] | None) -> list[tree.Block]:
        blocks = self._blocks(False, lines=lines)
        for key, holder, start, end in reversed(self.written):
            if key in self.references.used and key not in self.references.refused:
                del holder[start:end]
        return blocks

    def _blocks(
        self, rtl: bool, item: tree.Item | None = None, lines: dict[int, int] | None = None
    ) -> list[tree.Block]:
        """Reads up to the token that closes the container, whose direction is `rtl`."""
        blocks: list[tree.Block] = []
        for token in self.tokens:
            kind = token.type
            if token.nesting < 0:
                break
            if kind == "paragraph":
                text = self.folds.unfolded(token.content)
                if item and not blocks and (task := _TASK.match(text)):
                    item.checked, text = task[1] != " ", text[task.end() :]
                self._paragraphs(text, rtl, blocks)
            elif kind == "definition":
                self._definition(token, blocks)
            elif kind == "footnote_reference_open":
                self._note(token, blocks)
            elif kind == "fence" and token.info.rstrip() != language_of(token):
                # A first line that is more than a language has a file's name or a title.
                blocks += [tree.Paragraph([tree.Code(token.info.strip())]), self._block(token)]
            else:
                blocks.append(self._block(token))
            if lines is not None and token.map:
                lines |= dict.fromkeys(map(id, blocks[len(lines) :]), token.map[0])
        return blocks

    def _block(self, token: Token) -> tree.Block:
        match token.type:
            case "bullet_list_open" | "ordered_list_open":
                return self._list(token)
            case "fence" | "code_block":
                code, language = token.content.removesuffix("\n"), language_of(token)
                return (
                    tree.MathBlock(code)
                    if language == "math" and code.strip()
                    else tree.CodeBlock(code, language)
                )
            case "heading":
                children = read_inlines(token.content, self.references)
                return tree.Heading(len(token.markup), children, bool(self.lines) and reads_rtl(children))
            case "blockquote_open":
                rtl = self._is_rtl(token)
                return tree.Quote(self._blocks(rtl), rtl)
            case "table":
                rows = [
                    [read_inlines(with_lists_as_lines(cell), self.references) for cell in row]
                    for row in token.meta["rows"]
                ]
                return tree.Table(token.meta["aligns"], rows[0], rows[1:], self._is_rtl(token))
        return tree.Rule()

    def _is_rtl(self, token: Token) -> bool:
        if not (self.lines and token.map):
            return False
        start, end = token.map
        return is_rtl("\n".join(line[:500] for line in self.lines[start : min(end, start + _LINES_JUDGED)]))

    def _list(self, opening: Token) -> tree.List:
        start = int(opening.attrs.get("start", 1)) if opening.type == "ordered_list_open" else None
        node = tree.List([], start, opening.meta["tight"], self._is_rtl(opening))
        written = []
        while (token := next(self.tokens)).nesting > 0:
            item = tree.Item([])
            item.children = self._blocks(node.rtl, item)
            node.items.append(item)
            written.append(token.info)
        # To give every item the same number is Markdown's way of asking for them to be counted.
        if start is not None and len(set(written)) > 1:
            for item, (before, number) in zip(node.items[1:], pairwise(map(int, written)), strict=True):
                item.jump = None if number == before + 1 else number
        return node

    def _paragraphs(self, text: str, rtl: bool, blocks: list[tree.Block]) -> None:
        """Adds a paragraph, or several where display math divides it."""
        children = read_inlines(text, self.references, displays=True)
        start = 0
        if "$$" in text or "\\" in text:
            for index, child in enumerate(children):
                if isinstance(child, DisplayMath):
                    self._paragraph(_trimmed(children[start:index]), rtl, blocks)
                    blocks.append(tree.MathBlock(child.tex))
                    start = index + 1
        self._paragraph(_trimmed(children[start:]) if start else children, rtl, blocks)

    def _paragraph(self, children: list[tree.Inline], rtl: bool, blocks: list[tree.Block]) -> None:
        if children:
            blocks.append(tree.Paragraph(children, bool(self.lines) and reads_rtl(children, rtl)))

    def _definition(self, token: Token, blocks: list[tree.Block]) -> None:
        key = label_key(token.info)
        if self.defining[key] is token:
            self.written.append((key, blocks, len(blocks), len(blocks) + 1))
        blocks.append(tree.Paragraph(read_inlines(token.content, References())))

    def _note(self, token: Token, blocks: list[tree.Block]) -> None:
        label = "^" + token.meta["label"]
        outer, self.references = self.references, replace(self.references, notes={})
        # A definition inside a note is part of that note's text, used or not.
        written, self.written = self.written, []
        content = self._blocks(False)
        self.references, self.written = outer, written
        start = len(blocks)
        if content and isinstance(first := content[0], tree.Paragraph):
            blocks += [tree.Paragraph([tree.Run(f"[{label}]: "), *first.children], first.rtl), *content[1:]]
        else:
            blocks += [tree.Paragraph([tree.Run(f"[{label}]:")]), *content]
        key = label_key(label)
        if self.defining.get(key) is token:
            outer.notes[key] += content
            self.written.append((key, blocks, start, len(blocks)))


def _trimmed(children: list[tree.Inline]) -> list[tree.Inline]:
    """Without the spaces and line breaks that stood beside a display."""
    kept = [index for index, child in enumerate(children) if not _is_blank(child)]
    if not kept:
        return []
    children = children[kept[0] : kept[-1] + 1]
    if isinstance(children[0], tree.Run):
        children[0] = tree.Run(children[0].text.lstrip(" "))
    if isinstance(children[-1], tree.Run):
        children[-1] = tree.Run(children[-1].text.rstrip(" "))
    return children


def _is_blank(node: tree.Inline) -> bool:
    return isinstance(node, tree.Break) or (isinstance(node, tree.Run) and node.text.isspace())
