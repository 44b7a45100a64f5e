"""Turning the markers in an answer into citations, words, pictures or placeholders."""

import re
from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import accumulate

from msgspec.structs import replace

from chatbinder.markup.prose import code_spans, finditer_prose
from chatbinder.model import Artifact, Citation, Gap, Image, Notice, Part, Source, Text
from chatbinder.patterns import regex
from chatbinder.readers.shared.parts import text_parts

Piece = str | Source | Image | Gap

_NO_WORDS_YET = regex(r"[\s>#]*(?:[-*+]|\d+[.)])?")
_WANTS_A_SPACE = regex(r"[\w(\[{“‘«$]")
_LONGEST_LINE_MARKER = 12
# Formulas, links and link definitions match first, so that brackets inside them are passed over.
_NUMBERS = regex(
    r"""  \$\$[^$]{1,2000}\$\$ | \$[^\s$\d][^$\n]{0,200}(?<!\s)\$(?!\d)
        | \\[(\[] (?:[^\\]|\\[^()\[\]]){1,2000} \\[)\]]
        | \[[^\[\]\n]*\]\([^\s()\[\]]*\) | ^\[\d+\]:
        | \[ ([1-9]\d{0,3} (?:,[ ]?[1-9]\d{0,3})*) \]""",
    re.M | re.X,
)


def stitch(
    text: str,
    markers: Iterable[re.Match[str]],
    resolve: Callable[[re.Match[str]], Sequence[Piece]],
    listed: list[Source],
) -> list[Part]:
    """`text` with each marker replaced by what `resolve` gives for it.

    A citation closes up to the words before it; one that would land in code goes to `listed` instead. A
    picture or placeholder cuts the text where its marker starts a line, and otherwise follows the text, so
    that no list or table is broken.
    """
    draft = _Draft(listed)
    at = 0
    for marker in markers:
        pieces = resolve(marker)
        draft.write(text[at : marker.start()])
        at = marker.end()
        if not any(isinstance(piece, str) for piece in pieces):
            draft.close_up()
        for piece in pieces:
            draft.add(piece)
    draft.write(text[at:])
    draft.cut()
    return draft.parts


def stitch_prose(
    text: str,
    pattern: re.Pattern[str],
    resolve: Callable[[re.Match[str]], Sequence[Piece]],
    listed: list[Source],
) -> list[Part]:
    """`stitch` for markers that code could imitate: only those outside it count."""
    return stitch(text, finditer_prose(pattern, text), resolve, listed)


def looked_up(source: Source | None, notices: list[Notice]) -> list[Piece]:
    """What stands for a marker: its source, or nothing and a warning."""
    if source is None:
        notices.append(Notice("unresolved_citation"))
    return [] if source is None else [source]


def numbered_markers(text: str) -> Iterator[re.Match[str]]:
    """Each "[1]" or "[1, 3]" outside code, formulas and links, with its numbers as group 1."""
    return (marker for marker in finditer_prose(_NUMBERS, text) if marker[1])


def cite_by_number(text: str, sources: Sequence[Source]) -> list[Part]:
    """Text whose "[1]" counts into `sources`. A number past their end is no citation, and stays.

    The caller lists all of `sources` after the message.
    """

    def resolve(marker: re.Match[str]) -> Sequence[Piece]:
        numbers = [int(number) for number in marker[1].split(",")]
        return [sources[number - 1] for number in numbers] if max(numbers) <= len(sources) else [marker[0]]

    return stitch(text, numbered_markers(text), resolve, []) if sources else text_parts(text)


def as_document(artifact: Artifact, stitched: list[Part]) -> list[Part]:
    """`artifact` with the stitched text and citations as its own, followed by what is not text."""
    texts = [part for part in stitched if isinstance(part, Text)]
    starts = accumulate((len(part.text) for part in texts), initial=0)
    citations = tuple(
        Citation(start + citation.at, citation.source)
        for part, start in zip(texts, starts, strict=False)
        for citation in part.citations
    )
    whole = replace(artifact, text="".join(part.text for part in texts), citations=citations)
    return [whole, *(part for part in stitched if not isinstance(part, Text))]


class _Draft:
    def __init__(self, listed: list[Source]) -> None:
        self.parts: list[Part] = []
        self._listed = listed
        self._words: list[str] = []
        self._length = 0
        self._citations: list[Citation] = []
        self._waiting: list[Part] = []
        self._owes_space = False

    def write(self, words: str) -> None:
        if self.parts and not self._words:
            words = words.lstrip(" ").lstrip("\n")
        if not words:
            return
        if self._owes_space and _WANTS_A_SPACE.match(words):
            words = " " + words
        self._owes_space = False
        self._words.append(words)
        self._length += len(words)

    def close_up(self) -> None:
        """Takes back the spaces before a marker, unless they indent it or follow a bullet."""
        if not self._words or self._words[-1][-1] not in " \t":
            return
        last = self._words[-1]
        bare = last.rstrip(" \t")
        _, newline, line = bare.rpartition("\n")
        opens_line = newline or len(self._words) == 1
        if opens_line and len(line) < _LONGEST_LINE_MARKER and _NO_WORDS_YET.fullmatch(line):
            return
        self._words[-1:] = [bare] if bare else []
        self._length -= len(last) - len(bare)
        self._owes_space = True

    def add(self, piece: Piece) -> None:
        if isinstance(piece, str):
            self.write(piece)
        elif isinstance(piece, Source):
            if self._words and self._words[-1].endswith("|\n"):
                # On the line below a table, a number would be read as its last row.
                self.write("\n")
            self._citations.append(Citation(self._length, piece))
        else:
            self._waiting.append(piece)
            if not self._words or self._words[-1][-1] == "\n":
                self.cut()

    def cut(self) -> None:
        text = "".join(self._words)
        if text.strip():
            self.parts.append(Text(text, outside_code(text, self._citations, self._listed)))
        else:
            self._listed += [citation.source for citation in self._citations]
        self.parts += self._waiting
        self._words, self._length, self._citations, self._waiting = [], 0, [], []
        self._owes_space = False


def outside_code(text: str, citations: list[Citation], listed: list[Source]) -> tuple[Citation, ...]:
    """The citations, each once, but for those whose number would change code: those go to `listed`."""
    spans = code_spans(text) if citations else []
    kept: dict[Citation, None] = {}
    for citation in citations:
        before = bisect_left(spans, (citation.at,))
        end = spans[before - 1][1] if before else -1
        if citation.at < end or (citation.at == end and text.endswith(("```", "~~~"), 0, end)):
            listed.append(citation.source)
        else:
            kept[citation] = None
    return tuple(kept)
