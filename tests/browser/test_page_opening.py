"""Getting files into the page."""

import json
import re

import pytest
from playwright.sync_api import expect

from tests.support import claude, grok
from tests.support.chatgpt import chat, example_zip, export_zip, png, upload
from tests.support.page import afresh, choose, counted, example, give, listed, markdown, read
from tests.support.reading import zipped

KITES = [chat("Which knot?", "A lark's head.")]
BREAD = [chat("Why is it flat?", "Old yeast.", title="Bread", id="c9", start=1_760_000_000)]


@pytest.fixture
def desk(shared_page, site):
    return afresh(shared_page, site)


def test_the_page_paints_and_takes_a_file_while_python_is_still_starting(page, site):
    held = []

    def hold(route):
        held.append(route)

    page.context.route("**/*.wasm", hold)
    with page.context.expect_event("request", lambda request: request.url.endswith(".wasm"), timeout=120_000):
        page.goto(site)
    expect(page.get_by_text("Drop your export here")).to_be_visible()
    give(page, {"export.zip": example_zip()})
    expect(page.locator("#progress")).to_contain_text("Getting ready")
    expect(page.locator("html")).to_have_attribute("data-engine", "starting")
    expect(page.locator("#status")).to_have_text("Reading…")
    expect(page.locator("#export")).to_be_disabled()
    held[0].continue_()
    counted(page, "3 conversations")
    expect(page.locator("#progress")).to_be_hidden()


def test_the_first_screen_says_how_to_get_an_export(desk):
    desk.get_by_text("Gemini", exact=True).click()
    expect(desk.get_by_text("takeout.google.com")).to_be_visible()


@pytest.mark.parametrize(("button", "input_id"), [("#choose-files", "files"), ("#choose-folder", "folder")])
def test_the_pickers_accept_any_file(desk, button, input_id):
    with desk.expect_file_chooser() as chooser:
        desk.click(button)
    assert chooser.value.element.evaluate("input => [input.id, input.accept]") == [input_id, ""]


def test_three_platforms_open_in_one_drop(desk):
    from_claude = claude.chat("Which thread?", "Waxed linen.", name="From Claude")
    from_grok = grok.chat({"message": "Which glue?"}, {"message": "Wheat paste."}, title="From Grok")
    give(
        desk,
        {
            "one.zip": export_zip(KITES),
            "conversations.json": [from_claude],
            "no extension": zipped({"prod-grok-backend.json": json.dumps({"conversations": [from_grok]})}),
        },
    )
    counted(desk, "3 conversations")
    for platform in ("ChatGPT", "Claude", "Grok"):
        expect(desk.locator(".row .facts", has_text=platform)).to_have_count(1)
    text = markdown(desk)
    assert all(answer in text for answer in ("A lark's head.", "Waxed linen.", "Wheat paste."))


def test_added_files_join_the_list_and_copies_merge(desk):
    give(desk, {"a.json": KITES})
    counted(desk, "1 conversations")
    expect(desk.locator("#reader-title")).to_have_text("Kite knots")
    with desk.expect_file_chooser() as chooser:
        desk.click("#add-files")
    chooser.value.set_files(
        {"name": "b.zip", "mimeType": "application/zip", "buffer": export_zip(KITES + BREAD)}
    )
    counted(desk, "2 conversations")
    listed(desk, "Bread", "Kite knots")


