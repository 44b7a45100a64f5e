"""Reading a conversation, choosing its messages, and its menus."""

import json
import re

import pytest
from playwright.sync_api import expect

from chatbinder import Archive
from tests.support.chatgpt import chat, fork
from tests.support.page import (
    PHONE,
    afresh,
    choose,
    copied,
    download_from_menu,
    example,
    markdown,
    read,
    turn,
)

ANSWER = (
    "Use a **lark's** head & pull.\n\n| Knot | Holds |\n|---|--:|\n| Lark | yes |\n\n```sh\necho tied\n```"
)
CHATS = [
    chat("First <b>question</b>", ANSWER, "Second question", "Second answer", title="Knots", id="a"),
    chat("Which line?", fork(["Cotton."], ["Nylon."], ["Dyneema."]), title="Lines", id="b"),
]


@pytest.fixture(scope="module")
def shared_page(open_shared_page):
    return open_shared_page(permissions=["clipboard-read", "clipboard-write"])


@pytest.fixture
def desk(shared_page, site):
    return afresh(shared_page, site, {"chats.json": CHATS})


def test_the_example_shows_math_code_tables_pictures_and_folded_reasoning(shared_page, site):
    page = example(afresh(shared_page, site))
    read(page, "Why a hanging chain is not a parabola")
    for selector in ("math", "table", "pre .keyword:visible", ".fork"):
        expect(page.locator(f"#turns {selector}").first).to_be_visible()
    page.wait_for_function("() => [...document.fonts].some((font) => font.family.includes('Math'))")
    for kind, words in {"thinking": "no closed form", "tool": "9.08 6.11"}.items():
        expect(page.get_by_text(words)).to_be_hidden()
        page.click(f"details.{kind} summary")
        expect(page.get_by_text(words)).to_be_visible()
    read(page, "What to grow on a narrow balcony")
    expect(page.locator("#turns img")).to_have_js_property("naturalWidth", 640)
    expect(page.locator("#turns img")).to_have_css("background-color", "rgb(255, 255, 255)")
    read(page, "Thank you, in twelve languages")
    expect(page.locator("#turns p[dir=rtl]")).to_have_count(2)


def test_a_prompt_stays_text(desk):
    read(desk, "Knots")
    expect(desk.locator(f"{turn(0)} .prose")).to_have_text("First <b>question</b>")


def test_a_hit_is_marked_across_formatting(desk):
    read(desk, "Knots")
    desk.fill("#search", '"a lark\'s head & pull"')
    expect(desk.locator("#turns mark")).to_have_text(["a", "lark's", "head & pull"])
    expect(desk.locator(f"{turn(1)} p").nth(1)).to_have_text("Use a lark's head & pull.")


def test_the_export_follows_the_version_switch(desk):
    read(desk, "Lines")
    expect(desk.locator(".fork")).to_have_text("3 / 3")
    desk.get_by_role("button", name="Previous version").click()
    expect(desk.locator(".fork")).to_have_text("2 / 3")
    expect(desk.get_by_role("button", name="Previous version")).to_be_focused()
    text = markdown(desk)
    assert ("Nylon." in text, "Dyneema." in text) == (True, False)
    desk.get_by_role("button", name="Next version").click()
    expect(desk.locator(f"{turn(1)} .prose")).to_have_text("Dyneema.")


def test_a_result_opens_on_the_version_that_matches_and_later_exports_are_unchanged(desk):
    desk.fill("#search", "cotton")
    read(desk, "Lines")
    expect(desk.locator("#turns mark")).to_have_text("Cotton")
    expect(desk.locator(".fork")).to_have_text("1 / 3")
    assert "Cotton." in markdown(desk, "#export-open")
    desk.click("#close-reader")
    assert "Dyneema." in markdown(desk)
    read(desk, "Lines")
    desk.get_by_role("button", name="Next version").click()
    desk.get_by_text("Show the version that matches").click()
    expect(desk.locator("#turns mark")).to_have_text("Cotton")


def test_a_version_shown_for_a_search_is_never_stored_and_ends_with_the_search(desk, tmp_path):
    read(desk, "Lines")
    desk.fill("#search", "cotton")
    expect(desk.locator(".fork")).to_have_text("1 / 3")
    name, data = download_from_menu(desk, "#library-menu", "Save library as a file")
    (tmp_path / name).write_bytes(data)
    with Archive(library=tmp_path / name) as archive:
        archive.export("md", tmp_path)
    assert "Dyneema." in next(tmp_path.glob("*Lines*.md")).read_text()
    desk.fill("#search", "")
    expect(desk.locator(".fork")).to_have_text("3 / 3")
    assert "Dyneema." in markdown(desk, "#export-open")


def test_later_choices_outlast_switching_an_early_version(shared_page, site):
    forked = chat("Hi", fork(["Old."], ["New.", "And?", fork(["One."], ["Two."])]))
    page = afresh(shared_page, site, {"chats.json": [forked]})
    for index, button, text in [(3, "Previous", "One."), (1, "Previous", "Old."), (1, "Next", "One.")]:
        page.locator(turn(index)).get_by_role("button", name=f"{button} version").click()
        expect(page.locator("#turns .prose").last).to_have_text(text)


