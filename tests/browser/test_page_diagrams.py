"""Diagrams in the page, where mermaid draws them."""

import io
import zipfile

import docx
from playwright.sync_api import expect

from tests.support.chatgpt import chat
from tests.support.diagrams import BROKEN, FLOW, KINDS, drawings, fenced, words
from tests.support.page import afresh, export, read
from tests.support.pdfs import Pdf

# It sees the workers that the page starts. One started by another worker could block that one in Firefox.
_STALL = """() => {
  const { postMessage, terminate } = Worker.prototype;
  Object.assign(window, { stalled: new Set(), ended: 0 });
  Worker.prototype.postMessage = function (message, ...rest) {
    if (message.includes?.("Endless")) stalled.add(this);
    else postMessage.call(this, message, ...rest);
  };
  Worker.prototype.terminate = function () {
    ended += stalled.has(this);
    terminate.call(this);
  };
}"""


def test_the_renderer_is_fetched_on_first_use_and_the_preview_outlives_a_failure_to(
    shared_page, site, server
):
    before = len(server.requests)
    chats = [
        chat("Draw", answer, title=title, id=title)
        for title, answer in {"Plain": "No.", "Away": fenced(FLOW), "Drawn": fenced(*KINDS.values())}.items()
    ]
    page = afresh(shared_page, site, {"kites.json": chats})
    read(page, "Plain")
    assert not any("mermaid" in line for line in server.requests[before:])
    page.route("**/mermaid.js", lambda route: route.abort())
    read(page, "Away")
    expect(page.locator("#reader")).to_contain_text("Diagram not drawn")
    page.unroute("**/mermaid.js")
    read(page, "Drawn")
    pictures = page.locator("#reader figure img")
    expect(pictures).to_have_count(len(KINDS))
    assert all(
        pictures.evaluate_all("all => Promise.all(all.map(one => one.decode().then(() => one.width)))")
    )


def test_each_kind_is_exported_and_one_that_fails_is_source(shared_page, site):
    linked = 'flowchart LR\n  A["<img src=outside.png>"] --> B\n  click B "javascript:outside()"'
    answer = fenced(BROKEN, linked, *KINDS.values())
    page = afresh(shared_page, site, {"kites.json": [chat("Draw", answer)]})
    html = export(page, "html")[1]
    found = drawings(html)
    assert all(label in words(found[source]) for label, source in KINDS.items())
    assert not found[KINDS["Sewing"]].findall(".//*[@class='today']")
    assert not any("outside" in value for each in found[linked].iter() for value in each.attrib.values())
    assert BROKEN not in found
    assert b"Never closed" in html
    assert len(docx.Document(io.BytesIO(export(page, "docx")[1])).inline_shapes) == len(KINDS) + 1
    assert "NotoSans" in Pdf(export(page, "pdf")[1]).font("Ветер")


def test_the_page_ends_a_drawing_that_is_cancelled_or_takes_too_long_and_draws_the_next(shared_page, site):
    answer = fenced("flowchart LR\n  Endless --> B", FLOW)
    chats = [chat("Draw", answer, title="Kites"), chat("Talk", "No.", id="plain", title="Plain")]
    page = afresh(shared_page, site, {"kites.json": chats})
    page.evaluate(_STALL)
    page.select_option("#format", "html")
    page.click("#export")
    page.wait_for_function("() => stalled.size === 1")
    page.click("#cancel")
    expect(page.locator("#progress")).to_be_hidden()
    assert page.evaluate("ended") == 1
    with zipfile.ZipFile(io.BytesIO(export(page, "html")[1])) as archive:
        html = next(archive.read(name) for name in archive.namelist() if "Kites" in name)
    assert list(drawings(html)) == [FLOW]
    assert b"Diagram not drawn" in html
    assert page.evaluate("ended") == 2
