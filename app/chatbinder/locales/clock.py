"""Dates in the person's regional format and time zone."""

from collections.abc import Callable
from datetime import UTC, datetime, time, timedelta
from functools import cache

from chatbinder.patterns import regex

_DAY = 86_400
_RTL_LETTER = regex("[\u0590-\u06ff]")


class Clock:
    """How times are shown. The page builds one from the browser's Intl, and so ships no locale data.

    Each function takes Unix seconds. `local` gives an aware datetime in the person's zone, `spell_time` a
    short time, and `spell_day` a medium date with "{0}" where the time goes.
    """

    def __init__(
        self,
        local: Callable[[float], datetime],
        spell_day: Callable[[float], str],
        spell_time: Callable[[float], str],
    ) -> None:
        self.local, self._spell_day, self._spell_time = local, spell_day, spell_time
        # Spelling is slow, and an export's messages fall on few days and at most 1,440 minutes of a day.
        self._offsets: dict[float, float | None] = {}
        self._days: dict[float, str] = {}
        self._minutes: dict[float, str] = {}

    def when(self, seconds: float) -> str:
        day, within = divmod(seconds + self._offset_at(seconds), _DAY)
        if day not in self._days:
            self._days[day] = _plain_spaces(self._spell_day(seconds))
        if (minute := within // 60) not in self._minutes:
            self._minutes[minute] = _plain_spaces(self._spell_time(seconds))
        written = self._days[day].replace("{0}", self._minutes[minute])
        # Without this mark, the day's digits would cling to a Latin word before them, such as "ChatGPT".
        return f"\u200f{written}" if not written.isascii() and _RTL_LETTER.search(written) else written

    def _offset_at(self, seconds: float) -> float:
        if (day := seconds // _DAY) not in self._offsets:
            first, last = (self._exact_offset(edge * _DAY) for edge in (day, day + 1))
            self._offsets[day] = first if first == last else None
        offset = self._offsets[day]
        return self._exact_offset(seconds) if offset is None else offset

    def _exact_offset(self, seconds: float) -> float:
        return (self.local(seconds).utcoffset() or timedelta()).total_seconds()

    def offset(self, seconds: float) -> str:
        """The zone as "GMT+02:00"."""
        digits = self.local(seconds).strftime("%z")
        return f"GMT{digits[:3]}:{digits[3:5]}"


def _plain_spaces(text: str) -> str:
    return text.replace("\u00a0", " ").replace("\u202f", " ")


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
    joiner = str(locale.datetime_formats["medium"]).replace("'", "")

    def local(seconds: float) -> datetime:
        return datetime.fromtimestamp(seconds, UTC).astimezone(zone)

    def spell_day(seconds: float) -> str:
        return joiner.replace("{1}", locale.date_formats["medium"].apply(local(seconds).date(), locale))

    pattern = parse_pattern(locale.time_formats["short"].pattern.replace("mm", "{0}"))
    spell_hour = cache(lambda hour, minute: str(pattern.apply(time(hour, minute), locale)))

    def spell_time(seconds: float) -> str:
        moment = local(seconds)
        # Spelling is slow, so one serves for a whole hour but its start, which may be "noon".
        minute = min(moment.minute, 1) if "{0}" in pattern.pattern else moment.minute
        return spell_hour(moment.hour, minute).replace("{0}", f"{moment.minute:02}")

    return Clock(local, spell_day, spell_time)


def utc_stamp(seconds: float) -> str:
    """UTC with milliseconds, as in 2026-07-18T10:32:00.000Z."""
    return datetime.fromtimestamp(seconds, UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z")
