"""Presets, Word templates and the first pages."""

import io
import json

import docx
import pypdfium2
import pytest
from playwright.sync_api import expect

from tests.support.browser import PATIENCE_MS, download, start
from tests.support.chatgpt import chat
from tests.support.page import (
    DESKTOP,
    afresh,
    audit,
    copied,
    download_from_menu,
    export,
    give,
    markdown,
    members,
    read,
    turn,
)

TIDES = chat(
    "Why two tides? I am ann@example.org.", "### Bulges\n\nThe moon pulls.", title="Sea talk", id="c1"
)
KITES = chat("Write to bo@example.org.", "A lark's head.", title="Kites", id="c2")
FILES = {"chats.json": [TIDES, KITES]}


@pytest.fixture
def desk(shared_page, site):
    page = afresh(shared_page, site, FILES)
    page.select_option("#format", "docx")
    read(page, "Sea talk")
    return page


def field(page, name):
    return page.locator(f"#options [name={name}]")


def paragraphs(data):
    return [(one.style.name, one.text) for one in docx.Document(io.BytesIO(data)).paragraphs if one.text]


def test_clean_is_chosen_with_the_options_shut_and_then_shows_in_the_bar(desk):
    purpose = desk.get_by_role("combobox", name="Purpose")
    expect(purpose).to_have_count(0)
    desk.select_option("#preset", "clean")
    expect(purpose).to_have_value("clean")
    name, data = download(desk, "#export-open")
    assert (name, [text for _, text in paragraphs(data)]) == ("Bulges.docx", ["Bulges", "The moon pulls."])
    desk.click("#toggle-options")
    field(desk, "title").fill("Tides")
    expect(field(desk, "paper")).to_be_hidden()
    name, data = download_from_menu(desk, f"{turn(1)} [name=menu]", "Word (.docx)")
    assert (name, paragraphs(data)[0]) == ("Tides.docx", ("Title", "Tides"))


def test_a_change_wins_outlasts_a_reload_and_ends_with_its_preset(desk, site):
    desk.click("#toggle-options")
    field(desk, "name_pattern").fill("mine {title}")
    desk.select_option("#preset", "context")
    desk.click("#more-options summary")
    field(desk, "times").check()
    field(desk, "answers_only").check()
    expect(desk.locator("#more-options .badge")).to_have_text("2 changed")
    start(desk, site)
    give(desk, FILES)
    desk.click("#toggle-options")
    expect(desk.locator("#format")).to_have_value("md")
    expect(field(desk, "times")).to_be_checked()
    expect(field(desk, "files")).not_to_be_checked()
    desk.select_option("#preset", "transcript")
    expect(desk.locator("#format")).to_have_value("docx")
    for name in ("files", "answers_only"):
        expect(field(desk, name)).to_be_checked()
    expect(field(desk, "name_pattern")).to_have_value("mine {title}")


@pytest.mark.parametrize(
    ("before", "preset", "after"),
    [("odt", "clean", "odt"), ("csv", "clean", "docx"), ("json", "record", "pdf"), ("pdf", "notes", "md")],
)
def test_the_format_moves_only_if_it_cannot_serve(desk, before, preset, after):
    desk.select_option("#format", before)
    desk.select_option("#preset", preset)
    expect(desk.locator("#format")).to_have_value(after)


def test_what_would_be_ignored_is_disabled(desk):
    def disabled():
        return set(desk.eval_on_selector_all("#options :disabled", "all => all.map(({ name }) => name)"))

    desk.click("#toggle-options")
    desk.select_option("#format", "md")
    usual = disabled()
    assert {"template", "margins"} <= usual
    field(desk, "combine").check()
    assert disabled() - usual == {"name_pattern", "front_matter", "contents"}
    desk.select_option("#preset", "notes")
    assert disabled() - usual == {"combine", "front_matter", "contents", "author"}
    desk.select_option("#format", "odt")
    expect(desk.locator("#preset-misfit")).to_contain_text("Markdown can")


def test_a_template_is_checked_when_picked_and_can_be_removed(desk):
    def pick(data):
        field(desk, "template").set_input_files({"name": "t.docx", "mimeType": "", "buffer": data})

    def header():
        return (
            docx.Document(io.BytesIO(download(desk, "#export-open")[1])).sections[0].header.paragraphs[0].text
        )

    letterhead, saved = docx.Document(), io.BytesIO()
    letterhead.sections[0].header.paragraphs[0].text = "Harbour Office"
    letterhead.save(saved)
    desk.select_option("#preset", "clean")
    desk.click("#toggle-options")
    pick(b"Buy thread.")
    expect(desk.locator("#template-refusal")).to_contain_text("Word")
    expect(field(desk, "template")).to_have_value("")
    pick(saved.getvalue())
    expect(desk.locator("#remove-template")).to_be_visible()
    expect(desk.locator("#template-refusal")).to_be_hidden()
    assert header() == "Harbour Office"
    assert "template" not in json.loads(desk.evaluate("localStorage['chatbinder.settings']"))
    desk.click("#remove-template")
    assert header() == ""


def test_copying_follows_the_preset(desk):
    desk.context.grant_permissions(["clipboard-read", "clipboard-write"])
    desk.select_option("#preset", "clean")
    assert copied(desk, f"{turn(1)} [name=menu]", "Copy as Markdown").strip() == "# Bulges\n\nThe moon pulls."
    rich = copied(desk, "#conversation-menu", "Copy as rich text", "text/html")
    assert (rich.count("<h"), "Sea talk" in rich) == (1, False)
    desk.select_option("#preset", "record")
    assert "left out" in copied(desk, f"{turn(1)} [name=menu]", "Copy as Markdown")
    desk.select_option("#preset", "notes")
    assert copied(desk, "#conversation-menu", "Copy as Markdown").startswith('---\nid: "c1"')


def test_the_first_pages_are_shown_on_request_and_follow_the_options(desk):
    def settled():
        expect(desk.locator("#first-pages")).to_have_attribute("aria-busy", "false", timeout=PATIENCE_MS)
        script = "all => Promise.all(all.map((one) => one.decode().then(() => one.naturalWidth)))"
        return desk.eval_on_selector_all("#sheets img", script)

    desk.select_option("#preset", "record")
    desk.click("#toggle-options")
    expect(desk.locator("#first-pages")).to_be_hidden()
    desk.click("#show-pages")
    widths = settled()
    expect(desk.locator("#pages-note")).to_contain_text("Approximate")
    files = members(export(desk, "pdf", "#export-open")[1])
    (pdf,) = (data for name, data in files.items() if name.endswith(".pdf"))
    assert len(widths) == len(pypdfium2.PdfDocument(pdf))
    desk.click("#more-options summary")
    field(desk, "paper").select_option("a5")
    assert settled()[0] < widths[0]
    assert audit(desk) == []
    desk.set_viewport_size(DESKTOP)
    desk.click("#close-options")
    expect(desk.locator("#reader")).to_be_visible()
    assert settled() == []


def test_a_download_has_the_numbers_that_the_preview_showed(desk):
    desk.check("#redact")
    expect(desk.locator(f"{turn(0)} .redacted")).to_have_text("‹EMAIL-1›")
    read(desk, "Kites")
    expect(desk.locator(f"{turn(0)} .redacted")).to_have_text("‹EMAIL-2›")
    assert "‹EMAIL-2›" in markdown(desk, "#export-open")
