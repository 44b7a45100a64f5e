"""What holds for every ChatGPT, Claude and Grok record, whole or damaged."""

import json
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from chatbinder.files import FileIndex
from chatbinder.readers import chatgpt as chatgpt_reader
from chatbinder.readers import claude as claude_reader
from chatbinder.readers.grok import ACCOUNT
from chatbinder.readers.reader import Origin
from tests.support import chatgpt, claude, grok
from tests.support.chatgpt import assistant, marker, tool, user
from tests.support.reading import read, record_of
from tests.support.samples import sample_params

SAMPLES = [*sample_params("chatgpt/*"), *sample_params("claude/*"), *sample_params("grok/*")]
PRIVATE_MARKUP = re.compile(
    r"\\ue20\w|†|utm_source=chatgpt|file-service:|sediment:|sandbox:|<ant|<grok:|<<Image"
)
CITE = marker("cite", "turn0search0")
PAGE = {"title": "Knots", "url": "https://example.org/k"}

ORDINARY = [
    *((chatgpt_reader.READER, record) for record in chatgpt.example_chats()),
    (
        chatgpt_reader.READER,
        chatgpt.chat(
            chatgpt.message("system", "Hidden", user_context_message_data={"about_user_message": "I sail."}),
            user(
                {"content_type": "audio_transcription", "text": "Ahoy"},
                attachments=[{"id": "f", "name": "a.pdf"}],
            ),
            assistant(
                content={"content_type": "thoughts", "thoughts": [{"summary": "Plan", "chunks": ["Go"]}]}
            ),
            assistant("plot()", recipient="python"),
            tool(
                "python",
                "ok",
                aggregate_result={"messages": [{"message_type": "image", "image_url": "s://f"}]},
            ),
            assistant(f"Fly {CITE}high in " + marker("entity", '["city","Lyon"]') + " [get](sandbox:/a.csv)"),
            assistant("Old【1†x】.\n```\ncode\n```", citations=[{"start_ix": 3, "metadata": PAGE}]),
            assistant(f"\ue203Fly\ue204 {CITE}.", content_references=[{"type": "webpage", "items": [PAGE]}]),
            assistant("<box>\n  <text>Words</text>\n</box>", finish_details={"type": "max_tokens"}),
            gizmo_id="g-1",
        ),
    ),
    (
        claude_reader.READER,
        claude.chat(
            claude.said(
                {"type": "injected_prompt_block", "prompt": "Hidden"},
                "Hi",
                attachments=[{"file_name": "a.txt", "file_type": "txt", "extracted_content": "Beds"}],
                files=[{"file_name": "kite.png", "file_uuid": "f1"}],
            ),
            claude.said(
                {"type": "thinking", "thinking": "Hmm", "summaries": [{"summary": "Plan"}]},
                claude.use("web_search", {"query": "kites"}, id="1"),
                claude.result({"type": "knowledge", **PAGE}, tool_use_id="1"),
                claude.text(" Fly ```high```", claude.citation(4)),
            ),
            claude.said("Again", sender="assistant", parent_message_uuid="m1"),
            model="claude-x",
        ),
    ),
]
UNUSUAL = [
    (
        chatgpt_reader.READER,
        chatgpt.chat(
            "Pack",
            assistant('{"name": "Pack", "content": "rope"}', recipient="canmore.create_textdoc"),
            tool("canmore.create_textdoc", "", canvas={"textdoc_id": "d", "version": 1}),
            assistant(
                '{"updates": [{"pattern": "r", "replacement": "h"}]}', recipient="canmore.update_textdoc"
            ),
            tool("canmore.update_textdoc", "", canvas={"textdoc_id": "d", "from_version": 2}),
            tool("api_tool", "", chatgpt_sdk={"widget_state": {"report_message": assistant("Report")}}),
        ),
    ),
    (
        claude_reader.READER,
        claude.chat(
            "Pack",
            claude.said(
                claude.artifact("create", type="text/markdown", content="rope", md_citations=[PAGE]),
                claude.artifact("update", old_str="r", new_str="h"),
                claude.use("create_file", {"path": "/a.py", "file_text": "x"}),
                claude.use("present_files", {"filepaths": ["/a.py"]}),
                claude.use("Artifact", {}),
                claude.result(structured_content={"artifact_id": "a"}),
            ),
        ),
    ),
]
GROK = grok.chat(
    {"message": "Why?", "file_attachments": ["a"]},
    {
        "message": f"Moon{grok.render()}",
        "steps": [{"tag_order": ["header"], "tagged_text": {"header": "Hmm"}}],
        "web_search_results": [PAGE],
        "xpost_ids": ["1"],
        **grok.cards(PAGE),
    },
)
RECORDS = [*ORDINARY, *UNUSUAL, (ACCOUNT, GROK)]


def conversation_of(reader, record):
    return reader.read(record, Origin("export.json", FileIndex()))


def assert_consistent(reader, record):
    conversation = conversation_of(reader, record)
    assert conversation_of(reader, json.loads(json.dumps(record, sort_keys=True))) == conversation
    return conversation


@pytest.mark.parametrize("path", SAMPLES)
def test_a_sample_reads_with_no_private_markup(path):
    reading = read(path)
    assert not reading.problems
    assert any(conversation.messages for conversation in reading.conversations)
    for found in reading.found:
        conversation = assert_consistent(found.reader, record_of(found))
        assert conversation.platform == path.parent.name
        assert not PRIVATE_MARKUP.findall(repr(conversation))


@pytest.mark.parametrize(("reader", "record"), RECORDS)
def test_the_order_of_keys_does_not_matter(reader, record):
    assert_consistent(reader, record)


def places(value):
    for key, item in value.items() if isinstance(value, dict) else enumerate(value):
        yield value, key
        if isinstance(item, dict | list):
            yield from places(item)


DELETE = object()


@pytest.mark.parametrize(("reader", "record"), RECORDS)
@given(data=st.data())
def test_keys_deleted_nulled_or_retyped_still_give_a_conversation(reader, record, data):
    record = json.loads(json.dumps(record))
    for container, key in data.draw(st.lists(st.sampled_from(list(places(record))), min_size=1, max_size=6)):
        other = data.draw(
            st.sampled_from([DELETE, None, True, -1, 1e300, "", "m2", [], [None], {}, {"a": []}])
        )
        if other is DELETE and isinstance(container, dict):
            container.pop(key, None)
        else:
            container[key] = None if other is DELETE else other
    conversation = conversation_of(reader, record)
    assert all(message.parts or message.sources for message in conversation.messages.values())
    assert bool(conversation.branch()) == bool(conversation.messages)


@pytest.mark.parametrize(
    "reader", [chatgpt_reader.READER, claude_reader.READER], ids=lambda reader: reader.name
)
def test_a_conversation_of_thousands_of_messages_needs_no_recursion(reader):
    builder = chatgpt if reader.name == "chatgpt" else claude
    assert len(conversation_of(reader, builder.chat(*["Hi"] * 3000)).branch()) == 3000
