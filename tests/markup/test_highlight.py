import pytest
from hypothesis import given
from hypothesis import strategies as st

from chatbinder.markup.highlight import Token, highlight

LANGUAGES = ["python", "JS", "html", "json", "yaml", "console", "sql", "c", "diff", "markdown", "php", ""]


def test_code_is_coloured_by_its_named_language():
    assert highlight("if x:\n\n  # why", "Python") == [
        [Token("if ", "keyword"), Token("x:")],
        [],
        [Token("  "), Token("# why", "comment")],
    ]


@pytest.mark.parametrize(
    ("code", "language"),
    [
        pytest.param("def f(): pass", "", id="no language is guessed"),
        pytest.param("def f(): pass", "nonesuch", id="unknown language"),
        pytest.param("x = 1\n" * 20_000, "python", id="huge"),
        pytest.param("f(1);" * 400, "c", id="minified"),
        pytest.param("int" + "\n" * 5000 + "x", "java", id="a long run of blanks"),
    ],
)
def test_other_code_stays_plain(code, language):
    assert highlight(code, language) == [[Token(line)] if line else [] for line in code.split("\n")]


@given(st.text("ab1 \t\n\"'`#$<>/*{}()\\:=-é\ufeff"), st.sampled_from(LANGUAGES))
def test_the_tokens_spell_the_code(code, language):
    assert ["".join(token.text for token in line) for line in highlight(code, language)] == code.split("\n")
