import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from chatbinder.markup.prose import code_span
from chatbinder.model import Artifact, Attachment, Gap, Image, Notice, Source, Text, Thinking, ToolCall
from chatbinder.writers.markdown.blocks import source_link
from chatbinder.writers.markdown.message import as_in_transcript, as_in_widget
from chatbinder.writers.shared.wording import spell_size
from tests.support.writing import NOW, talk, write

BOTH = {
    "line ends become LF and breaks become hard": ("a\r\nb \rc\n\nd", "a  \nb  \nc\n\nd"),
    "indented lines and backslashes need no break": ("    a\n\tb\nc\\\nd", "    a\n\tb\nc\\\nd"),
    "a line before a fence gets its break": ("a\n```\nb\nc\n```\nd\ne", "a  \n```\nb\nc\n```\nd  \ne"),
    "a blank line before a fence stays blank": ("a\n\n```\nb\n```", "a\n\n```\nb\n```"),
    "an open fence is closed": ("~~~~py\nx\n\n", "~~~~py\nx\n\n~~~~"),
    "and at its own indentation": ("1. a\n\n   ```\n   x", "1. a\n\n   ```\n   x\n   ```"),
    "a shorter fence does not close it": ("````\n```\n<b>\n````", "````\n```\n<b>\n````"),
    "nor does one four columns deeper": ("```\n    ```\nx", "```\n    ```\nx\n```"),
    "backticks later on the line make a span": ("```a``` b\nc", "```a``` b  \nc"),
    "HTML at the start of a line is escaped": ("<div>\n\n   </p>\n\n<?x", "\\<div>\n\n   \\</p>\n\n\\<?x"),
    "autolinks are spared": ("<https://example.org>\n\n<a@b.co>", "<https://example.org>\n\n<a@b.co>"),
    "but not a comment that looks like one": ("<!--a@b>", "\\<!--a@b>"),
    "the rest is left alone": ("# h <b>x</b> [1]\n\n< 5", "# h <b>x</b> [1]\n\n< 5"),
    "trailing blanks go": ("a  \n\n \n", "a"),
}

TRANSCRIPT_ALONE = {
    "math gets dollars": ("\\( a \\) and \\[b^2\\]", "$a$ and $$b^2$$"),
    "over several lines": ("\\[\na \\\\[2pt] b\n\\]", "$$  \na \\\\[2pt] b  \n$$"),
    "not in code": ("`\\(a\\)` \\(b\\)\n\n    \\(c\\)", "`\\(a\\)` $b$\n\n    \\(c\\)"),
    "but in a list item's own lines": ("- a\n\n    \\(c\\)", "- a\n\n    $c$"),
    "escaped brackets are not math": ("see \\[1\\] \\(x\\)", "see \\[1\\] $x$"),
    "nor is a group in a pattern for sed": (r"s/\(a\)/\1/ \(x\)", r"s/\(a\)/\1/ $x$"),
    "tags that take in the page": (
        "a <textarea> `<script>` \\<style>",
        "a \\<textarea> `<script>` \\<style>",
    ),
    "a hidden element": ("a <span hidden>", "a \\<span hidden>"),
    "a comment in a quote or an item": ("> <!-- a\n\n- <div>", "> \\<!-- a\n\n- \\<div>"),
    "a fence that starts an item": ("- ```\n  a\n  ```\n\nb\nc", "- ```\n  a\n  ```\n\nb  \nc"),
}


@pytest.mark.parametrize(("text", "expected"), BOTH.values(), ids=BOTH)
def test_message_text(text, expected):
    assert as_in_widget(text) == expected
    assert as_in_transcript(text) == expected


@pytest.mark.parametrize(("text", "expected"), TRANSCRIPT_ALONE.values(), ids=TRANSCRIPT_ALONE)
def test_additions_of_the_full_transcript(text, expected):
    assert as_in_transcript(text) == expected
    assert as_in_widget(text) != expected


LINE = st.tuples(
    st.sampled_from(["", "", " ", "  ", "   ", "    ", "\t", "- ", "> ", "1. ", "  - ", "> - ", "- > "]),
    st.sampled_from(
        ["```", "````", "~~~", "```py", "x", "", "<!--", "<script>", "a <textarea>", "`", "<pre"]
    ),
).map("".join)


