import json

import pytest

from chatbinder.model import Artifact, Text, ToolCall
from tests.support import claude
from tests.support.reading import json_lines, read_one
from tests.support.turns import dialogue, last_parts, turns

REFUSED = "The user doesn't want to proceed with this tool use. To tell you how to proceed, the user said:\n"
SAIL = {"id": "s", "question": 'Which "sail"?', "options": [{"label": "Jib", "description": "Small"}, "Main"]}
WHEN = {"id": "w", "question": "When?"}


def exchange(name, given, output, failed=False):
    call = {"type": "tool_use", "id": "t", "name": name, "input": given}
    result = {"type": "tool_result", "tool_use_id": "t", "content": output, "is_error": failed}
    return [("user", "Rig it"), ("assistant", [call]), ("user", [result]), ("assistant", "Aye.")]


def session(*call):
    lines = (
        {
            "type": role,
            "uuid": f"m{n}",
            "sessionId": "s",
            "timestamp": 1.8e9 + n,
            "message": {"content": said},
        }
        for n, (role, said) in enumerate(exchange(*call))
    )
    return read_one(json_lines(lines))


def api_list(*call):
    return read_one([{"role": role, "content": said} for role, said in exchange(*call)])


@pytest.mark.parametrize("log", [session, api_list])
@pytest.mark.parametrize(
    ("call", "shown", "reply"),
    [
        (
            (
                "AskUserQuestion",
                {"questions": [SAIL, WHEN]},
                'Your questions have been answered: "Which "sail"?"="The "big", "old" one", "When?"="Noon" '
                "notes: or one. You can now continue with these answers in mind.",
            ),
            'Which "sail"?\n\n- Jib: Small\n- Main\n\nWhen?',
            'Which "sail"?\nThe "big", "old" one\n\nWhen?\nNoon\nnotes: or one',
        ),
        (("AskUserQuestion", {"questions": [WHEN]}, "Newly worded: noon"), "When?", "Newly worded: noon"),
        (
            (
                "request_user_input",
                {"questions": [WHEN, {"id": "k", "question": "Key?", "isSecret": True}]},
                json.dumps(
                    {"answers": {"w": {"answers": ["Noon", "user_note: sharp"]}, "k": {"answers": ["x"]}}}
                ),
            ),
            "When?\n\nKey?",
            "Noon\nsharp",
        ),
        (("ExitPlanMode", {"plan": "1. Hoist"}, REFUSED + "Reef first", True), "1. Hoist", "Reef first"),
        (("Edit", {}, REFUSED + "No\n\nNote: The user's next message may contain more.", True), "", "No"),
    ],
)
def test_what_is_shown_and_typed_through_a_tool_is_conversation(log, call, shown, reply):
    chat = log(*call)
    assert dialogue(chat)[1:] == [("assistant", shown), ("user", reply), ("assistant", "Aye.")]
    assert [part.output for part in turns(chat)[1].parts if isinstance(part, ToolCall)] == [""]


def test_a_reply_has_the_time_of_its_result():
    assert [turn.time - 1.8e9 for turn in turns(session("Edit", {}, REFUSED + "No", True))] == [0, 1, 2, 3]


@pytest.mark.parametrize(
    ("call", "shown"),
    [
        (("ExitPlanMode", {"plan": "Old"}, "Approved.\n## Approved Plan (edited by user):\nNew"), "New\n\n"),
        (("AskUserQuestion", {"questions": [WHEN]}, "The user did not answer the questions."), "When?\n\n"),
        (("AskUserQuestion", {"questions": [WHEN]}, "<tool_use_error>Too few", True), ""),
        (("Bash", {}, f"grep found: {REFUSED}No", True), ""),
        (("Read", {}, REFUSED + "No"), ""),
    ],
)
def test_a_tools_own_words_are_no_reply(call, shown):
    assert dialogue(session(*call))[1:] == [("assistant", shown + "Aye.")]


def test_a_checklist_is_a_document():
    steps = [{"content": "Hoist", "status": "completed"}, {"content": "Reef", "status": "pending"}]
    assert Artifact("", "- [x] Hoist\n- [ ] Reef") in last_parts(session("TodoWrite", {"todos": steps}, "ok"))


def test_every_variant_of_a_draft_is_shown():
    variants = [{"label": "Warm", "subject": "Mooring", "body": "Dear Bo"}, {"body": "Bo:"}]
    chat = read_one(
        claude.chat("Write", claude.said(claude.use("message_compose_v2", {"variants": variants})))
    )
    assert Text("**Warm: Mooring**\n\nDear Bo\n\nBo:") in last_parts(chat)


def test_an_answer_goes_on_after_a_reply_in_its_middle():
    refusal = claude.result(claude.text(REFUSED + "Not that"), is_error=True)
    chat = read_one(claude.chat("Go", claude.said("One", claude.use("cut", {}), refusal, "Two"), "Good"))
    assert [words for _, words in dialogue(chat)] == ["Go", "One", "Not that", "Two", "Good"]
