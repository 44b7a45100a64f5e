import json

import pytest

from chatbinder.model import Artifact, Gap, Notice
from tests.support.chatgpt import assistant, chat, fork, marker, message, tool, user
from tests.support.reading import read_one
from tests.support.shown import parts_of, texts_of, with_citations


def call(action, payload, **canvas):
    text = payload if isinstance(payload, str) else json.dumps(payload)
    recipient = f"canmore.{action}_textdoc"
    return [assistant(text, recipient=recipient), tool(recipient, "Done", canvas=canvas)]


def create(content, name="Pack", kind="document", **canvas):
    return call("create", {"name": name, "type": kind, "content": content}, **canvas)


def update(pattern, replacement, multiple=False, **canvas):
    return call(
        "update",
        {"updates": [{"pattern": pattern, "replacement": replacement, "multiple": multiple}]},
        **canvas,
    )


def versions(conversation, leaf=None):
    return [(part.title, part.text) for part in parts_of(conversation, Artifact, leaf)]


@pytest.mark.parametrize(
    ("change", "expected"),
    [
        (update(".*", r"\frac{1}{2} \1", multiple=True), r"\frac{1}{2} \1"),
        (update("rope", "cord"), "cord\ntent\nrope"),
        (update("rope", "cord", multiple=True), "cord\ntent\ncord"),
        (update("rope.*?(ten)t", r"\1s \n"), "tens \\n\nrope"),
    ],
)
def test_updates_are_replayed(change, expected):
    assert versions(read_one(chat("Pack", *create("rope\ntent\nrope"), *change)))[-1] == ("Pack", expected)


@pytest.mark.parametrize("pattern", ["absent", "(", "(a+)+b", ""])
def test_an_update_that_cannot_be_applied_keeps_the_text_and_shows_the_replacement(pattern):
    conversation = read_one(chat("Pack", *create("a" * 60), *update(pattern, "lantern")))
    assert versions(conversation)[-1] == ("Pack", "a" * 60)
    assert parts_of(conversation, Gap) == [Gap(Notice("patch_failed", "Pack"))]
    assert "lantern" in texts_of(conversation)[-1]


def test_the_reply_says_which_document_was_updated():
    made = [*create("rope", textdoc_id="d1"), *create("x = 1", "Sum", "code/python", textdoc_id="d2")]
    conversation = read_one(chat("Pack", *made, *update("rope", "cord", textdoc_id="d1")))
    assert parts_of(conversation, Artifact)[1:] == [
        Artifact("Sum", "x = 1", "python", "d2"),
        Artifact("Pack", "cord", None, "d1"),
    ]


def test_each_branch_edits_its_own_copy():
    conversation = read_one(chat("Pack", *create("rope"), fork(update("$", " tent"), update("$", " map"))))
    assert (versions(conversation, "m4")[-1][1], versions(conversation)[-1][1]) == ("rope tent", "rope map")


def test_a_patch_on_a_version_that_was_not_exported_is_called_reconstructed():
    record = chat("Pack", *create("rope", version=1), *update("rope", "cord", from_version=15, version=16))
    assert read_one(record).notices == [Notice("reconstructed", "Canvas")]


@pytest.mark.parametrize("ending", ["", "\\", "\\u00", "\\ud83e"])
def test_a_payload_that_was_cut_off_keeps_what_it_had(ending):
    conversation = read_one(chat("Pack", *call("create", '{"name": "Pack", "content": "rope\\nte' + ending)))
    assert versions(conversation) == [("Pack", "rope\nte")]
    assert parts_of(conversation, Gap) == [Gap(Notice("cut_off", "Pack"))]


def test_a_redacted_payload_leaves_a_placeholder():
    conversation = read_one(chat("Pack", *call("create", "The output of this plugin was redacted.")))
    assert parts_of(conversation)[1:] == [Gap(Notice("cut_off", "Canvas"))]


def test_a_payload_may_be_code_and_may_cite():
    cite = marker("cite", "turn0search0")
    content = {"content_type": "code", "text": json.dumps({"name": "Pack", "content": f"rope {cite}"})}
    references = [{"type": "webpage", "matched_text": cite, "url": "https://example.org/", "title": "Ropes"}]
    made = assistant(content=content, recipient="canmore.create_textdoc", content_references=references)
    assert with_citations(parts_of(read_one(chat("Pack", made)))[-1]) == "rope{Ropes}"


def test_a_canvas_that_the_person_began_is_theirs_and_can_be_updated():
    begun = message(
        "system",
        "",
        canvas={"user_created_textdocs": [{"title": "Mine", "type": "document", "content": "rope"}]},
    )
    conversation = read_one(chat(begun, user("Fix it"), *update("rope", "cord", textdoc_id="d9")))
    assert versions(conversation) == [("Mine", "rope"), ("Mine", "cord")]
    assert conversation.branch()[0].role == "user"
