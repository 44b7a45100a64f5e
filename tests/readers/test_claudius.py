import json

import pytest

from chatbinder.model import Attachment, Source, Text, ToolCall
from tests.support.exporting import converted
from tests.support.reading import bytes_of, read_one
from tests.support.turns import DOT, DOT_BASE64, dialogue, turns


def message(number, role, content, **more):
    return {"id": f"msg-{number}", "role": role, "content": content, **more}


def test_every_message_is_a_turn_of_its_own_even_when_empty():
    chat = read_one([message(1, "user", "Ping"), message(2, "user", ""), message(3, "robot", "Pong")])
    assert dialogue(chat) == [("user", "Ping"), ("user", ""), ("assistant", "Pong")]
    assert (chat.platform, chat.id, chat.title) == ("claudius", "", "")


def test_text_attachments_tools_and_sources_keep_their_order():
    reply = message(
        1,
        "assistant",
        "Gate B [2], not A [1].",
        createdAt="2026-03-02T08:00:00.000Z",
        sources=[
            {"url": "https://air.test/a", "title": "A"},
            None,
            {"url": "https://air.test/a", "title": "B"},
        ],
        toolUses=[{"name": "gates", "input": {"flight": 7}, "result": "down", "isError": True}],
        attachments=[
            {"name": "pass.png", "mediaType": "image/png", "size": 90, "key": "k", "url": "https://s"}
        ],
    )
    (turn,) = turns(read_one([reply]))
    assert turn.parts == [
        Text("Gate B [2], not A [1]."),
        Attachment("pass.png", "image/png", 90),
        ToolCall("gates", '{\n  "flight": 7\n}', "down", "json", True),
    ]
    assert turn.sources == [Source("https://air.test/a", "A"), Source("https://air.test/a", "B")]
    assert (turn.time, turn.original) == (1772438400, reply)


@pytest.mark.parametrize(("content", "text"), [(None, ""), (12, "12"), (True, "true"), (["é"], '["é"]')])
def test_a_value_of_another_type_is_shown_as_text_and_kept_as_it_was(content, text):
    chat = read_one([message(1, "user", content)])
    assert dialogue(chat) == [("user", text)]
    assert turns(chat)[0].original["content"] == content


@pytest.mark.parametrize("size", [-4, "big", None])
def test_an_invalid_size_is_zero(size):
    chat = read_one([message(1, "user", "", attachments=[{"name": "a", "size": size}])])
    assert turns(chat)[0].parts[0].size == 0


def test_inline_bytes_become_the_file_and_leave_the_original():
    (turn,) = turns(
        read_one([message(1, "user", "", attachments=[{"name": "a.png", "data": DOT_BASE64}, 3])])
    )
    assert bytes_of(turn.parts[0].file) == DOT
    assert turn.original["attachments"] == [{"name": "a.png"}, 3]


@pytest.mark.parametrize(
    ("first", "platform"),
    [
        ({"id": "7", "role": "user", "content": "Hi"}, "claudius"),
        ({"id": "msg-1", "role": "user", "content": "Hi", "chatId": "c"}, "mistral"),
        ({"id": "7", "role": "user", "content": [{"type": "text", "text": "Hi"}]}, ""),
        ({"role": "user", "content": "Hi"}, ""),
    ],
)
def test_arrays_of_messages_are_told_apart(first, platform):
    assert read_one([first]).platform == platform


def test_a_system_message_is_the_instructions_and_is_written_back():
    messages = [message(1, "system", "Be brief."), message(2, "user", "Hi")]
    assert read_one(messages).instructions == "Be brief."
    assert b"Be brief." not in converted(messages, "md")
    assert json.loads(converted(messages, "messages")) == messages
