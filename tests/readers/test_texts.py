# ruff: noqa: E501 (a break in a case would change it)
import json

import pytest

import chatbinder
from chatbinder.model import Citation, Notice, Source, Text, Thinking
from chatbinder.readers.clipboard import read_paste
from chatbinder.readers.paste import paste_record, read_record, record_again
from chatbinder.readers.shared.refusal import NoChatError
from chatbinder.readers.texts.damage import repaired
from tests.support.exports import chats
from tests.support.pages import ANSWER, CHAT_ID, PROMPT, SECRETS, SITES, chatgpt, katex, page
from tests.support.reading import read, read_one, read_zip

REPAIRS = [
    ("So:\n\n[\n\\frac{a}{b}\n===========\n\nc\n]\n\nDone", "So:\n\n\\[ \\frac{a}{b} = c \\]\n\nDone"),
    ("[\nE = mc^2\n]", "\\[ E = mc^2 \\]"),
    ("[\ny\n=\n\n## \\pi x\n\n# 1\n\nz\n]", "\\[ y = \\pi x - 1 = z \\]"),
    ("# [\n\\alpha\n+ 1\n\n\\beta\n]", "\\[ \\alpha + 1 = \\beta \\]"),
    ("# [\n\\alpha\n\\beta\n\\gamma\n]", "\\[ \\alpha = \\beta \\gamma \\]"),
    ("## [\n\\pi\n\n# a\n+ b\n\nc\n]", "\\[ \\pi - a + b = c \\]"),
    ("> # [\n> \\pi\n>\n> 3\n> ]", "> \\[ \\pi = 3 \\]"),
    ("# [\n\n\\pi\n]", "\\[ = \\pi \\]"),
    ("( \\pi ), ( E = mc^2 ), ( a ), ( 2019 ), ( or so ), [ x ]", "\\(\\pi\\), \\(E = mc^2\\), \\(a\\), ( 2019 ), ( or so ), [ x ]"),
    ("$$\n\\pi\n===\n\n3\n$$", "\\[ \\pi = 3 \\]"),
    ("1. Area:\n   [\n   \\pi r^2\n   ]\n> [\n> x^2\n> ]", "1. Area:\n   \\[ \\pi r^2 \\]\n> \\[ x^2 \\]"),
    ("[\n\\int_0^1 f(x),dx ;=; 5%\n]", "\\[ \\int_0^1 f(x)\\,dx \\;=\\; 5\\% \\]"),
    ("[\n\\exp!\\left{ n! \\right}, k \\in {0,1}\n]", "\\[ \\exp\\!\\left\\{ n! \\right\\}, k \\in \\{0,1\\} \\]"),
    ("[\n\\hat{y}*{i} + \\sum*{j} a^* * b\n]", "\\[ \\hat{y}_{i} + \\sum_{j} a^* * b \\]"),
    ("[\n\\begin{cases} 1 \\\n2 \\end{cases}\n]", "\\[ \\begin{cases} 1 \\\\ 2 \\end{cases} \\]"),
    ("With (\\alpha = x), (x) and (f_1) (see (x^2)).", "With \\(\\alpha = x\\), \\(x\\) and \\(f_1\\) (see \\(x^2\\))."),
    ("(\\pi a) in step (a), file(s), (USA), (2019), (n = 30)", "\\(\\pi a\\) in step (a), file(s), (USA), (2019), (n = 30)"),
    ("其中(\\theta)是 [ \\sqrt{2} ]", "其中\\(\\theta\\)是 \\[ \\sqrt{2} \\]"),
]  # fmt: skip
ORDINARY = [
    "A list (x) of [1] things (see above), and (n^2) of them.",
    'Title\n=====\n\n[\n  "a_b",\n  "c=d"\n]\n\n[\n1,\n2\n]',
    "In (C:\\Users\\me), (\\n) and (\\d+) stay. So does `(\\alpha)`.\n```\n[\n\\alpha\n]\n```",
    "Intact: \\( (\\alpha) \\), $f (\\beta)$ and\n$$\n(\\gamma)\n$$ [link](\\alpha)",
]


@pytest.mark.parametrize(("damaged", "expected"), REPAIRS + [(text, text) for text in ORDINARY])
def test_formulas_are_repaired_only_where_tex_is_evident(damaged, expected):
    assert repaired(damaged) == expected


def turns(conversation):
    return [(each.role, *(part.text for part in each.parts)) for each in conversation.branch()]


def pasted(text="", html=""):
    return read_paste({"text/plain": text, "text/html": html})


