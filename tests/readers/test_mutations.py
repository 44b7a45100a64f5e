"""Any export with keys deleted, nulled or retyped gives a result or a named problem, never a traceback."""

import copy
from functools import cache

import pytest
from hypothesis import given
from hypothesis import strategies as st

from chatbinder.locales import Labels
from tests.support.exporting import export_all, library_of
from tests.support.platforms import PLATFORMS, dump, exports_of, load
from tests.support.reading import read

DELETED = object()
STAND_INS = [
    DELETED,
    None,
    True,
    False,
    0,
    -1,
    1.5,
    10**18,
    "",
    "x",
    [],
    [None],
    ["x"],
    [{}],
    [[]],
    {},
    {"x": []},
]


@cache
def places_in(path):
    """The export's value, and the way to everything in it."""
    value = load(path)
    places = []
    stack = [((), value)]
    while stack:
        place, node = stack.pop()
        for key, child in node.items() if isinstance(node, dict) else enumerate(node):
            places.append((*place, key))
            if isinstance(child, dict | list):
                stack.append((places[-1], child))
    return value, places


def changed(value, place, stand_in):
    """A copy of `value` with one thing replaced, or `value` itself if an earlier change took that away."""
    key, *rest = place
    if not (
        key in value if isinstance(value, dict) else isinstance(value, list) and key in range(len(value))
    ):
        return value
    result = copy.copy(value)
    if rest:
        result[key] = changed(value[key], rest, stand_in)
    elif stand_in is DELETED:
        del result[key]
    else:
        result[key] = stand_in
    return result


def check_is_read(content, name, format_name):
    reading = read(content, name)
    assert reading.conversations or reading.problems
    assert "reader_failed" not in reading.codes
    assert all(map(Labels().problem, reading.problems))
    for conversation in reading.conversations:
        earlier = {None}
        for message in conversation.messages.values():
            assert message.parent in earlier
            earlier.add(message.id)
        assert conversation.current in (conversation.messages or earlier)
    everything = {"reasoning": True, "tool_details": True, "instructions": True, "all_branches": True}
    _, report = export_all(library_of(content), format_name, **everything)
    assert not report.failed, report.text(Labels())


@pytest.mark.parametrize("platform", PLATFORMS)
@given(data=st.data())
def test_a_damaged_export_gives_a_result_or_a_named_problem(platform, data):
    path = data.draw(st.sampled_from(exports_of(platform)))
    value, places = places_in(path)
    changes = st.tuples(st.sampled_from(places), st.sampled_from(STAND_INS))
    for place, stand_in in data.draw(st.lists(changes, min_size=1, max_size=8)):
        value = changed(value, place, stand_in)
    check_is_read(dump(value, path), path.name, data.draw(st.sampled_from(["md", "json", "messages"])))
