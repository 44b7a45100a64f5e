# ruff: noqa: E501 (a break in a case would change it)
import base64
import html
import json

import pytest

import chatbinder
from chatbinder import limits
from chatbinder.files import File
from chatbinder.library import Library
from chatbinder.model import Attachment, Citation, Gap, Image, Notice, Source, Text, Thinking
from chatbinder.readers.chatgpt import viewer
from tests.support.exports import PNG, activity, chat, chats
from tests.support.pages import (
    ANSWER,
    CHAT_ID,
    PROMPT,
    SECRETS,
    SITES,
    chatgpt,
    chatgpt_turn,
    katex,
    mhtml,
    page,
    web_archive,
)
from tests.support.reading import bytes_of, read, read_files, read_one, read_zip

ADDRESS = "https://chatgpt.com/c/" + CHAT_ID
MISSING = Gap(Notice("partial_page"))


def parts(body, **how):
    return [message.parts for message in read_one(page(body, **how), "page.html").branch()]


@pytest.mark.parametrize("has_address", [True, False])
@pytest.mark.parametrize("era", SITES)
def test_each_site_gives_its_chat_and_nothing_around_it(era, has_address):
    platform, address, title, body = SITES[era]
    found = read_one(page(body, title, f"{address}{CHAT_ID}?token=eyJtoken" * has_address), "saved.html")
    assert [(each.role, each.parts) for each in found.branch()] == [
        ("user", [Text(PROMPT)]),
        ("assistant", [Text(ANSWER)]),
    ]
    assert (found.platform, found.title, found.notices, found.secondhand) == (platform, "Kites", [], True)
    assert (found.id, found.url) == ((CHAT_ID, address + CHAT_ID) if has_address else ("", ""))
    assert not any(secret in repr(found) for secret in SECRETS)


def test_ids_and_the_model_are_kept():
    found = read_one(page(chatgpt("Yes")), "a.html")
    assert [(each.id, each.model) for each in found.branch()] == [("m1", ""), ("m2", "gpt-5")]


@pytest.mark.parametrize("title", ["DeepSeek - Into the Unknown", "DeepSeek", ""])
def test_a_slogan_is_no_title(title):
    found = read_one(page(SITES["deepseek"][3], title), "a.html")
    assert (found.title, found.derived_title) == (" ".join(PROMPT.split()), True)


def test_the_sidebars_titles_are_not_taken_for_the_chats():
    other = '<span data-test-id="conversation-title">Divorce lawyers</span>'
    assert read_one(page(other + SITES["gemini"][3], "Google Gemini"), "a.html").derived_title


def test_a_hidden_chat_the_composer_and_a_footnote_are_no_messages():
    hidden = f'<div style="display: none">{chatgpt("Divorce lawyers")}</div>'
    assert parts(hidden + chatgpt("Yes") + '<div class="group w-full">Ask</div>') == [
        [Text(PROMPT)],
        [Text("Yes")],
    ]
    footnote = '<div data-virtual-list-item-key="-999">For reference only</div>'
    assert parts(SITES["deepseek"][3] + footnote) == [[Text(PROMPT)], [Text(ANSWER)]]


def with_picture(source, address=""):
    return page(chatgpt(f'<p>Café</p><img alt="Kite" src="{source}"><img src="{source}">'), address=address)


SIGNED = "https://example.org/k?sig=eyJtoken"
EMBEDDED = "data:image/png;base64," + base64.b64encode(PNG).decode()
SAVED = {
    "folder": {"K.html": with_picture("./K%C3%A9_files/k", ADDRESS), "Ké_files/k": PNG, "B_files/k": b"x"},
    "mhtml": {"K": mhtml(with_picture(SIGNED), ADDRESS, {SIGNED: PNG})},
    "safari": {"K": web_archive(with_picture("/k.png"), ADDRESS, {"https://chatgpt.com/k.png": PNG})},
    "singlefile": {
        "K.html": f"<!DOCTYPE html> <html><!--\n Page saved with SingleFile \n url: {ADDRESS} \n-->"
        + with_picture(EMBEDDED).replace('"assistant"', "assistant").replace("</p>", "<p>")
    },
    "singlefile-shared": {
        "K.html": with_picture('data:,x" style="background-image:var(--sf-img-1)', ADDRESS).replace(
            "<style>", f'<style>:root{{--sf-img-1: url("{EMBEDDED}")}}'
        )
    },
    "utf-16": {"K.htm": with_picture(EMBEDDED, ADDRESS).encode("utf-16")},
}