@pytest.mark.parametrize(
    "text",
    [
        'Wind. ([Club][1])\n\n[1]: https://a.org/?utm_source=chatgpt.com "Club"\n',
        "Wind. ([Club](https://a.org/?utm_source=chatgpt.com))",
        '[cite_start]Wind.[^1_1] [cite: 3, 4]:contentReference[oaicite:0]{index=0}\n\n[^1_1]: https://a.org/ "Club"',
    ],
)
def test_citations_are_kept_and_their_debris_goes(text):
    assert pasted(text).branch()[0].parts == [Text("Wind.", (Citation(5, Source("https://a.org/", "Club")),))]


def test_ordinary_links_stay():
    text = "See [the club][1] ([map](https://b.org)) and `a[1]`.\n\n[1]: https://a.org"
    assert pasted(text).branch()[0].parts == [Text(text)]


@pytest.mark.parametrize(
    ("text", "html", "expected", "notices"),
    [
        ("**Hi** $x$", "<p><b>Hi</b> $x$</p>", "**Hi** $x$", []),
        ("So (\\alpha)", f"<p>So {katex('a_1')}</p>", "So \\(a_1\\)", []),
        ("So (\\alpha)", "<p>So (\\alpha)</p>", "So \\(\\alpha\\)", ["formulas_repaired"]),
        ("So $x^2$", '<p><b>So</b> <span class="katex">x2</span></p>', "So $x^2$", []),
        (
            "shCopy\n# a",
            "<pre><div>sh<button>Copy</button></div><code># a</code></pre>",
            "```sh\n# a\n```",
            [],
        ),
        ("## A\n- b", "<div><span>## A</span></div><div>- b</div>", "## A\n- b", []),
        ("", "<p>a<span>\xa0</span><em>b</em></p>", "a *b*", []),
    ],
)
def test_the_flavour_that_keeps_more_is_taken(text, html, expected, notices):
    found = pasted(text, html)
    assert (turns(found), found.notices) == ([("assistant", expected)], list(map(Notice, notices)))


@pytest.mark.parametrize("era", SITES)
def test_a_whole_page_gives_its_turns(era):
    found = pasted(" ".join(SECRETS), page(SITES[era][3]))
    assert turns(found) == [("user", PROMPT), ("assistant", ANSWER)]


def test_the_text_of_a_whole_page_loses_its_sidebar_and_footer():
    text = "Divorce lawyers\nYou said:\nWhy?\nChatGPT said:\nSo.\npython\nCopyEdit\nx\nChatGPT can make mistakes. OK"
    found = pasted(text)
    assert (found.platform, turns(found)) == ("chatgpt", [("user", "Why?"), ("assistant", "So.\nx")])
    assert found.notices == [Notice("plain_copy"), Notice("skipped_opening")]


def test_a_blank_paste_is_refused():
    with pytest.raises(NoChatError, match="empty_paste"):
        pasted(" \n", "<p> </p>")


def test_a_record_can_be_added_to_and_corrected():
    record = paste_record({"text/plain": "Why *so*?", "text/html": "<b>Why *so*?</b>"}, role="user")
    answer = "# Lift\n\n(\\alpha) rules ([Club](https://a.org/?utm_source=openai))"
    longer = paste_record({"text/plain": answer}, record)
    longer["messages"][1]["text"] = "<think>Hm</think>" + longer["messages"][1]["text"].replace(
        "rules", "wins"
    )
    found = read_one(json.dumps(longer))
    assert (found.id, found.title, found.notices) == (
        record["id"],
        "Why *so*?",
        [],
    )
    assert [each.parts for each in found.branch()] == [
        [Text("Why *so*?")],
        [
            Thinking("Hm"),
            Text("# Lift\n\n\\(\\alpha\\) wins", (Citation(23, Source("https://a.org/", "Club")),)),
        ],
    ]


