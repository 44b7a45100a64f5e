"""Dates from the browser's Intl, so that the page ships neither locale nor time zone data."""

from dataclasses import dataclass
from datetime import datetime, timedelta, timezone
from functools import cache, lru_cache
from typing import Any

import js

from chatbinder.locales import Clock

_DAY = 86_400


@dataclass(frozen=True, slots=True)
class Locale:
    language: str
    region: str
    time_zone: str

    @property
    def clock(self) -> Clock:
        return browser_clock(self.region, self.time_zone)


def _formatter(region: str, time_zone: str, **fields: str) -> Any:
    if time_zone:
        fields["timeZone"] = time_zone
    settings = js.Object.new()
    for name, value in fields.items():
        setattr(settings, name, value)
    return js.Intl.DateTimeFormat.new(region or None, settings).format


@cache
def browser_clock(region: str, time_zone: str = "") -> Clock:
    """A medium date and a short time. An empty region or zone is the browser's own."""
    spell = _formatter(region, time_zone, dateStyle="medium", timeStyle="short")
    spell_time = _formatter(region, time_zone, timeStyle="short")
    name_zone = _formatter("en-US", time_zone, timeZoneName="longOffset")

    @lru_cache(maxsize=4096)
    def zone_at(time: float) -> timezone:
        # "1/2/2026, GMT+05:30", or a bare "GMT" for no offset.
        offset = name_zone(time * 1000).rpartition("GMT")[2] or "+00:00"
        span = timedelta(hours=int(offset[1:3]), minutes=int(offset[4:6]))
        return timezone(span if offset[0] == "+" else -span)

    def local(time: float) -> datetime:
        # Crossing into JavaScript is the cost here, and most days have one offset throughout.
        midnight = time - time % _DAY
        zone = zone_at(midnight)
        return datetime.fromtimestamp(time, zone if zone == zone_at(midnight + _DAY) else zone_at(time))

    def spell_day(time: float) -> str:
        # From the end, since Finnish writes "10.10.2026 klo 10.10".
        before, found, after = spell(time * 1000).rpartition(spell_time(time * 1000))
        if found:
            return f"{before}{{0}}{after}"
        return f"{_formatter(region, time_zone, dateStyle='medium')(time * 1000)} {{0}}"

    return Clock(local, spell_day, lambda time: spell_time(time * 1000))
