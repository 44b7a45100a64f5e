import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from chatbinder.model import Attachment, FileRef, Image, Source, Text, Thinking, ToolCall
from chatbinder.writers.json.segments import segments_of
from tests.support.chatgpt import assistant, chat, cited, example_zip, png
from tests.support.exporting import converted, documents, export_all, library_of
from tests.support.reading import zipped
from tests.support.samples import sample_params
from tests.support.writing import NOW, talk, write


def text(words):
    return {"type": "text", "text": words}


SEGMENTS = {
    "plain": ("a\n\nb", [text("a\n\nb")]),
    "nothing": ("", []),
    "a tilde fence": ("a\n~~~sh\nls\n~~~", [text("a"), {"type": "code", "language": "sh", "text": "ls"}]),
    "a nested fence": ("````\n```\nx\n```\n````", [{"type": "code", "text": "```\nx\n```"}]),
    "code in a list": ("1. a\n   ```\n   x\n   ```", [text("1. a"), {"type": "code", "text": "x"}]),
    "indented code in a list": ("- a\n\n      x", [text("- a"), {"type": "code", "text": "x"}]),
    "pipes in cells": (
        "| a | b |\n|-|-|\n| `x\\|y` | **z** |",
        [{"type": "table", "headers": ["a", "b"], "rows": [["`x|y`", "**z**"]]}],
    ),
    "pipes that are no table": ("a | b", [text("a | b")]),
    "thinking holds its own code": (
        "> **Thinking**\n> a\n>\n> ```\n> x\n> ```\n\nb",
        [{"type": "thinking", "text": "a\n\n```\nx\n```"}, text("b")],
    ),
    "another quote": ("> **Note**\n> a", [text("> **Note**\n> a")]),
    "pictures": (
        '![a *b*](p(1).png "t")\n<img alt="&lt;c" src=q.png> `![no](x)`',
        [
            {"type": "image", "url": "p(1).png", "alt": "a b"},
            {"type": "image", "url": "q.png", "alt": "<c"},
            text(" `![no](x)`"),
        ],
    ),
}


@pytest.mark.parametrize(("content", "expected"), SEGMENTS.values(), ids=SEGMENTS)
def test_segments(content, expected):
    assert segments_of(content) == expected


def test_the_object_has_its_keys_in_order():
    data = write("json", talk("Çay?"))[0]
    assert data.startswith(b'{\n  "schema": "ai-chat-extractor/conversation@2",\n')
    assert list(json.loads(data).items())[1:] == [
        ("site", "chatgpt"),
        ("title", "Kite knots"),
        ("url", ""),
        ("exported_at", "2026-09-19T14:10:00.000Z"),
        ("content_format", "markdown"),
        ("message_count", 1),
        ("messages", [{"index": 0, "role": "user", "content": "Çay?", "contents": [text("Çay?")]}]),
    ]


def test_citations_are_inline_links_and_uncited_sources_are_listed():
    transcript = talk("?", "Yes [1], not `a[1]` or [9].")
    transcript.turns[1].sources = [Source("https://example.org/a", "A"), Source("", "notes.pdf")]
    assert json.loads(write("json", transcript)[0])["messages"][1]["content"] == (
        "Yes ([A](https://example.org/a)), not `a[1]` or [9].\n\nSources:\n\n1. notes.pdf"
    )


def test_reasoning_is_on_by_default_and_its_label_is_not_translated():
    thought = assistant(content={"content_type": "thoughts", "thoughts": [{"content": "Hm"}]})
    export = [chat("?", thought, assistant("Ja"))]
    assert json.loads(converted(export, "json", language="de"))["messages"][1]["content"] == (
        "> **Thinking**\n> Hm\n\nJa"
    )
    assert json.loads(converted(export, "json", reasoning=False))["messages"][1]["content"] == "Ja"


def test_the_raw_array():
    picture = Image("a.png", file=FileRef.of("x", png()))
    transcript = talk(
        [picture, Attachment("b.bin"), Text("a\nb")],
        [Thinking("Hm"), ToolCall("find", '{"q": 1}', "none", is_error=True), Text("c [1]")],
    )
    transcript.turns[1].time, transcript.turns[1].sources = NOW + 0.5, [Source("https://example.org", "E")]
    assert json.loads(write("messages", transcript)[0]) == [
        {
            "id": "msg-1",
            "role": "user",
            "content": "a\nb",
            "attachments": [
                {"id": "att-1-1", "name": "a.png", "mediaType": "image/png", "size": len(png())},
                {"id": "att-1-2", "name": "b.bin", "mediaType": "application/octet-stream", "size": 0},
            ],
        },
        {
            "id": "msg-2",
            "role": "assistant",
            "content": "> **Thinking**\n> Hm\n\nc [1]",
            "createdAt": "2026-09-19T14:10:00.500Z",
            "sources": [{"url": "https://example.org", "title": "E", "type": "external"}],
            "toolUses": [{"name": "find", "input": {"q": 1}, "result": "none", "isError": True}],
        },
    ]


@pytest.mark.parametrize("given", ['{"far": 1e999}', '{"half": "\\ud83d"}', "{not JSON"])
def test_a_tools_input_that_json_cannot_hold_stays_text(given):
    _, answer = json.loads(write("messages", talk("a", [ToolCall("find", given), Text("b")]))[0])
    assert answer["toolUses"] == [{"name": "find", "input": {"text": given}}]


PIECES = [
    "```",
    "~~~",
    "\n",
    "\n\n",
    "\r\n",
    "> ",
    "[1]",
    "|a|\n|-|",
    "![a](b)",
    " ",
    "é😀",
]
TEXTS = st.lists(st.sampled_from(PIECES) | st.text(max_size=4), max_size=8).map(lambda p: "x".join(p) + "y")


@pytest.mark.parametrize("format_name", ["json", "messages"])
@given(prompt=TEXTS, thought=TEXTS, answer=TEXTS)
def test_a_round_trip_changes_nothing(format_name, prompt, thought, answer):
    thinking = assistant(content={"content_type": "thoughts", "thoughts": [{"content": thought}]})
    first = converted([chat(prompt, thinking, cited(answer, "https://example.org/a"))], format_name)
    assert converted(first, format_name) == first


def test_pictures_saved_beside_the_json_survive_a_round_trip():
    files, _ = export_all(library_of(example_zip()), "json")
    again, _ = export_all(library_of(zipped(files)), "json")
    assert sorted(documents(again).values()) == sorted(documents(files).values())
    assert {name for name in again if "/" in name} == {name for name in files if "/" in name}


@pytest.mark.parametrize("format_name", ["json", "messages"])
@pytest.mark.parametrize("sample", sample_params("[a-f]*/*"))
def test_the_samples_survive_a_round_trip(sample, format_name):
    for first in documents(export_all(library_of(sample), format_name)[0]).values():
        assert converted(first, format_name) == first
