"""A language is fetched when it is chosen, by the page and by each worker, and may turn the page round."""

import re

from playwright.sync_api import expect

from chatbinder.locales import Labels
from chatbinder.locales.labels import catalogue
from tests.support.browser import serving, start
from tests.support.page import PHONE, counted, export, give, markdown, read
from tests.support.writing import talk, write


def fetched(server, pattern):
    return {found[1] for line in server.requests if (found := re.search(pattern, line))}


def test_only_the_chosen_language_and_the_needed_lexers_are_fetched(open_page, site, server):
    server.requests.clear()
    start(page := open_page(locale="zh-HK"), site)
    expect(page.locator("html")).to_have_attribute("lang", "zh-Hant")
    # Our own Markdown is known by the labels of a language that was never fetched.
    give(page, {"knots.md": write("md", talk("Which knot?", "```python\nimport os\n```"), language="fi")[0]})
    counted(page, r"1\D+")
    text = markdown(page)
    assert f"## {Labels('zh-Hant')('assistant')}" in text
    assert Labels("fi")("assistant") not in text
    assert b'<span class="keyword">import' in export(page, "html")[1]
    assert fetched(server, r"(locales/.*json|lexers.zip)") == {"locales/zh-Hant.json"}

    give(page, {"sum.md": write("md", talk("Sum?", "```fortran\nprogram sum\n```", title="Sum"))[0]})
    counted(page, r"2\D+")
    read(page, "Sum")
    expect(page.locator(".prose pre .keyword")).to_contain_text("program")


def test_arabic_turns_the_page_and_reaches_the_pool(open_page, site):
    start(page := open_page(locale="ar-EG", cores=3, viewport=PHONE), site)
    expect(page.locator("html")).to_have_attribute("dir", "rtl")
    chats = [talk("Which knot?", f"Knot {number}.", title=f"Kite {number}") for number in range(12)]
    give(page, {"kites.md": write("md", *chats, combine=True)[0]})
    counted(page, catalogue("ar", "page")["status.all.many"].format(count=12))
    expect(page.locator("html")).not_to_have_attribute("data-workers", "0", timeout=90_000)
    assert markdown(page).count(f"## {Labels('ar')('assistant')}") == 12
    read(page, "Kite 3")
    expect(page.locator(".turn h3").first).to_have_css("direction", "rtl")
    expect(page.locator(".turn .prose p").first).to_have_css("direction", "ltr")
    assert page.evaluate("document.documentElement.scrollWidth") == PHONE["width"]
    page.select_option("#language", "en")
    expect(page.locator("html")).to_have_attribute("dir", "ltr")


def test_one_visit_keeps_the_language_for_offline_use(open_page, dist):
    with serving(dist) as host:
        start(page := open_page(origins=[host.origin], service_workers="allow", locale="he"), host.url)
        kept = "caches.match(JSON.parse(edition.textContent).assets['locales/he.json'].url).then(Boolean)"
        for _ in range(300):
            if page.evaluate(kept):
                break
            page.wait_for_timeout(200)
        page.evaluate("navigator.serviceWorker.ready.then(() => {})")
        assert fetched(host, r"(locales/.*json)") == {"locales/en.json", "locales/he.json"}
        host.reachable = False
        start(page, host.url)
        give(page, {"knots.md": write("md", talk("Which knot?", "A bowline."))[0]})
        counted(page, r"1\D+")
        assert f"## {Labels('he')('assistant')}" in markdown(page)


def test_the_small_one_file_edition_has_every_language_and_lexer(open_page, dist):
    start(page := open_page(locale="th"), (dist / "chatbinder-offline-small.html").as_uri())
    give(page, {"sum.md": write("md", talk("Sum?", "```fortran\nprogram sum\n```"))[0]})
    counted(page, r"1\D+")
    written = export(page, "html")[1].decode()
    assert Labels("th")("assistant") in written
    assert '<span class="keyword">program' in written


def test_a_language_that_cannot_be_fetched_gives_way_to_english(open_page, site):
    page = open_page(locale="ja-JP")
    page.route("**/locales/ja.json", lambda route: route.fulfill(body="{}"))
    page.goto(site)
    expect(page.get_by_text(catalogue("en", "page")["start.no_language"])).to_be_visible()
    expect(page.locator("html")).to_have_attribute("lang", "en")
