"""Typed access to JSON in which any key may be absent, null or of another type, or hold more JSON."""

import json
import math
import re
from itertools import accumulate
from typing import Any

from chatbinder.limits import JSON_DEPTH
from chatbinder.patterns import regex
from chatbinder.readers.reader import Json

_NOT_BRACKET = regex(r'"(?>[^"\\]++|\\.)*+"?|[^"\[\]{}]++', re.DOTALL)
_DECODER = json.JSONDecoder(strict=False)


def as_dict(value: object) -> Json:
    return value if isinstance(value, dict) else {}


def as_list(value: object) -> list[Any]:
    return value if isinstance(value, list) else []


def as_dicts(value: object) -> list[Json]:
    """The objects in a list."""
    return [item for item in value if isinstance(item, dict)] if isinstance(value, list) else []


def as_str(value: object) -> str:
    """A string as it is, a number as its digits, and anything else as nothing."""
    if isinstance(value, str):
        return value
    return str(value) if type(value) in (int, float) else ""


def as_size(value: object) -> int | None:
    if isinstance(value, str) and value.isdecimal() and len(value) < 20:
        return int(value)
    if isinstance(value, bool) or not isinstance(value, int | float):
        return None
    return int(value) if 0 <= value < math.inf else None


def dig(value: object, *keys: str) -> Any:
    """The value at a path of keys, or None."""
    for key in keys:
        if not isinstance(value, dict):
            return None
        value = value.get(key)
    return value


def as_shown(value: object) -> str:
    """A tool's input or result as text: a string as it is, anything else as indented JSON."""
    if value is None or isinstance(value, str):
        return value or ""
    return json.dumps(value, ensure_ascii=False, indent=2, sort_keys=True)


def embedded_json(value: object) -> Any:
    """The value that a string starts with, or None. Anything but a string is already decoded."""
    if not isinstance(value, str):
        return value
    if value.count("[") + value.count("{") > JSON_DEPTH:
        steps = (1 if bracket in "[{" else -1 for bracket in _NOT_BRACKET.sub("", value))
        if max(accumulate(steps), default=0) > JSON_DEPTH:
            return None
    try:
        return _DECODER.raw_decode(value.lstrip())[0]
    except (ValueError, RecursionError):
        return None
