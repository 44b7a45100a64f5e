"""Making pictures and attachments of the files that an export holds, embeds or merely names."""

import base64
import binascii
import mimetypes
from functools import cache

from chatbinder.model import Attachment, File, Image

_SHOWN = ("image/png", "image/jpeg", "image/gif", "image/webp")
_SIGNATURE_BYTES = 8192


def sniff(file: File) -> str:
    """The media type that a file's first bytes show, or nothing."""
    import filetype

    try:
        return str(filetype.guess_mime(file.read(_SIGNATURE_BYTES) or b"\0") or "")
    except OSError:
        return ""


@cache
def _known_types() -> dict[str, str]:
    # Python's own table alone: the system's would make the page and the CLI differ.
    office = "application/vnd.openxmlformats-officedocument."
    return mimetypes.MimeTypes().types_map[True] | {
        ".docx": office + "wordprocessingml.document",
        ".xlsx": office + "spreadsheetml.sheet",
        ".pptx": office + "presentationml.presentation",
        ".md": "text/markdown",
        ".webp": "image/webp",
    }


def type_from_name(name: str) -> str:
    return _known_types().get("." + name.rpartition(".")[2].lower(), "")


def file_part(
    name: str, file: File | None, media_type: str = "", size: int | None = None, alt: str = ""
) -> Image | Attachment:
    """A picture if documents can show it, else an attachment. A `file` of None is not in the export."""
    sniffed = sniff(file) if file else ""
    # Office files begin like any ZIP, so bytes overrule a declared type for pictures alone.
    media_type = sniffed if sniffed.startswith("image/") else media_type or type_from_name(name) or sniffed
    if media_type in _SHOWN:
        return Image(name, alt, file)
    return Attachment(name, media_type, file.size if file else size, file)


def embedded_file(name: str, data: str) -> File | None:
    """The bytes of base64 text or of a base64 data: address; None if it is neither."""
    payload = data.partition(";base64,")[2] if data.startswith("data:") else data
    try:
        decoded = base64.b64decode("".join(payload.split()), validate=True)
    except (binascii.Error, ValueError):
        return None
    return File.of(name, decoded) if decoded else None
