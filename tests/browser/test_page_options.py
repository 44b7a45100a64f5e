"""Options, redaction, languages, and what is remembered."""

import json

import pytest
from playwright.sync_api import expect

from tests.support.browser import download, start
from tests.support.chatgpt import assistant, chat, export_zip, fork, message, png, tool, upload
from tests.support.page import afresh, counted, documents, export, give, markdown, members, read, turn

INSTRUCTIONS = message(
    "user", content={"content_type": "user_editable_context", "user_instructions": "Answer briefly."}
)
THOUGHT = message("assistant", content={"content_type": "thoughts", "thoughts": [{"content": "Hmm, sums."}]})
CALL = assistant(content={"content_type": "code", "text": "print(6 * 7)"}, recipient="python")
RESULT = tool("python", content={"content_type": "execution_output", "text": "42"})
SUMS = chat(
    INSTRUCTIONS,
    upload("What is it?", "file-s", "sum.png"),
    fork(["Forty-one."], [THOUGHT, CALL, RESULT, assistant("Forty-two.")]),
    title="Sums",
)
LETTER = chat("Write to Ines at ines@example.org.", "Dear Ines,", title="Letter to Ines", id="c2")
FILES = {"export.zip": export_zip([SUMS, LETTER], {"file-s.dat": png()})}


@pytest.fixture
def desk(shared_page, site):
    page = afresh(shared_page, site, FILES)
    page.click("#toggle-options")
    return page


@pytest.mark.parametrize(
    ("name", "value", "words", "wanted"),
    [
        ("reasoning", "on", "Hmm, sums.", True),
        ("tool_details", True, "print(6 * 7)", True),
        ("instructions", True, "Answer briefly.", True),
        ("times", False, "Jun 15, 2025", False),
        ("answers_only", True, "What is it?", False),
        ("files", False, "](assets/", False),
        ("front_matter", True, 'platform: "chatgpt"', True),
        ("all_branches", True, "Forty-one.", True),
        ("combine", True, "**Contents**", True),
        ("time_zone", "America/St_Johns", "Jun 15, 2025, 12:37 PM", True),
    ],
)
def test_each_option_changes_the_export(desk, name, value, words, wanted):
    assert (words in markdown(desk)) is not wanted
    field = desk.locator(f"#options [name={name}]")
    field.select_option(value) if isinstance(value, str) else field.set_checked(value)
    assert (words in markdown(desk)) is wanted


def test_reasoning_is_in_json_unless_turned_off(desk):
    read(desk, "Sums")
    desk.uncheck("[name=files]")
    assert b"Hmm, sums." in export(desk, "json", "#export-open")[1]
    expect(desk.locator("[name=combine]")).to_be_disabled()
    desk.select_option("[name=reasoning]", "off")
    assert b"Hmm, sums." not in export(desk, "json", "#export-open")[1]


def test_paper_size_reaches_the_document(desk):
    read(desk, "Sums")
    for paper in ("letter", "a4"):
        desk.select_option("[name=paper]", paper)
        assert f"size: {paper}".encode() in export(desk, "html", "#export-open")[1]


def test_the_name_pattern_is_used_and_a_wrong_one_is_explained(desk):
    desk.fill("[name=name_pattern]", "{platform} {title}")
    assert sorted(documents(*export(desk, "md"), ".md")) == ["ChatGPT Letter to Ines.md", "ChatGPT Sums.md"]
    desk.fill("[name=name_pattern]", "{colour}")
    desk.click("#export")
    expect(desk.get_by_role("alert")).to_contain_text("use only {date}")


def test_times_are_right_on_the_night_the_clocks_change(shared_page, site):
    # 00:30 and 01:30 UTC on 30 March 2025.
    chats = [chat("Hi", "Hello", id=str(start), start=start) for start in (1_743_294_600, 1_743_298_200)]
    page = afresh(shared_page, site, {"night.json": chats})
    page.click("#toggle-options")
    page.select_option("[name=time_zone]", "Europe/Berlin")
    page.fill("[name=name_pattern]", "{time}")
    names = documents(*export(page, "md"), ".md")
    assert sorted("".join(filter(str.isdigit, name))[:4] for name in names) == ["0130", "0330"]


def test_the_preview_shows_what_redaction_takes_and_the_export_lacks_it(desk):
    read(desk, "Letter to Ines")
    expect(desk.locator("#redaction")).to_be_hidden()
    desk.check("#redact")
    expect(desk.locator(f"{turn(0)} .redacted")).to_have_attribute("title", "ines@example.org")
    desk.click("#add-words")
    desk.keyboard.type("Ines")
    expect(desk.locator("#redaction-count")).to_have_text("2 details will be replaced")
    desk.click("#review-open")
    expect(desk.locator("#redactions")).to_contain_text("ines@example.org → ‹EMAIL-1›")
    for name, content in members(export(desk, "md")[1]).items():
        assert b"ines" not in (name.encode() + content).lower()


def test_options_outlast_a_reload_but_words_and_chats_do_not(desk, site):
    desk.check("[name=answers_only]")
    desk.select_option("#format", "odt")
    desk.fill("#redact-words", "Ines")
    desk.fill("#search", "letter")
    start(desk, site)
    stored = desk.evaluate(
        "JSON.stringify([{...localStorage}, {...sessionStorage}, document.cookie])"
    ).lower()
    assert not any(words in stored for words in ("ines", "sums", "letter to"))
    assert json.loads(desk.evaluate("localStorage['chatbinder.settings']"))["version"] == 1
    give(desk, FILES)
    desk.click("#toggle-options")
    expect(desk.locator("[name=answers_only]")).to_be_checked()
    expect(desk.locator("#redact")).to_be_checked()
    expect(desk.locator("#format")).to_have_value("odt")
    expect(desk.locator("#redact-words")).to_have_value("")
    desk.click("#no-words")
    desk.keyboard.type("Ines")
    expect(desk.locator("#no-words")).to_be_hidden()
    desk.click("#reset-options")
    expect(desk.locator("[name=answers_only]")).not_to_be_checked()
    expect(desk.locator("#redact")).to_be_checked()
    assert "Ines" not in markdown(desk)


def test_the_language_follows_the_browser_and_odd_settings_do_no_harm(open_page, site):
    page = open_page(locale="de-DE", timezone_id="Europe/Berlin")
    saved = {"version": 7, "format": "md", "times": "yes", "time_zone": "Mars/Olympus", "from_the_future": 1}
    page.add_init_script(f"localStorage['chatbinder.settings'] ??= {json.dumps(json.dumps(saved))}")
    start(page, site)
    give(page, {"letter.json": [LETTER]})
    counted(page, "1 Unterhaltung")
    assert " · 15.06.2025, 17:06\n" in download(page, "#export")[1].decode()
    labels = {"tr": "Kullanıcı", "fr": "Utilisateur", "es": "Usuario", "en": "User"}
    for language, speaker in labels.items():
        page.select_option("#language", language)
        expect(page.locator("html")).to_have_attribute("lang", language)
        expect(page.locator(f"{turn(0)} h3")).to_have_text(speaker)
    assert json.loads(page.evaluate("localStorage['chatbinder.settings']")) == saved | {"language": "en"}
