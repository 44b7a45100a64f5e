import pytest
from hypothesis import given
from hypothesis import strategies as st
from pathvalidate import validate_filename

from chatbinder.bundle.names import safe_stem
from tests.support.chatgpt import chat
from tests.support.exporting import documents, export_all, exported, library_of


def names(chats, **options):
    return sorted(documents(export_all(library_of(chats), "md", **options)[0]))


@pytest.mark.parametrize(
    ("title", "expected"),
    [
        ("../../etc/passwd", "etc passwd"),
        ('C:\\a*b? "c" <d>|e.', "C ab c d e"),
        ("Çağrı 東京 नमस्ते مرحبا 🪁", "Çağrı 東京 नमस्ते مرحبا 🪁"),
        ("a\u202egnp.exe\nb", "a gnp.exe b"),
        ("...", "Chat transcript"),
        ("CON", "CON_"),
        ("語" * 300, "語" * 40),
    ],
)
def test_a_title_becomes_a_legal_name(title, expected):
    assert names([chat("Hi", title=title)], name_pattern="{title}") == [f"{expected}.md"]


@given(st.text())
def test_any_text_gives_a_name_that_every_system_takes(text):
    stem = safe_stem(text)
    validate_filename(f"{stem or 'x'} (2).docx", platform="universal", max_len=255)
    assert not stem.startswith(".")


def test_a_name_is_dated_and_does_not_depend_on_what_else_is_exported():
    first, second = chat("One", id="a"), chat("Two", id="b")
    assert names([first, second]) == sorted(names([first]) + names([second]))
    assert all(name.startswith("2025-06-15 Kite knots ") for name in names([first, second]))


def test_names_that_differ_in_case_alone_do_not_collide():
    chats = [chat("Hi", title=title, id=title) for title in ("kite", "Kite", "KITE")]
    assert len({name.lower() for name in names(chats, name_pattern="{title}")}) == 3


def test_an_unknown_field_is_named():
    with pytest.raises(ValueError, match=r"no field \{author\}"):
        names([chat("Hi")], name_pattern="{author}")


@pytest.mark.parametrize("whole", ["combine", "context"])
def test_a_pattern_that_names_no_file_stops_nothing(whole):
    library = library_of([chat("Hi", id="a"), chat("Ho", id="b")])
    keys = [summary.key for summary in library.find()]
    files, _ = exported(library, keys, "md", name_pattern="{author}", **{whole: True})
    assert len(documents(files)) == 1
