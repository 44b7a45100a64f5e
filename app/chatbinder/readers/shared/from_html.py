"""Answers that a platform stores as HTML, as Markdown again. Math is text in them, and is left alone."""

import re
from dataclasses import dataclass, field
from typing import NamedTuple
from urllib.parse import quote

from chatbinder import limits
from chatbinder.markup.prose import fence_for, fenced
from chatbinder.patterns import regex
from chatbinder.readers.shared.html_escaping import escaped_around_math
from chatbinder.readers.shared.html_tables import Cell, cell, table
from chatbinder.readers.shared.html_tokens import Tag, tokens
from chatbinder.readers.shared.stretches import paragraphs, unix_lines

# Each style as the tag that the rendered formats honour, and Markdown's mark for that tag, if it has one.
_STYLES = {"strong": "b", "em": "i", "del": "s", "strike": "s"} | {
    tag: tag for tag in ("b", "i", "s", "sub", "sup")
}
_MARKS = {"b": "**", "i": "*", "s": "~~"}
# Beside another mark, or a letter of a script that has spaces, a mark may be read as plain text.
_BLUNTS_A_MARK = regex(r"[*~]|(?![\u2e80-\U0010ffff])\w")
_HEADINGS = {f"h{level}": "#" * level for level in range(1, 7)}
_CODE = ("pre", "code", "kbd", "samp")
_UNSEEN = ("script", "style")
_INLINE = {*_STYLES, "a", "code", "kbd", "samp"}
_TABLE = ("table", "caption", "tr", "th", "td")
_BLOCKS = {*_HEADINGS, *_TABLE, "p", "div", "section", "pre", "blockquote", "ul", "ol", "li", "dt", "dd"}
# The elements whose end tag may be left out, and the tags that then end them.
_ENDED_BY = {"p": _BLOCKS, "li": {"li"}, "td": {"td", "th", "tr"}, "th": {"td", "th", "tr"}, "tr": {"tr"}}

_BLANKS = regex(r"[ \t\r\f]*+\n[ \t\r\f\n]*|[ \t\r\f]+")
_ADDRESS_SYNTAX = regex(r"[\s()<>\\]")
LANGUAGE_CLASS = regex(r"\blang(?:uage)?-([\w+#.-]+)")
_BREAK = "\x00"


class Picture(NamedTuple):
    """An image that is not on the web: `source` may name a file of the export."""

    source: str
    alt: str


class _Block(str):
    """Markdown that stands on lines of its own."""

    __slots__ = ()


class _Item(_Block):
    """An item that gives its own number."""

    number: int


class _Marked(str):
    """Styled text in Markdown's marks. It is `tagged` instead where its neighbours would blunt them."""

    tagged: str


@dataclass(slots=True)
class _Element:
    tag: Tag
    parts: list[str] = field(default_factory=list)
    # Text not yet escaped. A formula may span line breaks, so they gather here too.
    text: list[str] = field(default_factory=list)
    # A table's rows, or a row's cells.
    rows: list[list[Cell]] = field(default_factory=list)


def to_markdown(source: str) -> str:
    """Pictures that are not on the web leave their alt text."""
    blocks = to_blocks(source)
    return paragraphs(block if isinstance(block, str) else escaped_around_math(block.alt) for block in blocks)


def to_blocks(source: str) -> list[str | Picture]:
    """Top-level blocks of Markdown, each followed by the pictures that were in it."""
    converter = _Converter()
    for token in tokens(unix_lines(source.replace(_BREAK, ""))):
        converter.feed(token)
    return converter.finish()


class _Converter:
    def __init__(self) -> None:
        self._open = [_Element(Tag("", False, "", 0, 0))]
        self._pictures: list[Picture] = []
        self._done: list[str | Picture] = []

    def feed(self, token: Tag | str) -> None:
        top = self._open[-1]
        if isinstance(token, str):
            top.text.append(token)
        elif token.name == "br":
            top.text.append("\n" if top.tag.name == "pre" else _BREAK)
        elif top.tag.name in _CODE + _UNSEEN and not (token.closes and token.name == top.tag.name):
            if token.name == "code" and not token.closes:
                top.tag = top.tag._replace(rest=token.rest)
        elif token.closes:
            if any(element.tag.name == token.name for element in self._open):
                while self._close() != token.name:
                    pass
        elif token.name == "img":
            self._image(token)
        elif token.name == "hr":
            self._add(_Block("---"))
        elif token.name in _INLINE or token.name in _BLOCKS or token.name in _UNSEEN:
            self._begin(token)

    def finish(self) -> list[str | Picture]:
        while len(self._open) > 1:
            self._close()
        self._add(_Block())
        return self._done

    def _begin(self, tag: Tag) -> None:
        while tag.name in _ENDED_BY.get(self._open[-1].tag.name, ()):
            self._close()
        if self._pictures and len(self._open) == 1 and tag.name in _BLOCKS:
            # A picture that stands between two blocks stays there.
            self._add(_Block())
        if len(self._open) < 2 * limits.MARKDOWN_DEPTH:
            self._open.append(_Element(tag))
        else:
            self._open[-1].text.append(" ")

    def _image(self, tag: Tag) -> None:
        source, alt = tag.get("src"), tag.get("alt")
        if source.startswith(("http://", "https://")):
            self._add(f"![{_label(escaped_around_math(alt))}]({_address(source)})")
        else:
            self._pictures.append(Picture(source, alt))

    def _add(self, markdown: str) -> None:
        top = self._open[-1]
        _flush(top)
        top.parts.append(markdown)
        if len(self._open) == 1 and isinstance(markdown, _Block):
            self._done += [*_blocks(top.parts), *self._pictures]
            top.parts, self._pictures = [], []

    def _close(self) -> str:
        element = self._open.pop()
        name, parent = element.tag.name, self._open[-1]
        if name in _CODE:
            self._add(_code(element))
        elif name not in _UNSEEN:
            _flush(element)
            if name in ("td", "th") and parent.tag.name == "tr":
                parent.rows.append([cell("\n".join(_blocks(element.parts)), element.tag)])
            elif name == "tr" and parent.tag.name == "table":
                parent.rows.append([each for cells in element.rows for each in cells])
            else:
                self._add(_inline(element) if name in _INLINE else _numbered(_block(element), element.tag))
        return name


