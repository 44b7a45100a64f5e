"""Totals over many conversations."""

from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from functools import cache, partial
from typing import Any

from chatbinder.library.folding import fold
from chatbinder.library.query import Query
from chatbinder.library.summary import Summary
from chatbinder.locales import Clock


class Totals:
    """Each count is what choosing that value would list, with the other filters of `query` unchanged."""

    def __init__(self, query: Query) -> None:
        self._query = query
        self.platforms, self.models, self.projects, self.tags = (Counter[str]() for _ in range(4))
        # The filter takes "Work" and "work" for one tag, which is counted under the spelling met first.
        self._spellings: dict[bytes, str] = {}
        self._firsts: list[float] = []
        self._lasts = [] if query.active else self._firsts

    def add(self, summaries: Sequence[Summary]) -> None:
        admitted: Callable[[Query], list[Summary]] = cache(lambda query: query.admitted(summaries))

        def without(**unset: Any) -> list[Summary]:
            return admitted(replace(self._query, **unset))

        self.platforms.update(one.platform for one in without(platform=None) if one.platform)
        self.models.update(model for one in without(model=None) for model in one.models if model)
        self.projects.update(one.project for one in without(project=None) if one.project)
        tags = (tag for one in without(tag=None) for tag in one.tags if tag)
        self.tags.update(self._spellings.setdefault(fold(tag), tag) for tag in tags)
        dated = without(since=None, until=None)
        self._firsts += [one.date for one in dated if one.date]
        if self._query.active:
            self._lasts += [max(one.date, one.updated or 0) for one in dated if one.date]

    def months(self, clock: Clock) -> dict[str, int]:
        """Each "YYYY-MM" in which one began or, if the query is `active`, last changed. Oldest first."""
        month_of = cache(partial(_month, clock=clock))
        counts = {}
        self._firsts.sort()
        self._lasts.sort()
        # By bisection, so that few of the times have to be turned into dates.
        for times in self._firsts, self._lasts:
            at = 0
            while at < len(times):
                month = month_of(times[at])
                begun = bisect_right(self._firsts, month, key=month_of)
                counts[month] = begun - bisect_left(self._lasts, month, key=month_of)
                at = bisect_right(times, month, at + 1, key=month_of)
        return {f"{year:04}-{month:02}": count for (year, month), count in sorted(counts.items())}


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