@pytest.mark.parametrize("how", SAVED)
def test_every_way_of_saving_keeps_the_address_and_the_picture(how):
    reading = read_files(SAVED[how])
    (found,) = reading.conversations
    text, picture = found.branch()[1].parts
    assert (reading.problems, found.id, text.text.strip()) == ([], CHAT_ID, "Café")
    assert (picture.alt, bytes_of(picture.file)) == ("Kite", PNG)


def test_a_picture_that_was_not_saved_is_named_and_no_other_stands_in():
    files = {"K.html": with_picture("./K_files/k.png"), "B_files/k.png": PNG, "L.html": with_picture(SIGNED)}
    assert [each.branch()[1].parts[1] for each in read_files(files).conversations] == [Image(alt="Kite")] * 2


def test_citations_tables_and_lists():
    pill = '<span data-testid="webpage-citation-pill"><a href="https://example.org/a?utm_source=chatgpt.com">'
    answer = f"""<p>Wind. {pill}<img src="favicon.png"><span>Kite Club</span><span>+2</span></a></span></p>
<table><tr><th>A<th style="text-align:right">B<tr><td>{katex("|x|")}<td>2</table>
<ol start="3"><li>See <a href="javascript:x()">this</a>{katex("y", True)}</ol>"""
    ((text,),) = parts(chatgpt(answer))[1:]
    assert text.citations == (Citation(5, Source("https://example.org/a", "Kite Club")),)
    assert text.text.split("\n\n") == [
        "Wind.",
        "| A | B |\n| --- | ---: |\n| \\(\\vert{}x\\vert{}\\) | 2 |",
        "3. See this",
        "   \\[ y \\]",
    ]


def test_reasoning_uploads_and_cards_are_parts_of_their_own():
    body = """<div data-test-render-count="1"><div data-testid="file-thumbnail"><button><h3>wind.csv</h3></button>
</div><div data-testid="user-message"><p>Plot <code>v</code></p><ol><li><p>now</p></li><li>twice</li></ol></div></div>
<div class="font-claude-response"><button class="group/status">Thought</button>
<div class="transition-[grid-template-rows]"><p>Hmm</p></div><p>Done</p><iframe src="x"></iframe>
<div role="button"><div class="artifact-block-cell"><div class="leading-tight">Plot</div>PY</div></div></div>"""
    assert parts(body) == [
        [Attachment("wind.csv"), Text("Plot `v`\n\n1. now\n2. twice")],
        [Thinking("Hmm"), Text("Done\n\n"), Gap(Notice("unsupported_content", "iframe")), Attachment("Plot")],
    ]


@pytest.mark.parametrize(
    ("mathml", "tex"),
    [
        ("<msubsup><mo>∫</mo><mn>0</mn><mi>n</mi></msubsup><mtext>\u2009</mtext>", r"∫_{0}^{n}\,"),
        ("<mfrac><msqrt><mi>x</mi></msqrt><mrow><mo>−</mo><mn>2</mn></mrow></mfrac>", r"\frac{\sqrt{x}}{-2}"),
        (
            '<mover><mi mathvariant="bold">v</mi><mo>^</mo></mover><mtext>5%</mtext>',
            r"\hat{\mathbf{v}}\text{5\%}",
        ),
        ("<munder><mrow><mi>lim</mi><mo>\u2061</mo></mrow><mi>n</mi></munder>", r"\lim _{n}"),
        (
            '<mo fence="true">{</mo><mtable><mtr><mtd><mn>1</mn></mtd><mtd></mtd></mtr><mtr></mtr></mtable>',
            r"\begin{cases}1 & \\ \end{cases}",
        ),
    ],
)
def test_tex_is_rebuilt_where_only_mathml_is_left(mathml, tex):
    assert parts(chatgpt(f"<math><semantics><mrow>{mathml}</mrow></semantics></math>"))[1] == [
        Text(rf"\({tex}\)")
    ]


