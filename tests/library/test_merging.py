"""Copies of a conversation merge by message, in any order of opening."""

from itertools import permutations

import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from chatbinder.files import File
from chatbinder.library import Library
from chatbinder.library.adding import Addition
from chatbinder.library.merging import merged
from chatbinder.model import Conversation, Gap, Image, Message, Notice, Text, ToolCall
from chatbinder.readers.shared.tree import chain, grow
from tests.support.chatgpt import chat, export_zip, png, upload
from tests.support.reading import as_bytes, in_memory, zipped
from tests.support.samples import SAMPLES, needs_samples


def opened(*contents):
    """A library that was given one drop after another."""
    library = Library(in_memory)
    for number, content in enumerate(contents):
        list(library.add([File.of(f"drop-{number}", as_bytes(content))]))
    return library


def said(messages):
    return [part.text for message in messages for part in message.parts if isinstance(part, Text)]


def talks(library):
    return sorted(said(library.load(key).branch()) for key in library.entries)


def activity(prompt, minute, link="", day=3):
    return {
        "header": "Gemini Apps",
        "title": f"Prompted {prompt}",
        "time": f"2026-02-{day:02}T09:{minute:02}:00.250Z",
        "safeHtmlItem": [{"html": f"<p>On {prompt}</p>"}],
        "details": [{"url": f"https://gemini.google.com/app/{link}"}] if link else [],
    }


def exchanges(*prompts):
    return [text for prompt in prompts for text in (prompt, f"On {prompt}")]


EARLY = [activity("tar", 9, "aa"), activity("oars", 5, "bb"), activity("hull", 1, "aa")]
LATE = [activity("paint", 0, "aa", day=20), activity("tar", 9, "aa")]
UNLINKED = [activity("sails", 12), activity("tar", 9), activity("oars", 5), activity("hull", 1)]


@pytest.mark.parametrize("logs", list(permutations([EARLY, LATE, UNLINKED])))
def test_overlapping_activity_logs_give_each_exchange_once(logs):
    library = opened(*logs)
    assert talks(library) == [exchanges("hull", "tar", "paint"), exchanges("oars"), exchanges("sails")]
    assert sorted(summary.title for summary in library.find()) == ["hull", "oars", "sails"]


@pytest.mark.parametrize("order", [1, -1])
def test_a_sitting_that_two_logs_cut_differently_is_one_conversation(order):
    library = opened(*[UNLINKED[1:], UNLINKED[:2]][::order])
    assert talks(library) == [exchanges("hull", "oars", "tar", "sails")]
    assert library.entries.keys() == opened(UNLINKED).entries.keys()


def test_a_message_keeps_its_id_when_an_earlier_exchange_arrives():
    later, whole = (opened(*logs).load("google-gemini:aa") for logs in ([LATE], [LATE, EARLY]))
    assert all(whole.messages[id_].parts == message.parts for id_, message in later.messages.items())


@needs_samples
@pytest.mark.parametrize("names", list(permutations(["linked", "later", "unlinked"])))
def test_the_known_activity_logs(names):
    library = opened(*(SAMPLES.parent / "faults" / f"gemini-{name}.json" for name in names))
    assert sorted(summary.turns for summary in library.find()) == [2, 6]


def copy_of(nodes, updated=1, **fields):
    tree = grow([replace(node) for node in nodes], nodes[-1].id)
    return Conversation("chatgpt", "c", f"Title {updated}", tree.messages, tree.current, 1, updated, **fields)


@given(st.data())
def test_copies_of_any_tree_lose_and_double_nothing_and_the_newest_is_shown(data):
    nodes = []
    for n in range(data.draw(st.integers(1, 9))):
        parent = data.draw(st.sampled_from([None, *nodes]))
        role = "assistant" if parent and parent.role == "user" else "user"
        nodes.append(Message(f"m{n}", role, [Text(f"word{n}")], parent and parent.id, n + 1))
    whole = copy_of(nodes)
    leaves = st.lists(st.sampled_from(list(whole.messages)), min_size=1, max_size=3)
    copies = [
        copy_of([node for leaf in data.draw(leaves) for node in whole.branch(leaf)], age) for age in (1, 2, 3)
    ]
    held = {id_ for copy in copies for id_ in copy.messages}
    for first, second, third in permutations(copies):
        result = merged(merged(first, second, False), third, False)
        assert result.messages == {id_: whole.messages[id_] for id_ in held}
        assert (result.title, result.branch()) == ("Title 3", copies[2].branch())


