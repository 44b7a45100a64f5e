"""An answer's first words as a title, which can show neither Markdown nor TeX."""

import re
from collections.abc import Iterable

from chatbinder.markup.markdown.formulas import formulas_in
from chatbinder.markup.prose import map_prose, spliced
from chatbinder.model import Artifact, Text
from chatbinder.patterns import regex
from chatbinder.titles import Said, short_title

_REACH = 1200
_EMPHASIS_OR_ROW = regex(r"(?<!\w)\*(?=\S)|(?<=\S)\*(?!\w)|^\|")
_OPENER = regex(r"\\[(\[]|\$|\\begin\{")
_MARKUP = regex(
    r"""^[ \t]*(?:(?:```|~~~).*|[#>]+|[-*+][ ])  # a fence, or what opens a heading, a quote or an item
    | [ ]?\[\d+\] | !?\[(?=[^][]*\]\() | \]\([^()\s]*\)  # a citation, and what surrounds a link's words
    | \*\* | `""",
    re.MULTILINE | re.VERBOSE,
)


def title_from_answer(messages: Iterable[Said]) -> str:
    """The first words of the first answer, or the title of its document."""
    for message in messages:
        for part in message.parts:
            if isinstance(part, Text) and (title := short_title(_plain(part.text))):
                return title
            if isinstance(part, Artifact) and part.title:
                return short_title(part.title)
    return ""


def opening_words(message: Said) -> str:
    """As far as the end of its first line."""
    text = next((part.text for part in message.parts if isinstance(part, Text)), "")
    return short_title(_EMPHASIS_OR_ROW.sub("", _plain(text).lstrip().partition("\n")[0]))


def _plain(text: str) -> str:
    return _MARKUP.sub("", map_prose(text[:_REACH], _with_formulas_spelt))


def _with_formulas_spelt(prose: str) -> str:
    return spliced(prose, ((start, one.end, _spelt(one.tex)) for start, one in formulas_in(prose, _OPENER)))


def _spelt(tex: str) -> str:
    from chatbinder.markup.math import read_formula
    from chatbinder.markup.math.linear import linear_formula

    return tex if (tree := read_formula(tex, False)) is None else linear_formula(tree)
