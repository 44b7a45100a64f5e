"""A person's own Word file as the look of a document."""

import io
import re
import zipfile
from dataclasses import replace
from functools import cache

import docx
import pytest
from docx.shared import Cm, Pt, RGBColor

from chatbinder.locales import Labels
from chatbinder.transcript.turns import Given
from chatbinder.writers.docx.template import TemplateError, check_template, read_template
from tests.support.office import faults, lines, members, open_docx, select
from tests.support.showcase import picture, showcase
from tests.support.writing import talk, write

BODY, STYLES, HEADER = "word/document.xml", "word/styles.xml", "word/header1.xml"
LINKS = "word/_rels/header1.xml.rels"
TYPES = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
RED = RGBColor(160, 0, 40)


@cache
def letterhead():
    document = docx.Document()
    (page,) = document.sections
    page.page_width, page.left_margin, page.right_margin = Cm(20), Cm(5), Cm(3)
    document.styles["Normal"].font.name, document.styles["Normal"].font.size = "Georgia", Pt(14)
    document.styles["Heading 1"].font.color.rgb = RED
    page.header.paragraphs[0].add_run("Harbour Office").add_picture(io.BytesIO(picture()))
    page.footer.paragraphs[0].text = "Quay 4"
    document.add_paragraph("PRIVATE letter")
    document.core_properties.author = "PRIVATE name"
    document.save(saved := io.BytesIO())
    return saved.getvalue()


def edited(*edits, added=()):
    """The letterhead, with each (member, pattern, replacement) applied."""
    parts = members(letterhead()) | dict(added)
    for name, pattern, new in edits:
        parts[name], count = re.subn(pattern.encode(), new.encode(), parts[name])
        assert count
    return packed(parts)


