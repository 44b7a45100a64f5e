"""What the Word and the OpenDocument writer must both do."""

import gc
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image as Pillow

from chatbinder.model import FileRef, Image, Notice
from chatbinder.writers.registry import FORMATS
from chatbinder.writers.shared.office import binder
from chatbinder.writers.shared.office.elements import Para
from chatbinder.writers.shared.office.links import link_target
from chatbinder.writers.shared.office.scripts import han_script, stretches
from chatbinder.writers.writer import Need
from tests.support.office import faults, lines, members
from tests.support.showcase import picture, showcase
from tests.support.writing import context_for, talk, write, write_files

both = pytest.mark.parametrize("kind", ["docx", "odt"])
# The title, the details, the export line, and the speaker's heading.
OPENING = 4


def answer(kind, markdown):
    data, _ = write(kind, talk("Go on.", markdown))
    return lines(kind, data)[OPENING + 2 :]


def pictures_in(data):
    found = members(data).items()
    return [
        Pillow.open(io.BytesIO(content))
        for name, content in found
        if name.startswith(("word/media", "Pictures"))
    ]


@both
@pytest.mark.parametrize("choices", [{}, {"combine": True, "paper": "letter"}], ids=["alone", "combined"])
def test_the_showcase_is_a_valid_file(kind, choices):
    transcripts = [showcase()] * (1 + len(choices) // 2)
    data, notices = write(kind, *transcripts, **choices)
    assert faults(kind, data) == []
    assert {notice.code for notice in notices} == {"bad_formula"}


@both
def test_odd_nesting_is_a_valid_file(kind):
    markdown = (
        "- ```\n  code first\n  ```\n- \n- # heading\n- - - deep\n\n"
        "1. | a |\n   |---|\n\n   after[^n]\n\n> | a |\n> |---|\n> | $x$ |\n\n"
        "[^n]:\n    | a |\n    |---|\n    | [b](https://example.org) |\n"
    )
    data, _ = write(kind, talk("", markdown, title='<"&> ' * 100))
    assert faults(kind, data) == []


@both
def test_the_same_conversation_gives_the_same_bytes(kind):
    assert write(kind, talk("a", "$b$"))[0] == write(kind, talk("a", "$b$"))[0]


LISTS = {
    "starts where it says": ("7. a\n8. b", ["7. a", "8. b"]),
    "starts at nought": ("0. a\n1. b", ["0. a", "1. b"]),
    "restarts": ("1. a\n2. b\n\nc\n\n1. d", ["1. a", "2. b", "c", "1. d"]),
    "nests and resumes": (
        "1. a\n   1. b\n   2. c\n2. d\n   - e\n     1. f\n3. g",
        ["1. a", "  1. b", "  2. c", "2. d", "  ◦ e", "    1. f", "3. g"],
    ),
    "holds paragraphs and code": ("1. a\n\n   b\n\n   ```\n   c\n   ```\n2. d", ["1. a", "b", "c", "2. d"]),
    "resumes after a table": ("1. a\n\n   | b |\n   |---|\n\n   c\n2. d", ["1. a", "b", "c", "2. d"]),
    "tasks": ("- [ ] a\n- [x] b\n- c", ["☐ a", "☒ b", "• c"]),
    "numbered tasks": ("1. [x] a", ["1. ☒ a"]),
}


@both
@pytest.mark.parametrize(("markdown", "expected"), LISTS.values(), ids=LISTS)
def test_lists_are_numbered_by_the_word_processor(kind, markdown, expected):
    shown = ["  " * line.level + f"{line.marker} {line.text}".strip() for line in answer(kind, markdown)]
    assert shown == expected


@both
def test_lists_deeper_than_nine_levels_keep_their_numbers(kind):
    down = [f"{'   ' * depth}1. a{depth}" for depth in range(12)]
    up = [f"{'   ' * depth}2. b{depth}" for depth in reversed(range(12))]
    found = answer(kind, "\n".join(down + up))
    assert [f"{line.marker} {line.text}" for line in found] == [line.strip() for line in down + up]
    assert max(line.level for line in found) == 8


@both
def test_code_keeps_every_space_and_tab(kind):
    code = "def f():\n    if a  <  b:\n\t\treturn 'x'  # & so\n\n  pass"
    assert [line.text for line in answer(kind, f"```python\n{code}\n```")] == [code]


@both
def test_very_long_code_keeps_every_line(kind):
    code = "\n".join(f" line {number}" for number in range(1000))
    assert "\n".join(line.text for line in answer(kind, f"```\n{code}\n```")) == code


@both
def test_a_prompt_is_as_typed(kind):
    typed = "<div> __init__ # no heading\n   C:\\new\tend"
    data, _ = write(kind, talk(typed))
    assert lines(kind, data)[OPENING].text == typed


@both
def test_an_unreadable_formula_shows_its_source(kind):
    data, notices = write(kind, talk("Go on.", r"See \(\frac{a}{\) here"))
    assert lines(kind, data)[-1].text == r"See \frac{a}{ here"
    assert notices == [Notice("bad_formula", r"\frac{a}{")]


@both
def test_a_table_of_a_hundred_columns_keeps_every_cell(kind):
    header, row = [f"h{n}" for n in range(100)], [f"c{n}" for n in range(100)]
    found = answer(kind, "\n".join("|".join(cells) for cells in (header, ["---"] * 100, row)))
    assert {line.text for line in found} - {""} == {*header, *row}


@both
def test_a_link_that_cannot_be_opened_shows_its_address(kind):
    (line,) = answer(kind, "[port](http://example.org:99999/)")
    assert line.text == "port (http://example.org:99999/)"


@both
def test_webp_is_redrawn_as_png_after_asking_for_typst(kind):
    writer = FORMATS[kind].open(context_for())
    steps = list(writer.add(talk([Image("a.webp", file=FileRef.of("a", picture("WEBP")))])))
    (data,) = writer.finish()
    assert steps == [Need(("typst",))]
    assert [(found.format, found.size) for found in pictures_in(data)] == [("PNG", (320, 200))]


@both
def test_other_pictures_need_no_typst(kind):
    images = [Image("a", file=FileRef.of("a", picture(name))) for name in ("PNG", "JPEG", "GIF")]
    writer = FORMATS[kind].open(context_for())
    assert list(writer.add(talk(images))) == []
    assert [found.format for found in pictures_in(*writer.finish())] == ["PNG", "JPEG", "GIF"]


@both
def test_a_photograph_taken_sideways_stands_upright(kind):
    exif, saved = Pillow.Exif(), io.BytesIO()
    exif[0x0112] = 6
    Pillow.new("RGB", (60, 20)).save(saved, "JPEG", exif=exif)
    data, _ = write(kind, talk([Image("a.jpg", file=FileRef.of("a", saved.getvalue()))]))
    assert [found.size for found in pictures_in(data)] == [(20, 60)]


@both
def test_a_webp_that_cannot_be_redrawn_leaves_a_placeholder(kind):
    data, notices = write(kind, talk([Image("a.webp", file=FileRef.of("a", picture("WEBP")[:40]))]))
    assert lines(kind, data)[-1].text == "[Picture: a.webp]"
    assert notices == [Notice("bad_picture", "a.webp")]


@both
def test_a_written_conversation_is_freed_without_the_collector(kind):
    def paragraphs():
        return sum(type(one) is Para for one in gc.get_objects())

    gc.disable()
    try:
        before = paragraphs()
        write(kind, showcase())
        assert paragraphs() == before
    finally:
        gc.enable()


@both
def test_a_conversation_that_fails_leaves_no_trace(kind, monkeypatch):
    context = context_for(combine=True)
    writer = FORMATS[kind].open(context)
    with monkeypatch.context() as patch:
        patch.setattr(f"chatbinder.writers.{kind}.body.Body._table", lambda *_: 1 / 0)
        with pytest.raises(ZeroDivisionError):
            list(writer.add(talk("lost", "1. lost[^a]\n\n| a |\n|---|\n\n[^a]: lost", title="lost")))
    list(writer.add(talk("kept", "1. kept[^a]\n\n[^a]: note")))
    (data,) = writer.finish()
    assert not any(b"lost" in content for content in members(data).values())
    assert faults(kind, data) == []


@both
def test_a_combined_document_too_big_for_word_comes_in_volumes(kind, monkeypatch):
    monkeypatch.setattr(binder, "VOLUME_MARKUP_BYTES", 100)
    transcripts = [talk("a", "1. b[^n]\n\n[^n]: c", title=title) for title in ("One", "Two")]
    volumes = write_files(kind, transcripts, context_for(combine=True))
    openings = [[line.text for line in lines(kind, data)] for data in volumes]
    assert [(texts[0], texts[3]) for texts in openings] == [
        ("Conversations (part 1)", "One"),
        ("Conversations (part 2)", "Two"),
    ]
    assert [line.marker for line in lines(kind, volumes[1]) if line.marker] == ["1."]


_WORDS = st.text(st.sampled_from("abé<&\"'אבمر中あ한कก😀\u0301()1., \t"), min_size=1, max_size=25)


@both
@given(_WORDS)
def test_cutting_text_by_script_loses_nothing(kind, text):
    data, _ = write(kind, talk(f"א{text}b"))
    assert lines(kind, data)[OPENING].text == f"א{text}b"


SCRIPTS = {
    "Hebrew among English": ("say שלום עולם, then", False, [("שלום עולם", "he-IL")]),
    "English among Arabic": ("هذا Python 3 (new).", True, [("هذا ", "ar-SA"), (".", "ar-SA")]),
    "Persian": ("چگونه", True, [("چگونه", "fa-IR")]),
    "Hindi and Thai": ("हिन्दी पाठ। ไทย", False, [("हिन्दी पाठ।", "hi-IN"), ("ไทย", "th-TH")]),
    "Japanese": ("凧の日。", False, [("凧の日。", "ja-JP")]),
    "Korean": ("연 날리기!", False, [("연 날리기", "ko-KR")]),
    "Han alone": ("山川", False, [("山川", "zh-CN")]),
    "a joined emoji": ("a 👨‍👩‍👧 b", False, [("👨‍👩‍👧", "")]),
    "Latin, Greek and Cyrillic": ("Iğdır, Việt, Ωμέγα, ёж", False, []),
}


@pytest.mark.parametrize(("text", "rtl", "expected"), SCRIPTS.values(), ids=SCRIPTS)
def test_scripts_are_told_apart(text, rtl, expected):
    found = stretches(text, rtl, han_script([]))
    assert [(text[start:end], script.language) for start, end, script in found] == expected


def test_han_alone_follows_its_conversation():
    ((_, _, script),) = stretches("山川", False, han_script(["これは山です"]))
    assert script.language == "ja-JP"


@pytest.mark.parametrize(
    ("url", "target"),
    [
        ("https://example.org/a?b=c&d=%20#e", "https://example.org/a?b=c&d=%20#e"),
        ("https://example.org/100% {ş}|#a#b", "https://example.org/100%25%20%7B%C5%9F%7D%7C#a%23b"),
        ("https://bücher.example/", "https://xn--bcher-kva.example/"),
        ("http://[::1]:8080/", "http://[::1]:8080/"),
        ("mailto:kim@example.org?subject=a b", "mailto:kim@example.org?subject=a%20b"),
        ("mailto:kim", ""),
        ("https://", ""),
        ("https://exa mple.org", ""),
        ("https://example..org", ""),
        ("https://[EMAIL-1]/", ""),
        ("http://localhost:port/", ""),
        pytest.param("https://example.org/" + "ü" * 400, "", id="too long once escaped"),
    ],
)
def test_link_targets_are_well_formed_or_absent(url, target):
    assert link_target(url) == target
