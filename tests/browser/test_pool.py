"""The page with a pool of two workers."""

import gzip

import pytest
from playwright.sync_api import expect

from tests.support.browser import PATIENCE_MS, download, export_as, start
from tests.support.chatgpt import chat, export_zip, png, upload
from tests.support.page import afresh, counted, documents, members
from tests.support.reading import as_bytes

# Counts the tasks that reach a worker of the pool, and ends any worker whose task holds `deadly`.
WATCHED = """
window.tasks = 0;
window.holders = new Set();
const post = MessagePort.prototype.postMessage;
MessagePort.prototype.postMessage = function (message, transfer) {
  const calls = (method) => message?.[2]?.includes?.(`"method":"${method}"`);
  if (calls("use_files")) holders.add(this);
  if (calls("close_files")) holders.delete(this);
  if (calls("run")) {
    tasks++;
    if (window.deadly && new TextDecoder().decode(message[3][0]).includes(deadly))
      return setTimeout(() => this.onmessage({ data: "died" }));
  }
  post.call(this, message, transfer);
};
"""
CHATS = [
    chat(
        upload(f"Mail n{n % 7}@example.org", f"file-{n % 2}", "a.png"),
        f"Knot {n} " * 2000,
        id=f"c{n}",
        title=f"T{n}",
    )
    for n in range(12)
]
FILES = {"export.zip": export_zip(CHATS, {"file-0.dat": png(), "file-1.dat": png(9, 9)})}
LONG = [chat("Tides?", "High **water** at $x^2$ noon.\n\n" * 9000, id=f"c{n}") for n in range(2)]


def with_workers(page, count=2):
    expect(page.locator("html")).to_have_attribute("data-workers", str(count), timeout=PATIENCE_MS)
    return page


def watched(page):
    page.add_init_script(WATCHED)
    page.add_init_script("Date.now = () => 1789827000000")
    return page


@pytest.fixture(scope="module")
def pooled(open_shared_page, site):
    start(page := watched(open_shared_page(cores=2)), site)
    return with_workers(page)


@pytest.fixture(scope="module")
def alone(open_shared_page):
    return watched(open_shared_page())


def undated(page, format_name):
    files = members(export_as(page, format_name)).items()
    return [(name, [line for line in data.splitlines() if b"Exported" not in line]) for name, data in files]


def test_the_pool_reads_and_writes_what_one_worker_does(pooled, alone, site):
    results = []
    for page in (pooled, alone):
        afresh(page, site, FILES | {"more.json.gz": gzip.compress(as_bytes([chat("Hi", id="z")]))})
        page.check("#redact")
        results.append([undated(page, format_name) for format_name in ("md", "html")])
        page.uncheck("#redact")
    assert results[0] == results[1]
    assert sum(name.startswith("assets/") for name, _ in results[0][0]) == 2
    assert (pooled.evaluate("tasks") > 6, alone.evaluate("tasks")) == (True, 0)


def test_closing_all_takes_the_files_from_the_workers_too(pooled, site):
    afresh(pooled, site, FILES).select_option("#format", "md")
    download(pooled, "#export")
    assert pooled.evaluate("holders.size") > 0
    afresh(pooled, site).wait_for_function("() => holders.size === 0")


def test_a_worker_that_dies_costs_one_conversation(pooled, site):
    afresh(pooled, site, FILES).select_option("#format", "md")
    pooled.evaluate("deadly = 'Knot 5 '")
    titles = [name.split()[1] for name in documents(*download(pooled, "#export"), ".md")]
    pooled.evaluate("deadly = null")
    assert sorted(titles) == sorted(f"T{n}" for n in range(12) if n != 5)
    expect(pooled.locator("#notice-export")).to_contain_text("could not be converted")
    with_workers(pooled)


@pytest.mark.parametrize("which", ["pooled", "alone"])
def test_cancel_ends_a_job_inside_typst(request, site, which):
    page = afresh(request.getfixturevalue(which), site, {"short.json": [chat("Hi", "Ho")]})
    page.select_option("#format", "pdf")
    download(page, "#export")
    afresh(page, site, {"long.json": LONG}).click("#export")
    page.wait_for_timeout(3000)
    page.click("#cancel")
    expect(page.locator("#toast")).to_contain_text("cancelled")
    counted(page, "2 conversations")
    page.select_option("#format", "md")
    assert len(documents(*download(page, "#export"), ".md")) == 2
    assert page.get_by_role("alert").count() == 0
