from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from chatbinder.files import File
from chatbinder.library import Library, Query, reading
from chatbinder.library.folding import fold, fold_character
from chatbinder.library.overview import Totals, start_of_day
from chatbinder.locales import regional_clock
from tests.support.chatgpt import START, chat, example_zip, fork, upload
from tests.support.exporting import library_of
from tests.support.reading import as_bytes
from tests.support.searching import Chats

DAY = 86_400
CHATS = [
    chat("Café lease in İzmir?", "The **lease** ends\nin May.", title="Rent", id="a", is_starred=True),
    chat(
        "東京の天気は", fork(["Schneeweiß"], ["```py\nsun()\n```"]), title="Éclair", id="b", start=START + DAY
    ),
    chat(
        upload("ЁЛКА may end", "file-x", "tree.png"),
        "Tiếng Việt, please: Mietvertrag",
        title="zoo",
        id="c",
        start=START + 40 * DAY,
    ),
]


def ids(library, **query):
    return "".join(summary.id for summary in library.find(Query(**query)))


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ({}, "cba"),
        ({"text": "CAFE izmir"}, "a"),
        ({"text": "may end"}, "ca"),
        ({"text": '"lease ends in may"'}, "a"),
        ({"text": "“may  end"}, "c"),
        ({"text": "天気"}, "b"),
        ({"text": "schneeweiss"}, "b"),
        ({"text": "елка tieng tree.png"}, "c"),
        ({"text": "eclair"}, "b"),
        ({"text": "lease"}, "a"),
        ({"text": "vertrag plea"}, "c"),
        ({"text": "lease zoo"}, ""),
        ({"starred": True}, "a"),
        ({"has_code": True}, "b"),
        ({"has_pictures": True}, "c"),
        ({"since": START + DAY, "until": START + 40 * DAY}, "b"),
        ({"platform": "claude"}, ""),
        ({"model": "gpt-4o", "sort": "oldest"}, "abc"),
        ({"sort": "title"}, "bac"),
    ],
)
def test_finding(query, expected):
    assert ids(library_of(CHATS), **query) == expected


def test_a_search_does_not_depend_on_the_one_before():
    library = library_of(CHATS)
    typed = ["m", "ma", "may", "may l", "may", "sun", "", "vertra", "vertrag", "lease", "please", "z"]
    assert [ids(library, text=text) for text in typed] == [
        ids(library_of(CHATS), text=text) for text in typed
    ]
    list(library.add([File.of("more", as_bytes([chat("zebra", id="d")]))]))
    assert "d" in ids(library, text="ze")


@pytest.mark.parametrize("order", [1, -1])
def test_overlapping_exports_merge_and_the_newest_copy_wins(order):
    library = library_of(*[[chat("Hi")], [chat("Hi", "Hello", "Bye"), chat("Other", id="c2")]][::order])
    assert len(library) == 2
    assert len(library.load("chatgpt:c1").messages) == 3


def test_conversations_with_no_id_merge_across_files_but_not_within_one():
    twins = [{"messages": [{"role": "user", "content": "Same"}]}] * 2
    assert len(library_of(twins, twins)) == 2


def test_an_empty_conversation_is_counted_and_never_replaces_a_full_one():
    library = library_of([chat("Hi")], [chat(start=START + DAY), chat(title="Blank", id="c2")])
    assert len(library) == 1
    assert [(skipped.title, skipped.notice.code) for skipped in library.skipped] == [("Blank", "empty")]


def test_a_reader_that_raises_loses_one_conversation(monkeypatch):
    usual = reading.reader_of
    monkeypatch.setattr(
        reading, "reader_of", lambda r, reader: 1 / 0 if r["title"] == "Rent" else usual(r, reader)
    )
    library = library_of(CHATS)
    assert ids(library) == "cb"
    assert [(skipped.title, skipped.notice.code) for skipped in library.skipped] == [("Rent", "failed")]


@given(
    st.text(st.characters(min_codepoint=32, max_codepoint=0x10FF) | st.sampled_from("한ガﬁ😀"), max_size=200)
)
def test_folding_a_text_is_folding_its_characters(text):
    assert fold(text) == b"".join(map(fold_character, text))


def test_many_accents_fold_like_few():
    text = "".join(map(chr, range(0x1EA0, 0x1EFA)))
    assert set(fold(text)) == set(b"aeiouy")


def test_the_overview_counts_months_platforms_and_models():
    totals = Totals(Query())
    totals.add(library_of(example_zip()).find())
    assert totals.months(regional_clock("en", "UTC")) == {"2025-06": 3}
    assert (totals.platforms, totals.models) == ({"chatgpt": 3}, {"gpt-4o": 3})


def test_the_overview_counts_a_tag_in_any_case_as_one():
    first, second, _ = library_of(example_zip()).find()
    totals = Totals(Query())
    totals.add([replace(first, tags=("Work",)), replace(second, tags=("work",))])
    assert totals.tags == {"Work": 2}


def test_a_bar_says_what_a_click_lists_and_a_chat_is_found_by_when_it_was_active():
    clock = regional_clock("en", "UTC")
    january, june, july = (start_of_day(f"2025-{month}-01", clock) for month in ("01", "06", "07"))
    base = Chats(a="").summaries["a"]
    continued = replace(base, date=january, updated=june + 5, tags=("Work",))
    summaries = [continued, replace(base, key="b", id="b", platform="grok", date=june)]
    in_june = Query(since=june, until=july, platform="claude")
    assert not in_june.admits(continued)
    assert replace(in_june, active=True, tag="work", id="a").admits(continued)
    assert not Query(tag="home").admits(continued)
    assert not Query(id="b").admits(continued)
    totals, under_way = Totals(in_june), Totals(Query(active=True))
    for summary in summaries:
        totals.add([summary])
        under_way.add([summary])
    assert (totals.months(clock), totals.platforms) == ({"2025-01": 1}, {"grok": 1})
    assert under_way.months(clock) == {"2025-01": 1, "2025-06": 2}


def test_a_day_starts_at_local_midnight_when_the_clocks_change():
    clock = regional_clock("en", "Pacific/Auckland")
    assert clock.when(start_of_day("2026-04-05", clock)) == "Apr 5, 2026, 12:00 AM"


def test_models_past_the_room_are_deflated_and_read_the_same():
    plain, tight = library_of(CHATS), Library(room=300)
    list(tight.add([File.of("input-0", as_bytes(CHATS))]))
    assert [tight.model(key) for key in plain.entries] == [plain.model(key) for key in plain.entries]
    assert tight.spared > 0 == plain.spared
