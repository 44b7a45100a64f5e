"""The one-file editions, opened from disk, and what the site says about itself."""

import gzip
import hashlib
import io
import json
import re
import shutil

import docx
import pytest
from playwright.sync_api import expect

from chatbinder.writers.registry import FORMATS
from tests.support.browser import PATIENCE_MS, download, edition_of, export_as, open_export, start
from tests.support.chatgpt import chat, export_zip
from tests.support.diagrams import FLOW, drawings, fenced
from tests.support.page import afresh, members
from tests.support.pdfs import Pdf
from tests.support.stock import WATCH_POOL
from toolchain import find_browser

EXPORT = export_zip([chat("Which knot holds a kite line?", "A lark's head: 雲雀結び, with $x^2$.")])
DRAWING = {"drawing.json": [chat("Draw", fenced(FLOW), id="c2")]}


@pytest.fixture
def open_from_disk(dist, page, tmp_path):
    def open_alone(name):
        start(page, shutil.copyfile(dist / name, tmp_path / "renamed.html").as_uri())
        open_export(page, EXPORT, 1)
        return page

    return open_alone


def drawing_as_html(page):
    return export_as(afresh(page, page.url, DRAWING), "html")


def test_the_full_file_writes_every_format_with_no_other_file(open_from_disk, page):
    requests = []
    page.context.on("request", lambda request: requests.append(request.url))
    open_from_disk("chatbinder-offline.html")
    written = {name: export_as(page, name) for name in FORMATS}
    assert all(written.values())
    assert "雲雀結び" in Pdf(written["pdf"]).text
    assert written["png"].startswith(b"\x89PNG")
    assert any("雲雀結び" in one.text for one in docx.Document(io.BytesIO(written["docx"])).paragraphs)
    html = drawing_as_html(page)
    assert (list(drawings(html)), b"Diagram not drawn" in html) == ([FLOW], False)
    assert [url for url in requests if not url.startswith(("data:", "blob:"))] == [page.url]


def test_the_small_file_says_what_it_lacks_and_can_reach_no_network(open_from_disk, server, guards):
    page = open_from_disk("chatbinder-offline-small.html")
    assert "雲雀結び" in export_as(page, "md").decode()
    expect(page.locator("#edition-note")).to_contain_text("leaves out PDF and PNG")
    assert page.eval_on_selector_all("#format option:disabled", "all => all.map(one => one.value)") == [
        "pdf",
        "png",
    ]
    html = drawing_as_html(page)
    assert (list(drawings(html)), b"Diagram not drawn" in html) == ([], True)
    guards[-1].check()

    before = server.connections
    attempt = "(url) => fetch(url, { mode: 'no-cors' }).then(() => 'sent', () => 'refused')"
    assert page.evaluate(attempt, server.url) == "refused"
    load = "(url) => import(url).then(() => 'sent', () => 'refused')"
    assert page.workers[0].evaluate(load, server.url) == "refused"
    assert server.connections == before
    # The refusals were reported as violations, as they should be.
    assert guards[-1].faults
    guards[-1].faults.clear()


def test_a_folder_dropped_on_a_file_from_disk_leads_to_the_picker(dist, page, tmp_path):
    (folder := tmp_path / "unzipped").mkdir()
    (folder / "conversations.json").write_text(json.dumps([chat("Wind?", "West.", id="c2")]))
    (tmp_path / "export.zip").write_bytes(EXPORT)
    start(page, (dist / "chatbinder-offline-small.html").as_uri())
    session = page.context.new_cdp_session(page)
    data = {"items": [], "files": [str(folder), str(tmp_path / "export.zip")], "dragOperationsMask": 1}
    for kind in ("dragEnter", "dragOver", "drop"):
        session.send("Input.dispatchDragEvent", {"type": kind, "x": 300, "y": 300, "data": data})
    expect(page.locator("#status")).to_contain_text("1 conversation")
    expect(page.get_by_role("alert")).to_contain_text("dropped folder (unzipped)")
    with page.expect_file_chooser() as choosing:
        page.get_by_role("alert").get_by_role("button", name="Choose a folder").click()
    choosing.value.set_files(folder)
    expect(page.locator("#status")).to_contain_text("2 conversations")
    expect(page.get_by_role("alert")).to_have_count(0)


