"""Counting words so that no ordinary count comes out higher, and cutting Markdown to a number of them."""

import re
from collections.abc import Iterable, Iterator
from itertools import islice

from chatbinder.markup.fences import fences
from chatbinder.markup.prose import fenced
from chatbinder.patterns import regex
from chatbinder.writers.markdown.inert import may_be_live

# Scripts without spaces: Thai, Lao, Myanmar, Khmer, and Chinese and Japanese with their punctuation.
_UNSPACED = (
    "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u2e80-\u2fff\u3001-\u312f\u3190-\u9fff"
    "\uf900-\ufaff\ufe30-\ufe4f\uff00-\uffef\U0001b000-\U0001b16f\U00020000-\U0003ffff"
)
_WORD = regex(
    rf"""[^\W_{_UNSPACED}]++ | [{_UNSPACED}]
    # Signs that stand alone are a word to whoever splits at spaces, and underscores to whoever looks for \w.
    | (?<![^\s{_UNSPACED}]) [^\w\s{_UNSPACED}]++ (?![^\s{_UNSPACED}])
    | (?<![^\W{_UNSPACED}]) _++ (?![^\W{_UNSPACED}])""",
    re.VERBOSE,
)
_PARAGRAPH_END = regex(r"\n(?:[ \t]*\n)+")
# From the best place for a cut to the worst: after a line, a sentence and a space.
_SEAMS = [re.compile(seam) for seam in (r"(?<=\n)", r"(?<=[.!?] )|(?<=[\u3002\uff01\uff1f])", r"(?<=\s)")]
_LANGUAGE = regex(r"[A-Za-z0-9]*")
_FENCE_WORDS = 2


def count_words(text: str) -> int:
    """Texts that are joined by white space have the sum of their counts."""
    return len(_WORD.findall(text))


def clipped(text: str, most: int) -> str:
    if count_words(text) <= most:
        return text
    return f"{text[: next(islice(_WORD.finditer(text), most - 1, None)).start()].rstrip()}…"


def cut(text: str, most: int) -> Iterator[str]:
    """Its paragraphs and code blocks, and pieces of those that have more than `most` words."""
    at = 0
    for fence in fences(text):
        yield from _paragraphs(text[at : fence.start], most)
        block, at = text[fence.start : fence.end], fence.end
        if count_words(block) <= most:
            yield block
            continue
        language = found[0] if (found := _LANGUAGE.match(fence.info.strip())) else ""
        opening, _, code = block.partition("\n")
        if fence.closing_lead is not None and not code.rpartition("\n")[2].strip("`~> \t"):
            code = code.rpartition("\n")[0]
        code = code if opening.strip("`~ ") == language else f"{opening}\n{code}"
        yield from (fenced(piece, language) for piece in _pieces(code, most - _FENCE_WORDS))
    yield from _paragraphs(text[at:], most)


def _paragraphs(prose: str, most: int) -> Iterator[str]:
    for paragraph in filter(str.strip, _PARAGRAPH_END.split(prose)):
        if count_words(paragraph) <= most:
            yield paragraph.strip("\n")
            continue
        for piece in _pieces(paragraph, most - _FENCE_WORDS):
            # The cut may have opened inline code, and what was harmless in it must stay so.
            yield fenced(piece) if "`" in paragraph and may_be_live(piece) else piece.strip("\n")


def _pieces(text: str, most: int) -> Iterable[str]:
    pieces: list[list[str]] = []
    room = -1
    for atom in _atoms(text, most, 0):
        # Signs that stood alone may have counted for more; joining never adds to a count.
        if (words := count_words(atom)) > room:
            pieces.append([])
            room = most
        pieces[-1].append(atom)
        room -= words
    return map("".join, pieces)


def _atoms(text: str, most: int, level: int) -> Iterator[str]:
    if count_words(text) <= most:
        yield text
    elif level < len(_SEAMS):
        for part in _SEAMS[level].split(text):
            yield from _atoms(part, most, level + 1)
    else:
        # One word fewer, for signs that the cut leaves standing alone.
        starts = [0, *(word.start() for word in islice(_WORD.finditer(text), most - 1, None, most - 1))]
        yield from (text[start:end] for start, end in zip(starts, [*starts[1:], len(text)], strict=True))
