"""What is one conversation under several ids is joined, in any order of opening."""

from itertools import permutations

import pytest
from hypothesis import given
from hypothesis import strategies as st

from chatbinder.cli import main
from chatbinder.files import File
from tests.library.test_merging import activity, copilot_csv, exchanges, opened, said, talks
from tests.support.chatgpt import chat
from tests.support.reading import as_bytes

EITHER_ORDER = pytest.mark.parametrize("order", [1, -1])


def shape(library):
    return {
        key: (one.title, said(library.load(key).messages.values())) for key, one in library.summaries.items()
    }


def session(*prompts, title=""):
    """Each prompt is the session's id, the minute and the words."""
    lines = [
        {
            "type": role,
            "uuid": f"{role}-{minute}",
            "sessionId": id_,
            "timestamp": f"2026-02-03T09:{minute:02}:00Z",
            "message": {"content": text},
        }
        for id_, minute, words in prompts
        for role, text in zip(("user", "assistant"), exchanges(words), strict=True)
    ]
    return [*lines, {"type": "custom-title", "customTitle": title}]


def written(tmp_path, export, *flags):
    (tmp_path / "export.json").write_bytes(as_bytes(export))
    assert main([str(tmp_path / "export.json"), "--out", str(tmp_path / "out"), *flags]) == 0
    return [path.read_bytes() for path in (tmp_path / "out").glob("*.*") if "chatbinder" not in path.name]


def libre(id_, *nodes):
    """Each node is its id, its parent's and its words. A question is the person's."""
    messages = [
        {"messageId": own, "parentMessageId": parent, "text": text, "isCreatedByUser": text.endswith("?")}
        for own, parent, text in nodes
    ]
    messages[0]["files"] = [{"filename": "tide table for the north pier.pdf", "bytes": 4000}]
    return {
        "conversationId": id_,
        "title": "Tide",
        "options": {"promptPrefix": "Be brief"},
        "messages": messages,
    }


FORKED = [("a", None, "Tide?"), ("b", "a", "Low"), ("c", "b", "Wind?"), ("d", "c", "West")]
FORKED += [("e", "b", "Fog?"), ("f", "e", "None today")]
EXPORTS = {
    "claude-code": session(("s", 1, "tar"), ("s", 2, "oars")),
    "gemini": [activity("tar", 9), activity("oars", 5)],
    "librechat": libre("c", *FORKED),
    "claudius": [
        {"id": "msg-1", "role": "user", "content": "Tide?"},
        {"id": "msg-2", "role": "assistant", "content": "Low [1].", "sources": [{"url": "https://a.test/"}]},
    ],
    "x": [{"grokChatItem": {"chatId": "7", "sender": "User", "message": "tar"}}],
}


@pytest.mark.parametrize("name", EXPORTS)
@pytest.mark.parametrize(
    "flags",
    [("--to", "json"), ("--to", "json", "--preset", "record"), ("--to", "json", "--all-branches")],
)
def test_our_json_adds_nothing_to_the_export_that_it_came_from(tmp_path, name, flags):
    export, ours = EXPORTS[name], written(tmp_path, EXPORTS[name], *flags)
    ours = [each for each in ours if b"conversation@2" in each]
    assert ours
    for drops in ([export, *ours], [*ours, export], [export, *ours, *ours, export]):
        assert shape(opened(*drops)) == shape(opened(export))


@EITHER_ORDER
def test_our_json_of_a_branch_that_is_no_longer_shown_adds_nothing(tmp_path, order):
    (ours,) = written(tmp_path, libre("c", *FORKED[:4]), "--to", "json")
    assert shape(opened(*[ours, EXPORTS["librechat"]][::order])) == shape(opened(EXPORTS["librechat"]))


def ours(*texts, site="claude-code", title="tar"):
    messages = [{"role": ("user", "assistant")[at % 2], "content": text} for at, text in enumerate(texts)]
    return {"schema": "ai-chat-extractor/conversation@2", "site": site, "title": title, "messages": messages}


@EITHER_ORDER
def test_our_json_of_a_later_state_carries_the_export_on(order):
    library = opened(*[ours(*exchanges("tar", "oars")), session(("s", 1, "tar"))][::order])
    assert shape(library) == {"claude-code:s": ("tar", exchanges("tar", "oars"))}