def line(*parts, ids=None, **fields):
    ids = ids or [f"m{n}" for n in range(len(parts))]
    messages = [
        Message(
            id_,
            "user" if str(part).endswith("?") else "assistant",
            [Text(part) if isinstance(part, str) else part],
        )
        for id_, part in zip(ids, parts, strict=True)
    ]
    return copy_of(list(chain(messages).messages.values()), **fields)


def test_a_step_that_a_later_export_drops_stays_in_its_place():
    old = line("Tide?", ToolCall("search"), "At noon", ids="abc")
    result = merged(old, line("Tide?", "At noon", "Sure?", ids="acd", updated=2), False)
    assert [message.id for message in result.branch()] == list("abcd")


def test_a_message_rewritten_in_place_keeps_both_versions_once():
    old, new = line("Tide?", "At noon today"), line("Tide?", "Never in this bay", updated=2)
    result = merged(merged(old, new, False), old, False)
    assert said(result.branch()) == ["Tide?", "Never in this bay"]
    assert sorted(said(result.messages.values())) == ["At noon today", "Never in this bay", "Tide?"]


@pytest.mark.parametrize("order", [1, -1])
def test_an_exports_text_wins_over_a_saved_pages_and_the_page_adds_what_came_later(order):
    export = line("Tide?", ToolCall("search"), "High water is at **noon**")
    page = line("Tide?", "High water is at noon", "Wind?", "West", ids="wxyz", updated=9, secondhand=True)
    result = merged(*[export, page][::order], False)
    assert said(result.branch()) == ["Tide?", "High water is at **noon**", "Wind?", "West"]
    assert len(result.messages) == 5


@pytest.mark.parametrize("secondhand", [False, True])
def test_a_prompt_with_one_word_changed_is_another_version(secondhand):
    old = line("Is high water in the bay at 9 today?", "No", secondhand=secondhand)
    new = line("Is high water in the bay at 11 today?", "No", updated=2)
    result = merged(old, new, False)
    assert said(result.branch()) == said(new.branch())
    assert said(old.branch())[0] in said(result.messages.values())


@pytest.mark.parametrize("later", [("Wind?", "It is west"), ("👍?", "At noon")])
def test_a_pages_short_message_is_not_taken_for_a_longer_one_that_holds_its_words(later):
    export = line("Tide?", "Low", "And the wind at the pier?", "It is west at dawn and south at noon")
    page = line("Tide?", "Low", *later, ids="wxyz", secondhand=True)
    assert said(merged(export, page, False).branch("z")) == ["Tide?", "Low", *later]


def test_an_answer_that_a_newer_copy_cuts_short_stays_whole():
    result = merged(line("Tide?", "At noon, by the pier"), line("Tide?", "At noon", updated=2), False)
    assert said(result.messages.values()) == ["Tide?", "At noon, by the pier"]


@pytest.mark.parametrize("secondhand", [False, True])
@pytest.mark.parametrize("overlaps", [False, True])
@pytest.mark.parametrize("order", [1, -1])
def test_a_page_of_a_chats_end_is_shown_after_its_beginning(order, overlaps, secondhand):
    beginning, end = ["Tide?", "Low", "Wind?", "West"], ["Fog?", "None", "Rain?", "Later", "Sun?", "Soon"]
    gap = Gap(Notice("partial_page"))
    drawn = beginning[2:] * overlaps + end
    page = line(*drawn, ids="stuvwxyz"[: len(drawn)], secondhand=True)
    page.messages["s"].parts.insert(0, gap)
    branch = merged(*[line(*beginning, secondhand=secondhand), page][::order], False).branch()
    assert said(branch) == beginning + end
    assert any(gap in message.parts for message in branch) != overlaps


