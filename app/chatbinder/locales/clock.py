"""Dates in the person's regional format and time zone."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import cache


@dataclass(frozen=True, slots=True)
class Clock:
    """How times are shown. The page builds one from the browser's Intl, and so ships no locale data."""

    # Unix seconds to an aware datetime in the person's zone.
    local: Callable[[float], datetime]
    # Unix seconds to a medium date and a short time.
    spell: Callable[[float], str]

    def when(self, time: float) -> str:
        return self.spell(time).replace("\u00a0", " ").replace("\u202f", " ")

    def offset(self, time: float) -> str:
        """The zone as "GMT+02:00"."""
        digits = self.local(time).strftime("%z")
        return f"GMT{digits[:3]}:{digits[3:5]}"


@cache
def regional_clock(region: str, time_zone: str = "") -> Clock:
    """A clock from CLDR's data. Raises ValueError for an unknown region or zone."""
    from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

    from babel import Locale, UnknownLocaleError
    from babel.dates import parse_pattern

    try:
        locale = Locale.parse(region.replace("-", "_"))
    except (UnknownLocaleError, ValueError) as error:
        raise ValueError(f"unknown region {region!r}; use a tag such as en-GB") from error
    try:
        zone = ZoneInfo(time_zone) if time_zone else None
    except (ZoneInfoNotFoundError, ValueError, OSError) as error:
        raise ValueError(f"unknown time zone {time_zone!r}; use a name such as Europe/Berlin") from error
    joiner = str(locale.datetime_formats["medium"])
    pattern = parse_pattern(joiner.format(locale.time_formats["short"], locale.date_formats["medium"]))

    def local(time: float) -> datetime:
        return datetime.fromtimestamp(time, UTC).astimezone(zone)

    return Clock(local, lambda time: pattern.apply(local(time), locale))


def utc_stamp(time: float) -> str:
    """UTC with milliseconds, as in 2026-07-18T10:32:00.000Z."""
    return datetime.fromtimestamp(time, UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z")
