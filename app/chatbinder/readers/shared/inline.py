"""Parts and citations that platforms write inside an answer's Markdown."""

import re
from collections.abc import Callable, Iterator, Sequence

from chatbinder.markup.prose import code_spans, finditer_prose
from chatbinder.model import Part, Source, Text
from chatbinder.readers.shared.addresses import is_public, picture_at
from chatbinder.readers.shared.citations import Replacement, lift_markers
from chatbinder.readers.shared.parts import text_parts, thinking_parts

# Makes the parts of a stretch of text.
Words = Callable[[str], list[Part]]

# The space before a marker, as group 1: it goes with a dropped marker, so that none precedes a full stop.
MARKER_SPACE = r"((?<=\S) )?"

_LEADING_THOUGHT = re.compile(r"\s*(?:<(think|thinking)>(.*?)(?:</\1>|\Z)|:::thinking\s(.*?):::)", re.DOTALL)
_PICTURE = re.compile(r"!\[([^\[\]\n]*)\]\(([^\s()\[\]]+)\)")
_PARAGRAPH_BREAK = re.compile(r"(?:\r?\n){1,2}")
_QUOTE_MARK = re.compile(r"^> ?", re.MULTILINE)
# Formulas, links and link definitions match first, so that brackets inside them are passed over.
_NUMBERS = re.compile(
    r"\$\$[^$]{1,2000}\$\$|\$[^\s$\d][^$\n]{0,200}(?<!\s)\$(?!\d)|\\[(\[](?:[^\\]|\\[^()\[\]]){1,2000}\\[)\]]"
    r"|\[[^\[\]\n]*\]\([^\s()\[\]]*\)|^\[\d+\]:"
    r"|\[([1-9]\d{0,3}(?:, ?[1-9]\d{0,3})*)\]",
    re.MULTILINE,
)


def blocks_outside_code(pattern: re.Pattern[str], text: str) -> Iterator[re.Match[str]]:
    """The matches that begin outside code. Unlike a marker, a match may hold code, even an open fence."""
    blocks = list(pattern.finditer(text))
    if not blocks:
        return
    spans = iter(code_spans(pattern.sub(lambda block: "x" * len(block[0]), text)))
    start = end = 0
    for block in blocks:
        while end <= block.start():
            start, end = next(spans, (len(text) + 1, len(text) + 1))
        if block.start() < start:
            yield block


def split_at(
    text: str,
    blocks: Iterator[re.Match[str]],
    lift: Callable[[re.Match[str]], list[Part] | None],
    words: Words = text_parts,
) -> list[Part]:
    """The parts that `lift` makes of each block, and `words` of the text between. None keeps a block."""
    parts: list[Part] = []
    at = 0
    for block in blocks:
        lifted = lift(block)
        if lifted is not None:
            parts += words(text[at : block.start()].rstrip("\r\n")) + lifted
            gap = _PARAGRAPH_BREAK.match(text, block.end())
            at = gap.end() if gap else block.end()
    return parts + words(text[at:])


def unquoted(quote: str) -> str:
    return _QUOTE_MARK.sub("", quote)


def split_thought(text: str, words: Words = text_parts) -> list[Part]:
    """An answer that may open with its reasoning in tags, as open models write it."""
    thought = _LEADING_THOUGHT.match(text)
    if not thought:
        return words(text)
    return thinking_parts(thought[2] or thought[3]) + words(text[thought.end() :].lstrip())


def split_pictures(text: str, words: Words = text_parts) -> list[Part]:
    """Lifts the pictures that are embedded, signed or on the platform's own server. Public ones stay."""

    def lift(picture: re.Match[str]) -> list[Part] | None:
        return None if is_public(picture[2]) else [picture_at(picture[2], alt=picture[1])]

    return split_at(text, finditer_prose(_PICTURE, text), lift, words)


def numbered_markers(text: str) -> Iterator[re.Match[str]]:
    """Each "[1]" or "[1, 3]" outside code, formulas and links, with its numbers as group 1."""
    return (marker for marker in finditer_prose(_NUMBERS, text) if marker[1])


def cite_by_number(text: str, sources: Sequence[Source]) -> list[Part]:
    """Text whose "[1]" counts into `sources`. A number past their end is no citation, and stays."""

    def resolve(marker: re.Match[str]) -> Replacement:
        numbers = [int(number) for number in marker[1].split(",")]
        return [sources[number - 1] for number in numbers] if max(numbers) <= len(sources) else [marker[0]]

    if not sources or not text.strip():
        return text_parts(text)
    return [lift_markers(text, numbered_markers(text), resolve)]


def marked_parts(
    text: str, pattern: re.Pattern[str], resolve: Callable[[re.Match[str]], Replacement]
) -> list[Part]:
    """Text with the markers outside its code resolved."""
    lifted = lift_markers(text, finditer_prose(pattern, text), resolve)
    return [lifted] if lifted.text.strip() or lifted.citations else []


def has_citations(parts: list[Part]) -> bool:
    return any(isinstance(part, Text) and part.citations for part in parts)
