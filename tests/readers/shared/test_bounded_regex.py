import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from chatbinder.readers.shared.bounded_regex import Substituter

DOCUMENT = "".join(f"## Part {n}\n\n{'Rope and tent. ' * 40}\n'a' price: ${n}\n\n" for n in range(100))


def substitute(text, pattern, replacement="X", every=False):
    return Substituter().substitute(text, pattern, replacement, every)


@pytest.mark.parametrize("every", [False, True])
@pytest.mark.parametrize(
    "pattern",
    [
        r"## Part 57.*?(?=\n## |\Z)",
        r"## Part 57[\s\S]*?(?=## Part 58)",
        r"(?m)^## Part 9$",
        r"(?i)ROPE\s+AND",
        r"[^\n]*price: \$99",
        r".*Part 50.*",
        r"(?<=price: )\$(\d{1,2})\b",
        r"(['\"])a\1",
        r"## Part 7\n(?:(?!## ).)*",
        r"(?:Rope|tent)\.? ?",
        r"Part 3(?:\s*\n*)*Rope",
        re.escape(DOCUMENT[20_000:30_000]),
    ],
    ids=lambda pattern: pattern[:30],
)
def test_ordinary_patterns_apply_to_a_long_document(pattern, every):
    assert substitute(DOCUMENT, pattern, every=every) == re.sub(
        pattern, "X", DOCUMENT, count=not every, flags=re.S
    )


@pytest.mark.parametrize(
    "pattern",
    [
        "(a+)+b",
        "(a|aa)*b",
        "a*a*a*a*a*a*b",
        "(?=(a*)*b)",
        "((a{900}){900}){900}",
        "(" * 5000,
        "(a)?(?(1)a|b)",
    ],
    ids=lambda pattern: pattern[:30],
)
def test_a_pattern_that_is_too_costly_or_unsupported_is_refused(pattern):
    assert substitute("a" * 500, pattern) is None


def test_edits_cannot_double_a_document_without_end():
    substituter, text = Substituter(), "a" * 1000
    while text:
        assert len(text) < 20_000_000
        text = substituter.substitute(text, "(.+)", r"\1\1", False)
    assert substituter.substitute("rope", "ro", "ho", False) == "hope"


def test_only_references_to_real_groups_are_expanded():
    assert substitute("ab", "(a)(?P<last>b)", r"\g<last>\1\3\n\frac") == r"ba\3\n\frac"


PATTERNS = st.recursive(
    st.sampled_from(["a", "b", "ab", ".", "[ab]", r"\s", "^", "$", r"\b", "(?<!a)"]),
    lambda inner: st.one_of(
        st.builds("{}{}".format, inner, inner),
        st.builds("({}|{})".format, inner, inner),
        st.builds("(?{}{})".format, st.sampled_from("=!>"), inner),
        st.builds(
            "(?:{}){}".format, inner, st.sampled_from(["*", "+", "?", "*?", "+?", "??", "{2}", "{1,2}"])
        ),
    ),
    max_leaves=6,
)


@given(PATTERNS, st.text("ab \n", max_size=8))
def test_the_first_match_is_the_one_that_re_finds(pattern, text):
    expected, count = re.subn(pattern, r"<\g<0>>", text, count=1, flags=re.S)
    assert substitute(text, pattern, r"<\g<0>>") == (expected if count else None)
