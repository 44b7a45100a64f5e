import json

import pytest

import chatbinder
from chatbinder.model import Notice, Text, Thinking, ToolCall
from tests.support.reading import bytes_of, json_lines, read, read_one
from tests.support.turns import DOT, DOT_BASE64, dialogue, gap, last_parts


def line(uuid, role, content, model="claude-t", **more):
    message = {"id": "msg_same", "role": role, "content": content, "model": model}
    return {"type": role, "uuid": uuid, "parentUuid": None, "sessionId": "s1", "message": message, **more}


def log(*lines):
    return read_one(json_lines(lines), "session.jsonl")


def use(id_, name, **more):
    return [{"type": "tool_use", "id": id_, "name": name, **more}]


def result(id_, content, **more):
    return [{"type": "tool_result", "tool_use_id": id_, "content": content, **more}]


def queued(prompt, **more):
    return {
        "type": "attachment",
        "uuid": "q",
        "attachment": {"type": "queued_command", "prompt": prompt, **more},
    }


ASK, REPLY = line("u", "user", "Tidy up", cwd="C:\\Users\\kim\\shop"), line("a", "assistant", "Done.")
PLAIN = [("user", "Tidy up"), ("assistant", "Done.")]


def test_bookkeeping_lines_are_no_part_of_the_conversation():
    chat = log({"type": "queue-operation"}, {"type": "file-history-snapshot"}, ASK, {"type": "novel"}, REPLY)
    assert (dialogue(chat), chat.notices) == (PLAIN, [])
    assert (chat.platform, chat.id, chat.project) == ("claude-code", "s1", "shop")


def test_results_of_parallel_calls_go_to_their_calls():
    picture = {"type": "image", "source": {"media_type": "image/png", "data": DOT_BASE64}}
    chat = log(
        ASK,
        line("a1", "assistant", [{"type": "thinking", "thinking": "", "signature": "zz"}]),
        line("a2", "assistant", [{"type": "thinking", "thinking": "Both </details> at once."}]),
        line("a3", "assistant", use("t1", "Read")),
        line("a4", "assistant", use("t2", "Bash", input={"command": "ls"})),
        line(
            "r2", "user", result("t2", "a\n\n\n\nb\n<system-reminder>Psst</system-reminder>", is_error=True)
        ),
        line("r1", "user", result("t1", [{"type": "text", "text": "Seen"}, picture])),
        REPLY,
    )
    assert dialogue(chat) == PLAIN
    assert last_parts(chat) == [
        Thinking("Both </details> at once."),
        ToolCall("Read", output="Seen\n[image]"),
        ToolCall("Bash", '{\n  "command": "ls"\n}', "a\n\n\n\nb", "json", True),
        Text("Done."),
    ]


def test_replayed_lines_show_once_and_a_repeated_prompt_twice():
    chat = log(ASK, REPLY, ASK, REPLY, ASK | {"uuid": "u2", "sessionId": "s2"})
    assert (dialogue(chat), chat.id) == ([*PLAIN, PLAIN[0]], "s2")


@pytest.mark.parametrize(
    ("text", "typed"),
    [
        ("<local-command-caveat>Ignore</local-command-caveat>", None),
        ("<local-command-stdout>ok</local-command-stdout>", None),
        ("<bash-stdout>ok</bash-stdout><bash-stderr></bash-stderr>", None),
        ("[Request interrupted by user for tool use]", None),
        ("<ide_opened_file>a.py</ide_opened_file><ide_selection>x</ide_selection>\nFix it", "Fix it"),
        ("Fix it\n<system-reminder>Psst</system-reminder>", "Fix it"),
        (
            "What is `<system-reminder>x</system-reminder>`?",
            "What is `<system-reminder>x</system-reminder>`?",
        ),
        ("<command-message>busy</command-message>\n<command-name>/init</command-name>", "/init"),
        ("<command-name>/model</command-name><command-args>opus</command-args>", "/model opus"),
        ("<bash-input>git log</bash-input>", "!git log"),
    ],
)
def test_only_what_the_person_typed_is_a_prompt(text, typed):
    chat = log(REPLY, line("u", "user", text), line("m", "user", "Skill text", isMeta=True))
    assert dialogue(chat)[1:] == ([("user", typed)] if typed else [])


def test_a_pasted_picture_is_decoded():
    picture = {"type": "image", "source": {"type": "base64", "media_type": "image/png", "data": DOT_BASE64}}
    assert bytes_of(last_parts(log(line("u", "user", [picture])))[0].file) == DOT


