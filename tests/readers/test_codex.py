import json

import pytest

from chatbinder.model import Image, Text, Thinking, ToolCall
from tests.support.reading import bytes_of, json_lines, read, read_one
from tests.support.turns import DOT, DOT_ADDRESS, dialogue, gap, last_parts, turns


def line(kind, **payload):
    return {"timestamp": "2026-09-09T09:00:00.000Z", "type": kind, "payload": payload}


def item(kind, **payload):
    return line("response_item", type=kind, **payload)


def event(kind, **payload):
    return line("event_msg", type=kind, **payload)


def message(role, *texts):
    return item("message", role=role, content=[{"type": "input_text", "text": text} for text in texts])


def completed(kind, **fields):
    return event("item_completed", item={"type": kind, **fields})


def rollout(*lines):
    return read_one(
        json_lines([line("session_meta", id="x1", cwd="/home/kim/shop"), *lines]), "rollout.jsonl"
    )


ITEMS = [
    message("user", "Go on"),
    item("reasoning", summary=[{"type": "summary_text", "text": "Hm"}]),
    message("assistant", "Gone."),
]
OLD_EVENTS = [
    event("user_message", message="Go on\n"),
    event("agent_reasoning", text="Hm"),
    event("agent_message", message="Gone."),
]
NEW_EVENTS = [
    completed("UserMessage", content=[{"type": "text", "text": "Go on"}]),
    completed("Reasoning", summary_text=["Hm"]),
    completed("AgentMessage", content=[{"type": "Text", "text": "Gone."}]),
]


@pytest.mark.parametrize(
    "streams",
    [[ITEMS], [OLD_EVENTS], [NEW_EVENTS], [ITEMS, OLD_EVENTS], [NEW_EVENTS, ITEMS]],
    ids=["items", "events", "completed", "items and events", "completed and items"],
)
def test_each_message_shows_once_and_a_repeated_prompt_stays(streams):
    turn = [copy for copies in zip(*streams, strict=True) for copy in copies]
    turn.append(event("task_complete", last_agent_message="Gone."))
    shown = [
        (each.role, [type(part)(part.text.strip()) for part in each.parts])
        for each in turns(rollout(*turn, *turn))
    ]
    assert shown == [("user", [Text("Go on")]), ("assistant", [Thinking("Hm"), Text("Gone.")])] * 2


@pytest.mark.parametrize(
    "injected",
    [
        message("developer", "Rules"),
        message("system", "Rules"),
        message(
            "user", "<environment_context>\n</environment_context>", "# AGENTS.md instructions for /shop"
        ),
        message(
            "user", *(f"<{tag}>x</{tag}>" for tag in ("user_instructions", "user_shell_command", "skill"))
        ),
        message("user", '<hook_prompt id="1">x</hook_prompt>'),
        line("compacted", replacement_history=[ITEMS[0]["payload"]]),
        item("reasoning", summary=[], encrypted_content="zz"),
        item("ghost_snapshot"),
        event("token_count"),
    ],
)
def test_injected_context_and_bookkeeping_are_dropped(injected):
    chat = rollout(injected, OLD_EVENTS[0], ITEMS[2])
    assert [turn.parts for turn in turns(chat)] == [[Text("Go on\n")], [Text("Gone.")]]


def test_an_editor_prompt_keeps_only_the_request():
    text = "# Context from my IDE setup:\n\n## Open tabs: a.py\n\n## My request for Codex:\nSort it\n"
    chat = rollout(message("user", text), event("user_message", message=text))
    assert (dialogue(chat), chat.title, chat.project) == ([("user", "Sort it")], "Sort it", "shop")


def test_markup_that_the_screen_hides_is_dropped():
    text = "<proposed_plan>\nStep one.\n</proposed_plan>\n<oai-mem-citation>\nnotes.md\n</oai-mem-citation>"
    assert last_parts(rollout(message("assistant", text))) == [Text("Step one.\n")]


def test_pictures_come_from_either_copy_of_a_prompt():
    embedded = message("user", "<image name=[Image #1]>", "</image>", "One")
    embedded["payload"]["content"].insert(1, {"type": "input_image", "image_url": DOT_ADDRESS})
    local = completed(
        "UserMessage",
        content=[{"type": "local_image", "path": "/home/kim/two.png"}, {"type": "text", "text": "Two"}],
    )
    first, second = rollout(
        embedded,
        event("user_message", message="One", local_images=["/one.png"]),
        message("user", "Two"),
        local,
    ).branch()
    assert (bytes_of(first.parts[0].file), first.parts[1:]) == (DOT, [Text("One")])
    assert second.parts == [Text("Two"), Image("two.png")]


def test_tool_results_go_to_their_calls():
    chat = rollout(
        item("function_call", name="shell", arguments='{"cmd":"false"}', call_id="1"),
        item("custom_tool_call", name="apply_patch", input="*** Begin", call_id="2"),
        item("web_search_call", action="tides"),
        item("custom_tool_call_output", call_id="2", output=[{"type": "input_text", "text": "ok"}]),
        item(
            "function_call_output",
            call_id="1",
            output=json.dumps({"output": "no", "metadata": {"exit_code": 1}}),
        ),
        event("error", message="Stream closed"),
    )
    assert last_parts(chat) == [
        ToolCall("shell", '{"cmd":"false"}', "no", "json", True),
        ToolCall("apply_patch", "*** Begin", "ok"),
        ToolCall("web_search", "tides"),
        gap("platform_error", "Stream closed"),
    ]


