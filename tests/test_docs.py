"""The manual's examples and links, against the product."""

import re
import shlex
import sys
from pathlib import Path
from types import ModuleType

import docx
import pytest

from chatbinder.cli.arguments import build_parser
from chatbinder.readers import records
from chatbinder.writers.registry import FORMATS, Format
from tests.support.chatgpt import example_zip
from tests.support.exporting import converted

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def examples(name):
    return re.findall(r"```python\n(.*?)```", (ROOT / "docs" / name).read_text("utf-8"), re.DOTALL)


def test_a_platform_and_a_format_are_each_one_module_and_one_line(monkeypatch):
    reader, writer = ModuleType("parrot"), ModuleType("tally")
    for source, module in zip(examples("architecture.md"), (reader, writer), strict=True):
        exec(source, vars(module))
    monkeypatch.setattr(records, "READERS", (reader.READER, *records.READERS))
    monkeypatch.setitem(records._BY_NAME, "parrot", reader.READER)
    monkeypatch.setitem(sys.modules, "chatbinder.writers.tally", writer)
    monkeypatch.setitem(FORMATS, "tally", Format("txt", "text/plain", "tally:TallyWriter"))
    assert (
        converted([{"parrot_lines": [{"mine": True, "words": "Hi"}, {"words": "Hi"}]}], "tally") == b"Hi: 2\n"
    )


def test_the_python_example_runs(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "export.zip").write_bytes(example_zip())
    exec(*examples("python.md"), {})
    assert (len(list(tmp_path.glob("notes/*.md"))), len(list(tmp_path.glob("documents/*.docx")))) == (3, 2)


def test_every_flag_is_documented():
    manual = "".join(page.read_text("utf-8") for page in PAGES)
    flags = set(re.findall(r"--(?!no-)[a-z-]+", build_parser().format_help())) - {"--help"}
    assert {flag for flag in flags if flag not in manual} == set()


def test_every_command_is_one_that_the_parser_takes(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    docx.Document().save("letterhead.dotx")
    manual = "".join(page.read_text("utf-8") for page in PAGES)
    commands = re.findall(r"^(?:pbpaste \| )?chatbinder (.*)", manual, re.MULTILINE)
    assert commands
    for command in commands:
        assert build_parser().parse_known_args(shlex.split(command, comments=True))[1] == []


def test_the_readme_links_every_page():
    linked = re.findall(r"\]\(docs/(\w+\.md)\)", PAGES[0].read_text("utf-8"))
    assert set(linked) == {page.name for page in PAGES[1:]}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_files_and_headings(page):
    prose = re.sub(r"```.*?```|`[^`\n]*`", "", page.read_text("utf-8"), flags=re.DOTALL)
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", text.lower()).replace(" ", "-") for text in headings]