@pytest.mark.parametrize("later", [[], [line("u2", "user", "Faster")]])
def test_a_queued_prompt_shows_once(later):
    chat = log(
        ASK, REPLY, queued("Faster"), *later, queued("Ended", commandMode="task-notification") | {"uuid": "n"}
    )
    assert dialogue(chat) == [*PLAIN, ("user", "Faster")]


def test_the_clients_own_notices_are_not_answers():
    notices = [
        line(text, "assistant", text, "<synthetic>") for text in ("No response requested.", "Limit reached")
    ]
    chat = log(ASK, *notices)
    assert (last_parts(chat), chat.branch()[-1].model) == ([gap("platform_error", "Limit reached")], "")


@pytest.mark.parametrize(
    ("left_out", "detail"),
    [
        (
            line("c", "user", "This session is being continued from a previous conversation. In short"),
            "/compact",
        ),
        (line("c", "user", "In short", isCompactSummary=True), "/compact"),
        (line("c", "user", "Search the tree", isSidechain=True), "subagent"),
    ],
)
def test_summaries_and_subagents_are_left_out_with_a_warning(left_out, detail):
    chat = log(ASK, left_out, REPLY)
    assert (dialogue(chat), chat.notices) == (PLAIN, [Notice("skipped_content", f"{detail} ×1")])


@pytest.mark.parametrize(("more", "id_"), [({"agentId": "7"}, "agent-7-s1"), ({}, "")])
def test_a_subagents_log_does_not_take_the_id_of_its_parent(more, id_):
    chat = log(*(item | {"isSidechain": True, **more} for item in (ASK, REPLY)))
    assert (dialogue(chat), chat.id) == (PLAIN, id_)


TITLES = [
    {"type": "custom-title", "customTitle": "Mine"},
    {"type": "ai-title", "aiTitle": "Theirs"},
    {"type": "summary", "summary": "Summed", "leafUuid": "a"},
    {"type": "summary", "summary": "Of another session", "leafUuid": "elsewhere"},
]


@pytest.mark.parametrize(("first", "title"), list(enumerate(["Mine", "Theirs", "Summed", "Tidy up"])))
def test_titles_in_order_of_trust(first, title):
    assert (
        log(*TITLES[first:], line("c", "user", "<command-name>/clear</command-name>"), ASK, REPLY).title
        == title
    )


def test_bad_lines_are_counted_and_only_a_line_feed_ends_one():
    lines = [
        json.dumps(line("u", "user", "One\u2028line"), ensure_ascii=False),
        '{"type": "us',
        json.dumps(REPLY | {"message": "?"}),
        json.dumps(REPLY),
    ]
    reading = read("\n".join(lines), "session.jsonl")
    (chat,) = reading.conversations
    assert dialogue(chat) == [("user", "One\u2028line"), PLAIN[1]]
    assert (reading.codes, chat.notices) == (["skipped_lines"], [Notice("skipped_lines", "1")])


@pytest.mark.parametrize(
    ("left_out", "kind"),
    [
        (
            line("p", "user", '<cross-session-message from="b">Hi</cross-session-message>'),
            "cross-session-message",
        ),
        (
            line(
                "p",
                "user",
                "Another Claude session sent a message:\n<agent-message>Hi</agent-message>\nMind.",
            ),
            "teammate-message",
        ),
        (line("p", "user", "Hi", origin={"kind": "peer"}), "peer"),
        (line("p", "user", "Skill text", isMeta=True), "meta"),
        (queued("Ended", commandMode="task-notification"), "task-notification"),
    ],
)
def test_machine_text_is_counted(left_out, kind):
    chat = log(ASK, left_out, REPLY)
    assert (dialogue(chat), chat.notices) == (PLAIN, [Notice("skipped_content", f"{kind} ×1")])


def test_a_to_do_list_is_headed_as_one(tmp_path):
    call = {"type": "tool_use", "id": "t", "name": "TodoWrite", "input": {"todos": [{"content": "Tar it"}]}}
    line = {"type": "assistant", "sessionId": "s", "uuid": "u", "message": {"content": [call]}}
    (path := tmp_path / "s.jsonl").write_text(json.dumps(line))
    chatbinder.convert(path, to="md", out=tmp_path)
    assert "**To-do list**\n\n- [ ] Tar it" in next(tmp_path.glob("*.md")).read_text("utf-8")