LINK = f"https://chatgpt.com/c/{CHAT_ID}"
REPLY = "## Lift\n\n---\n\n```\n## Prompt:\n**User**\n```"
QUOTED = REPLY.replace("\n", "\n> ")
TRANSCRIPTS = {
    "pionxzh": (
        "chatgpt",
        f'---\ntitle: Kites\nsource: {LINK}\n---\n\n# Kites\n\n#### You:\n<time datetime="2026-01-05T07:22:00Z">7</time>'
        f"\n\nWhy?\n\n#### ChatGPT:\n{REPLY}",
    ),
    "pionxzh-text": ("chatgpt", f"You:\nWhy?\n\nChatGPT:\n{REPLY}"),
    "convoviz": ("chatgpt", f"---\ntitle: Kites\n---\n# Me\n\nWhy?\n\n---\n# ChatGPT\n\n{REPLY}\n\n---\n"),
    "nexus": (
        "chatgpt",
        f"---\nnexus: x\n---\n\n# Title: Kites\n\nCreated: today\nChat URL: {LINK}\n\n>[!nexus_user] **User** - 1\n"
        f"> Why?\n<!-- UID: a -->\n\n>[!nexus_agent] **Assistant** - 2\n> {QUOTED}\n<!-- UID: b -->\n\n---\n",
    ),
    "exporter": (
        "chatgpt",
        f"# Kites\n\n**User:** Ada Quill (ada@example.org)  \n**Exported:** 1/2/2026  \n**Link:** [{LINK}]({LINK})\n\n"
        f"## Prompt:\n8/4/2026, 1:37:03 PM\n\nWhy?\n\n## Response:\nThought for 9s\n\n{REPLY}\n\n---\n"
        "Powered by [ChatGPT Exporter](https://example.org)",
    ),
    "specstory": (
        "",
        "<!-- Generated by SpecStory -->\n\n# Kites\n\n_**User (2026-01-05 07:22Z)**_\n\nWhy?\n\n---\n\n"
        f"_**Agent (model o3)**_\n\n{REPLY}\n\n---\n",
    ),
    "cursor": (
        "cursor",
        f"# Kites\n_Exported on 1/2/2026 from Cursor (1.0)_\n\n---\n\n**User**\n\nWhy?\n\n---\n\n**Cursor**\n\n{REPLY}",
    ),
    "gemini-cli": ("gemini-cli", f"🧑‍💻 ## USER\n\nWhy?\n\n---\n\n## MODEL ✨\n\n{REPLY}"),
    "perplexity": (
        "perplexity",
        f'<img src="https://example.org/pplx-full-logo.png"/>\n\n# Why?\n\n{REPLY}\n\n<div align="center">⁂</div>',
    ),
}  # fmt: skip


@pytest.mark.parametrize("writer", TRANSCRIPTS)
def test_each_exporters_transcript(writer):
    platform, text = TRANSCRIPTS[writer]
    (found,) = read_zip({"a.md": text.replace("\n", "\r\n").encode("utf-8-sig")}).conversations
    assert (found.platform, turns(found)) == (platform, [("user", "Why?"), ("assistant", REPLY)])
    assert (found.title, found.id) == ("Kites" if "Kites" in text else "Why?", CHAT_ID * (LINK in text))
    assert not any(secret in repr(found) for secret in SECRETS)


@pytest.mark.parametrize("name", ["chat", "-"])
@pytest.mark.parametrize("writer", TRANSCRIPTS)
def test_a_transcript_needs_no_extension_and_may_have_spaces_after_its_lines(writer, name):
    text = TRANSCRIPTS[writer][1]
    found, plain = read_one(text.replace("\n", " \n"), name), read_one(text, "a.md")
    assert [(role, words.replace(" \n", "\n")) for role, words in turns(found)] == [
        (role, words.replace(" \n", "\n")) for role, words in turns(plain)
    ]
    assert found.title == plain.title


@pytest.mark.parametrize("name", ["a.txt", "chat"])
@pytest.mark.parametrize(
    "text",
    [
        "User:\xa0Pourquoi\xa0?\nAssistant:\xa0Voilà",
        "##\xa0User\xa0\n\nPourquoi\xa0?\n\n## Assistant\t\n\nVoilà",
        "Vous avez dit\xa0:\nPourquoi\xa0?\nChatGPT a dit\u202f:\nVoilà",
        "# A\xa0\n\nExported today (GMT+00:00) \n \n## User \n \nPourquoi\xa0?\n\n## Assistant\xa0\n\nVoilà\n ",
    ],
)
def test_any_space_will_do_in_a_label_and_the_words_keep_theirs(text, name):
    assert turns(read_one(text, name)) == [("user", "Pourquoi\xa0?"), ("assistant", "Voilà")]


def test_a_file_of_no_known_kind_needs_labels():
    assert read("# Build\n\n- all", "Makefile").codes == ["not_export"]


@pytest.mark.parametrize(
    ("name", "text"), [("a.txt", "User: Café?\nAssistant: Yes"), ("a.html", page(chatgpt("Yes", "Café?")))]
)
def test_a_legacy_encoding_is_named_as_the_cause(name, text):
    reading = read(text.encode("cp1252"), name)
    assert (turns(reading.conversations[0])[0], reading.codes) == (("user", "Caf\ufffd?"), ["bad_encoding"])
    assert read(text.replace("é", "\ufffd"), name).codes == []


