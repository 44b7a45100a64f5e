"""Search, filters, the overview, the list and its ticks."""

import re
from datetime import UTC, datetime

import pytest
from playwright.sync_api import expect

from tests.support import claude
from tests.support.chatgpt import assistant, chat, export_zip, message, png, upload
from tests.support.page import afresh, counted, documents, export, listed, markdown, row


def on(day):
    return datetime.fromisoformat(day).replace(tzinfo=UTC).timestamp()


CHATS = [
    chat(
        "Un café crème ?",
        "Très bien, the red kite.",
        title="Breakfast",
        id="a",
        start=on("2025-05-31T23:30"),
        is_starred=True,
    ),
    chat(
        "京都の雨",
        assistant("A kite, red.", model_slug="o3"),
        title="Kyoto",
        id="b",
        start=on("2025-04-01"),
        gizmo_id="g-p-trips",
    ),
    chat(
        upload("Look.", "file-s", "s.png"), "A harbour. " * 40, title="Sketch", id="c", start=on("2025-03-01")
    ),
    chat("List them", "```sh\nls\n```", title="Archive", id="d", start=on("2024-02-01")),
]
FILES = {
    "chatgpt.zip": export_zip(CHATS, {"file-s.dat": png()}),
    "claude.json": [claude.chat("Which thread?", "Linen.", name="Thread", created_at="2026-01-05T10:00:00Z")],
}
EVERY_TITLE = ["Thread", "Breakfast", "Kyoto", "Sketch", "Archive"]
MANY = [chat("Hi", "Hello", title=f"Chat {n:04}", id=f"c{n}", start=1_750_000_000 - n) for n in range(1000)]


@pytest.fixture
def desk(shared_page, site):
    return afresh(shared_page, site, FILES)


@pytest.fixture
def crowded(shared_page, site):
    return afresh(shared_page, site, {"many.json": MANY})


def test_search_ignores_case_and_accents_and_knows_phrases(desk):
    cases = {
        "CAFE creme": ["Breakfast"],
        "京都": ["Kyoto"],
        "kite red": ["Kyoto", "Breakfast"],
        "kite -title:kyoto": ["Breakfast"],
        '"red kite"': ["Breakfast"],
    }
    for text, titles in cases.items():
        desk.fill("#search", text)
        listed(desk, *titles)
        counted(desk, f"{len(titles)} of 5 conversations")


def test_typing_shows_snippets_with_the_hit_marked(desk):
    desk.locator("#search").press_sequentially("tres")
    listed(desk, "Breakfast")
    expect(desk.locator(".row .snippet mark")).to_have_text("Très")
    desk.press("#search", "Enter")
    expect(desk.locator("#reader-title")).to_have_text("Breakfast")


def test_no_match_says_so_and_greys_out_export(desk):
    desk.fill("#search", "zeppelin")
    counted(desk, "0 of 5 conversations")
    expect(desk.get_by_text("No conversation matches")).to_be_visible()
    expect(desk.locator("#export")).to_be_disabled()
    desk.click("#clear-filters")
    listed(desk, *EVERY_TITLE)
    counted(desk, "5 conversations")


@pytest.mark.parametrize(
    ("label", "action", "values", "titles"),
    [
        ("Platform", "select_option", ["claude"], ["Thread"]),
        ("Model", "select_option", ["o3"], ["Kyoto"]),
        ("Project or GPT", "select_option", ["g-p-trips"], ["Kyoto"]),
        ("From", "fill", ["2025-04-01"], ["Thread", "Breakfast", "Kyoto"]),
        ("To", "fill", ["2025-03-01"], ["Sketch", "Archive"]),
        ("Starred", "check", [], ["Breakfast"]),
        ("Has pictures", "check", [], ["Sketch"]),
        ("Has code", "check", [], ["Archive"]),
    ],
)
def test_each_filter_narrows_the_list(desk, label, action, values, titles):
    desk.click("#toggle-filters")
    field = desk.locator("#filters label", has=desk.get_by_text(label, exact=True)).locator("input, select")
    getattr(field, action)(*values)
    listed(desk, *titles)
    expect(desk.locator("#filter-count")).to_have_text("1")


