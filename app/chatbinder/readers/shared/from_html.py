"""Answers that a platform stores as HTML, as Markdown again. Math is text in them, and is left alone."""

import re
from dataclasses import dataclass, field
from typing import NamedTuple

from chatbinder import limits
from chatbinder.markup.prose import fence_for, fenced, map_prose
from chatbinder.readers.shared.html_tokens import Tag, tokens

_WRAPS = {"strong": "**", "b": "**", "em": "*", "i": "*", "del": "~~", "s": "~~", "strike": "~~"}
_HEADINGS = {f"h{level}": "#" * level for level in range(1, 7)}
_CODE = ("pre", "code", "kbd", "samp")
_UNSEEN = ("script", "style")
_INLINE = {*_WRAPS, "a", "code", "kbd", "samp"}
_TABLE = ("table", "caption", "tr", "th", "td")
_BLOCKS = {*_HEADINGS, *_TABLE, "p", "div", "section", "pre", "blockquote", "ul", "ol", "li", "dt", "dd"}
# The elements whose end tag may be left out, and the tags that then end them.
_ENDED_BY = {"p": _BLOCKS, "li": {"li"}, "td": {"td", "th", "tr"}, "th": {"td", "th", "tr"}, "tr": {"tr"}}
_RULES = {"left": ":---", "center": ":---:", "right": "---:"}

_MATH = r"\$\$[^$]++\$\$|\$(?!\s)[^$\n]++(?<!\s)\$(?!\d)|\\\((?:(?!\\[()]).)*\\\)|\\\[(?:(?!\\[\[\]]).)*\\\]"
_INLINE_SYNTAX = (
    r"\\(?=[!-/:-@\[-`{-~]|$)|`|(?<! )\*|\*(?! )|(?<![^\W_])_|_(?![^\W_])|~(?=~)|<(?=[\w/!?])|&(?=#?\w+;)"
)
_LINE_SYNTAX = r"^(?:#(?=#*(?:\s|$))|>|[-+*](?=\s|$)|[-=](?=[-=]*$))"
_SYNTAX = re.compile(
    rf"(?P<kept>{_MATH}|https?://[^\s<>`*]++)|(?P<number>^\d{{1,9}}(?=[.)](?:\s|$)))"
    rf"|(?P<bracket>\[(?=\^|[^\[\]\n]*\][(:]))|{_INLINE_SYNTAX}|{_LINE_SYNTAX}",
    re.M | re.S,
)
_FORMULA = re.compile(_MATH, re.S)
_BLANKS = re.compile(r"[ \t\r\f]*+\n[ \t\r\f\n]*|[ \t\r\f]+")
_ADDRESS_SYNTAX = re.compile(r"[\s()<>\\]")
_WEB = ("http://", "https://")
_BREAK = "\x00"


class Picture(NamedTuple):
    """An image that is not on the web: `source` may name a file of the export."""

    source: str
    alt: str


class _Block(str):
    """Markdown that stands on lines of its own."""

    __slots__ = ()


@dataclass(slots=True)
class _Element:
    tag: Tag
    parts: list[str] = field(default_factory=list)
    # Text not yet escaped. A formula may span line breaks, so they gather here too.
    text: list[str] = field(default_factory=list)
    # A table's rows, or a row's cells, each with its alignment.
    rows: list[list[tuple[str, str]]] = field(default_factory=list)


def to_markdown(source: str) -> str:
    """Pictures that are not on the web leave their alt text."""
    pieces = (
        piece if isinstance(piece, str) else escaped_around_math(piece.alt) for piece in to_blocks(source)
    )
    return "\n\n".join(filter(None, pieces))


def to_blocks(source: str) -> list[str | Picture]:
    """Top-level blocks of Markdown, each followed by the pictures that were in it."""
    converter = _Converter()
    for token in tokens(source.replace(_BREAK, "").replace("\r\n", "\n").replace("\r", "\n")):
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
        elif token.name in ("sub", "sup"):
            top.text.append("_" if token.name == "sub" else "^")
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
        if source.startswith(_WEB):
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
                parent.rows.append([_cell(element)])
            elif name == "tr" and parent.tag.name == "table":
                parent.rows.append([cell for cells in element.rows for cell in cells])
            else:
                self._add(_inline(element) if name in _INLINE else _Block(_block(element)))
        return name


def _flush(element: _Element) -> None:
    if element.text:
        text = "".join(element.text).replace(_BREAK, "\n")
        element.parts.append(
            escaped_around_math(_BLANKS.sub(lambda blank: "\n" if "\n" in blank[0] else " ", text))
        )
        element.text.clear()


