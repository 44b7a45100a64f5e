"""Searching the library. The page gets the rows that it shows, never the whole list."""

from collections import Counter
from dataclasses import asdict, dataclass
from itertools import pairwise
from typing import TYPE_CHECKING

from chatbinder.library import Query, Summary
from chatbinder.library.overview import Totals, start_of_day
from chatbinder.library.query import Sort
from chatbinder.locales import PLATFORM_NAMES
from worker.calls import Call, give_way, handler
from worker.clock import Locale
from worker.results import Results, filtered, listed_title, results_of
from worker.session import session

if TYPE_CHECKING:
    from chatbinder.library.search import Hit

_MOST_TITLE = 300
# Looking for the passage holds up the next keystroke, so with more text than this a row keeps its opening.
_MOST_BYTES_FOR_HIT = 2_000_000
# Near matches that come within this time are drawn with the full ones, which saves a flicker.
_NEAR_SECONDS = 0.03
# A keystroke does not wait for more of the overview than this many conversations.
_COUNTED_AT_ONCE = 2000


@dataclass(frozen=True, slots=True)
class Search:
    """A `Query` as the page's fields hold it: empty where not set; days as "YYYY-MM-DD", inclusive."""

    text: str
    sort: Sort
    # Whether the best matches come first, where there is a text.
    best: bool
    platform: str
    model: str
    project: str
    tag: str
    since: str
    until: str
    active: bool
    starred: bool
    has_pictures: bool
    has_code: bool
    private: bool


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
    opening: str
    # Of a near match: each kind of assumption, the word of the query, and the word that was found.
    assumed: list[tuple[str, str, str]]


@dataclass(frozen=True, slots=True)
class Listing:
    """The list has `full` matches and then `near` ones. Only ticked near ones count as `matched`."""

    total: int
    matched: int
    full: int
    near: int
    # False while full matches are still coming.
    counted: bool
    # False while near matches may still come.
    complete: bool
    start: int
    rows: list[Row]
    # How many of the `total` are projects, memories and the like.
    private: int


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
    tags: list[Tally]


def _query(search: Search, locale: Locale) -> Query:
    fields = {name: value for name, value in asdict(search).items() if value and name != "best"}
    for name, days_later in (("since", 0), ("until", 1)):
        if name in fields:
            # A year that is half typed, such as 0002, lies outside what a clock can place.
            day = min(max(fields[name], "1900-01-01"), "9000-01-01")
            fields[name] = start_of_day(day, locale.clock, days_later)
    return Query(**fields)


def _private() -> list[Summary]:
    library = session.library
    return session.keep("private", library.revision, lambda: library.find(Query(private=True)))


def _listed(search: Search, locale: Locale) -> Results:
    return results_of("listed", _query(search, locale), search.best)


@handler
async def find(
    call: Call[Listing], query: Search, locale: Locale, start: int, count: int, ticked: frozenset[str]
) -> Listing:
    """Whatever takes a while is emitted as it comes: some full matches, then all of them."""
    results = _listed(query, locale)

    def listing() -> Listing:
        full, near = results.full, results.near
        first = max(0, min(start, full + near - count))
        rows = [
            _row(summary, results.hits.get(summary.key)) for summary in results.rows(first, first + count)
        ]
        matched = full + sum(hit.near for hit in map(results.hits.get, ticked if near else ()) if hit)
        sizes = len(session.library), matched, full, near
        return Listing(*sizes, results.counted, results.complete, first, rows, len(_private()))

    await results.count(on_more=lambda: call.emit(listing()))
    if results.full < start + count:
        await results.finish(within=_NEAR_SECONDS)
    if not results.complete:
        call.emit(listing())
        await results.finish()
    return listing()


@handler
async def keys(call: Call[None], query: Search, locale: Locale, near: bool = False) -> list[str]:
    results = _listed(query, locale)
    await (results.finish() if near else results.count())
    return [summary.key for summary in results.rows(0, None if near else results.full)]


@handler
async def in_order(call: Call[None], keys: frozenset[str], query: Search, locale: Locale) -> list[str]:
    """In the chosen sort, whether or not they are listed now. Best match can rank only those that are."""
    ranked: list[Summary] = []
    if query.best and query.text.strip():
        await (results := _listed(query, locale)).finish()
        ranked = results.rows()
    every = (summary.key for summary in [*ranked, *filtered("all", Query(sort=query.sort)), *_private()])
    return list(dict.fromkeys(filter(keys.__contains__, every)))


@handler
async def snippets(call: Call[RowSnippet], keys: list[str], query: Search, locale: Locale) -> None:
    """Emits the words around each row's passage, or nothing to keep the row's opening."""
    results = _listed(query, locale)
    for key in keys:
        if not results.hits.get(key):
            await results.finish()
        try:
            pieces = _snippet(hit) if (hit := results.hits.get(key)) else []
        except Exception:  # Opening or exporting the conversation tells of the fault; its row does without.
            pieces = []
        call.emit(RowSnippet(key, pieces))
        await give_way()


@handler
async def overview(call: Call[None], query: Search, locale: Locale) -> Overview:
    """Each count is what choosing that value would list."""

    def tallies(counts: Counter[str], names: dict[str, str]) -> list[Tally]:
        return [Tally(value, names.get(value, value), count) for value, count in counts.most_common()]

    asked, unfiltered = _query(query, locale), Query(text=query.text, private=query.private)
    # Mostly it is the search that the list has made already.
    slot = "listed" if query.text and query.best and asked == unfiltered else "counted"
    await (results := results_of(slot, unfiltered)).count()
    totals = Totals(asked)
    for start in range(0, results.full, _COUNTED_AT_ONCE):
        totals.add(results.rows(start, min(start + _COUNTED_AT_ONCE, results.full)))
        await give_way()
    others = (tallies(counts, {}) for counts in (totals.models, totals.projects, totals.tags))
    return Overview(totals.months(locale.clock), tallies(totals.platforms, PLATFORM_NAMES), *others)


@handler
async def index(call: Call[None]) -> None:
    """For when nobody is waiting. What is done stays done if it is dropped."""
    library = session.library
    for _ in library.searcher.index():
        await give_way()
        if library is not session.library:
            return


def _row(summary: Summary, hit: "Hit | None") -> Row:
    title = listed_title(summary)[:_MOST_TITLE]
    entry = session.library.entries.get(summary.key)
    return Row(
        key=summary.key,
        title=_cut(title, hit.marker.spans(title) if hit else []),
        platform=PLATFORM_NAMES.get(summary.platform, summary.platform),
        date=summary.date,
        turns=summary.turns,
        starred=summary.starred,
        tags=summary.tags,
        opening=entry.opening if entry else "",
        assumed=list(hit.assumed) if hit else [],
    )


def _snippet(hit: "Hit") -> list[str]:
    if hit.summary.length > _MOST_BYTES_FOR_HIT:
        return []
    passage = hit.marker.passage(session.library.load(hit.summary.key))
    return _cut(passage.snippet, passage.snippet_spans) if passage else []


def _cut(text: str, spans: list[tuple[int, int]]) -> list[str]:
    """In pieces rather than offsets, which JavaScript counts differently."""
    edges = [0, *(edge for span in spans for edge in span), len(text)]
    return [text[start:end] for start, end in pairwise(edges)]
