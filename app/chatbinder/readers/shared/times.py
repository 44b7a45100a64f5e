"""Every machine spelling of a time, as Unix seconds."""

from datetime import UTC, datetime

# Seconds would put this in the year 5138, so anything larger counts milliseconds.
_MILLISECONDS_FROM = 1e11
# A day inside what datetime can hold in any zone, on any system.
_EARLIEST, _LATEST = 86_400, 32_000_000_000


def parse_time(value: object) -> float | None:
    """Reads epoch seconds or milliseconds, ISO 8601 (UTC where it names no zone) and BSON's wrappers."""
    if type(value) is float and _EARLIEST < value < _LATEST:
        return value
    while isinstance(value, dict):
        value = value.get("$date", value.get("$numberLong"))
    if isinstance(value, str):
        value = _from_text(value.strip())
    if isinstance(value, bool) or not isinstance(value, int | float) or not value < _LATEST * 1000:
        return None
    seconds = value / 1000 if value > _MILLISECONDS_FROM else value
    return float(seconds) if _EARLIEST < seconds < _LATEST else None


def _from_text(text: str) -> float | None:
    try:
        if text.replace(".", "", 1).isdecimal():
            return float(text)
        moment = datetime.fromisoformat(text.upper())
        return (moment if moment.tzinfo else moment.replace(tzinfo=UTC)).timestamp()
    except (ValueError, OverflowError):
        return None
