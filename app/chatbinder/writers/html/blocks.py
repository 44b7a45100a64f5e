"""The tree as HTML, with classes and no style attributes, so that a strict policy allows it."""

from base64 import b64encode
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from html import escape

from chatbinder.markup import tree
from chatbinder.markup.highlight import Token, highlight
from chatbinder.markup.math import read_or_warn, to_mathml
from chatbinder.model import Notice
from chatbinder.writers.shared.design import TASK_MARKS

_TAGS = {"bold": "strong", "italic": "em", "strike": "s", "sub": "sub", "sup": "sup"}
# A word of a cell that is longer may break anywhere; a shorter one widens its column.
_LONG_WORD = 24
# Classes for ever smaller type, and the least width in characters from which each applies.
_WIDE_TABLES = {"wide": 80, "wider": 100, "widest": 125}
# A formula whose source is longer may be wider than a phone.
_LONG_FORMULA = 40


# Gives the address of a picture, fit to stand in an attribute.
PictureSource = Callable[[tree.Picture], str]


def _embedded(picture: tree.Picture) -> str:
    return f"data:{picture.media_type};base64,{b64encode(picture.data).decode()}"


def render_blocks(
    blocks: Iterable[tree.Block],
    notices: list[Notice],
    *,
    prefix: str = "",
    rank: int = 3,
    fold: bool = False,
    tex: bool = False,
    picture: PictureSource | None = None,
    names: Mapping[int, str] | None = None,
    rtl: bool = False,
) -> str:
    """The content of one turn, followed by its footnotes. It is also well-formed XML.

    `prefix` starts every id, and must differ between the turns of a page. `rank` is the level of the highest
    heading. With `fold`, reasoning, tool details and instructions start closed. With a section's `names`, the
    element of each block that can be left out has its name in `data-paragraph`. With `tex`, each formula
    is in a span that holds its source. `rtl` is the direction of the page around it, which labels follow.
    """
    renderer = _Renderer(notices, escape(prefix), rank, fold, tex, picture or _embedded, names or {})
    return renderer.blocks(blocks, rtl) + renderer.footnotes(rtl)


def direction_attribute(rtl: bool, within_rtl: bool) -> str:
    return "" if rtl == within_rtl else ' dir="rtl"' if rtl else ' dir="ltr"'


