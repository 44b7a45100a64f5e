"""A page as a tree of elements. Nothing here recurses, loads or runs anything."""

from collections import Counter
from collections.abc import Callable, Iterator
from html.parser import HTMLParser
from typing import Self

from chatbinder import limits
from chatbinder.readers.shared.refusal import NoChatError
from chatbinder.readers.shared.stretches import unix_lines

HEADINGS = frozenset({"h1", "h2", "h3", "h4", "h5", "h6"})
BLOCKS = HEADINGS | {
    *("p", "div", "pre", "blockquote", "ul", "ol", "li", "dl", "dt", "dd", "table", "hr", "form", "address"),
    *("main", "article", "section", "header", "footer", "nav", "aside", "figure", "figcaption", "details"),
    "summary",
}
_VOID = {"area", "base", "br", "col", "embed", "hr", "img", "input", "link", "meta", "source", "track", "wbr"}
_ROW_ENDS = {"tr", "tbody", "tfoot"}
# SingleFile leaves out every end tag that it may. These are the start tags that stand in for them.
_ENDED_BY = {
    "p": BLOCKS | _ROW_ENDS | {"td", "th"},
    "li": {"li"},
    "dt": {"dt", "dd"},
    "dd": {"dt", "dd"},
    "td": _ROW_ENDS | {"td", "th"},
    "th": _ROW_ENDS | {"td", "th"},
    "tr": _ROW_ENDS,
    "thead": {"tbody", "tfoot"},
    "option": {"option"},
}


class Element:
    __slots__ = ("attributes", "before", "children", "keys", "parent", "tag")

    def __init__(self, tag: str, attributes: dict[str, str], keys: frozenset[str]) -> None:
        self.tag, self.attributes = tag, attributes
        # Its tag, each ".class" and each "[attribute": all that most selectors need.
        self.keys = keys
        self.children: list[Element | str] = []
        self.parent: Element | None = None
        # The element before it among its siblings.
        self.before: Element | None = None

    def get(self, attribute: str) -> str:
        return self.attributes.get(attribute, "")

    def walk(self, enters: Callable[["Element"], bool] = lambda _: True) -> Iterator["Element | str"]:
        """Itself and all that it holds, in order, but for the content of what `enters` refuses."""
        stack: list[Element | str] = [self]
        while stack:
            yield (node := stack.pop())
            if isinstance(node, Element) and enters(node):
                stack += reversed(node.children)

    def text(self, enters: Callable[["Element"], bool] = lambda _: True) -> str:
        return "".join(
            node if isinstance(node, str) else "\n" * (node.tag == "br") for node in self.walk(enters)
        )

    def elements(self) -> list["Element"]:
        """Its children, less the text."""
        return [child for child in self.children if isinstance(child, Element)]

    def own_text(self) -> str:
        return "".join(child for child in self.children if isinstance(child, str)).strip()

    def ancestors(self) -> Iterator["Element"]:
        element = self.parent
        while element:
            yield element
            element = element.parent


class Document(HTMLParser):
    """Scripts are kept apart and styles are dropped, so that neither can be taken for text."""

    def __init__(self, source: str) -> None:
        super().__init__()
        self.root = Element("", {}, frozenset())
        self.elements: list[Element] = []
        self.scripts: list[str] = []
        self._open = [self.root]
        self._open_tags: Counter[str] = Counter()
        self._closed: Element | None = None
        self._keys: dict[tuple[str, ...], frozenset[str]] = {}
        # close() takes quadratic time on unfinished tags in older Pythons. A last tag flushes the text too.
        self.feed(unix_lines(source) + "</end>")
        self.is_cut_short = self._open_tags["div"] > 0

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        """Frees the tree now. It is full of cycles, and the collector is told to run rarely."""
        for element in self.elements:
            element.children.clear()
            element.parent = element.before = None

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        while tag in _ENDED_BY.get(self._open[-1].tag, ()):
            self._close()
        if tag == "a":
            self.handle_endtag(tag)
        attributes = {name: value or "" for name, value in attrs}
        shape = (tag, attributes.get("class", ""), *attributes)
        if shape not in self._keys:
            classes = ("." + name for name in shape[1].split())
            self._keys[shape] = frozenset([tag, *classes, *("[" + name for name in attributes)])
        element = Element(tag, attributes, self._keys[shape])
        element.parent = self._open[-1]
        if self._closed and self._closed.parent is element.parent:
            element.before = self._closed
        element.parent.children.append(element)
        self.elements.append(element)
        self._open.append(element)
        self._open_tags[tag] += 1
        if tag in _VOID:
            self._close()
        if len(self._open) > limits.PAGE_DEPTH:
            raise NoChatError("page_too_deep", limits.PAGE_DEPTH)
        if len(self.elements) > limits.PAGE_ELEMENTS:
            raise NoChatError("page_too_complex", limits.PAGE_ELEMENTS)

    def handle_endtag(self, tag: str) -> None:
        while self._open_tags[tag] and self._close() != tag:
            pass

    def handle_data(self, data: str) -> None:
        if self._open[-1].tag == "script":
            self.scripts.append(data)
        elif self._open[-1].tag != "style":
            self._open[-1].children.append(data)

    def parse_marked_section(self, i: int, report: bool = True) -> int:
        # To a browser "<![…>" is a comment. Older Pythons raise an error.
        return self.rawdata.find(">", i) + 1 or -1

    def _close(self) -> str:
        self._closed = self._open.pop()
        self._open_tags[self._closed.tag] -= 1
        return self._closed.tag
