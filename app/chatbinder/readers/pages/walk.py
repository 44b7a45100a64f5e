"""A walk through one message's element, which tells its words, widgets and files from its toolbars."""

import re
from abc import ABC, abstractmethod

from chatbinder.model import Attachment, Gap, Image, Notice, Part
from chatbinder.patterns import regex
from chatbinder.readers.pages.containers import Saved
from chatbinder.readers.pages.dom import Element
from chatbinder.readers.pages.selectors import Selector
from chatbinder.readers.pages.sites import Site
from chatbinder.readers.pages.widgets import (
    CONTROL,
    FORMULA,
    Code,
    Formula,
    codes_of,
    first_words,
    formula_of,
)

_UNSEEN = Selector(
    """title, noscript, template, svg, select, textarea, nav, dialog, [hidden], [role=tooltip], [role=menu],
    [role=dialog], .sr-only, .cdk-visually-hidden, .visually-hidden, .sf-hidden"""
)
_NOT_DISPLAYED = regex(r"(?<![\w-])display:\s*none")
_LIVE = ("iframe", "canvas", "video", "audio", "object", "embed")
_ICON = regex(r"favicon|/avatar|gravatar| icon-", re.I)
_ICON_PIXELS = 32
_LONGEST_NAME = 120


def is_unseen(element: Element) -> bool:
    return _UNSEEN(element) or (
        "[style" in element.keys and bool(_NOT_DISPLAYED.search(element.get("style")))
    )


class Walk(ABC):
    """Visits what a reader of the page would see. Subclasses say how it is written down."""

    def __init__(self, site: Site, saved: Saved, notices: list[Notice]) -> None:
        self._site, self._saved, self._notices = site, saved, notices
        self._parts: list[Part] = []
        self._written: list[str] = []
        self._pictures: set[str] = set()
        self._label = ""

    def read(self, root: Element) -> list[Part]:
        # Where the site marks a message's words, the text around them is its toolbar.
        stack: list[tuple[Element | str, bool | None]] = [(root, self._site.words.first(root) is None)]
        while stack:
            node, is_words = stack.pop()
            if isinstance(node, str):
                if is_words:
                    self._text(node)
            elif is_words is None:
                self._leave(node)
            else:
                is_words = self._site.words(node) or (is_words and not CONTROL(node))
                if self._takes_whole(node, is_words):
                    continue
                if is_words:
                    self._enter(node)
                    stack.append((node, None))
                stack += [(child, is_words) for child in reversed(node.children)]
        self._flush()
        return self._parts

    def _takes_whole(self, element: Element, is_words: bool) -> bool:
        site = self._site
        if site.code_label(element) or (site.skip(element) and site.code_label.first(element)):
            self._label = first_words(site.code_label.first(element) or element)
        elif site.skip(element) or is_unseen(element):
            pass
        elif site.citation(element):
            self._citation(element)
        elif element.tag == "img":
            if is_words or site.picture(element):
                self._image(element)
        elif site.file(element) and not site.picture.first(element):
            self._add(Attachment(_file_name(element)))
        elif element.tag in _LIVE:
            self._piece(Gap(Notice("unsupported_content", element.tag)))
        elif is_words and FORMULA(element):
            self._math(element)
        elif element.tag == "pre" or site.code(element):
            self._block_of_code(element)
        elif is_words and element.tag == "span" and element.children == ["\xa0"]:
            # How a browser copies a space beside an element.
            self._text(" ")
        else:
            return False
        return True

    def _image(self, image: Element) -> None:
        source = self._saved.source_of(image.get("src"), image.get("style"))
        sizes = [int(size) for name in ("width", "height") if (size := image.get(name)[:9]).isdecimal()]
        is_icon = min(sizes, default=_ICON_PIXELS + 1) <= _ICON_PIXELS or _ICON.search(
            f"{source[:300].partition(',')[0]} {image.get('class')}"
        )
        # A generated picture is drawn several times, for its blurred backdrop.
        if source and not is_icon and source not in self._pictures:
            self._pictures.add(source)
            picture = self._saved.picture(source, image.get("alt"))
            if isinstance(picture, Image):
                self._piece(picture)
            else:
                self._add(picture)

    def _math(self, element: Element) -> None:
        formula = formula_of(element)
        if formula.tex:
            self._formula(formula, element)
        else:
            self._notices.append(Notice("formula_lost"))
            self._text(element.text().replace("\u200b", ""))

    def _block_of_code(self, element: Element) -> None:
        codes = codes_of(element, self._label)
        self._label = ""
        if not codes:
            self._piece(Gap(Notice("unsupported_content", first_words(element)[:_LONGEST_NAME])))
        for code in codes:
            self._code(code)
            if code.is_partial:
                self._piece(Gap(Notice("partial_code")))

    def _add(self, part: Part) -> None:
        self._flush()
        self._parts.append(part)

    def _piece(self, piece: Image | Gap) -> None:
        self._add(piece)

    def _citation(self, element: Element) -> None:
        self._text(element.text())

    @abstractmethod
    def _text(self, text: str) -> None: ...

    @abstractmethod
    def _formula(self, formula: Formula, element: Element) -> None: ...

    @abstractmethod
    def _code(self, code: Code) -> None: ...

    @abstractmethod
    def _enter(self, element: Element) -> None: ...

    @abstractmethod
    def _leave(self, element: Element) -> None: ...

    @abstractmethod
    def _flush(self) -> None: ...


def _file_name(card: Element) -> str:
    labels = (node.get("aria-label") for node in card.walk() if isinstance(node, Element))
    return next((label for label in labels if "." in label.rstrip(".")), first_words(card))[:_LONGEST_NAME]