def test_a_fork_keeps_its_own_id_and_each_answer_has_the_model_of_its_turn():
    chat = rollout(
        line("session_meta", id="parent"),
        *(line("turn_context", model="m-1"), *ITEMS),
        *(line("turn_context", model="m-2"), *ITEMS),
        event("thread_name_updated", thread_name="Named"),
    )
    assert (chat.id, chat.title, [turn.model for turn in turns(chat)]) == (
        "x1",
        "Named",
        ["", "m-1", "", "m-2"],
    )


def test_a_log_from_before_the_envelope():
    header = {"id": "old", "timestamp": "2025-06-01T00:00:00Z", "instructions": "Use tabs."}
    chat = read_one(json_lines([header, {"record_type": "state"}, *(each["payload"] for each in ITEMS)]))
    assert dialogue(chat) == [("user", "Go on"), ("assistant", "Gone.")]
    assert (chat.id, chat.created, chat.instructions) == ("old", 1748736000, "Use tabs.")


def test_a_log_with_no_messages_is_an_empty_conversation():
    assert rollout(event("token_count")).current is None


@pytest.mark.parametrize("value", [{"session_id": "s", "ts": 1, "text": "Hi"}, {"type": "thread.started"}])
def test_other_codex_files_are_not_rollouts(value):
    reading = read(json_lines([value, value]))
    assert (reading.conversations, reading.codes) == ([], ["codex_history"])


@pytest.mark.parametrize(
    ("text", "typed", "counted"),
    [
        (
            "# Files mentioned by the user:\n\n## a: /a\n\n## My request:\nSum",
            "Sum",
            "Files mentioned by the user",
        ),
        (
            "<in-app-browser-context a='b'>x</in-app-browser-context>\n## My request:\nSum",
            "Sum",
            "in-app-browser-context",
        ),
        (
            "# Chrome tabs:\n- a\n# Diff comments:\nWhy?\n## My request:\n",
            "# Diff comments:\nWhy?",
            "Chrome tabs",
        ),
        ("# AGENTS.md instructions\n\n<INSTRUCTIONS>x</INSTRUCTIONS>\nSum", "Sum", "AGENTS.md"),
        ("<goal_context>On! <objective>A &amp; B</objective></goal_context>", "/goal A & B", "goal_context"),
        (
            '<codex_internal_context source="user_goal">User set the goal: "Sum"</codex_internal_context>',
            "/goal Sum",
            "codex_internal_context",
        ),
        ("<realtime_delegation>\n<input>Sum</input>\n</realtime_delegation>", "Sum", "realtime_delegation"),
        ("<command-name>/fix</command-name><command-args>it</command-args>", "/fix it", ""),
        (
            '<send_user_message_question_reply>[{"answer":"Yes"}]</send_user_message_question_reply>',
            "Yes",
            "",
        ),
    ],
)
def test_a_wrapper_goes_and_is_counted_once_and_the_persons_words_stay(text, typed, counted):
    chat = rollout(message("user", text), event("user_message", message=text))
    assert dialogue(chat) == [("user", typed)]
    assert [notice.detail for notice in chat.notices] == ([f"{counted} ×1"] if counted else [])


@pytest.mark.parametrize(
    "text",
    [
        '<codex_internal_context source="goal"><objective>Sum</objective></codex_internal_context>',
        "<command-message>init</command-message><command-name>/init</command-name>",
        "<local-command-stderr>No</local-command-stderr>",
    ],
)
def test_nudges_and_imported_commands_are_no_prompts(text):
    chat = rollout(*ITEMS, message("user", text))
    assert (len(dialogue(chat)), len(chat.notices)) == (2, 1)


@pytest.mark.parametrize(
    "about", [{"source": {"subagent": {"other": "guardian"}}}, {"thread_source": "guardian_review"}]
)
def test_a_session_that_codex_held_with_itself_is_told_as_such(about):
    reading = read(json_lines([line("session_meta", id="g", **about), *ITEMS]))
    assert (reading.conversations, reading.codes) == ([], ["internal_logs"])


@pytest.mark.parametrize(
    ("steps", "shown"),
    [
        ("ab1c", "ac"),
        ("abc2d", "ad"),
        ("abc11d", "ad"),
        ("ab1", "a"),
        ("ab9c", "c"),
        ("a1", "a"),
        ("1a", "a"),
    ],
)
def test_undone_turns_are_another_branch(steps, shown):
    lines = []
    for step in steps:
        turn = [message("user", step), event("user_message", message=step), message("assistant", "So.")]
        lines += [event("thread_rolled_back", num_turns=int(step))] if step.isdigit() else turn
    chat = rollout(*lines)
    assert "".join(words for role, words in dialogue(chat) if role == "user") == shown
    assert len(chat.messages) == 2 * sum(map(str.isalpha, steps))


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        (
            '::code-comment{title="[P1] Leak" body="Close `f{}` \\"now\\"."'
            ' file="a.py" start=3 end=3 priority=1}',
            '**[P1] Leak** (`a.py:3`)\nClose `f{}` "now".',
        ),
        ('Done.\n::git-push{cwd="C:\\new\\"}\n::archive{}', "Done."),
        ('See :codex-file-citation{path="/w/a.pdf" purpose="source"}.', "See a.pdf."),
        ('`::git-push{cwd="/"}` and ::novel{a=1}', '`::git-push{cwd="/"}` and ::novel{a=1}'),
    ],
)
def test_findings_become_words_and_actions_are_left_out(text, shown):
    assert last_parts(rollout(message("assistant", text))) == [Text(shown)]


def test_ids_do_not_depend_on_what_comes_before():
    later = [message("user", "Again"), message("assistant", "Once more.")]
    assert list(rollout(*later).messages) == list(rollout(*ITEMS, *later).messages)[-2:]
