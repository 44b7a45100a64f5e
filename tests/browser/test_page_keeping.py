"""A library kept in a browser profile on disk, from visit to visit. The tests follow one another."""

import json
import re

import pytest
from playwright.sync_api import expect

from benchmark.page import pretend_cores
from chatbinder import Archive
from tests.support import page as ui
from tests.support.browser import MORTAL, PATIENCE_MS, Guard, start
from tests.support.chatgpt import chat, example_chats, example_zip, export_zip, png

FOLDER = "(await (await navigator.storage.getDirectory()).getDirectoryHandle('chatbinder'))"
HOLDS = f"""async (word) => {{
  let text = "";
  for await (const file of {FOLDER}.values()) text += await (await file.getFile()).text();
  return text.toLowerCase().includes(word);
}}"""
# Stops the worker for good between two writes of one transaction.
FREEZE = """() => {
  const { write } = FileSystemSyncAccessHandle.prototype;
  FileSystemSyncAccessHandle.prototype.write = function (data, { at }) {
    if (at < 3e6) return write.call(this, data, { at });
    console.log("frozen");
    while (true);
  };
}"""
STORED_NAMES = "async () => Array.fromAsync((await navigator.storage.getDirectory()).keys())"
MANY = [chat(f"Question {n}? " * 400, "Yes.", title=f"Long {n}", id=f"long{n}") for n in range(1500)]


@pytest.fixture(scope="module")
def profile(chromium, launching, server, guards, tmp_path_factory):
    with chromium.launch_persistent_context(
        tmp_path_factory.mktemp("profile"), **launching, locale="en-US", service_workers="block"
    ) as context:
        context.add_init_script(pretend_cores(1))
        context.add_init_script(MORTAL)
        context.on("dialog", lambda dialog: dialog.accept())
        guards.append(Guard(context, [server.origin]))
        start(context.pages[0], server.url)
        yield context


def kept(page):
    expect(page.locator("html")).to_have_attribute("data-library", "kept", timeout=PATIENCE_MS)


def says(page, topic, words):
    expect(page.locator(f"#notice-{topic}")).to_contain_text(words)


def quota(page, size=None):
    origin = {"origin": page.evaluate("location.origin")}
    session = page.context.new_cdp_session(page)
    session.send("Storage.overrideQuotaForOrigin", origin | ({"quotaSize": size} if size else {}))
    return session


def test_a_first_keeping_that_does_not_fit_leaves_nothing(profile):
    page = profile.pages[-1]
    ui.give(page, {"june.zip": example_zip()})
    ui.counted(page, "3 conversations")
    page.hover("#keep")
    terms = page.locator("#keep-terms")
    expect(terms).to_contain_text(re.compile("about 0.1 MB.*pictures.*not encrypted", re.DOTALL))
    page.keyboard.press("Tab")
    expect(terms).to_be_hidden()
    assert page.evaluate(STORED_NAMES) == []
    quota(page, 100_000)
    page.click("#keep")
    says(page, "keep", "no room")
    expect(page.locator("#forget")).to_be_hidden()
    assert page.evaluate(STORED_NAMES) == []
    quota(page)


def test_the_next_visit_finds_pictures_titles_and_left_out_messages(profile):
    page = profile.pages[-1]
    ui.read(page, "Wind speeds")
    page.locator(f"{ui.turn(1)} input[type=checkbox]").first.uncheck()
    page.click("#keep")
    kept(page)
    ui.choose(page, "#conversation-menu", "Rename, star or tag…")
    page.fill("#labelling [name=title]", "Beaufort <b>")
    page.fill("#labelling [name=tags]", "sky, Sky")
    page.keyboard.press("Enter")
    expect(page.locator("#reader-title")).to_have_text("Beaufort <b>")
    kept(page)
    page.reload()
    kept(page)
    ui.listed(page, "Beaufort <b>", "Harbour sketch", "Kite knots")
    assert ui.audit(page) == []
    page.set_viewport_size(ui.DESKTOP)
    files = ui.members(ui.export(page, "md")[1])
    assert png() in files.values()
    (wind,) = [data for name, data in files.items() if "Beaufort" in name]
    assert b"How much wind" in wind
    assert b"10 km/h" not in wind


