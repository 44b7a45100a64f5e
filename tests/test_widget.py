import json

from chatbinder.locales import Labels, regional_clock
from chatbinder.widget import widget_json, widget_markdown
from tests.support.writing import NOW

FILE = {"id": "f", "name": "deck.png", "mediaType": "image/png", "size": -4, "key": "k/9"}
MESSAGES = [
    {"id": "msg-1", "role": "user", "content": "", "attachments": [FILE | {"data": "AAAA"}]},
    None,
    {"id": "msg-2", "role": "bot", "content": "\\(x\\)\ny", "createdAt": "never"},
    {"id": "msg-3", "role": "assistant", "content": 7, "toolUses": [{"name": "look", "result": "hidden"}]},
]


def markdown(messages):
    return widget_markdown(messages, Labels("en"), regional_clock("en", "UTC"), NOW)


def test_the_transcript_has_none_of_the_additions():
    assert markdown(MESSAGES) == markdown([]) + (
        "\n## User\n\nAttachments:\n\n- `deck.png` (image/png, 0 B)\n\n"
        "## Assistant\n\n\\(x\\)  \ny\n\n## Assistant\n\n7\n\nUsed tool: `look`\n"
    )


def test_an_empty_chat_is_the_first_two_blocks():
    assert markdown([]) == "# Chat transcript\n\nExported Sep 19, 2026, 2:10 PM (GMT+00:00)\n"


def test_the_json_is_the_messages_without_their_bytes():
    assert json.loads(widget_json(MESSAGES)) == [MESSAGES[0] | {"attachments": [FILE]}, *MESSAGES[2:]]


def test_a_system_message_is_in_the_json_and_not_in_the_transcript():
    system = {"id": "msg-0", "role": "system", "content": "Be brief."}
    assert markdown([system, *MESSAGES]) == markdown(MESSAGES)
    assert json.loads(widget_json([system, MESSAGES[2]])) == [system, MESSAGES[2]]


def test_half_an_emoji_becomes_a_replacement_character():
    cut = [{"id": "msg-1", "role": "user", "content": "\ude00 😀 \ud83d"}]
    assert markdown(cut).encode().endswith("\ufffd 😀 \ufffd\n".encode())
    assert json.loads(widget_json(cut))[0]["content"] == "\ufffd 😀 \ufffd"