def escaped_around_math(text: str) -> str:
    return _SYNTAX.sub(_escape, text)


def _escape(found: re.Match[str]) -> str:
    if found["kept"]:
        return found[0]
    if found["number"]:
        return found[0] + "\\"
    # A backslash before a bracket would open a formula.
    return "&#91;" if found["bracket"] else "\\" + found[0]


def _blocks(parts: list[str]) -> list[str]:
    """The parts, with each run of inline ones made a paragraph."""
    blocks: list[str] = []
    run: list[str] = []
    for part in [*parts, _Block()]:
        if isinstance(part, _Block):
            blocks += filter(None, ["".join(run).strip(), part])
            run = []
        else:
            run.append(part)
    return blocks


def _code(element: _Element) -> str:
    code = "".join(element.text).replace(_BREAK, "\n")
    if element.tag.name == "pre":
        language = re.search(r"\blang(?:uage)?-([\w+#.-]+)", element.tag.get("class"))
        return _Block(fenced(code, language[1] if language else ""))
    code = code.replace("\n", " ")
    fence, pad = fence_for(code, 1), " " * ("`" in (code[:1], code[-1:]))
    return f"{fence}{pad}{code}{pad}{fence}" if code.strip() else code


def _inline(element: _Element) -> str:
    if any(isinstance(part, _Block) for part in element.parts):
        return _Block("\n\n".join(_blocks(element.parts)))
    text = "".join(element.parts)
    words, address = text.strip(), element.tag.get("href")
    if not words or (element.tag.name == "a" and not address):
        return text
    mark = _WRAPS.get(element.tag.name)
    return text.replace(
        words, f"{mark}{words}{mark}" if mark else f"[{_label(words)}]({_address(address)})", 1
    )


def _label(text: str) -> str:
    return text if text.count("[") == text.count("]") else text.replace("[", "&#91;").replace("]", "&#93;")


def _address(address: str) -> str:
    return _ADDRESS_SYNTAX.sub(lambda found: "".join(f"%{byte:02X}" for byte in found[0].encode()), address)


def _block(element: _Element) -> str:
    name, blocks = element.tag.name, _blocks(element.parts)
    if name in _HEADINGS:
        return f"{_HEADINGS[name]} {' '.join(blocks).replace(chr(10), ' ')}" if blocks else ""
    if name == "blockquote":
        return "\n".join(f"> {line}".rstrip() for line in "\n\n".join(blocks).split("\n"))
    if name in ("ul", "ol"):
        return _list(element.tag, blocks)
    if (
        name == "li"
        and len(blocks) == 2
        and not isinstance(blocks[0], _Block)
        and blocks[1].startswith(("- ", "1. "))
    ):
        return "\n".join(blocks)
    return "\n\n".join([*blocks, *_table(element.rows)] if name == "table" else blocks)


def _list(tag: Tag, items: list[str]) -> str:
    start = tag.get("start")
    lines = []
    for number, item in enumerate(items, int(start) if start.isdecimal() and len(start) < 9 else 1):
        marker = f"{number}. " if tag.name == "ol" else "- "
        lines.append(marker + re.sub(r"\n(?!\n)", "\n" + " " * len(marker), item))
    return ("\n\n" if any("\n\n" in item for item in items) else "\n").join(lines)


def _without_bars(formula: re.Match[str]) -> str:
    """A cell needs its bars escaped, but in TeX an escaped bar is a double one."""
    return formula[0].replace("\\|", "\\Vert{}").replace("|", "\\vert{}").replace("\n", " ")


def _cell(element: _Element) -> tuple[str, str]:
    text = map_prose("\n".join(_blocks(element.parts)), lambda prose: _FORMULA.sub(_without_bars, prose))
    text = text.replace("\n", "<br>").replace("|", "\\|")
    styled = re.search(r"text-align:\s*(\w+)", element.tag.get("style"))
    return text, styled[1] if styled else element.tag.get("align").lower()


def _table(rows: list[list[tuple[str, str]]]) -> list[str]:
    width = max(map(len, rows), default=0)
    if not width:
        return []
    # Markdown drops the cells that go beyond the header's.
    header = rows[0] + [("", "")] * (width - len(rows[0]))
    lines = [[text for text, _ in header], [_RULES.get(align, "---") for _, align in header]]
    lines += [[text for text, _ in row] for row in rows[1:] if row]
    return ["\n".join(f"| {' | '.join(cells)} |" for cells in lines)]
