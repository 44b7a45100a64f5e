"""When Python dies, cannot start, or the browser runs out of room."""

import pytest
from playwright.sync_api import expect

from tests.support.browser import MORTAL, PATIENCE_MS, download
from tests.support.chatgpt import chat
from tests.support.page import (
    afresh,
    counted,
    documents,
    give,
    limit_blobs,
    listed,
    markdown,
    read,
    row,
    turn,
)

CHATS = [
    chat(f"Question {n}", f"Answer {n}", title=f"Chat {n}", id=f"c{n}", start=1.7e9 - n) for n in range(8)
]


@pytest.fixture(scope="module")
def shared_page(open_shared_page):
    page = open_shared_page()
    page.add_init_script(MORTAL)
    return page


def test_a_file_that_kills_python_is_named_and_left_out(shared_page, site):
    page = afresh(shared_page, site, {"first.json": CHATS[:2]})
    page.evaluate("""diesAfter = '"type":"file","index":1'""")
    give(page, {"second.json": CHATS[2:3], "huge.json": CHATS[3:]})
    expect(page.get_by_role("alert")).to_contain_text("restarted without: huge.json.")
    counted(page, "3 conversations")
    listed(page, "Chat 0", "Chat 1", "Chat 2")


def test_a_death_in_an_export_keeps_the_files_and_choices_and_offers_batches(shared_page, site):
    page = afresh(shared_page, site, {"chats.json": CHATS})
    for title in ("Chat 1", "Chat 2"):
        row(page, title).get_by_role("checkbox").check()
    read(page, "Chat 1")
    page.uncheck(f"{turn(0)} input")
    page.evaluate("""diesAfter = '"type":"progress"'""")
    page.click("#export")
    expect(page.locator("#notice-recovery")).to_contain_text("restarted with the same files")
    expect(page.locator("#next-batch")).to_have_text("Download batch 1 of 2")
    counted(page, "8 conversations")
    text = markdown(page)
    assert [words in text for words in ("Question 1", "Answer 1", "Answer 2", "Answer 3")] == [0, 1, 1, 0]


def test_an_export_that_the_browser_cannot_hold_comes_in_batches(shared_page, site):
    page = afresh(shared_page, site, {"chats.json": CHATS})
    page.select_option("#format", "docx")
    _, whole = download(page, "#export")
    limit_blobs(page, len(whole) * 0.75)
    page.click("#export")
    expect(page.get_by_role("alert")).to_contain_text("in batches")
    names, titles = [], []
    while len(titles) < len(CHATS):
        name, data = download(page, "#next-batch")
        names.append(name)
        titles += [member.split()[2] for member in documents(name, data, ".docx")]
    assert titles == list("01234567")
    assert len(set(names)) == len(names) > 1
    expect(page.locator("#next-batch")).to_have_count(0)

    limit_blobs(page, 100)
    page.fill("#search", '"chat 3"')
    page.click("#export")
    expect(page.get_by_role("alert")).to_contain_text("too large for the browser")
    limit_blobs(page, 1e12)


def test_a_browser_without_webassembly_is_told_so(page, site):
    page.add_init_script("delete window.WebAssembly")
    page.goto(site)
    expect(page.get_by_role("alert")).to_contain_text(
        "This browser lacks what Chatbinder needs (WebAssembly)"
    )
    give(page, {"chats.json": CHATS})
    expect(page.locator("#drop-zone")).to_be_visible()
    expect(page.get_by_role("alert")).to_have_count(1)


def test_a_failed_start_is_explained_and_the_next_drop_tries_again(page, site):
    page.context.route("**/engine.zip", lambda route: route.fulfill(status=503))
    page.goto(site)
    expect(page.get_by_role("alert")).to_contain_text("could not start", timeout=PATIENCE_MS)
    page.context.unroute("**/engine.zip")
    give(page, {"chats.json": CHATS})
    counted(page, "8 conversations")
    expect(page.get_by_role("alert")).to_have_count(0)
