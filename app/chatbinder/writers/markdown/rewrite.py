"""How a full transcript rewrites prose: math delimiters, and HTML that could hide later messages."""

import re
from collections.abc import Iterator

from chatbinder.markup.markdown.formulas import formula_at
from chatbinder.markup.prose import Span, inline_code_spans

LIST_MARKER = r"(?:[-*+]|\d{1,9}[.)])"
AUTOLINK = r"<(?:[A-Za-z][A-Za-z0-9+.-]{1,31}:[^\s<>]*+|[A-Za-z0-9][^\s<>@]*+@[A-Za-z0-9.-]++)>"

# Left open, these take the rest of a page as their own text, or fold it away.
_HIDING = (
    "script|style|textarea|title|xmp|iframe|noscript|noembed|noframes|plaintext|template|details|dialog|"
    "select|option|datalist|object|applet|svg|math|video|audio|canvas|meter|progress|rp|marquee"
)
_MATH_OPENER = re.compile(r"\\[\\(\[]")
_HIDING_TAG = re.compile(
    rf"\\.|(?!{AUTOLINK})(<)(?:(?:{_HIDING})(?![\w-])|[a-z][^<>]{{0,400}}?\s(?:hidden|popover|style\s*=)"
    r"|!--(?![^\n<]*-->))",
    re.IGNORECASE,
)
# A block of raw HTML can also start inside a quote or a list item.
_NESTED_HTML = re.compile(rf"(?m)^((?>[ \t>]|{LIST_MARKER}[ \t])++)(?!{AUTOLINK})(?=<[A-Za-z!?/])")
_ITEM = re.compile(rf"[ \t]*{LIST_MARKER}[ \t]")


def rewrite_prose(prose: str, after_fence: bool) -> str:
    """Rewrites a stretch between fences, sparing its inline and indented code."""
    has_html = "<" in prose
    pieces = []
    at = 0
    code = sorted([*inline_code_spans(prose, 0, len(prose)), *_indented_code(prose, after_fence)])
    for start, end in [*code, (len(prose), len(prose))]:
        if start >= at:
            words = _in_dollars(prose[at:start])
            pieces += [_HIDING_TAG.sub(_escaped, words) if has_html else words, prose[start:end]]
            at = end
        elif end > at:
            pieces.append(prose[at:end])
            at = end
    result = "".join(pieces)
    return _without_nested_html(result, after_fence) if has_html else result


def could_hide(text: str) -> bool:
    return any(match[1] for match in _HIDING_TAG.finditer(text))


def _without_nested_html(prose: str, after_fence: bool) -> str:
    pieces = []
    at = 0
    for start, end in [*_indented_code(prose, after_fence), (len(prose), len(prose))]:
        pieces += [_NESTED_HTML.sub(r"\1\\", prose[at:start]), prose[start:end]]
        at = end
    return "".join(pieces)


def _indented_code(prose: str, in_list: bool) -> Iterator[Span]:
    """Lines that are code by their indentation. After a fence, a list from before it may still be open."""
    if not ("\t" in prose or "\n    " in prose or prose.startswith("    ")):
        return
    at, may_start = 0, True
    for line in prose.split("\n"):
        if not line.strip():
            may_start = True
        elif line.startswith(("    ", "\t")):
            if may_start and not in_list:
                yield at, at + len(line)
        else:
            in_list = bool(_ITEM.match(line)) or (in_list and (line[0] == " " or not may_start))
            may_start = False
        at += len(line) + 1


def _in_dollars(prose: str) -> str:
    if "\\" not in prose:
        return prose
    pieces = []
    at = 0
    for opener in _MATH_OPENER.finditer(prose):
        if opener.start() >= at and (formula := formula_at(prose, opener.start())):
            # Viewers take "$ x $" for text, while a display formula keeps its own lines.
            dollars = (
                f"$${prose[opener.end() : formula.end - 2]}$$" if formula.display else f"${formula.tex}$"
            )
            pieces += [prose[at : opener.start()], dollars]
            at = formula.end
    return "".join(pieces) + prose[at:]


def _escaped(match: re.Match[str]) -> str:
    return "\\" + match[0] if match[1] else match[0]
