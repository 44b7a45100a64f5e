"""What is particular to Word. tests/writers/shared/test_office.py has the rest."""

import re
from dataclasses import replace

import pytest
from docx.enum.text import WD_ALIGN_PARAGRAPH
from lxml import etree

from chatbinder.model import FileRef, Image
from chatbinder.writers.docx import numbering
from reference_docx import FOLDER, author
from tests.support.office import faults, lines, members, open_docx, select
from tests.support.showcase import picture, showcase
from tests.support.writing import NOW, talk, write

BODY = "word/document.xml"


def answer(markdown, **choices):
    return write("docx", talk("Go on.", markdown), **choices)[0]


def test_the_reference_document_is_reproducible_and_current():
    assert author(rank=1) == (FOLDER / "reference.docx").read_bytes()


@pytest.mark.parametrize(
    ("combine", "expected"),
    [
        (False, ["Title", "Heading 1", "Heading 2", "Heading 7"]),
        (True, [f"Heading {n}" for n in (1, 2, 3, 8)]),
    ],
)
def test_headings_rank_below_the_title_and_the_speaker(combine, expected):
    document = open_docx(answer("# One\n###### Six", combine=combine))
    styles = {paragraph.text: paragraph.style for paragraph in document.paragraphs}
    assert [styles[text].name for text in ("Kite knots", "Assistant", "One", "Six")] == expected
    assert styles["One"].element.xpath("w:pPr/w:outlineLvl/@w:val") == [str(1 + combine)]


def test_every_style_that_is_used_is_defined():
    data, _ = write("docx", showcase(), combine=True)
    used = select(data, BODY, "//w:pStyle/@w:val | //w:rStyle/@w:val | //w:tblStyle/@w:val")
    assert set(used) <= set(select(data, "word/styles.xml", "//w:style/@w:styleId"))


def test_turns_and_code_are_body_paragraphs():
    document = open_docx(answer("```python\nreturn 1\n```"))
    code = document.paragraphs[-1]
    assert document.tables == []
    assert [paragraph.style.name for paragraph in document.paragraphs[4:]] == [
        "Prompt",
        "Heading 1",
        "Source Code",
    ]
    assert code.style.font.name == "Consolas"
    assert len({run.font.color.rgb for run in code.runs}) > 1


def test_emphasis_nests_and_links_are_live():
    paragraph = open_docx(answer("**a *b*** ~~c~~ [`d`](https://example.org/?x=1&y=2)")).paragraphs[-1]
    looks = {run.text: (run.bold, run.italic, run.font.strike) for run in paragraph.runs}
    assert (looks["a "], looks["b"], looks["c"]) == (
        (True, None, None),
        (True, True, None),
        (None, None, True),
    )
    assert [(link.text, link.url) for link in paragraph.hyperlinks] == [("d", "https://example.org/?x=1&y=2")]


def test_a_table_has_alignment_and_a_repeating_header_and_fits():
    data = answer(f"| a | b |\n|:-:|--:|\n| {'word ' * 80} | x<br>y |")
    document = open_docx(data)
    (table,), page = document.tables, document.sections[0]
    aligns = [cell.paragraphs[0].alignment for cell in table.rows[1].cells]
    assert aligns == [WD_ALIGN_PARAGRAPH.CENTER, WD_ALIGN_PARAGRAPH.RIGHT]
    assert table.cell(1, 1).text == "x\ny"
    assert select(data, BODY, "//w:tr[w:trPr/w:tblHeader]//w:t/text()") == ["a", "b"]
    room = page.page_width - page.left_margin - page.right_margin
    assert sum(column.width for column in table.columns) == pytest.approx(room, rel=0.001)


def test_a_footnote_is_written_once_however_often_it_is_cited():
    data = answer("a[^n] b[^n]\n\n[^n]: See [this](https://example.org).")
    assert select(data, BODY, "//w:footnoteReference/@w:id") == ["1"]
    (instruction,) = select(data, BODY, "//w:instrText/text()")
    assert instruction.split()[:2] == ["NOTEREF", *select(data, BODY, "//w:bookmarkStart/@w:name")]
    assert "".join(select(data, "word/footnotes.xml", "//w:footnote[@w:id=1]//text()")) == " See this."
    assert select(data, "word/_rels/footnotes.xml.rels", "//@Target") == ["https://example.org"]


@pytest.mark.parametrize(("size", "points"), [((320, 200), (240, 150)), ((4000, 400), (467.3, 46.7))])
def test_a_picture_is_scaled_to_the_page_and_described(size, points):
    data, _ = write("docx", talk([Image("a.png", 'A "kite"', FileRef.of("a", picture("PNG", size)))]))
    (shape,) = open_docx(data).inline_shapes
    assert (shape.width.pt, shape.height.pt) == pytest.approx(points, abs=0.1)
    assert select(data, BODY, "//wp:docPr/@descr") == ['A "kite"']


@pytest.mark.parametrize(("paper", "width"), [("a4", 595.3), ("letter", 612)])
def test_pages_have_the_chosen_size_a_running_title_and_numbers(paper, width):
    (section,) = open_docx(answer("a", paper=paper)).sections
    assert section.page_width.pt == width
    assert section.header.paragraphs[0].text == "Kite knots"
    assert "PAGE" in section.footer._element.xml
    assert "PAGE" in section.first_page_footer._element.xml


def test_properties_are_set_and_within_words_limit():
    data, _ = write("docx", replace(talk("a", title="😀" * 200), created=NOW - 60))
    properties = open_docx(data).core_properties
    assert properties.title == "😀" * 127
    assert (properties.created.timestamp(), properties.modified.timestamp()) == (NOW - 60, NOW)