CHAT_ID = "abc12345-0000-4000-8000-000000000000"
OUR_JSON = {
    "schema": "ai-chat-extractor/conversation@2",
    "site": "chatgpt",
    "url": f"https://chatgpt.com/c/{CHAT_ID}",
    "messages": [{"role": "user", "content": "tar"}, {"role": "assistant", "content": "On tar"}],
}
SAVED_PAGE = f"""<!-- saved from url=(0058)https://chatgpt.com/c/{CHAT_ID} --><html><main>
<div data-message-author-role="user">tar</div><div data-message-author-role="assistant">
On tar</div>""".encode()


@pytest.mark.parametrize(
    ("first", "later"),
    [
        (UNLINKED[1:2], UNLINKED[1:]),
        (UNLINKED[1:2], EARLY),
        (OUR_JSON, [chat(*exchanges("oars", "tar"), id=CHAT_ID)]),
        (SAVED_PAGE, [chat(*exchanges("oars", "tar"), id=CHAT_ID)]),
    ],
)
@pytest.mark.parametrize("way", ["export", "library", "into library"])
def test_a_left_out_message_stays_out_when_a_merge_renames_it(first, later, way):
    library = opened(first)
    (key,) = library.entries
    library.mark(key, omitted=frozenset([library.load(key).branch()[0].id]))
    library, other = (opened(later), library) if way == "into library" else (library, opened(later))
    list(library.add([File.of("later", as_bytes(later) if way == "export" else other.db.serialize())]))
    out = [
        message
        for key in library.entries.keys() & library.marks.keys()
        for message in library.load(key).branch()
        if message.id in library.marks[key].omitted
    ]
    assert said(out) == ["tar"]
    assert sum(talk.count("tar") for talk in talks(library)) == 1


WITH_PICTURE = [chat(upload("See", "file-a", "a.png"))]


def picture_of(library):
    parts = library.load("chatgpt:c1").branch()[0].parts
    (image,) = [part for part in parts if isinstance(part, Image)]
    return image.file and library.files.resolve(image.file).read()


def test_a_picture_that_arrives_in_a_later_drop_is_found():
    library = opened(WITH_PICTURE, zipped({"file-a.dat": png()}))
    assert (picture_of(library), library.problems) == (png(), [])


def test_a_drop_that_adds_nothing_says_why():
    assert [problem.code for problem in opened(WITH_PICTURE, zipped({"b.png": png()})).problems] == [
        "media_only"
    ]


def test_a_good_copy_mends_a_cut_one():
    good = zipped({"conversations.json": WITH_PICTURE, "file-a.dat": png(40, 40)}, 0)
    cut = good[: good.index(b"IDAT") + 10]
    assert [problem.code for problem in opened(cut).problems] == ["cut_archive"]
    assert (picture_of(opened(cut, good)), opened(cut, good).problems) == (png(40, 40), [])
    assert picture_of(opened(good, cut)) == png(40, 40)


def test_a_good_copy_mends_one_that_has_since_moved(tmp_path):
    data = export_zip(WITH_PICTURE, {"file-a.dat": png()})
    (path := tmp_path / "first.zip").write_bytes(data)
    library = Library(in_memory)
    list(library.add([File("first.zip", len(data), lambda: path.open("rb"))]))
    path.unlink()
    list((addition := Addition(library)).steps([File.of("second.zip", data)]))
    assert (picture_of(library), addition.new, addition.changed, addition.unchanged) == (png(), [], [], 1)


def test_a_part_that_the_manifest_lists_is_missed_until_it_comes():
    manifest = {"export_files": [{"path": f"conversations-00{n}.json"} for n in (0, 1)]}
    first = zipped({"export_manifest.json": manifest, "conversations-000.json": [chat("Hi")]})
    (problem,) = opened(first).problems
    assert (problem.code, problem.detail, problem.incomplete) == (
        "missing_part",
        "conversations-001.json",
        True,
    )
    assert opened(first, zipped({"conversations-001.json": [chat("Ho", id="c2")]})).problems == []


