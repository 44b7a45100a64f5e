"""A prompt as the person typed it. Only their code spans and fences are markup."""

from textwrap import dedent

from chatbinder.markup.addresses import BARE_START, bare_address, linkable, may_hold_address
from chatbinder.markup.characters import clean
from chatbinder.markup.direction import has_rtl, reads_rtl
from chatbinder.markup.fences import TYPED, fences
from chatbinder.markup.prose import inline_code_spans
from chatbinder.markup.tree import Block, Break, Code, CodeBlock, Inline, Link, Paragraph, Run
from chatbinder.patterns import regex

_LANGUAGE = regex(r"[A-Za-z0-9+#.-]{0,20}")
_BARE_START = regex(BARE_START)
_BLANK_LINE = regex(r"\n[ \t]*\n")


def parse_prompt(text: str) -> list[Block]:
    text = clean(text)
    blocks: list[Block] = []
    at = 0
    for fence in fences(text, TYPED):
        blocks += typed_paragraphs(text[at : fence.start + len(fence.lead)])
        code = text[fence.start : fence.end].partition("\n")[2].rstrip(" \t").rstrip(fence.marks[0])
        code = code.rstrip(" \t").removesuffix("\n")
        code = dedent(code) if fence.lead.isspace() else code
        info = fence.info.strip()
        blocks.append(CodeBlock(code, info) if _LANGUAGE.fullmatch(info) else CodeBlock(f"{info}\n{code}"))
        at = fence.end
    return blocks + typed_paragraphs(text[at:])


def typed_paragraphs(text: str) -> list[Block]:
    """One blank line parts paragraphs; any more are line breaks."""
    first_line = text.rfind("\n", 0, len(text) - len(text.lstrip())) + 1
    blocks: list[Block] = []
    waiting: list[Inline] = []
    for stretch in _BLANK_LINE.split(text[first_line:].rstrip()):
        if not stretch.strip():
            waiting += [Break(), Break()]
            continue
        children = waiting + _inlines(stretch)
        blocks.append(Paragraph(children, has_rtl(stretch) and reads_rtl(children)))
        waiting = []
    return blocks


def _inlines(text: str) -> list[Inline]:
    children: list[Inline] = []
    at = 0
    for start, end in inline_code_spans(text, 0, len(text)):
        code = text[start:end].strip("`")
        if code.strip():
            _add_lines(text[at:start], children, is_code=False)
            _add_lines(code, children, is_code=True)
            at = end
    _add_lines(text[at:], children, is_code=False)
    return children


def _add_lines(text: str, children: list[Inline], is_code: bool) -> None:
    for index, line in enumerate(text.split("\n")):
        if index:
            children.append(Break())
        at = 0
        while not is_code and (at or may_hold_address(line)) and (found := _BARE_START.search(line, at)):
            address = bare_address(line, found.start())
            children += [Run(line[at : found.start()])] if found.start() > at else []
            children.append(Link(url, [Run(address)]) if (url := linkable(address)) else Run(address))
            at = found.start() + len(address)
        if at < len(line):
            children.append(Code(line) if is_code else Run(line[at:]))
