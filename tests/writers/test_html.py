import base64

import pytest
from bs4 import BeautifulSoup

from chatbinder.markup.parse import parse_answer
from chatbinder.markup.tree import Panel
from chatbinder.model import FileRef, Image, Notice
from chatbinder.writers.html import prose_css, render_blocks
from tests.support.showcase import TITLE, picture, showcase
from tests.support.writing import talk, write

HOSTILE = '"><script>alert(1)</script><img src=x onerror=alert(1)></title></style>'


def opened(*transcripts, **choices):
    return BeautifulSoup(write("html", *transcripts, **choices)[0], "lxml")


def fragment(text, **choices):
    return BeautifulSoup(render_blocks(parse_answer(text, [], []), [], **choices), "lxml")


@pytest.fixture(scope="module")
def page():
    return opened(showcase())


def test_the_file_loads_nothing_and_runs_nothing(page):
    assert page.select_one("meta[http-equiv=Content-Security-Policy]")["content"].startswith(
        "default-src 'none'"
    )
    assert not page.select("script, link, iframe, object, [style]")
    assert "url(" not in page.style.string
    assert {node["src"].partition(";")[0] for node in page.select("[src]")} == {
        f"data:image/{kind}" for kind in ("png", "jpeg", "gif", "webp")
    }


def test_every_colour_of_the_design_is_filled_in(page):
    assert "--design-" not in page.style.string
    assert prose_css() in page.style.string


def test_the_title_and_the_speakers_head_the_page(page):
    assert page.title.string == page.h1.string == TITLE
    assert [heading.contents[0].strip() for heading in page.select("section > h2")] == [
        "User",
        "Assistant",
    ] * 4


def test_a_picture_keeps_its_bytes_size_and_description(page):
    image = page.select_one("img[alt='Sketch: delta.jpg']")
    assert base64.b64decode(image["src"].partition(",")[2]) == picture("JPEG", (320, 200), "#F7DFB5")
    assert (image["width"], image["height"]) == ("320", "200")


@pytest.mark.parametrize(
    ("selector", "text"),
    [
        ("ol[start='3'] > li > pre", "book --field north --hours 6"),
        ("li.task", "☑Order the line"),
        ("thead th.right", "Price"),
        ("pre .keyword", "def"),
        ("td math mfrac", "12"),
        ("h3[dir=rtl]", "مهرجان الطائرات الورقية"),
        ("[dir=rtl] > table th", "الطائرة"),
        ("details.thinking[open] > summary", "Thinking"),
        (".footnotes strong", "ten days"),
        ("p > a[href='https://rules.example.org/kites']", "[1]"),
    ],
)
def test_the_showcase_is_made_of_real_elements(page, selector, text):
    assert page.select_one(selector).get_text().strip() == text


def test_chat_text_stays_text_wherever_it_lands():
    answer = f'{HOSTILE}\n\n```\n{HOSTILE}\n```\n[a](https://example.org/"onclick="x) $\\text{{{HOSTILE}}}$'
    sketch = Image(HOSTILE, HOSTILE, FileRef.of("a.png", picture()))
    page = opened(talk(HOSTILE, answer, [sketch], title=HOSTILE))
    assert page.title.string == page.img["alt"] == HOSTILE
    assert not page.select("script, [onerror], [onclick]")


def test_an_unreadable_formula_shows_its_source_and_is_reported():
    data, notices = write("html", talk("Why?", r"$\nonesuch < 1$"))
    assert BeautifulSoup(data, "lxml").code.string == r"\nonesuch < 1"
    assert notices == [Notice("bad_formula", r"\nonesuch < 1")]


def test_a_combined_file_has_linked_contents_and_unique_ids():
    noted = "a[^1] b[^1]\n\n[^1]: n"
    page = opened(*(talk("q", noted, "q", noted, title=title) for title in "AB"), combine=True, language="de")
    assert page.html["lang"] == "de"
    assert [page.select_one(link["href"]).h1.string for link in page.select("nav a")] == ["A", "B"]
    ids = [node["id"] for node in page.select("[id]")]
    assert len(ids) == len(set(ids))
    assert {link["href"][1:] for link in page.select("a[href^='#']")} <= set(ids)
    assert len(page.select(".footnotes > li")) == 4


def test_headings_skip_no_level_but_keep_their_size():
    headings = fragment("### a\n###### b\n## c", rank=4).select("[class^=level]")
    assert [(node.name, *node["class"]) for node in headings] == [
        ("h4", "level3"),
        ("h5", "level6"),
        ("h4", "level2"),
    ]


def test_folding_closes_reasoning_but_not_artifacts():
    panels = [Panel("thinking", "a", []), Panel("artifact", "b", [])]
    page = BeautifulSoup(render_blocks(panels, [], fold=True), "lxml")
    assert [node.has_attr("open") for node in page.select("details")] == [False, True]
