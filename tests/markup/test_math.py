from pathlib import Path
from xml.etree.ElementTree import fromstring

import pytest
from hypothesis import given
from hypothesis import strategies as st

from chatbinder.limits import FORMULA_CHARACTERS, FORMULA_DEPTH
from chatbinder.markup.math import ACCENTS, read_formula, styled_letters, to_mathml
from tests.support.formulas import FORMULAS, any_latex
from tests.support.outline import titled_cases

TOKENS = {"mi", "mn", "mo", "mtext"}
ROWS = {"math", "mrow", "msqrt", "menclose", "mphantom", "mstyle", "mtable", "mtr", "mtd"}
CHILDREN = {"mspace": 0, "msubsup": 3, "munderover": 3}
CHILDREN |= dict.fromkeys(("mfrac", "mroot", "msub", "msup", "munder", "mover"), 2)


def sketch(node):
    if node.text is not None:
        return node.text
    return f"{node.get('class', node.tag)}[{' '.join(map(sketch, node))}]"


def assert_as_documented(root):
    for node in root.iter():
        assert (node.text is not None) == (node.tag in TOKENS)
        assert node.tag in ROWS or len(node) == (0 if node.tag in TOKENS else CHILDREN[node.tag])
        tags = [child.tag for child in node]
        match node.get("class"):
            case "fenced":
                assert tags == ["mo", "mrow", "mo"]
            case "nary" | "apply":
                assert tags[1:] == ["mrow"]
            case "accent":
                assert node[1].text in ACCENTS
        if node.tag == "mtable":
            assert {len(row) for row in node} == {len(node.get("columnalign").split())}
    for breakable in (False, True):
        drawn = fromstring(to_mathml(root, breakable))
        assert {node.get("mathvariant") for node in drawn.iter()} <= {None, "normal"}


@pytest.mark.parametrize(
    ("tex", "expected"), titled_cases(Path(__file__).parent / "cases" / "math_trees.txt")
)
def test_the_tree_makes_structure_explicit(tex, expected):
    assert " ".join(map(sketch, read_formula(tex, True))) == expected


@pytest.mark.parametrize("tex", FORMULAS)
def test_formulas_as_models_write_them_are_read(tex):
    assert_as_documented(read_formula(tex, True))
    assert_as_documented(read_formula(tex, False))


@given(any_latex, st.booleans())
def test_anything_gives_the_documented_tree_or_nothing(tex, display):
    if (root := read_formula(tex, display)) is not None:
        assert_as_documented(root)


@pytest.mark.parametrize(
    "tex",
    [
        " ",
        r"\nonesuch x",
        r"\text{\nonesuch}",
        r"\frac{a}",
        "{a",
        "a}",
        "x^",
        r"\left( a",
        r"\begin{matrix} a \end{cases}",
        r"\begin{tikzpicture}\end{tikzpicture}",
        r"\def\a{\a\a}\a",
        r"\def\a#1{#1#1}" + r"\a{" * 20 + "x" + "}" * 20,
        r"\newcommand{\a}{#1}\a",
        r"\verb|a",
        pytest.param("x" * (FORMULA_CHARACTERS + 1), id="too long"),
        pytest.param("{" * (FORMULA_DEPTH + 1) + "x" + "}" * (FORMULA_DEPTH + 1), id="deep groups"),
        pytest.param(r"\sqrt" * 2000 + " x", id="deep commands"),
        pytest.param(r"\bf " * 2000 + "x", id="deep switches"),
        pytest.param(r"\text{$" * 500 + "x" + "$}" * 500, id="deep text"),
        pytest.param("(" * 2000 + ")" * 2000, id="deep brackets"),
        pytest.param(r"\sum" * 2000, id="deep sums"),
        pytest.param("a&" * 2000 + r"\\a" * 2000, id="a vast table"),
    ],
)
def test_what_cannot_be_read_gives_nothing(tex):
    assert read_formula(tex, True) is None


@pytest.mark.parametrize(
    ("text", "variant", "expected"),
    [
        ("RA1", "double-struck", "ℝ𝔸𝟙"),
        ("LN", "script", "ℒ𝒩"),
        ("Hg", "fraktur", "ℌ𝔤"),
        ("xλϵ", "bold-italic", "𝒙𝝀𝝐"),
        ("h", "italic", "ℎ"),
        ("é", "bold", "é"),
    ],
)
def test_fonts_become_unicode_letters(text, variant, expected):
    assert styled_letters(text, variant) == expected


def test_text_in_a_formula_is_escaped():
    assert "<mtext>&lt;img&gt;</mtext>" in to_mathml(read_formula(r"\text{<img>}", False))


def test_a_breakable_formula_is_cut_before_outer_operators_only():
    parts = fromstring(to_mathml(read_formula("a = -(b + c) + d", True), breakable=True))
    assert ["".join(part.itertext()) for part in parts if len(part)] == ["a", "=−(b+c)", "+d"]