@dataclass(slots=True)
class _Renderer:
    notices: list[Notice]
    prefix: str
    rank: int
    fold: bool
    tex: bool
    picture: PictureSource
    names: Mapping[int, str]
    # By the identity of a note's blocks: its number, and the blocks.
    notes: dict[int, tuple[int, list[tree.Block]]] = field(default_factory=dict)
    outline: list[int] = field(default_factory=list)

    def blocks(self, blocks: Iterable[tree.Block], rtl: bool) -> str:
        draw = self._named if self.names else self._block
        return "".join([draw(block, rtl) for block in blocks])

    def _named(self, block: tree.Block, rtl: bool) -> str:
        html = self._block(block, rtl)
        if not (html and (name := self.names.get(id(block)))):
            return html
        at = len(html) - len(html[1:].lstrip("abcdefghijklmnopqrstuvwxyz123456"))
        return f'{html[:at]} data-paragraph="{escape(name)}"{html[at:]}'

    def _block(self, block: tree.Block, rtl: bool) -> str:
        match block:
            case tree.Paragraph():
                return f"<p{direction_attribute(block.rtl, rtl)}>{self._inlines(block.children)}</p>\n"
            case tree.List():
                return self._list(block, rtl)
            case tree.Heading():
                return self._heading(block, rtl)
            case tree.CodeBlock():
                return _code(block)
            case tree.MathBlock():
                # What may scroll must be within the keyboard's reach.
                reach = ' tabindex="0"' if len(block.tex) > _LONG_FORMULA else ""
                return f'<div class="formula" dir="ltr"{reach}>{self._math(block.tex, True)}</div>\n'
            case tree.Quote():
                content = self.blocks(block.children, block.rtl)
                kind = f' class="callout callout-{block.callout}"' if block.callout else ""
                return f"<blockquote{kind}{direction_attribute(block.rtl, rtl)}>{content}</blockquote>\n"
            case tree.Table():
                return self._table(block, rtl)
            case tree.Rule():
                return "<hr/>\n"
            case tree.Picture():
                source = self.picture(block)
                size = f'width="{block.width}" height="{block.height}"'
                return f'<figure><img alt="{escape(block.alt)}" {size} src="{source}"/></figure>\n'
            case tree.Panel():
                state = "" if self.fold and block.kind != "artifact" else ' open=""'
                title = f'<summary dir="auto">{escape(block.title, False)}</summary>'
                content = self.blocks(block.children, rtl)
                return f'<details class="{block.kind}"{state}>{title}{content}</details>\n'
            case tree.Note():
                entries = self._list(block.entries, rtl) if block.entries else ""
                return f'<div class="note"><p>{self._inlines(block.children)}</p>{entries}</div>\n'

    def _heading(self, heading: tree.Heading, rtl: bool) -> str:
        """The class gives the size that was asked for; the element skips no level, for screen readers."""
        self.outline = [level for level in self.outline if level < heading.level] + [heading.level]
        tag = f"h{min(6, self.rank + len(self.outline) - 1)}"
        content = self._inlines(heading.children)
        if not content:
            return ""
        name = f' id="{heading.anchor}"' if heading.anchor else ""
        direction = direction_attribute(heading.rtl, rtl)
        return f'<{tag}{name} class="level{heading.level}"{direction}>{content}</{tag}>\n'

    def _list(self, node: tree.List, rtl: bool) -> str:
        tag = "ul" if node.start is None else "ol"
        attributes = direction_attribute(node.rtl, rtl) + (' class="tight"' if node.tight else "")
        if node.start not in (None, 1):
            attributes += f' start="{node.start}"'
        items = []
        for item in node.items:
            content = self.blocks(item.children, node.rtl)
            value = "" if item.jump is None else f' value="{item.jump}"'
            if item.checked is None:
                items.append(f"<li{value}>{content}</li>")
            else:
                box = TASK_MARKS[item.checked]
                items.append(f'<li class="task"{value}><span class="box">{box}</span>{content}</li>')
        return f"<{tag}{attributes}>{''.join(items)}</{tag}>\n"

    def _table(self, table: tree.Table, rtl: bool) -> str:
        def row(cells: list[list[tree.Inline]], is_header: bool) -> str:
            pieces = []
            for cell, align in zip(cells, table.aligns, strict=True):
                tag = "th" if is_header and cell else "td"
                # In a table that reads right to left, ":--" means the side where lines start.
                classes: list[str] = [align] if align in ("center", "right") else []
                if _longest_word(cell) > _LONG_WORD:
                    classes.append("long")
                attributes = f' class="{" ".join(classes)}"' if classes else ""
                pieces.append(f"<{tag}{attributes}>{self._inlines(cell)}</{tag}>")
            return f"<tr>{''.join(pieces)}</tr>\n"

        width = _least_width(table)
        wide = "".join(f" {name}" for name, least in _WIDE_TABLES.items() if width >= least)
        head = row(table.header, True)
        body = "".join([row(cells, False) for cells in table.rows])
        return (
            f'<div class="table{wide}" tabindex="0"{direction_attribute(table.rtl, rtl)}>'
            f"<table><thead>{head}</thead><tbody>{body}</tbody></table></div>\n"
        )

    def _inlines(self, inlines: list[tree.Inline]) -> str:
        pieces = []
        for node in inlines:
            match node:
                case tree.Run():
                    pieces.append(escape(node.text, False))
                case tree.Styled():
                    tag = _TAGS[node.style]
                    pieces.append(f"<{tag}>{self._inlines(node.children)}</{tag}>")
                case tree.Code():
                    pieces.append(f"<code>{escape(node.text, False)}</code>")
                case tree.Break():
                    pieces.append("<br/>")
                case tree.Link():
                    pieces.append(link(node.url, self._inlines(node.children)))
                case tree.Math():
                    pieces.append(self._math(node.tex, False))
                case tree.Footnote():
                    pieces.append(self._reference(node))
        return "".join(pieces)

    def _math(self, tex: str, display: bool) -> str:
        if (formula := read_or_warn(tex, display, self.notices)) is not None:
            mathml = to_mathml(formula, breakable=len(tex) > _LONG_FORMULA)
            return f'<span data-tex="{escape(tex)}">{mathml}</span>' if self.tex else mathml
        return f"<code>{escape(tex, False)}</code>"

    def _reference(self, footnote: tree.Footnote) -> str:
        is_first = id(footnote.children) not in self.notes
        number, _ = self.notes.setdefault(id(footnote.children), (len(self.notes) + 1, footnote.children))
        name = f' id="{self.prefix}ref{number}"' if is_first else ""
        return f'<sup><a{name} href="#{self.prefix}note{number}" role="doc-noteref">{number}</a></sup>'

    def footnotes(self, rtl: bool) -> str:
        items = "".join(
            f'<li id="{self.prefix}note{number}">{self.blocks(blocks, rtl)}'
            f'<a class="back" href="#{self.prefix}ref{number}" role="doc-backlink">↑{number}</a></li>'
            for number, blocks in self.notes.values()
        )
        return f'<ol class="footnotes">{items}</ol>\n' if items else ""


def _longest_word(cell: list[tree.Inline]) -> int:
    return max(map(len, tree.plain_text(cell).split()), default=0)


def _least_width(table: tree.Table) -> int:
    """About how many characters wide the table is when it breaks at every space."""
    columns = zip(table.header, *table.rows, strict=True)
    return sum(2 + min(_LONG_WORD, max(map(_longest_word, column))) for column in columns)


def link(url: str, label: str) -> str:
    """`label` is HTML."""
    return f'<a href="{escape(url)}" target="_blank" rel="noopener noreferrer">{label}</a>'


def _code(block: tree.CodeBlock) -> str:
    lines = ["".join(map(_token, line)) for line in highlight(block.text, block.language)]
    language = f' data-language="{escape(block.language)}"' if block.language else ""
    code = "\n".join(lines)
    return f'<pre dir="ltr"{language}><code>{code}</code></pre>\n'


def _token(token: Token) -> str:
    text = escape(token.text, False)
    return f'<span class="{token.role}">{text}</span>' if token.role else text
