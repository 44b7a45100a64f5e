"""Telling a generated key from a name in code, and a number in groups from a list of numbers."""

import re
from itertools import pairwise

from chatbinder.patterns import regex

_HEX = regex(r"(?=.{0,31}[0-9])(?=.{0,31}[a-f])(?:0x)?[0-9a-f]{8}[0-9a-f-]{8,}", re.IGNORECASE)
_WORD = regex(r"[A-Z]?[a-z]{3,}|[A-Z]{4,}(?![a-z])")
_UNSPEAKABLE = regex(r"^[^aeiouy]*$|[^aeiouy]{5}|q[^ul]|[jvxz][^aeiouypct]", re.IGNORECASE)
_DIGIT_SWITCH = regex(r"[A-Za-z](?=[0-9])|[0-9](?=[A-Za-z])")
_CASE_SWITCH = regex(r"[a-z][A-Z]")
_DIGITS = regex(r"[0-9]+")


def looks_random(value: str) -> bool:
    """Little of it can be spoken, and it keeps switching between capitals, small letters and digits."""
    if _HEX.fullmatch(value):
        return True
    value = value[:128]
    spoken = sum(len(word) for word in _WORD.findall(value) if not _UNSPEAKABLE.search(word))
    digit_switches = len(_DIGIT_SWITCH.findall(value))
    switches = digit_switches + len(_CASE_SWITCH.findall(value))
    if value.isalnum() and spoken < len(value) / 4:
        return switches >= 2
    return switches >= 4 and spoken < len(value) * (0.7 if digit_switches > 4 else 0.5)


def is_series(written: str) -> bool:
    """Groups that are round, or that go on by one plain step or by doubling."""
    groups = [int(group) for group in _DIGITS.findall(written)]
    if len(groups) < 3:
        return False
    steps = {after - before for before, after in pairwise(groups)}
    return (
        (len(steps) == 1 and 0 not in steps and (abs(min(steps)) <= 10 or min(steps) % 25 == 0))
        or all(group % 50 == 0 for group in groups)
        or all(group.bit_count() <= 1 for group in groups)
    )
