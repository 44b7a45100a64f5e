"""JSON that intake has not checked for nesting: inside a string, or in a side table of the export."""

import json
import re
from itertools import accumulate
from typing import Any

from chatbinder.limits import CONVERSATION_BYTES, JSON_DEPTH
from chatbinder.model import File

_NOT_BRACKET = re.compile(r'"(?>[^"\\]++|\\.)*+"?|[^"\[\]{}]++', re.DOTALL)
_DECODER = json.JSONDecoder(strict=False)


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


def file_text(file: File) -> str:
    """A text file that the platform wrote, or nothing if it is unreadable."""
    try:
        data = file.read(CONVERSATION_BYTES)
    except OSError:
        return ""
    return data.decode(json.detect_encoding(data), "replace")


def file_json(file: File) -> Any:
    """The value of a side table such as a list of file names, or None if it is unreadable."""
    return embedded_json(file_text(file))
