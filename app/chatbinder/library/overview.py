"""Totals over many conversations."""

from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta
from typing import Any

from chatbinder.library.query import Query
from chatbinder.library.summary import Summary
from chatbinder.locales import Clock


@dataclass(frozen=True, slots=True)
class Overview:
    """Counts of conversations. Months are "YYYY-MM", oldest first; the rest come most common first."""

    months: dict[str, int]
    platforms: dict[str, int]
    models: dict[str, int]
    projects: dict[str, int]
    tags: dict[str, int]


def overview_of(summaries: Sequence[Summary], clock: Clock, query: Query | None = None) -> Overview:
    """Each count is what choosing that value would list, with the other filters of `query` unchanged."""
    query = query or Query()

    def without(**unset: Any) -> Iterable[Summary]:
        others = replace(query, **unset)
        return filter(others.admits, summaries)

    def ranked(values: Iterable[str]) -> dict[str, int]:
        return dict(Counter(filter(None, values)).most_common())

    return Overview(
        months=_months(without(since=None, until=None), clock, query.active),
        platforms=ranked(summary.platform for summary in without(platform=None)),
        models=ranked(model for summary in without(model=None) for model in summary.models),
        projects=ranked(summary.project for summary in without(project=None)),
        tags=ranked(tag for summary in without(tag=None) for tag in summary.tags),
    )


def _months(summaries: Iterable[Summary], clock: Clock, active: bool) -> dict[str, int]:
    """For each month in which a conversation began or, if `active`, last changed."""
    spans = [(summary.date, max(summary.date, summary.updated or 0)) for summary in summaries if summary.date]
    firsts = sorted(_month(first, clock) for first, _ in spans)
    lasts = sorted(_month(last, clock) for _, last in spans) if active else firsts
    return {
        f"{month[0]:04}-{month[1]:02}": bisect_right(firsts, month) - bisect_left(lasts, month)
        for month in sorted({*firsts, *lasts})
    }


def start_of_day(day: str, clock: Clock, days_later: int = 0) -> float:
    """When a "YYYY-MM-DD" day, or a later one, begins in the person's zone: the bounds of a date filter."""
    midnight = (datetime.fromisoformat(day).replace(tzinfo=UTC) + timedelta(days_later)).timestamp()
    guess = midnight
    # The offset at the first guess is the wrong one if the clocks change in between.
    for _ in range(2):
        guess = midnight - (clock.local(guess).utcoffset() or timedelta()).total_seconds()
    return guess


def _month(time: float, clock: Clock) -> tuple[int, int]:
    # Asking the browser for an offset is slow, and matters just at a month's edges.
    moment = datetime.fromtimestamp(time, UTC)
    if not 1 < moment.day < 28:
        moment = clock.local(time)
    return moment.year, moment.month
