"""<chatbinder-export>, on a page of another origin than the one that serves it."""

import json
from datetime import UTC, datetime

import pytest
from playwright.sync_api import expect

from chatbinder.locales.labels import catalogue
from tests.support.browser import PATIENCE_MS, download, serving
from toolchain import NODE_MODULES

MESSAGES = [
    {
        "id": "msg-1",
        "role": "user",
        "content": "Area?\nIn full.",
        "createdAt": "2026-03-04T09:05:00.000Z",
        "attachments": [
            {"id": "a", "name": "plot.png", "mediaType": "image/png", "size": 2048, "data": "AAAA"}
        ],
    },
    {"id": "msg-2", "role": "assistant", "content": r"It is \(\pi r^2\)."},
]
TRANSCRIPT = r"""# Chat transcript

Exported Mar 5, 2026, 12:30 AM (GMT+01:00)

## User · Mar 4, 2026, 10:05 AM

Area?{break}
In full.

Attachments:

- `plot.png` (image/png, 2 KB)

## Assistant

It is \(\pi r^2\).
""".replace("{break}", "  ")
MENU_ITEMS = ["Copy as Markdown", "Download as Markdown", "Download as JSON"]


@pytest.fixture(scope="module")
def provider(dist):
    # The one header that another origin needs. GitHub Pages sends it.
    with serving(dist, {"Access-Control-Allow-Origin": "*"}) as server:
        yield server


@pytest.fixture(scope="module")
def host(provider, tmp_path_factory):
    """A site with the narrowest policy that the manual asks for."""
    there = provider.origin
    policy = f"script-src {there} blob: 'wasm-unsafe-eval'; worker-src blob:; connect-src {there}"
    folder = tmp_path_factory.mktemp("host")
    (folder / "index.html").write_text('<!doctype html><html lang="en"><title>Host</title><main></main>')
    with serving(folder, {"Content-Security-Policy": f"default-src 'none'; {policy}"}) as server:
        yield server


@pytest.fixture(scope="module")
def load(provider, host):
    def load_into(page, markup="", before=""):
        """`before` runs before the element is defined, with the element as `menu`."""
        page.goto(host.url)
        page.evaluate(
            f"""async ([markup, script]) => {{
              document.querySelector("main").innerHTML = `<chatbinder-export ${{markup}}>`;
              window.menu = document.querySelector("chatbinder-export");
              {before};
              await import(script);
            }}""",
            [markup, f"{provider.url}embed/chatbinder-export.js"],
        )
        return page

    return load_into


@pytest.fixture(scope="module")
def never_idle(open_shared_page, provider, host):
    """A page that starts no engine, for what needs none."""
    page = open_shared_page(origins=[provider.origin, host.origin])
    page.add_init_script("window.requestIdleCallback = () => {}")
    return page


@pytest.fixture(scope="module")
def running(open_shared_page, provider, host, load):
    options = {"timezone_id": "Europe/Berlin", "permissions": ["clipboard-read", "clipboard-write"]}
    page = open_shared_page(origins=[provider.origin, host.origin], **options)
    with page.expect_worker(timeout=PATIENCE_MS):
        load(page, "conversation-export", f"menu.messages = {json.dumps(MESSAGES)}")
    page.clock.set_fixed_time(datetime(2026, 3, 4, 23, 30, tzinfo=UTC))
    return page


def setting(value):
    return f"window.ChatbinderConfig = {{ conversationExport: {value} }}"


ON = [
    *((f"conversation-export{value}", "") for value in ("", '=""', "=true", "=TRUE", '=" True "')),
    ("", "menu.conversationExport = true"),
    ("", setting("true")),
    ("conversation-export=false", "menu.conversationExport = true"),
]
OFF = [
    ("", ""),
    *(
        (f'conversation-export="{value}"', "")
        for value in ("false", "False", "0", "no", "1", "yes", "on", "truely")
    ),
    *(
        ("", f"menu.conversationExport = {value}")
        for value in ("false", "'true'", "'false'", "''", "1", "null")
    ),
    *(("", setting(value)) for value in ("false", "'true'", "'false'", "1", "undefined")),
    ("conversation-export", "menu.conversationExport = false"),
    ("conversation-export=no", setting("true")),
]


@pytest.mark.parametrize(("markup", "before"), ON)
def test_these_values_turn_it_on(never_idle, load, markup, before):
    expect(load(never_idle, markup, before).get_by_role("button", name="More options")).to_be_visible()


@pytest.mark.parametrize(("markup", "before"), OFF)
def test_otherwise_it_shows_nothing_and_loads_nothing(never_idle, load, provider, markup, before):
    requests = []
    never_idle.on("request", note := lambda request: requests.append(request.url))
    load(never_idle, markup, before)
    # Whatever the element asked for, it asked before this.
    never_idle.evaluate("(url) => fetch(url).then(() => {})", last := f"{provider.url}embed/example.css")
    never_idle.remove_listener("request", note)
    assert requests[1:] == [f"{provider.url}embed/chatbinder-export.js", last]
    assert never_idle.evaluate("[menu.shadowRoot, menu.offsetWidth]") == [None, 0]


def test_a_framework_can_turn_it_on_and_off(never_idle, load):
    button = load(never_idle).get_by_role("button")
    for value, count in ((True, 1), (False, 0), (True, 1)):
        never_idle.evaluate("(value) => { menu.conversationExport = value }", value)
        expect(button).to_have_count(count)


