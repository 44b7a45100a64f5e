import sys

import pytest

from chatbinder.model import Notice
from chatbinder.writers.pdf import PdfWriter
from chatbinder.writers.typeset.compiler import compiler_for
from chatbinder.writers.writer import Need, UnavailableError
from tests.support.fonts import font_folder, typeset
from tests.support.pdfs import Pdf
from tests.support.writing import context_for, talk, write_files

ALWAYS = {"typst", "NotoSans_400Regular", "NotoSans_700Bold"}


def as_in_the_page(folder, text):
    """Fonts appear only once they are asked for. Returns what was asked for, and the notices."""
    context = context_for()
    context.font_folders, context.system_fonts = (folder,), False
    asked = set()
    for step in PdfWriter(context).add(talk("q", text)):
        assert isinstance(step, Need)
        for name in set(step.names) - asked - {"typst"}:
            (folder / name).symlink_to(font_folder() / name)
        asked.update(step.names)
    return {name.removesuffix(".ttf") for name in asked}, context.notices


@pytest.mark.parametrize(
    ("text", "fonts"),
    [
        ("Iğdır, Việt, Привет, γειά → ✓ $\\alpha\\oint$ `code`", []),
        ("[link](https://example.org/中文)", []),
        ("*aside*", ["NotoSans_400Regular_Italic", "NotoSans_700Bold_Italic"]),
        ("שלום", ["NotoSansHebrew_400Regular", "NotoSansHebrew_700Bold"]),
        ("👩‍🔬 🏴󠁧󠁢󠁷󠁬󠁳󠁿 1️⃣", ["Twemoji"]),
        ("这是风筝", ["NotoSansSC_400Regular"]),
        ("這是風箏", ["NotoSansTC_400Regular"]),
        ("これは凧です", ["NotoSansJP_400Regular"]),
        ("연날리기", ["NotoSansKR_400Regular"]),
        ("これは中国語の「们」です", ["NotoSansJP_400Regular", "NotoSansSC_400Regular"]),
        ("$\\text{速度}$", ["NotoSansSC_400Regular"]),
        ("🜁", ["NotoSansSymbols_400Regular"]),
    ],
)
def test_only_the_fonts_that_the_text_needs_are_asked_for(tmp_path, text, fonts):
    assert as_in_the_page(tmp_path, text) == (ALWAYS | set(fonts), [])


def test_characters_that_no_font_has_are_reported(tmp_path):
    _, notices = as_in_the_page(tmp_path, "Tibetan ཀ ཀ, private \U000f0001 and `ᠠ`")
    assert notices == [Notice("missing_glyph", "ཀ U+F0001 ᠠ")]


@pytest.mark.parametrize(
    ("letters", "family"),
    [
        ("ש", "Hebrew"),
        ("क", ""),
        ("ক", "Bengali"),
        ("க", "Tamil"),
        ("ก", "Thai"),
        ("ა", "Georgian"),
        ("ሀ", "Ethiopic"),
    ],
)
def test_each_script_is_set_in_its_own_font(letters, family):
    (data,), _ = typeset("pdf", talk(f"A letter: {letters}"))
    assert Pdf(data).font(letters) == f"NotoSans{family}-Regular"


def test_arabic_copies_as_it_was_written():
    words = "يبدأ المهرجان بعد الظهر في الساعة"
    (data,), _ = typeset("pdf", talk("q", f"{words}\n\n|الطائرة|\n|-|\n|ب|"))
    assert all(word in Pdf(data).text for word in [*words.split(), "الطائرة"])


def test_a_very_long_arabic_paragraph_is_typeset():
    assert typeset("pdf", talk("q", "السلام في " * 1500))[1] == []


def test_han_characters_take_the_shapes_of_the_language_around_them():
    (data,), _ = typeset(
        "pdf", talk("q", "直します。これはテストです。\n\n这个骨\n\n這個角\n\n한글 海\n\n# 今")
    )
    fonts = [Pdf(data).font(character).partition("-")[0] for character in "直骨角海今"]
    assert fonts == [f"NotoSans{region}" for region in ("JP", "SC", "TC", "KR", "JP")]


def test_a_machine_with_no_fonts_still_makes_a_document():
    context = context_for()
    context.system_fonts = False
    (data,) = write_files("pdf", [talk("Iğdır Привет", "**Bold** `code` $x^2$ 凧")], context)
    pdf = Pdf(data)
    assert [pdf.font(words) for words in ("Привет", "code")] == ["LibertinusSerif-Regular", "DejaVuSansMono"]
    assert context.notices == [Notice("missing_glyph", "凧")]


def test_letters_that_only_the_math_font_has_are_reported():
    context = context_for()
    context.system_fonts = False
    write_files("pdf", [talk("q", "कमल")], context)
    assert context.notices == [Notice("missing_glyph", "क म ल")]


def test_an_edition_without_typst_says_so(monkeypatch):
    compiler_for.cache_clear()
    monkeypatch.setitem(sys.modules, "typst", None)
    with pytest.raises(UnavailableError):
        write_files("pdf", [talk("Hello")], context_for())
