"""Pasting into the page with the real clipboard, and dropping saved pages and Markdown on it."""

import io

import docx
import pytest
from playwright.sync_api import expect

from tests.browser.test_page_recovery import MORTAL
from tests.library.test_merging import activity
from tests.support.browser import PATIENCE_MS, serving
from tests.support.page import (
    PHONE,
    afresh,
    choose,
    counted,
    example,
    export,
    give,
    listed,
    markdown,
    read,
    turn,
)
from tests.support.pages import SECRETS, chatgpt, mhtml
from tests.support.pages import page as chat_page


def drawn(mathml, tex, display=False):
    """As KaTeX draws a formula: MathML that is clipped out of sight, and spans for the eye."""
    formula = f"""<span class="katex"><span class="katex-mathml"><math{' display="block"' * display}
><semantics><mrow>{mathml}</mrow><annotation encoding="application/x-tex">{tex}</annotation></semantics
></math></span><span class="katex-html" aria-hidden="true">glyphs</span></span>"""
    return f'<span class="katex-display">{formula}</span>' if display else formula


SPEED = drawn("<msub><mi>v</mi><mn>0</mn></msub>", "v_0")
LIFT = drawn(
    "<mi>L</mi><mo>=</mo><mfrac><msup><mi>v</mi><mn>2</mn></msup><mn>2</mn></mfrac>",
    r"L = \frac{v^2}{2}",
    display=True,
)
CHAT = chat_page(
    chatgpt(f"<p>A kite rises above {SPEED}, <b>roughly</b>:</p>{LIFT}<p>Mind the trees.</p>"),
    head="<style>.katex-mathml { position: absolute; clip: rect(1px, 1px, 1px, 1px) }</style>",
)


@pytest.fixture(scope="module")
def elsewhere(tmp_path_factory):
    folder = tmp_path_factory.mktemp("chat")
    (folder / "chat.html").write_text(CHAT, "utf-8")
    with serving(folder) as server:
        yield server


@pytest.fixture(scope="module")
def shared_page(open_shared_page, elsewhere):
    page = open_shared_page([elsewhere.origin], permissions=["clipboard-read", "clipboard-write"])
    page.add_init_script(MORTAL)
    return page


@pytest.fixture
def page(shared_page, site):
    return afresh(shared_page, site)


def paste(page, text, box=None):
    page.evaluate("text => navigator.clipboard.writeText(text)", text)
    if box:
        page.focus(box)
    page.keyboard.press("ControlOrMeta+v")


def shows(page, *texts):
    expect(page.locator(".turn")).to_have_count(len(texts), timeout=PATIENCE_MS)
    expect(page.locator(".turn")).to_contain_text(list(texts))


def take(page, offer, outcome):
    page.get_by_role("button", name=offer).click()
    expect(page.locator("#notice-pasted")).to_contain_text(outcome)


def roles(page):
    page.click("#correct")
    page.wait_for_selector("#correcting")
    found = [select.input_value() for select in page.locator("#correcting select").all()]
    page.keyboard.press("Escape")
    return found


def restart(page):
    page.evaluate("""diesAfter = '"matched"'""")
    page.select_option("#sort", "title")
    expect(page.locator("#notice-recovery")).to_be_visible()
    counted(page)


def test_a_selection_pasted_while_python_starts_is_a_word_file_with_equations(shared_page, site, elsewhere):
    page = shared_page
    page.goto(elsewhere.url + "chat.html")
    page.locator(".markdown").select_text()
    page.keyboard.press("ControlOrMeta+c")
    page.goto(site)
    page.keyboard.press("ControlOrMeta+v")
    assert page.get_attribute("html", "data-engine") == "starting"
    shows(page, "A kite rises")
    body = docx.Document(io.BytesIO(export(page, "docx")[1])).element.body
    assert ["".join(each.itertext("{*}t")) for each in body.xpath("//m:oMath")] == ["v0", "L=v22"]
    assert body.xpath("//m:oMathPara//m:f/m:num//m:sSup")
    assert "glyphs" not in body.xml


def test_a_further_paste_goes_to_the_likely_place_and_can_be_moved(page):
    paste(page, "Why do kites fly?")
    take(page, "Make it a prompt", "Make it an answer")
    paste(page, "Because of **lift**.")
    shows(page, "Why do kites fly?", "Because of lift.")
    counted(page, "1 conversations")
    paste(page, "And gliders?")
    shows(page, "And gliders?")
    counted(page, "2 conversations")
    take(page, "Add to the previous as prompt", "Added as a prompt.")
    shows(page, "Why do kites fly?", "Because of lift.", "And gliders?")
    counted(page, "1 conversations")
    assert roles(page) == ["user", "assistant", "user"]
    take(page, "Start a new conversation", "Pasted as a new")
    read(page, "Why do kites fly?")
    shows(page, "Why do kites fly?", "Because of lift.")


