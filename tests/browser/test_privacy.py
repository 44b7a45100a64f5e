"""An export full of things that would call out, and a second server that listens for them."""

import re
from types import SimpleNamespace

import pytest
from playwright.sync_api import expect

from chatbinder.writers.registry import FORMATS
from tests.support.browser import SUB_PATH, export_as, open_export, serving, start
from tests.support.chatgpt import assistant, chat, cited, export_zip, upload
from tests.support.page import members

SECRET = "quillwort7391"
CALLERS = """<script>window.ran = true; fetch("{there}script")</script>
<script src="{there}script.js"></script>
<img src="{there}img.png" srcset="{there}srcset.png 2x"><img src="x" onerror="window.ran = true">
<details open ontoggle="window.ran = true"><summary>More</summary></details>
<svg onload="window.ran = true"><image href="{there}svg.png"/><use href="{there}use.svg#a"/></svg>
<iframe src="{there}frame"></iframe><iframe srcdoc="<script>top.ran = true</script>"></iframe>
<object data="{there}object"></object><embed src="{there}embed"><video poster="{there}poster.png"></video>
<link rel="stylesheet" href="{there}sheet.css"><link rel="preconnect" href="{there}">
<link rel="prefetch" href="{there}prefetch">
<style>@import "{there}import.css"; body {{ background: url({there}css.png) }}</style>
<p style="background: url({there}inline.png)">Styled</p>"""
MARKDOWN = r"""![remote]({there}markdown.png?{secret}) ![own](own-origin.png?{secret}) [link]({there}link)
[script](javascript:window.ran=true) <{there}auto> [title]({there} "\" onmouseover=\"window.ran=true")

<meta http-equiv="refresh" content="0;url={there}refresh"><base href="{there}">

| <img src="{there}cell.png"> | $\href{{{there}math}}{{x}} \text{{<img src="{there}math.png">}}$ |
|---|---|
| #image("{there}typst.png") | =WEBSERVICE("{there}cell") |

```"><img src="{there}fence.png">
</code></pre><img src="{there}code.png">
```"""
DRAWING = """<svg xmlns="http://www.w3.org/2000/svg" width="40" height="40" onload="top.ran = true">
<image href="{there}drawing.png" width="9" height="9"/><script>fetch("{there}drawing")</script></svg>"""

# What the origin keeps, as text. Any database record or stored file counts as a find.
STORED = """async (secret) => {
  const found = [JSON.stringify([localStorage, sessionStorage, document.cookie, history.state])];
  const done = (request) => new Promise((resolve) => request.onsuccess = () => resolve(request.result));
  for (const { name } of await indexedDB.databases()) {
    const database = await done(indexedDB.open(name));
    for (const store of database.objectStoreNames) {
      const count = await done(database.transaction(store).objectStore(store).count());
      if (count) found.push(`${secret}? ${count} records in ${name}`);
    }
  }
  for (const cache of await Promise.all((await caches.keys()).map((name) => caches.open(name)))) {
    for (const request of await cache.keys()) {
      found.push(request.url, (await (await cache.match(request)).text()).includes(secret) ? secret : "");
    }
  }
  for await (const name of (await navigator.storage.getDirectory()).keys()) found.push(`${secret}? ${name}`);
  return found.join(" ") + location.href + window.name;
}"""


@pytest.fixture(scope="module")
def listener(tmp_path_factory):
    with serving(tmp_path_factory.mktemp("listener")) as server:
        yield server


@pytest.fixture(scope="module")
def visit(open_shared_page, dist, listener):
    """The export previewed, searched and written in every format."""
    html, markdown, drawing = (
        one.format(there=listener.url, secret=SECRET) for one in (CALLERS, MARKDOWN, DRAWING)
    )
    tag = f'<img src="{listener.url}name.png" onerror="window.ran = true">'
    conversation = chat(
        upload(f"{html}\n\n{markdown}", "file-d1", f"{tag}.svg", "image/svg+xml"),
        assistant(f"{markdown}\n\n{html}", model_slug=tag),
        "And where is that from?",
        cited(f"From the last {SECRET}.", f"{listener.url}source", tag),
        title=f"{SECRET} {tag}",
    )
    with serving(dist) as host:
        page = open_shared_page(origins=[host.origin], service_workers="allow")
        start(page, host.url)
        page.evaluate("navigator.serviceWorker.ready.then(() => {})")
        open_export(page, export_zip([conversation], {"file-d1.dat": drawing.encode()}), 1)
        page.fill("#search", SECRET)
        page.click("#list .row button")
        expect(page.locator("#turns")).to_contain_text(f"From the last {SECRET}")
        # The turns are drawn again once the search has reached them.
        expect(page.locator("#hits")).to_be_visible()
        expect(page.locator("#reader")).to_have_attribute("aria-busy", "false")
        for link in page.locator("#turns a:visible").all():
            link.hover(force=True)
        written = {name: export_as(page, name) for name in FORMATS}
        yield SimpleNamespace(page=page, host=host, written=written)


def parts_of(data):
    return members(data) if data.startswith(b"PK") else {"document.html": data}


def test_the_listener_would_hear_a_page_that_let_the_markup_loose(browser, tmp_path):
    with serving(tmp_path) as server, browser.new_page() as page:
        page.set_content(CALLERS.format(there=server.url))
        assert page.evaluate("window.ran")
        assert len(server.requests) >= 8


def test_previewing_and_exporting_calls_nobody_and_runs_nothing(visit, listener):
    assert SECRET.encode() in b"".join(parts_of(visit.written["md"]).values())
    assert visit.page.evaluate("window.ran") is None
    assert not visit.page.locator("#turns a[href^='javascript' i]").count()
    assert listener.connections == 0


def test_the_host_is_asked_for_nothing_but_the_files_of_the_site(visit, dist):
    files = {path.relative_to(dist).as_posix() for path in dist.rglob("*") if path.is_file()}
    allowed = {f"GET {SUB_PATH}{name} HTTP/1.1" for name in {"", *files}}
    assert set(visit.host.requests) - allowed == set()


def test_the_exported_html_calls_nobody_and_runs_nothing(visit, listener, open_page, tmp_path):
    (document,) = [data for name, data in parts_of(visit.written["html"]).items() if name.endswith(".html")]
    (path := tmp_path / "chat.html").write_bytes(document)
    # Without the document's own policy too, as a mail program or an editor would show it.
    for bypass_csp in (False, True):
        page = open_page(bypass_csp=bypass_csp)
        page.goto(path.as_uri(), wait_until="networkidle")
        expect(page.locator("body")).to_contain_text(f"From the last {SECRET}")
        assert page.evaluate("[window.ran, document.scripts.length]") == [None, 0]
    assert listener.connections == 0


def test_office_files_link_but_load_nothing(visit):
    parts = parts_of(visit.written["docx"])
    relationships = b"".join(data for name, data in parts.items() if name.endswith(".rels")).decode()
    external = re.findall('<Relationship [^>]*TargetMode="External"[^>]*>', relationships)
    assert external
    assert all('relationships/hyperlink"' in one for one in external)
    content = parts_of(visit.written["odt"])["content.xml"].decode()
    assert set(re.findall(r'<([\w:]+) [^<>]*xlink:href="http', content)) == {"text:a"}


def test_after_a_reload_no_storage_holds_chat_data(visit):
    visit.page.reload()
    expect(visit.page.locator("#drop-zone")).to_be_visible()
    stored = visit.page.evaluate(STORED, SECRET)
    assert "chatbinder.settings" in stored
    assert "typst.whl" in stored
    assert SECRET not in stored
    assert visit.page.input_value("#search") == ""