def test_right_to_left_text_has_bidi_and_complex_script_properties():
    data = answer("1. **שלום** Python!\n\n| שם |\n|--:|\n| דן |")
    assert select(data, BODY, "//w:p[w:pPr[w:bidi and w:numPr]]/w:r[w:rPr/w:rtl]/w:t/text()") == [
        "שלום",
        " ",
        "!",
    ]
    assert select(data, BODY, "//w:r[w:rPr[w:bCs[not(@w:val)] and w:lang/@w:bidi='he-IL']]//text()") == [
        "שלום"
    ]
    # In a bidi paragraph Word's "left" is the start.
    assert select(data, BODY, "//w:tbl[w:tblPr/w:bidiVisual]//w:jc/@w:val") == ["left", "left"]


def test_asian_and_indic_text_names_its_font_and_language():
    data = answer("凧の日\n\nहिन्दी")
    assert select(data, BODY, "//w:rPr[w:lang/@w:eastAsia='ja-JP']/w:rFonts/@w:eastAsia") == ["Yu Gothic"]
    assert select(data, BODY, "//w:rPr[w:cs and w:lang/@w:bidi='hi-IN']/w:rFonts/@w:cs") == ["Nirmala UI"]


def test_contents_link_to_each_conversation_without_asking_to_update():
    data, _ = write("docx", talk("a", title="One"), talk("b", title="Two"), combine=True)
    anchors = select(data, BODY, "//w:sdt//w:hyperlink/@w:anchor")
    targets = [select(data, BODY, f"string(//w:p[w:bookmarkStart/@w:name='{name}'])") for name in anchors]
    assert targets == select(data, BODY, "//w:sdt//w:t/text()") == ["One", "Two"]
    assert b"updateFields" not in members(data)["word/settings.xml"]
    assert select(data, BODY, "//@w:dirty") == []


def test_lists_past_words_limits_keep_their_numbers_as_text(monkeypatch):
    monkeypatch.setattr(numbering, "MOST_LISTS", 4)
    transcripts = [talk("", "40000. a"), talk("", "3. b"), talk("", "5. c\n\n- d")]
    data, _ = write("docx", *transcripts, combine=True)
    found = [(line.marker, line.text) for line in lines("docx", data) if line.text[-1:] in set("abcd")]
    assert found == [("", "40000.\ta"), ("3.", "b"), ("", "5.\tc"), ("•", "d")]


def outline(node):
    """An equation's constructs and characters, as in "f(num(a)den(b))"."""
    name = etree.QName(node).localname
    if name == "r":
        return "".join(node.itertext())
    if name.endswith("Pr"):
        return "".join(
            mark.values()[0] for mark in node if etree.QName(mark).localname.lower().endswith("chr")
        )
    inside = "".join(map(outline, node))
    return inside if name == "oMath" else f"{name}({inside})"


EQUATIONS = {
    r"\frac{a}{b}": "f(num(a)den(b))",
    r"\sqrt{x}+\sqrt[3]{y}": "rad(deg()e(x))+rad(deg(3)e(y))",
    r"x_i^2": "sSubSup(e(x)sub(i)sup(2))",
    r"\sum_{i=1}^n a_i = s": "nary(∑sub(i=1)sup(n)e(sSub(e(a)sub(i))))=s",
    r"\int f": "nary(∫sub()sup()e(f))",
    r"\sin x": "func(fName(sin)e(x))",
    r"\lim_{n\to 0} a": "func(fName(limLow(e(lim)lim(n→0)))e(a))",
    r"\hat{x}\overline{y}": "acc(\u0302e(x))bar(e(y))",
    r"\underbrace{a}_{n}": "limLow(e(groupChr(⏟e(a)))lim(n))",
    r"\left[a\right)": "d([)e(a))",
    r"\begin{vmatrix}a&b\\c&d\end{vmatrix}": "d(||e(m(mr(e(a)e(b))mr(e(c)e(d)))))",
    r"\begin{cases}1&\text{if }x\end{cases}": "d({e(m(mr(e(1)e(if x)))))",
    r"\begin{aligned}a&=b\\&=c\end{aligned}": "m(mr(e(a)e(=b))mr(e( )e(=c)))",
    r"\boxed{\mathbb{R}}": "borderBox(e(ℝ))",
    r"\text{<b>}": "<b>",
}


@pytest.mark.parametrize(("tex", "expected"), EQUATIONS.items())
def test_formulas_become_words_own_equations(tex, expected):
    (equation,) = select(answer(f"$${tex}$$"), BODY, "//m:oMathPara/m:oMath")
    assert outline(equation) == expected


def test_a_formula_alone_in_a_cell_stays_inline():
    data = answer("| $x$ |\n|---|")
    assert select(data, BODY, "//w:tc/w:p/m:oMath/following-sibling::w:r//text()") == [" "]


def test_every_kind_of_equation_is_valid():
    more = [
        r"\cancel{x}\phantom{y}\color{red}z",
        r"\binom{n}{k}\bmod 2\quad{}^{14}C",
        r"\bigcup_i\xrightarrow{f}",
    ]
    assert faults("docx", answer("\n\n".join(f"$${tex}$$" for tex in [*EQUATIONS, *more]))) == []


def test_an_underscore_in_a_formulas_styled_text_is_no_subscript():
    data, _ = write("docx", talk("q", r"$\texttt{a\_b}$"))
    assert re.search("<m:nor/>(?:(?!</m:r>).)*𝚊_𝚋", members(data)["word/document.xml"].decode())
