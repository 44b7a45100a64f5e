"""A format imports only what it needs, which is much of a small export's time."""

import json
import subprocess
import sys

import pytest

RUN = """import sys, chatbinder
chatbinder.convert(sys.argv[1], to=sys.argv[2], out=sys.argv[3])
print(*sys.modules)"""
ANSWER = "# Lift\n\nIt is \\(L\\), see <b>[this](https://example.org)</b>.\n\n```py\nx = 1\n```"
PARSERS = {"chatbinder.markup.tree", "chatbinder.markup.math", "markdown_it", "pygments"}


@pytest.mark.parametrize(("format_name", "needed"), [("md", set()), ("csv", set()), ("html", PARSERS)])
def test_only_a_rendered_format_imports_the_parsers(tmp_path, format_name, needed):
    chat = tmp_path / "chat.json"
    chat.write_text(
        json.dumps([{"role": "user", "content": "Why?"}, {"role": "assistant", "content": ANSWER}])
    )
    command = [sys.executable, "-c", RUN, chat, format_name, tmp_path / "out"]
    imported = subprocess.run(command, capture_output=True, text=True, check=True).stdout.split()
    assert PARSERS.intersection(imported) == needed
