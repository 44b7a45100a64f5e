import pytest

from chatbinder.model import Image, Text, Thinking
from tests.support.reading import bytes_of, read_one, read_zip
from tests.support.turns import DOT, dialogue, gap, last_parts


def clip(*messages, **more):
    return {"schema": "ai-chat-extractor/conversation@2", "site": "kimi", "messages": list(messages), **more}


def answer(content, **more):
    return {"role": "assistant", "content": content, **more}


def test_the_site_is_the_platform_and_the_save_time_dates_nothing():
    chat = read_one(clip(answer("Hi"), title="", url="https://k.test/1", exported_at="2026-01-01T00:00:00Z"))
    assert (chat.platform, chat.title, chat.url, chat.created) == ("kimi", "", "https://k.test/1", None)


def test_content_is_the_truth_and_neighbours_stay_apart():
    chat = read_one(clip(answer("One", contents=[{"type": "text", "text": "Other"}]), answer("Two")))
    assert dialogue(chat) == [("assistant", "One"), ("assistant", "Two")]


@pytest.mark.parametrize(
    ("content", "parts"),
    [
        ("> **Thinking**\n> Hm.\n>\n> > Odd.\n\nYes.", [Thinking("Hm.\n\n> Odd."), Text("Yes.")]),
        ("A\n\n> **Thinking**\n> Hm.\n\nB", [Text("A"), Thinking("Hm."), Text("B")]),
        ("> **Thinking** aloud\n> here", [Thinking("aloud\nhere")]),
        (
            "> **Thinking**\n> ```\n\nA\n\n> **Thinking**\n> More",
            [Thinking("```"), Text("A"), Thinking("More")],
        ),
        ("```\n> **Thinking**\n> Hm.\n```", None),
        ("> A quote\n> **Thinking**\n> goes on", None),
        ("![gone](assets/gone.png)\n", None),
    ],
)
def test_a_thinking_quote_outside_code_is_reasoning(content, parts):
    assert last_parts(read_one(clip(answer(content)))) == (parts or [Text(content)])


def test_a_thinking_quote_that_the_person_typed_stays():
    typed = "> **Thinking**\n> of you"
    assert last_parts(read_one(clip({"role": "user", "content": typed}))) == [Text(typed)]


def test_a_picture_saved_beside_the_file_is_a_picture_again():
    members = {
        "other/assets/my dot.png": b"not this one",
        "out/assets/my dot.png": DOT,
        "out/chat.json": clip(answer("Look:\n\n![a \\[dot\\]](assets/my%20dot.png)\n\nSmall.")),
    }
    before, picture, after = last_parts(read_zip(members).conversations[0])
    assert (before, after) == (Text("Look:"), Text("Small."))
    assert (picture.name, picture.alt, bytes_of(picture.file)) == ("my dot.png", "a [dot]", DOT)


def test_segments_stand_in_for_lost_content():
    segments = [
        {"type": "thinking", "text": "Hm."},
        {"type": "code", "language": "sh", "text": "pwd"},
        {"type": "table", "headers": ["a|b"], "rows": [["1"]]},
        {"type": "image", "url": "https://k.test/p.png", "alt": "P"},
        {"type": "chart"},
    ]
    assert last_parts(read_one(clip({"role": "assistant", "contents": segments}))) == [
        Thinking("Hm."),
        Text("```sh\npwd\n```"),
        Text("| a\\|b |\n| --- |\n| 1 |"),
        Image(alt="P", url="https://k.test/p.png"),
        gap("unknown_content", "chart"),
    ]
