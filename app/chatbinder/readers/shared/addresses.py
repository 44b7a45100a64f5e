"""Where an address or a path in an export leads: to embedded bytes, a dropped file, the web, or nowhere."""

import re
import unicodedata

from chatbinder.intake.pool import Pool
from chatbinder.model import Attachment, File, Image
from chatbinder.readers.shared.assets import embedded_file, file_part
from chatbinder.readers.shared.fields import as_str

_WEB_ADDRESS = re.compile(r"https?://[^\s\"'<>)\\]+", re.IGNORECASE)
_SIGNATURE = re.compile(r"[?&;](?:sig|signature|x-(?:amz|goog|oss)-\w+|key|token|expires)=", re.IGNORECASE)


def is_public(address: str) -> bool:
    """Whether this is a web address that grants no access by itself."""
    return bool(_WEB_ADDRESS.match(address)) and not _SIGNATURE.search(address)


def without_signed(text: str) -> str:
    """`text` with an ellipsis for each signed address."""
    return _WEB_ADDRESS.sub(lambda found: found[0] if is_public(found[0]) else "…", text)


def base_name(path: str) -> str:
    return path.replace("\\", "/").rstrip("/").rpartition("/")[2]


def file_at(pool: Pool, path: str) -> File | None:
    """The dropped file that a relative path names, or else the only one of that name."""
    candidates = pool.named(base_name(path))
    if len(candidates) == 1:
        return candidates[0]
    ending = _comparable(path.removeprefix("./"))
    return next((file for file in candidates if _comparable(file.path).endswith(ending)), None)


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


def _comparable(path: str) -> str:
    return "/" + unicodedata.normalize("NFC", path).replace("\\", "/").casefold()
