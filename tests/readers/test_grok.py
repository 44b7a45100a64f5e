import json

import pytest

from chatbinder.model import Artifact, Gap, Image, Notice, Text, Thinking, ToolCall
from tests.support.chatgpt import png
from tests.support.grok import cards, chat, render
from tests.support.reading import bytes_of, read_one, read_zip
from tests.support.shown import listed_titles, parts_of, texts_of

PAGE = {"url": "https://example.org/tides", "title": "Tides", "preview": "Scraped"}
TOOL = (
    "<xai:tool_usage_card><xai:tool_name>web_search</xai:tool_name>"
    '<xai:tool_args><![CDATA[{"query":"tides"}]]></xai:tool_args></xai:tool_usage_card>'
)


def one(*responses, **about):
    return read_one({"conversations": [chat(*responses, **about)], "projects": [], "media_posts": []})


def test_the_facts_of_a_conversation():
    conversation = one(
        {"message": "Why?", "model": "grok-4"}, {"message": "Moon.", "sender": "grok-3"}, starred=True
    )
    assert (conversation.url, conversation.starred, conversation.updated) == (
        "https://grok.com/c/c1",
        True,
        1_772_359_202,
    )
    assert [(m.role, m.model) for m in conversation.branch()] == [("user", ""), ("assistant", "grok-3")]


@pytest.mark.parametrize(("leaf", "expected"), [(None, "New"), ("gone", "New"), ("r2", "Old")])
def test_the_named_leaf_is_shown_or_else_the_newest(leaf, expected):
    retry = {"message": "New", "sender": "assistant", "parent_response_id": "r1"}
    assert texts_of(one("Why?", "Old", retry, leaf_response_id=leaf)) == ["Why?", expected]


def test_with_no_parents_a_prompt_precedes_the_answer_of_the_same_time():
    shared = {"parent_response_id": None, "create_time": {"$date": "2026-03-01T10:00:00Z"}}
    responses = [
        {"message": "Moon.", "sender": "assistant", **shared},
        {"message": "Why?", "sender": "HUMAN", **shared},
    ]
    assert texts_of(one(*responses)) == ["Why?", "Moon."]


def test_a_card_becomes_a_citation_and_an_unresolved_one_goes_whole():
    card = cards({"cardType": "citation_card", "url": PAGE["url"]})
    conversation = one(
        "Why?", {"message": f"Moon {render()}{render('k2')}.", "web_search_results": [PAGE], **card}
    )
    assert (texts_of(conversation)[1], conversation.notices) == (
        "Moon{Tides}.",
        [Notice("unresolved_citation")],
    )


@pytest.mark.parametrize(
    ("response", "expected"),
    [
        (
            {"message": render(), **cards({"image": {"title": "Bay", "original": "https://e.org/b.jpg"}})},
            [Image(alt="Bay", url="https://e.org/b.jpg")],
        ),
        (
            {
                "message": render(),
                "generated_image_urls": ["users/u/generated/g1/image.jpg"],
                **cards({"image_chunk": {"imageUrl": "users/u/generated/g1/image.jpg"}, "prompt": "A bay"}),
            },
            [Image("image", "A bay")],
        ),
        ({"generated_image_urls": ["users/u/g2/image.jpg"], "query": "A bay"}, [Image("image", "A bay")]),
        ({"message": "", "partial": True}, [Gap(Notice("no_answer"))]),
        ({"message": "", "error": "Busy"}, [Gap(Notice("platform_error"))]),
        ({"message": 'Cut <grok:render type="x"><argument name="citation_id">4'}, [Text("Cut")]),
        (
            {"message": 'So\n<xaiArtifact artifact_id="a" title="t.py">\nx < 1\n</xaiArtifact>'},
            [Text("So"), Artifact("t.py", "x < 1", "python", "a")],
        ),
        (
            {"message": f'<xaiArtifact title="Note" contentType="text/plain">Hi{render()}</xaiArtifact>'},
            [Artifact("Note", "Hi")],
        ),
        (
            {"message": "A", "thinking_trace": "Hmm", "agent_thinking_traces": [{"thinking_trace": "Hmm"}]},
            [Thinking("Hmm"), Text("A")],
        ),
        (
            {
                "message": "A",
                "steps": [
                    {
                        "tag_order": ["summary", "header"],
                        "tagged_text": {"header": "H", "summary": "S", "tool_usage_card": TOOL},
                    }
                ],
                "web_search_results": [PAGE],
            },
            [
                Thinking("S\n\nH"),
                ToolCall("web_search", '{"query":"tides"}', f"Tides {PAGE['url']}", "json"),
                Text("A"),
            ],
        ),
    ],
)
def test_each_kind_of_answer(response, expected):
    assert parts_of(one("Why?", response))[1:] == expected


def test_cited_results_and_posts_are_listed():
    conversation = one("Why?", {"message": "Moon.", "cited_web_search_results": [PAGE], "xpost_ids": ["12"]})
    assert listed_titles(conversation) == ["Tides", "x.com/i/status/12"]


def test_assets_are_found_by_their_folder_and_known_by_their_bytes():
    members = {
        "u/prod-grok-backend.json": {
            "conversations": [chat({"message": "Look", "file_attachments": ["a1", "a2"]})]
        },
        "u/prod-mc-asset-server//a1/content": png(),
        "u/prod-mc-billing.json": {"balance": 1},
    }
    (conversation,) = read_zip(members).conversations
    _, picture, missing = parts_of(conversation)
    assert (picture.name, bytes_of(picture.file), missing) == (
        "upload.png",
        png(),
        Gap(Notice("missing_file", "upload")),
    )


def test_an_x_archive_is_grouped_by_chat_and_titled_by_its_first_prompt():
    def item(chat_id, sender, message, **keys):
        fields = {"chatId": chat_id, "createdAt": "2025-03-01T10:00:00.000Z", "sender": {"name": sender}}
        return {"grokChatItem": {**fields, "message": message, **keys}}

    items = [
        item(
            "1",
            "User",
            "Why tides?",
            attachments=[{"mediaId": "77", "fileName": "bay.jpg", "url": "https://x.test/k"}],
        ),
        item("2", "User", "Other"),
        item("1", "Agent", f"Moon{render()}.", postIds=["12"]),
    ]
    script = f"window.YTD.grok_chat_item.part0 = {json.dumps(items)}"
    reading = read_zip({"data/grok-chat-item.js": script, "data/grok_chat_media/77.png": png()})
    first = reading.conversations[0]
    assert (reading.titles, texts_of(first)) == (["Why tides?", "Other"], ["Why tides?", "Moon."])
    assert (first.platform, first.notices, listed_titles(first)) == (
        "grok-x",
        [Notice("no_sources")],
        ["x.com/i/status/12"],
    )
    assert bytes_of(parts_of(first, Image)[0].file) == png()
