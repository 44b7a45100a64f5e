"""Numbering a turn's sources, and writing "[n]" where its text cites them."""

import re
from collections.abc import Callable, Iterable

from msgspec.structs import replace

from chatbinder.markup.prose import map_prose, spliced
from chatbinder.model import Citation, Part, Source
from chatbinder.patterns import regex
from chatbinder.transcript.turns import is_markdown

_CITED = regex(
    r"""\$\$[^$]++\$\$ | \$(?=\S)[^$\n]++(?<=\S)\$(?!\d)  # math has brackets of its own
      | \\[(\[] (?>[^\\]|\\[^()\[\]])*+ \\[)\]]
      | ^[ ]*\[\d+\]:  # a link's definition
      | (?P<space>(?<=\S)[ ])? (?<![\\\]]) (?P<marks>(?>\[\d{1,4}(?>,[ ]?\d{1,4})*+\])++) (?!\()""",
    re.VERBOSE | re.MULTILINE,
)
# What takes the place of a run of citations, given their numbers.
Respell = Callable[[list[int]], str]


def with_citations(part: Part, sources: int, respell: Respell, spaced: bool = True) -> Part:
    """With each run of "[n]" in its Markdown spelled anew. Unless `spaced`, the space before it goes."""

    def change(found: re.Match[str]) -> str:
        numbers = [int(number) for number in re.findall(r"\d+", found["marks"] or "")]
        if not (numbers and all(1 <= number <= sources for number in numbers)):
            return found[0]
        return (found["space"] or "") * spaced + respell(numbers)

    if sources and is_markdown(part):
        return replace(part, text=map_prose(part.text, lambda prose: _CITED.sub(change, prose)))
    return part


def cited_numbers(parts: list[Part], sources: int) -> set[int]:
    cited: set[int] = set()

    def note(numbers: list[int]) -> str:
        cited.update(numbers)
        return ""

    for part in parts:
        with_citations(part, sources, note)
    return cited


class Numbering:
    """The sources of one turn, one entry per address, in the order of first mention."""

    def __init__(self) -> None:
        self.sources: list[Source] = []
        self._numbers: dict[str, int] = {}

    def number(self, source: Source) -> int:
        number = self._numbers.setdefault(source.url or source.title, len(self.sources) + 1)
        if number > len(self.sources):
            self.sources.append(source)
        elif not self.sources[number - 1].title:
            self.sources[number - 1] = source
        return number

    def mark(self, text: str, citations: Iterable[Citation]) -> str:
        numbers_at: dict[int, dict[int, None]] = {}
        for citation in sorted(citations, key=lambda citation: citation.at):
            numbers_at.setdefault(min(citation.at, len(text)), {})[self.number(citation.source)] = None
        edits = []
        for at, numbers in numbers_at.items():
            marks = "".join(f"[{number}]" for number in numbers)
            edits.append((at, at, _gap_before(text, at) + marks + _gap_after(text, at)))
        return spliced(text, edits)


def _gap_before(text: str, at: int) -> str:
    # Anything after a closing fence on its line would leave the code block open.
    if text.endswith(("```", "~~~"), 0, at):
        return "\n\n"
    return " " if text[at - 1 : at].strip() else ""


def _gap_after(text: str, at: int) -> str:
    # Markdown reads "[1](…)" as a link, and "[1]: …" at the start of a line as a definition.
    follower = text[at : at + 1]
    return " " if follower == "(" or (follower == ":" and text[at - 1 : at] in ("", "\n")) else ""
