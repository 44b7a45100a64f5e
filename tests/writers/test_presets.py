"""Clean, Record and the finish of a document, from an export to its files."""

import hashlib
import re
from xml.etree import ElementTree

import pytest
from bs4 import BeautifulSoup

from chatbinder.bundle import Export
from chatbinder.files import File
from chatbinder.model import Source, Text
from chatbinder.options import Choice
from chatbinder.writers.html import render_sheet
from chatbinder.writers.registry import FORMATS
from chatbinder.writers.shared import design
from chatbinder.writers.shared.layout import lay_out
from tests.support import claude
from tests.support.chatgpt import START, chat, cited, example_chats, export_zip, fork
from tests.support.exporting import MemorySink, converted, documents, export_all, library_of
from tests.support.fonts import context_with_fonts, typeset
from tests.support.leaving import drawing, readable
from tests.support.pdfs import Pdf
from tests.support.showcase import showcase
from tests.support.writing import context_for, talk, write

ESSAY = "Here it is.\n\n### Lift\n\nText.\n\n##### Angle\n\nKites need wind."
CHAT = chat("Explain kites", cited(ESSAY, "https://example.org/wind", "Wind"), title="Zarathine plans")
GIVEN = ("title", "author", "header", "footer", "page_prefix", "user_name", "assistant_name")


def leaving(content, format_name, **options):
    """The documents' names and all their text, in lower case."""
    with drawing() as drawn:
        files = documents(export_all(library_of(content), format_name, **options)[0])
    said = [
        line for source in drawn for line in source.splitlines() if not line.startswith(("#let", "//", " "))
    ]
    return "".join([*(readable(*file) for file in files.items()), *said * (format_name == "png")]).lower()


def pdf_of(content, **options):
    files, report = export_all(library_of(content), "pdf", context=context_with_fonts(**options))
    assert not report.failed
    (data,) = (data for name, data in files.items() if name.endswith(".pdf"))
    return Pdf(data), data


def page_of(content, **options):
    return BeautifulSoup(converted(content, "html", **options), "lxml")


def record_of(content, choice=None, **options):
    library, sink = library_of(content), MemorySink()
    keys = [summary.key for summary in library.find()]
    context = context_for(preset="record", **options)
    list(Export(library, keys, "txt", context, sink, dict.fromkeys(keys, choice)).steps())
    return next(data for name, data in documents(sink).items() if name.endswith(".txt")).decode()


@pytest.mark.parametrize("format_name", FORMATS)
@pytest.mark.parametrize("combine", [False, True])
def test_clean_has_no_trace_of_the_chat(format_name, combine):
    chats = [CHAT, chat("Explain more", "More text.", title="Zarathine again", id="c2")]
    text = leaving(chats, format_name, preset="clean", combine=combine)
    assert "kites need wind" in text
    assert "example.org/wind" in text
    for trace in ("zarathine", "chatgpt", "chatbinder", "gpt-4o", "explain", "exported ", "2025"):
        assert not re.search(rf"(?<![\w/]){trace}", text), trace


def test_clean_has_the_title_and_author_that_were_given():
    pdf, _ = pdf_of([CHAT], preset="clean", title="On lift", author="Ann Lee")
    about = pdf.document.get_metadata_dict()
    assert (about["Title"], about["Author"]) == ("On lift", "Ann Lee")
    assert pdf.lines[0][:3] == ["On lift", "Ann Lee", "Here it is."]
    assert pdf.bookmarks() == [(0, "Lift"), (1, "Angle")]
    assert "Note" in dict(pdf.tags())


def test_without_a_title_clean_prints_none_and_is_named_for_its_first_heading():
    ((name, data),) = documents(export_all(library_of([CHAT]), "md", preset="clean")[0]).items()
    assert name == "Lift.md"
    assert data.decode() == (
        "Here it is.\n\n# Lift\n\nText.\n\n## Angle\n\nKites need wind.[^source-1]\n\n"
        "[^source-1]: Wind, <https://example.org/wind>\n"
    )


