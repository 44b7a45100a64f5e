from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from chatbinder.limits import MARKDOWN_DEPTH
from chatbinder.markup.characters import clean
from chatbinder.markup.markdown.inlines import read_any, read_simple
from chatbinder.markup.markdown.references import References
from chatbinder.markup.parse import parse_answer
from chatbinder.markup.prompt import parse_prompt
from chatbinder.markup.tree import plain_text
from chatbinder.model import Notice, Source
from tests.support.outline import outline, titled_cases

CASES = Path(__file__).parent / "cases"
SOURCES = [Source("https://one.example"), Source("", "notes.pdf"), Source("https://three.example")]


def lines(blocks):
    return "\n".join(outline([block]) for block in blocks)


@pytest.mark.parametrize(
    ("text", "expected"), titled_cases(CASES / "inlines.txt") + titled_cases(CASES / "blocks.txt")
)
def test_an_answer_is_read_as_chat_apps_show_it(text, expected):
    notices = []
    assert lines(parse_answer(text, SOURCES, notices)) == expected
    assert not notices


@pytest.mark.parametrize(("text", "expected"), titled_cases(CASES / "prompts.txt"))
def test_a_prompt_is_read_as_typed(text, expected):
    assert lines(parse_prompt(text)) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("a\r\nb\rc\u2028d\x0ce", "a\nb\nc\nd\ne"),
        ("a\x00b\x07c\ud800d\uffffe", "a�b�c�d�e"),
        ("\x1b[1;31mred\x1b[0m", "red"),
        ("tab\t👨‍👩‍👧", "tab\t👨‍👩‍👧"),
    ],
)
def test_cleaning_leaves_only_what_xml_allows(text, expected):
    assert clean(text) == expected


@pytest.mark.parametrize("marker", ["> ", "- ", "1. "])
def test_nesting_is_read_up_to_the_limit_and_is_plain_text_past_it(marker):
    notices = []
    assert "p‹deep›" in outline(parse_answer(marker * MARKDOWN_DEPTH + "deep", [], notices))
    assert not notices
    text = marker * (MARKDOWN_DEPTH + 1) + "deep"
    assert lines(parse_answer(f"{text}\n\nafter", [], notices)) == f"p‹{text}›\np‹after›"
    assert notices == [Notice("too_deep")]


def test_emphasis_of_any_depth_makes_a_shallow_tree():
    (paragraph,) = parse_answer("*a **b " * 3000 + "c" + " d** e*" * 3000, [], [])
    assert plain_text(paragraph.children) == "a b " * 3000 + "c" + " d e" * 3000


def test_short_rows_under_a_huge_header_are_not_all_padded():
    table, rest = parse_answer("|h" * 1000 + "\n" + "|-" * 1000 + "\n" + "|x\n" * 1000, [], [])
    assert len(table.rows) < 100
    assert len(table.rows) + plain_text(rest.children).count("x") == 1000


def test_references_to_one_footnote_share_its_blocks():
    (paragraph,) = parse_answer("[^a][^a]\n\n[^a]: n", [], [])
    assert paragraph.children[0].children is paragraph.children[1].children


@given(
    st.lists(st.sampled_from(["*", "**", "**a**", "*b*", "`c`", "`", "a", "1", " ", ":", "é", "注", "："]))
)
def test_the_short_cut_agrees_with_the_full_reader(pieces):
    text = "".join(pieces)
    assert read_simple(text) in (None, read_any(text, References()))


def test_the_short_cut_takes_the_usual_line():
    assert outline(read_simple("**Note:** a *b*, `c`")) == "bold‹Note:› a italic‹b›, code‹c›"
