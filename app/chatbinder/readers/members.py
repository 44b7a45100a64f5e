"""What became of each file that was dropped, and of each member of an archive."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from chatbinder.files import File
from chatbinder.intake import kinds
from chatbinder.intake.unpack import Drop, lies_under
from chatbinder.readers.diagnosis import is_empty_shell
from chatbinder.readers.records import Reading
from chatbinder.readers.registry import LAYOUT

# In the order of a report, where each is worded by "members_FATE" of the labels.
Fate = Literal[
    "read", "table", "private", "media", "repeat", "account", "internal", "empty", "system", "unknown"
]


class Member(NamedTuple):
    file: File
    fate: Fate


def members_of(drop: Drop, readings: list[Reading], upload_folders: set[str]) -> Iterator[Member]:
    """In `upload_folders`, any file may be an upload."""
    by_path = {reading.candidate.file.path: reading for reading in readings}
    for file in drop.files:
        path, reading = file.path, by_path.get(file.path)
        if reading is None and path in drop.archives:
            if path != drop.name:
                yield Member(file, "read")
        elif file not in drop.libraries:
            fate = (_once_opened(reading) if reading else None) or _by_place(path, reading, upload_folders)
            yield Member(file, fate)
    yield from (Member(file, "system") for file in drop.junk)


def _once_opened(reading: Reading) -> Fate | None:
    if reading.reader and reading.count:
        return "private" if reading.reader.private else "read"
    if reading.is_internal:
        return "internal"
    return "repeat" if reading.repeats and not LAYOUT.upload(reading.candidate.file.path) else None


def _by_place(path: str, reading: Reading | None, upload_folders: set[str]) -> Fate:
    if LAYOUT.is_side_file(path):
        return "table" if LAYOUT.table(path) else "account"
    # A PDF outside these places is as likely an invoice of the account's.
    is_picture_or_sound = kinds.is_media(path) and not path.lower().endswith(".pdf")
    if is_picture_or_sound or LAYOUT.upload(path) or LAYOUT.upload_beside_chats(path):
        return "media"
    if reading and (reading.is_empty_list or reading.candidate.kind == "empty" or is_empty_shell(reading)):
        return "empty"
    return "media" if lies_under(path, upload_folders) and not (reading and reading.reader) else "unknown"
