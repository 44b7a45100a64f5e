import json

import pytest

from chatbinder.model import Artifact, Attachment, Image, Source, Text, Thinking
from tests.support.reading import bytes_of, read_one, read_zip
from tests.support.turns import DOT, dialogue, gap, last_parts, notice_codes, turns

SIGNED = "https://store.test/cat.jpg?se=2026&sig=SECRET"


def message(id_, role, content, milliseconds=0, **more):
    when = f"2026-07-07T07:00:00.{milliseconds:03}Z"
    return {
        "id": id_,
        "chatId": "c1",
        "role": role,
        "content": content,
        "createdAt": when,
        "contentChunks": None,
        **more,
    }


def answer(*chunks, content="Repeated", **more):
    return read_one([message("a", "assistant", content, contentChunks=list(chunks), **more)])


def text(words, **more):
    return {"type": "text", "text": words, **more}


@pytest.mark.parametrize("milliseconds", [100, 101])
def test_messages_are_sorted_to_the_millisecond_with_the_prompt_first(milliseconds):
    chat = read_one(
        [message("a", "assistant", "Wool.", milliseconds), message("u", "user", "Which yarn?", 100)]
    )
    assert dialogue(chat) == [("user", "Which yarn?"), ("assistant", "Wool.")]
    assert (chat.id, chat.title, chat.url) == ("c1", "Which yarn?", "https://chat.mistral.ai/chat/c1")


def test_the_highest_version_of_a_message_wins():
    chat = read_one([message("u", "user", "New", version=1), message("u", "user", "Old", version=0)])
    assert dialogue(chat) == [("user", "New")]


def test_chunks_replace_content_and_reasoning_is_told_by_its_context():
    chat = answer(text("Warm?", _context={"type": "reasoning"}), text("Wool"), text(", then."))
    assert last_parts(chat) == [Thinking("Warm?"), Text("Wool, then.")]


def test_a_reference_joins_its_neighbours_and_cites_only_a_result_with_that_id():
    result = json.dumps({"4": {"url": "https://yarn.test", "title": "Yarn"}})
    chat = answer(
        {"type": "tool_call", "name": "web_search", "publicArguments": {"q": "yarn"}, "publicResult": result},
        *(text("Merino"), {"type": "reference", "referenceIds": [4, 0]}, text(" is soft.")),
    )
    assert last_parts(chat)[1:] == [Text("Merino [1] is soft.")]
    assert turns(chat)[-1].sources == [Source("https://yarn.test", "Yarn")]
    assert notice_codes(chat) == ["unresolved_citation"]


def test_what_stayed_on_the_server_is_named_without_its_address():
    chat = answer(
        {"type": "tool_call", "name": "draw", "publicResult": {"url": SIGNED}, "success": False},
        {"type": "image_url", "imageUrl": SIGNED},
        {"type": "file_reference", "fileReference": "rows.csv"},
        {"type": "custom_element"},
        {"type": "smell"},
    )
    call, *rest = chat.branch()[0].parts
    assert call.is_error
    assert "SECRET" not in call.output
    assert rest == [
        Image(),
        Attachment("rows.csv", "text/csv"),
        gap("unsupported_content"),
        gap("unknown_content", "smell"),
    ]


def test_a_signed_picture_in_plain_content_loses_its_address():
    assert last_parts(answer(content=f"Here:\n\n![Cat]({SIGNED})")) == [Text("Here:"), Image(alt="Cat")]


def test_a_canvas_appears_at_its_mark_or_else_last():
    canvases = [
        {"title": "Deck", "type": "slides", "content": "# Knit"},
        {"title": "Count", "type": "code", "language": "python", "content": "n = 40"},
    ]
    assert last_parts(answer(text("Before"), {"type": "canva"}, text("After"), canvas=canvases)) == [
        Text("Before"),
        Artifact("Deck", "# Knit"),
        Text("After"),
        Artifact("Count", "n = 40", "python"),
    ]


def test_uploads_come_from_the_chats_own_folder():
    files = [{"type": "image", "name": "sock.png"}, {"type": "image", "name": "hat.png"}]
    members = {
        "chat-c0-files/hat.png": DOT,
        "chat-c0.json": [],
        "chat-c1-files/sock.png": DOT,
        "chat-c1.json": [message("u", "user", "", files=files)],
    }
    reading = read_zip(members)
    sock, hat = last_parts(reading.conversations[0])
    assert (bytes_of(sock.file), hat, reading.titles, reading.problems) == (
        DOT,
        Image("hat.png"),
        ["sock.png"],
        [],
    )
