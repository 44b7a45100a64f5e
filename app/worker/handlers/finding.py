"""Searching the library. The page gets the rows that it shows, never the whole list."""

import asyncio
from collections import Counter
from itertools import pairwise

from chatbinder.library import Query, Summary
from chatbinder.library.hits import Span, hit_spans, snippet_of
from chatbinder.library.overview import overview_of
from chatbinder.locales import PLATFORM_NAMES
from chatbinder.model import Text
from worker.calls import Call
from worker.handlers.desk import desk
from worker.handlers.protocol import Listing, Overview, Row, Tally, clock_of, query_of

_COUNTED_AT_ONCE = 1000
_MOST_TITLE = 300
_MOST_OPENING = 160
# Rebuilding a conversation holds up the next keystroke, so one with more text than this has no snippet.
_MOST_BYTES_FOR_OPENING = 200_000
_MOST_BYTES_FOR_HIT = 2_000_000


def _listed(call: Call) -> tuple[Query, list[Summary]]:
    query = query_of(call.params["query"], call.params["locale"])
    return query, desk.keep("found", query, lambda: desk.library.find(query))


async def find(call: Call) -> Listing:
    query, found = _listed(call)
    count, terms = call.params["count"], query.terms
    start = max(0, min(call.params["start"], len(found) - count))
    rows = [_row(summary, terms) for summary in found[start : start + count]]
    return Listing(len(desk.library), len(found), start, rows)


async def keys(call: Call) -> list[str]:
    return [summary.key for summary in _listed(call)[1]]


async def snippets(call: Call) -> None:
    """Emits each row's line of text: the words around a hit or, with none, the first words."""
    terms = Query(text=call.params["text"]).terms
    for key in call.params["keys"]:
        try:
            pieces = _snippet(key, terms)
        except Exception:  # Opening or exporting the conversation tells of the fault; its row does without.
            pieces = []
        call.emit({"key": key, "snippet": pieces})
        await _give_way()


async def overview(call: Call) -> Overview:
    def tallies(counts: Counter[str], names: dict[str, str]) -> list[Tally]:
        return [Tally(value, names.get(value, value), count) for value, count in counts.most_common()]

    found = desk.library.find(Query(text=call.params["text"]))
    months, platforms, models, projects = (Counter[str]() for _ in range(4))
    for start in range(0, len(found), _COUNTED_AT_ONCE):
        await _give_way()
        part = overview_of(found[start : start + _COUNTED_AT_ONCE], clock_of(call.params["locale"]))
        months.update(part.months)
        platforms.update(part.platforms)
        models.update(part.models)
        projects.update(part.projects)
    named = tallies(platforms, PLATFORM_NAMES)
    return Overview(dict(sorted(months.items())), named, tallies(models, {}), tallies(projects, {}))


async def _give_way() -> None:
    """Sooner than `Call.breathe` would, since the next keystroke may be waiting."""
    await asyncio.sleep(0)


def _row(summary: Summary, terms: tuple[bytes, ...]) -> Row:
    title = summary.title[:_MOST_TITLE]
    platform = PLATFORM_NAMES.get(summary.platform, summary.platform)
    marked = _cut(title, list(hit_spans(title, terms)))
    return Row(summary.key, marked, platform, summary.date, summary.turns, summary.starred)


def _snippet(key: str, terms: tuple[bytes, ...]) -> list[str]:
    if desk.library.summary(key).length > (_MOST_BYTES_FOR_HIT if terms else _MOST_BYTES_FOR_OPENING):
        return []
    conversation = desk.library.load(key)
    if snippet := snippet_of(conversation, terms):
        return _cut(snippet.text, snippet.hits)
    parts = (part for message in conversation.branch() for part in message.parts)
    texts = (part.text for part in parts if isinstance(part, Text) and part.text.strip())
    return [" ".join(next(texts, "")[:_MOST_OPENING].split())]


def _cut(text: str, spans: list[Span]) -> list[str]:
    """In pieces rather than offsets, which JavaScript counts differently."""
    edges = [0, *(edge for span in spans for edge in span), len(text)]
    return [text[start:end] for start, end in pairwise(edges)]
