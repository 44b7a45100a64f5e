"""Numbering a turn's sources, and writing "[n]" where its text cites them."""

from collections.abc import Iterable

from chatbinder.model import Citation, Source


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
        pieces = []
        start = 0
        for at, numbers in numbers_at.items():
            marks = "".join(f"[{number}]" for number in numbers)
            pieces += [text[start:at], _gap_before(text, at), marks, _gap_after(text, at)]
            start = at
        return "".join(pieces) + text[start:]


def _gap_before(text: str, at: int) -> str:
    # Anything after a closing fence on its line would leave the code block open.
    if text.endswith(("```", "~~~"), 0, at):
        return "\n\n"
    return " " if text[at - 1 : at].strip() else ""


def _gap_after(text: str, at: int) -> str:
    # Markdown reads "[1](…)" as a link, and "[1]: …" at the start of a line as a definition.
    follower = text[at : at + 1]
    return " " if follower == "(" or (follower == ":" and text[at - 1 : at] in ("", "\n")) else ""
