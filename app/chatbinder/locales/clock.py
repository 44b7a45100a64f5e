"""Dates in the person's regional format and time zone."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import UTC, datetime, time
from functools import cache, partial


@dataclass(frozen=True, slots=True)
class Clock:
    """How times are shown. The page builds one from the browser's Intl, and so ships no locale data."""

    # Unix seconds to an aware datetime in the person's zone.
    local: Callable[[float], datetime]
    # Unix seconds to a medium date and a short time.
    spell: Callable[[float], str]

    def when(self, seconds: float) -> str:
        return self.spell(seconds).replace("\u00a0", " ").replace("\u202f", " ")

    def offset(self, seconds: float) -> str:
        """The zone as "GMT+02:00"."""
        digits = self.local(seconds).strftime("%z")
        return f"GMT{digits[:3]}:{digits[3:5]}"


@cache
def regional_clock(region: str, time_zone: str = "") -> Clock:
    """A clock from CLDR's data. Raises ValueError for an unknown region or zone."""
    from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

    from babel import Locale, UnknownLocaleError

    try:
        locale = Locale.parse(region.replace("-", "_"))
    except (UnknownLocaleError, ValueError) as error:
        raise ValueError(f"unknown region {region!r}; use a tag such as en-GB") from error
    try:
        zone = ZoneInfo(time_zone) if time_zone else None
    except (ZoneInfoNotFoundError, ValueError, OSError) as error:
        raise ValueError(f"unknown time zone {time_zone!r}; use a name such as Europe/Berlin") from error
    joiner = str(locale.datetime_formats["medium"]).replace("'", "")
    # Babel is slow, and an export's messages fall on few days and at most 1,440 minutes of a day.
    spell_day = cache(partial(locale.date_formats["medium"].apply, locale=locale))
    spell_minute = cache(lambda *minute: locale.time_formats["short"].apply(time(*minute), locale))

    def local(seconds: float) -> datetime:
        return datetime.fromtimestamp(seconds, UTC).astimezone(zone)

    def spell(seconds: float) -> str:
        moment = datetime.fromtimestamp(seconds, zone)
        return joiner.format(spell_minute(moment.hour, moment.minute), spell_day(moment.date()))

    return Clock(local, spell)


def utc_stamp(seconds: float) -> str:
    """UTC with milliseconds, as in 2026-07-18T10:32:00.000Z."""
    return datetime.fromtimestamp(seconds, UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z")
