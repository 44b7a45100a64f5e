"""The main text of a page on which no messages could be told apart."""

import re
from collections import Counter

from chatbinder.patterns import regex
from chatbinder.readers.pages.dom import Document, Element
from chatbinder.readers.pages.selectors import Selector
from chatbinder.readers.pages.walk import is_unseen
from chatbinder.readers.pages.widgets import CONTROL

_MAIN = Selector("main, [role=main]")
_AROUND = Selector("nav, aside, [role=navigation], [role=complementary], [role=banner], [role=contentinfo]")
_MAY_BE_AROUND = Selector("header, footer, form")
_NAMED_AS_AROUND = regex(r"side-?(?:bar|nav)|navbar|menu|history|account|profile|avatar|cookie", re.I)
_RENDERED = Selector(".markdown, .prose, [class*=markdown-body]")
_BLANKS = regex(r"[ \t\n]+")


def has_surroundings(document: Document) -> bool:
    """Whether a paste holds a whole page, as after Select All."""
    return bool((_MAIN | _AROUND).among(document.elements))


def main_text(document: Document, only_rendered: bool = False) -> Element:
    """Changes the tree. A chat site's page has a greeting even with no chat: ask it for `only_rendered`."""
    weights = _weights(document)
    root = max(_MAIN.among(document.elements), key=weights.__getitem__, default=document.root)
    root = root if weights[root] else document.root

    def is_around(element: Element) -> bool:
        names = " ".join(element.get(name) for name in ("class", "id", "data-testid"))
        if not (_MAY_BE_AROUND(element) or _NAMED_AS_AROUND.search(names)):
            return _AROUND(element)
        # A wrapper of the whole page may be named for the sidebar in it, and an article has its own header.
        is_in_article = element.tag == "header" and element.parent and element.parent.tag == "article"
        return _AROUND(element) or (2 * weights[element] <= weights[root] and not is_in_article)

    for node in root.walk(lambda element: element.tag != "pre"):
        if isinstance(node, Element) and node.tag != "pre":
            # Line ends in the source of an ordinary page mean nothing.
            keeps_lines = "pre-wrap" in node.get("class") + node.get("style") or node.tag == "annotation"
            node.children = [
                child if isinstance(child, Element) or keeps_lines else _BLANKS.sub(" ", child)
                for child in node.children
                if isinstance(child, str) or not is_around(child)
            ]
    if only_rendered:
        root.children = list(_RENDERED.within(root)) if not _RENDERED(root) else root.children
    return root


def _weights(document: Document) -> Counter[Element]:
    """The length of each element's text outside links and controls."""
    weights: Counter[Element] = Counter()
    for element in reversed(document.elements):
        if element.tag == "a" or CONTROL(element) or is_unseen(element):
            weights[element] = 0
        elif element.parent:
            weights[element] += sum(
                len(child.strip()) for child in element.children if isinstance(child, str)
            )
            weights[element.parent] += weights[element]
    return weights
