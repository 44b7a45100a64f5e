"""Patterns that are compiled when first used: a run needs few of the hundreds, and they slow its start."""

import re
from typing import Any, AnyStr, cast


class _Deferred:
    def __init__(self, pattern: str | bytes, flags: int) -> None:
        self.pattern, self.flags = pattern, flags

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        setattr(self, name, value := getattr(re.compile(self.pattern, self.flags), name))
        return value


def regex(pattern: AnyStr, flags: int = 0) -> re.Pattern[AnyStr]:
    """`re.compile` for a constant. Use the result's methods, since the functions of `re` refuse it."""
    return cast(re.Pattern[AnyStr], _Deferred(pattern, flags))
