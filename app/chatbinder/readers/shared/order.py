"""Putting records in time order when some have no time."""

from collections.abc import Callable
from itertools import accumulate
from typing import TypeVar

T = TypeVar("T")


def in_time_order(items: list[T], time_of: Callable[[T], float | None]) -> list[T]:
    """A stable sort, in which an item with no time stays behind the one that it followed."""
    stated: list[float] = [time_of(item) or 0 for item in items]
    times = accumulate(stated, lambda last, time: time or last)
    return [item for _, item in sorted(zip(times, items, strict=True), key=lambda pair: pair[0])]