def test_an_export_wins_over_a_saved_page_which_adds_what_came_later(tmp_path):
    export = chat("Tea") | {"id": CHAT_ID, "conversation_id": CHAT_ID}
    held = read_one([export]).branch()
    turns = [(each.role, each.parts[0].text.upper()) for each in held] + [("assistant", "And later?")]
    body = "".join(chatgpt_turn(number, *turn) for number, turn in enumerate(turns, 1))
    (tmp_path / "a.html").write_text(page(body, address=ADDRESS))
    (tmp_path / "b.json").write_text(json.dumps([export]))
    chatbinder.convert(tmp_path / "a.html", tmp_path / "b.json", to="md", out=tmp_path / "out")
    (found,) = [read_one(path) for path in (tmp_path / "out").glob("*Tea*.md")]
    assert [each.parts for each in found.branch()] == [*(each.parts for each in held), [Text("And later?")]]


def test_what_the_page_does_not_hold_is_said():
    body = '<div class="segment-assistant"><span class="katex">x2</span><i class="rag-tag">1</i></div>'
    assert read_one(page(body), "a.html").notices == [Notice("formula_lost"), Notice("citations_lost")]


@pytest.mark.parametrize(
    ("numbers", "gaps"),
    [((2, 3), []), ((1, 2, 7), [1]), ((5, 6), [0]), ((1, None, 2), [1]), ((1, None), [0])],
)
def test_turns_that_were_not_drawn_leave_a_placeholder(numbers, gaps):
    empty = '<div data-is-intersecting="false"></div>'
    body = "".join(chatgpt_turn(number, "user", "Hi") if number else empty for number in numbers)
    assert [at for at, each in enumerate(parts(body)) if MISSING in each] == gaps


def test_claudes_count_of_rows_shows_a_missing_end():
    assert parts(SITES["claude-2026"][3].replace('setsize="2"', 'setsize="8"'))[-1][-1] == MISSING


def test_a_page_that_is_cut_short_says_so():
    found = read_one(page(chatgpt("One, two")).partition(", two")[0], "a.html")
    assert found.branch()[1].parts == [Text("One"), Gap(Notice("page_cut_short"))]


def test_an_unknown_site_gives_its_main_text_with_a_warning():
    words = "A kite flies because the wind pushes it up.\n  " * 3
    for markup in (page(f"<p>{words}</p>"), page(f"<p>{words}</p>").replace("main>", "div>")):
        found = read_one(markup, "a.html")
        assert (found.title, found.notices) == ("Kites", [Notice("unknown_site")])
        assert [each.parts for each in found.branch()] == [[Text(" ".join(words.split()))]]


@pytest.mark.parametrize(
    ("content", "code"),
    [
        (page("<h1>Hello, Ada Quill</h1>" * 9, address="https://gemini.google.com/app"), "page_not_drawn"),
        (page("<![if x]><p>Sign in</p>" + "<a " * 50_000), "page_no_chat"),
        (page("<div>" * limits.PAGE_DEPTH), "page_too_deep"),
        (web_archive(page(""), ADDRESS, {})[:-40], "page_damaged"),
    ],
    ids=lambda value: value[:14] if value[:5] == "page_" else "",
)
def test_a_page_with_no_chat_is_refused_with_its_cause(content, code):
    assert read(content, "a.html").codes == [code]


def test_nesting_below_the_limit_loses_nothing():
    assert parts(chatgpt("<div><span>" * 480 + "Deep"))[1] == [Text("Deep")]


def turbo_stream(value):
    table = []

    def place(item):
        table.append(None)
        at = len(table) - 1
        if isinstance(item, dict):
            item = {f"_{place(key)}": -5 if each is None else place(each) for key, each in item.items()}
        table[at] = [place(each) for each in item] if isinstance(item, list) else item
        return at

    place(value)
    return enqueued(table)


def enqueued(table):
    return f"window.__reactRouterContext.streamController.enqueue({json.dumps(json.dumps(table))});"


SHARED = {"serverResponse": {"data": chat("Tea")}}
ROUTES = {"loaderData": {"root": {"user": "Ada Quill"}, "routes/share.$shareId.($action)": SHARED}}


@pytest.mark.parametrize(
    "script",
    [
        json.dumps({"props": {"pageProps": SHARED}}),
        f"window.__remixContext = {json.dumps({'state': ROUTES})};start()",
        turbo_stream(ROUTES),
    ],
    ids=["next", "remix", "stream"],
)
def test_a_share_page_gives_what_the_export_would(script):
    link = "https://chatgpt.com/share/" + CHAT_ID
    found = read_one(page("", address=link, head=f"<script>{script}</script>"), "a.html")
    assert (found.title, found.url, found.messages) == ("Tea", link, read_one([chat("Tea")]).messages)


