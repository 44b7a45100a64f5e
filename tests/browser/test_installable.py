"""The service worker: one visit is enough, and an update never mixes two releases."""

import shutil

import pytest
from playwright.sync_api import expect

from tests.support.browser import PATIENCE_MS, edition_of, export_as, open_export, serving, start
from tests.support.chatgpt import chat, export_zip
from tests.support.pdfs import Pdf

EXPORT = export_zip([chat("How do you write kite?", "연, or طائرة ورقية.")])
KEPT = """async () => {
  const cache = await caches.open((await caches.keys())[0]);
  return (await cache.keys()).map(({ url }) => url);
}"""


@pytest.fixture(scope="module")
def host(dist):
    with serving(dist) as server:
        yield server


@pytest.fixture(scope="module")
def visitor(open_shared_page, host):
    """A page after one visit."""
    page = open_shared_page(origins=[host.origin], service_workers="allow")
    start(page, host.url)
    page.evaluate("navigator.serviceWorker.ready.then(() => {})")
    return page


@pytest.fixture(autouse=True)
def online(host):
    host.reachable = True


def test_the_manifest_makes_the_site_installable(visitor):
    session = visitor.context.new_cdp_session(visitor)
    errors = session.send("Page.getInstallabilityErrors")["installabilityErrors"]
    assert {error["errorId"] for error in errors} <= {"in-incognito"}
    assert "icon-512.png" in session.send("Page.getAppManifest")["data"]


def test_one_visit_is_enough_for_word_and_the_button_adds_pdf(visitor, host, dist, tmp_path):
    assert not [line for line in host.requests if ".whl" in line or ".ttf" in line]
    host.reachable = False
    start(visitor, host.url)
    visitor.click("#offline")
    expect(visitor.locator("#offline-state")).to_contain_text("did not finish")

    host.reachable = True
    typst = edition_of(dist)["assets"]["typst.whl"]
    (portal := tmp_path / typst["url"]).parent.mkdir(parents=True)
    portal.write_bytes(b"<h1>Sign in</h1>".ljust(typst["size"]))
    host.folder, host.requests = tmp_path, []
    visitor.click("#offline")
    expect(visitor.locator("#offline-state")).to_contain_text("did not finish")
    assert [line for line in host.requests if "typst.whl" in line]
    assert not [url for url in visitor.evaluate(KEPT) if "typst.whl" in url]

    host.folder = dist
    visitor.click("#offline")
    expect(visitor.locator("#offline-state")).to_contain_text("Everything now works", timeout=PATIENCE_MS)
    session = visitor.context.new_cdp_session(visitor)
    session.send("Network.clearBrowserCache")
    with visitor.expect_navigation():
        session.send("Page.reload", {"ignoreCache": True})
    visitor.wait_for_function("() => navigator.serviceWorker.controller", timeout=PATIENCE_MS)
    host.reachable = False
    open_export(visitor, EXPORT, 1)
    assert export_as(visitor, "docx").startswith(b"PK")
    assert "연" in Pdf(export_as(visitor, "pdf")).text


def next_release(dist, folder):
    """A copy of the site as a later build lays it out when only the page's own files have changed."""
    shutil.copytree(dist, folder, ignore=shutil.ignore_patterns("*offline*.html"))
    edition = edition_of(dist)
    group = edition["assets"]["ui/main.js"]["url"].split("/")[1]
    (folder / "assets" / group).rename(folder / "assets" / "next")
    for path in (folder / "index.html", folder / "service-worker.js"):
        text = path.read_text("utf-8").replace(group, "next").replace(edition["release"], "next-release")
        path.write_text(text, "utf-8")
    return group


def test_an_update_is_taken_whole_or_not_at_all(visitor, host, dist, tmp_path):
    old_group = next_release(dist, tmp_path / "next")
    host.folder = tmp_path / "next"
    update = """async () => {
      const { installing } = await (await navigator.serviceWorker.ready).update();
      await new Promise((resolve) => installing.onstatechange = resolve);
      return installing.state;
    }"""
    script = host.folder / "assets/next/ui/main.js"
    whole = script.read_bytes()
    script.write_text("<h1>Sign in</h1>")
    assert visitor.evaluate(update) == "redundant"
    script.write_bytes(whole)
    # As an earlier release may have kept it.
    mermaid = host.url + edition_of(dist)["assets"]["mermaid.js"]["url"]
    cache = "(await caches.open((await caches.keys())[0]))"
    visitor.evaluate(f"async (url) => {cache}.put(url, new Response('Sign in'))", mermaid)
    host.requests.clear()
    assert visitor.evaluate(update) == "installed"
    assert not [line for line in host.requests if "pyodide" in line]
    assert visitor.evaluate(f"async (url) => (await {cache}.match(url))?.text()", mermaid) != "Sign in"
    # The tab that is open keeps its own files.
    assert any(old_group in url for url in visitor.evaluate(KEPT))

    host.reachable = False
    (new_worker,) = [
        one for one in visitor.context.service_workers if one.evaluate("serviceWorker.state") == "installed"
    ]
    visitor.goto("about:blank")
    new_worker.evaluate(
        "async () => { while (serviceWorker.state !== 'activated') await scheduler.postTask(() => {}); }"
    )
    start(visitor, host.url)
    loaded = visitor.evaluate("performance.getEntriesByType('resource').map(({ name }) => name)")
    assert host.url + "assets/next/ui/main.js" in loaded
    assert not [url for url in loaded + visitor.evaluate(KEPT) if old_group in url]
