"""From a dropped export to documents that independent readers open."""

import csv
import io
import json
from datetime import UTC, datetime

import docx
import pypdfium2
import pytest
from bs4 import BeautifulSoup
from odf import teletype
from odf.opendocument import load as load_odt
from PIL import Image
from playwright.sync_api import expect

from chatbinder.writers.registry import FORMATS
from tests.support import showcase
from tests.support.browser import start
from tests.support.chatgpt import chat, example_zip, upload
from tests.support.page import afresh, counted, documents, export, give, members, read, turn
from tests.support.visible import READERS

TEXT_OF = {
    "md": bytes.decode,
    "txt": bytes.decode,
    "docx": lambda data: "\n".join(
        paragraph.text for paragraph in docx.Document(io.BytesIO(data)).paragraphs
    ),
    "odt": lambda data: teletype.extractText(load_odt(io.BytesIO(data)).text),
    "pdf": lambda data: "\n".join(
        page.get_textpage().get_text_range() for page in pypdfium2.PdfDocument(data)
    ),
    "html": lambda data: BeautifulSoup(data, "html.parser").body.get_text(),
    "epub": READERS["epub"],
    "jsonl": READERS["jsonl"],
    "csv": lambda data: "\n".join(" ".join(row) for row in csv.reader(io.StringIO(data.decode("utf-8-sig")))),
    "json": lambda data: "\n".join(message["content"] for message in json.loads(data)["messages"]),
    "messages": lambda data: "\n".join(message["content"] for message in json.loads(data)),
}


def exported(page, format_name):
    return documents(*export(page, format_name), f".{FORMATS[format_name].extension}")


def test_typst_and_fonts_are_fetched_on_first_use_and_a_failure_to_is_explained(shared_page, site, server):
    def fetched():
        return " ".join(line for line in server.requests[before:] if "typst.whl" in line or "/fonts/" in line)

    before = len(server.requests)
    start(shared_page, site)
    page = afresh(shared_page, site, {"kites.json": [chat("Which knot?", "A lark's head, $x^2$.")]})
    for format_name in ("md", "docx", "html"):
        export(page, format_name)
    page.select_option("#format", "pdf")
    page.click("#toggle-options")
    expect(page.locator("#show-pages")).to_be_visible()
    assert not fetched()
    page.route("**/typst.whl", lambda route: route.abort(), times=1)
    page.click("#export")
    expect(page.get_by_role("alert")).to_contain_text("could not be downloaded")
    name, data = export(page, "pdf")
    assert name.endswith(".pdf")
    assert "Which knot?" in TEXT_OF["pdf"](data)
    assert "typst.whl" in fetched()
    assert "NotoSans" in fetched()
    assert "Arabic" not in fetched()


def test_json_lines_are_one_file_for_all(shared_page, site):
    page = afresh(shared_page, site, {"export.zip": example_zip()})
    (data,) = exported(page, "jsonl").values()
    assert len(data.splitlines()) == 3
    assert "Here is the harbour." in TEXT_OF["jsonl"](data)


@pytest.mark.parametrize("format_name", [name for name in TEXT_OF if name != "jsonl"])
def test_an_export_with_branches_and_pictures_downloads_in_each_format(shared_page, site, format_name):
    page = afresh(shared_page, site, {"export.zip": example_zip()})
    texts = [TEXT_OF[format_name](data) for data in exported(page, format_name).values()]
    assert len(texts) == 3
    text = "\n".join(texts)
    assert "Here is the harbour." in text
    assert "holds a kite line" in text
    assert "granny" not in text


def test_word_holds_the_pictures_and_markdown_has_them_beside_it(shared_page, site):
    page = afresh(shared_page, site, {"export.zip": example_zip()})
    page.fill("#search", "harbour")
    name, data = export(page, "docx")
    assert name.startswith("2025-06-16 Harbour sketch")
    assert len(docx.Document(io.BytesIO(data)).inline_shapes) == 2
    name, data = export(page, "md")
    assert name.endswith(".zip")
    assert sum(member.startswith("assets/") for member in members(data)) == 2


@pytest.mark.parametrize("format_name", FORMATS)
def test_the_showcase_converts_to_every_format(shared_page, site, format_name):
    page = afresh(shared_page, site, {"showcase.zip": showcase.showcase_export()})
    files = list(exported(page, format_name).values())
    if format_name == "png":
        pictures = [Image.open(io.BytesIO(data)).convert("L") for data in files]
        assert sum(picture.height for picture in pictures) > 3 * pictures[0].width
        assert all(picture.getextrema()[0] < 80 for picture in pictures)
    else:
        (data,) = files
        text = " ".join(TEXT_OF[format_name](data).split())
        for words in (
            "Show me the physics.",
            "Announce it in every language.",
            "Keep well away from the crowd.",
        ):
            assert words in text
    expect(page.locator("#notice-export")).to_contain_text("Exported to")
    expect(page.locator("#notice-export")).not_to_contain_text("No available font")


