"""On every platform, what is left out or redacted is nowhere in what leaves, and all else is unchanged."""

import json
import re
from dataclasses import replace
from functools import cache

import msgspec
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from chatbinder.files import File
from chatbinder.model import Artifact
from chatbinder.options import Choice, Options
from chatbinder.transcript import Redactor, transcribe
from chatbinder.transcript.paragraphs import paragraphs_of
from chatbinder.writers.registry import FORMATS
from tests.support.chatgpt import chat
from tests.support.exporting import library_of
from tests.support.leaving import all_that_leaves
from tests.support.platforms import INVENTED, PLATFORMS

MARKER = "Zarathine"
# Each value, and a piece that must not be found even if the rest is cut off, escaped or wrapped.
VALUES = {
    MARKER: "zarat",
    "quillon.vex@example.org": "quillon",
    "+44 20 7946 0958": "44 20 79",
    "4111 1111 1111 1111": "4111 1111",
}
SWITCHES = "reasoning tool_details instructions times files front_matter all_branches combine answers_only"
PURPOSES = "content_only record contents format_prompts"
OPTIONS = st.fixed_dictionaries(dict.fromkeys(f"{SWITCHES} {PURPOSES}".split(), st.booleans()))
EVERYTHING = {"reasoning": True, "tool_details": True, "all_branches": True}
# A title is cut at the sixtieth character.
LEAD = "Please would you be so very kind as to use "
LEADS = st.sampled_from(["", LEAD])
A_FEW = settings(max_examples=settings().max_examples // 3)


def opened(path, text):
    library = library_of()
    list(library.add([File.of(path.name, text.encode())]))
    return library


def conversations(library):
    return {summary.key: library.load(summary.key) for summary in library.find()}


def holders(conversation):
    return frozenset(id_ for id_, message in conversation.messages.items() if MARKER in repr(message))


def authors(conversation):
    """The holders, less those that only edit a document in which another wrote the marker."""
    return frozenset(
        id_
        for id_ in holders(conversation)
        if (path := conversation.branch(id_))
        and not all(
            isinstance(part, Artifact) and MARKER in repr(path[:-1])
            for part in path[-1].parts
            if MARKER in repr(part)
        )
    )


@cache
def spots(platform):
    """Each file with the opening of a text, a name or a title in one of its messages."""
    found = {}
    for path in sorted(INVENTED.glob(f"{platform}/*")):
        text = path.read_text("utf-8")
        for conversation in conversations(opened(path, text)).values():
            for part in (part for message in conversation.messages.values() for part in message.parts):
                # Claude counts characters to place a citation, which planting would move into the value.
                is_counted = platform == "claude" and getattr(part, "citations", ())
                for field in () if is_counted else ("text", "title", "name", "input", "output"):
                    opening = re.search(r"[A-Z][\w .]{2,20}|[a-z]+[ .][\w .]{1,20}", getattr(part, field, ""))
                    if opening and opening[0] in text:
                        found[path, opening[0]] = None
    libraries = {spot: planted(spot, MARKER) for spot in found}
    return [
        spot
        for spot, library in libraries.items()
        if is_only_in_messages(library) and "zarat" in all_that_leaves(library, "md", **EVERYTHING)
    ]


def planted(spot, words):
    """The file is changed before it is read, so that whatever a reader derives holds the words too."""
    path, opening = spot
    return opened(path, path.read_text("utf-8").replace(opening, f"{words} {opening}"))


def is_only_in_messages(library):
    """A platform's own title, or a system prompt, may hold the same words by chance."""
    read = conversations(library).values()
    return any(holders(one) for one in read) and all(
        MARKER not in one.instructions and (MARKER not in one.title or opens_a_prompt(one)) for one in read
    )


def opens_a_prompt(conversation):
    prompts = [message for message in conversation.messages.values() if message.role == "user"]
    return f"'{conversation.title.rstrip('…')}" in repr(prompts)


@pytest.mark.parametrize("platform", PLATFORMS)
@A_FEW
@given(st.data(), st.sampled_from(list(FORMATS)), OPTIONS, st.booleans(), st.booleans())
def test_a_message_that_is_left_out_is_nowhere(platform, data, format_name, options, redact, by_picking):
    library = planted(data.draw(st.sampled_from(spots(platform))), MARKER)
    choices = {}
    for key, conversation in conversations(library).items():
        choices[key] = Choice(omitted=authors(conversation))
        if by_picking:
            holding = Choice(omitted=holders(conversation))
            rest = transcribe(conversation, Options(all_branches=True), holding).turns
            choices[key] = Choice(only=frozenset(turn.id for turn in rest))
    assert "zarat" not in all_that_leaves(library, format_name, choices, redact=redact, **options)


def paragraphs_with_marker(conversation):
    """Their names. None if the marker is also where no paragraph is, as in a tool's input."""
    names, turns = set(), transcribe(conversation, Options(**EVERYTHING)).turns
    in_paragraphs = 0
    for stretch, name in (one for turn in turns for part in paragraphs_of(turn) for one in part):
        if name and MARKER in stretch.text:
            names.add(name)
            in_paragraphs += stretch.text.count(MARKER)
    return frozenset(names) if in_paragraphs == repr([turn.parts for turn in turns]).count(MARKER) else None


@cache
def paragraph_spots(platform):
    libraries = (planted(spot, MARKER) for spot in spots(platform))
    named = (
        (one, {key: paragraphs_with_marker(chat) for key, chat in conversations(one).items()})
        for one in libraries
    )
    return [
        (library, {key: Choice(paragraphs=one) for key, one in names.items()})
        for library, names in named
        if None not in names.values()
    ]


@pytest.mark.parametrize("platform", PLATFORMS)
@A_FEW
@given(st.data(), st.sampled_from(list(FORMATS)), OPTIONS, st.booleans())
def test_a_paragraph_that_is_left_out_is_nowhere(platform, data, format_name, options, redact):
    found = paragraph_spots(platform)
    library, choices = found[data.draw(st.integers(0, len(found) - 1))]
    assert "zarat" not in all_that_leaves(library, format_name, choices, redact=redact, **options)


@pytest.mark.parametrize("platform", PLATFORMS)
def test_every_paragraph_with_everything_exported(platform):
    for library, choices in paragraph_spots(platform):
        assert "zarat" not in all_that_leaves(library, "md", choices, record=True, **EVERYTHING)


@pytest.mark.parametrize("platform", PLATFORMS)
@A_FEW
@given(st.data(), st.sampled_from(list(FORMATS)), OPTIONS, st.sampled_from(list(VALUES)), LEADS)
def test_a_redacted_value_is_nowhere(platform, data, format_name, options, value, lead):
    library = planted(data.draw(st.sampled_from(spots(platform))), lead + value)
    leaving = all_that_leaves(library, format_name, redact=True, redact_words=(MARKER,), **options)
    assert VALUES[value] not in leaving


@pytest.mark.parametrize("platform", PLATFORMS)
def test_in_every_spot_with_everything_exported(platform):
    card = "4111 1111 1111 1111"
    for spot in spots(platform):
        library = planted(spot, f"{LEAD}{card} {MARKER}")
        choices = {key: Choice(omitted=authors(one)) for key, one in conversations(library).items()}
        assert VALUES[card] not in all_that_leaves(library, "md", choices, **EVERYTHING), spot
        assert VALUES[card] not in all_that_leaves(library, "md", redact=True, **EVERYTHING), spot


@pytest.mark.parametrize("format_name", FORMATS)
def test_the_search_can_see_into_every_format(format_name):
    library = library_of([chat("Who is it?", f"It is {MARKER}.")])
    assert "zarathine" in all_that_leaves(library, format_name)


def as_json(transcript):
    return json.dumps(msgspec.to_builtins(transcript), ensure_ascii=False)


def with_values_restored(redacted, redactor):
    text = as_json(redacted)
    for placeholder, spelled in redactor.found.items():
        text = text.replace(placeholder, json.dumps(spelled, ensure_ascii=False)[1:-1])
    return text


@pytest.mark.parametrize("platform", PLATFORMS)
@A_FEW
@given(st.data(), OPTIONS, st.sampled_from(list(VALUES)))
def test_redaction_changes_nothing_but_the_values_it_lists(platform, data, options, value):
    # A record also marks what was redacted, and content alone takes its title from the redacted text.
    options |= {"record": False, "content_only": False}
    library = planted(data.draw(st.sampled_from(spots(platform))), f"so\u00adft\u200b {value}")
    for conversation in conversations(library).values():
        redactor = Redactor([MARKER])
        plain = transcribe(conversation, Options(**options), side_files=False)
        redacted = transcribe(conversation, Options(redact=True, **options), None, redactor, side_files=False)
        if value not in as_json(plain):
            assert redacted.title == plain.title
        # A title is cut after redaction, and so elsewhere.
        assert with_values_restored(replace(redacted, title=plain.title), redactor) == as_json(plain)
        assert [found.spelled for found in redactor.values] == list(redactor.found.values())


@given(st.text(), st.text())
@example("a\u200db\u200b\ufeff\x07", "\u00ad\x1b[1m")
def test_text_around_a_value_is_untouched(before, after):
    redactor = Redactor([MARKER])
    redacted = redactor.text(f"{before} Zara\u200bthine {after}")
    if len(redactor.values) == 1:
        assert redacted == f"{before} ‹WORD-1› {after}"


def test_an_artifact_that_a_later_turn_patches():
    def use(**given):
        return [{"type": "tool_use", "name": "artifacts", "input": {"id": "letter", **given}}]

    said = [
        use(
            command="create", type="text/markdown", title=MARKER, content=f"{MARKER} owes ten\n\nThat is all"
        ),
        [{"type": "text", "text": "Make it twelve"}],
        use(command="update", old_str="ten", new_str="twelve\n\nPlease pay"),
    ]
    messages = [
        {"uuid": f"m{n}", "sender": ("assistant", "human")[n % 2], "content": blocks}
        for n, blocks in enumerate(said)
    ]
    library = library_of([{"uuid": "c", "name": "Debt", "chat_messages": messages}])
    choices = dict.fromkeys(conversations(library), Choice(omitted=frozenset({"m0"})))
    assert "zarathine owes twelve" in all_that_leaves(library, "md", **EVERYTHING)
    leaving = all_that_leaves(library, "md", choices, **EVERYTHING)
    assert "please pay" in leaving
    assert "zarat" not in leaving


def test_a_conversation_with_every_message_left_out_is_not_named():
    library = library_of([chat("Hi", title=MARKER), chat("Ho", id="c2")])
    choices = {
        key: Choice(omitted=frozenset(one.messages))
        for key, one in conversations(library).items()
        if one.title == MARKER
    }
    assert choices
    assert "zarat" not in all_that_leaves(library, "md", choices)