def test_the_list_sorts_by_date_title_and_length(desk):
    listed(desk, *EVERY_TITLE)
    desk.select_option("#sort", "oldest")
    listed(desk, *reversed(EVERY_TITLE))
    desk.select_option("#sort", "title")
    listed(desk, *sorted(EVERY_TITLE))
    desk.select_option("#sort", "length")
    expect(desk.locator(".row .title").first).to_have_text("Sketch")


def test_the_chart_sets_the_date_filter(desk):
    desk.click("[data-month='2025-04']")
    listed(desk, "Kyoto")
    expect(desk.locator("[name=until]")).to_have_value("2025-04-30")
    desk.click("[data-month='2025-03']", modifiers=["Shift"])
    listed(desk, "Kyoto", "Sketch")
    year = desk.get_by_role("button", name="2024", exact=True)
    year.click()
    listed(desk, "Archive")
    year.click()
    listed(desk, *EVERY_TITLE)


def test_the_chart_counts_what_the_search_finds(desk):
    desk.fill("#search", "kite")
    expect(desk.locator("[data-month]")).to_have_count(2)
    expect(desk.locator("#platform-totals button")).to_have_text(["ChatGPT2"])
    expect(desk.locator("[name=platform] option")).to_have_text(["Any", "ChatGPT (4)", "Claude (1)"])


def test_months_follow_the_chosen_time_zone(desk):
    desk.click("#toggle-options")
    desk.select_option("[name=time_zone]", "Asia/Tokyo")
    desk.click("[data-month='2025-06']")
    listed(desk, "Breakfast")
    expect(desk.locator(".row .facts")).to_contain_text("Jun 1, 2025")


def test_totals_count_and_filter(desk):
    expect(desk.locator("#platform-totals button")).to_have_text(["ChatGPT4", "Claude1"])
    row(desk, "Sketch").get_by_role("button").click()
    desk.click("#show-overview")
    desk.locator("#model-totals").get_by_text("o3", exact=True).click()
    listed(desk, "Kyoto")


def test_export_takes_the_ticked_conversations_or_else_the_listed(desk):
    def exported():
        return sorted(name.split()[1] for name in documents(*export(desk, "txt"), ".txt"))

    row(desk, "Thread").get_by_role("checkbox").check()
    desk.fill("#search", "kite")
    row(desk, "Kyoto").get_by_role("checkbox").check()
    expect(desk.locator("#export")).to_have_text("Export 2 selected")
    assert exported() == ["Kyoto", "Thread"]
    desk.click("#untick")
    assert exported() == ["Breakfast", "Kyoto"]


def test_a_long_list_keeps_few_rows_and_the_keyboard_reaches_all(crowded):
    assert crowded.locator(".row").count() < 50
    crowded.press("#search", "ArrowDown")
    expect(row(crowded, "Chat 0000").get_by_role("button")).to_be_focused()
    for key, title in [("End", "Chat 0999"), ("ArrowUp", "Chat 0998"), ("Home", "Chat 0000")]:
        crowded.keyboard.press(key)
        expect(row(crowded, title).get_by_role("button")).to_be_focused()
        expect(row(crowded, title)).to_be_in_viewport()
    assert crowded.locator(".row").count() < 50
    crowded.keyboard.press("Shift+Tab")
    crowded.keyboard.press("Space")
    expect(crowded.locator("#export")).to_have_text("Export 1 selected")


def test_select_all_and_ranges_reach_rows_that_are_not_drawn(crowded):
    row(crowded, "Chat 0001").get_by_role("checkbox").check()
    crowded.locator("#list-view").evaluate("view => view.scrollTop = view.scrollHeight / 2")
    row(crowded, "Chat 0502").get_by_role("checkbox").click(modifiers=["Shift"])
    expect(crowded.locator("#export")).to_have_text("Export 502 selected")
    expect(crowded.locator("#tick-all")).to_have_js_property("indeterminate", True)
    crowded.fill("#search", "title:09")
    counted(crowded, "100 of 1000 conversations")
    crowded.click("#tick-all")
    expect(crowded.locator("#export")).to_have_text("Export 602 selected")
    crowded.click("#tick-all")
    expect(crowded.locator("#export")).to_have_text("Export 502 selected")


