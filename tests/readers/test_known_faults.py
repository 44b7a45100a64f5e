"""The files in ../shared/faults that lie in a reader, read in place and converted."""

import pytest

from tests.support.exporting import converted, export_all, library_of
from tests.support.reading import read_one
from tests.support.samples import SAMPLES
from tests.support.turns import dialogue

FAULTS = SAMPLES.parent / "faults"
pytestmark = pytest.mark.skipif(not FAULTS.is_dir(), reason="../shared/faults is absent")


@pytest.mark.parametrize(
    ("name", "prompts", "shown", "absent", "counted"),
    [
        ("codex-my-request.jsonl", 2, ["Add up the pear column"], ["Files mentioned"], True),
        ("codex-goal-context.jsonl", 1, ["All done."], ["HARNESS", "objective"], True),
        ("codex-imported-commands.jsonl", 1, ["Quince."], ["/clear", "Cleared."], True),
        ("codex-rolled-back.jsonl", 2, ["is green"], ["purple"], False),
        ("codex-directives.jsonl", 1, ["Basket count is off", "skips the last", "count.py"], ["::"], True),
        ("claude-code-teammate.jsonl", 1, ["South is idle."], ["HARNESS", "teammate", "pruned"], True),
        ("claude-code-asked-user.jsonl", 2, ["Which paper", "Waxed kraft", "Old seed"], ["User has"], False),
        ("claude-code-rejection-feedback.jsonl", 2, ["Call it baskets"], ["was rejected"], False),
        ("claude-ask-user-input.json", 1, ["How firm", "- Gentle"], ["single_select"], False),
        ("claude-message-compose.json", 1, ["Our crates", "nine days late"], ["variants"], False),
        ("gemini-widget-runtime.html", 1, ["Interactive content"], ["vendor-shell"], False),
        ("gemini-empty-picture.html", 1, ["[Picture"], ["\nImage can"], False),
        ("gemini-tables.json", 1, ["2<sup>n+1</sup>", "<b>(a)</b>b", "|  | year | 200 |"], ["**"], False),
    ],
)
def test_no_word_is_lost_or_invented(name, prompts, shown, absent, counted):
    chat, text = read_one(FAULTS / name), converted(FAULTS / name, "md").decode()
    assert [role for role, _ in dialogue(chat)].count("user") == prompts
    assert [words for words in shown if words not in text] == []
    assert [words for words in absent if words in text] == []
    assert any(notice.code == "skipped_content" for notice in chat.notices) == counted


def test_an_undone_turn_is_another_branch():
    assert b"is purple" in converted(FAULTS / "codex-rolled-back.jsonl", "md", all_branches=True)


def test_an_approval_review_is_skipped_and_counted():
    library = library_of(FAULTS / "codex-guardian.jsonl", FAULTS / "codex-my-request.jsonl")
    assert [(one.code, one.detail) for one in library.problems] == [("internal_logs", "1")]
    assert not library.skipped
    assert not any(b"risk_level" in data for data in export_all(library, "md")[0].values())