def packed(parts):
    with zipfile.ZipFile(saved := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as package:
        for name, content in parts.items():
            package.writestr(name, content)
    return saved.getvalue()


def with_header(xml, links=""):
    return edited((HEADER, "</w:p>", f"{xml}</w:p>"), (LINKS, "</Relationships>", f"{links}</Relationships>"))


def field(*code, shown="PRIVATE"):
    begin, separate, end = (
        f'<w:r><w:fldChar w:fldCharType="{n}"/></w:r>' for n in ("begin", "separate", "end")
    )
    runs = "".join(
        part if part[0] == "<" else f"<w:r><w:instrText>{part}</w:instrText></w:r>" for part in code
    )
    return f"{begin}{runs}{separate}<w:r><w:t>{shown}</w:t></w:r>{end}"


def written(template, markdown="Tie it.", given=None, **choices):
    transcript = replace(talk("Go on.", markdown), given=given or Given())
    return write("docx", transcript, template=template, **choices)[0]


def test_its_styles_page_and_letterhead_are_used_and_missing_styles_added():
    data, _ = write("docx", showcase(), showcase(), template=letterhead(), combine=True)
    document = open_docx(data)
    (page,) = document.sections
    assert faults("docx", data) == []
    assert (document.styles["Normal"].font.name, document.styles["Heading 1"].font.color.rgb) == (
        "Georgia",
        RED,
    )
    assert document.styles["Source Code"].font.size == Pt(12)
    assert (page.header.paragraphs[0].text, page.footer.paragraphs[0].text) == ("Harbour Office", "Quay 4")
    assert [link.target_part.blob for link in page.header.part.rels.values()] == [picture()]
    widths = [sum(column.width for column in table.columns) for table in document.tables]
    assert max(widths) == pytest.approx(Cm(12), rel=0.01)
    assert len(select(data, BODY, "//w:pPr[w:pStyle/@w:val='Heading1']/w:pageBreakBefore")) == 2
    assert b"PRIVATE" not in b"".join(members(data).values())


@pytest.mark.parametrize("name", ["heading 1", "Überschrift 1", "見出し 1", "Luku"])
def test_a_style_is_found_under_a_localised_id_and_name(name):
    template = edited(
        (STYLES, '"Heading1"', '"berschrift1"'),
        (STYLES, '"heading 1"', f'"{name}"'),
        (STYLES, '"Normal"', '"Standard"'),
        # Another style has the id that the writer would use.
        (STYLES, '"Caption"', '"SourceCode"'),
    )
    data = written(template, "```\nx\n```")
    styles = {paragraph.text: paragraph.style for paragraph in open_docx(data).paragraphs}
    assert (styles["Assistant"].style_id, styles["Assistant"].font.color.rgb) == ("berschrift1", RED)
    assert styles["x"].name == "Source Code"
    ids = select(data, STYLES, "//w:style/@w:styleId")
    assert len(ids) == len(set(ids))
    assert set(select(data, STYLES, "//w:basedOn/@w:val")) <= set(ids)


def test_a_dotx_with_macros_gives_a_plain_document():
    template = edited(
        ("[Content_Types].xml", "document.main", "template.main"),
        ("word/settings.xml", "<w:zoom ", '<w:attachedTemplate r:id="PRIVATE"/><w:zoom '),
        added={"word/vbaProject.bin": b"PRIVATE"},
    )
    data = written(template)
    assert open_docx(data).sections[0].footer.paragraphs[0].text == "Quay 4"
    assert b"PRIVATE" not in b"".join(members(data).values())


@pytest.mark.parametrize(
    ("xml", "left"),
    [
        ('<w:hyperlink r:id="out"><w:r><w:t>site</w:t></w:r></w:hyperlink>', "site"),
        (field('HYPERLINK "PRIVATE"', shown="site"), "site"),
        (field("INCLUDE", "TEXT PRIVATE"), ""),
        (field("DDEAUTO PRIVATE"), ""),
        (field("DATE ", field("QUOTE PRIVATE")), ""),
        (field("STYLEREF Title"), ""),
        (field("DOCPROPERTY LastSavedBy"), ""),
        (field("AUTHOR"), "Ada"),
        ('<w:fldSimple w:instr=" TITLE "><w:r><w:t>PRIVATE</w:t></w:r></w:fldSimple>', "Kite knots"),
        ('<w:r><w:fldChar w:fldCharType="begin"/><w:instrText>LINK PRIVATE</w:instrText></w:r>', ""),
        ('<w:ins w:id="1" w:author="PRIVATE"><w:r><w:t>new</w:t></w:r></w:ins>', "new"),
        ('<w:del w:id="1" w:author="PRIVATE"><w:r><w:delText>PRIVATE</w:delText></w:r></w:del>', ""),
        (
            '<w:r><w:pict><v:shape href="PRIVATE">'
            '<v:imagedata r:id="out" src="PRIVATE"/></v:shape></w:pict></w:r>',
            "",
        ),
        ('<w:r><w:object><o:OLEObject ProgID="PRIVATE" r:id="out"/></w:object></w:r>', ""),
        (
            '<w:sdt><w:sdtPr><w:dataBinding w:xpath="/ns1:coreProperties[1]/ns0:creator[1]"/></w:sdtPr>'
            "<w:sdtContent><w:r><w:t>PRIVATE</w:t></w:r></w:sdtContent></w:sdt>",
            "Ada",
        ),
    ],
)
def test_what_fetches_runs_or_tells_of_the_template_is_left_behind(xml, left):
    link = f'<Relationship Id="out" Type="{TYPES}/image" Target="PRIVATE.png" TargetMode="External"/>'
    data = written(with_header(xml, link), given=Given(author="Ada"))
    assert "".join(select(data, HEADER, "//w:t/text()")) == f"Harbour Office{left}"
    assert b"PRIVATE" not in b"".join(members(data).values())
    assert b'"out"' not in members(data)[HEADER]


def test_the_persons_words_join_the_letterhead_and_its_page_number():
    given = Given(header="Case 12", footer="Draft", page_prefix="EX-")
    numbered, unnumbered = (written(each, given=given) for each in (with_header(field("PAGE")), letterhead()))
    assert "".join(select(numbered, HEADER, "//w:t/text()")) == "Harbour OfficeEX-1Case 12"
    assert select(numbered, "word/footer1.xml", "//w:t/text()") == ["Draft", "Quay 4"]
    assert select(unnumbered, "word/footer1.xml", "//w:t/text()") == ["Draft", "Quay 4", "EX-", "1"]


def test_a_look_that_is_asked_for_wins():
    document = open_docx(written(letterhead(), font="serif", text_size=7, margins="narrow", paper="a5"))
    normal, page = document.styles["Normal"].font, document.sections[0]
    assert (normal.name, normal.size, page.left_margin.pt, page.page_width.pt) == (
        "Cambria",
        Pt(7),
        30,
        419.5,
    )
    assert document.styles["Source Code"].font.name == "Consolas"


def test_its_numbered_styles_keep_their_lists_apart_from_the_answers():
    data = written(letterhead(), "3. a\n4. b")
    assert [line.marker for line in lines("docx", data)[-2:]] == ["3.", "4."]
    (number,) = select(data, STYLES, "//w:style[@w:styleId='ListBullet']//w:numId/@w:val")
    base = f"//w:num[@w:numId={number}]/w:abstractNumId/@w:val"
    assert select(
        data, "word/numbering.xml", f"//w:abstractNum[@w:abstractNumId={base}]//w:pStyle/@w:val"
    ) == ["ListBullet"]


def test_elements_are_put_in_the_schemas_order_and_lengths_in_its_unit():
    template = edited(
        (HEADER, "<w:pPr>", '<w:pPr><w:jc w:val="right"/>'), (BODY, r'w:left="\d+"', 'w:left="2.54cm"')
    )
    data = written(template)
    assert faults("docx", data) == []
    assert open_docx(data).sections[0].left_margin == Pt(72)


def test_a_file_with_no_styles_or_page_will_do():
    template = edited(
        (BODY, "(?s)<w:sectPr.*</w:sectPr>", ""), ("word/_rels/document.xml.rels", "<Relationship [^>]*>", "")
    )
    assert faults("docx", written(template, "# a\n\n- b")) == []


def test_it_is_parsed_once():
    written(template := edited((HEADER, "Harbour", "Haven")))
    misses = read_template.cache_info().misses
    written(bytes(bytearray(template)), paper="letter")
    assert read_template.cache_info().misses == misses


@pytest.mark.parametrize(
    ("make", "words"),
    [
        (lambda: b"%PDF-1.7", "not a Word document"),
        (lambda: write("odt", talk("a"))[0], "not a Word document"),
        (lambda: edited((BODY, "w:document", "w:workbook")), "not a Word document"),
        (lambda: b"\xd0\xcf\x11\xe0\xa1\xb1", "old format, or has a password"),
        (
            lambda: edited(
                (
                    BODY,
                    "schemas.openxmlformats.org/wordprocessingml/2006",
                    "purl.oclc.org/ooxml/wordprocessingml",
                )
            ),
            "Strict",
        ),
        (lambda: letterhead()[:9000], "damaged"),
        (lambda: edited((STYLES, "</w:styles>", "")), "damaged"),
        (lambda: edited((LINKS, "image1", "lost")), "damaged"),
        (lambda: edited((HEADER, "<w:hdr ", '<!DOCTYPE a [<!ENTITY b "c">]><w:hdr ')), "damaged"),
        (lambda: edited(added={"word/media/image1.png": bytes(51 << 20)}), "limit of 50 MiB"),
        (lambda: with_header("<w:r>" * 200 + "</w:r>" * 200), "nested too deeply"),
    ],
)
def test_a_wrong_or_damaged_file_is_refused_in_a_sentence(make, words):
    with pytest.raises(TemplateError, match=words):
        check_template(make(), Labels())
