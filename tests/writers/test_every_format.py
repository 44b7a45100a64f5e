"""What holds for every writer, whatever the text."""

import io
import re
import unicodedata
from itertools import count

import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from chatbinder.writers.registry import FORMATS
from tests.support.commonmark import examples
from tests.support.fonts import typeset
from tests.support.formulas import FORMULAS, any_latex
from tests.support.leaving import drawing
from tests.support.office import faults
from tests.support.visible import READERS
from tests.support.writing import context_for, talk, write_files

WITH_TEXT = [name for name in FORMATS if name != "png"]
WITH_MATH = ["html", "txt", "docx", "odt", "pdf"]

# Each § becomes a word of its own.
WORD = "§"
OPENINGS = ["\n", "\n\n", "\r\n", "\n    ", "\n\t", "\n> ", "\n- ", "\n  - ", "\n7. ", "\n- [ ] ", "\n# "]
BLOCKS = ["\n```\n", "\n~~~py\n", "\n```c §\n", "\n---\n", "\n= ", "\n|§|§|\n|-|:-:|\n|", "\n$$\n"]
DEEP = ["\n" + "> " * 12, "\n" + "- " * 30, "\n" + "- " * 45]
SPANS = r"**§** `§` [§](https://example.org/) <https://example.org/§> $§$ \[\text{§}\] <sub>§</sub>"
MARKS = r"""
    * ** _ ~~ ` $ $$ \( \) \[ \] \ | [ ] ![ [1] { } # @ = " ' & &amp; < > <br> <b> <div> <!-- --> <script>
    <textarea> ]]> </w:t> #let // /* \u{41}
"""
ODD = ["\x00", "\x1b", "\x0c", "\u2028", "\ufeff", "\uffff", "\u0301", "风筝", "🪁", "ß" * 90]
fragments = st.sampled_from([*OPENINGS, *BLOCKS, *DEEP, *SPANS.split(), *MARKS.split(), *ODD])
# Any characters but those that could spell a word of ours, hide it in a link's target, or mirror it.
strays = st.text(st.characters(exclude_categories=["Cs"], exclude_characters=f"{WORD}w(^\u202e"), max_size=4)
messages = st.lists(st.one_of(fragments, fragments, st.just(f" {WORD} "), strays), max_size=25).map("".join)


def converted(format_name, said):
    """The files, and the codes of the notices."""
    if format_name in ("pdf", "png"):
        files, notices = typeset(format_name, talk(*said))
    else:
        context = context_for()
        files, notices = write_files(format_name, [talk(*said)], context), context.notices
    assert files
    return files, {notice.code for notice in notices}


def letters(format_name, files):
    """Only letters and digits, since a line may break, and a formula may change font, anywhere."""
    text = "".join(map(READERS[format_name], files))
    return re.sub(r"[^A-Za-z0-9]", "", unicodedata.normalize("NFKD", text))


def assert_in_order(words, text):
    at = 0
    for word in words:
        at = text.find(word, at) + 1
        assert at, f"{word} is missing or out of place"


def assert_valid(format_name, files):
    if format_name in ("docx", "odt"):
        assert faults(format_name, *files) == []


def test_every_format_has_a_reader():
    assert READERS.keys() == FORMATS.keys()


@pytest.mark.parametrize("format_name", WITH_TEXT)
@given(st.lists(messages, min_size=4, max_size=4))
def test_every_word_and_every_speaker_comes_out_in_order(format_name, texts):
    numbers = count()
    said = [re.sub(WORD, lambda _: f"w{next(numbers)}q", f"{text} {WORD}") for text in [*texts, ""]]
    files, notices = converted(format_name, said)
    assert "plain_fallback" not in notices
    text = letters(format_name, files)
    turns = [re.findall(r"w\d+q", message) for message in said]
    if format_name == "txt" and "┼" in files[0].decode():
        # The lines of neighbouring cells alternate.
        assert all(word in text for words in turns for word in words)
        turns = [words[-1:] for words in turns]
    assert_in_order(
        [word for n, words in enumerate(turns) for word in (("User", "Assistant")[n % 2], *words)], text
    )


@given(messages, messages)
def test_any_text_makes_a_picture(prompt, answer):
    with drawing() as drawn:
        files, notices = converted("png", [prompt, f"{answer}\n\nw0q"])
    assert "plain_fallback" not in notices
    assert "w0q" in drawn[-1]
    Image.open(io.BytesIO(files[-1])).load()


@pytest.mark.parametrize("format_name", WITH_MATH)
@given(st.lists(any_latex, min_size=3, max_size=3))
def test_any_formula_leaves_the_document_whole(format_name, formulas):
    answer = "\n\n".join(rf"\[ {tex} \] and \( {tex} \) w{n}q" for n, tex in enumerate(formulas))
    files, notices = converted(format_name, ["Go on.", answer])
    assert "plain_fallback" not in notices
    assert_in_order(["w0q", "w1q", "w2q"], letters(format_name, files))


@pytest.mark.parametrize("format_name", WITH_MATH)
# The OpenDocument validator takes at most 128 parts, and each formula is two.
@pytest.mark.parametrize("formulas", [FORMULAS[::2], FORMULAS[1::2]], ids=["even", "odd"])
def test_usual_formulas_are_all_set(format_name, formulas):
    files, notices = converted(format_name, ["Go on.", "\n\n".join(rf"\[ {tex} \]" for tex in formulas)])
    assert not notices
    assert_valid(format_name, files)


@pytest.mark.parametrize("format_name", FORMATS)
def test_no_example_of_the_commonmark_specification_fails_or_hides_the_next(format_name):
    cases = [text for text, _ in examples()]
    if format_name == "png":
        # It shares the PDF's typesetting, and painting every example would take most of a minute.
        cases = cases[::10]
    said = [message for n, text in enumerate(cases) for message in (f"w{n}q", text)]
    files, notices = converted(format_name, said)
    assert "plain_fallback" not in notices
    assert_valid(format_name, files)
    text = letters(format_name, files)
    if format_name in WITH_TEXT:
        assert_in_order([f"w{n}q" for n in range(len(cases))], text)