@pytest.mark.parametrize("way", ["picked", "dropped"])
def test_a_folder_opens_with_its_pictures(desk, tmp_path, way):
    (tmp_path / "pictures").mkdir()
    for number in range(120):
        (tmp_path / "pictures" / f"file-p{number}.dat").write_bytes(png())
    sketch = chat(upload("Look.", "file-p119", "sketch.png"), "A harbour.", title="Sketch", id="c2")
    (tmp_path / "conversations.json").write_text(json.dumps([*KITES, sketch]))
    if way == "picked":
        desk.set_input_files("#folder", tmp_path)
    else:
        devtools = desk.context.new_cdp_session(desk)
        drag = {"x": 300, "y": 300, "data": {"items": [], "files": [str(tmp_path)], "dragOperationsMask": 1}}
        for kind in ("dragEnter", "dragOver"):
            devtools.send("Input.dispatchDragEvent", {"type": kind, **drag})
        expect(desk.get_by_text("Drop to open")).to_be_visible()
        devtools.send("Input.dispatchDragEvent", {"type": "drop", **drag})
    counted(desk, "2 conversations")
    read(desk, "Sketch")
    expect(desk.locator(".turn img")).to_have_js_property("naturalWidth", 48)


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("notes.txt", b"Buy thread."),
        ("empty.json", b""),
        ("torn.zip", example_zip()[:40]),
        ("list.json", b"[1]"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_is_named_and_the_page_stays_usable(desk, name, data):
    give(desk, {name: data})
    counted(desk, "0 conversations")
    expect(desk.get_by_role("alert")).to_contain_text(f"{name}: ")
    expect(desk.locator("#drop-zone")).to_be_visible()
    give(desk, {"good.json": KITES + BREAD})
    counted(desk, "2 conversations")
    expect(desk.get_by_role("alert")).to_have_count(0)


def test_what_came_before_a_cut_is_kept(desk):
    give(desk, {"cut.json": json.dumps(KITES + BREAD).encode()[:-90]})
    counted(desk, "1 conversations")
    expect(desk.get_by_role("alert")).to_contain_text("cut.json: ")
    desk.get_by_role("button", name="Dismiss this message").click()
    expect(desk.get_by_role("alert")).to_have_count(0)


def test_empty_conversations_are_counted_and_named(desk):
    give(desk, {"a.json": [*KITES, *BREAD, chat(title="Never begun", id="c3")]})
    counted(desk, "2 conversations")
    desk.get_by_text("Which ones").click()
    expect(desk.locator("#notices")).to_contain_text("1 empty conversation was skipped.")
    expect(desk.get_by_text("Never begun")).to_be_visible()


def test_the_example_gives_way_to_real_files(desk):
    example(desk)
    give(desk, {"a.json": KITES + BREAD})
    counted(desk, "2 conversations")


def test_help_can_be_read_without_closing_the_conversations(desk):
    example(desk)
    choose(desk, "#library-menu", "Help and offline use")
    expect(desk.get_by_text("How to get your export")).to_be_visible()
    desk.click("#resume")
    expect(desk.locator(".row")).to_have_count(9)


def test_rows_appear_while_reading_goes_on_and_cancelling_keeps_them(desk):
    many = [chat("Hello", "Hi", title=f"Chat {number}", id=f"c{number}") for number in range(12_000)]
    # Pressed from within the page, as reading may be over before a slow test runner gets to it.
    desk.evaluate(
        """() => new MutationObserver((_, observer) => {
            observer.disconnect();
            window.statusAtFirstRow = document.querySelector("#status").textContent;
            document.querySelector("#cancel").focus();
            document.querySelector("#cancel").click();
        }).observe(document.querySelector("#list"), {childList: true})"""
    )
    give(desk, {"many.json": many})
    counted(desk)
    assert desk.evaluate("statusAtFirstRow") == "Reading…"
    assert 0 < int(desk.inner_text("#status").split()[0]) < len(many)
    expect(desk.get_by_role("alert")).to_contain_text("the list is not complete")
    expect(desk.locator("#library-menu")).to_be_focused()
    desk.get_by_role("button", name="Dismiss this message").press("Enter")
    expect(desk.locator("#library-menu")).to_be_focused()


def test_a_dismissed_complaint_stays_away_and_a_drop_says_what_it_added(shared_page, site):
    page = afresh(shared_page, site, {"chats.json": [chat("Hi")], "first.txt": b"no chat\0\0\0"})
    page.click("#notice-input button")
    give(page, {"photo.png": png()})
    expect(page.locator("#notice-input li")).to_have_text([re.compile("^photo.png")])
    give(page, {"later.json": [chat("Hi", "Hello"), chat("Ho", id="c2")]})
    expect(page.locator("#notice-added")).to_contain_text(
        "New conversations: 1. With new messages or other changes: 1."
    )
    give(page, {"again.json": [chat("Ho", id="c2")]})
    expect(page.locator("#notice-added")).to_contain_text("Nothing new")


def test_files_whose_reading_was_cancelled_stay_named_until_they_are_read(shared_page, site):
    page = afresh(shared_page, site, {"chats.json": [chat("Hi")]})
    page.evaluate(
        """chat => {
            for (const name of ["large.json", "queued.json"]) {
                const given = new DataTransfer();
                given.items.add(new File([chat], name));
                const input = Object.assign(document.querySelector("#files"), { files: given.files });
                input.dispatchEvent(new Event("change"));
            }
            queueMicrotask(() => document.querySelector("#cancel").click());
        }""",
        json.dumps([chat("Ho", id="c2")]),
    )
    give(page, {"other.json": [chat("Hey", id="c3")]})
    expect(page.locator("#notice-added")).to_be_visible()
    expect(page.locator("#notice-stopped li")).to_have_text(["large.json", "queued.json"])
    give(page, {name: [chat("Ho", id="c2")] for name in ("large.json", "queued.json")})
    expect(page.locator("#notice-stopped")).to_have_count(0)
