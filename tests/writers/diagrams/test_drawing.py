"""Diagrams in the documents that the command writes."""

import io
import sys
import zipfile

import pytest
from PIL import Image

from chatbinder import limits
from chatbinder.model import Artifact, ToolCall
from chatbinder.writers.diagrams.drawing import draw_diagrams
from tests.support import claude
from tests.support.diagrams import BROKEN, FLOW, KINDS, drawings, fenced, svg, words
from tests.support.exporting import converted
from tests.support.fonts import context_with_fonts
from tests.support.pdfs import Pdf
from tests.support.writing import talk, write_files

RED = svg('<rect width="200" height="100" fill="#f00"/>')


def drawn(format_name, *said, **choices):
    context, transcript = context_with_fonts(**choices), talk(*said)
    list(draw_diagrams(transcript.turns, context, format_name))
    (data,) = write_files(format_name, [transcript], context)
    return data, [notice.code for notice in context.notices]


def test_each_kind_is_drawn_and_described_by_its_source():
    html = converted([claude.chat("Draw", fenced(*KINDS.values()))], "html")
    found = drawings(html)
    assert list(found) == list(KINDS.values())
    assert all(label in words(found[source]) for label, source in KINDS.items())
    assert not found[KINDS["Sewing"]].findall(".//*[@class='today']")
    assert b"<pre" not in html


def test_where_a_fence_is_a_diagram():
    nested = '- step\n\n  > ~~~ Mermaid\n  > pie\n  > "a" : 1\n  > ~~~'
    answer = [
        *talk(f"{nested}\n\n```svg\n{RED}\n```").turns[0].parts,
        Artifact("Plan", KINDS["Aloft"], "mermaid"),
        ToolCall("run", input=KINDS["pulls"], language="mermaid"),
    ]
    assert list(drawings(drawn("html", fenced(FLOW), answer)[0])) == ['pie\n"a" : 1', KINDS["Aloft"]]
    assert list(drawings(drawn("html", fenced(FLOW), format_prompts=True)[0])) == [FLOW]


def test_plain_formats_and_chats_without_diagrams_ask_for_nothing():
    context = context_with_fonts()
    assert not list(draw_diagrams(talk("Draw", fenced(FLOW)).turns, context, "md"))
    assert not list(draw_diagrams(talk("Sing", "A mermaid.\n\n```js\nx\n```").turns, context, "docx"))


@pytest.mark.parametrize("format_name", ["docx", "odt", "png"])
def test_an_svg_artifact_is_painted(format_name):
    data, notices = drawn(format_name, "Draw", [Artifact("Flag", RED, "svg")])
    if format_name != "png":
        package = zipfile.ZipFile(io.BytesIO(data))
        assert b"#f00" in package.read("content.xml" if format_name == "odt" else "word/document.xml")
        (data,) = (package.read(name) for name in package.namelist() if name.endswith(".png"))
    colours = {colour: n for n, colour in Image.open(io.BytesIO(data)).convert("RGB").getcolors(1 << 20)}
    assert colours[255, 0, 0] > 200 * 100
    assert not notices


def test_a_label_in_several_fonts_has_each_run_in_its_font_and_place():
    label = '<text x="200" y="50" text-anchor="middle">first 🪁 שלום 風箏 office</text>'
    data, notices = drawn("pdf", "Draw", [Artifact("Sign", svg(label, 'viewBox="0 0 400 100"'), "svg")])
    pdf = Pdf(data)
    assert "NotoSans-" in pdf.font("rst")
    assert "Hebrew" in pdf.font("ש")
    assert "NotoSansSC" in pdf.font("風箏")
    edges = [edge for run in ("rst", "ש", "風箏", "ce") for edge in pdf.box(run)[0:3:2]]
    assert edges == sorted(edges)
    assert not notices


def test_redaction_comes_first_even_where_the_value_was_a_name():
    source = "sequenceDiagram\n  ann@example.org->>Bo: write to ann@example.org"
    html = converted([claude.chat("Draw", fenced(source))], "html", redact=True)
    ((description, root),) = drawings(html).items()
    assert "write to ‹EMAIL-1›" in words(root)
    assert "example.org" not in description + words(root)


def test_one_that_fails_shows_its_source_and_the_rest_are_drawn():
    html, notices = drawn("html", "Draw", fenced(BROKEN, FLOW))
    assert list(drawings(html)) == [FLOW]
    assert html.index(b"Diagram not drawn") < html.index(b"Never closed")
    assert notices == ["diagram_failed"]


def test_one_that_is_drawn_in_part_shows_its_source_too():
    source = svg('<circle r="9"/><image href="kite.png"/>')
    html, notices = drawn("html", "Draw", [Artifact("Photo", source, "svg")])
    assert list(drawings(html)) == [source]
    assert b"<pre" in html
    assert notices == ["diagram_trimmed"]


def test_without_the_renderer_the_source_is_shown(monkeypatch):
    monkeypatch.setitem(sys.modules, "merman", None)
    html, notices = drawn("html", "Draw", fenced(FLOW))
    assert not drawings(html)
    assert b"Tie the line" in html
    assert notices == ["diagram_no_renderer"]


@pytest.mark.parametrize(("format_name", "part"), [("html", (FLOW, "mermaid")), ("docx", (RED, "svg"))])
def test_drawing_and_painting_end_at_the_time_limit(monkeypatch, format_name, part):
    monkeypatch.setattr(limits, "DIAGRAM_SECONDS", 0)
    assert drawn(format_name, "Draw", [Artifact("Slow", *part)])[1] == ["diagram_too_large"]
