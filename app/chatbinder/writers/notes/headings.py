"""Moving a message's headings below its speaker's, so that a note's outline is the conversation's."""

import re

from chatbinder.markup.prose import fence_spans, finditer_prose, spliced
from chatbinder.patterns import regex
from chatbinder.writers.markdown.blocks import Blocks
from chatbinder.writers.markdown.message import as_in_transcript
from chatbinder.writers.writer import Context

_SPEAKER_LEVEL, _DEEPEST = 2, 6
_MAY_HOLD_ONE = regex(r"#[ \t]|\n {0,3}[=-]+[ \t]*(?:\n|$)")
_HEADING = regex(
    r"""^(?P<lead>(?>[ ]{0,3}(?:>[ ]?|(?:[-*+]|\d{1,9}[.)])[ ]+))*+[ ]{0,3})(?P<marks>\#{1,6})(?=[ \t]|$)
    # Or a paragraph's last line, underlined.
    | ^(?![ ]{4}|[ ]*(?:[>|]|[-*+][ ]|\d+[.)][ ]|[-=*_ ]+$))(?P<words>.*\S)[ \t]*\n
      [ ]{0,3}(?P<line>=+|-+)[ \t]*$
    # A display formula may hold such lines, and is passed over.
    | \$\$[^$]*+\$\$""",
    re.MULTILINE | re.VERBOSE,
)


def outlined_blocks(context: Context) -> Blocks:
    return Blocks(context, lambda text: _below_speaker(as_in_transcript(text)), context.labels("thinking"))


def _below_speaker(text: str) -> str:
    if not _MAY_HOLD_ONE.search(text):
        return text
    headings = [one for one in finditer_prose(_HEADING, text, fence_spans) if one["marks"] or one["line"]]
    shift = _SPEAKER_LEVEL + 1 - min(map(_level, headings), default=_DEEPEST)
    if shift <= 0:
        return text
    edits = []
    for found in headings:
        marks = "#" * min(_level(found) + shift, _DEEPEST)
        moved = found["lead"] + marks if found["marks"] else f"{marks} {found['words']}"
        edits.append((*found.span(), moved))
    return spliced(text, edits)


def _level(heading: re.Match[str]) -> int:
    return len(heading["marks"]) if heading["marks"] else 1 if heading["line"][0] == "=" else 2
