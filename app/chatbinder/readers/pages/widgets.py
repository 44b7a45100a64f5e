"""The source behind what a site draws: a formula's TeX, a block's code and language, a citation's address."""

import re
from typing import NamedTuple

from chatbinder.model import Source
from chatbinder.patterns import regex
from chatbinder.readers.pages.dom import Element
from chatbinder.readers.pages.from_mathml import tex_of
from chatbinder.readers.pages.selectors import Selector
from chatbinder.readers.shared.from_html import LANGUAGE_CLASS
from chatbinder.readers.shared.sources import web_source

CONTROL = Selector("button, [role=button], [role=tab], [role=toolbar]")
FORMULA = Selector("[data-math], [data-math-source], .katex-display, .katex, math, mjx-container")

_TEX_ATTRIBUTES = ("data-math", "data-math-source", "data-latex", "alttext")
_ANNOTATION = Selector("annotation[encoding*=tex], annotation[encoding*=TeX]")
_MATHML = Selector("math")
_DISPLAYED = Selector(
    ".katex-display, .math-block, math[display=block], [display=true], div[data-math-source]"
)
_TEX_COMMENT = regex(r"(?<!\\)%[^\n]*\n")

# From the surest holder of a block's code to the least sure.
_HOLDERS = tuple(map(Selector, (".view-lines", ".cm-content", "code", "[data-language]", "pre")))
_LINE = Selector("div, .line")
_LINE_NUMBER = Selector(".linenumber, .line-number, .lineno, .linenos")
_UNDRAWN = Selector(".cm-gap")
_LABEL = regex(r"[a-z][a-z0-9+#._-]{0,24}")
_NO_LANGUAGE = ("copy", "code", "text", "plaintext", "none", "undefined")
_ADDRESSED = Selector("[data-pplx-citation-url], a[href], [data-url]")


class Formula(NamedTuple):
    # On one line, so that it can stand in a list, quote or table. Empty where the page does not hold it.
    tex: str
    display: bool


class Code(NamedTuple):
    text: str
    language: str
    # An editor draws only the lines that are in view.
    is_partial: bool


def formula_of(element: Element) -> Formula:
    mathml = _MATHML.first(element)
    holders = [element, mathml] if mathml else [element]
    tex = next(filter(None, (holder.get(name) for holder in holders for name in _TEX_ATTRIBUTES)), "")
    if not tex and (annotation := _ANNOTATION.first(element)):
        tex = annotation.text()
    if not tex and mathml:
        # Qwen's sanitiser unwraps the annotation.
        tex = mathml.own_text() or tex_of(mathml)
    return Formula(" ".join(_TEX_COMMENT.sub(" ", tex).split()), _DISPLAYED.first(element) is not None)


def codes_of(block: Element, label: str = "") -> list[Code]:
    """A block's code, and any output below it. Its header's first word may name the language."""
    found = (list(holder.within(block)) for holder in _HOLDERS)
    holders = [block] if block.tag == "pre" and block.own_text() else next(filter(None, found), [])
    codes: list[Code] = []
    for holder in holders:
        language = _marked_language(holder, block) or ("" if codes else _header(block, holder) or label)
        language = language.strip().lower()
        is_named = _LABEL.fullmatch(language) and language not in _NO_LANGUAGE
        codes.append(_code(holder, language if is_named else ""))
    return codes


def _marked_language(holder: Element, block: Element) -> str:
    for element in (holder, *holder.ancestors()):
        named = LANGUAGE_CLASS.search(element.get("class"))
        language = named[1] if named else element.get("data-language") or element.get("data-mode-id")
        if language or element is block:
            return language
    return ""


def _header(block: Element, holder: Element) -> str:
    for node in block.walk(lambda element: not CONTROL(element) and element.tag != "svg"):
        if node is holder:
            break
        if isinstance(node, str) and node.strip():
            return node
    return ""


def _code(holder: Element, language: str) -> Code:
    children = holder.elements()
    if not children or holder.own_text() or not all(map(_LINE, children)):
        return Code(_code_text(holder), language, False)
    if ".view-lines" not in holder.keys:
        text = "\n".join(_code_text(line).removesuffix("\n") for line in children)
        return Code(text, language, any(map(_UNDRAWN, children)))
    # Monaco places its lines by their style, in any order, and draws spaces as no-break ones.
    children.sort(key=lambda line: _pixels(line, "top"))
    text = "\n".join(line.text() for line in children).replace("\xa0", " ")
    reach = (len(children) + 3) * _pixels(children[0], "height")
    return Code(text, language, 0 < reach < _pixels(holder, "height"))


def _code_text(holder: Element) -> str:
    return holder.text(lambda element: not (_LINE_NUMBER(element) or CONTROL(element)))


def _pixels(element: Element, name: str) -> int:
    found = re.search(rf"(?<![\w-]){name}:\s*(\d{{1,9}})", element.get("style"))
    return int(found[1]) if found else 0


def source_of(citation: Element) -> Source | None:
    """The link is inside the citation or around it. Its label is a site's name, or only a number."""
    link = _ADDRESSED.first(citation) or citation.parent or citation
    address = link.get("data-pplx-citation-url") or link.get("href") or link.get("data-url")
    label = first_words(citation)
    source = web_source(address, link.get("title") or (label if any(map(str.isalpha, label)) else ""))
    return source if source and source.url else None


def first_words(element: Element) -> str:
    return next((node.strip() for node in element.walk() if isinstance(node, str) and node.strip()), "")