def test_the_lease_from_last_spring_goes_to_the_lawyer(shared_page, site):
    def dated(day):
        return datetime.fromisoformat(day).replace(tzinfo=UTC).timestamp()

    others = [
        chat(f"Question {n}", "An answer.", title=f"Chat {n}", id=f"c{n}", start=1.7e9 + 7000 * n)
        for n in range(9998)
    ]
    bicycle = chat("Lease a bicycle?", "Buy it.", title="Bicycle", id="bike", start=dated("2025-10-02"))
    said = [
        "Good morning",
        "Hello there",
        "A dull matter",
        "Your lease ends in June.",
        "Ring +44 7700 900123.",
        "Noted.",
    ]
    flat = chat(*said, title="The flat", id="flat", start=dated("2026-04-14"))
    page = afresh(shared_page, site, {"conversations.json": [*others, bicycle, flat]})
    counted(page, "10000 conversations")

    page.locator("#search").press_sequentially("lease")
    counted(page, "2 of 10000 conversations")
    page.click("[data-month='2026-04']")
    counted(page, "1 of 10000 conversations")
    read(page, "The flat")
    page.uncheck(f"{turn(0)} input")
    page.click(f"{turn(2)} input", modifiers=["Shift"])
    page.get_by_label("Redact", exact=True).check()
    name, data = export(page, "pdf")

    assert name.endswith(".pdf")
    text = TEXT_OF["pdf"](data)
    assert [words in text for words in said] == [False, False, False, True, False, True]
    assert "PHONE-1" in text
    assert "900123" not in text


def test_the_report_says_what_is_missing_by_conversation(shared_page, site):
    chats = [chat("Hi", "Hello"), chat(upload("See?", "file-x", "lost.png"), "No.", title="Lost", id="c2")]
    page = afresh(shared_page, site, {"chats.json": chats})
    assert {"chatbinder-report.txt", "chatbinder-index.html"} < set(members(export(page, "md")[1]))
    page.get_by_text("What was skipped, missing or guessed").click()
    expect(page.locator("#notice-export details > ul > li")).to_have_text(
        ["LostFile not in the export: lost.png"]
    )


def test_a_long_export_shows_progress_and_can_be_cancelled(shared_page, site):
    chats = [chat("Hi", "Hello", id=f"c{number}") for number in range(2000)]
    page = afresh(shared_page, site, {"chats.json": chats})
    page.select_option("#format", "pdf")
    page.click("#export")
    expect(page.locator("#progress")).to_contain_text("of 2,000 done", timeout=120_000)
    expect(page.locator("#export")).to_be_disabled()
    page.fill("#search", "nothing")
    counted(page, "0 of 2000 conversations")
    page.click("#cancel")
    expect(page.locator("#toast")).to_have_text("The export was cancelled.")
    expect(page.locator("#progress")).to_be_hidden()
    page.fill("#search", "")
    expect(page.locator("#export")).to_be_enabled()


def test_signed_addresses_are_announced_before_a_raw_download(shared_page, site):
    bill = {"id": "a", "name": "bill.pdf", "mediaType": "application/pdf", "size": 9, "key": "k/1"}
    messages = [{"id": "msg-1", "role": "user", "content": "My bill", "attachments": [bill]}]
    page = afresh(shared_page, site, {"plain.json": [{"id": "msg-1", "role": "user", "content": "Hi"}]})
    page.select_option("#format", "messages")
    expect(page.locator("#signed-notice")).to_be_hidden()
    give(page, {"chat-transcript.json": messages})
    expect(page.locator("#signed-notice")).to_contain_text("storage keys and signed addresses")
    expect(page.locator("#signed-notice")).to_be_visible()
    page.fill("#search", "bill")
    assert json.loads(export(page, "messages")[1]) == messages
    page.select_option("#format", "md")
    expect(page.locator("#signed-notice")).to_be_hidden()
    page.press("#search", "Enter")
    expect(page.locator(turn(0))).to_contain_text("My bill")
    page.click(f"{turn(0)} [name=menu]")
    expect(page.get_by_role("menuitem", name="JSON message list")).to_contain_text("signed addresses")
