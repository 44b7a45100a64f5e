import html

import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from chatbinder.readers.shared.from_html import to_markdown

CASES = [
    (
        "<h2>A <em>b</em></h2>\n<p><strong>Bold </strong>and&nbsp;it&#39;s</p><hr>",
        "## A *b*\n\n**Bold** and\u00a0it's\n\n---",
    ),
    ("<p>one<br>\ntwo</p>", "one\ntwo"),
    (r"<p>$$x_1 * \{y\}_ &lt; 2$$ and $a_{i}*b$</p>", r"$$x_1 * \{y\}_ < 2$$ and $a_{i}*b$"),
    (r"<p>$$a \\<br>- b$$ \(c_\)</p>", "$$a \\\\\n- b$$ \\(c_\\)"),
    ("<p>$5 or *$10*, snake_case, 2 * 3, [1]</p>", "$5 or \\*$10\\*, snake_case, 2 * 3, [1]"),
    ("<p># no<br>1. no<br>- no &lt;div&gt; [a](b)</p>", "\\# no\n1\\. no\n\\- no \\<div> &#91;a](b)"),
    ("<p><code>a`*b*</code></p>", "``a`*b*``"),
    ('<pre><code class="language-py">if a:\n\n    ```\n</code></pre>', "````py\nif a:\n\n    ```\n````"),
    ("<ul>\n<li>a\n<ul><li>b</li></ul>\n</li>\n<li>c</li></ul>", "- a\n  - b\n- c"),
    ('<ol start="9"><li><p>a</p><pre>x</pre></li><li>b</ol>', "9. a\n\n   ```\n   x\n   ```\n\n10. b"),
    ("<ul><li>a<li>b</ul>", "- a\n- b"),
    ("<blockquote><p>a</p><p>b</p></blockquote>", "> a\n>\n> b"),
    ('<p><a href="https://example.org/a (b)">site</a></p>', "[site](https://example.org/a%20%28b%29)"),
    (
        '<img alt="Kite" src="https://example.org/k.png"><img alt="Local" src="k.png">',
        "![Kite](https://example.org/k.png)\n\nLocal",
    ),
    (
        '<table><thead><tr><th align="right">a</th></tr></thead>'
        "<tbody><tr><td>b|c<br>d</td><td>e</td></tr></tbody></table>",
        "| a |  |\n| ---: | --- |\n| b\\|c<br>d | e |",
    ),
    ("<table><tr><td>$|x|$</td></tr></table>", "| $\\vert{}x\\vert{}$ |\n| --- |"),
    ("<p>x<sup>a+b</sup> H<sub>2</sub>O</p>", "x<sup>a+b</sup> H<sub>2</sub>O"),
    (
        "<p>a<em>[1]</em> <b>No:</b>yes <b>c</b><i>d</i>, <b>e</b>.</p>",
        "a<i>[1]</i> <b>No:</b>yes <b>c</b>*d*, **e**.",
    ),
    ("<p><b>注意：</b>这是</p>", "**注意：**这是"),
    (
        "<table><tr><th colspan=2>a<th>b<tr><td>c<td rowspan=2>d<td>e<tr><td>f<td>g<tr><td>h<td>i</table>",
        "| a |  | b |\n| --- | --- | --- |\n| c | d | e |\n| f |  | g |\n| h | i |",
    ),
    ("<script>alert(1)</script><!-- <p>no</p> --><P>kept</P></div>", "kept"),
]


@pytest.mark.parametrize(("source", "markdown"), CASES)
def test_html_becomes_markdown(source, markdown):
    assert to_markdown(source) == markdown


def test_a_huge_span_costs_little_and_keeps_the_words():
    markdown = to_markdown('<table><tr><td colspan="999999999" rowspan="0">a<tr><td>b</table>')
    assert len(markdown) < 1000
    assert markdown.endswith("| b |")


def test_deep_nesting_keeps_the_words():
    assert to_markdown("<blockquote>" * 20_000 + "kept").endswith("> kept")


@given(st.text("ab1 .*_`#>-+=[]()<&;~!:|", min_size=1).map(lambda text: " ".join(text.split())))
def test_text_stays_text(text):
    rendered = (
        MarkdownIt("commonmark").enable("strikethrough").render(to_markdown(f"<p>{html.escape(text)}</p>"))
    )
    assert rendered == (f"<p>{html.escape(text)}</p>\n" if text else "")
