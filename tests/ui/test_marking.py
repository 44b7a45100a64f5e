import re

import pytest

from worker.html_events import Tag
from worker.marking import wrap


@pytest.mark.parametrize(
    ("html", "expected"),
    [
        ("<p>a <em>x&amp;</em>y</p>", "<p>a <em><mark>x&amp;</mark></em><mark>y</mark></p>"),
        ('<a title="1 > x&amp;y">&lt;b&gt;</a>', '<a title="1 &gt; x&amp;y">&lt;b&gt;</a>'),
        ("<p>x&amp;</p><p>y</p>", "<p>x&amp;</p><p>y</p>"),
        (
            "<math><mi>x&amp;y</mi><mspace/></math>x&amp;y",
            "<math><mi>x&amp;y</mi><mspace/></math><mark>x&amp;y</mark>",
        ),
    ],
)
def test_only_running_text_is_marked(html, expected):
    assert (
        wrap(html, lambda text: [(*hit.span(), Tag("mark", {})) for hit in re.finditer("x&y", text)])
        == expected
    )
