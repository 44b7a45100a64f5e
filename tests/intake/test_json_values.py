import json

import msgspec
import pytest
from hypothesis import given
from hypothesis import strategies as st

from chatbinder import limits
from chatbinder.files import File
from chatbinder.intake import json_cursor, streams
from chatbinder.intake.json_values import json_values
from tests.support.exports import MESSAGE_LIST, chat, chats
from tests.support.reading import json_lines, read, record_of

TEXT = json.dumps([chat("A", 'Çay 🍵 "[{" \\'), chat("B"), chat("C")], ensure_ascii=False)
VALUE = json.loads(TEXT)
A, B, C = (json.dumps(each) for each in chats())


@pytest.fixture(params=[7, streams.CHUNK], ids=["tiny chunks", "one chunk"])
def any_chunks(request, monkeypatch):
    monkeypatch.setattr(streams, "CHUNK", request.param)


def words(conversation):
    return conversation.branch()[0].parts[0].text


SPELLINGS = {
    "plain": TEXT,
    "byte-order mark": TEXT.encode("utf-8-sig"),
    "UTF-16": TEXT.encode("utf-16"),
    "UTF-16 with no mark": TEXT.encode("utf-16-be"),
    "UTF-32": TEXT.encode("utf-32"),
    "indented with CRLF": "\r\n " + json.dumps(VALUE, indent="\t").replace("\n", "\r\n") + "\r\n",
    "key-sorted": json.dumps(VALUE, sort_keys=True),
    "lines": json_lines(VALUE),
    "lines with CRLF and blanks": json_lines(VALUE).replace(b"\n", b"\r\n\r\n"),
    "objects end to end": "".join(json.dumps(each, indent=1) for each in VALUE),
    "arrays end to end": json.dumps(VALUE[:1]) + "\n" + json.dumps(VALUE[1:]),
    "wrapped": json.dumps({"conversations": VALUE, "tasks": [{"a": 1}]}),
    "wrapped, after other keys": json.dumps({"a": [{"b": "}"}], "ab": 1.5, "conversations": VALUE}, indent=2),
    "wrappers end to end": json_lines([{"conversations": VALUE[:2]}, {"conversations": VALUE[2:]}]),
    "script": f"window.YTD.chats.part0 = {TEXT};",
    "shards in an array": json.dumps([VALUE[:2], VALUE[2:]]),
    "fenced": f"```json\n{TEXT}\n```\n",
    "under a comment": f"// My chats\n{TEXT}",
    "trailing comma": TEXT[:-1] + ",]",
}


@pytest.mark.parametrize("spelling", SPELLINGS)
def test_every_spelling_gives_the_same_records(spelling, any_chunks):
    reading = read(SPELLINGS[spelling])
    assert [record_of(found) for found in reading.found] == VALUE
    assert [json.loads(found.raw) for found in reading.found] == VALUE
    assert not reading.problems


def test_raw_is_a_slice_of_the_input():
    assert read(f"[ {A} ,\n{B}]").found[0].raw == A.encode()


def test_msgspec_says_where_a_value_ends():
    """Without this, reading stays right but takes the slow walk for every value."""
    with pytest.raises(msgspec.DecodeError) as raised:
        msgspec.json.decode(b'{"a":1}, 2', type=msgspec.Raw)
    assert json_cursor._TRAILING.search(str(raised.value))[1] == "8"


@pytest.mark.parametrize(
    ("written", "shown"),
    [
        (r"half \ud83d", "half \ufffd"),
        (r"\udc00 and \ud83c\udf75", "\ufffd and 🍵"),
        (r"\\ud83d", "\\ud83d"),
        ("raw\ttab", "raw\ttab"),
    ],
)
def test_liberties_in_strings_lose_nothing_else(written, shown, any_chunks):
    reading = read(f"[{A},{B.replace('Which knot holds?', written)},{C}]")
    assert words(reading.conversations[1]) == shown
    assert (reading.titles, reading.problems) == (["A", "B", "C"], [])


def test_a_lone_surrogate_at_the_very_end_is_not_truncation():
    assert read(A[:-1] + r',"x":"\ud83d"}').titles == ["A"]


@pytest.mark.parametrize("number", ["NaN", "-Infinity", "1e999"])
def test_numbers_that_json_lacks_become_null(number):
    reading = read(f'[{A[:-1]},"weight":{number}}},{B}]')
    assert record_of(reading.found[0])["weight"] is None
    assert (reading.titles, reading.problems) == (["A", "B"], [])


def test_bytes_that_are_not_utf8_are_replaced_and_reported():
    reading = read(json.dumps([chat("A", "café")], ensure_ascii=False).encode("cp1252"))
    assert (words(reading.conversations[0]), reading.codes) == ("caf\ufffd", ["bad_encoding"])


@pytest.mark.parametrize(("before", "between"), [("[", ", "), ('{"conversations": [', ","), ("", "\n")])
def test_a_cut_anywhere_keeps_every_complete_conversation(before, between):
    text = before + between.join([A, B, C])
    for cut in range(len(before) + 1, len(text)):
        whole = [title for title, item in zip("ABC", [A, B, C], strict=True) if item in text[:cut]]
        reading = read(text[:cut])
        assert reading.titles == whole
        if before or not text[:cut].endswith((A, B, "\n")):
            assert [(p.code, p.detail, p.incomplete) for p in reading.problems] == [
                ("truncated", str(len(whole)), True)
            ], cut


