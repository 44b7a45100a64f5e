"""The presets and the person's own look, in Word and OpenDocument."""

import re
from dataclasses import replace

import pytest

from chatbinder.locales import labels
from chatbinder.markup.math import read_formula
from chatbinder.transcript.turns import Given
from chatbinder.writers.shared import design
from chatbinder.writers.shared.office.elements import Formula
from chatbinder.writers.shared.office.formulas import in_lines
from tests.support.exporting import export_all, library_of
from tests.support.office import faults, lines, members, open_docx, select
from tests.support.showcase import showcase_export
from tests.support.writing import talk, write

both = pytest.mark.parametrize("kind", ["docx", "odt"])
BODY = "word/document.xml"
TERMS = " + ".join(f"x_{{{number}}}" for number in range(60))


def exported(kind, **options):
    files, _ = export_all(library_of(showcase_export()), kind, **options)
    (data,) = (data for name, data in files.items() if name.endswith(kind))
    assert faults(kind, data) == []
    return data


def having(kind, data, word, odf):
    """The text of the paragraphs with this property: an element of Word's, or an attribute of ODF's."""
    if kind == "docx":
        found = select(data, BODY, f"//w:p[w:pPr/w:{word}]")
    else:
        styles = f"//style:style[style:paragraph-properties/@{odf}]/@style:name"
        found = select(data, "content.xml", f"(//text:p | //text:h)[@text:style-name = {styles}]")
    return ["".join(paragraph.xpath(".//text()")) for paragraph in found]


@both
def test_clean_has_the_persons_title_real_footnotes_and_no_trace_of_a_chat(kind):
    data = exported(kind, preset="clean", title="Kites", author="Ada Quill")
    parts = members(data)
    assert [line.text for line in lines(kind, data)[:3]] == ["Kites", "Ada Quill", "Festival plan"]
    assert not re.search(b"(?i)chat|assistant|prompt|export.line|Harbour Kite Day", b"".join(parts.values()))
    if kind == "docx":
        document = open_docx(data)
        assert (document.core_properties.title, document.core_properties.author) == ("Kites", "Ada Quill")
        assert document.paragraphs[2].style.name == "Heading 1"
        assert b"rules.example.org" in parts["word/footnotes.xml"]
    else:
        assert select(data, "meta.xml", "//dc:title/text() | //dc:creator/text()") == ["Kites", "Ada Quill"]
        assert select(data, "content.xml", "//text:h[1]/@text:outline-level") == ["1"]
        assert select(data, "content.xml", "//text:note//text:a[contains(@xlink:href, 'rules.example.org')]")


@both
@pytest.mark.parametrize("opening", ["| a |\n|-|\n| b |", "```\na\n```", "> [!TIP]\n> a", "- a"])
@pytest.mark.parametrize("combine", [False, True])
def test_content_alone_may_open_with_any_block(kind, opening, combine):
    answer = talk("", opening)
    del answer.turns[0]
    data, _ = write(kind, *[answer] * (1 + combine), preset="clean", combine=combine)
    assert [line.text for line in lines(kind, data)].count("a") == 1 + combine
    assert len(having(kind, data, "pageBreakBefore", "fo:break-before")) == combine


@both
def test_a_record_has_its_cover_and_contents_on_pages_of_their_own(kind):
    data = exported(kind, preset="record", contents=True)
    texts = [line.text for line in lines(kind, data)]
    contents, first = having(kind, data, "pageBreakBefore", "fo:break-before")
    assert (contents, first[:7]) == ("Contents", "1. User")
    assert texts.index("How to cite it") < texts.index(contents)
    assert texts[texts.index(first) + 1] == "ID m1"