def copilot_csv(*chats):
    rows = [
        f"{title},2026-05-24T09:0{minute}:00,{author},{words} {minute}"
        for title, answer, minutes in chats
        for minute in minutes
        for author, words in (("Human", "Ask"), ("AI", answer))
    ]
    return "\n".join(["Conversation,Time,Author,Message", *rows[::-1]]).encode()


WINDOWS = [("Boat", "Yes", [1, 2]), ("Boat", "Yes", [2, 3]), ("My boat", "Yes", [3, 4])]


@pytest.mark.parametrize("windows", list(permutations(WINDOWS)))
def test_copilot_exports_of_different_periods_give_one_chat(windows):
    library = opened(*map(copilot_csv, [*windows, windows[0]]))
    assert talks(library) == [[f"{words} {minute}" for minute in range(1, 5) for words in ("Ask", "Yes")]]
    assert library.entries.keys() == opened(copilot_csv(WINDOWS[0])).entries.keys()
    assert library.find()[0].title == "My boat"


def test_copilot_chats_that_only_open_alike_stay_apart():
    assert len(opened(copilot_csv(("A", "Yes", [1]), ("B", "Yes", [1])))) == 2
    assert len(opened(copilot_csv(("A", "Yes", [1])), copilot_csv(("B", "No", [1])))) == 2


@pytest.mark.parametrize("order", [1, -1])
def test_our_json_joins_the_export_that_it_came_from(order):
    library = opened(*[OUR_JSON, [chat(*exchanges("tar", "oars"), id=CHAT_ID)]][::order])
    assert list(library.entries) == [key := f"chatgpt:{CHAT_ID}"]
    assert said(library.load(key).messages.values()) == exchanges("tar", "oars")


def test_a_file_without_ids_twice_in_one_drop_is_read_once():
    library = Library(in_memory)
    list(library.add([File.of("a.json", as_bytes([{"role": "user", "content": "tar"}]))] * 2))
    assert talks(library) == [["tar"]]


def test_a_log_that_was_empty_is_not_skipped_once_it_has_grown():
    prompt = {"type": "user", "sessionId": "s", "uuid": "u", "timestamp": "2026-02-03T09:00:00Z"}
    lines = [{"type": "file-history-snapshot"}, prompt | {"message": {"content": "tar"}}]
    library = Library(in_memory)
    for count, skipped in [(1, 1), (2, 0)]:
        list(library.add([File.of("s.jsonl", as_bytes(lines[:count]))]))
        assert len(library.skipped) == skipped


@pytest.mark.parametrize("order", [1, -1])
def test_an_answer_that_was_edited_in_place_keeps_its_older_version(order):
    words = "The mast of this boat is {} metres tall"
    copies = [[chat("How tall?", words.format(n), id="c", update_time=1770000000 + n)] for n in (8, 9)]
    found = opened(*copies[::order]).load("chatgpt:c")
    assert said(found.branch())[-1] == words.format(9)
    assert sorted(said(found.messages.values())) == ["How tall?", words.format(8), words.format(9)]


def test_our_placeholder_for_a_picture_does_not_make_a_new_prompt():
    prompt = {"role": "user", "content": "tar\n\n*[Picture (not in the export): my old boat.png]*"}
    library = opened(OUR_JSON | {"messages": [prompt]}, [chat(*exchanges("tar"), id=CHAT_ID)])
    assert said(library.load(f"chatgpt:{CHAT_ID}").messages.values()) == exchanges("tar")


def test_both_versions_of_a_left_out_answer_stay_out():
    old, new = ([chat("Tall?", f"It is {n} m tall", id="c", update_time=1770000000 + n)] for n in (8, 9))
    library = opened(old)
    library.mark("chatgpt:c", omitted=frozenset([library.load("chatgpt:c").current]))
    list(library.add([File.of("later", as_bytes(new))]))
    out = [library.load("chatgpt:c").messages[id_] for id_ in library.marks["chatgpt:c"].omitted]
    assert sorted(said(out)) == ["It is 8 m tall", "It is 9 m tall"]
