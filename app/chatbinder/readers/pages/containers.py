"""The files in which browsers save a page: HTML with or without its folder, MHTML and Safari's archive."""

import posixpath
import re
from codecs import BOM_UTF8
from dataclasses import dataclass, field
from functools import cached_property
from urllib.parse import unquote, urljoin

from chatbinder import limits
from chatbinder.files import File, FileIndex, name_key
from chatbinder.intake.kinds import is_mhtml, is_web_archive
from chatbinder.model import Attachment, Image
from chatbinder.patterns import regex
from chatbinder.readers.shared.files import file_at, file_part, picture_at
from chatbinder.readers.shared.refusal import NoChatError

# Chrome's comment, and SingleFile's.
_SAVED_FROM = regex(r"<!--\s*(?:saved from url=\(\d+\)|Page saved with SingleFile\s+url: )(\S+)")
_VARIABLE = regex(r"--sf-img-\d+")
_HEAD = 8192


@dataclass(frozen=True)
class Saved:
    html: str
    address: str = ""
    # The pictures inside the file, by their addresses.
    packed: dict[str, bytes] = field(default_factory=dict)
    # For pictures in a folder beside it.
    path: str = ""
    index: FileIndex = field(default_factory=FileIndex)

    def source_of(self, source: str, style: str) -> str:
        """SingleFile stores a picture that is shown twice in a style sheet, and leaves a blank one here."""
        variable = _VARIABLE.search(style)
        return self._variables.get(variable[0], source) if variable else source

    @cached_property
    def _variables(self) -> dict[str, str]:
        return dict(re.findall(rf"({_VARIABLE.pattern}):\s*url\([\"']?(data:[^\"')]+)", self.html))

    def picture(self, source: str, alt: str) -> Image | Attachment:
        file = None if source.startswith("data:") else self._file(source)
        part = file_part("", file, alt=alt) if file else None
        return part if isinstance(part, Image) else picture_at(source, alt=alt)

    def _file(self, source: str) -> File | None:
        if self.packed:
            data = self.packed.get(source) or self.packed.get(_joined(self.address, source))
            return File.of("picture", data) if data else None
        folder = posixpath.dirname(self.path)
        for spelling in (source, unquote(source)):
            path = posixpath.normpath(posixpath.join(folder, spelling))
            file = file_at(self.index, path)
            # Every page's folder has an "image.png", so one in another folder is another picture.
            if file and (posixpath.dirname(file.path) == folder or _ending(file.path) == _ending(path)):
                return file
        return None


def _joined(base: str, address: str) -> str:
    try:
        return urljoin(base, address)
    except ValueError:
        return ""


def _ending(path: str) -> str:
    return name_key(posixpath.basename(posixpath.dirname(path)))


def open_saved(file: File, index: FileIndex) -> Saved:
    if file.size > limits.PAGE_BYTES:
        raise NoChatError("page_too_large", limits.PAGE_BYTES // limits.MIB)
    head = file.read(_HEAD)
    if is_web_archive(head) or is_mhtml(head):
        data = file.read()
        try:
            html, address, packed = _web_archive(data) if is_web_archive(head) else _mhtml(data)
        except Exception as error:  # Neither library says what it raises on damaged bytes.
            raise NoChatError("page_damaged") from error
        return Saved(File.of("", html).text(), address, packed)
    text = file.text()
    saved_from = _SAVED_FROM.search(text, 0, _HEAD)
    return Saved(text, saved_from[1] if saved_from else "", path=file.path, index=index)


def _mhtml(data: bytes) -> tuple[bytes, str, dict[str, bytes]]:
    import email

    message = email.message_from_bytes(data.removeprefix(BOM_UTF8).lstrip())
    pages, pictures = [], {}
    for part in message.walk():
        address = "".join(str(part.get("Content-Location", "")).split())
        kind, body = part.get_content_type(), part.get_payload(decode=True)
        if kind == "text/css" or not isinstance(body, bytes):
            continue
        if kind == "text/html":
            pages.append((body, address))
        else:
            pictures[address] = body
    # Further pages are frames.
    html, address = pages[0]
    return html, "".join(str(message.get("Snapshot-Content-Location", address)).split()), pictures


def _web_archive(data: bytes) -> tuple[bytes, str, dict[str, bytes]]:
    import plistlib

    archive = plistlib.loads(data)
    main = archive["WebMainResource"]
    pictures = {
        each["WebResourceURL"]: each["WebResourceData"] for each in archive.get("WebSubresources", ())
    }
    return main["WebResourceData"], main.get("WebResourceURL", ""), pictures
