import unicodedata
from pathlib import Path

import pytest

from chatbinder.model import Notice
from tests.support.outline import titled_cases
from tests.support.showcase import showcase
from tests.support.writing import talk, write


def text_of(*transcripts, **choices):
    return unicodedata.normalize("NFC", write("txt", *transcripts, **choices)[0].decode())


def answer(text):
    return text_of(talk("Go on.", text)).partition("── Assistant ")[2].partition("\n\n")[2].rstrip("\n")


@pytest.mark.parametrize(("text", "expected"), titled_cases(Path(__file__).with_name("text_cases.txt")))
def test_an_answer_reads_as_plain_text(text, expected):
    assert answer(text) == expected


def test_long_cells_wrap_so_that_the_table_fits():
    lines = answer(f"| a | b | c |\n|-|-|-|\n| x | {'word ' * 60} | {'风筝' * 60} |").split("\n")
    assert max(len(line) + line.count("风") + line.count("筝") for line in lines) <= 100
    assert "".join(lines).count("word") == "".join(lines).count("风") == 60


def test_the_title_block_and_sources():
    text = text_of(showcase())
    assert text.startswith("Harbour Kite Day\n════════════════\nChatGPT · Mar 14, 2026, 9:30 AM · gpt-5\n")
    assert "crowd.[1][2]\n" in text
    assert text.endswith("\n2. Flying safely near crowds <https://safety.example.net/crowds>\n")


def test_an_unreadable_formula_shows_its_source_and_is_reported():
    data, notices = write("txt", talk("Why?", r"$\nonesuch$"))
    assert data.endswith(b"\\nonesuch\n")
    assert notices == [Notice("bad_formula", r"\nonesuch")]


def test_a_combined_file_numbers_its_conversations_in_the_contents():
    text = text_of(talk("q", title="A"), talk("r", title="B"), combine=True)
    assert "Contents\n────────\n1. A (ChatGPT)\n2. B (ChatGPT)\n" in text
    assert "\n2. B\n════\n" in text
    assert text.count("Exported") == 1