def test_unticked_messages_stay_out_of_the_export(desk):
    read(desk, "Knots")
    choose(desk, f"{turn(1)} [name=menu]", "Leave out all earlier messages")
    choose(desk, f"{turn(2)} [name=menu]", "Leave out all later messages")
    expect(desk.locator("#turn-count")).to_have_text("2 of 4 included")
    read(desk, "Lines")
    text = markdown(desk)
    assert [words in text for words in ("First", "lark's", "Second question", "Second answer")] == [
        0,
        1,
        1,
        0,
    ]


def test_actions_are_greyed_out_when_no_message_is_ticked(desk):
    read(desk, "Knots")
    desk.uncheck("#tick-turns")
    expect(desk.locator("#export-open")).to_be_disabled()
    desk.click("#conversation-menu")
    for name in ("Copy as Markdown", "Copy as rich text", "Download as Markdown", "Download as JSON"):
        expect(desk.get_by_role("menuitem", name=name)).to_be_disabled()
    desk.keyboard.press("Escape")
    desk.check(f"{turn(3)} input")
    assert markdown(desk, "#export-open").count("\n## ") == 1


def test_the_conversation_menu_copies_and_downloads(desk):
    read(desk, "Knots")
    text = copied(desk, "#conversation-menu", "Copy as Markdown")
    assert text.startswith("# Knots\n")
    assert "## User · Jun 15, 2025, 3:06 PM" in text
    name, data = download_from_menu(desk, "#conversation-menu", "Download as Markdown")
    assert name.endswith(".md")
    assert data.decode().split("## User", 1)[1] == text.split("## User", 1)[1]
    _, data = download_from_menu(desk, "#conversation-menu", "Download as JSON")
    assert json.loads(data)["message_count"] == 4


def test_rich_text_carries_its_own_styles(desk):
    read(desk, "Knots")
    html = copied(desk, "#conversation-menu", "Copy as rich text", "text/html")
    for piece in (
        "<strong>lark's</strong>",
        "&lt;b&gt;question",
        '<td style="border',
        '<pre dir="ltr"',
        "monospace",
    ):
        assert piece in html


def test_a_message_is_copied_or_exported_alone(desk):
    read(desk, "Knots")
    assert copied(desk, f"{turn(3)} [name=menu]", "Copy as Markdown") == "Second answer"
    assert "Knots" not in copied(desk, f"{turn(3)} [name=menu]", "Copy as rich text", "text/html")
    _, data = download_from_menu(desk, f"{turn(2)} [name=menu]", "JSON message list")
    assert [message["content"] for message in json.loads(data)] == ["Second question"]
    desk.click(f"{turn(2)} [name=menu]")
    formats = desk.get_by_role("group", name=re.compile("^Export (this message as|in another)")).get_by_role(
        "menuitem"
    )
    expect(formats).to_have_text(desk.locator("#format option").all_text_contents())


def test_a_filter_stays_in_sight_when_its_last_tag_is_removed(desk):
    def tag_it(tags):
        choose(desk, "#conversation-menu", "Rename, star or tag…")
        desk.fill("#labelling [name=tags]", tags)
        desk.keyboard.press("Enter")

    read(desk, "Knots")
    tag_it("sky")
    desk.click("#toggle-filters")
    desk.select_option("#filters [name=tag]", "sky")
    tag_it("")
    expect(chosen := desk.locator("#filters [name=tag] :checked")).to_have_text("sky")
    expect(chosen.locator("..")).to_be_visible()


def test_a_menu_works_by_keyboard(desk):
    read(desk, "Knots")
    desk.press("#conversation-menu", "Enter")
    for key, name in [
        ("ArrowDown", "Copy as rich text"),
        ("Home", "Copy as Markdown"),
        ("ArrowUp", "last message"),
    ]:
        desk.keyboard.press(key)
        expect(desk.get_by_role("menuitem", name=name)).to_be_focused()
    desk.keyboard.press("Escape")
    expect(desk.locator("#menu")).to_be_hidden()
    expect(desk.locator("#conversation-menu")).to_be_focused()


def test_a_refused_clipboard_suggests_downloading(desk):
    read(desk, "Knots")
    desk.evaluate(
        "() => { navigator.clipboard.write = () => Promise.reject(new DOMException('', 'NotAllowedError')) }"
    )
    choose(desk, "#conversation-menu", "Copy as Markdown")
    expect(desk.get_by_role("alert")).to_contain_text("Download it instead")
    desk.evaluate("delete navigator.clipboard.write")