def test_the_newest_share_page_and_a_shared_answer():
    messages = [
        {"role": "user", "content": "Hi"},
        {"role": "assistant", "content": "So ([A](https://a.org))"},
    ]
    script = json.dumps({"conversation": {"title": "Tea", "messages": messages}})
    cited = Text("So", (Citation(2, Source("https://a.org", "A")),))
    assert parts("", head=f"<script>{script}</script>") == [[Text("Hi")], [cited]]
    answer = {"author": {"role": "assistant"}, "content": {"content_type": "text", "parts": ["So"]}}
    post = {"postWithProfile": {"post": {"text": "Tea", "attachments": [{"messages": [answer]}]}}}
    assert parts("", head=f"<script>{turbo_stream({'loaderData': {'s': post}})}</script>") == [[Text("So")]]


@pytest.mark.parametrize("table", [[[0]], [[at + 1, at + 1] for at in range(80)]], ids=["cycle", "doubling"])
def test_data_that_never_ends_is_passed_over(table):
    assert parts(chatgpt("Yes"), head=f"<script>{enqueued(table)}</script>")[1] == [Text("Yes")]


def escaped(value):
    if isinstance(value, dict):
        return {key: escaped(each) for key, each in value.items()}
    if isinstance(value, list):
        return [escaped(each) for each in value]
    return html.escape(value) if isinstance(value, str) else value


@pytest.mark.parametrize("chunk", [61, 1 << 20])
def test_the_exports_viewer_gives_the_exports_chats(chunk, monkeypatch):
    monkeypatch.setattr(viewer, "CHUNK", chunk)
    export = [chat(f"""{n} <b> &amp; "it's" ]; var x""") for n in range(9)]
    script = f"var jsonData = {json.dumps(escaped(export))};\n var assetsJson = {{}};\n function f() {{}}"
    markup = f"<html><head><title>ChatGPT Data Export</title><script>{script}</script></head></html>"
    reading = read(markup, "chat.html")
    assert (reading.problems, reading.conversations) == ([], read(export).conversations)
    assert len(read_zip({"chat.html": markup, "conversations.json": export}).conversations) == 9


def test_in_a_folder_only_chats_count_and_in_an_export_nothing():
    saved, other = page(chatgpt("Yes")), page("<p>Some words about kites.</p>" * 9, "Blog")
    reading = read_zip({"a.html": saved, "b.html": other, "c.html": page("", address=ADDRESS)})
    assert (reading.titles, reading.codes) == (["Kites"], ["page_not_drawn"])
    assert read_zip({"a.html": saved, "conversations.json": chats("A")}).titles == ["A"]
    assert len(read_files({"a.html": saved, "MyActivity.json": [activity()]}).conversations) == 2


@pytest.mark.parametrize("address", [ADDRESS, ""])
def test_a_folder_that_comes_later_brings_the_pictures(address):
    library = Library()
    for path, data in {"K.html": with_picture("./K_files/k", address).encode(), "K_files/k": PNG}.items():
        list(library.add([File.of(path, data)]))
    (summary,) = library.find()
    picture = library.load(summary.key).branch()[1].parts[1]
    assert (library.files.resolve(picture.file).read(), library.problems) == (PNG, [])


@pytest.mark.parametrize(("second", "is_whole"), [(1, True), (2, False)])
def test_rows_may_be_numbered_from_zero(second, is_whole):
    exchange = SITES["perplexity-late-2026"][3]
    found = parts(exchange + exchange.replace('entry="0"', f'entry="{second}"'))
    assert found[2] == [MISSING] * (not is_whole) + [Text(PROMPT)]


def test_groks_inline_code_is_code():
    answer = '<div class="response-content-markdown"><p>Use <span class="!font-mono">a_*b</span></p></div>'
    assert parts(f'<div class="message-bubble">{answer}</div>') == [[Text("Use `a_*b`")]]


def test_kimis_reasoning_is_not_taken_for_its_answer():
    steps = '<div class="toolcall-container"><div class="markdown">Hm</div></div>'
    found = parts(f'<div class="segment-assistant">{steps}<div class="markdown">Yes</div></div>')
    assert found == [[Thinking("Hm"), Text("Yes")]]