@pytest.mark.parametrize(
    ("name", "text", "title", "body"),
    [
        ("a.md", "# Kites\n\nThey *fly*.", "Kites", "They *fly*."),
        ("My notes.md", "[1] They fly.", "My notes", "[1] They fly."),
        ("a.txt", "---\ntitle: Kites\n---\n- They fly.", "Kites", "- They fly."),
        ("-", "They fly.", "They fly.", "They fly."),
        ("-", "<p>They <b>fly</b>.</p>", "They fly.", "They **fly**."),
    ],
)
def test_any_other_markdown_is_one_answer(name, text, title, body):
    found = read_one(text, name)
    assert (found.title, turns(found)) == (title, [("assistant", body)])


@pytest.mark.parametrize("options", [{"language": "tr"}, {"front_matter": True}, {"combine": True}])
def test_our_own_markdown_is_read_when_chosen_and_never_swept_in(options, tmp_path):
    (source := tmp_path / "conversations.json").write_text(json.dumps(chats(["A*", "B"])))
    chatbinder.convert(source, to="md", out=tmp_path / "out", options=chatbinder.Options(**options))
    written = [path for path in sorted((tmp_path / "out").glob("*.md")) if "index" not in path.name]
    found = [each for path in written for each in read(path).conversations]
    expected = {each.title: turns(each) for each in read(source).conversations}
    assert {each.title: turns(each) for each in found} == expected
    assert read_zip({path.name: path for path in written}).codes == ["not_transcripts"]


def test_a_readme_and_an_exports_text_files_are_not_swept_in():
    transcript = TRANSCRIPTS["cursor"][1]
    readme = "# Tool\n\n## User\n\nA person.\n\n## Assistant\n\nA model."
    reading = read_zip({"README.md": readme, "chats/a.md": transcript})
    assert (reading.titles, reading.problems) == (["Kites"], [])
    assert read_zip({"a.md": transcript, "conversations.json": chats("A")}).titles == ["A"]


@pytest.mark.parametrize("label", ["{}: ", "**{}:** ", "**{}**: "])
def test_a_message_may_begin_on_its_labels_line(label):
    said = [("user", "hi"), ("assistant", "ho\nhum"), ("user", "more"), ("assistant", "yes")]
    text = "\n".join(label.format(role.title()) + words for role, words in said)
    assert turns(pasted(text)) == turns(read_one(f"# Kites\n\n{text}", "u.txt")) == said
    quoting = f"A sample dialogue:\n\n{text}"
    assert turns(pasted(quoting)) == [("assistant", quoting)]


def test_items_keep_the_numbers_that_a_page_gives_them():
    items = '<ol start="3"><li>a</li><li value="7">b</li><li>c</li></ol>'
    found = pasted(html=page(chatgpt(items, items)))
    assert [words for _, words in turns(found)] == ["3. a\n7. b\n8. c"] * 2


def test_a_pastes_warning_goes_when_its_message_is_corrected_or_removed():
    record = paste_record({"text/plain": "User: Why?\nAssistant: So (\\alpha)"}) | {"time": 1770000000}
    upload = '<div class="truncate font-semibold">a.pdf</div>Read'
    held = read_record(paste_record({"text/html": page(chatgpt("Yes", upload))}, record))
    repair, lost = Notice("formulas_repaired"), Notice("missing_file", "a.pdf")

    def corrected(at, text):
        again = record_again(held)
        again["messages"][at : at + 1] = [again["messages"][at] | {"text": text}] * bool(text)
        return read_record(again)

    assert held.notices == corrected(0, "How?").notices == corrected(2, "See").notices == [repair, lost]
    assert (corrected(1, "So \\(\\beta\\)").notices, corrected(2, "").notices) == ([lost], [repair])
    assert corrected(0, "How?").created == 1770000000


@pytest.mark.parametrize("formula", ["\\(v_{0}^2 \\ge \\pi\\)", "$v_{0}^2 \\ge \\pi$"])
def test_a_title_spells_out_the_formulas_of_its_answer(formula, tmp_path):
    record = paste_record({"text/plain": f"A *kite* rises if {formula}\n\nMind the trees."})
    (path := tmp_path / "paste.json").write_text(json.dumps(record))
    chatbinder.convert(path, to="md", out=tmp_path)
    assert read_record(record).title == "A kite rises if v₀² ≥ π"
    assert next(tmp_path.glob("*.md")).read_text("utf-8").startswith("# A kite rises if v₀² ≥ π\n")