def test_a_very_long_conversation_is_paged_and_hits_are_scrolled_to(shared_page, site):
    said = [f"Message {n}" + " heron" * (n in (700, 1900)) for n in range(2000)]
    page = afresh(shared_page, site, {"long.json": [chat(*said)]})
    expect(page.locator(turn(0))).to_be_in_viewport()
    page.locator("#reader-view").evaluate("view => view.scrollTop = view.scrollHeight")
    expect(page.locator(turn(20))).to_be_attached()
    page.fill("#search", "heron")
    expect(page.locator("#hit-count")).to_have_text("In 2 messages")
    for button, index in [(None, 700), ("#next-hit", 1900), ("#next-hit", 700), ("#previous-hit", 1900)]:
        if button:
            page.click(button)
        expect(page.locator(f"{turn(index)} mark.current")).to_be_in_viewport()
    for item, index in [("Go to the last message", 1999), ("Go to the first message", 0)]:
        choose(page, "#conversation-menu", item)
        expect(page.locator(turn(index))).to_be_in_viewport()
    assert page.locator(".turn").count() < 100


def test_a_very_long_message_is_shortened_until_asked_for(shared_page, site):
    page = afresh(shared_page, site, {"long.json": [chat("Go on", "And on.\n\n" * 3000 + "The end.")]})
    expect(page.get_by_text("shortened here")).to_be_attached()
    expect(page.get_by_text("The end.")).to_have_count(0)
    page.get_by_text("Show all of it").click()
    expect(page.get_by_text("The end.")).to_be_attached()


LONG = [f"Message {n} is about a floor of sorts." for n in range(400)]
LONG[301] = "It failed because of a scratched floor, as [this](https://example.org) says."
LONG[201] = "And on.\n\n" * 3000 + "A narwhal."
LONG[101] = r"So \(y = \cosh x\) holds."


@pytest.fixture
def long_chat(shared_page, site):
    return afresh(shared_page, site, {"long.json": [chat(*LONG)]})


def test_a_search_lands_on_its_passage_wherever_that_is(long_chat):
    page = long_chat
    for text, index in [("narwhal", 201), ("cosh", 101), ("because of a scratched floor", 301)]:
        page.fill("#search", text)
        expect(page.locator(f"{turn(index)} mark.current")).to_be_in_viewport()
        expect(page.locator("mark.current")).to_contain_text(text)
    expect(page.locator(f"{turn(302)} mark")).to_have_text(["floor"])
    page.press("#next-hit", "Tab")
    page.keyboard.press("Tab")
    expect(page.locator(f"{turn(301)} a").first).to_be_focused()
    for key, index in [("End", 399), ("Home", 0)]:
        page.keyboard.press(key)
        expect(page.locator(turn(index))).to_be_in_viewport(ratio=0.9)


def test_the_outline_leads_to_a_prompt_and_the_place_is_kept(long_chat):
    page = long_chat
    page.select_option("#prompts", label="151. Message 300 is about a floor of sorts.")
    expect(page.locator(turn(300))).to_be_in_viewport()
    page.wait_for_timeout(500)
    page.click("#close-reader")
    page.click(".row button")
    expect(page.locator(turn(300))).to_be_in_viewport()
    expect(page.locator("#prompts")).to_have_value("300")


def test_on_a_phone_the_bars_give_way_and_come_back(long_chat):
    page = long_chat
    page.set_viewport_size(PHONE)
    page.click(".row button")
    page.hover("#reader-view")
    page.mouse.wheel(0, 500)
    expect(page.locator("#export")).to_be_hidden()
    page.mouse.wheel(0, -100)
    expect(page.locator("#export")).to_be_visible()


def test_code_is_copied_and_scrolls_and_the_original_is_linked(shared_page, site):
    code = "+" + "-" * 70 + "+\n| a <b> |"
    page = afresh(shared_page, site, {"chats.json": [chat("Draw", f"```\n{code}\n```", id="d1")]})
    page.set_viewport_size(PHONE)
    page.click(".row button")
    expect(page.locator("pre code")).to_be_visible()
    page.evaluate("() => { window.open = (...asked) => (window.opened = asked); }")
    choose(page, "#conversation-menu", "Open the original")
    assert page.evaluate("opened") == ["https://chatgpt.com/c/d1", "_blank", "noreferrer"]
    page.get_by_role("button", name="Copy this code").click()
    expect(page.locator("#toast")).to_have_text("Copied")
    assert page.evaluate("navigator.clipboard.readText()") == code
    assert page.locator("pre code").evaluate("code => code.scrollWidth > code.clientWidth")


def test_back_returns_from_help_and_leaving_asks_unless_all_is_kept(desk):
    choose(desk, "#library-menu", "Help and offline use")
    desk.evaluate("history.back()")
    expect(desk.locator("#search")).to_be_focused()
    asks = "!dispatchEvent(new Event('beforeunload', {cancelable: true}))"
    assert desk.evaluate(asks)
    desk.evaluate("document.documentElement.dataset.library = 'kept'")
    assert not desk.evaluate(asks)
    desk.evaluate("delete document.documentElement.dataset.library")
    choose(desk, "#library-menu", "Close all conversations")
    assert not desk.evaluate(asks)
