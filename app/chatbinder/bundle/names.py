"""File names that keep every script's letters, are legal everywhere and are the same on the next export."""

import hashlib
import re
import unicodedata
import zlib

from chatbinder.files import File
from chatbinder.limits import MIB
from chatbinder.locales import PLATFORM_NAMES, Clock
from chatbinder.transcript.turns import Transcript

FIELDS = ("date", "time", "title", "platform", "id")
_FIELD = re.compile(r"\{([^{}]*)\}")
# Slashes become spaces rather than joining two words; direction overrides could disguise an extension.
_SEPARATORS = re.compile(r"[\s/\\|:\x00-\x1f\x7f-\x9f\u200e\u200f\u202a-\u202e\u2066-\u2069\ufffe\uffff]+")
_FORBIDDEN = re.compile(r'[*?"<>]')
_DEVICE = re.compile(r"^(?:CON|PRN|AUX|NUL|(?:COM|LPT)[0-9¹²³]|CLOCK\$|CONIN\$|CONOUT\$)(?= *(?:\.|$))", re.I)
_EXTENSION = re.compile(r"(.*?)(\.[A-Za-z0-9]{1,8})?", re.DOTALL)
# File systems stop at 255 bytes, and Windows at 260 characters for a whole path.
_TITLE_BYTES = 120
_STEM_BYTES = 180


def check_pattern(pattern: str) -> None:
    for name in _FIELD.findall(pattern):
        if name not in FIELDS:
            known = " ".join(f"{{{field}}}" for field in FIELDS)
            raise ValueError(f"the file name pattern has no field {{{name}}}; use {known}")


def safe_stem(text: str, most_bytes: int = _STEM_BYTES) -> str:
    text = _SEPARATORS.sub(" ", _FORBIDDEN.sub("", unicodedata.normalize("NFC", text)))
    text = text.encode(errors="ignore")[:most_bytes].decode(errors="ignore").strip(" .")
    # Windows takes these names for devices, whatever their extension.
    return _DEVICE.sub(r"\g<0>_", text)


def short_id(key: str) -> str:
    return hashlib.blake2s(key.encode(errors="replace"), digest_size=3).hexdigest()


def stem_for(transcript: Transcript, key: str, pattern: str, clock: Clock, untitled: str) -> str:
    """A name that depends on this conversation alone, whatever else is exported with it."""
    began = clock.local(transcript.created) if transcript.created else None
    values = {
        "date": began.date().isoformat() if began else "undated",
        "time": f"{began.hour:02}{began.minute:02}" if began else "",
        "title": safe_stem(transcript.title, _TITLE_BYTES) or untitled,
        "platform": PLATFORM_NAMES.get(transcript.platform, transcript.platform),
        "id": short_id(key),
    }
    return safe_stem(_FIELD.sub(lambda field: values[field[1]], pattern)) or values["id"]


def asset_name(file: File, name: str) -> str:
    """Where a picture or a file goes, which its content decides. Raises OSError if it is damaged."""
    checksum = 0
    with file.open() as stream:
        while chunk := stream.read(MIB):
            checksum = zlib.crc32(chunk, checksum)
    stem, extension = _split(name, file)
    tag = f"-{checksum:08x}"
    return f"assets/{stem.removesuffix(tag)}{tag}{extension}"


def _split(name: str, file: File) -> tuple[str, str]:
    """A stem and an extension. A picture's comes from its bytes, as exports misname them."""
    import filetype

    match = _EXTENSION.fullmatch(name.rpartition("/")[2])
    stem, extension = match.groups("") if match else (name, "")
    kind = filetype.guess(file.read(8192) or b"\0")
    if kind and (extension in ("", ".dat") or kind.mime.startswith("image/")):
        extension = (
            extension if (extension.lower(), kind.extension) == (".jpeg", "jpg") else f".{kind.extension}"
        )
    return safe_stem(stem, 80).replace(" ", "-") or "file", extension