@pytest.mark.parametrize(
    ("text", "notes"),
    [
        ("One [1][2], two [2].", ["A, https://a.example/; B", "B"]),
        ("Not `x[1]`, $y[1]$ or \\(z[1]\\), but this [2].", ["B", "See also A, https://a.example/"]),
        ("Wow![1, 2]\n\n```\nleft open", ["A, https://a.example/; B"]),
        ("| a |\n|---|\n| b [1] |\n\nAt https://x.example [2]", ["A, https://a.example/", "B"]),
        ("Ends in https://x.example/a", ["See also A, https://a.example/; B"]),
    ],
)
def test_sources_become_footnotes(text, notes):
    transcript = talk("?", text)
    transcript.turns[1].sources = [Source("https://a.example/", "A"), Source("", "B")]
    page = BeautifulSoup(write("html", transcript, content_only=True)[0], "lxml")
    assert [note.text for note in page.select(".footnotes li p")] == notes
    assert "source" not in page.main.text.lower()


def test_sources_stay_listed_where_no_paragraph_can_carry_a_note():
    transcript = talk("?", "```\ncode\n```")
    transcript.turns[1].sources = [Source("https://a.example/", "A")]
    assert b"1. A <https://a.example/>" in write("txt", transcript, content_only=True)[0]


@pytest.mark.parametrize("format_name", ["md", "txt", "json"])
def test_clean_has_an_artifact_at_its_final_version_only(format_name):
    create = claude.artifact(
        "create", type="text/markdown", title="Draft name", content="## Pack\n\nTen kites"
    )
    update = claude.artifact("update", old_str="Ten", new_str="Twelve")
    said = claude.chat("List", claude.said(create), "More", claude.said(update))
    assert "ten kites" in leaving([said], format_name)
    text = leaving([said], format_name, preset="clean")
    assert "twelve kites" in text
    assert not re.search("ten kites|draft name", text)


@pytest.mark.parametrize("format_name", FORMATS)
@pytest.mark.parametrize("preset", ["transcript", "clean", "record"])
def test_printed_options_are_redacted(format_name, preset):
    given = {name: f"{name[:4]} Quillon" for name in GIVEN}
    words = {"redact": True, "redact_words": ("Quillon", "Vexley"), "spare": ("kept@example.org",)}
    text = leaving(example_chats(), format_name, preset=preset, combine=True, **given, **words)
    assert not re.search("quillon|vexley|kept@", text)


def test_a_given_title_wins_over_a_derived_one():
    said = chat("Kite knots, please", "Here.", title="Kite knots")
    assert page_of([said], title="Mine", answers_only=True).h1.text == "Mine"


def test_a_record_numbers_and_marks_its_messages():
    said = chat("Mail a@example.org", "Done", fork(["Old", "No"], ["New", "Yes", "Bye", "Bye then"]))
    text = record_of(
        [said], Choice(omitted=frozenset({"m2", "m7", "m8"})), redact=True, time_zone="Asia/Kolkata"
    )
    lines = [line.strip("─ ") for line in text[text.index("── 1.") :].splitlines() if line]
    assert lines == [
        "1. User · 2025-06-15 20:36:50 GMT+05:30",
        "ID m1 · [Redacted]",
        "Mail ‹EMAIL-1›",
        "[Message 2 is left out]",
        "3. User · 2025-06-15 20:37:30 GMT+05:30",
        "ID m5 · [Edited: version 2 of 2]",
        "New",
        "4. Assistant · 2025-06-15 20:37:40 GMT+05:30",
        "ID m6 · Model gpt-4o",
        "Yes",
        "[Messages 5 to 6 are left out]",
    ]
    assert "Messages shown: 3. Left out: 3. In other versions, not shown: 2." in text


