"""Turning the flat pieces of a line into nested inline nodes."""

from dataclasses import dataclass

from chatbinder.markup.markdown.emphasis import Mark
from chatbinder.markup.tree import Footnote, Inline, Link, Math, Run, Styled


@dataclass(slots=True)
class DisplayMath(Math):
    """Math that wants a line of its own. It gets one if it stands directly in a paragraph."""


@dataclass(slots=True)
class LinkEdge:
    """Opens a link to `url`, or with None closes it. With "" the label is kept without a link."""

    url: str | None


Piece = str | Mark | LinkEdge | Inline


class _Nester:
    """A style or a link inside the same adds no node, so the tree is at most six deep whatever the text."""

    def __init__(self) -> None:
        self.root: list[Inline] = []
        self.into = self.root
        self.text: list[str] = []
        # For each open pair, what it put in force ("" if nothing) and where nodes went before it.
        self.open_pairs: list[tuple[str, list[Inline]]] = []
        self.in_force: set[str] = set()
        self.after_link: list[Inline] = []

    def flush(self) -> None:
        if self.text:
            self.into.append(Run("".join(self.text)))
            self.text.clear()

    def open(self, kind: str, node: Styled | Link) -> None:
        if not kind or kind in self.in_force:
            self.open_pairs.append(("", self.into))
            return
        self.flush()
        self.open_pairs.append((kind, self.into))
        self.in_force.add(kind)
        self.into.append(node)
        self.into = node.children

    def close(self) -> None:
        kind, outer = self.open_pairs.pop()
        if not kind:
            return
        self.flush()
        if not self.into:
            outer.pop()
        self.into = outer
        self.in_force.remove(kind)
        if kind == "link":
            outer += self.after_link
            self.after_link.clear()

    def mark(self, mark: Mark) -> None:
        for _ in range(mark.closes):
            self.close()
        if mark.text:
            self.text.append(mark.text)
        for style in reversed(mark.opens):
            self.open(style, Styled(style, []))

    def node(self, node: Inline) -> None:
        self.flush()
        if isinstance(node, Footnote) and "link" in self.in_force:
            self.after_link.append(node)
        elif isinstance(node, DisplayMath) and self.in_force:
            self.into.append(Math(node.tex))
        else:
            self.into.append(node)


def nested(pieces: list[Piece]) -> list[Inline]:
    nester = _Nester()
    text = nester.text
    for piece in pieces:
        if isinstance(piece, str):
            if piece:
                text.append(piece)
        elif isinstance(piece, Mark):
            nester.mark(piece)
        elif not isinstance(piece, LinkEdge):
            nester.node(piece)
        elif piece.url is None:
            nester.close()
        else:
            nester.open("link" if piece.url else "", Link(piece.url, []))
    nester.flush()
    return nester.root
