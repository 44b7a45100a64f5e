"""Saved pages and the clipboard, as Chromium itself writes them."""

from chatbinder.model import Text
from chatbinder.readers.clipboard import read_paste
from tests.support.page import afresh, counted, give, markdown
from tests.support.pages import PROMPT, SECRETS, chatgpt, web_archive
from tests.support.pages import page as chat_page

POWER = """<span class="katex"><math><semantics><msup><mi>x</mi><mn>2</mn></msup>
<annotation encoding="application/x-tex">x^{2}</annotation></semantics></math></span>"""
CHAT = chat_page(
    chatgpt(f"<p>It is {POWER}, <b>always</b>.</p>"),
    head="<style>.whitespace-pre-wrap { white-space: pre-wrap }</style>",
)
KEEP_PASTE = """document.onpaste = ({ clipboardData: data }) => {
  window.pasted = Object.fromEntries(data.types.map((type) => [type, data.getData(type)]));
}"""


def test_select_all_keeps_roles_and_formulas(page):
    page.set_content(CHAT)
    page.evaluate(f"() => {{ {KEEP_PASTE} }}")
    for key in "acv":
        page.keyboard.press(f"ControlOrMeta+{key}")
    found = read_paste(page.evaluate("window.pasted"))
    assert [each.parts for each in found.branch()] == [
        [Text(PROMPT)],
        [Text(r"It is \(x^{2}\), **always**.")],
    ]


def test_the_page_opens_saved_pages(page, site):
    page.set_content(CHAT)
    snapshot = page.context.new_cdp_session(page).send("Page.captureSnapshot")["data"]
    afresh(page, site)
    give(page, {"a.mhtml": snapshot.encode()})
    counted(page, "1 conversations")
    text = markdown(page)
    assert "It is $x^{2}$, **always**." in text
    assert not any(secret in text for secret in SECRETS)
    give(page, {"b.webarchive": web_archive(chat_page(chatgpt("Other"), "Tea"), "", {})})
    counted(page, "2 conversations")
