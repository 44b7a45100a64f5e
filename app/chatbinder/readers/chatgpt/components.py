"""The markup that answers gained in 2026, as Markdown: writing blocks and interface components."""

import re
from textwrap import dedent

from chatbinder.markup.prose import code_spans, fence_spans, finditer_prose
from chatbinder.patterns import regex
from chatbinder.readers.shared.markdown import escaped, markdown_link
from chatbinder.readers.shared.sources import web_source
from chatbinder.readers.shared.stretches import spliced

_WRITING_FENCE = regex(r"^[ \t]*+:::(?:(writing)(\{.*)?)?[ \t\r]*+$\n?", re.MULTILINE)
_ATTRIBUTE = regex(r'(?<![\w-])([\w-]++)=\{?"((?>[^"\\]|\\.)*+)"')

_BRACES = r"\{(?>[^{}]|\{(?>[^{}]|\{(?>[^{}]|\{[^{}]*+\})*+\})*+\})*+\}"
_TAG = regex(
    rf'<(/?)([A-Za-z][\w-]*+)((?:\s(?>"[^"\n]{{0,2000}}+"|{_BRACES}|[^<>"{{}}]++){{0,100}}+)?/?)>'
    rf"|(?=\{{[@#:/](?:body|const|each|if|else)\b){_BRACES}"
)
_SIGN = regex(
    r"^[ \t]*+(?:<(?:box|row|divider|badge)[\s/>]|\{@body\s|\{#each\s)|\A\s*+<(?:text|title)[\s>]"
    r"|<(?:Cite refs|Entity [a-z]++|Link (?:url|title)|AsyncImage [a-z]++)=",
    re.MULTILINE,
)
_CITE = regex(r"<Cite\s[^<>]*+>")
_TOKEN = regex(r"turn\d+[a-z_]+\d+")
_INLINE = ("Cite", "Entity", "Link", "badge", "bold", "italic", "icon", "b", "i", "span")
_KNOWN = (*_INLINE, "AsyncImage", "box", "divider", "row", "text", "title")
# Stands where a block's tag was, until each stretch between two has lost its own indentation.
_BREAK = "\0"
_HEADING = "###"


def without_writing_fences(text: str) -> str:
    """Drafted e-mails and posts keep their subject and body."""
    if ":::writing" not in text:
        return text
    edits, inside = [], False
    for line in finditer_prose(_WRITING_FENCE, text):
        if line[1] or inside:
            attributes = dict(_ATTRIBUTE.findall(line[2] or ""))
            subject = escaped((attributes.get("subject") or attributes.get("title", "")).replace('\\"', '"'))
            edits.append((line.span(), f"\n**{subject}**\n\n" if subject else "\n"))
            inside = bool(line[1])
    return spliced(text, edits)


def cite_markers(text: str) -> str:
    """`text` with <Cite/> components as the ordinary markers that they stand for."""
    if "<Cite" not in text:
        return text
    return _CITE.sub(lambda tag: "\ue202".join(["\ue200cite", *_TOKEN.findall(tag[0])]) + "\ue201", text)


def is_components(text: str) -> bool:
    # A search for one character is the fastest there is, and most answers have neither.
    might = ("<" in text and ("/>" in text or "</" in text)) or (
        "{" in text and ("{@" in text or "{#" in text)
    )
    return might and any(finditer_prose(_SIGN, text))


def is_scripted(text: str) -> bool:
    """Whether some of the words would only appear by running the components."""
    return any(finditer_prose(re.compile(r"\{(?:@body|#each)\s"), text))


def flatten_components(text: str) -> str:
    """The words of component markup. Nothing in it is evaluated."""
    text = text.replace(_BREAK, "")
    closed = set(re.findall(r"</([\w-]++)>", text))
    fences = {start for start, _ in fence_spans(text)}
    code = code_spans(text)[::-1]
    edits = []
    for tag in _TAG.finditer(text):
        while code and code[-1][1] <= tag.start():
            code.pop()
        # Backticks in a directive are JavaScript's, so only where a tag starts counts.
        if not code or (
            tag.start() < code[-1][0] and (tag.end() <= code[-1][0] or code[-1][0] not in fences)
        ):
            edits.append((tag.span(), _tag_as_markdown(tag, closed)))
    blocks = (dedent(stretch).strip() for stretch in spliced(text, edits).split(_BREAK))
    return "".join(block + (" " if block == _HEADING else "\n\n") for block in blocks if block).rstrip()


def _tag_as_markdown(tag: re.Match[str], closed: set[str]) -> str:
    closing, name, inside = tag.groups()
    if not name:
        return _BREAK
    if not (name in _KNOWN or name in closed or inside.endswith("/")):
        return tag[0]
    attributes: dict[str, str] = dict(_ATTRIBUTE.findall(inside))
    words = attributes.get("value") or attributes.get("title") or attributes.get("label", "")
    if name == "Cite":
        return "" if closing else cite_markers(tag[0])
    if name == "Link" and (source := web_source(attributes.get("url", ""), words)):
        return markdown_link(source)
    if name in _INLINE:
        return words
    if name == "AsyncImage" and not closing:
        query = attributes.get("query", "").replace("\\", "")
        return f'{_BREAK}\ue200image_group\ue202{{"query":"{query}"}}\ue201{_BREAK}'
    if name == "title" and not closing:
        words = f"{_HEADING} {words}"
    return f"{_BREAK}{'---' if name == 'divider' else words}{_BREAK}"