def test_a_correction_leaves_no_older_version_even_after_a_restart(page):
    paste(
        page,
        "**User**\n\nAsk Quill\n\n**Assistant**\n\nFirst\n\n**User**\n\nPrivate\n\n**Assistant**\n\nLast",
    )
    shows(page, "Ask Quill", "First", "Private", "Last")
    page.locator(turn(2)).get_by_role("checkbox").first.uncheck()
    page.click("#correct")
    page.get_by_label("Text of message 1").fill("Ask a friend")
    page.get_by_label("Text of message 2").fill("")
    page.get_by_role("button", name="Save").click()
    shows(page, "Ask a friend", "Private", "Last")
    restart(page)
    listed(page, "Ask a friend")
    text = markdown(page)
    assert "Last" in text
    assert not any(word in text for word in ("Quill", "First", "Private"))
    page.fill("#search", "Quill")
    counted(page, "0 of 1 conversations")


def test_pasting_again_neither_doubles_nor_undoes_a_correction(page):
    paste(page, "Tea is hot.")
    shows(page, "Tea is hot.")
    paste(page, "Tea is hot.")
    expect(page.locator("#toast")).to_contain_text("You pasted this before")
    page.click("#correct")
    page.get_by_label("Text of message 1").fill("Tea is warm.")
    page.get_by_role("button", name="Save").click()
    shows(page, "Tea is warm.")
    paste(page, "Tea is hot.")
    counted(page, "2 conversations")


def test_a_useless_paste_says_why_and_a_good_one_closes_the_example(page):
    example(page)
    paste(page, "budget", "#search")
    expect(page.locator("#search")).to_have_value("budget")
    paste(page, " \n ", "#library-menu")
    expect(page.get_by_role("alert")).to_contain_text("There is no text in what was pasted.")
    counted(page, r"\d of 9 conversations")
    paste(page, "Mine alone")
    counted(page, "1 conversations")
    listed(page, "Mine alone")


def test_a_phone_has_boxes(page):
    page.set_viewport_size(PHONE)
    page.fill("#paste-box", "Put there by a keyboard")
    page.get_by_role("button", name="Open", exact=True).click()
    shows(page, "Put there by a keyboard")
    paste(page, "Go on", "#paste-more")
    shows(page, "Put there by a keyboard", "Go on")
    choose(page, "#library-menu", "Paste a chat")
    paste(page, "Another matter")
    shows(page, "Another matter")


@pytest.mark.parametrize("event", ["drop", "paste"])
def test_nothing_in_a_saved_page_or_markdown_is_loaded(page, server, event):
    bait = server.url + "bait"
    loading = f"""<img src="{bait}.png" onerror="fetch('{bait}')"><iframe src="{bait}.html"></iframe>
<script src="{bait}.js"></script><link rel="stylesheet" href="{bait}.css">"""
    files = {
        "a.html": chat_page(chatgpt(f"<p>Saved</p>{loading}"), "Kites"),
        "b.mhtml": mhtml(chat_page(chatgpt(f"<p>Packed</p>{loading}"), "Tea"), server.url, {}).decode(),
        "c.md": f"# Notes\n\nWritten ![a picture]({bait}.png)\n\n{loading}",
    }
    page.evaluate(
        """([kind, files]) => {
            const data = new DataTransfer();
            for (const [name, text] of Object.entries(files)) data.items.add(new File([text], name));
            const Event = kind === "drop" ? DragEvent : ClipboardEvent;
            dispatchEvent(new Event(kind, { dataTransfer: data, clipboardData: data }));
        }""",
        [event, files],
    )
    counted(page, "3 conversations")
    for title, words in {"Kites": "Saved", "Tea": "Packed", "Notes": "Written"}.items():
        read(page, title)
        expect(page.locator("#turns")).to_contain_text(words)
    text = markdown(page)
    assert not any(secret in text for secret in SECRETS)
    assert not [request for request in server.requests if "bait" in request]


def test_a_paste_is_dated_and_its_title_has_no_tex(page):
    paste(page, "Above \\(v_{0}\\)")
    counted(page, "1 conversations")
    listed(page, "Above v₀")
    assert export(page, "md")[0][:4].isdecimal()


@pytest.mark.parametrize("link", ["", "aa"])
def test_an_unticked_exchange_stays_out_when_a_merge_renames_its_conversation(page, link):
    give(page, {"a.json": [activity("Private", 5), activity("Oars", 2)]})
    counted(page)
    read(page, "Oars")
    for index in (2, 3):
        page.locator(turn(index)).get_by_role("checkbox").first.uncheck()
    give(page, {"b.json": [activity(*each, link) for each in [("Private", 5), ("Oars", 2), ("Hull", 0)]]})
    listed(page, "Hull")
    counted(page)
    text = markdown(page)
    assert "On Oars" in text
    assert "Private" not in text
