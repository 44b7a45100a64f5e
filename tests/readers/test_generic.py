import pytest

from chatbinder.model import Image, Text, Thinking, ToolCall
from tests.support.reading import bytes_of, json_lines, read, read_one, read_zip
from tests.support.turns import DOT, DOT_ADDRESS, dialogue, gap, last_parts

OPENAI = [
    {"role": "system", "content": "Rhyme."},
    {"role": "user", "content": "Moon?"},
    {"role": "assistant", "content": "June."},
]
SHAREGPT = [{"from": "human", "value": "Moon?"}, {"from": "gpt", "value": "June."}]


@pytest.mark.parametrize(
    ("content", "count"),
    [
        (OPENAI, 1),
        (json_lines(OPENAI), 1),
        ({"messages": OPENAI}, 1),
        ([{"id": "0", "messages": OPENAI}] * 2, 2),
        (json_lines([{"messages": OPENAI}] * 2), 2),
        ({"system": "Rhyme.", "conversations": SHAREGPT}, 1),
        ([{"conversations": [{"from": "system", "value": "Rhyme."}, *SHAREGPT]}] * 2, 2),
    ],
)
def test_every_container_gives_the_same_conversation(content, count):
    reading = read(content, "data.txt")
    assert (len(reading.conversations), reading.problems) == (count, [])
    for chat in reading.conversations:
        assert dialogue(chat) == [("user", "Moon?"), ("assistant", "June.")]
        assert (chat.platform, chat.id, chat.title, chat.instructions) == ("", "", "Moon?", "Rhyme.")


@pytest.mark.parametrize(
    "value",
    [
        {"from": "0xab", "value": "12"},
        {"role": "admin", "content": "x"},
        {"messages": [{"role": "user", "content": {"blocks": []}}]},
    ],
)
def test_other_json_with_such_keys_is_not_a_chat(value):
    assert not read([value]).conversations


@pytest.mark.parametrize(
    "messages",
    [
        [
            {
                "role": "assistant",
                "content": None,
                "tool_calls": [{"id": "1", "function": {"name": "rhyme", "arguments": "moon"}}],
            },
            {"role": "tool", "tool_call_id": "1", "content": "June"},
        ],
        [
            {"role": "assistant", "content": None, "function_call": {"name": "rhyme", "arguments": "moon"}},
            {"role": "function", "name": "rhyme", "content": "June"},
        ],
        [
            {
                "role": "assistant",
                "content": [{"type": "tool_use", "id": "1", "name": "rhyme", "input": "moon"}],
            },
            {"role": "user", "content": [{"type": "tool_result", "tool_use_id": "1", "content": "June"}]},
        ],
        [
            {
                "role": "assistant",
                "content": [{"type": "tool_call", "value": '{"name": "rhyme", "arguments": "moon"}'}],
            },
            {"role": "tool", "content": [{"type": "text", "value": "June"}]},
        ],
        [
            {"from": "function_call", "value": '{"name": "rhyme", "arguments": "moon"}'},
            {"from": "observation", "value": "June"},
        ],
    ],
)
def test_a_tool_result_goes_to_its_call(messages):
    assert last_parts(read_one({"messages": [OPENAI[1], *messages]})) == [ToolCall("rhyme", "moon", "June")]


@pytest.mark.parametrize(
    ("answer", "parts"),
    [
        ({"content": "June.", "reasoning_content": "Hm"}, [Thinking("Hm"), Text("June.")]),
        ({"content": "\n<think>\nHm\n</think>\n\nJune."}, [Thinking("Hm"), Text("June.")]),
        (
            {"content": [{"type": "reasoning", "value": "Hm"}, {"type": "output_text", "text": "June."}]},
            [Thinking("Hm"), Text("June.")],
        ),
        ({"content": "Write <think>x</think>."}, [Text("Write <think>x</think>.")]),
        ({"content": [{"type": "scent", "notes": []}]}, [gap("unknown_content", "scent")]),
        ({"content": "<p>Tags</p>"}, [Text("<p>Tags</p>")]),
    ],
)
def test_answers_and_their_reasoning(answer, parts):
    assert last_parts(read_one([{"role": "model", **answer}])) == parts


def test_a_scraped_answer_is_turned_from_html_into_markdown():
    scraped = '<div class="markdown prose"><p>Try <strong>spoon</strong>.</p></div>'
    chat = read_one(
        [{"conversations": [{"from": "gpt", "value": scraped}, {"from": "human", "value": "<p>Hi</p>"}]}]
    )
    assert dialogue(chat) == [("assistant", "Try **spoon**."), ("user", "<p>Hi</p>")]


def test_a_picture_is_embedded_linked_or_named_but_never_signed():
    addresses = [DOT_ADDRESS, "https://sky.test/moon.png", "https://sky.test/moon.png?X-Amz-Signature=1"]
    content = [{"type": "image_url", "image_url": {"url": address}} for address in addresses]
    embedded, *rest = last_parts(read_one([{"role": "user", "content": content}]))
    assert (bytes_of(embedded.file), rest) == (DOT, [Image(url=addresses[1]), Image()])


def test_placeholders_pair_with_the_listed_pictures():
    record = {
        "messages": [{"role": "user", "content": "<image>or<image>and <image>"}],
        "images": ["sky/1.png", "sky/2.png"],
    }
    (chat,) = read_zip({"set.json": [record], "sea/1.png": b"other", "sky/1.png": DOT}).conversations
    found, *rest = last_parts(chat)
    assert (bytes_of(found.file), rest) == (DOT, [Text("or"), Image("2.png"), Text("and <image>")])
