import pytest

from chatbinder.model import Gap, Image, Notice, Source, Text
from tests.support.chatgpt import assistant, chat, marker
from tests.support.reading import read_one
from tests.support.shown import listed_titles, parts_of, texts_of

A, B = marker("cite", "turn0search1"), marker("cite", "turn0news2", "turn0search3")
FILE = marker("filecite", "turn0file0", "L3-L8")


def page(title, **keys):
    return {"title": title, "url": f"https://example.org/{title}", **keys}


def reference(matched, title):
    return {"type": "webpage", "matched_text": matched, **page(title)}


def answer(text, *references, **metadata):
    return read_one(chat(assistant(text, content_references=list(references), **metadata)))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (f"Kites fly {A}.", "Kites fly{a}."),
        (f"🪁 Kites fly. {A} {B} Then", "🪁 Kites fly.{a}{b} Then"),
        (f"Kites {A}fly", "Kites{a} fly"),
        (f"\ue203Kites fly.\ue204 {A}\n\nNext\ue206", "Kites fly.{a}\n\nNext"),
        (f"Twice{A}{A}", "Twice{a}"),
        (f"| a |\n{A}{B}", "| a |\n\n{a}{b}"),
        (f"- {A}", "- {a}"),
        (f"`code` {A}", "`code`{a}"),
        (f"Fly {marker('memcite')}.", "Fly."),
        ("Cut \ue200cite\ue202turn0sea", "Cut"),
        (f"Broken\ue200cite\ue202turn0search9 but the prose stays{A}", "Broken but the prose stays{a}"),
        ("Stray \ue200 and \ue201 go", "Stray  and  go"),
        ("【注意】は普通の括弧 †", "【注意】は普通の括弧 †"),
        ("Write `【1†x】` for it", "Write `【1†x】` for it"),
        ("Old :contentReference[oaicite:0]{index=0}.", "Old."),
        (
            "[a](https://e.org/?utm_source=chatgpt.com) `?utm_source=chatgpt.com`",
            "[a](https://e.org/) `?utm_source=chatgpt.com`",
        ),
        (marker("entity", '["city","Lyon","in France"]') + " is big", "Lyon is big"),
        ("In " + marker("entity", '["city","Lyon",0]') + ".", "In Lyon."),
        ("Buy " + marker("product_entity", '["turn0product1","Acme Kite"]'), "Buy Acme Kite"),
        (marker("products", '{"selections":[["p1","Acme"],["p2","Zed"]]}'), "\n- Acme\n- Zed\n\n"),
        (
            "See " + marker("url", "Club", "https://example.org/a(b)"),
            "See [Club](https://example.org/a%28b%29)",
        ),
        ("See " + marker("url", "Club", "javascript:go()"), "See Club"),
        ("So " + marker("genui", '{"math_block_widget_v2":{"content":"a^2"}}'), "So \\[a^2\\]"),
    ],
)
def test_markers_leave_their_words_and_citations(text, expected):
    assert texts_of(answer(text, reference(A, "a"), reference(B, "b"))) == [expected]


def test_references_that_cover_prose_leave_it_alone():
    footnote = {"type": "sources_footnote", "matched_text": " ", "start_idx": 99, "sources": [page("listed")]}
    conversation = answer("Kites fly high", footnote, {"type": "attribution", "matched_text": "fly"})
    assert (texts_of(conversation), listed_titles(conversation)) == (["Kites fly high"], ["listed"])


@pytest.mark.parametrize("key", ["items", "fallback_items"])
def test_a_group_cites_each_of_its_pages(key):
    group = {
        "type": "grouped_webpages",
        "matched_text": A,
        "items": [],
        key: [page("a", supporting_websites=[page("b")])],
    }
    assert texts_of(answer(f"Fly{A}", group)) == ["Fly{a}{b}"]


@pytest.mark.parametrize(
    ("fields", "expected"),
    [
        (
            {"url": "https://e.org/?utm_source=chatgpt.com&p=2", "title": " A\n&amp; B "},
            Source("https://e.org/?p=2", "A & B"),
        ),
        ({"url": "https://www.e.org/k#:~:text=long", "title": ""}, Source("https://www.e.org/k", "e.org")),
        ({"url": "https://files.example/f?se=1&sig=abc", "title": "notes.pdf"}, Source("", "notes.pdf")),
        ({"alt": "([Club](https://e.org/c))"}, Source("https://e.org/c", "Club")),
    ],
)
def test_sources_are_tidy(fields, expected):
    (text,) = parts_of(answer(f"Fly{A}", {"type": "webpage", "matched_text": A, **fields}))
    assert text.citations[0].source == expected


def test_references_with_no_text_pair_in_order_within_their_kind():
    files = [{"type": "file", "name": name} for name in ("one.pdf", "two.pdf")]
    conversation = answer(f"x{FILE} y{A} z{FILE}", files[0], files[1], {"type": "webpage", **page("a")})
    assert texts_of(conversation) == ["x{one.pdf} y{a} z{two.pdf}"]


def test_references_that_cannot_be_paired_are_listed_after_the_message():
    conversation = answer(f"x{FILE} y{FILE}", {"type": "file", "name": "one.pdf"})
    assert (texts_of(conversation), listed_titles(conversation)) == (["x y"], ["one.pdf"])


