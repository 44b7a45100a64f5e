import pkgutil
import re
from importlib import import_module
from re import _parser

import pytest

import chatbinder
from chatbinder.patterns import regex

ONE_STEP = {"ANY", "ATOMIC_GROUP", "IN", "LITERAL", "NOT_LITERAL"}


def unsafe_repeats(node):
    if isinstance(node, tuple) and node and node[0] is _parser.POSSESSIVE_REPEAT:
        body = node[1][2]
        if len(body) > 1 or str(body[0][0]) not in ONE_STEP:
            yield body
    if isinstance(node, tuple | list | _parser.SubPattern):
        for child in node:
            yield from unsafe_repeats(child)


def is_safe(pattern):
    return not any(unsafe_repeats(_parser.parse(pattern.pattern, pattern.flags)))


def test_a_pattern_is_compiled_when_first_used():
    broken, letters = regex("("), regex("[a-z]+", re.IGNORECASE)
    assert letters.findall("One 2 three") == ["One", "three"]
    with pytest.raises(re.error):
        broken.match("")


def test_possessive_repeats_have_atomic_bodies():
    """Before Python 3.11.5, as on Debian 12, (?:…)*+ keeps what a failed round consumed; (?>…)*+ does not."""
    assert not is_safe(re.compile("(?:ab)*+"))
    modules = [
        import_module(found.name) for found in pkgutil.walk_packages(chatbinder.__path__, "chatbinder.")
    ]
    kinds = re.Pattern, type(regex(""))
    patterns = {value for module in modules for value in vars(module).values() if isinstance(value, kinds)}
    assert len(patterns) > 100
    assert [pattern.pattern for pattern in patterns if not is_safe(pattern)] == []
