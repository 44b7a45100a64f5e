import pytest

from chatbinder.model import Attachment, Image, Source, Text, Thinking, ToolCall
from tests.support.reading import bytes_of, read_one, read_zip
from tests.support.turns import DOT, dialogue, gap, last_parts, notice_codes, turns

WHEN = "2025-10-03T20:00:00.250000+08:00"
PAGES = [
    {"url": "https://bees.test/a", "title": "Hives", "cite_index": 1},
    {"url": "https://bees.test/b", "title": "Swarms", "cite_index": 2},
]


def says(kind, content):
    return {"type": kind, "content": content}


def mapped(*nodes):
    """Nodes are (id, parent, fragments) or (id, parent, fragments, other fields)."""
    mapping = {"root": {"id": "root", "parent": None, "message": None}}
    for id_, parent, fragments, *more in nodes:
        body = {"model": "deepseek-chat", "inserted_at": WHEN, "fragments": fragments, **dict(*more)}
        mapping[id_] = {"id": id_, "parent": parent, "message": body}
    return [{"id": "d1", "title": "Bees", "inserted_at": WHEN, "mapping": mapping}]


def session(*messages, **more):
    return {
        "id": "d2",
        "title": None,
        "inserted_at": "2026-11-21T09:00:00.123456789Z",
        "messages": [*messages],
        **more,
    }


def item(id_, parent, role, *fragments, **more):
    return {"id": id_, "parent_id": parent, "role": role, "fragments": list(fragments), **more}


def answer(*fragments, **more):
    return read_one(
        session(item(1, None, "USER", says("REQUEST", "Why?")), item(2, 1, "ASSISTANT", *fragments, **more))
    )


def test_the_tree_decides_the_order_though_an_answer_is_stamped_first():
    early = {"inserted_at": "2025-10-03T19:59:59+08:00"}
    chat = read_one(
        mapped(("2", "1", [says("RESPONSE", "Heat.")], early), ("1", "root", [says("REQUEST", "Why?")]))
    )
    assert dialogue(chat) == [("user", "Why?"), ("assistant", "Heat.")]
    assert [message.model for message in chat.branch()] == ["", "deepseek-chat"]
    assert (chat.platform, chat.created, chat.notices) == ("deepseek", 1759492800.25, [])


def test_the_leaf_with_the_highest_number_is_shown_and_the_rest_are_kept():
    chat = read_one(mapped(("10", "root", [says("REQUEST", "New")]), ("9", "root", [says("REQUEST", "Old")])))
    assert dialogue(chat) == [("user", "New")]
    assert (list(chat.messages), notice_codes(chat)) == (["9", "10"], ["guessed_branch"])


def test_roles_are_inferred_where_no_fragment_names_one():
    upload = {"type": "FILE", "files": [{"file_id": "f", "file_name": "log.pdf", "file_size": 40}]}
    first, second = read_one(mapped(("1", "root", [upload]), ("2", "1", []))).branch()
    assert (first.role, first.parts) == ("user", [Attachment("log.pdf", "application/pdf", 40)])
    assert (second.role, second.parts) == ("assistant", [gap("no_answer")])


def test_an_upload_keeps_its_extracted_text():
    files = {"files": [{"id": "f", "file_name": "hive.txt", "content": "Ten frames"}]}
    (message,) = read_one(mapped(("1", "root", [says("REQUEST", "Read")], files))).branch()
    assert message.parts[0] == Attachment("hive.txt", "text/plain", text="Ten frames")


def test_citations_resolve_by_index_in_answers_and_leave_reasoning_and_code():
    chat = answer(
        {"type": "SEARCH", "results": PAGES},
        says("THINK", "See [citation:2]."),
        says("RESPONSE", "They swarm [citation:2], `[citation:1]` too [citation:7]."),
    )
    search, thought, text = last_parts(chat)
    assert "https://bees.test/a" in search.output
    assert (thought, text) == (Thinking("See."), Text("They swarm [1], `[citation:1]` too."))
    assert turns(chat)[-1].sources == [Source("https://bees.test/b", "Swarms")]
    assert notice_codes(chat) == ["unresolved_citation"]


def test_reference_markers_go_and_the_results_are_listed():
    search = {"type": "TOOL_SEARCH", "queries": ["swarm"], "results": PAGES}
    chat = answer(search, {"type": "TOOL_OPEN"}, says("RESPONSE", "In May[reference:1]."))
    assert dialogue(chat)[-1] == ("assistant", "In May.")
    assert [source.title for source in turns(chat)[-1].sources] == ["Hives", "Swarms"]


def test_fragments_keep_their_order():
    chat = answer(
        says("THINK", "First"),
        {"type": "TOOL_OPEN", "url": "https://bees.test/a", "title": "Hives"},
        {"type": "TOOL_FIND"},
        says("TEMPLATE_RESPONSE", "Sorry."),
        says("THINK", "Second"),
        says("TIP", "Check this."),
        {"type": "HOLOGRAM"},
    )
    assert last_parts(chat) == [
        Thinking("First"),
        ToolCall("open", output="Hives https://bees.test/a"),
        Text("Sorry."),
        Thinking("Second"),
        Text("> Check this."),
        gap("unknown_content", "HOLOGRAM"),
    ]


@pytest.mark.parametrize(
    ("status", "ending"),
    [
        ("FINISHED", []),
        ("SOMETHING_NEW", []),
        ("CONTENT_FILTER", [gap("cut_off", "CONTENT_FILTER")]),
        ("FAILED", [gap("platform_error", "FAILED")]),
    ],
)
def test_an_unfinished_answer_says_so(status, ending):
    assert last_parts(answer(says("RESPONSE", "Half"), status=status)) == [Text("Half"), *ending]


@pytest.mark.parametrize(("current", "shown"), [(2, "Seen"), (None, "Last"), (99, "Last")])
def test_a_session_shows_its_current_message_or_else_the_greatest(current, shown):
    replies = [item(n, 1, "ASSISTANT", says("RESPONSE", text)) for n, text in [(11, "Last"), (2, "Seen")]]
    chat = read_one(
        session(
            item(1, None, "USER", says("REQUEST", "Why?")), *replies, current_message_id=current, pinned=True
        )
    )
    assert dialogue(chat)[-1] == ("assistant", shown)
    assert (chat.title, chat.starred) == ("Why?", True)


def test_pictures_are_found_whatever_the_unicode_form_and_account_files_are_not_read():
    files = [
        {"file_name": "Blüte.png", "is_image": True, "export_path": "chat_sessions/d2_files/f1_Blüte.png"},
        {"file_name": "gone.jpg", "is_image": True, "export_path": None},
    ]
    reading = read_zip(
        {
            "chat_sessions/d2.json": session(item(1, None, "USER", {"type": "FILE", "files": files})),
            "chat_sessions/d2_files/f1_Blu\u0308te.png": DOT,
            "chat_session_index.json": [{"id": "d2", "title": "Bees", "inserted_at": WHEN}],
            "manifest.json": {"export_format_version": 3},
            "user.json": {"email": "someone@bees.test"},
        }
    )
    (chat,) = reading.conversations
    found, missing = last_parts(chat)
    assert (found.name, bytes_of(found.file), missing, reading.problems) == (
        "Blüte.png",
        DOT,
        Image("gone.jpg"),
        [],
    )