def test_a_citation_with_no_source_is_reported():
    conversation = answer(f"Fly {A}.")
    assert (texts_of(conversation), conversation.notices) == (["Fly."], [Notice("unresolved_citation")])


def test_a_citation_never_changes_code():
    conversation = answer(f"```\nx = 1 {A}\n``` {B}\nDone", reference(A, "a"), reference(B, "b"))
    assert (texts_of(conversation), listed_titles(conversation)) == (["```\nx = 1\n```\nDone"], ["a", "b"])


@pytest.mark.parametrize("shift", [0, 3])
def test_daggers_are_matched_by_position_and_not_by_number(shift):
    citations = [
        {
            "start_ix": 11 + shift,
            "metadata": {"type": "image_inline", "clicked_from_url": "https://b.example/"},
        },
        {"start_ix": 2 + shift, "metadata": page("a")},
        {"start_ix": 20 + shift, "invalid_reason": "gone"},
    ]
    conversation = answer("🪁a【7†src】 b【7†src】 c【8†src】.", citations=citations)
    assert texts_of(conversation) == ["🪁a{a} b{b.example} c."]


def test_a_dagger_described_twice_is_cited_once():
    dagger = "【3†L4-L9】"
    conversation = answer(
        f"Fly{dagger}", reference(dagger, "a"), citations=[{"start_ix": 3, "metadata": page("a")}]
    )
    assert (texts_of(conversation), listed_titles(conversation)) == (["Fly{a}"], [])


def test_a_link_list_becomes_a_list_of_links():
    navlist = marker("navlist", "News", "turn0news2")
    listed = {"type": "nav_list", "matched_text": navlist, "title": "News", "items": [page("a")]}
    assert texts_of(answer(f"Read:\n{navlist}", listed)) == [
        "Read:\n\n**News**\n\n- [a](https://example.org/a)\n\n"
    ]


def test_web_pictures_are_links_in_their_place():
    strip = marker("i", "turn0image2")
    images = {
        "type": "image_v2",
        "matched_text": strip,
        "images": [{"title": "Kite", "content_url": "https://e.org/k.jpg"}],
    }
    assert parts_of(answer(f"Look:\n{strip}\nNice", images)) == [
        Text("Look:\n"),
        Image(alt="Kite", url="https://e.org/k.jpg"),
        Text("Nice"),
    ]


@pytest.mark.parametrize(
    ("widget", "notice"),
    [
        (marker("map"), Notice("unsupported_content", "map")),
        (marker("genui", '{"tide_chart":{}}'), Notice("unsupported_content", "tide_chart")),
        (marker("genui", "[" * 5000), Notice("unsupported_content", "widget")),
        (marker("image_group", '{"query":["kites"]}'), Notice("missing_file", "web images (kites)")),
    ],
    ids=["map", "chart", "deep", "pictures"],
)
def test_a_widget_leaves_a_placeholder_and_breaks_no_list(widget, notice):
    assert parts_of(answer(f"- one {widget}\n- two")) == [Text("- one\n- two"), Gap(notice)]


def test_a_writing_block_keeps_its_subject_and_body():
    text = 'Draft:\n:::writing{variant="email" id="1" subject="Hi"}\nDear Ann\n:::\n```\n:::writing{}\n```'
    assert texts_of(answer(text)) == ["Draft:\n\n**Hi**\n\nDear Ann\n\n```\n:::writing{}\n```"]


COMPONENTS = """<box gap={2} onClick={() => go("<x>")}>
    <title size="lg">Best kites</title>
    <text>Try <Entity value="Acme"/> <Cite refs={["turn0search1"]}/>, or \
<Link url="https://e.org/" title="this"/>.</text>
    <divider/>
    <text>
        - one `<b>`
          - two List<T>
    </text>
</box>"""


def test_components_are_reduced_to_their_words():
    assert texts_of(answer(COMPONENTS, reference('<Cite refs={["turn0search1"]}/>', "a"))) == [
        "### Best kites\n\nTry Acme{a}, or [this](https://e.org/).\n\n---\n\n- one `<b>`\n  - two List<T>"
    ]


def test_the_static_version_of_components_is_preferred():
    conversation = answer(COMPONENTS, reference(A, "a"), model_dil_v2={"fallbackMarkdown": f"Acme {A}"})
    assert texts_of(conversation) == ["Acme{a}"]


def test_scripted_components_are_never_run():
    conversation = answer("{@body const k = [{n: `a`}]}\n{#each k as one}\n  <text>Kite</text>\n{/each}")
    assert parts_of(conversation) == [Text("Kite"), Gap(Notice("unsupported_content", "component"))]


@pytest.mark.parametrize(
    "text", ["Put <title>Hi</title> in the head.", "```svelte\n{#each a as b}\n<box></box>\n```"]
)
def test_an_answer_about_markup_is_not_taken_for_components(text):
    assert texts_of(answer(text)) == [text]


def test_an_entitys_name_is_not_taken_for_markdown():
    assert texts_of(answer(marker("entity", '["tv_show","M*A*S*H"]'))) == [r"M\*A\*S\*H"]