DAMAGE = {
    "garbage": lambda item: item.replace("null", "n\0\0l"),
    "bad escape": lambda item: item.replace("Which", "\\xWhich"),
    "lost quote": lambda item: item.replace('"user"', 'user"'),
    "lost colon": lambda item: item.replace('"parent":', '"parent"'),
    "lost last brace": lambda item: item[:-1],
    "lost bracket": lambda item: item.replace('?"]', '?"'),
    "lost half": lambda item: item[: item.index('"parent"')] + '"parent": 1',
}


@pytest.mark.parametrize("damage", DAMAGE)
@pytest.mark.parametrize("position", [0, 1])
@pytest.mark.parametrize("frame", ["[%s]", '{"conversations": [%s]}'])
def test_damage_costs_that_conversation_only(damage, position, frame, any_chunks):
    items = [A, B, C]
    items[position] = DAMAGE[damage](items[position])
    reading = read(frame % ", ".join(items))
    assert reading.titles == [title for title in "ABC" if title != "ABC"[position]]
    assert [(problem.code, problem.incomplete) for problem in reading.problems] == [("damaged", True)]


@pytest.mark.parametrize("bad", ["not json", "[warn] retrying", B[:40], B[:-1], "{", '"text"'])
@pytest.mark.parametrize("position", [0, 1])
def test_bad_lines_are_skipped_and_counted(bad, position):
    lines = [A, C]
    lines.insert(position, bad)
    reading = read("\n".join(lines) + "\n", "log.jsonl")
    assert reading.titles == ["A", "C"]
    assert [(problem.code, problem.detail) for problem in reading.problems] == [("skipped_lines", "1")]


@pytest.mark.parametrize("opener", ["[", '{"a":', '["]",'])
def test_a_conversation_nested_too_deeply_is_refused_alone(opener):
    closer = "}" if opener.startswith("{") else "]"
    deep = f'{B[:-1]},"x":{opener * 200_000}0{closer * 200_000}}}'
    reading = read(f"[{A},{deep},{C}]")
    assert reading.titles == ["A", "C"]
    assert [(problem.code, problem.detail) for problem in reading.problems] == [("too_deep", "900")]


def test_a_long_run_of_other_values_ends_the_reading():
    reading = read([chat("A"), *[0] * 20_000, chat("B")])
    assert (reading.titles, reading.codes) == (["A"], ["damaged"])


def test_brackets_in_text_are_not_nesting():
    assert read([chat("A", "[" * 5000), chat("B", "}" * 5000)]).titles == ["A", "B"]


def test_a_conversation_too_large_is_refused_alone(monkeypatch):
    monkeypatch.setattr(limits, "CONVERSATION_BYTES", 2000)
    monkeypatch.setattr(streams, "CHUNK", 500)
    reading = read([chat("A"), chat("B", "long " * 5000), chat("C")])
    assert (reading.titles, reading.codes) == (["A", "C"], ["too_large"])


def test_the_first_value_arrives_before_the_rest_is_read(monkeypatch):
    monkeypatch.setattr(streams, "CHUNK", 10_000)
    file, status = File.of("a", json.dumps({"conversations": chats("A" * 2000)}).encode()), streams.Status()
    next(json_values(file, status, bool, {"conversations": bool}))
    assert status.position == 10_000 < file.size / 10


@pytest.mark.parametrize(
    "content", [json_lines([MESSAGE_LIST] * 2), [MESSAGE_LIST] * 2], ids=["lines", "nested"]
)
def test_several_arrays_of_messages_are_several_conversations(content):
    assert [len(each.messages) for each in read(content).conversations] == [2, 2]


_JSON = st.recursive(
    st.none() | st.booleans() | st.integers(-9, 9) | st.text('a"\\[]{},:\n é🍵'),
    lambda inner: (
        st.lists(inner, max_size=3) | st.dictionaries(st.text("ab[", max_size=2), inner, max_size=3)
    ),
    max_leaves=8,
)


@given(
    st.lists(st.dictionaries(st.text("xy"), _JSON, max_size=3)),
    st.integers(4, 60),
    st.booleans(),
    st.booleans(),
)
def test_any_array_is_read_as_the_standard_library_reads_it(items, chunk, indented, walked):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(streams, "CHUNK", chunk)
        if walked:
            patch.setattr(json_cursor, "_is_shallow", lambda _: False)
        status = streams.Status()
        file = File.of("a", json.dumps(items, indent=1 if indented else None, ensure_ascii=indented).encode())
        assert [value for value, _ in json_values(file, status, bool, {})] == items
    assert not status.faults


@given(st.integers(0, len(B) - 1), st.integers(0, 5), st.text('"\\[]{},: x', max_size=3))
def test_any_edit_of_one_conversation_spares_those_before_and_is_never_silent(at, removed, inserted):
    reading = read(f"[{A}, {B[:at]}{inserted}{B[at + removed :]}, {C}, {A}]")
    assert reading.titles[0] == reading.titles[-1] == "A"
    assert len(reading.titles) >= 4 or reading.problems
