"""No state of the page has an axe-core violation or scrolls sideways: wide and narrow, light and dark."""

import pytest
from playwright.sync_api import expect

from tests.support import showcase
from tests.support.account import chatgpt_zip, claude_zip
from tests.support.chatgpt import chat, upload
from tests.support.page import (
    PHONE,
    afresh,
    audit,
    choose,
    counted,
    example,
    export,
    give,
    limit_blobs,
    read,
    row,
    turn,
)


def first_screen(page):
    page.click("#guide summary")
    page.click("#guide > :last-child > summary")


def bad_file(page):
    give(page, {"notes.txt": b"Buy thread."})
    expect(page.get_by_role("alert")).to_be_visible()


def filtered_list(page):
    example(page)
    page.click("[data-month='2026-04']")
    page.click("#toggle-filters")
    page.fill("#search", "lease")
    row(page, "Ending my lease").get_by_role("checkbox").check()
    expect(page.locator(".snippet mark").first).to_be_visible()


def near_matches(page):
    example(page).click("#toggle-filters")
    page.click("#toggle-tips")
    page.fill("#search", "parabloa")
    expect(page.locator(".near .snippet mark").first).to_be_visible()


def overview(page):
    example(page).click("#show-overview")


def no_match(page):
    example(page).fill("#search", "zeppelin")
    counted(page, "0 of 9 conversations")


def redacted_preview(page):
    example(page).fill("#search", "lease")
    read(page, "Ending my lease early")
    page.uncheck(f"{turn(0)} input")
    page.check("#redact")
    expect(page.locator("#redaction-count")).to_contain_text("will be replaced")


def review(page):
    example(page).check("#redact")
    page.click("#toggle-review")
    page.locator("#redactions input").first.uncheck()
    expect(page.get_by_text("stays as it is")).to_be_visible()


def showcase_preview(page):
    give(page, {"showcase.zip": showcase.showcase_export()})
    read(page, showcase.TITLE)
    page.click("#reader-notes summary")


def pasted(page):
    page.fill("#paste-box", "".join(f"User: Which knot, {n}?\n\nAssistant: A bowline.\n\n" for n in range(5)))
    page.click("#paste-form button")
    expect(page.locator("#prompts")).to_be_visible()


def correcting(page):
    pasted(page)
    page.click("#correct")
    expect(page.locator("#correcting")).to_be_visible()


def terms_of_keeping(page):
    example(page).check("#tick-all")
    page.focus("#keep")
    expect(page.locator("#keep-room")).to_contain_text("That takes about")


def paragraphs(page):
    read(example(page), "Finding overdue books with SQL")
    choose(page, "#conversation-menu", "Leave out single paragraphs")
    page.locator(".paragraph input").last.uncheck()


def message_menu(page):
    read(example(page), "Why a hanging chain is not a parabola")
    page.click("details.tool summary")
    page.click(f"{turn(0)} [name=menu]")


def options(page):
    example(page).select_option("#format", "json")
    page.click("#toggle-options")
    page.click("#more-options summary")


def gallery(page):
    give(page, {"claude.zip": claude_zip(), "chatgpt.zip": chatgpt_zip()})
    counted(page, "4 conversations")
    choose(page, "#library-menu", "Files")
    expect(page.locator("#gallery code")).to_be_visible()


def labelling(page):
    read(example(page), "Ending my lease early")
    choose(page, "#conversation-menu", "Rename, star or tag…")
    expect(page.locator("#labelling")).to_be_visible()


def report(page):
    give(page, {"chats.json": [chat(upload("See?", "file-x", "lost.png"), "No."), chat(id="c2")]})
    export(page, "md")
    page.get_by_text("What was skipped, missing or guessed").click()


def signed_addresses(page):
    attachment = {"name": "bill.pdf", "key": "k/1"}
    give(page, {"chat.json": [{"id": "msg-1", "role": "user", "content": "Hi", "attachments": [attachment]}]})
    page.select_option("#format", "messages")
    expect(page.locator("#signed-notice")).to_be_visible()


def batches(page):
    example(page).select_option("#format", "md")
    limit_blobs(page, 100)
    page.click("#export")
    expect(page.locator("#next-batch")).to_be_visible()
    limit_blobs(page, 1e12)


def exporting(page):
    example(page).route("**/typst.whl", lambda route: None)
    page.select_option("#format", "pdf")
    page.click("#export")
    expect(page.locator("#progress")).to_be_visible()


STATES = [
    first_screen,
    bad_file,
    filtered_list,
    near_matches,
    overview,
    no_match,
    redacted_preview,
    review,
    showcase_preview,
    pasted,
    correcting,
    terms_of_keeping,
    paragraphs,
    message_menu,
    options,
    gallery,
    labelling,
    report,
    signed_addresses,
    batches,
    exporting,
]


@pytest.mark.parametrize("reach", STATES, ids=lambda state: state.__name__)
def test_a_state_has_no_violation(shared_page, site, reach):
    page = afresh(shared_page, site)
    reach(page)
    assert audit(page) == []
    if page.is_visible("#cancel"):
        page.click("#cancel")


def test_the_way_to_one_word_file_has_few_controls(shared_page, site):
    def controls():
        """Besides those that each row, month and message has."""
        kinds = ":is(a[href], button, input, select, summary, textarea)"
        repeated = "#list *, #overview-charts *, #turns *"
        return page.locator(f"{kinds}:not([tabindex='-1'], {repeated}):visible").count()

    page = afresh(shared_page, site)
    page.locator("#guide details").evaluate_all("folds => folds.forEach((fold) => (fold.open = false))")
    assert controls() <= 14
    example(page)
    assert controls() <= 12
    read(page, "Ending my lease early")
    assert controls() <= 16


def test_beside_a_library_the_language_is_chosen_from_the_menu(shared_page, site):
    page = example(afresh(shared_page, site))
    choose(page, "#library-menu", "Language")
    expect(page.get_by_role("combobox", name="Language")).to_be_focused()
    assert page.locator("#language").bounding_box()["width"] > 50


def test_a_phone_shows_one_pane_at_a_time_and_the_focus_follows(shared_page, site):
    page = example(afresh(shared_page, site))
    page.set_viewport_size(PHONE)
    read(page, "Finding overdue books with SQL")
    expect(page.locator("#reader-title")).to_be_focused()
    expect(page.locator("#search")).to_be_hidden()
    page.click("#toggle-options")
    expect(page.locator("#reader")).to_be_hidden()
    page.keyboard.press("Escape")
    expect(page.locator("#toggle-options")).to_be_focused()
    page.click("#close-reader")
    expect(row(page, "Finding overdue").get_by_role("button")).to_be_focused()
    read(page, "Sewing a notebook by hand")
    page.locator("[role=doc-noteref]").click()
    expect(page.locator("[role=doc-backlink]")).to_be_focused()
    page.evaluate("history.back()")
    page.click("#show-overview")
    page.click("[data-month='2026-07']")
    expect(page.locator(".row:visible")).to_have_count(2)
    page.click("#show-overview")
    page.click("#close-overview")
    expect(page.locator("#show-overview")).to_be_focused()


def test_good_news_makes_room_on_a_phone_and_trouble_stays(shared_page, site):
    page = afresh(shared_page, site, {"chats.json": [chat("Hi", id="a", title="A"), chat("Ho", id="b")]})
    page.set_viewport_size(PHONE)
    bad_file(page)
    export(page, "md")
    expect(page.locator("#notice-export")).to_be_visible()
    read(page, "A")
    expect(page.locator("#notice-export")).to_have_count(0)
    expect(page.get_by_role("alert")).to_be_visible()
