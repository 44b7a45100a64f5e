"""Totals over many conversations."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

from chatbinder.library.summary import Summary
from chatbinder.locales import Clock


@dataclass(frozen=True, slots=True)
class Overview:
    """Counts of conversations. Months are "YYYY-MM", oldest first; the rest come most common first."""

    months: dict[str, int]
    platforms: dict[str, int]
    models: dict[str, int]
    projects: dict[str, int]


def overview_of(summaries: Sequence[Summary], clock: Clock) -> Overview:
    months = Counter(_month(summary.date, clock) for summary in summaries if summary.date)
    return Overview(
        months={f"{year:04}-{month:02}": count for (year, month), count in sorted(months.items())},
        platforms=dict(Counter(summary.platform for summary in summaries).most_common()),
        models=dict(Counter(model for summary in summaries for model in summary.models).most_common()),
        projects=dict(Counter(summary.project for summary in summaries if summary.project).most_common()),
    )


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
