"""Redacting the pictures and files that go in or beside a document."""

import json
from collections.abc import Iterator
from functools import cache

from msgspec.structs import replace

from chatbinder.files import File, Resolve
from chatbinder.limits import PICTURE_BYTES
from chatbinder.model import Attachment, FileRef, Image, Notice, Part
from chatbinder.patterns import regex
from chatbinder.transcript.metadata import is_picture, without_metadata
from chatbinder.transcript.redaction import Redactor
from chatbinder.transcript.turns import Transcript

_OPENING_BYTES = 4096
# PDF and RTF can pass for text, but do not spell their words as text does.
_NOT_TEXT = regex(r"\A%PDF|\A\{\\rtf|[\x00-\x06\x0e-\x19]")
# What a spreadsheet program saves. Addresses and numbers read the same in the other old encodings.
_LEGACY = "cp1252"


def redacted_with_files(
    transcript: Transcript, redactor: Redactor, resolve: Resolve, side_files: bool, leaves: bool
) -> Transcript:
    """Text files are redacted too, pictures lose their metadata, and a warning names every other file."""
    encodings = []
    # A file's text is lent to its part, and so is scanned in its place in the conversation.
    for parts, at, part, ref in _with_file(transcript):
        text, encoding = _text_of(resolve(ref)) if isinstance(part, Attachment) else ("", None)
        if isinstance(part, Attachment):
            parts[at] = replace(part, text=text)
        encodings.append(encoding)
    transcript = redactor.redacted(transcript)
    cleaned = cache(lambda ref: _cleaned(resolve(ref), side_files))
    for (parts, at, part, ref), encoding in zip(_with_file(transcript), encodings, strict=True):
        if isinstance(part, Attachment) and encoding:
            file = FileRef.of(part.name, part.text.encode(encoding, "replace"))
            parts[at] = replace(part, text="", file=file)
            if encoding == _LEGACY:
                transcript.notices.append(Notice("guessed_encoding", part.name))
        elif leaves:
            parts[at] = replace(part, file=cleaned(ref) or ref)
            if not cleaned(ref):
                transcript.notices.append(Notice("unscanned_file", part.name))
    return transcript


def _text_of(file: File) -> tuple[str, str | None]:
    """The text and its encoding, which is None for a file that is not text."""
    try:
        opening = file.read(_OPENING_BYTES)
        encoding = json.detect_encoding(opening)
        if file.size > PICTURE_BYTES or _NOT_TEXT.search(opening.decode(encoding, "ignore")):
            return "", None
        data = file.read()
    except OSError:
        return "", None
    try:
        return data.decode(encoding), encoding
    except UnicodeDecodeError:
        return ("", None) if b"\0" in data else (data.decode(_LEGACY, "replace"), _LEGACY)


def _cleaned(file: File, side_files: bool) -> FileRef | None:
    """What may leave in place of a file that is not text. None if it leaves as it is, unscanned."""
    try:
        if file.size > PICTURE_BYTES or not is_picture(file.read(_OPENING_BYTES)):
            return None if side_files else file.ref
        data = file.read()
    except OSError:
        # The writer cannot read it either, and reports the damage.
        return file.ref
    clean = without_metadata(data)
    # One that has nothing to lose stays in the export until a writer asks for it.
    return file.ref if clean == data else FileRef.of("", clean) if clean else None


def _with_file(transcript: Transcript) -> Iterator[tuple[list[Part], int, Image | Attachment, FileRef]]:
    for turn in transcript.turns:
        for at, part in enumerate(turn.parts):
            if isinstance(part, Image | Attachment) and part.file:
                yield turn.parts, at, part, part.file
