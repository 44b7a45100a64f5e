"""Wrapping stretches of a rendered message's text, such as search hits, without disturbing its markup."""

import re
from collections.abc import Callable, Iterable
from html import escape, unescape

# The HTML writer escapes every ">" that is not a tag's. A formula is passed over whole.
_TAG = re.compile(r"(<math\b.*?</math>|<[^>]*>)", re.DOTALL)
_WITHIN_A_LINE = re.compile(r"</?(?:a|b|code|del|em|i|mark|s|span|strong|sub|sup)[\s>]")

# Where it starts and ends in the text, and the tags to put around it.
Stretch = tuple[int, int, str, str]


def wrap(html: str, find: Callable[[str], Iterable[Stretch]]) -> str:
    """`find` gets the text without tags, and yields stretches in order. One may run across tags."""
    pieces = _TAG.split(html)
    texts = [unescape(piece) for piece in pieces[::2]]
    gaps = ["" if _WITHIN_A_LINE.match(tag) else "\n" for tag in pieces[1::2]] + [""]
    stretches = iter(find("".join(text + gap for text, gap in zip(texts, gaps, strict=True))))
    stretch = next(stretches, None)
    offset = 0
    for number, (text, gap) in enumerate(zip(texts, gaps, strict=True)):
        parts, at = [], 0
        while stretch and stretch[0] < offset + len(text):
            start, end = max(0, stretch[0] - offset), max(0, stretch[1] - offset)
            if inside := text[start:end]:
                parts += [escape(text[at:start]), stretch[2], escape(inside), stretch[3]]
                at = end
            if end > len(text):
                break
            stretch = next(stretches, None)
        if parts:
            pieces[2 * number] = "".join(parts) + escape(text[at:])
        offset += len(text) + len(gap)
    return "".join(pieces)
