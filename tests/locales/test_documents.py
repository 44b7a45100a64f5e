"""Every language in every format."""

import re
import unicodedata
from collections import Counter
from pathlib import Path

import pytest
from bs4 import BeautifulSoup

from chatbinder.locales import LANGUAGES, Labels
from chatbinder.locales.labels import RECOGNISED, catalogue
from chatbinder.model import Text, Thinking
from chatbinder.readers.texts import own
from chatbinder.writers.registry import FORMATS
from chatbinder.writers.writer import Need
from tests.support.fonts import context_with_fonts, typeset
from tests.support.office import faults
from tests.support.page import members
from tests.support.pdfs import Pdf
from tests.support.visible import READERS
from tests.support.writing import talk, write, write_files

CHAT = talk("Which knot?", [Thinking("Slips matter."), Text("A bowline.\n\nعقدة الحلقة لا تنزلق.")])
# These name the speakers by their roles, for programs.
UNLABELLED = {"json", "messages", "jsonl"}


def letters(text):
    """In any order and without their marks, as a PDF gives back some scripts."""
    return Counter(one for one in unicodedata.normalize("NFKD", text) if one.isalpha())


@pytest.mark.parametrize("language", LANGUAGES)
def test_a_language_is_written_in_every_format(language):
    speaker = Labels(language)("assistant")
    for name in FORMATS:
        context = context_with_fonts(language=language, region="en" if name == "csv" else "")
        (data,) = write_files(name, [CHAT], context)
        assert context.notices == [], name
        if name == "png":
            assert data.startswith(b"\x89PNG")
        elif name == "pdf":
            assert letters(speaker) <= letters(READERS[name](data))
        else:
            assert ("A bowline." if name in UNLABELLED else speaker) in READERS[name](data), name


@pytest.mark.parametrize("language", LANGUAGES)
def test_the_pages_fonts_can_set_every_label(language):
    words = [*catalogue(language, "labels").values(), *catalogue(language, "notices").values()]
    _, notices = typeset("pdf", talk(" ".join(sorted(set(" ".join(words).split())))), language=language)
    assert notices == []


@pytest.mark.parametrize(
    ("language", "font"),
    [("ja", "JP"), ("ko", "KR"), ("zh", "SC"), ("zh-Hant", "TC"), ("th", "Thai"), ("he", "Hebrew")],
)
def test_labels_alone_fetch_their_own_font_and_no_other(language, font, tmp_path):
    context = context_with_fonts(language=language)
    (stock,), context.font_folders = context.font_folders, (tmp_path,)
    fetched = set()
    for need in FORMATS["png"].open(context).add(talk("Which knot?")):
        for name in set(need.names) - {"typst"} if isinstance(need, Need) else ():
            (tmp_path / name).write_bytes((stock / name).read_bytes())
            fetched.add(name.partition("_")[0])
    assert fetched == {"NotoSans", f"NotoSans{font}"}


@pytest.mark.parametrize("kind", ["docx", "odt"])
@pytest.mark.parametrize("language", ["ar", "ja", "th"])
def test_office_files_are_valid_in_each_kind_of_script(kind, language):
    assert faults(kind, write(kind, CHAT, CHAT, language=language, combine=True)[0]) == []


@pytest.mark.parametrize(("language", "frame"), [("he", "rtl"), ("de", "ltr")])
@pytest.mark.parametrize("kind", ["html", "epub"])
def test_the_frame_of_a_page_turns_and_messages_keep_their_direction(kind, language, frame):
    data, _ = write(kind, CHAT, language=language, reasoning=True)
    markup = data if kind == "html" else members(data)["EPUB/chapter1.xhtml"].partition(b"?>")[2]
    page = BeautifulSoup(markup, "html.parser")

    def direction(words):
        parents = page.body.find(string=lambda text: words in text).parents
        return next((one["dir"] for one in parents if one.has_attr("dir")), "ltr")

    said = [Labels(language)("assistant"), "Kite knots", "Which knot?", "Slips matter.", "عقدة"]
    assert list(map(direction, said)) == [frame, "ltr", "ltr", "ltr", "rtl"]


def test_the_frame_of_a_pdf_turns_and_messages_keep_their_direction():
    (data,), _ = typeset("pdf", talk("Which knot?", "A bowline."), language="he")
    pdf = Pdf(data)
    assert pdf.box("A bowline.")[0] < 100 < 400 < pdf.box("ChatGPT")[0]


def test_a_hebrew_date_does_not_cling_to_the_name_before_it():
    chat = talk("Which knot?")
    chat.created = 1773480600.0
    (data,), _ = typeset("pdf", chat, language="he")
    pdf = Pdf(data)
    assert pdf.box("14")[0] < pdf.box("ChatGPT")[0]


def test_our_markdown_is_known_by_the_labels_that_the_page_has_of_every_language():
    asked = re.findall(r"_any_language\([\"'](\w+)", Path(own.__file__).read_text("utf-8"))
    assert set(asked) == set(RECOGNISED)
    for language in LANGUAGES:
        assert own.is_own(write("md", CHAT, language=language)[0].decode()), language
