"""Chat text in a note: it looks the same, and triggers nothing. "·" stands for a zero-width space."""

import pytest

from tests.support.chatgpt import chat
from tests.support.exporting import converted


def shown(text, title="Kites"):
    return (
        converted([chat("Hi", text, title=title)], "md", notes=True, times=False)
        .decode()
        .replace("\u200b", "·")
    )


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("A #tag, (#b/c) and #日本", r"A \#tag, (\#b/c) and \#日本"),
        ("See [[Plans]] or [[[x]]]", r"See \[\[Plans]] or \[\[\[x]]]"),
        ("![[Secret]]", r"!\[\[Secret]]"),
        ("[[1]](https://example.org/a)", r"[\[1\]](https://example.org/a)"),
        ("a %% b %% c", r"a \%\% b \%\% c"),
        ("due:: today ^a1", r"due:·: today \^a1"),
        ("{{query x}}", "{·{query x}}"),
        ("`<% tp.a %>` `= 1` `$= dv.b()`", "`<·% tp.a %>` `·= 1` `·$= dv.b()`"),
        ("```js\n<%* run() %>\n```", "```js\n<·%* run() %>\n```"),
        ("```dataviewjs\nrun()\n```", "```text dataviewjs\nrun()\n```"),
        ("> ~~~ Query\n> x\n> ~~~", "> ~~~ text Query\n> x\n> ~~~"),
        ("- a\n    - b #deep", "- a  \n    - b #·deep"),
        ("$x^{{2}} + [[y]]$", "$x^{ {2}} + [ [y]]$"),
        ("# A\n\n## B\n\n###### C", "### A\n\n#### B\n\n###### C"),
        ("A\n===\n\n> ## B", "### A\n\n> #### B"),
    ],
)
def test_what_would_trigger_something_is_disarmed(text, expected):
    assert shown(text).endswith(f"## Assistant\n\n{expected}\n")


@pytest.mark.parametrize(
    "text",
    [
        "C# and issue #12 at https://example.org/a?b=#top or [here](https://example.org/#top)",
        "`#fff` and `a[[1]]` and `std::map`",
        "```c\n#include <a.h>\n# not a heading\nx[[0]]; a %% b\n```",
        "### Deep enough\n\n---\n\ntext",
        "$\\color{#f00}{x}$",
    ],
)
def test_the_rest_stays_as_written(text):
    assert shown(text).endswith(f"## Assistant\n\n{text}\n")


def test_a_title_triggers_nothing_in_the_properties_or_the_heading():
    text = shown("Hello", title="<% a %> [[b]] %%c%% #d")
    assert not any(trigger in text for trigger in ("<%", "\\u003c%", "[[", "%%", " #d"))


def test_the_heading_is_the_title_as_plain_text():
    assert "\n---\n\n# A \\*b\\* c\n\n## User\n" in shown("Hello", title="A *b* c")
