"""Where a search's words lie: what to mark in a text, and the passage at which a result opens."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

from chatbinder.library.search.document import Column, texts_of
from chatbinder.library.search.request import Term
from chatbinder.library.search.words import SpelledOut, readable, words
from chatbinder.model import Conversation, Message

Span = tuple[int, int]

# Leading back from words to characters is slow, so text is taken in windows, and most are passed over.
_WINDOW, _OVERLAP = 3000, 400
# In folded characters: how far apart the words of one passage may lie.
_REACH = 300
_MOST_COMPARED = 300
_BEFORE, _AFTER = 24, 180


@dataclass(frozen=True, slots=True)
class Passage:
    """Where the words lie closest. The message may be on a branch that is not shown."""

    message_id: str
    # In reasoning, a tool call, an attachment or a source, which may be folded away or left out.
    aside: bool
    # The part's whole text, and the passage's words in it, in code points.
    text: str
    spans: list[Span]
    # One line that begins just before the passage, and what to mark in that.
    snippet: str
    snippet_spans: list[Span]


class _Found(NamedTuple):
    start: int
    end: int
    # Which of the query's words it meets.
    word: int


class Marker:
    def __init__(self, choices: Sequence[Sequence[Term]], symbols: str = "") -> None:
        self._choices = choices
        self._symbols = symbols
        self._columns = {column for choice in choices for term in choice for column in term.columns}
        # A word that the query repeats is known by its first place.
        places = [choices.index(choice) for choice in choices]
        self._words, self._neighbours = set(places), set(pairwise(places))
        # Fillers, and the one or two letters typed last, count only beside their neighbours in the query.
        self._weak = {at for at in places if choices[at][0].weak}

    def spans(self, text: str) -> list[Span]:
        """What to mark, in order and in code points. Neighbours are joined, and no filler stands alone."""
        if self._symbols:
            return [match.span() for match in re.finditer(re.escape(self._symbols), text)]
        spans: list[Span] = []
        for offset, window in _windows(text):
            if self._runs(words(window).decode()):
                spans += self._placed(window, offset)
        joined: list[Span] = []
        for start, end in sorted(spans):
            if joined and start <= joined[-1][1]:
                joined[-1] = joined[-1][0], max(end, joined[-1][1])
            else:
                joined.append((start, end))
        return joined

    def is_in(self, message: Message) -> bool:
        """Whether it holds anything to mark."""
        texts = (text for column, text in texts_of(message) if self._looks_in(column))
        return any(
            self._symbols in text if self._symbols else self._runs(words(text).decode()) for text in texts
        )

    def closest(self, text: str) -> list[Span]:
        """The passage of a single text, such as a message as it is drawn."""
        passage = self._best([("", "ai", text)])
        return passage.spans if passage else []

    def passage(self, conversation: Conversation, leaf: str | None = None) -> Passage | None:
        """Of equally good ones, the earliest on the branch that ends in `leaf`, or that the person saw."""
        messages = {message.id: message for message in conversation.branch(leaf)} | conversation.messages
        return self._best(
            (message.id, column, text)
            for message in messages.values()
            for column, text in _texts(message)
            if self._looks_in(column)
        )

    def _looks_in(self, column: Column) -> bool:
        return column in self._columns or (bool(self._symbols) and column != "aside")

    def _best(self, texts: Iterable[tuple[str, Column, str]]) -> Passage | None:
        windows = ((*one, offset, window) for one in texts for offset, window in _windows(one[2]))
        best: tuple[tuple[float, ...], str, Column, str, int, str] | None = None
        for message_id, column, text, offset, window in windows:
            if self._symbols and self._symbols in window:
                return self._passage(message_id, column, text, _shifted(self.spans(window)[:1], offset))
            if found := [one for run in self._runs(words(window).decode()) for one in run]:
                (count, gaps), _, _ = self._closest(found)
                if not best or (count, column != "aside", gaps) > best[0]:
                    best = (count, column != "aside", gaps), message_id, column, text, offset, window
                if best[0] == (self._worth(self._words), True, 0):
                    break
        if not best:
            return None
        _, message_id, column, text, offset, window = best
        spans = self._placed(window, offset, closest=True)
        return self._passage(message_id, column, text, spans) if spans else None

    def _passage(self, message_id: str, column: Column, text: str, spans: list[Span]) -> Passage:
        start = spans[0][0]
        first = max(0, start - _BEFORE)
        if first and (gap := re.search(r"\s", text[first:start])):
            first += gap.end()
        # Read further than is shown, so that no link is cut in two.
        line = readable(text[first : start + 5 * _AFTER])
        if len(line) > _AFTER:
            line = line[: _AFTER - 20] + line[_AFTER - 20 : _AFTER].rsplit(" ", 1)[0] + "…"
        line = "…" * bool(first) + line
        return Passage(message_id, column == "aside", text, spans, line, self.spans(line))

    @cached_property
    def _pattern(self) -> re.Pattern[str]:
        def either(terms: Sequence[Term]) -> str:
            forms = [(spelling, term.open) for term in terms for spelling in term.spellings]
            forms.sort(key=lambda form: -len(form[0]))
            return "|".join(" +".join(map(re.escape, form.split())) + r"\S*" * more for form, more in forms)

        groups = "|".join(f"({either(choice)})" for choice in self._choices)
        return re.compile(rf"(?<!\S)(?:{groups or '(?!)'})(?!\S)")

    def _runs(self, row: str) -> list[list[_Found]]:
        """The hits in a row of words, with neighbours together."""
        runs: list[list[_Found]] = []
        for match in self._pattern.finditer(row):
            found = _Found(*match.span(), (match.lastindex or 1) - 1)
            if runs and self._joins(runs[-1][-1], found, row):
                runs[-1].append(found)
            else:
                runs.append([found])
        if self._weak == self._words:
            return [run for run in runs if len(run) > 1] or runs
        return [run for run in runs if any(found.word not in self._weak for found in run)]

    def _joins(self, before: _Found, after: _Found, row: str) -> bool:
        pair = before.word, after.word
        return (pair in self._neighbours or self._weak.isdisjoint(pair)) and row[
            before.end : after.start
        ].isspace()

    def _worth(self, met: set[int]) -> float:
        return len(met) - 0.75 * len(met & self._weak)

    def _closest(self, found: list[_Found]) -> tuple[tuple[float, int], int, int]:
        """The stretch with the most of the query's words and the least between them: its score and ends."""
        best = (0.0, 0), 0, 0
        for first, opening in enumerate(found[:_MOST_COMPARED]):
            met, gaps, end = set[int](), 0, opening.start - 1
            for one in found[first : first + 3 * len(self._choices)]:
                if one.start - opening.start > _REACH + 8 * len(self._choices):
                    break
                if one.word not in met:
                    met.add(one.word)
                    gaps, end = gaps + max(0, one.start - end - 3) + (one.word < max(met)), one.end
                    if (self._worth(met), -gaps) > best[0]:
                        best = (self._worth(met), -gaps), opening.start, end
        return best

    def _placed(self, window: str, offset: int, closest: bool = False) -> list[Span]:
        spelled = SpelledOut(window)
        runs = self._runs(spelled.row)
        if closest:
            _, start, end = self._closest([one for run in runs for one in run])
            runs = [run for run in runs if run[-1].end > start and run[0].start < end]
        spans = [spelled.in_text(run[0].start, run[-1].end) for run in runs]
        return _shifted(spans, offset)


def _texts(message: Message) -> Iterator[tuple[Column, str]]:
    """Each text and, if it has links, the same again with their addresses laid bare."""
    for column, text in texts_of(message):
        yield column, text
        if "](" in text:
            yield "me" if column == "me" else "aside", text.replace("](", "  ")


def _shifted(spans: list[Span], offset: int) -> list[Span]:
    return [(start + offset, end + offset) for start, end in spans]


def _windows(text: str) -> Iterator[tuple[int, str]]:
    """Overlapping stretches with their offsets, cut between words where there are any."""

    def edge(at: int) -> int:
        return max(at, text.find(" ", at, at + 100)) if at else 0

    for start in range(0, max(1, len(text) - _OVERLAP), _WINDOW):
        yield edge(start), text[edge(start) : edge(start + _WINDOW + _OVERLAP)]
