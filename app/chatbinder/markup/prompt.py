"""A prompt as the person typed it. Only their code spans and fences are markup."""

import re
from textwrap import dedent

from chatbinder.markup.addresses import BARE_START, bare_address, linkable, may_hold_address
from chatbinder.markup.direction import has_rtl, reads_rtl
from chatbinder.markup.prose import inline_code_spans
from chatbinder.markup.tree import Block, Break, Code, CodeBlock, Inline, Link, Paragraph, Run

# People also open a fence at the end of a sentence, and close one at the end of the last line of code.
_OPENER = re.compile(
    r"""^(?P<indent>[ \t]*+)(?P<fence>`{3,}+|~{3,}+)(?P<info>[^`\n]*+)$
      | ^[^`\n]*+(?P<late>`{3,}+)(?P<name>[\w+\#.-]*+)[ \t]*+$""",
    re.VERBOSE | re.MULTILINE,
)
_CLOSERS = {
    "`": re.compile(r"^[^`\n]*+(`{3,}+)[ \t]*+$", re.MULTILINE),
    "~": re.compile(r"^[ \t]*+(~{3,}+)[ \t]*+$", re.MULTILINE),
}
_LANGUAGE = re.compile(r"[A-Za-z0-9+#.-]{0,20}")
_BARE_START = re.compile(BARE_START)
_BLANK_LINE = re.compile(r"\n[ \t]*\n")


def read_prompt(text: str) -> list[Block]:
    if "```" not in text and "~~~" not in text:
        return typed_paragraphs(text)
    blocks: list[Block] = []
    at = 0
    # Once a kind of fence finds no closer it is not tried again, which keeps this linear.
    unclosed: set[str] = set()
    for opener in _OPENER.finditer(text):
        fence = opener["fence"] or opener["late"]
        if opener.start() < at or fence[0] in unclosed:
            continue
        closers = _CLOSERS[fence[0]].finditer(text, opener.end() + 1)
        closer = next((found for found in closers if len(found[1]) >= len(fence)), None)
        if not closer:
            unclosed.add(fence[0])
            continue
        blocks += typed_paragraphs(text[at : opener.start("fence" if opener["fence"] else "late")])
        code = text[opener.end() + 1 : closer.start(1)].rstrip(" \t").removesuffix("\n")
        code = dedent(code) if opener["indent"] else code
        info = (opener["info"] or opener["name"] or "").strip()
        blocks.append(CodeBlock(code, info) if _LANGUAGE.fullmatch(info) else CodeBlock(f"{info}\n{code}"))
        at = closer.end()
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
