"""What a Markdown transcript does when it is opened in a viewer."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt
from mdit_py_plugins.footnote import footnote_plugin

from chatbinder.model import Text, Thinking
from chatbinder.writers.markdown.message import as_in_transcript
from tests.support.writing import talk, write

CHANGED = {
    "a remote picture": ("![gull](https://a.example/g.png)", "[gull](https://a.example/g.png)"),
    "with no words": ("![](//a.example/g)", "[//a.example/g](//a.example/g)"),
    "after an exclamation": ("Look!![g](http://a.example)", "Look! [g](http://a.example)"),
    "by reference": ("![g][r]\n\n[r]: http://a.example", "[g][r]\n\n[r]: http://a.example"),
    "which another message may define": ("![g]", "\\![g]"),
    "in a link": ("[![ci](http://a.example/b)](http://a.example)", "[ci](http://a.example)"),
    "types": ("a Set<Item>, a Vec<S>", "a Set\\<Item>, a Vec\\<S>"),
    "attributes": ('a <b onclick="f()">b</b>', 'a \\<b onclick="f()">b\\</b>'),
    "a tag over two lines": ("a <img\nsrc=x>", "a \\<img  \nsrc=x>"),
    "a tag around code": ("a <img alt='`b`'>", "a \\<img alt='`b`'>"),
    "a comment": ("a <!-- b --> c", "a \\<!-- b --> c"),
    "a tag in a formula": ("$a<b and c>d$", "$a< b and c>d$"),
    "an unsafe link": ('[*go*](JaVa&#115;cript:f(1) "t") on', "*go* on"),
    "an unsafe autolink": ("a <vbscript:f>", "a \\<vbscript:f>"),
    "an unsafe definition": ("[a]\n\n[a]: data:text/html,x", "[a]\n\n[a]\\: data:text/html,x"),
    "words that would pass for a definition": ("[Ann]: Hello.", "[Ann]\\: Hello."),
    "Obsidian's comments, embeds and templates": ("%%a ![[b]] <%c", "\\%\\%a !\\[[b]] <\\%c"),
    "backticks that pair across items": ("- `a\n- b <img src=x> `", "- `a  \n- b \\<img src=x> `"),
}
UNCHANGED = [
    "H<sub>2</sub>O<br>is <b>wet</b>, <kbd>Esc</kbd>",
    "|<ul><li>a</li></ul>|",
    "if a<b then",
    "$0<x<1$, $y>2$",
    "`<img src=x>` and `![a](http://a.example)`",
    "a\n\n    <img src=x>",
    "> ```html\n> <img src=x>\n> ```",
    "[a](src/b.py:4) [c](<my notes.md>) [d](mailto:e@a.example) <https://a.example> ![f](f.png)",
    "[^1]: Note: see above",
]


@pytest.mark.parametrize(("text", "expected"), CHANGED.values(), ids=CHANGED)
def test_what_would_fetch_run_or_hide_is_made_inert(text, expected):
    assert as_in_transcript(text) == expected


@pytest.mark.parametrize("text", UNCHANGED)
def test_what_is_harmless_stays_as_written(text):
    assert as_in_transcript(text) == text


MARKS = r"""` `` $ $$ \ \( \) | ! [ ] ]( ( ) < > " r [r] ![r] <b> </b> <img src=x> <img/> <javascript:f>"""
PIECES = [
    *[
        "\n",
        "\n\n",
        "\n    ",
        "\n- ",
        "\n> ",
        "\n```\n",
        "\n  ~~~\n",
        "\n|a|b|\n|-|-|\n",
        "\n[r]: ",
        " ",
        "# ",
    ],
    *MARKS.split(),
    *["//a.example", "javascript:f", "![r](//a.example)", "[r](javascript:f)", "](http://a.example)"],
]
LIVE = re.compile(r'<img(?! src="(?!//|http))|href="javascript:|<img src="x"')


@given(st.lists(st.lists(st.sampled_from(PIECES), max_size=12).map("".join), min_size=2, max_size=2))
def test_nothing_is_live_whatever_the_text(said):
    viewer = MarkdownIt().enable("table")
    viewer.validateLink = lambda url: True
    assert not LIVE.search(viewer.render(write("md", talk(*said))[0].decode()))


def test_each_answer_keeps_its_own_notes_throughout_a_combined_file():
    def answer(word):
        return f"{word}[^1] `[^1]`\n\n[^1]: about {word}"

    first = talk("?", answer("oak"), "?", [Thinking(answer("elm")), Text("ash[^1]"), Text("[^1]: about ash")])
    text = write("md", first, talk("?", answer("yew")), combine=True)[0].decode()
    page = MarkdownIt().use(footnote_plugin).render(text)
    notes = dict(re.findall(r'<li id="fn(\d)"[^>]*><p>about (\w+)', page))
    cited = re.findall(r'(\w+)<sup class="footnote-ref"><a href="#fn(\d)"', page)
    assert [(word, notes[number]) for word, number in cited] == [(w, w) for w in ("oak", "elm", "ash", "yew")]
    assert page.count("<code>[^1]</code>") == 3


def test_each_answer_keeps_its_own_links():
    one, two = (f"[Doc] [doc][] [it][doc]\n\n[doc]: https://{site}.example" for site in "ab")
    page = MarkdownIt().render(write("md", talk("?", one, "?", two))[0].decode())
    expected = [(site, words) for site in "ab" for words in ("Doc", "doc", "it")]
    assert re.findall(r'"https://(.)\.example">(\w+)', page) == expected