THOUGHT = message("assistant", content={"content_type": "thoughts", "thoughts": [{"content": "A quokka?"}]})
SPELLED = [
    chat("How?", "By Crank–Nicolson, a well-known way.", title="Heat", id="h", start=4e8),
    chat(
        "Who?",
        r"Ask AT&amp;T for a *small*  [narwhal](https://example.org) or wombat\_id.",
        title="Zoo",
        id="z",
    ),
    chat("Die Kaltmiete?", THOUGHT, assistant("Optimize it in Python."), title="Rent", id="r", start=3e8),
    chat("Die Miete ist hoch", "Ja.", title="New chat", id="n", start=2e8),
]


@pytest.fixture
def spelled(shared_page, site):
    return afresh(shared_page, site, {"chats.json": SPELLED})


def test_punctuation_and_markup_hide_nothing(spelled):
    cases = {"Crank-Nicolson": "Heat", "narwhal?": "Zoo", '"well known"': "Heat", "wombat_id": "Zoo"}
    for text, title in (cases | {"nicolson": "Heat", '"a small narwhal"': "Zoo", "AT&T": "Zoo"}).items():
        spelled.fill("#search", text)
        expect(spelled.locator(".row:not(.near) .title")).to_have_text([title])
        expect(spelled.locator(".row .snippet mark").first).to_be_in_viewport(ratio=1)


def test_near_matches_say_what_was_assumed(spelled):
    cases = {"pyhton": "“python” for “pyhton”", "optimise": "optimise", "quokka": "in reasoning"}
    for text, assumed in cases.items():
        spelled.fill("#search", text)
        expect(spelled.locator(".row.near .facts")).to_contain_text(assumed)
        counted(spelled, "0 of 4 conversations")
        expect(spelled.locator("#list-empty")).to_be_hidden()
    spelled.press("#search", "Enter")
    expect(spelled.locator("mark.current")).to_be_in_viewport()


def test_near_matches_are_counted_and_exported_only_if_ticked(spelled):
    spelled.fill("#search", "miete")
    listed(spelled, "Die Miete ist hoch", "Rent")
    expect(spelled.get_by_role("heading", name="Near matches")).to_be_visible()
    counted(spelled, "1 of 4 conversations")
    assert "New chat" in export(spelled, "md")[0]
    spelled.check("#tick-all")
    expect(spelled.locator("#export")).to_have_text("Export 1 selected")
    row(spelled, "Rent").get_by_role("checkbox").check()
    counted(spelled, "2 of 4 conversations")
    assert "Kaltmiete" in markdown(spelled)


def test_best_match_is_the_order_of_each_new_search(desk):
    desk.fill("#search", "kite red")
    expect(desk.locator("#sort")).to_have_value("best")
    desk.select_option("#sort", "newest")
    listed(desk, "Breakfast", "Kyoto")
    desk.fill("#search", "")
    expect(desk.locator("#sort")).to_have_value("newest")
    desk.fill("#search", "kite red")
    listed(desk, "Kyoto", "Breakfast")


def test_ticked_conversations_are_exported_in_the_chosen_order(desk):
    for title in ("Kyoto", "Thread", "Archive"):
        row(desk, title).get_by_role("checkbox").check()
    desk.fill("#search", "linen")
    desk.select_option("#sort", "title")
    desk.click("#toggle-options")
    desk.select_option("#format", "md")
    desk.check("[name=combine]")
    assert re.findall(r"(?m)^#+ (Archive|Kyoto|Thread)$", markdown(desk)) == ["Archive", "Kyoto", "Thread"]


def test_a_bar_says_what_a_click_lists(desk):
    desk.locator("#platform-totals").get_by_text("Claude").click()
    expect(desk.locator("[data-month]")).to_have_count(1)
    expect(desk.locator("#platform-totals button:focus")).to_have_text("Claude1")
    desk.click("[data-month]")
    listed(desk, "Thread")


def test_a_conversation_is_found_by_when_it_went_on(shared_page, site):
    january = chat("Hi", "Ho", title="Long", start=on("2025-01-10")) | {"update_time": on("2025-06-10")}
    page = afresh(shared_page, site, {"chats.json": [january, CHATS[3]]})
    page.click("#toggle-filters")
    page.fill("[name=since]", "2025-06-01")
    counted(page, "0 of 2 conversations")
    page.check("[name=active]")
    listed(page, "Long")