def test_a_later_export_adds_to_it_and_only_the_news_is_ticked(profile):
    page = profile.pages[-1]
    ui.give(
        page, {"july.zip": export_zip([*example_chats(), chat("Which reel?", "Oak.", title="Reels", id="r")])}
    )
    ui.counted(page, "4 conversations")
    says(page, "added", "1")
    ui.choose(page, "#library-menu", "Select what is new since the last export")
    expect(page.locator(".row:has(:checked) .title")).to_have_text(["Reels"])


def test_a_removed_conversation_leaves_no_word(profile):
    page = profile.pages[-1]
    assert page.evaluate(HOLDS, "reel")
    ui.choose(page, "#library-menu", "Remove 1 selected…")
    ui.counted(page, "3 conversations")
    kept(page)
    assert not page.evaluate(HOLDS, "reel")


def test_a_restarted_python_finds_it_again(profile):
    page = profile.pages[-1]
    page.evaluate("diesAfter = 'chatgpt:c1'")
    page.fill("#search", "knot")
    expect(page.locator("#notice-recovery")).to_be_visible()
    page.fill("#search", "")
    kept(page)
    ui.listed(page, "Beaufort <b>", "Harbour sketch", "Kite knots")


def test_a_saved_library_serves_the_command_and_merges_in_the_page(profile, tmp_path):
    page = profile.pages[-1]
    name, data = ui.download_from_menu(page, "#library-menu", "Save library as a file")
    (path := tmp_path / name).write_bytes(data)
    (more := tmp_path / "more.json").write_text(json.dumps([chat("Tail?", "Long.", title="Tails", id="t")]))
    with Archive(more, library=path) as archive:
        assert [hit.summary.tags for hit in archive.search("beaufort")] == [("sky",)]
        archive.export("md", tmp_path / "out")
    assert png() in [picture.read_bytes() for picture in tmp_path.glob("out/assets/*")]
    ui.give(page, {name: path.read_bytes()})
    ui.counted(page, "4 conversations")


def test_a_full_disk_stops_an_addition_and_keeps_the_rest(profile):
    page = profile.pages[-1]
    quota(page, 1_500_000)
    ui.give(page, {"many.zip": export_zip(MANY)})
    says(page, "stopped", "What was kept before is whole")
    quota(page)
    kept(page)


def test_a_second_tab_waits_for_the_first_which_is_closed_in_mid_write(profile, site):
    first, second = profile.pages[-1], profile.new_page()
    start(second, site)
    says(second, "keep", "open in another tab")
    first.bring_to_front()
    first.workers[-1].evaluate(FREEZE)
    with first.expect_console_message(lambda message: message.text == "frozen"):
        ui.give(first, {"many.zip": export_zip(MANY)})
    first.close()
    second.click("#open-kept")
    kept(second)
    says(second, "unfinished", "Those that are listed are whole")
    ui.counted(second, r"\d{2,3} conversations")
    assert "How much wind" in ui.markdown(second)
    assert not second.locator("#notice-export.trouble").count()


def test_a_damaged_one_is_named_and_can_be_forgotten(profile):
    page = profile.pages[-1]
    ui.choose(page, "#library-menu", "Close all conversations")
    says(page, "keep", "still kept")
    page.evaluate(
        f"""async () => {{
          const file = await {FOLDER}.getFileHandle("library.sqlite");
          const out = await file.createWritable({{ keepExistingData: true }});
          await out.truncate(70_000);
          await out.close();
        }}"""
    )
    page.click("#open-kept")
    says(page, "keep", "damaged or cut short")
    page.click("#forget")
    expect(page.locator("#forget")).to_be_hidden()
    assert page.evaluate(STORED_NAMES) == []


def test_forgetting_an_open_library_erases_it(profile):
    page = ui.example(profile.pages[-1])
    page.click("#keep")
    kept(page)
    page.click("#forget")
    expect(page.locator("#forget")).to_be_hidden()
    expect(page.locator("#drop-zone")).to_be_visible()
    assert page.evaluate(STORED_NAMES) == []
    assert page.get_attribute("html", "data-library") is None
