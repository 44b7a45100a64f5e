"""The examples of the CommonMark specification, from its npm package."""

import re
from functools import cache
from pathlib import Path

_SPEC = Path(__file__).parents[2] / "node_modules" / "commonmark-spec" / "spec.txt"
_EXAMPLE = re.compile(r"^`{32} example\n(.*?)^\.\n(.*?)^`{32}$", re.MULTILINE | re.DOTALL)


@cache
def examples():
    """(Markdown, HTML) for each; the first is the specification's example 1."""
    found = _EXAMPLE.findall(_SPEC.read_text("utf-8").replace("→", "\t"))
    assert len(found) > 600
    return found
