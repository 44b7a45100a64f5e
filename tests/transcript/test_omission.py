"""What a transcript holds once messages are left out."""

import pytest

from chatbinder.model import Artifact, Citation, Conversation, Gap, Message, Notice, Source, Text, ToolCall
from chatbinder.options import Choice, Options
from chatbinder.readers.shared.tree import grow
from chatbinder.transcript import transcribe

PROMPT = "Could you ring my landlord about the damp wall on 4111 1111 1111 1111 today?"


def talk(*links, title="Harbour", current=None, **fields):
    """Each link is an id, its parent, and its parts if they are not just the id. Prompts begin with q."""
    nodes = [
        Message(id_, "user" if id_[0] == "q" else "assistant", parts or [Text(id_)], parent, time=100.0 + n)
        for n, (id_, parent, *parts) in enumerate(links)
    ]
    tree = grow(nodes, current or nodes[-1].id)
    return Conversation("chatgpt", "c", title, tree.messages, tree.current, **fields)


def asked(title, **fields):
    answer = Text("## The **damp** [wall](https://example.org)\nNo.")
    return talk(
        ("q1", None, Text(PROMPT)), ("a1", "q1", answer), ("q2", "a1", Text("Thanks")), title=title, **fields
    )


def without(conversation, *ids, **options):
    return transcribe(conversation, Options(**options), Choice(omitted=frozenset(ids)))


def ids(transcript):
    return " ".join(id_ for turn in transcript.turns for id_ in turn.ids)


@pytest.mark.parametrize("title", [PROMPT, PROMPT[:59] + "…", PROMPT[:55] + "...", PROMPT[:54].upper()])
def test_a_title_that_repeats_a_prompt_comes_from_what_is_exported(title):
    assert without(asked(title)).title == without(asked(title), "q2").title == title
    assert without(asked(title), "q1").title == "Thanks"
    assert without(asked(title), answers_only=True).title == "The damp wall No."
    assert transcribe(asked(title), Options(), Choice(only=frozenset({"q2"}))).title == "Thanks"
    assert without(asked(title), "q1", "a1", "q2").title == ""
    assert without(asked(title), redact=True).title == PROMPT[:50] + "‹CARD-1›…"


def test_a_title_of_the_platforms_own_stays():
    assert without(asked("Damp wall"), "q1", redact=True).title == "Damp wall"


def test_a_title_is_never_cut_within_a_placeholder():
    conversation = talk(("q", None, Text("请" * 56 + "4111111111111111")), title="x", derived_title=True)
    assert without(conversation, redact=True).title == "请" * 56 + "…"


def test_another_version_of_the_first_prompt_gives_the_title():
    conversation = talk(("q1", None), ("q2", None), title="q2", derived_title=True)
    assert transcribe(conversation, Options(), Choice(leaf="q1")).title == "q1"


def test_an_address_that_quotes_the_prompt_goes_with_it():
    quoting = "https://www.perplexity.ai/search/could-you-ring-my-landl-Ab3.x_9QTfe0a1B2c3D4e5"
    opaque = "https://www.perplexity.ai/search/0a1b2c3d-0a1b-4c3d-8e9f-0a1b2c3d4e5f"
    assert without(asked("Damp", url=quoting), "q1").url == ""
    assert without(asked("Damp", url=quoting), "q2", redact=True).url == quoting
    assert without(asked("Damp", url=opaque), "q1").url == opaque


def test_notices_and_dates_tell_nothing_of_what_is_left_out():
    conversation = asked(
        "Damp", notices=[Notice("skipped_content", "my lease")], created=100.0, updated=102.0
    )
    assert without(conversation).notices == conversation.notices
    transcript = without(conversation, "q1", "q2")
    assert (transcript.notices, transcript.created, transcript.updated) == (
        [Notice("skipped_content")],
        101,
        101,
    )


@pytest.mark.parametrize(
    ("omitted", "left"),
    [
        ("q2b", "q1 a1 a2b a2c"),
        ("a2c", "q1 a1 q2b q2a a2a"),
        ("q2a", "q1 a1 q2b a2c a2a a2b"),
        ("a1", "q1 q2b a2c q2a a2a a2b"),
    ],
)
def test_other_versions_stay_out_with_all_that_follows_them(omitted, left):
    links = [("q1", None), ("a1", "q1"), ("q2a", "a1"), ("a2a", "q2a"), ("q2b", "a1"), ("a2b", "q2b")]
    transcript = without(talk(*links, ("a2c", "q2b")), omitted, all_branches=True)
    assert set(ids(transcript).split()) == set(left.split())
    numbers = [turn.opens_branch[0] for turn in transcript.turns if turn.opens_branch]
    assert numbers == list(range(2, 2 + len(numbers)))


@pytest.mark.parametrize("named", ["a1", "a3"])
def test_a_turn_is_left_out_by_any_of_its_messages_with_the_versions_within_it(named):
    conversation = talk(("q1", None), ("a1", "q1"), ("a2", "a1"), ("q9", "a2"), ("a3", "a1"), ("q2", "a3"))
    assert ids(without(conversation, named, all_branches=True)) == "q1 q2"


def test_a_document_loses_the_lines_that_a_left_out_message_wrote():
    source = Source("https://example.org/rent")
    texts = [
        "Dear Sir\n",
        "Dear Sir\nMy pay is low\n\nI owe much\n",
        "Dear Sir\nMy pay is fair\n\nI owe much\nYours",
    ]
    first, second, third = (Artifact("Letter", text, key="k") for text in texts)
    third.citations = (Citation(12, Source("https://example.org/pay")), Citation(len(third.text), source))
    conversation = talk(
        ("a1", None, first), ("q1", "a1"), ("a2", "q1", second), ("q2", "a2"), ("a3", "q2", third)
    )
    last = without(conversation, "a2").turns[-1]
    assert last.parts == [
        Artifact("Letter", "Dear Sir\n[…]\nYours [1]"),
        Gap(Notice("withheld_lines", "Letter")),
    ]
    assert last.sources == [source]
    assert "Letter" not in repr(without(conversation, "a1"))
    assert without(conversation, "q1").turns[-1].parts[0].text.count("\n") == 4


@pytest.mark.parametrize(("redact", "number"), [(False, "4111111111111111"), (True, "‹CARD-1›")])
def test_terminal_colours_are_removed(redact, number):
    coloured = "card\x1b[1;33m4111111111111111\x1b(B\x1b[m"
    conversation = talk(("a", None, Text(coloured), ToolCall("sh", "", coloured)))
    (turn,) = without(conversation, redact=redact, tool_details=True).turns
    assert turn.parts == [Text(f"card{number}"), ToolCall("sh", "", f"card{number}")]