@both
def test_the_look_is_the_persons(kind):
    transcript = replace(talk("a", "b"), given=Given(header="Case <12>", footer="Draft", page_prefix="EX-"))
    data, _ = write(kind, transcript, paper="a5", font="serif", text_size=14, margins="wide")
    assert faults(kind, data) == []
    if kind == "docx":
        document = open_docx(data)
        page, normal = document.sections[0], document.styles["Normal"].font
        assert (page.page_width.pt, page.left_margin.pt, normal.name, normal.size.pt) == (
            419.5,
            69,
            "Cambria",
            14,
        )
        assert not page.different_first_page_header_footer
        assert [one.text for one in page.header.paragraphs + page.footer.paragraphs] == [
            "Case <12>",
            "Draft",
            "EX-1",
        ]
    else:
        page = "//style:page-layout-properties/@*[name()='fo:page-width' or name()='fo:margin-left']"
        normal = "//*[@style:name='Standard']/*/@*[name()='style:font-name' or name()='fo:font-size']"
        assert select(data, "styles.xml", f"{normal} | {page}") == ["Cambria", "14pt", "419.5pt", "69pt"]
        edges = select(data, "styles.xml", "//style:master-page//text:p/text()")
        assert edges == ["Case <12>"] * 2 + ["Draft", "EX-"] * 2


@both
def test_a_prompt_stays_with_its_answer_and_a_long_one_may_still_break(kind):
    data, _ = write(kind, talk("Short?", "a", "Long\n" * 30 + "```\nend\n```", "b", "Last?"))
    assert having(kind, data, "keepNext", "fo:keep-with-next") == ["Short?", "end"]


@both
def test_a_callout_has_its_title_and_colour(kind):
    data, _ = write(kind, talk("?", "> [!WARNING]\n> Mind the line."))
    assert [line.text for line in lines(kind, data)[-2:]] == ["Warning", "Mind the line."]
    assert (
        members(data)[BODY if kind == "docx" else "content.xml"].count(design.CALLOUTS["warning"].encode())
        == 3
    )


def test_early_emoji_get_the_emoji_font_and_plain_signs_do_not():
    transcript = talk("?", "✅ a ❌ b ⭐ → ✓")
    word, odf = (write(kind, transcript)[0] for kind in ("docx", "odt"))
    assert select(word, BODY, "//w:r[.//@w:ascii='Segoe UI Emoji']//text()") == list("✅❌⭐")
    style = "//style:style[*/@style:font-name='Segoe UI Emoji']/@style:name"
    assert select(odf, "content.xml", f"//text:span[@text:style-name={style}]/text()") == list("✅❌⭐")


@pytest.mark.parametrize(
    "form",
    [
        "#",
        r"\left( # \right)",
        r"\frac{#}{2}",
        r"\sum_i (#)",
        r"\boxed{#}",
        r"\begin{aligned}y&=#\end{aligned}",
    ],
)
def test_a_long_equation_is_folded_whole_and_keeps_its_size(form):
    tex = form.replace("#", TERMS)
    tree = read_formula(tex, True)
    folded = in_lines(Formula(tree, tex, True, 10.5, False), 400)
    assert "".join(folded.tree.itertext()) == "".join(tree.itertext())
    assert (folded.size, len(list(folded.tree.iter("mtr"))) > 3) == (10.5, True)
    assert len(select(write("docx", talk("?", f"$${tex}$$"))[0], BODY, "//m:oMath//m:mr")) > 3


def test_a_small_right_to_left_table_stays_small_and_on_the_right():
    word, odf = (write(kind, talk("?", "| שם |\n|-|\n| דן |"))[0] for kind in ("docx", "odt"))
    cell, spare = map(int, select(word, BODY, "//w:gridCol/@w:w"))
    assert (cell < 2000, cell + spare) == (True, pytest.approx(9346, abs=2))
    assert select(word, BODY, "//w:wAfter/@w:w") == [str(spare)] * 2
    assert select(odf, "content.xml", "//@table:align") == ["right"]


@both
def test_labels_in_a_right_to_left_language_set_the_direction(kind, monkeypatch):
    hebrew = {"language_tag": "he-IL", "direction": "rtl", "user": "משתמש", "exported": "יוצא {when}"}
    english = labels.catalogue("en", "labels")
    monkeypatch.setattr(labels, "catalogue", lambda *_: english | hebrew)
    data, _ = write(kind, talk("Hello"))
    assert faults(kind, data) == []
    assert [text[:4] for text in having(kind, data, "bidi", "style:writing-mode")] == ["Chat", "יוצא", "משתמ"]