@pytest.mark.parametrize(
    ("change", "enabled"),
    [
        ("menu.messages = []", False),
        ("menu.messages = null", False),
        ("menu.messages = 'text'", False),
        ("menu.busy = true", False),
        ("menu.setAttribute('busy', '')", False),
        ("menu.setAttribute('busy', 'true')", False),
        ("menu.setAttribute('busy', 'false')", True),
        ("menu.busy = true; menu.busy = false", True),
    ],
)
def test_actions_need_messages_and_a_finished_answer(never_idle, load, change, enabled):
    page = load(never_idle, "conversation-export", f"menu.messages = {json.dumps(MESSAGES)}")
    page.get_by_role("button").click()
    page.evaluate(change)
    expect(page.get_by_role("menuitem", disabled=not enabled)).to_have_text(MENU_ITEMS)
    if not enabled:
        page.get_by_role("menuitem").last.click(force=True)
        expect(page.get_by_role("menu")).to_be_visible()
        expect(page.get_by_role("status")).to_be_empty()


def test_the_keyboard_works_the_menu(never_idle, load):
    page = load(never_idle, "conversation-export")
    button, items = page.get_by_role("button"), page.get_by_role("menuitem")
    button.focus()
    for key, index in (
        ("Enter", 0),
        ("ArrowUp", 2),
        ("ArrowDown", 0),
        ("ArrowDown", 1),
        ("End", 2),
        ("Home", 0),
    ):
        page.keyboard.press(key)
        expect(items.nth(index)).to_be_focused()
    page.keyboard.press("Escape")
    expect(button).to_be_focused()
    expect(button).to_have_attribute("aria-expanded", "false")
    page.keyboard.press("ArrowUp")
    expect(items.last).to_be_focused()
    page.keyboard.press("Tab")
    expect(items).to_have_count(0)
    button.click()
    page.mouse.click(600, 400)
    expect(items).to_have_count(0)


@pytest.mark.parametrize("place", ["top: 0; left: 0", "bottom: 0; right: 0"])
def test_a_narrow_widget_that_clips_its_content_does_not_clip_the_menu(never_idle, load, place):
    style = f"position: fixed; {place}; width: 120px; height: 50px; overflow: hidden; transform: scale(1)"
    page = load(never_idle, "conversation-export", f"menu.parentNode.style.cssText = '{style}'")
    page.get_by_role("button").click()
    corners_show = """(item) => {
      const { left, right, top, bottom } = item.getBoundingClientRect();
      const at = (x, y) => item.getRootNode().elementFromPoint(x, y) === item;
      return at(left + 4, top + 4) && at(right - 4, bottom - 4);
    }"""
    assert [item.evaluate(corners_show) for item in page.get_by_role("menuitem").all()] == [True] * 3


def choose(page, action):
    page.locator("#button").click()
    return download(page, f"[data-action={action}]")


def test_it_exports_the_transcript_and_the_array_with_no_request(running, provider):
    provider.requests.clear()
    assert choose(running, "markdown") == ("chat-transcript-2026-03-05.md", TRANSCRIPT.encode())
    name, data = choose(running, "json")
    assert name == "chat-transcript-2026-03-05.json"
    assert json.loads(data) == json.loads(json.dumps(MESSAGES).replace(', "data": "AAAA"', ""))
    running.get_by_role("button").click()
    running.get_by_role("menuitem", name="Copy").click()
    expect(running.get_by_role("status")).to_contain_text("Copied")
    assert running.evaluate("navigator.clipboard.readText()") == TRANSCRIPT
    assert provider.requests == []


def test_text_that_ends_in_half_an_emoji_downloads(running):
    running.evaluate(r"() => { menu.messages = [{ id: '1', role: 'user', content: 'Bye \ud83d' }] }")
    assert json.loads(choose(running, "json")[1])[0]["content"] == "Bye \ufffd"
    assert "Bye \ufffd" in choose(running, "markdown")[1].decode()
    running.evaluate("(messages) => { menu.messages = messages }", MESSAGES)


def test_a_refused_clipboard_suggests_downloading(running):
    running.evaluate(
        "() => { navigator.clipboard.write = () => Promise.reject(new DOMException('', 'NotAllowedError')) }"
    )
    running.get_by_role("button").click()
    running.get_by_role("menuitem", name="Copy").click()
    expect(running.get_by_role("status")).to_contain_text("Download the transcript instead")


@pytest.mark.parametrize(
    ("lang", "item", "date"), [("de", "kopieren", "04.03.2026, 10:05"), ("?!", "Copy", "Mar 4")]
)
def test_words_and_dates_follow_lang(running, lang, item, date):
    running.evaluate("(lang) => { menu.lang = lang }", lang)
    expect(running.locator("[data-action=copy]")).to_contain_text(item)
    assert date in choose(running, "markdown")[1].decode()


def test_a_right_to_left_language_is_fetched_alone_and_turns_the_menu(running):
    asked = []
    running.on("request", lambda request: asked.append(request.url))
    running.evaluate("() => { menu.lang = 'iw-IL' }")
    expect(running.locator("[data-action=copy]")).to_have_text(catalogue("he", "menu")["copy"])
    expect(running.locator("[role=menu]")).to_have_attribute("dir", "rtl")
    assert f"## {catalogue('he', 'labels')['user']}" in choose(running, "markdown")[1].decode()
    assert [url.rpartition("/")[2] for url in asked if url.endswith(".json")] == ["he.json"]


def test_the_example_page_drives_the_menu_and_is_accessible(page, site):
    page.add_init_script("window.requestIdleCallback = () => {}")
    page.goto(f"{site}embed/example.html")
    page.get_by_role("button", name="More options").click()
    expect(page.get_by_role("menuitem", disabled=False)).to_have_text(MENU_ITEMS)
    page.evaluate((NODE_MODULES / "axe-core/axe.min.js").read_text("utf-8"))
    assert (
        page.evaluate("axe.run({ preload: false }).then((found) => found.violations.map(({ id }) => id))")
        == []
    )
