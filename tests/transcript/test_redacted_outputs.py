"""A redacted value appears nowhere in any output."""

from urllib.parse import quote

import pytest
from hypothesis import given
from hypothesis import strategies as st

from chatbinder.writers.registry import FORMATS
from tests.support.chatgpt import assistant, chat, cited, export_zip, png, upload
from tests.support.exporting import converted, library_of
from tests.support.leaving import all_that_leaves

# Each value, and the piece of it that must not be found even if the rest is escaped or wrapped.
VALUES = {
    "quillon.vex@example.org": "quillon",
    "+44 20 7946 0958": "7946 0958",
    "203.0.113.77": "113.77",
    "4111111111111111": "41111111",
    "Zarathine": "zarathine",
}
REDACT = {"redact": True, "redact_words": ("Zarathine",)}
EVERYTHING = {"reasoning": True, "tool_details": True, "front_matter": True, "instructions": True}


def export_holding(value, before="", after=""):
    said = f"{before} {value} {after}"
    code = {"content_type": "code", "text": said}
    talk = [
        upload(said, "file-a", f"{value}.png"),
        upload("And", "file-gone", f"{value}.pdf", "application/pdf"),
        assistant(content={"content_type": "thoughts", "thoughts": [{"content": said}]}),
        assistant(content=code, recipient="python"),
        cited(f"{said}\n\n`{value}` $\\text{{{value}}}$", f"https://example.org/?q={quote(value)}", value),
    ]
    chats = [chat(*talk, title=said), chat(said, title=value, id="c2"), chat(title=value, id="c3")]
    return export_zip(chats, {"file-a.dat": png()})


def output(export, format_name, **options):
    text = all_that_leaves(library_of(export), format_name, **EVERYTHING, **options)
    assert "could not be converted" not in text
    return text


@pytest.mark.parametrize("format_name", FORMATS)
def test_in_every_format(format_name):
    export = export_holding(" or ".join(list(VALUES)[::4]))
    plain, redacted = output(export, format_name), output(export, format_name, **REDACT)
    for trace in ("quillon", "zarathine"):
        assert trace in plain
        assert trace not in redacted


AROUND = st.text(st.characters(exclude_categories=["Cs", "Nd"]), max_size=12)


@given(
    st.sampled_from(list(VALUES)), AROUND, AROUND, st.sampled_from(["md", "json", "messages", "html", "docx"])
)
def test_among_any_text(value, before, after, format_name):
    text = output(export_holding(value, before, after), format_name, **REDACT)
    assert VALUES[value] not in text
    assert quote(value).lower() not in text


def test_in_the_stored_fields_of_a_raw_array():
    extras = {"toolUses": [{"name": "dial", "input": {"Zarathine": 4155550132}}], "note": ["Zarathine"]}
    data = converted([{"id": "msg-1", "role": "user", "content": "Hi", **extras}], "messages", **REDACT)
    assert b"Zarathine" not in data
    assert b"0132" not in data
