"""Putting records in time order when some have no time."""

from collections.abc import Callable
from typing import TypeVar

T = TypeVar("T")


def in_time_order(items: list[T], time_of: Callable[[T], float | None]) -> list[T]:
    """A stable sort, in which an item with no time stays behind the one that it followed."""
    last = 0.0
    times = [last := time_of(item) or last for item in items]
    return [item for _, item in sorted(zip(times, items, strict=True), key=lambda pair: pair[0])]
