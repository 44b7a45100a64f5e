"""What is particular to OpenDocument. tests/writers/shared/test_office.py has the rest."""

import pytest
from odf import dc, draw, teletype, text

from chatbinder.markup.math import read_formula
from chatbinder.model import FileRef, Image
from chatbinder.writers.odt.starmath import starmath
from tests.support.office import members, open_odt, select
from tests.support.showcase import picture, showcase
from tests.support.writing import talk, write

BODY = "content.xml"


def answer(markdown, **choices):
    return write("odt", talk("Go on.", markdown), **choices)[0]


def formulas(data, path):
    folders = select(data, BODY, "//draw:object/@xlink:href")
    return [select(data, f"{folder.removeprefix('./')}content.xml", path) for folder in folders]


def test_the_file_starts_with_its_media_type():
    assert answer("a")[30:77] == b"mimetypeapplication/vnd.oasis.opendocument.text"


def test_headings_rank_below_the_speaker():
    headings = open_odt(answer("# One\n## Two")).getElementsByType(text.H)
    found = [(heading.getAttribute("outlinelevel"), teletype.extractText(heading)) for heading in headings]
    assert found == [("1", "User"), ("1", "Assistant"), ("2", "One"), ("3", "Two")]


def test_every_style_that_is_used_is_defined():
    data, _ = write("odt", showcase(), combine=True)
    used = select(data, BODY, "//@*[local-name()='style-name' or local-name()='parent-style-name']")
    assert set(used) <= {*select(data, BODY, "//@style:name"), *select(data, "styles.xml", "//@style:name")}


def test_no_space_is_left_where_a_reader_would_drop_it():
    data = answer("```python\n  a  = 1\n   b\n```\n\n`c ` d")
    for paragraph in select(data, BODY, "//text:p"):
        for space in paragraph.xpath(".//*[local-name()='s']"):
            space.text = "_"
        assert "  " not in f" {''.join(paragraph.itertext())}"


def test_a_table_has_a_repeating_header_and_alignment():
    data = answer("| a | b |\n|---|--:|\n| c | d |")
    assert select(data, BODY, "//table:table-header-rows//text()") == ["a", "b"]
    right = "//style:style[style:paragraph-properties/@fo:text-align='right']/@style:name"
    assert select(data, BODY, f"//text:p[@text:style-name={right}]/text()") == ["b", "d"]


def test_a_footnote_is_written_once_however_often_it_is_cited():
    data = answer("a[^n] b[^n]\n\n[^n]: The note.")
    assert select(data, BODY, "//text:note-body//text()") == ["The note."]
    assert select(data, BODY, "//text:note-ref/@text:ref-name") == select(data, BODY, "//text:note/@text:id")


def test_a_picture_is_embedded_scaled_and_described():
    png = picture("PNG", (4000, 400))
    data, _ = write("odt", talk([Image("a.png", "A kite", FileRef.of("a", png))]))
    (frame,) = open_odt(data).getElementsByType(draw.Frame)
    assert (frame.getAttribute("width"), frame.getAttribute("height")) == ("467.3pt", "46.73pt")
    assert select(data, BODY, "//svg:desc/text()") == ["A kite"]
    assert members(data)[frame.firstChild.getAttribute("href")] == png


def test_right_to_left_paragraphs_and_tables_say_so():
    data = answer("שלום\n\n| שם |\n|---|\n| דן |")
    backward = "//style:style[*/@style:writing-mode='rl-tb']/@style:name"
    assert select(data, BODY, f"//text:p[@text:style-name={backward}]//text()") == ["שלום", "שם", "דן"]
    assert select(data, BODY, f"count(//table:table[@table:style-name={backward}])") == 1


def test_pages_and_metadata():
    data = answer("a", paper="letter")
    assert select(data, "styles.xml", "//@fo:page-width") == ["612pt"]
    assert select(data, "styles.xml", "count(//style:footer//text:page-number)") == 1
    assert [str(title) for title in open_odt(data).getElementsByType(dc.Title)] == ["Kite knots"]


def test_contents_link_to_each_conversation():
    data, _ = write("odt", talk("a", title="One"), talk("b", title="Two"), combine=True)
    links = select(data, BODY, "//text:index-body//@xlink:href")
    targets = [
        select(data, BODY, f"string(//text:h[text:bookmark/@text:name='{link[1:]}'])") for link in links
    ]
    assert targets == ["One", "Two"]


def test_formulas_are_embedded_mathml():
    data = answer("Let $x^2$ be\n\n$$\\frac{a}{b}$$")
    assert formulas(data, "concat(/x:math/@display, ' ', name(//x:semantics/x:mrow/*))") == [
        "inline msup",
        "block mfrac",
    ]


def test_a_long_formula_is_cut_so_that_it_wraps():
    terms = [f"x_{{{number}}}" for number in range(80)]
    stretches = formulas(answer(f"So ${'+'.join(terms)}$."), "//x:mn/text()")
    assert len(stretches) > 2
    assert [int(number) for stretch in stretches for number in stretch] == list(range(80))


@pytest.mark.parametrize(
    ("tex", "expected"),
    [
        (r"\frac{a}{b}", "{{a} over {b}}"),
        (r"\sum_{i}^{n} a", "{sum csub {i} csup {n} {a}}"),
        (r"\vec{v}", "{vec {v}}"),
        (r"\underbrace{a}_{n}", "{{a} underbrace {n}}"),
        (r"\left|x\right|", "left lline {x} right rline"),
        (r"= a +", "{} = a + {}"),
        (r'\text{over "it"}', r'"over \"it\""'),
        (r"\begin{aligned}a&=b\end{aligned}", "matrix {alignr {a} # alignl {{} = b}}"),
    ],
)
def test_formulas_carry_libreoffices_notation(tex, expected):
    assert starmath(read_formula(tex, True)) == expected
