import pytest
from hypothesis import given
from hypothesis import strategies as st

from chatbinder.writers.shared import design
from tests.support.fonts import typeset
from tests.support.pdfs import Pdf
from tests.support.writing import talk


def set_formula(text, expected=()):
    (data,), notices = typeset("pdf", talk("q", text))
    assert [notice.code for notice in notices] == list(expected)
    return Pdf(data)


@pytest.mark.parametrize(
    ("tex", "upper", "lower"),
    [
        (r"\frac{77}{88}", "77", "88"),
        (r"88^{77}", "77", "88"),
        (r"77_{88}", "77", "88"),
        (r"\sum_{88}^{77}", "77", "88"),
        (r"\sqrt[7]{88}", "7", "88"),
        (r"\binom{77}{88}", "77", "88"),
        (r"\underbrace{77}_{88}", "77", "88"),
        (r"88\xrightarrow{77}", "77", "88"),
        (r"\begin{pmatrix}77&1\\88&2\end{pmatrix}", "77", "88"),
        (r"\begin{cases}77&a\\88&b\end{cases}", "77", "88"),
        (r"\boxed{\begin{aligned}a&=77\\&=88\end{aligned}}", "77", "88"),
    ],
)
def test_constructs_are_stacked(tex, upper, lower):
    pdf = set_formula(f"$${tex}$$")
    assert pdf.box(upper)[1] > pdf.box(lower)[1] + 1
    assert ("Formula", tex) in pdf.tags()


@pytest.mark.parametrize(
    ("tex", "shown"),
    [
        (r"\mathbb{R}", "ℝ"),
        (r"\mathbf{v}", "𝐯"),
        (r"1\mathtt{v}2", "1𝚟2"),
        ("pi", "𝑝𝑖"),
        ("1/2", "1/2"),
        (r'\text{say "\#x" \$}', '"#x" $'),
        (r"\text{hız}", "hız"),
    ],
)
def test_symbols_and_words(tex, shown):
    assert shown in set_formula(f"$${tex}$$").text


def test_aligned_lines_meet_at_their_signs():
    pdf = set_formula(r"$$\begin{aligned}a+b+c&=77\\d&=88+e+f\end{aligned}$$")
    assert pdf.box("77")[0] == pytest.approx(pdf.box("88")[0], abs=0.1)


SUM = "+".join(f"a_{{{n}}}" for n in range(60))


@pytest.mark.parametrize("form", ["$${}$$", r"see \({}\)", "|a|b|\n|-|-|\n|\\({}\\)|c|", "> - $${}$$"])
@pytest.mark.parametrize(
    "tex",
    [
        SUM,
        rf"\frac{{{SUM}}}{{2}}",
        rf"\left({SUM}\right)",
        rf"\begin{{aligned}}x&={SUM}\end{{aligned}}",
        f"f({SUM.replace('+', ',')})",
        SUM.replace("+", "/"),
    ],
    ids=["sum", "fraction", "brackets", "aligned", "commas", "no operator"],
)
def test_wide_formulas_fit(form, tex):
    left, right = set_formula(form.format(tex)).span()
    assert left >= design.MARGIN - 1
    assert right <= design.PAPER["a4"][0] - design.MARGIN + 3


@pytest.mark.parametrize("tex", [r"\frac{1", r"\sqrt{" * 22 + "x" + "}" * 22], ids=["unreadable", "too deep"])
def test_a_formula_that_cannot_be_set_shows_its_source(tex):
    assert tex in set_formula(f"$${tex}$$", ["bad_formula"]).text.replace("\n", "")


ATOMS = st.sampled_from(
    [*"x1+-=/|,;.'!()[]<", "", "12.5", r"\{", r"\#", r"\,", r"\!", r"\sum", r"\sin", r"\text{a b}", r"\big("]
)
FORMS = [
    "@@",
    "{@}^{@}",
    "{@}_{@}'",
    r"\frac{@}{@}",
    r"\sqrt[{@}]{@}",
    r"\binom{@}{@}",
    r"\left(@\middle|@\right.",
    r"\left.@\right.@",
    r"\hat{@}\overline{@}",
    r"\overbrace{@}^{@}",
    r"\underset{@}{@}",
    r"\boxed{@}\cancel{@}",
    r"\mathbf{@}\phantom{@}",
    r"\textcolor{red}{@}{\displaystyle @}",
    r"\begin{array}{l|r}@&\\\hline&@\end{array}",
    r"\begin{aligned}@&\\&@\end{aligned}",
]


def _fill(form, first, second):
    return form.replace("@", f" {first} ", 1).replace("@", f" {second} ")


@given(
    st.recursive(ATOMS, lambda inner: st.builds(_fill, st.sampled_from(FORMS), inner, inner), max_leaves=10)
)
def test_typst_accepts_every_formula_that_can_be_read(tex):
    _, notices = typeset("pdf", talk("q", f"\\[{tex}\\]\n\nand \\({tex}\\)"))
    assert {notice.code for notice in notices} <= {"bad_formula"}


@pytest.mark.parametrize(("environment", "pages"), [("pmatrix", 1), ("aligned", 2)])
def test_a_tall_matrix_shrinks_and_long_working_goes_on_to_the_next_page(environment, pages):
    rows = r"\\".join(f"x&={n}" for n in range(100, 160))
    pdf = set_formula(rf"$$\begin{{{environment}}}{rows}\end{{{environment}}}$$")
    assert sum("=" in "".join(lines) for lines in pdf.lines) == pages
    assert pdf.text.count("=") == 60
    assert "159" in pdf.text
