import pytest

from chatbinder.markup.fences import MARKDOWN, TYPED, WIDGET, fences
from chatbinder.markup.parse import parse_answer
from chatbinder.markup.prompt import parse_prompt
from chatbinder.markup.prose import map_prose

HOLDING = {
    "an indented fence": "```md\n1. run\n\n    ```\n    x\n    ```\nx\n```",
    "a fence after a tab": "~~~\n\t~~~\nx\n~~~",
    "a shorter fence": "````\n```\nx\n````",
    "a fence of the other kind": "~~~\n```\nx\n~~~",
}


@pytest.mark.parametrize("block", HOLDING.values(), ids=HOLDING)
def test_every_dialect_ends_a_fence_where_the_parser_does(block):
    text = f"x\n{block}\nx"
    for dialect in (MARKDOWN, WIDGET, TYPED):
        assert [text[fence.start : fence.end] for fence in fences(text, dialect)] == [block]
    assert parse_prompt(text) == parse_answer(text, [], [])


@pytest.mark.parametrize(
    "block",
    [
        *HOLDING.values(),
        "```\n> ```\nx\n```",
        "> ```\n> x\n> ```",
        "> ~~~\n> left open x",
        "- 1. ```\n     x\n     ```",
        "```\r\nx\r\n```\r",
    ],
)
def test_only_prose_is_rewritten(block):
    assert map_prose(f"x\n{block}\nx", str.upper) == f"X\n{block}\nX"


def test_a_person_may_indent_the_only_closing_fence():
    assert parse_prompt("```\na\n      ```") == parse_prompt("```\na\n```")
