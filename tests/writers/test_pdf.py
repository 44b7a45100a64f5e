import io
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image as Pillow

from chatbinder.markup.highlight import PALETTE
from chatbinder.model import FileRef, Image, Notice, Text
from chatbinder.writers import pdf as pdf_writer
from chatbinder.writers.shared import design
from chatbinder.writers.typeset import compiler
from tests.support.exporting import documents, export_all, library_of
from tests.support.fonts import context_with_fonts, typeset
from tests.support.pdfs import Pdf
from tests.support.samples import sample_params
from tests.support.showcase import TITLE, picture, showcase
from tests.support.writing import talk

# A line may end in a space, which hangs in the margin.
LEFT, RIGHT = design.MARGIN - 1, design.PAPER["a4"][0] - design.MARGIN + 3


def read(*transcripts, expected=(), **choices):
    (data,), notices = typeset("pdf", *transcripts, **choices)
    assert [notice.code for notice in notices] == list(expected)
    return Pdf(data)


def answer(text, expected=()):
    return read(talk("Tell me.", text), expected=expected)


def squeezed(text):
    return re.sub(r"\s", "", text)


def assert_within_margins(pdf):
    left, right = pdf.span()
    assert left >= LEFT
    assert right <= RIGHT


@pytest.fixture(scope="module")
def shown():
    return read(showcase(), expected=["bad_formula"])


def test_the_showcase_stays_within_the_margins(shown):
    assert_within_margins(shown)


def test_properties_and_page_numbers(shown):
    metadata = shown.document.get_metadata_dict()
    assert metadata["Title"] == TITLE
    assert metadata["CreationDate"].startswith("D:20260919141000")
    assert shown.footer(1) == f"{TITLE} 2 / {len(shown.pages)}"


def test_structure_is_tagged(shown):
    kinds = {kind for kind, _ in shown.tags()}
    assert kinds >= {"H1", "H2", "H3", "P", "L", "Table", "TH", "Code", "BlockQuote", "Note", "Link"}
    assert all(alt for kind, alt in shown.tags() if kind in ("Figure", "Formula"))
    assert len(shown.pictures()) == 4


@pytest.mark.parametrize("paper", ["a4", "letter"])
def test_paper(paper):
    assert read(talk("Hello"), paper=paper).pages[0].get_size() == pytest.approx(design.PAPER[paper])


def test_the_same_conversation_gives_the_same_bytes():
    assert typeset("pdf", showcase())[0] == typeset("pdf", showcase())[0]


def test_bookmarks_follow_turns_and_headings():
    assert answer("Gladly.\n\n# Knots\n\n## Hitches").bookmarks() == [
        (0, "Kite knots"),
        (1, "User: Tell me."),
        (1, "Assistant: Gladly."),
        (2, "Knots"),
        (3, "Hitches"),
    ]


def test_links_are_live_unless_too_long_for_a_pdf():
    pdf = answer(f"[one](https://example.org/a?b=1) [two](https://example.org/{'x' * 9000})")
    assert pdf.links() == ["https://example.org/a?b=1"]
    assert "one two" in pdf.text


@pytest.mark.parametrize(
    "typed",
    [
        '#panic("x")',
        '"); panic(); ("',
        "a\\",
        "\\u{41} \\n",
        "$x$ *b* _i_ <l> @r",
        "// c /* d",
        "-- --- ... 'q' ~",
    ],
)
def test_typst_syntax_is_only_text(typed):
    pdf = read(talk(typed, f"```\n{typed}\n```", title=typed))
    assert pdf.text.count(typed) == 3


@given(st.lists(st.text(st.characters(codec="utf-8"), max_size=40), min_size=1, max_size=3))
def test_no_text_fails_or_hides_the_next_message(texts):
    said = [turn for n, text in enumerate(texts) for turn in (f"asked{n}\n\n{text}", f"said{n}\n\n{text}")]
    (data,), notices = typeset("pdf", talk(*said, "theend", title=texts[0]))
    assert not {"plain_fallback", "failed"} & {notice.code for notice in notices}
    markers = [f"{word}{n}" for n in range(len(texts)) for word in ("asked", "said")]
    assert re.findall(r"asked\d|said\d|theend", Pdf(data).text) == [*markers, "theend"]


@given(
    st.lists(
        st.sampled_from([*"*_`>|-#[]()$\\{}^&~ \n", "\n\n", "a", "1. ", "[^1]", "[^1]: ", "אב", "中", "```"])
    )
)
def test_any_markdown_is_typeset_in_full(pieces):
    _, notices = typeset("pdf", talk("q", "".join(pieces)))
    assert {notice.code for notice in notices} <= {"bad_formula", "too_deep"}


@pytest.mark.parametrize("word", ["W" * 150, "a1b2" * 60, "Ж" * 90, "https://example.org/" + "x" * 200])
@pytest.mark.parametrize(
    "form", ["{}", "# {}", "`{}`", "> 1. - **{}**", "```js\n{}\n```", "|a|b|c|\n|-|-|-|\n|{}|x|y|"]
)
def test_long_words_break_and_copy_cleanly(form, word):
    pdf = answer(form.format(word))
    assert_within_margins(pdf)
    assert word in squeezed(pdf.text)


