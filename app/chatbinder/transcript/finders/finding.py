"""What every finder returns, and where a value may begin and end."""

import re
from typing import NamedTuple

# Not \w: Chinese and Japanese put a number straight after a word.
BEFORE = r"(?<![A-Za-z0-9])"
AFTER = r"(?![A-Za-z0-9])"
# Digits within a longer number, date, version or UUID are not a value of their own.
NUMBER_BEFORE = BEFORE + r"(?<![0-9][.-])(?<![0-9a-f]{4}-)"


class Finding(NamedTuple):
    start: int
    end: int
    kind: str
    # The same for every spelling of one value.
    identity: str


def letters_and_digits(value: str) -> str:
    return "".join(filter(str.isalnum, value)).casefold()


def preceded_by(pattern: re.Pattern[str], text: str, at: int, reach: int = 48) -> re.Match[str] | None:
    """A match within the few characters before `at`, which is where \\Z matches."""
    return pattern.search(text, max(0, at - reach), at)
