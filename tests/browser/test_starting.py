"""A start that goes wrong is told, and can be tried again."""

import pytest
from playwright.sync_api import expect

from tests.support.browser import edition_of, start
from tests.support.chatgpt import chat
from tests.support.page import counted, give

CHATS = {"chats.json": [chat("Which knot?", "A lark's head.")]}


def damage(page, dist, name, how):
    whole = (dist / edition_of(dist)["assets"][name]["url"]).read_bytes
    answers = {
        "broken off": lambda route: route.abort(),
        "refused": lambda route: route.fulfill(status=503),
        "halved": lambda route: route.fulfill(response=route.fetch(), body=whole()[: len(whole()) // 2]),
        "replaced": lambda route: route.fulfill(content_type="text/html", body="<h1>Sign in</h1>"),
        "silent": lambda _: None,
    }
    page.context.route(f"**/{name}", answers[how])


def told(page, words):
    """Sooner than the offer that a slow start gets."""
    expect(page.get_by_role("alert")).to_contain_text(words, timeout=25_000)


def try_again(page):
    page.context.unroute_all(behavior="ignoreErrors")
    page.get_by_role("button", name="Try again").click()


@pytest.mark.parametrize(
    ("name", "how"),
    [
        ("pyodide/python_stdlib.zip", "halved"),
        ("pyodide/pyodide.asm.wasm", "refused"),
        ("main.py", "refused"),
        ("pyscript/core.js", "replaced"),
    ],
)
def test_a_file_of_python_that_does_not_arrive_is_told(page, site, dist, guards, name, how):
    damage(page, dist, name, how)
    page.goto(site)
    told(page, "could not start")
    guards[-1].faults.clear()


def test_a_file_that_was_given_meanwhile_is_read_after_the_next_good_try(page, site, dist, guards):
    damage(page, dist, "pyodide/python_stdlib.zip", "broken off")
    page.goto(site)
    give(page, CHATS)
    told(page, "could not start")
    expect(page.locator("#progress")).to_be_hidden()
    page.click("#start-again")
    told(page, "python_stdlib.zip")
    page.select_option("#language", "de")
    expect(page.locator("#notice-engine button.round")).not_to_have_attribute("aria-label", "Dismiss")
    page.select_option("#language", "en")
    guards[-1].faults.clear()
    try_again(page)
    counted(page, "1 conversations")
    expect(page.get_by_role("alert")).to_have_count(0)


def test_a_start_that_hangs_offers_another_try(page, site, dist):
    page.clock.install()
    damage(page, dist, "pyodide/interpreter.js", "silent")
    page.goto(site)
    give(page, CHATS)
    expect(page.locator("#progress")).to_be_visible()
    page.clock.fast_forward(31_000)
    told(page, "longer than usual")
    try_again(page)
    counted(page, "1 conversations")
    expect(page.get_by_role("alert")).to_have_count(0)


@pytest.mark.parametrize(
    ("name", "how"),
    [("ui/state.js", "halved"), ("locales/en.json", "replaced"), ("ui/styles/find.css", "broken off")],
)
def test_a_part_of_the_page_that_does_not_arrive_is_told(page, site, dist, guards, name, how):
    damage(page, dist, name, how)
    page.goto(site)
    told(page, "a part of it is missing")
    guards[-1].faults.clear()
    with page.expect_navigation():
        try_again(page)
    expect(page.locator("#guide details").first).to_be_attached()
    expect(page.get_by_role("alert")).to_have_count(0)


def test_a_one_file_edition_that_was_cut_off_says_so(page, dist, tmp_path):
    whole = (dist / "chatbinder-offline-small.html").read_bytes()
    (path := tmp_path / "cut.html").write_bytes(whole[: len(whole) // 2])
    page.goto(path.as_uri())
    told(page, "again")
    expect(page.get_by_role("alert")).not_to_contain_text("connection")


def test_notices_follow_the_language_and_one_that_cannot_be_loaded_is_told(page, site, dist):
    start(page, site)
    give(page, CHATS)
    counted(page, "1 conversations")
    page.select_option("#format", "md")
    page.click("#export")
    english = page.locator("#notice-export p").inner_text()
    damage(page, dist, "locales/fr.json", "refused")
    page.select_option("#language", "fr")
    told(page, "could not be loaded")
    expect(page.locator("#language")).to_have_value("en")
    page.select_option("#language", "de")
    expect(page.locator("#notice-export p")).not_to_have_text(english)
    expect(page.locator("#notice-export p")).to_contain_text("Kite knots")
    page.select_option("#language", "en")
    expect(page.locator("#notice-export p")).to_have_text(english)
