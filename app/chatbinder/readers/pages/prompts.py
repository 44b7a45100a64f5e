"""A prompt's element as the text that was typed."""

from textwrap import dedent

from chatbinder.markup.prose import fenced
from chatbinder.model import Notice
from chatbinder.readers.pages.containers import Saved
from chatbinder.readers.pages.dom import BLOCKS, Element
from chatbinder.readers.pages.sites import Site
from chatbinder.readers.pages.walk import Walk
from chatbinder.readers.pages.widgets import Code, Formula
from chatbinder.readers.shared.from_html import list_number
from chatbinder.readers.shared.parts import text_parts


class Prompt(Walk):
    """Sites draw a prompt's code and lists, so their marks are typed again."""

    def __init__(self, site: Site, saved: Saved, notices: list[Notice]) -> None:
        super().__init__(site, saved, notices)
        # The line ends that the next words must follow.
        self._owed = ""
        self._numbers: list[int | None] = []

    def _text(self, text: str) -> None:
        if text.strip() or (self._written and not self._owed):
            self._write(text)

    def _write(self, text: str) -> None:
        if self._owed and self._written:
            self._written[-1] = self._written[-1].rstrip(" \n")
            self._written.append(self._owed)
        self._written.append(text)
        self._owed = ""

    def _takes_whole(self, element: Element, is_words: bool) -> bool:
        if not self._site.line(element):
            return super()._takes_whole(element, is_words)
        # Gemini pads each line with a space, and indents with no-break ones.
        self._write(element.text().strip("\n").removeprefix(" ").rstrip().replace("\xa0", " "))
        self._written.append("\n")
        return True

    def _formula(self, formula: Formula, element: Element) -> None:
        self._write(f"$${formula.tex}$$" if formula.display else f"${formula.tex}$")

    def _code(self, code: Code) -> None:
        self._owe("\n")
        self._write(fenced(code.text, code.language))
        self._owe("\n")

    def _owe(self, line_ends: str) -> None:
        self._owed = max(self._owed, line_ends)

    def _enter(self, element: Element) -> None:
        tag = element.tag
        if tag in BLOCKS and not (element.parent and element.parent.tag == "li" and tag == "p"):
            self._owe("\n\n" if tag == "p" else "\n")
        if tag in ("ul", "ol"):
            self._numbers.append(None if tag == "ul" else list_number(element.get("start"), 1))
        elif tag == "li" and self._numbers:
            number = self._numbers[-1]
            number = None if number is None else list_number(element.get("value"), number)
            self._write("  " * (len(self._numbers) - 1) + ("- " if number is None else f"{number}. "))
            self._numbers[-1] = None if number is None else number + 1
        elif tag in ("br", "code"):
            self._write("\n" if tag == "br" else "`")

    def _leave(self, element: Element) -> None:
        if element.tag in ("ul", "ol"):
            self._numbers.pop()
        if element.tag in BLOCKS or element.tag == "tr":
            self._owe("\n\n" if element.tag == "p" and not self._numbers else "\n")
        elif element.tag in ("code", "td", "th"):
            self._write("`" if element.tag == "code" else "\t")

    def _flush(self) -> None:
        self._parts += text_parts(dedent("".join(self._written)).strip("\n").rstrip())
        self._written, self._owed = [], ""