def _flush(element: _Element) -> None:
    if element.text:
        text = "".join(element.text).replace(_BREAK, "\n")
        element.parts.append(
            escaped_around_math(_BLANKS.sub(lambda blank: "\n" if "\n" in blank[0] else " ", text))
        )
        element.text.clear()


def _blocks(parts: list[str]) -> list[str]:
    """The parts, with each run of inline ones made a paragraph."""
    blocks: list[str] = []
    run: list[str] = []
    for part in [*parts, _Block()]:
        if isinstance(part, _Block):
            blocks += filter(None, [_joined(run).strip(), part])
            run = []
        else:
            run.append(part)
    return blocks


def _joined(parts: list[str]) -> str:
    pieces = ["", *filter(None, parts), ""]
    for at, piece in enumerate(pieces):
        if isinstance(piece, _Marked):
            before = "" if piece[0].isspace() else pieces[at - 1][-1:]
            after = "" if piece[-1].isspace() else pieces[at + 1][:1]
            if _BLUNTS_A_MARK.search(before + after):
                pieces[at] = piece.tagged
    return "".join(pieces)


def _code(element: _Element) -> str:
    code = "".join(element.text).replace(_BREAK, "\n")
    if element.tag.name == "pre":
        language = LANGUAGE_CLASS.search(element.tag.get("class"))
        return _Block(fenced(code, language[1] if language else ""))
    code = code.replace("\n", " ")
    fence, pad = fence_for(code, 1), " " * ("`" in (code[:1], code[-1:]))
    return f"{fence}{pad}{code}{pad}{fence}" if code.strip() else code


def _inline(element: _Element) -> str:
    if any(isinstance(part, _Block) for part in element.parts):
        return _Block("\n\n".join(_blocks(element.parts)))
    text = _joined(element.parts)
    words, address = text.strip(), element.tag.get("href")
    if not words or (element.tag.name == "a" and not address):
        return text
    tag = _STYLES.get(element.tag.name)
    if not tag:
        return text.replace(words, f"[{_label(words)}]({_address(address)})", 1)
    tagged = text.replace(words, f"<{tag}>{words}</{tag}>", 1)
    if tag not in _MARKS:
        return tagged
    marked = _Marked(text.replace(words, f"{_MARKS[tag]}{words}{_MARKS[tag]}", 1))
    marked.tagged = tagged
    return marked


def _label(text: str) -> str:
    return text if text.count("[") == text.count("]") else text.replace("[", "&#91;").replace("]", "&#93;")


def _address(address: str) -> str:
    return _ADDRESS_SYNTAX.sub(lambda found: quote(found[0]), address)


def _block(element: _Element) -> str:
    name, blocks = element.tag.name, _blocks(element.parts)
    if name in _HEADINGS:
        return f"{_HEADINGS[name]} {' '.join(blocks).replace(chr(10), ' ')}" if blocks else ""
    if name == "blockquote":
        return "\n".join(f"> {line}".rstrip() for line in "\n\n".join(blocks).split("\n"))
    if name in ("ul", "ol"):
        return _list(element.tag, blocks)
    opens_with_words = name == "li" and len(blocks) == 2 and not isinstance(blocks[0], _Block)
    if opens_with_words and blocks[1].startswith(("- ", "1. ")):
        return "\n".join(blocks)
    return "\n\n".join([*blocks, *table(element.rows)] if name == "table" else blocks)


def list_number(attribute: str, default: int) -> int:
    return int(attribute) if attribute.isdecimal() and len(attribute) < 9 else default


def _numbered(text: str, tag: Tag) -> _Block:
    if tag.name != "li" or (number := list_number(tag.get("value"), -1)) < 0:
        return _Block(text)
    item = _Item(text)
    item.number = number
    return item


def _list(tag: Tag, items: list[str]) -> str:
    number = list_number(tag.get("start"), 1) - 1
    lines = []
    for item in items:
        number = item.number if isinstance(item, _Item) else number + 1
        marker = f"{number}. " if tag.name == "ol" else "- "
        lines.append(marker + re.sub(r"\n(?!\n)", "\n" + " " * len(marker), item))
    return ("\n\n" if any("\n\n" in item for item in items) else "\n").join(lines)