def test_a_record_marks_what_its_options_leave_out():
    said = claude.chat("Hi", claude.said({"type": "thinking", "thinking": "Hmm"}, "Hello"))
    assert "[Reasoning left out]" in record_of([said])
    assert "left out]" not in record_of([said], reasoning=True)


def test_the_cover_has_the_hash_of_the_file_as_given_and_three_citations():
    archive = export_zip([CHAT])
    text = record_of(archive, title="Exhibit A")
    assert f"`input-0`, {len(archive)} bytes\n  SHA-256 `{hashlib.sha256(archive).hexdigest()}`" in text
    assert "does not sign its export" in text
    assert re.findall("• ((?:APA|MLA|Chicago): .*)", text) == [
        "APA: OpenAI. (2025, June 15). Zarathine plans [Generative AI chat]. ChatGPT (gpt-4o). "
        "https://chatgpt.com/c/c1",
        "MLA: “Zarathine plans.” ChatGPT, model gpt-4o, OpenAI, 15 June 2025, https://chatgpt.com/c/c1.",
        "Chicago: Text generated by ChatGPT (gpt-4o), OpenAI, June 15, 2025, https://chatgpt.com/c/c1.",
    ]


def test_a_source_file_that_is_named_for_a_left_out_prompt_is_not_named():
    library, sink = library_of(), MemorySink()
    said = chat("Zarathine owes me", "Sorry.", title="Zarathine owes me")
    list(library.add([File.of("zarathine-owes-me.zip", export_zip([said]))]))
    list(
        Export(
            library, list(library.entries), "md", context_for(record=True, answers_only=True), sink
        ).steps()
    )
    text = "".join(readable(*file) for file in sink.items())
    assert "Name left out" in text
    assert "zarat" not in text.lower()


def test_a_combined_record_is_pdf_a_oldest_first_with_prefixed_pages():
    chats = [
        chat("Odd \U00013000\u200d\ufeff\ue123 ✅", "So.", title="Later", id="c2", start=START + 99),
        CHAT,
    ]
    pdf, data = pdf_of(chats, preset="record", combine=True, page_prefix="EX-")
    assert re.search(rb"pdfaid:part>2<.*pdfaid:conformance>B<", data, re.DOTALL)
    assert [title for level, title in pdf.bookmarks() if not level][1:] == ["Zarathine plans", "Later"]
    assert pdf.footer(1).endswith(" EX-2")
    assert "Odd [U+13000]" in pdf.text


@pytest.mark.parametrize("format_name", ["pdf", "html", "txt", "md"])
def test_a_combined_document_has_its_title_dated_contents_and_one_export_line(format_name):
    data = converted(example_chats(), format_name, combine=True, title="Kite papers")
    text = Pdf(data).text if format_name == "pdf" else data.decode()
    assert text.count("Exported Sep") == 1
    assert re.search(r"Kite papers.*Contents.*?Wind speeds[^\n]*Jun 17, 2025.*?Harbour", text, re.DOTALL)


def test_the_contents_of_one_chat_lead_to_its_prompts():
    said = [chat("First question", "Long. " * 900, "Second question", "Short.")]
    pdf, _ = pdf_of(said, contents=True)
    second = next(at for at, lines in enumerate(pdf.lines) if "Second question" in lines)
    assert [page for page in dict.fromkeys(pdf.links()) if isinstance(page, int)] == [1, second]
    page = page_of(said, contents=True)
    targets = [page.find(id=entry["href"][1:]).parent.div.text.strip() for entry in page.select("nav a")]
    assert targets == [entry.text for entry in page.select("nav a")] == ["First question", "Second question"]


