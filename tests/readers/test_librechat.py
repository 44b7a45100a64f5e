import json
from itertools import pairwise

import pytest

from chatbinder.model import Attachment, Image, Source, Text, Thinking, ToolCall
from tests.support.reading import read, read_one
from tests.support.turns import dialogue, gap, last_parts, notice_codes, turns

ROOT = "00000000-0000-0000-0000-000000000000"


def message(id_, parent, text, minute=0, **more):
    fields = {
        "messageId": id_,
        "parentMessageId": parent,
        "isCreatedByUser": id_.startswith("u"),
        "text": text,
    }
    return fields | {"sender": "User", "createdAt": f"2026-05-05T05:0{minute}:00.000Z", **more}


def export(**more):
    options = {"model": "m-1", "promptPrefix": "Use metres.", "title": "Preset"}
    return {"conversationId": "l1", "title": "Canoes", "exportAt": "10:00:00 GMT", "options": options, **more}


def answer(text="", **more):
    return read_one(export(messages=[message("u", ROOT, "Length?"), message("a", "u", text, **more)]))


OLD, NEW = message("a1", "u", "Four.", 1), message("a2", "u", "Five.", 2)


@pytest.mark.parametrize(
    "layout",
    [
        {"messages": [message("u", ROOT, "Length?"), NEW, OLD]},
        {"messages": [message("u", None, "Length?", children=[OLD, NEW])]},
        {"messagesTree": [message("u", ROOT, "Length?", children=[OLD, NEW])]},
    ],
)
def test_every_layout_gives_the_tree_and_shows_its_newest_leaf(layout):
    chat = read_one(export(**layout))
    assert dialogue(chat) == [("user", "Length?"), ("assistant", "Five.")]
    assert (list(chat.messages), notice_codes(chat)) == (["u", "a1", "a2"], ["guessed_branch"])
    assert (chat.title, chat.instructions, chat.created) == ("Canoes", "Use metres.", 1777957200)
    assert turns(chat)[-1].model == "m-1"


def test_several_roots_are_branches():
    chat = read_one(export(messages=[message("u1", ROOT, "Old"), message("u2", ROOT, "New", 1)]))
    assert (dialogue(chat), len(chat.messages)) == ([("user", "New")], 2)


def test_a_message_whose_parent_is_gone_follows_the_one_before_it():
    chat = read_one(export(messages=[message("u", ROOT, "Length?"), message("a", "lost", "Five.")]))
    assert dialogue(chat) == [("user", "Length?"), ("assistant", "Five.")]


def test_content_replaces_text_and_a_think_part_is_reasoning():
    content = [
        None,
        {"type": "think", "think": "Two seats."},
        {"type": "tool_call", "tool_call": {"name": "measure", "args": "bow", "output": "5"}},
        {
            "type": "tool_call",
            "tool_call": {"function": {"name": "weigh", "arguments": "{}", "output": "30"}},
        },
        {"type": "text", "text": {"value": "Five."}},
        {"type": "image_file", "image_file": {"filename": "hull.png", "filepath": "/images/u7/hull.png"}},
        {"type": "error", "text": "Timed out"},
        {"type": "splash"},
    ]
    assert last_parts(answer("Stale", content=content)) == [
        Thinking("Two seats."),
        ToolCall("measure", "bow", "5"),
        ToolCall("weigh", "", "30"),
        Text("Five."),
        Image("hull.png"),
        gap("platform_error", "Timed out"),
        gap("unknown_content", "splash"),
    ]


@pytest.mark.parametrize(
    ("fields", "parts"),
    [
        ({"text": "Fi", "unfinished": True}, [Text("Fi"), gap("cut_off")]),
        ({"text": '{"type": "no_user_key"}', "error": True}, [gap("platform_error", "no_user_key")]),
        ({"text": ":::thinking\nHm.\n:::\nFive."}, [Thinking("Hm."), Text("Five.")]),
        ({"content": []}, [gap("no_answer")]),
        ({"files": [{"filename": "a.pdf", "filepath": "/up/7"}]}, [Attachment("a.pdf", "application/pdf")]),
    ],
)
def test_answers_that_are_not_plain_text(fields, parts):
    assert answer(**fields).branch()[-1].parts == parts


@pytest.mark.parametrize("spell", [str, lambda text: text.encode("ascii", "backslashreplace").decode()])
def test_citation_marks_become_sources_or_go(spell):
    search = {"turn": 0, "organic": [{"link": "https://boat.test", "title": "Boats"}]}
    text = "It is \ue203five\ue204 \ue200\ue202turn0search0\ue202turn0news4\ue201. Or six \ue202turn3search1."
    chat = answer(spell(text), attachments=[{"type": "web_search", "web_search": search}])
    assert last_parts(chat) == [Text("It is five [1]. Or six.")]
    assert turns(chat)[-1].sources == [Source("https://boat.test", "Boats")]
    assert notice_codes(chat) == ["unresolved_citation"]


@pytest.mark.parametrize(("separator", "yes", "no"), [(",", "true", "false"), (";", "WAHR", "FALSCH")])
def test_the_csv_is_one_conversation_titled_by_its_first_prompt(separator, yes, no):
    rows = [
        [
            "sender",
            "text",
            "isCreatedByUser",
            "error",
            "unfinished",
            "messageId",
            "parentMessageId",
            "createdAt",
        ],
        ["Me", '"How long,\nreally?"', yes, no, no, "u", ROOT, "2026-05-05T05:00:00.000Z"],
        ["Bot", "", no, no, no, "a", "u", "2026-05-05T05:00:01.000Z"],
    ]
    chat = read_one("\r\n".join(map(separator.join, rows)), "canoes.csv")
    assert [turn.parts for turn in turns(chat)] == [[Text("How long,\nreally?")], [gap("no_answer")]]
    assert (chat.platform, chat.title, chat.created) == ("librechat", "How long, really?", 1777957200)


def nested_chain(length, innermost=""):
    """As text, since the json module cannot write it either."""
    ids = [ROOT, *(f"{'ua'[number % 2]}{number}" for number in range(length))]
    items = [message(id_, parent, f'{id_} "children":[', tags=[[]]) for parent, id_ in pairwise(ids)]
    chain = "".join(json.dumps(item)[:-1] + ', "children": [\n' for item in items) + innermost + "]}" * length
    return json.dumps(export(messagesTree="@")).replace('"@"', f"[{chain}]"), items


@pytest.mark.parametrize("length", [440, 449, 450, 5000])
def test_a_nested_chat_of_any_length_reads_like_the_flat_one(length):
    nested, items = nested_chain(length)
    chat = read_one(nested)
    assert len(chat.branch()) == length
    assert chat == read_one(export(messages=items))


def test_a_long_nested_chat_keeps_its_branches():
    versions = [message(id_, "u600", id_, minute, children=[]) for minute, id_ in enumerate(["old", "new"])]
    chat = read_one(nested_chain(601, json.dumps(versions)[1:-1])[0])
    assert (chat.current, chat.messages["old"].parent, len(chat.messages)) == ("new", "u600", 603)


def test_other_nesting_still_counts_towards_the_limit():
    assert read(nested_chain(600, "[" * 2000 + "]" * 2000)[0]).codes == ["too_deep"]
    assert read(nested_chain(600)[0].replace("parentMessageId", "other")).codes == ["too_deep"]
