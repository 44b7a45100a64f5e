"""Numbers, long references and tall headers come out right, and the same every time."""

import io
import re
import shutil
import zipfile

import pytest

from chatbinder.model import Source
from chatbinder.writers.registry import FORMATS
from chatbinder.writers.shared.office.scripts import han_script, stretches
from chatbinder.writers.writer import Need
from tests.support.fonts import context_with_fonts, font_folder, typeset
from tests.support.pdfs import Pdf
from tests.support.writing import talk, write, write_files

SKIPPING = "4. oak\n9. elm\n10. ash\n2. yew"


def unzipped(data):
    with zipfile.ZipFile(io.BytesIO(data)) as package:
        return b"".join(map(package.read, package.namelist()))


@pytest.mark.parametrize(
    ("answer", "expected"),
    [(SKIPPING, [4, 9, 10, 2]), ("1. a\n1. b\n1. c", [1, 2, 3]), ("3) a\n\n2) b\n\n2) c", [3, 2, 2])],
)
def test_items_are_numbered_as_written_unless_all_are_alike(answer, expected):
    transcript = talk("?", answer)
    for text in (write("txt", transcript)[0].decode(), Pdf(typeset("pdf", transcript)[0][0]).text):
        assert list(map(int, re.findall(r"(?m)^ *(\d+)\. ", text))) == expected


@pytest.mark.parametrize(
    ("format_name", "pattern"),
    [
        ("html", r'<(?:ol[^>]* start|li value)="(\d+)"'),
        ("docx", r'w:ilvl="0"><w:start w:val="(\d+)"/><w:numFmt w:val="decimal"'),
        ("odt", r'<text:list-item text:start-value="(\d+)"'),
    ],
)
def test_counting_starts_again_at_each_jump(format_name, pattern):
    data, _ = write(format_name, talk("?", SKIPPING))
    assert re.findall(pattern, (data if format_name == "html" else unzipped(data)).decode()) == [
        "4",
        "9",
        "2",
    ]


@pytest.mark.parametrize("format_name", [name for name in FORMATS if name != "png"])
@pytest.mark.parametrize("use", ["[r] ", "[see][r] ", "![r] ", "[7] ", "[1] "])
def test_a_long_address_used_often_grows_the_output_in_proportion(format_name, use):
    def size(scale):
        address = "https://a.example/" + "p" * 600 * scale
        transcript = talk("?", f"{use * 150 * scale}\n\n[r]: {address}\n[7]: {address}")
        transcript.turns[1].sources = [Source(address, "Guide")]
        (data,), _ = typeset(format_name, transcript)
        return len(unzipped(data) if format_name in ("docx", "odt") else data)

    assert size(3) < 4 * size(1)


def test_a_definition_shows_once_its_uses_are_no_longer_links():
    address = "https://a.example/" + "p" * 3000
    text = write("txt", talk("?", f"{'[r] ' * 500}\n\n[r]: {address}"))[0].decode()
    assert f"[r] [r]\n\n[r]: {address}" in text


@pytest.mark.parametrize(("count", "joint"), [(1500, " "), (120, "<br>")])
def test_a_header_taller_than_a_page_is_all_shown(count, joint):
    words = [f"h{n}q" for n in range(count)]
    (data,), notices = typeset("pdf", talk("?", f"|{joint.join(words)}|b|\n|-|-|\n|c|d|"))
    assert re.findall(r"h\d+q", Pdf(data).text) == words
    assert not notices


@pytest.mark.parametrize(
    ("text", "rtl", "expected"),
    [
        ("שפה (Go) Rust טובה", True, ["שפה (", ") ", " טובה"]),
        ("שפה Go (fast) טובה", True, ["שפה ", " טובה"]),
        ("שפה Go (fast, מהר) כן", True, ["שפה ", " (", ", מהר) כן"]),
        ("لغة [Go] {C} 2 هنا", True, ["لغة [", "] {", "} 2 هنا"]),
        ("say (שלום) עולם now", False, ["שלום", "עולם"]),
        ("say שלום (עולם) now", False, ["שלום (עולם)"]),
    ],
)
def test_both_brackets_of_a_pair_have_one_direction(text, rtl, expected):
    assert [text[start:end] for start, end, _ in stretches(text, rtl, han_script([]))] == expected


MIXED = "# T\n\n3. *a* ★ ⌘ ① ᴥ[^1]\n\n|a|b|\n|-|-|\n|$x^2$|`c`|\n\n```py\nx = 1\n```\n\n[^1]: note"
EARLIER = "山川 です 🪁 ⠿ שלום $$x^2$$ *b*[^1]\n\n1. a\n\n[^1]: other"


@pytest.mark.parametrize("format_name", FORMATS)
def test_a_document_is_the_same_whatever_was_written_before(format_name, tmp_path):
    """As in the page, a font is there only once some document has asked for it."""
    context = context_with_fonts()
    context.font_folders = (tmp_path,)

    def written(answer):
        writer, files = FORMATS[format_name].open(context), []
        for steps in (lambda: writer.add(talk("?", answer)), writer.finish):
            for step in steps():
                if isinstance(step, Need):
                    for name in set(step.names) - {"typst"}:
                        shutil.copy(font_folder() / name, tmp_path)
                else:
                    files.append(step)
        return files

    first = written(MIXED)
    written(EARLIER)
    assert written(MIXED) == first
    assert write_files(format_name, [talk("?", MIXED)], context_with_fonts()) == first
