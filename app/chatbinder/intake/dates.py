"""Dates as they are printed for people, in any language: by Google Takeout, or by a spreadsheet."""

import json
import re
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta, timezone
from functools import cache
from pathlib import Path
from typing import Literal

from chatbinder.patterns import regex

Order = Literal["day", "month"]

_LONGEST = 80
_CLOCK = regex(r"(?<![\d:+-])(\d{1,2}):(\d\d)(?::(\d\d)(?:[.,]\d+)?)?(?!\d)")
# Danish, Finnish and Indonesian write 14.05.09, which follows the date and so is the last such group.
_DOTTED_CLOCK = regex(r".*\d.*\s(\d{1,2})\.(\d\d)\.(\d\d)(?![\d.])")
_OFFSET = regex(r"([+\-−])\s?(\d{1,2})(?::?(\d\d))?\s*$")
_WORDS = regex(r"[^\s\d,،/:()\-]+")
_DIRECTION_MARKS = dict.fromkeys([0x200E, 0x200F, 0x61C, *range(0x202A, 0x202F)])
# Thai accounts count years from the Buddha.
_BUDDHIST_FROM, _BUDDHIST_ERA = 2500, 543
_MOST_OTHER_WORDS = 4


@dataclass(frozen=True, slots=True)
class Printed:
    """A printed date, taken apart."""

    year: int
    # Day and month in the order printed, and which comes first if the spelling shows it.
    pair: tuple[int, int]
    order: Order | None
    clock: timedelta | None
    # None where no zone is printed, or its label is unknown or means several zones.
    offset: timedelta | None
    zone: str

    def moment(self, order: Order | None = None) -> datetime | None:
        """The time, as UTC where there is no offset. `order` settles 03/04/2026."""
        first, second = self.pair
        order = self.order or order
        if order is None and first != second:
            return None
        day, month = (first, second) if order == "day" else (second, first)
        try:
            zone = UTC if self.offset is None else timezone(self.offset)
            return datetime(self.year, month, day, tzinfo=zone) + (self.clock or timedelta())
        except (ValueError, OverflowError):
            return None


@dataclass(frozen=True, slots=True)
class _Tables:
    months: dict[str, int]
    periods: dict[str, int]
    zones: dict[str, timedelta]


@cache
def _tables() -> _Tables:
    data = json.loads(Path(__file__).with_suffix(".json").read_bytes())
    return _Tables(
        {name: month for month, names in enumerate(data["months"], 1) for name in names.split()},
        {name: hours for period, hours in (("am", 0), ("pm", 12)) for name in data[period].split()},
        {
            name: timedelta(hours=float(hours))
            for hours, names in data["zones"].items()
            for name in names.split()
        },
    )


def _words(text: str) -> list[str]:
    plain = (word.casefold().replace(".", "").replace("\u0307", "") for word in _WORDS.findall(text))
    return [word for word in plain if word]


def _split(text: str) -> tuple[str, list[int], str]:
    """What precedes the time of day, its numbers, and what follows."""
    clock = _CLOCK.search(text) or _DOTTED_CLOCK.match(text)
    if not clock:
        return text, [], ""
    return text[: clock.start(1)], [int(number or 0) for number in clock.groups()], text[clock.end() :]


def looks_printed(text: str) -> bool:
    """Whether a line has a date's shape, with seconds, even if its language is unknown."""
    if len(text) > _LONGEST or not re.search(r"\d[:.]\d\d[:.]\d\d", text):
        return False
    before, clock, after = _split(text)
    numbers = re.findall(r"\d+", before + " " + _OFFSET.sub("", after))
    has_year = any(len(number) == 4 for number in numbers)
    return bool(clock) and has_year and len(numbers) in (2, 3) and len(_words(text)) <= _MOST_OTHER_WORDS + 3


def read_printed(text: str) -> Printed | None:
    """None unless the text is wholly a date, with or without a time of day."""
    if len(text) > _LONGEST:
        return None
    date, clock, after = _split(text.translate(_DIRECTION_MARKS).strip())
    if clock and not re.search(r"\d", date):
        # Vietnamese puts the time first, and the zone after it.
        zone, _, date = after.strip().partition(" ")
        date, after = (f"{zone} {date}", "") if zone[:1].isdigit() else (date, zone)
    parts = _date_parts(date)
    if parts is None or (clock and (clock[0] > 24 or max(clock) > 59)):
        return None
    period, zone, offset = _period_and_zone(date, after)
    time_of_day = None
    if clock:
        hours = clock[0] if period is None or clock[0] > 12 else clock[0] % 12 + period
        time_of_day = timedelta(hours=hours, minutes=clock[1], seconds=clock[2])
    return Printed(*parts, time_of_day, offset, zone)


def _date_parts(date: str) -> tuple[int, tuple[int, int], Order | None] | None:
    numbers = re.findall(r"\d+", date)
    words = _words(date)
    # A weekday may be spelt like a month ("mar."), and comes first. Hebrew joins "in" to the month.
    months = _tables().months
    named = [month for word in words if (month := months.get(word) or months.get(word.removeprefix("ב")))]
    if len(words) > _MOST_OTHER_WORDS + 1 or len(numbers) not in (2, 3) or (len(numbers) == 2 and not named):
        return None
    year_first = len(numbers[0]) == 4
    year = int(numbers.pop(0 if year_first else -1))
    year += 2000 if year < 100 else -_BUDDHIST_ERA if year > _BUDDHIST_FROM else 0
    if len(numbers) == 1:
        return year, (int(numbers[0]), named[-1]), "day"
    first, second = map(int, numbers)
    order: Order | None = None
    if year_first or second > 12:
        order = "month"
    elif first > 12 or re.search(r"\d\.\s?\d", date) or "thg" in words or "tháng" in words:
        order = "day"
    return year, (first, second), order


def _period_and_zone(date: str, after: str) -> tuple[int | None, str, timedelta | None]:
    tables = _tables()
    offset = None
    if numeric := _OFFSET.search(after):
        offset = timedelta(hours=int(numeric[2]), minutes=int(numeric[3] or 0)) * (
            1 if numeric[1] == "+" else -1
        )
    label = (after.split() or [""])[-1].strip("()")
    offset = tables.zones.get(label) if offset is None else offset
    # "PM", "p. m.", or, before the time, "오후".
    later = _words(after)
    last_before = _words(re.split(r"[\d日일]", date)[-1])[-1:]
    names = ["".join(later[:2]), "".join(later[:1]), *last_before]
    period = next((tables.periods[name] for name in names if name in tables.periods), None)
    is_period = period is not None and "".join(later) in tables.periods
    return period, "" if is_period else label, offset