@pytest.mark.parametrize(
    ("text", "kind", "words"),
    [
        ("> [!NOTE]\n> Mind it.", "note", ["Note", "Mind it."]),
        ("- a\n  > [!warning] Storms\n  >\n  > Wet.", "warning", ["Storms", "Wet."]),
        ("> [!TIP] All in **one** line.", "tip", ["Tip", "All in one line."]),
        ("> [!danger]-\n> Run.", "caution", ["Danger", "Run."]),
    ],
)
def test_callouts(text, kind, words):
    page = page_of([chat("?", text)])
    assert [paragraph.text for paragraph in page.select(f".callout-{kind} p")] == words


def test_a_callout_and_emoji_in_pdf():
    pdf, _ = pdf_of([chat("?", "> [!CAUTION]\n> Hot\n\n✅ ❌ ⭐")])
    assert (pdf.colour("Caution"), pdf.colour("Hot")) == (design.CALLOUTS["caution"], design.INK)
    assert len({pdf.font(mark) for mark in "✅❌⭐"} - {pdf.font("Hot")}) == 1
    assert pdf.font("❌") == pdf.font("✅")


def test_prompts_are_formatted_only_on_request():
    said = [chat("Is **this** $x^2$?", "Yes.")]
    assert not page_of(said).select(".user strong, .user math")
    assert len(page_of(said, format_prompts=True).select(".user strong, .user math")) == 2


def test_no_prompt_is_stranded_at_the_foot_of_a_page():
    said = [text for n in range(40) for text in (f"Ask {n}", f"Reply {n}" + "\n\nMore." * (n % 7))]
    (data,), _ = typeset("pdf", talk(*said))
    pages = Pdf(data).lines
    assert len(pages) > 5
    assert all(lines[-1].startswith(("Reply", "More")) for lines in pages)


@pytest.mark.parametrize(("size", "margins"), [(0, "normal"), (7, "narrow"), (14, "wide")])
def test_the_showcase_keeps_to_the_margins_of_any_look(size, margins):
    look = {"paper": "a5", "font": "serif", "text_size": size, "margins": margins}
    (data,), notices = typeset("pdf", showcase(), **look)
    page, (left, right) = design.page_of(context_for(**look).options), Pdf(data).span()
    assert [notice.code for notice in notices] == ["bad_formula"]
    assert page.margin - 2 <= left < right <= page.width - page.margin + 4


def test_the_persons_own_look():
    look = {"font": "serif", "text_size": 14, "header": "Draft", "footer": "Private", "user_name": "Ann"}
    pdf, plain = pdf_of([CHAT], **look)[0], pdf_of([CHAT])[0]
    assert pdf.font("Explain").startswith("Libertinus")
    assert (pdf.lines[0][0], pdf.footer(0)) == ("Draft", "Private 1 / 1")
    assert "Ann Jun 15" in pdf.text
    assert pdf.box("Explain")[3] - pdf.box("Explain")[1] > plain.box("Explain")[3] - plain.box("Explain")[1]


def test_a_long_header_stays_on_the_paper():
    pdf, _ = pdf_of([CHAT], paper="a5", margins="narrow", header="Topmost" + " words" * 40)
    assert pdf.box("Topmost")[3] < design.PAPER["a5"][1] - 14


def test_a_sheet_is_drawn_as_xml_too():
    context, transcript = context_for(contents=True), showcase()
    transcript.turns[0].parts.append(Text("a\nb"))
    drawn = render_sheet(lay_out(transcript, context), context, "c1")
    assert ElementTree.fromstring(f"<a>{drawn}</a>").find(".//br") is not None


@pytest.mark.parametrize("format_name", FORMATS)
def test_a_raw_arrays_system_message_is_only_written_back(format_name):
    roles = ("user", "system", "assistant")
    array = [{"id": f"msg-{n}", "role": role, "content": f"Zarathine {n}"} for n, role in enumerate(roles)]
    text = leaving(array, format_name)
    expected = ["0", "1", "2"] if format_name == "messages" else ["0", "2"]
    assert sorted(set(re.findall(r"zarathine (\d)", text))) == expected
    assert format_name != "md" or text.count("## assistant") == 1
