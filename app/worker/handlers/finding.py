"""Searching the library. The page gets the rows that it shows, never the whole list."""

import asyncio
from collections import Counter
from dataclasses import asdict, dataclass
from itertools import pairwise

from chatbinder.library import Query, Summary
from chatbinder.library.hits import Span, hit_spans, snippet_of
from chatbinder.library.overview import overview_of, start_of_day
from chatbinder.library.query import Sort
from chatbinder.locales import PLATFORM_NAMES
from chatbinder.model import Text
from worker.calls import Call, handler
from worker.clock import Locale
from worker.session import session

_COUNTED_AT_ONCE = 1000
_MOST_TITLE = 300
_MOST_OPENING = 160
# Rebuilding a conversation holds up the next keystroke, so one with more text than this has no snippet.
_MOST_BYTES_FOR_OPENING = 200_000
_MOST_BYTES_FOR_HIT = 2_000_000


@dataclass(frozen=True, slots=True)
class Search:
    """A `Query` as the page's fields hold it: empty where not set; days as "YYYY-MM-DD", inclusive."""

    text: str
    sort: Sort
    platform: str
    model: str
    project: str
    since: str
    until: str
    starred: bool
    has_pictures: bool
    has_code: bool


@dataclass(frozen=True, slots=True)
class Row:
    key: str
    # In pieces, of which every second one is a hit.
    title: list[str]
    platform: str
    date: float | None
    turns: int
    starred: bool
    tags: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Listing:
    total: int
    matched: int
    start: int
    rows: list[Row]


@dataclass(frozen=True, slots=True)
class RowSnippet:
    key: str
    snippet: list[str]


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


def _listed(search: Search, locale: Locale) -> tuple[Query, list[Summary]]:
    fields = {name: value for name, value in asdict(search).items() if value}
    for name, days_later in (("since", 0), ("until", 1)):
        if name in fields:
            # A year that is half typed, such as 0002, lies outside what a clock can place.
            day = min(max(fields[name], "1900-01-01"), "9000-01-01")
            fields[name] = start_of_day(day, locale.clock, days_later)
    query = Query(**fields)
    return query, session.keep("found", query, lambda: session.library.find(query))


@handler
async def find(call: Call[None], query: Search, locale: Locale, start: int, count: int) -> Listing:
    asked, found = _listed(query, locale)
    terms = asked.terms
    start = max(0, min(start, len(found) - count))
    rows = [_row(summary, terms) for summary in found[start : start + count]]
    return Listing(len(session.library), len(found), start, rows)


@handler
async def keys(call: Call[None], query: Search, locale: Locale) -> list[str]:
    return [summary.key for summary in _listed(query, locale)[1]]


@handler
async def snippets(call: Call[RowSnippet], keys: list[str], text: str) -> None:
    """Emits each row's line of text: the words around a hit or, with none, the first words."""
    terms = Query(text=text).terms
    for key in keys:
        try:
            pieces = _snippet(key, terms)
        except Exception:  # Opening or exporting the conversation tells of the fault; its row does without.
            pieces = []
        call.emit(RowSnippet(key, pieces))
        await _give_way()


@handler
async def overview(call: Call[None], text: str, locale: Locale) -> Overview:
    def tallies(counts: Counter[str], names: dict[str, str]) -> list[Tally]:
        return [Tally(value, names.get(value, value), count) for value, count in counts.most_common()]

    found = session.library.find(Query(text=text))
    months, platforms, models, projects = (Counter[str]() for _ in range(4))
    for start in range(0, len(found), _COUNTED_AT_ONCE):
        await _give_way()
        part = overview_of(found[start : start + _COUNTED_AT_ONCE], locale.clock)
        months.update(part.months)
        platforms.update(part.platforms)
        models.update(part.models)
        projects.update(part.projects)
    named = tallies(platforms, PLATFORM_NAMES)
    return Overview(dict(sorted(months.items())), named, tallies(models, {}), tallies(projects, {}))


async def _give_way() -> None:
    """Sooner than `Call.checkpoint` would, since the next keystroke may be waiting."""
    await asyncio.sleep(0)


def _row(summary: Summary, terms: tuple[bytes, ...]) -> Row:
    title = summary.title[:_MOST_TITLE]
    platform = PLATFORM_NAMES.get(summary.platform, summary.platform)
    marked = _cut(title, list(hit_spans(title, terms)))
    return Row(summary.key, marked, platform, summary.date, summary.turns, summary.starred, summary.tags)


def _snippet(key: str, terms: tuple[bytes, ...]) -> list[str]:
    if session.library.summary(key).length > (_MOST_BYTES_FOR_HIT if terms else _MOST_BYTES_FOR_OPENING):
        return []
    conversation = session.library.load(key)
    if snippet := snippet_of(conversation, terms):
        return _cut(snippet.text, snippet.hits)
    parts = (part for message in conversation.branch() for part in message.parts)
    texts = (part.text for part in parts if isinstance(part, Text) and part.text.strip())
    return [" ".join(next(texts, "")[:_MOST_OPENING].split())]


def _cut(text: str, spans: list[Span]) -> list[str]:
    """In pieces rather than offsets, which JavaScript counts differently."""
    edges = [0, *(edge for span in spans for edge in span), len(text)]
    return [text[start:end] for start, end in pairwise(edges)]
