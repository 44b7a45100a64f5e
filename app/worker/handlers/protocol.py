"""The shapes that cross to the page (as in app/ui/protocol.js), and the engine's types for its requests."""

import time
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any

from chatbinder.library import Query
from chatbinder.library.overview import start_of_day
from chatbinder.locales import Clock, Labels
from chatbinder.model import Role
from chatbinder.options import Choice, Options
from chatbinder.transcript.turns import Fork
from chatbinder.writers.writer import Context
from worker.assets import FONT_FOLDER
from worker.blobs import Blob
from worker.clock import browser_clock
from worker.handlers.desk import desk

Params = dict[str, Any]

# More would make drawing a report a long task. A bulk export carries the whole of it.
_MOST_ENTRIES = 200
_MOST_LINES = 20


@dataclass(frozen=True, slots=True)
class Account:
    entries: list[dict[str, object]]
    more: int

    @classmethod
    def of(cls, entries: Iterable[tuple[str, list[str]]]) -> "Account":
        found = [(heading, lines) for heading, lines in entries if lines]
        shown = found[:_MOST_ENTRIES]
        listed: list[dict[str, object]] = [{"heading": name, "lines": few(lines)} for name, lines in shown]
        return cls(listed, len(found) - len(shown))


def few(lines: list[str]) -> list[str]:
    return lines if len(lines) <= _MOST_LINES else [*lines[:_MOST_LINES], f"… +{len(lines) - _MOST_LINES}"]


@dataclass(frozen=True, slots=True)
class Troubles:
    problems: list[str]
    skipped: Account
    empty: int
    failed: int


@dataclass(frozen=True, slots=True)
class Row:
    key: str
    title: list[str]
    platform: str
    date: float | None
    turns: int
    starred: bool


@dataclass(frozen=True, slots=True)
class Listing:
    total: int
    matched: int
    start: int
    rows: list[Row]


@dataclass(frozen=True, slots=True)
class Tally:
    value: str
    name: str
    count: int


@dataclass(frozen=True, slots=True)
class Overview:
    months: dict[str, int]
    platforms: list[Tally]
    models: list[Tally]
    projects: list[Tally]


@dataclass(frozen=True, slots=True)
class Outline:
    title: str
    details: str
    preface: str
    ids: list[str]
    prompts: list[int]
    hits: list[int]
    # Where the branch shown has no hit, the end of one that has.
    elsewhere: str | None
    redacted: list[tuple[str, str]]
    notices: list[str]
    signed: bool
    styles: str


@dataclass(frozen=True, slots=True)
class DrawnTurn:
    index: int
    id: str
    role: Role
    speaker: str
    details: str
    gist: str
    html: str
    clipped: bool
    forks: list[Fork]


@dataclass(frozen=True, slots=True)
class Exported:
    file: Blob | None
    name: str
    converted: int
    failed: int
    report: Account


def clock_of(locale: Params) -> Clock:
    return browser_clock(locale["region"], locale["time_zone"])


def context_of(given: Params) -> Context:
    options = replace(Options(**given), redact_words=tuple(given["redact_words"]))
    labels = Labels(options.language)
    return Context(
        options,
        labels,
        clock_of(given),
        time.time(),
        (FONT_FOLDER,),
        system_fonts=False,
        resolve=desk.library.files.resolve,
    )


def choice_of(given: Params) -> Choice:
    only = frozenset(given["only"]) if "only" in given else None
    return Choice(given.get("leaf"), frozenset(given.get("omitted", ())), only)


def query_of(given: Params, locale: Params) -> Query:
    fields = {name: value for name, value in given.items() if value}
    for name, days_later in (("since", 0), ("until", 1)):
        if name in fields:
            # A year that is half typed, such as 0002, lies outside what a clock can place.
            day = min(max(fields[name], "1900-01-01"), "9000-01-01")
            fields[name] = start_of_day(day, clock_of(locale), days_later)
    return Query(**fields)
