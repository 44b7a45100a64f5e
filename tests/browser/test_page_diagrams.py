"""Diagrams in the page, where mermaid draws them."""

import io

import docx
from playwright.sync_api import expect

from tests.support.chatgpt import chat
from tests.support.diagrams import BROKEN, FLOW, KINDS, drawings, fenced, words
from tests.support.page import afresh, export, read
from tests.support.pdfs import Pdf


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
