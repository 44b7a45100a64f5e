import pytest
from bs4 import BeautifulSoup

from chatbinder.model import Artifact, Citation, Conversation, Message, Source, Text
from chatbinder.options import Choice, Options
from chatbinder.transcript import transcribe
from chatbinder.writers.html import render_blocks
from chatbinder.writers.shared.layout import lay_out_turn
from tests.support.writing import context_for

ANSWER = "Great question!\n\n# Kites\nThey fly:\n- high\n\n- far\n\n```py\na\n\nb\n```\nMore?\n$$x$$\nAsk."


def conversation(*said, title="Kites"):
    messages = {
        f"m{n}": Message(
            f"m{n}",
            ("user", "assistant")[n % 2],
            [Text(one)] if isinstance(one, str) else one,
            f"m{n - 1}" if n else None,
        )
        for n, one in enumerate(said)
    }
    return Conversation("claude", "c", title, messages, f"m{len(said) - 1}")


def drawn(chat, at=1, **options):
    """The name and the words of each block, as the reader has them."""
    context = context_for(**options)
    section = lay_out_turn(transcribe(chat, context.options, named=True).turns[at], context)
    page = BeautifulSoup(render_blocks(section.blocks, [], names=section.names), "lxml")
    return [(one["data-paragraph"], " ".join(one.text.split())) for one in page.select("[data-paragraph]")]


def without(chat, *openings, at=1, **options):
    names = frozenset(name for name, words in drawn(chat, at) if words.startswith(openings))
    assert names
    return transcribe(chat, Options(**options), Choice(paragraphs=names))


def test_each_block_that_is_drawn_has_the_name_of_its_paragraph():
    names, words = zip(*drawn(conversation("?", ANSWER)), strict=True)
    assert words == ("Great question!", "Kites", "They fly:", "high far", "a b", "More?", "x", "Ask.")
    assert [names.index(name) for name in names] == [0, 1, 2, 3, 4, 5, 5, 5]


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_paragraphs_go_and_their_neighbours_stay_apart(line_end):
    turn = without(conversation("?", ANSWER.replace("\n", line_end)), "Great", "high", "More").turns[1]
    assert turn.parts == [Text("# Kites\nThey fly:\n\n```py\na\n\nb\n```")]


def test_twins_are_told_apart():
    chat = conversation("?", "Yes.\n\nBut.\n\nYes.")
    choice = Choice(paragraphs=frozenset({drawn(chat)[2][0]}))
    assert transcribe(chat, Options(), choice).turns[1].parts == [Text("Yes.\n\nBut.")]


def test_names_hold_under_redaction_other_options_and_a_newer_export():
    text = "Write to ann@example.org\n\nOr *call*"
    for at in (0, 1):
        names = [name for name, _ in drawn(conversation(text, text), at)]
        newer = conversation(text, f"New first.\n\n{text}\n\nAnd more.", "Thanks")
        assert len(names) == 2
        assert [
            name for name, _ in drawn(conversation(text, text), at, redact=True, format_prompts=True)
        ] == names
        assert set(names) <= {name for name, _ in drawn(newer, at)}


def test_sources_and_definitions_go_with_the_last_paragraph_that_used_them():
    first, second, third = (Source(f"https://{name}.example/") for name in "abc")
    text = "Gone[^n] [x][l].\n\nKept[^k].\n\n[^n]: Hidden [y][m]\n\n[^k]: Shown\n\n"
    text += "[l]: https://l.example\n[m]: https://m.example"
    cited = (Citation(16, first), Citation(16, second), Citation(27, second), Citation(27, third))
    turn = without(conversation("?", [Text(text, cited)]), "Gone").turns[1]
    assert turn.parts == [Text("Kept[^k]. [1][2]\n\n[^k]: Shown")]
    assert turn.sources == [second, third]


def test_a_title_that_quotes_the_paragraph_goes_too():
    chat = conversation("My name is Ann\n\nFix my kite", "Done", title="My name is Ann")
    assert without(chat, "My name", at=0).title == "Fix my kite"


def test_a_paragraph_of_an_artifact_goes_from_every_version():
    versions = ([Artifact("Letter", f"Dear Bo\n\nPay {sum_}", key="k")] for sum_ in ("ten", "twelve"))
    turns = without(conversation("?", next(versions), "More", next(versions)), "Dear").turns
    assert [turn.parts[0].text for turn in turns[1::2]] == ["Pay ten", "Pay twelve"]


def test_it_goes_from_another_version_of_its_message():
    chat = conversation("I am Ann\n\nHelp", "Yes")
    chat.messages["old"] = Message("old", "user", [Text("I am Ann\n\nHlep")])
    assert "Ann" not in repr(without(chat, "I am", at=0, all_branches=True))


def test_a_turn_with_nothing_left_goes_but_a_record_marks_the_place():
    chat = conversation("?", "Gone")
    assert len(without(chat, "Gone").turns) == 1
    turn = without(chat, "Gone", record=True).turns[1]
    assert (turn.parts, turn.stamp.marks) == ([Text("[Paragraph left out]")], ("paragraphs",))
