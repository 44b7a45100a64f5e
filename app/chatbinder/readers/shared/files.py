"""Finding the files that an export holds, embeds or merely names, and making parts of them."""

import base64
import mimetypes
import re
from functools import cache
from typing import Any

from chatbinder.files import File, FileIndex, name_key
from chatbinder.model import Attachment, Image
from chatbinder.readers.shared.addresses import is_public
from chatbinder.readers.shared.fields import as_str, embedded_json

_SHOWN = ("image/png", "image/jpeg", "image/gif", "image/webp")
_SIGNATURE_BYTES = 8192


def base_name(path: str) -> str:
    return path.replace("\\", "/").rstrip("/").rpartition("/")[2]


def file_at(index: FileIndex, path: str) -> File | None:
    """The dropped file that a relative path names, or else the only one of that name."""
    candidates = index.named(base_name(path))
    if len(candidates) == 1:
        return candidates[0]
    ending = _comparable(path.removeprefix("./"))
    return next((file for file in candidates if _comparable(file.path).endswith(ending)), None)


def file_with_id(index: FileIndex, id_: str) -> File | None:
    """The dropped file whose name is an id, alone or followed by an ending or its original name."""
    found = id_ and (index.starting(f"{id_}.") or index.starting(f"{id_}-") or index.named(id_))
    return found[0] if found else None


def _comparable(path: str) -> str:
    return "/" + name_key(path).replace("\\", "/")


def file_text(file: File) -> str:
    """A text file that the platform wrote, or nothing if it is unreadable."""
    try:
        return file.text()
    except OSError:
        return ""


def file_json(file: File) -> Any:
    """The value of a side table such as a list of file names, or None if it is unreadable."""
    return embedded_json(file_text(file))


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
    ref = file.ref if file else None
    if media_type in _SHOWN:
        return Image(name, alt, ref)
    return Attachment(name, media_type, file.size if file else size, ref)


def embedded_file(name: str, data: str) -> File | None:
    """The bytes of base64 text or of a base64 data: address; None if it is neither."""
    payload = data.partition(";base64,")[2] if data.startswith("data:") else data
    try:
        decoded = base64.b64decode("".join(payload.split()), validate=True)
    except ValueError:
        return None
    return File.of(name, decoded) if decoded else None


def embedded_part(data: object, media_type: object = "", name: str = "", alt: str = "") -> Image | Attachment:
    """The file that base64 text or a data: address holds. Unless it has a name, its type names it."""
    payload, kind = as_str(data), as_str(media_type)
    if payload.startswith("data:"):
        kind = re.split("[;,]", payload[5:200], maxsplit=1)[0]
    family, _, subtype = kind.partition("/")
    if not name:
        extension = "txt" if subtype == "plain" else subtype.partition("+")[0]
        name = family if family in ("image", "audio", "video") else "file"
        name += f".{extension}" if extension.isalnum() else ""
    return file_part(name, embedded_file(name, payload), kind, alt=alt)


def picture_at(address: object, name: str = "", alt: str = "") -> Image | Attachment:
    """An embedded picture, a link to a public one, or the name of one that stayed on a server."""
    url = as_str(address)
    if url.startswith("data:"):
        return embedded_part(url, name=name, alt=alt)
    return Image(name, alt, url=url if is_public(url) else "")
