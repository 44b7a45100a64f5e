"""The review of redaction, and that what is left out stays out of all that the page hands over."""

import re

import pytest
from playwright.sync_api import expect

from tests.support.chatgpt import assistant, chat, fork, message
from tests.support.exports import activity
from tests.support.page import afresh, choose, copied, export, markdown, members, read, row, turn

THOUGHT = message(
    "assistant", content={"content_type": "thoughts", "thoughts": [{"content": "Or bo@example.org"}]}
)
CHATS = [
    chat("Ask Ines Varga: ines@example.org", "Ines is at ines@example.org.", title="Letter", id="a"),
    chat(
        "Write to al@example.org",
        THOUGHT,
        assistant("Copy cy@example.org in."),
        title="Memo",
        id="b",
        start=1e9,
    ),
]


@pytest.fixture(scope="module")
def shared_page(open_shared_page):
    return open_shared_page(permissions=["clipboard-read", "clipboard-write"], has_touch=True)


@pytest.fixture
def desk(shared_page, site):
    afresh(shared_page, site, {"chats.json": CHATS}).select_option("#format", "md")
    return shared_page


def reviewed(page, *lines):
    expect(page.locator("#redactions li")).to_have_text(list(lines))


def review(page):
    page.check("#redact")
    page.click("#toggle-review")


def select(page, words):
    script = """(paragraph, words) => {
        const text = paragraph.firstChild, at = text.data.indexOf(words);
        getSelection().setBaseAndExtent(text, at, text, at + words.length);
    }"""
    page.locator("#turns p:visible", has_text=words).first.evaluate(script, words)
    expect(page.locator("#redact-this")).to_be_in_viewport()


def test_the_review_covers_what_export_takes_and_a_value_can_be_spared(desk):
    review(desk)
    reviewed(
        desk,
        "ines@example.org → ‹EMAIL-1› 2×",
        "al@example.org → ‹EMAIL-2› 1×",
        "cy@example.org → ‹EMAIL-3› 1×",
    )
    desk.uncheck("#redactions [value='al@example.org']")
    expect(desk.locator("#review-count")).to_have_text("2 details will be replaced")
    expect(desk.locator("#redactions [value='al@example.org']")).to_be_focused()
    assert re.findall(r"\w+@example.org", markdown(desk)) == ["al@example.org"]
    row(desk, "Memo").get_by_role("checkbox").check()
    reviewed(desk, "al@example.org stays as it is 1×", "cy@example.org → ‹EMAIL-2› 1×")
    desk.check("#redactions [value='al@example.org']")
    assert "@" not in markdown(desk)
    desk.select_option("#format", "json")
    expect(desk.locator("#redactions")).to_contain_text("bo@example.org")


def test_preview_review_clipboard_and_file_share_their_numbers(desk):
    desk.check("#redact")
    for title in ("Letter", "Memo"):
        read(desk, title)
    expect(desk.locator(".redacted:visible")).to_have_text(["‹EMAIL-2›", "‹EMAIL-3›"])
    desk.click("#review-open")
    reviewed(desk, "al@example.org → ‹EMAIL-2› 1×", "cy@example.org → ‹EMAIL-3› 1×")
    clipboard = copied(desk, f"{turn(1)} [name=menu]", "Copy as Markdown")
    for text in (clipboard, markdown(desk), markdown(desk, "#export-open")):
        assert "Copy ‹EMAIL-3› in." in text
    desk.uncheck(f"{turn(0)} input")
    expect(desk.locator(".redacted:visible")).to_have_text(["‹EMAIL-1›"])
    reviewed(desk, "cy@example.org → ‹EMAIL-1› 1×")
    assert "Copy ‹EMAIL-1› in." in markdown(desk)


def test_the_words_of_a_name_are_offered_with_their_counts(desk):
    review(desk)
    desk.fill("#review-word", "Ines Varga")
    desk.keyboard.press("Enter")
    expect(desk.locator("#name-parts button")).to_have_text(["Redact Ines (1×)"])
    desk.click("#name-parts button")
    expect(desk.locator("#name-parts")).to_be_hidden()
    assert "Ines" not in markdown(desk)
    desk.fill("#review-word", "Vagra")
    desk.keyboard.press("Enter")
    expect(desk.locator("#unfound")).to_have_text("Listed, but not found on its own: Vagra")