def test_a_file_from_disk_exports_with_its_pool(dist, open_page):
    start(page := open_page(cores=2), (dist / "chatbinder-offline-small.html").as_uri())
    open_export(page, export_zip([chat("Knot?", "Knot " * 20_000, id=f"c{n}") for n in range(6)]), 6)
    expect(page.locator("html")).to_have_attribute("data-workers", "2", timeout=PATIENCE_MS)
    page.evaluate(WATCH_POOL)
    assert len([name for name in members(export_as(page, "docx")) if name.endswith(".docx")]) == 6
    assert page.evaluate("window.pooled") is True


def test_the_one_file_also_runs_from_a_web_server(page, site):
    start(page, site + "chatbinder-offline-small.html")
    open_export(page, EXPORT, 1)
    assert "雲雀結び" in export_as(page, "md").decode()


@pytest.mark.parametrize("name", ["index.html", "chatbinder-offline-small.html"])
def test_the_first_screen_shows_a_finished_page_and_both_ways_in(page, site, name):
    page.set_viewport_size({"width": 1280, "height": 720})
    page.goto(site + name)
    picture = page.get_by_role("img", name="A finished page")
    expect(picture).to_have_js_property("naturalWidth", 480)
    for part in (picture, page.locator("#choose-files"), page.locator("#paste-box")):
        expect(part).to_be_in_viewport(ratio=1)


def test_the_site_links_to_both_files_with_their_checksums(page, site, dist):
    page.goto(site)
    expect(page.locator("#digests")).to_be_hidden()
    page.get_by_text("Checksums", exact=True).click()
    expect(page.locator("#digests")).to_be_visible()
    for name in ("chatbinder-offline.html", "chatbinder-offline-small.html"):
        digest = hashlib.sha256((dist / name).read_bytes()).hexdigest()
        expect(page.locator(f"#editions a[href='{name}']")).to_be_visible()
        expect(page.locator("#digests")).to_contain_text(f"({name}) = {digest}")
        assert f"{digest}  {name}\n" in (dist / "SHA256SUMS").read_text()
    licences = download(page, "#licences")[1].decode()
    for holder in (
        "pyodide 314",
        "@pyscript/core",
        "Pygments",
        "typst 0.",
        "noto-sans-jp",
        "Licence text: MPL-2.0",
    ):
        assert holder in licences


def test_the_first_markdown_export_costs_at_most_nine_megabytes(page, server, dist):
    server.requests.clear()
    start(page, server.url)
    open_export(page, EXPORT, 1)
    export_as(page, "md")
    paths = {re.sub("^.*sub-path/", "", line.split()[1]) or "index.html" for line in server.requests}
    assert edition_of(dist)["assets"]["pyodide/pyodide.asm.wasm"]["url"] in paths
    assert not [path for path in paths if path.endswith((".whl", ".ttf"))]
    assert sum(len(gzip.compress((dist / path).read_bytes(), 6)) for path in paths) <= 9_000_000


def test_it_works_in_a_browser_that_blocks_site_data(chromium, site, tmp_path):
    """With none of `launch_options`, so WebAssembly is optimised as it is for users."""
    (tmp_path / "Default").mkdir()
    blocking = {"profile": {"default_content_setting_values": {"cookies": 2}}}
    (tmp_path / "Default" / "Preferences").write_text(json.dumps(blocking))
    launch = chromium.launch_persistent_context
    with launch(tmp_path, executable_path=find_browser("chromium"), locale="en-US") as context:
        start(page := context.new_page(), site)
        assert (
            page.evaluate("() => { try { localStorage } catch (error) { return error.name } }")
            == "SecurityError"
        )
        open_export(page, EXPORT, 1)
        assert "雲雀結び" in export_as(page, "md").decode()


def test_a_browser_that_lacks_a_feature_is_told_which(page, site):
    page.add_init_script("delete Promise.withResolvers")
    page.goto(site)
    expect(page.locator("#notices")).to_contain_text("lacks what Chatbinder needs (Promise.withResolvers)")