@pytest.mark.parametrize(
    "text", ["**ab**`cd`" * 60, "```js\n" + "f(1)," * 80 + "\n```", "。" * 120, "a\u00a0" * 120, "😀" * 90]
)
def test_a_long_word_made_of_short_parts_breaks(text):
    assert_within_margins(answer(text))


def test_a_long_title_fits_its_page_the_contents_and_the_footer():
    assert_within_margins(read(talk("Hi", title="W" * 200), talk("Hi", title="風" * 90), combine=True))


def test_words_in_narrow_cells_stay_whole():
    words = ["Responsibilities", "Internationalisation", "Maximum", "Wednesday", "Recommendation"]
    row = "|".join(f"an {word}" for word in words)
    pdf = answer(f"|{row}|{'word ' * 40}|\n|{'-|' * 6}\n|{row}|x|")
    assert [pdf.text.count(word) for word in words] == [2] * 5


def test_code_is_coloured_and_wraps_under_its_indentation():
    pdf = answer("```python\nif ready:\n        launch(" + "kite, " * 12 + "tail" * 5 + ")\n```")
    assert pdf.colour("if ready") == PALETTE["keyword"]
    column = design.CODE_SIZE * 0.602
    start = pdf.box("if ready")[0]
    assert pdf.box("launch")[0] == pytest.approx(start + 8 * column, abs=0.5)
    assert pdf.box(pdf.lines[0][-1])[0] == pytest.approx(start + 10 * column, abs=0.5)


def test_lists_start_where_they_say_and_tasks_show_their_state():
    lines = answer("7. seven\n8. eight\n\ntext\n\n1. anew\n\n- [x] done\n- [ ] open").lines[0]
    assert lines[-6:] == ["7. seven", "8. eight", "text", "1. anew", "☑ done", "☐ open"]


@pytest.mark.parametrize(
    "text",
    ["> " * 35 + "deepest", "".join(f"{'  ' * n}- level\n" for n in range(17)) + "  " * 17 + "- deepest"],
)
def test_deep_nesting_is_flattened(text):
    pdf = answer(text)
    assert "deepest" in pdf.text
    assert pdf.text.count("level") == text.count("level")
    assert_within_margins(pdf)


def test_a_footnote_is_printed_once_at_the_foot_of_its_page():
    pdf = answer("Wind[^a] and rain[^a].\n\n[^a]: Measured at noon.")
    assert squeezed(pdf.text).count("Wind1andrain1.") == pdf.text.count("Measured") == 1
    assert pdf.box("Measured")[1] < 100


def test_a_table_header_repeats_on_every_page():
    pdf = answer("|Station|Gust|\n|-|-|\n" + "|Pier|12|\n" * 90)
    assert len(pdf.pages) > 2
    assert all("Station Gust" in page for page in pdf.lines)


def test_a_wide_table_keeps_every_cell_on_the_page():
    cells = [f"Column{n:02}" for n in range(30)]
    pdf = answer(f"|{'|'.join(cells)}|\n{'|-' * 30}|\n{'|1' * 30}|")
    assert_within_margins(pdf)
    assert all(cell in pdf.text for cell in cells)


def test_right_to_left_blocks_start_on_the_right():
    pdf = answer("שלום 111\n\n- פריט 222\n\n|שם 333|ערך 444|\n|-|-|\n|א|ב|\n\n> ציטוט\n> ```\n> 555\n> ```")
    assert min(pdf.box(digits)[0] for digits in ("111", "222", "333")) > 400
    assert pdf.box("333")[0] > pdf.box("444")[0]
    assert pdf.box("555")[0] < 100


@pytest.mark.parametrize(
    "opening", ["word " * 80, "# Head\n\ntext", "- a\n- b", "```\na\nb\n```", "|a|\n|-|\n|b|"]
)
def test_a_speaker_is_never_left_alone_at_the_foot_of_a_page(opening):
    talks = [talk("line\n" * count, opening, "word " * 80) for count in range(28, 42)]
    pages = read(*talks, combine=True).lines
    assert any(page[0] == "Assistant" for page in pages)
    assert not {page[-1] for page in pages} & {"User", "Assistant", "Head"}


def test_a_bold_line_stays_with_the_list_under_it():
    talks = [talk("line\n" * count, "1. one\n2. **Label**\n   - detail") for count in range(32, 40)]
    pages = read(*talks, combine=True).lines
    assert any(page[0] == "2. Label" for page in pages)
    assert not {page[-1] for page in pages} & {"2.", "2. Label"}


def with_picture(data):
    return talk([Image("kite.png", "A red kite", FileRef.of("kite.png", data)), Text("Below it.")])