def test_selected_text_is_redacted_by_touch_and_by_keyboard(desk):
    read(desk, "Letter")
    select(desk, "Varga")
    desk.tap("#redact-this")
    expect(desk.locator("#redact")).to_be_checked()
    expect(desk.locator(f"{turn(0)} .prose")).to_contain_text("Ask Ines ‹WORD-1›")
    select(desk, "Ines")
    desk.keyboard.press("Tab")
    desk.keyboard.press("Enter")
    expect(desk.locator("#redact-this")).to_be_hidden()
    assert not re.search("Ines|Varga", markdown(desk))


def test_thousands_of_values_are_shown_in_part_and_can_be_searched(shared_page, site):
    addresses = " ".join(f"user{n}@example.org" for n in range(3000))
    page = afresh(shared_page, site, {"chats.json": [chat("Who?", addresses), CHATS[0]]})
    review(page)
    expect(page.locator("#review-count")).to_have_text("3,001 details will be replaced")
    page.click("#review-more")
    expect(page.locator("#redactions li")).to_have_count(400)
    page.fill("#review-filter", "USER2999")
    page.uncheck("#redactions input")
    assert re.findall(r"\w+@example.org", markdown(page)) == ["user2999@example.org"]


def test_an_unticked_first_prompt_is_in_no_heading_file_name_or_clipboard(shared_page, site):
    later = activity("And the lakes?", "2026-08-03T09:20:00Z", link="a1")
    page = afresh(shared_page, site, {"MyActivity.json": [later, activity("My diagnosis", link="a1")]})
    expect(page.locator("#reader-title")).to_have_text("My diagnosis")
    page.uncheck(f"{turn(0)} input")
    expect(page.locator("#reader-title")).to_have_text("And the lakes?")
    name, data = export(page, "md")
    rich = copied(page, "#conversation-menu", "Copy as rich text", "text/html")
    for text in (name, data.decode(), copied(page, "#conversation-menu", "Copy as Markdown"), rich):
        assert ("diagnosis" in text, "And the lakes" in text) == (False, True)


def test_an_unticked_paragraph_is_in_no_file_or_clipboard(shared_page, site):
    answer = "Great question!\n\nAsk al@example.org.\n\n- Anything\n- else?"
    page = afresh(shared_page, site, {"chats.json": [chat("Who?", answer)]})
    choose(page, "#conversation-menu", "Leave out single paragraphs")
    page.get_by_role("checkbox", name="Great question").uncheck()
    page.check("#redact")
    expect(page.locator(".redacted")).to_be_visible()
    expect(page.get_by_role("checkbox", name="Great question")).not_to_be_checked()
    page.get_by_role("checkbox", name="Anything").uncheck()
    assert copied(page, f"{turn(1)} [name=menu]", "Copy as Markdown") == "Ask ‹EMAIL-1›."
    assert re.findall("Great|Ask|Anything", markdown(page)) == ["Ask"]


def test_every_version_of_an_unticked_message_stays_out(shared_page, site):
    page = afresh(shared_page, site, {"chats.json": [chat("Which?", fork(["Cotton."], ["Nylon."]))]})
    page.uncheck(f"{turn(1)} input")
    page.click("#toggle-options")
    page.check("[name=all_branches]")
    assert re.findall("Which|Cotton|Nylon", markdown(page)) == ["Which"]


def test_a_download_names_nothing_that_was_not_chosen(shared_page, site):
    files = {"chats.json": [*CHATS, chat("Hi", "Ho", title="Hush", id="c")], "torn.json": b'[{"mapping": {'}
    page = afresh(shared_page, site, files)
    page.check("#tick-all")
    read(page, "Hush")
    page.uncheck("#tick-turns")
    found = members(export(page, "md")[1])
    assert len(found) == 4
    assert not re.search("Hush|torn", str(found))
