"""The HTML that models use for what Markdown lacks, as Markdown. Tags that are merely mentioned stay."""

import re
from typing import Literal

from chatbinder.patterns import regex

Style = Literal["bold", "italic", "strike", "sub", "sup"]

TAGS: dict[str, Style] = {
    "b": "bold",
    "strong": "bold",
    "i": "italic",
    "em": "italic",
    "s": "strike",
    "del": "strike",
    "sub": "sub",
    "sup": "sup",
}
_LIST = regex(
    r"""`[^`]*+`  # code is passed over
    | <(?P<kind>[uo]l)> (?P<items>(?> \s*+<li> (?>(?!</?(?:li|[uo]l)>).)*+ </li> )++) \s*+</(?P=kind)>""",
    re.VERBOSE,
)
_ITEM = regex(r"<li>(.*?)</li>")
_SUMMARY = regex(r"<details(?: open)?>\s*+<summary>([^\n]*?)</summary>")


def with_lists_as_lines(cell: str) -> str:
    """A cell cannot hold a list, so each item becomes a line."""
    return _LIST.sub(_lines, cell) if "<li>" in cell else cell


def _lines(found: re.Match[str]) -> str:
    if not found["kind"]:
        return found[0]
    items = enumerate(_ITEM.findall(found["items"]), 1)
    lines = "<br>".join(f"{f'{n}.' if found['kind'] == 'ol' else '•'} {item.strip()}" for n, item in items)
    return "<br>" * (found.start() > 0) + lines + "<br>" * (found.end() < len(found.string))


class Folds:
    """Shows <details> unfolded, under its summary in bold. It takes a message's paragraphs in order."""

    def __init__(self) -> None:
        self._open = 0

    def unfolded(self, paragraph: str) -> str:
        if summary := _SUMMARY.match(paragraph):
            self._open += 1
            paragraph = f"<b>{summary[1]}</b>\n{paragraph[summary.end() :].lstrip()}".rstrip()
        if self._open and paragraph.endswith("</details>"):
            self._open -= 1
            paragraph = paragraph.removesuffix("</details>").rstrip()
        return paragraph