@pytest.mark.parametrize("size", [(40, 20), (3000, 300), (300, 3000)])
def test_pictures_keep_their_shape_and_fit_the_page(size):
    pdf = read(with_picture(picture("png", size)))
    ((left, bottom, right, top),) = pdf.pictures()
    assert (right - left) / (top - bottom) == pytest.approx(size[0] / size[1], rel=0.01)
    assert right - left <= size[0]
    assert right <= RIGHT
    assert bottom >= design.MARGIN
    assert ("Figure", "A red kite") in pdf.tags()


def test_a_photo_is_turned_the_way_the_camera_was_held():
    exif, photo = Pillow.Exif(), io.BytesIO()
    exif[0x0112] = 6
    Pillow.new("RGB", (2000, 1000)).save(photo, "jpeg", exif=exif)
    ((left, bottom, right, top),) = read(with_picture(photo.getvalue())).pictures()
    assert (top - bottom) / (right - left) == pytest.approx(2, rel=0.01)
    assert bottom >= design.MARGIN


def test_a_damaged_picture_gives_way_to_its_description():
    pdf = read(with_picture(picture("png", (300, 200))[:120]), expected=["bad_picture"])
    assert "[Picture: A red kite]\nBelow it." in pdf.text


class PanicException(BaseException):
    pass


@pytest.fixture
def panic_on(monkeypatch):
    run_typst = compiler.run_typst

    def arm(trigger):
        def run(typst, source, **settings):
            if trigger.encode() in source:
                raise PanicException
            return run_typst(typst, source, **settings)

        monkeypatch.setattr(compiler, "run_typst", run)

    return arm


def test_a_block_that_makes_typst_panic_is_shown_plain(panic_on):
    panic_on('strong({"boom"})')
    pdf = answer("**Kept** bold.\n\n> 3. a **boom**[^1]\n\n[^1]: Its note.", expected=["plain_fallback"])
    assert "3. a boom\nIts note." in pdf.text
    assert "Bold" in pdf.font("Kept")


def test_a_conversation_that_cannot_be_set_at_all_does_not_lose_the_others(panic_on):
    panic_on("Cursed")
    talks = [talk(f"About {title}", title=title) for title in ("First", "Cursed", "Last")]
    (data,), notices = typeset("pdf", *talks, combine=True)
    assert notices == [Notice("failed", "Cursed")]
    assert re.findall("About .*", Pdf(data).text) == ["About First", "About Last"]


def test_a_combined_document_has_linked_contents():
    pdf = read(talk("line\n" * 60, title="Long"), talk("Hi", title="Short"), combine=True)
    assert [re.sub(r"[ .]+", " ", line) for line in pdf.lines[0][-2:]] == ["Long 2", "Short 4"]
    assert list(dict.fromkeys(pdf.links())) == [1, 3]
    assert pdf.footer(3) == "Short 4 / 4"


def test_volumes_break_between_conversations(monkeypatch):
    monkeypatch.setattr(pdf_writer, "VOLUME_PAGES", 4)
    files, _ = typeset("pdf", *(talk("line\n" * 50, title=f"Talk {n}") for n in range(5)), combine=True)
    titles = [[title for level, title in Pdf(data).bookmarks() if not level] for data in files]
    assert titles == [
        ["Conversations (part 1)", "Talk 0", "Talk 1"],
        ["Conversations (part 2)", "Talk 2", "Talk 3"],
        ["Conversations (part 3)", "Talk 4"],
    ]


NUMBERED = [f"n{number:04}" for number in range(1500)]


@pytest.mark.parametrize(
    "said",
    [
        NUMBERED[:300],
        ["\n".join(NUMBERED)],
        [" and so on and so forth, at some length,".join(f" {word}" for word in NUMBERED * 2)],
        ["q", "```\n" + "\n".join(NUMBERED)],
        ["q", "> 1. " + "\n> 1. ".join(NUMBERED)],
        ["q", "|a|\n|-|\n" + "".join(f"|{word}|\n" for word in NUMBERED[:700])],
    ],
    ids=["messages", "lines", "paragraph", "code", "list", "table"],
)
def test_one_huge_conversation_is_divided_with_nothing_lost(monkeypatch, said):
    monkeypatch.setattr(pdf_writer, "VOLUME_PAGES", 12)
    files, notices = typeset("pdf", talk(*said))
    volumes = [Pdf(data) for data in files]
    assert len(volumes) > 1
    assert not notices
    assert max(len(volume.pages) for volume in volumes) <= 15
    assert volumes[1].footer(0).startswith("Kite knots (part 2)")
    found = re.findall(r"n\d{4}", "\n".join(volume.text for volume in volumes))
    assert found == re.findall(r"n\d{4}", "\n".join(said))


@pytest.mark.parametrize("sample", sample_params("chatgpt/*.json"))
def test_samples_are_typeset_in_full(sample):
    files, _ = export_all(library_of(sample), "pdf", context=context_with_fonts(reasoning=True))
    assert documents(files)
    assert b"could not be typeset" not in files.get("chatbinder-report.txt", b"")
    for data in documents(files).values():
        assert_within_margins(Pdf(data))