@EITHER_ORDER
@pytest.mark.parametrize(
    "other",
    [
        ours("tar", "On tar, never"),
        ours("tar", "On tar", site="codex"),
        ours(*exchanges("tar", "sails")),
        ours(*exchanges("tar", "sails", "hull", "paint")),
    ],
)
def test_a_chat_that_only_opens_alike_is_no_copy(other, order):
    assert len(opened(*[other, EXPORTS["claude-code"]][::order])) == 2


def test_among_namesakes_a_copy_finds_its_own_original():
    chats = [chat(*exchanges("tar", end), id=end, title="tar") for end in ("oars", "sails", "hull")]
    assert shape(opened(ours(*exchanges("tar", "sails"), site="chatgpt"), chats)) == shape(opened(chats))


@EITHER_ORDER
def test_a_crowd_of_namesakes_hides_no_original(order):
    talks = [exchanges("tar", f"word{number}") for number in range(30)] + [exchanges("tar")]
    chats = [chat(*talk, id=f"c{number}", title="tar") for number, talk in enumerate(talks)]
    copies = [ours(*talk, site="chatgpt") for talk in talks]
    assert shape(opened(*[copies, chats][::order])) == shape(opened(chats))


def test_what_was_left_out_of_a_copy_stays_out():
    library = opened(ours(*exchanges("tar", "oars")))
    library.mark(next(iter(library.entries)), omitted=frozenset(["msg-3"]))
    list(library.add([File.of("log", as_bytes(EXPORTS["claude-code"]))]))
    assert {key: mark.omitted for key, mark in library.marks.items()} == {"claude-code:s": {"user-2"}}


TAR, OARS, HULL, SAILS = ("s1", 1, "tar"), ("s2", 2, "oars"), ("s3", 3, "hull"), ("s4", 4, "sails")


@pytest.mark.parametrize(
    "logs",
    [
        [[TAR], [TAR, OARS], [TAR, OARS, HULL]],
        [[TAR], [TAR, OARS], [OARS, HULL]],
        [[TAR], [("s3", 1, "tar"), ("s3", 2, "oars"), HULL], [TAR]],
    ],
)
def test_a_resumed_session_is_one_conversation_under_its_last_id(logs):
    for order in permutations(logs):
        library = opened(*(session(*log) for log in order))
        assert shape(library) == {"claude-code:s3": ("tar", exchanges("tar", "oars", "hull"))}


@pytest.mark.parametrize("logs", list(permutations([[TAR], [TAR, OARS], [TAR, SAILS]])))
def test_two_forks_of_a_session_stay_two(logs):
    library = opened(*(session(*log) for log in logs))
    assert talks(library) == [exchanges("tar", "oars"), exchanges("tar", "sails")]
    assert library.entries.keys() == {"claude-code:s2", "claude-code:s4"}


@EITHER_ORDER
def test_a_saved_library_joins_the_log_that_resumes_its_session(order):
    saved = opened(session(TAR))
    saved.mark("claude-code:s1", omitted=frozenset(["user-1"]))
    library = opened(*[saved.db.serialize(), session(TAR, OARS)][::order])
    assert talks(library) == [exchanges("tar", "oars")]
    assert library.marks["claude-code:s2"].omitted == {"user-1"}


def log(minutes, linked=()):
    return [activity(f"word{minute}", minute, "aa" * (minute in linked)) for minute in sorted(minutes)[::-1]]


@pytest.mark.parametrize("logs", list(permutations([log([0, 20]), log([20, 40]), log([20], [20])])))
def test_an_exchange_that_a_log_links_no_longer_bridges_two_sittings(logs):
    assert talks(opened(*logs)) == [exchanges("word0"), exchanges("word20"), exchanges("word40")]


MINUTES = st.sets(st.sampled_from([0, 9, 20, 31, 44, 59]), min_size=1, max_size=4)


@given(st.lists(st.tuples(MINUTES, MINUTES | st.just(set())), min_size=2, max_size=4))
def test_activity_logs_are_grouped_as_one_log_that_held_them_all(logs):
    whole = log({m for held, _ in logs for m in held}, {m for held, linked in logs for m in held & linked})
    assert shape(opened(*(log(*each) for each in logs))) == shape(opened(whole))


def test_copilot_chats_that_open_alike_in_one_file_stay_apart_when_it_is_opened_again():
    assert len(opened(*[copilot_csv(("A", "Yes", [1]), ("B", "Yes", [1]))] * 2)) == 2
