"""An answer's element as Markdown and other parts."""

import html
import re
from collections.abc import Sequence

from chatbinder.model import Notice, Source, Text, Thinking
from chatbinder.patterns import regex
from chatbinder.readers.pages.containers import Saved
from chatbinder.readers.pages.dom import BLOCKS, HEADINGS, Element
from chatbinder.readers.pages.sites import Site
from chatbinder.readers.pages.walk import Walk
from chatbinder.readers.pages.widgets import Code, Formula, source_of
from chatbinder.readers.shared.addresses import is_public, without_tracker
from chatbinder.readers.shared.citations import Piece, stitch
from chatbinder.readers.shared.from_html import to_markdown
from chatbinder.readers.shared.html_tables import without_bars
from chatbinder.readers.texts.debris import without_debris

# What Markdown can say. Any other element is dropped for its content.
_KEPT = HEADINGS | {
    *("p", "blockquote", "ul", "ol", "li", "dt", "dd", "table", "caption", "tr", "th", "td", "br", "hr"),
    *("strong", "b", "em", "i", "del", "s", "strike", "code", "kbd", "samp", "sub", "sup"),
}
_KEPT_ATTRIBUTES = ("start", "value", "align", "colspan", "rowspan")
_ALIGNMENT = regex(r"text-align:\s*(center|right)")
# Noncharacters, which hold the place of what must not be escaped.
_OPEN, _CLOSE = "\ufdd0", "\ufdd1"
_HELD = regex(rf"{_OPEN}(\d+){_CLOSE}")


class Answer(Walk):
    """Writes plain HTML, with marks in the place of formulas, citations and pictures, and converts that."""

    def __init__(self, site: Site, saved: Saved, notices: list[Notice]) -> None:
        super().__init__(site, saved, notices)
        self._held: list[Piece] = []
        # Sources whose citation has no place in the text.
        self.sources: list[Source] = []
        self._is_thought = False

    def _takes_whole(self, element: Element, is_words: bool) -> bool:
        if self._is_thought or not self._site.thinking(element):
            return super()._takes_whole(element, is_words)
        inner = Answer(self._site, self._saved, self._notices)
        inner._is_thought = True
        if text := "\n\n".join(part.text for part in inner.read(element) if isinstance(part, Text)):
            self._add(Thinking(text))
        return True

    def _text(self, text: str) -> None:
        self._written.append(html.escape(text.replace(_OPEN, ""), quote=False))

    def _piece(self, piece: Piece) -> None:
        self._written.append(f"{_OPEN}{len(self._held)}{_CLOSE}")
        self._held.append(piece)

    def _citation(self, element: Element) -> None:
        if source := source_of(element):
            self._piece(source)
        else:
            self._notices.append(Notice("citations_lost"))

    def _formula(self, formula: Formula, element: Element) -> None:
        tex = formula.tex + " " * formula.tex.endswith("\\")
        if "|" in tex and any(each.tag == "table" for each in element.ancestors()):
            tex = without_bars(tex)
        self._written.append("<div></div>" * formula.display)
        self._piece(f"\\[ {tex} \\]" if formula.display else f"\\({tex}\\)")
        self._written.append("<div></div>" * formula.display)

    def _code(self, code: Code) -> None:
        self._written.append(f'<pre><code class="language-{code.language}">')
        self._text(code.text)
        self._written.append("</code></pre>")

    def _tag(self, element: Element) -> str:
        return "code" if self._site.inline_code(element) else element.tag

    def _enter(self, element: Element) -> None:
        tag = self._tag(element)
        if tag in _KEPT:
            kept = {name: element.get(name) for name in _KEPT_ATTRIBUTES if name in element.attributes}
            if tag in ("th", "td") and (aligned := _ALIGNMENT.search(element.get("style"))):
                kept["align"] = aligned[1]
            attributes = "".join(f' {name}="{html.escape(value)}"' for name, value in kept.items())
            self._written.append(f"<{tag}{attributes}>")
        elif tag == "a" and (address := self._address(element)):
            self._written.append(f'<a href="{html.escape(address)}">')
        elif tag == "input" and element.get("type") == "checkbox":
            self._piece("[x]" if "checked" in element.attributes else "[ ]")
        elif tag in BLOCKS:
            # Only its edges count, and sites nest these deeper than Markdown may be.
            self._written.append("<div></div>")

    def _leave(self, element: Element) -> None:
        tag = self._tag(element)
        if (tag in _KEPT and tag not in ("br", "hr")) or (tag == "a" and self._address(element)):
            self._written.append(f"</{tag}>")
        elif tag in BLOCKS:
            self._written.append("<div></div>")

    def _address(self, link: Element) -> str:
        address = link.get("href")
        if any(map(self._site.citation, link.elements())) or not link.text().strip():
            return ""
        return without_tracker(address) if is_public(address) or address.startswith("mailto:") else ""

    def _flush(self) -> None:
        markdown = without_debris(to_markdown("".join(self._written)))
        self._written = []
        self._parts += stitch(markdown, _HELD.finditer(markdown), self._resolve, self.sources)

    def _resolve(self, mark: re.Match[str]) -> Sequence[Piece]:
        return self._held[int(mark[1]) : int(mark[1]) + 1]