@given(st.lists(LINE, max_size=8).map("\n".join))
def test_no_message_hides_the_next_from_a_markdown_viewer(text):
    page = MarkdownIt().render(as_in_transcript(text) + "\n\n## Next\n")
    assert page.endswith("<h2>Next</h2>\n")
    assert not any(opener in page for opener in ("<!--", "<script", "<textarea"))


@pytest.mark.parametrize(
    ("size", "expected"),
    [
        (0, "0 B"),
        (1023, "1023 B"),
        (2560, "3 KB"),
        (1 << 21, "2 MB"),
        (1310720, "1.3 MB"),
        (1048577, "1.0 MB"),
    ],
)
def test_sizes_round_halves_up(size, expected):
    assert spell_size(size) == expected


def test_names_and_sources_stay_text():
    assert code_span("`a\n ``b") == "``` `a ``b ```"
    assert source_link(Source("https://example.org/a (b)", "[x] <y")) == (
        r"[\[x\] \<y](https://example.org/a%20%28b%29)"
    )
    assert source_link(Source("javascript:alert(1)", "Trap")) == "Trap"


def test_the_whole_layout():
    transcript = talk(
        [Attachment("berth.pdf", "application/pdf", 3072)],
        [ToolCall("tides"), Text("Berth 4 [1]."), ToolCall("weather")],
        title="Mooring <b>",
    )
    transcript.turns[1].time = NOW - 600
    transcript.turns[1].sources = [Source("https://example.org/port", "Port guide")]
    assert write("md", transcript, time_zone="Europe/Berlin")[0].decode() == (
        "# Mooring \\<b>\n\nExported Sep 19, 2026, 4:10 PM (GMT+02:00)\n\n"
        "## User\n\nAttachments:\n\n- `berth.pdf` (application/pdf, 3 KB)\n\n"
        "## Assistant · Sep 19, 2026, 4:00 PM\n\nBerth 4 [1].\n\n"
        "Used tool: `tides`  \nUsed tool: `weather`\n\n"
        "Sources:\n\n1. [Port guide](https://example.org/port)\n"
    )


def test_labels_and_dates_follow_the_language():
    text = write("md", talk("Hallo", title=""), language="de", time_zone="America/St_Johns")[0].decode()
    assert text == "# Chatprotokoll\n\nExportiert am 19.09.2026, 11:40 (GMT-02:30)\n\n## Benutzer\n\nHallo\n"


@pytest.mark.parametrize(
    ("part", "expected"),
    [
        (Thinking("a\n\n```\nb"), "> **Thinking**\n> a\n>\n> ```\n> b\n> ```"),
        (Artifact("run.md", "```\nx\n```", "md"), "**run.md**\n\n````md\n```\nx\n```\n````"),
        (Image("gull.png"), "*[Picture (not in the export): gull.png]*"),
        (Image(alt="Gull", url="https://example.org/g.png"), "[Picture: Gull](https://example.org/g.png)"),
        (Gap(Notice("unknown_content", "hologram")), "*[Content of an unknown kind: hologram]*"),
        (ToolCall("sh", "ls", "a", "sh"), "Used tool: `sh`\n\n```sh\nls\n```\n\n*Result*\n\n```\na\n```"),
    ],
)
def test_parts(part, expected):
    assert write("md", talk("?", [part]))[0].decode().endswith(f"## Assistant\n\n{expected}\n")


def test_front_matter_quotes_its_values():
    transcript = talk("a", title='Say "when": now')
    transcript.created, transcript.models = NOW, ["m-1"]
    assert (
        write("md", transcript, front_matter=True)[0]
        .decode()
        .startswith(
            '---\ntitle: "Say \\"when\\": now"\nplatform: "chatgpt"\nid: "c1"\n'
            'created: "2026-09-19T14:10:00.000Z"\nmodels: ["m-1"]\n---\n\n# Say'
        )
    )


def test_a_combined_file_links_to_each_conversation():
    text = write("md", talk("a", title="One"), talk("b", title="Two"), combine=True)[0].decode()
    assert "1. [One](#conversation-1)\n2. [Two](#conversation-2)" in text
    assert '<a id="conversation-2"></a>\n\n# Two\n\n## User\n\nb\n' in text


def test_a_title_in_the_contents_is_not_markup():
    text = write("md", talk("a", title="__init__ `[*args*] &lt;"), combine=True)[0].decode()
    assert '<a href="#conversation-1">__init__ `[*args*] &amp;lt;</a>' in MarkdownIt().render(text)
