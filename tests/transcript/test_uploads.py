"""Pictures and files under redaction."""

import io

import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image as Pillow
from PIL import ImageSequence, PngImagePlugin

from chatbinder.model import Attachment, Conversation, FileRef, Image, Message, Notice, Text
from chatbinder.options import Options
from chatbinder.transcript import survey, transcribe
from chatbinder.transcript.metadata import without_metadata
from chatbinder.transcript.transcribe import EMBEDDED_ONLY
from tests.support.chatgpt import chat, export_zip, upload
from tests.support.exporting import library_of
from tests.support.leaving import all_that_leaves

REDACT = Options(redact=True, redact_words=("Søren",))
ORIENTATION, ARTIST = 0x0112, 0x013B
KINDS = ["JPEG", "PNG", "WEBP", "GIF"]


def holding(*parts):
    return Conversation("chatgpt", "c", "Files", {"q": Message("q", "user", list(parts))}, "q")


def attached(name, data, **fields):
    return Attachment(name, file=FileRef.of(f"folder/{name}", data), **fields)


def photo(kind, orientation=6):
    exif, notes, out = Pillow.Exif(), PngImagePlugin.PngInfo(), io.BytesIO()
    exif[ORIENTATION], exif[ARTIST] = orientation, "Zarathine"
    notes.add_text("Author", "Zarathine")
    notes.add_itxt("XML:com.adobe.xmp", "Zarathine", zip=True)
    frames = [Pillow.radial_gradient("L").resize((24, 16)).convert("RGB"), Pillow.new("RGB", (24, 16), "red")]
    more = {"progressive": True} if kind == "JPEG" else {"save_all": True, "append_images": frames[1:]}
    frames[0].save(out, kind, exif=exif, xmp=b"Zarathine", comment=b"Zarathine", pnginfo=notes, **more)
    data = out.getvalue() + b"Zarathine, after the end"
    iptc = b"\xff\xed\x00\x19Photoshop 3.0\0Zarathine"
    return data[:2] + iptc + data[2:] if kind == "JPEG" else data


def pixels(data):
    return [frame.convert("RGB").tobytes() for frame in ImageSequence.Iterator(Pillow.open(io.BytesIO(data)))]


@pytest.mark.parametrize("kind", KINDS)
def test_a_picture_keeps_its_pixels_and_orientation_and_nothing_else(kind):
    data = photo(kind)
    transcript = transcribe(holding(Image("a", file=FileRef.of("a", data)), attached("b", data)), REDACT)
    assert not transcript.notices
    for part in transcript.turns[0].parts:
        assert b"Zarathine" not in part.file.data
        assert b"iTXt" not in part.file.data
        assert pixels(part.file.data) == pixels(data)
        assert (
            dict(Pillow.open(io.BytesIO(part.file.data)).getexif()) == ({ORIENTATION: 6}, {})[kind == "GIF"]
        )


@given(st.sampled_from(KINDS), st.integers(0, 600), st.binary(max_size=6), st.booleans())
def test_a_damaged_picture_raises_nothing(kind, at, junk, is_cut):
    data = photo(kind)
    damaged = data[:at] + junk + (b"" if is_cut else data[at + len(junk) :])
    assert len(without_metadata(damaged) or b"") <= len(damaged) + 40


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp1252"])
def test_a_text_file_is_redacted_in_its_own_encoding(encoding):
    data = "Søren;vex@example.org\r\ncafé\r\n".encode(encoding)
    transcript = transcribe(holding(attached("Søren.csv", data)), REDACT)
    redacted = "‹WORD-1›;‹EMAIL-1›\r\ncafé\r\n".encode(encoding)
    assert transcript.turns[0].parts == [
        Attachment("‹WORD-1›.csv", file=FileRef.of("‹WORD-1›.csv", redacted))
    ]
    assert transcript.notices == [Notice("guessed_encoding", "‹WORD-1›.csv")] * (encoding == "cp1252")


@pytest.mark.parametrize(
    "data", [b"%PDF-1.4 plain", b"PK\3\4\0\0", b"{\\rtf1 x}", b"GIF89a\0", b"\0\0\0\x18ftypheic"]
)
def test_any_other_file_that_is_copied_is_named(data):
    conversation = holding(attached("Søren.x", data))
    assert transcribe(conversation, REDACT).notices == [Notice("unscanned_file", "‹WORD-1›.x")]
    assert not transcribe(conversation, REDACT, side_files=False).notices
    assert not transcribe(conversation, Options()).notices


def test_a_survey_counts_text_files_and_opens_no_picture():
    def resolve(ref):
        assert ref.data
        return EMBEDDED_ONLY(ref)

    conversation = holding(Image("a", file=FileRef("a", 9)), attached("b", "Søren, Søren".encode()))
    assert [value.count for value in survey(conversation, REDACT, None, resolve)] == [2]


def test_a_paste_in_utf16_is_read():
    paste = attached("paste.txt", "Ahoy, señor".encode("utf-16"), pasted=True)
    assert transcribe(holding(paste), Options()).turns[0].parts == [Text("Ahoy, señor")]


@pytest.mark.parametrize("format_name", ["md", "docx", "odt"])
def test_in_an_export(format_name):
    talk = chat(
        upload("See", "file-a", "a.jpg", "image/jpeg"), upload("And", "file-b", "b.txt", "text/plain")
    )
    library = library_of(export_zip([talk], {"file-a.dat": photo("JPEG", 1), "file-b.dat": b"By Zarathine"}))
    assert "zarathine" in all_that_leaves(library, format_name)
    assert "zarathine" not in all_that_leaves(library, format_name, redact=True, redact_words=("Zarathine",))
