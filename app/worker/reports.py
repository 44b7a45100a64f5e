"""Telling the page how a job is going, and what went wrong in it."""

import time
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

from chatbinder.model import Progress
from worker.calls import Call

# Each report has the page draw a frame, so the pause after one grows from the first of these to the second.
_SHORTEST_PAUSE, _LONGEST_PAUSE = 0.1, 0.4
# More would make drawing a report a long task. A bulk export carries the whole of it.
_MOST_ENTRIES = 200
_MOST_LINES = 20


@dataclass(frozen=True, slots=True)
class Advancing:
    type: Literal["progress"]
    done: int
    total: int


class Reporter:
    """Tells the page of progress, but not so often that telling becomes the work."""

    def __init__(self, call: Call[Advancing], silent_for: float = 0) -> None:
        self._call = call
        self._began = time.monotonic()
        self._due = self._began + silent_for

    def __call__(self, progress: Progress) -> None:
        if (now := time.monotonic()) >= self._due:
            self._due = now + min(max((now - self._began) / 2, _SHORTEST_PAUSE), _LONGEST_PAUSE)
            self._call.emit(Advancing("progress", progress.done, progress.total))


@dataclass(frozen=True, slots=True)
class Entry:
    heading: str
    lines: list[str]


@dataclass(frozen=True, slots=True)
class Report:
    """The first entries, and how many follow."""

    entries: list[Entry]
    more: int

    @classmethod
    def of(cls, entries: Iterable[tuple[str, list[str]]]) -> "Report":
        found = [(heading, lines) for heading, lines in entries if lines]
        shown = [Entry(heading, few(lines)) for heading, lines in found[:_MOST_ENTRIES]]
        return cls(shown, len(found) - len(shown))


def few(lines: list[str]) -> list[str]:
    return lines if len(lines) <= _MOST_LINES else [*lines[:_MOST_LINES], f"… +{len(lines) - _MOST_LINES}"]
