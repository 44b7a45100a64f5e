"""File names that keep every script's letters, are legal everywhere and are the same on the next export."""

import hashlib
import re
import unicodedata
import zlib
from functools import cache

from chatbinder.files import File
from chatbinder.limits import MIB
from chatbinder.locales import PLATFORM_NAMES, Clock
from chatbinder.options import Options
from chatbinder.patterns import regex
from chatbinder.transcript.turns import Transcript

FIELDS = ("date", "year", "month", "time", "title", "project", "platform", "id")
_FIELD = regex(r"\{([^{}]*)\}")
# Slashes become spaces rather than joining two words; direction overrides could disguise an extension.
_SEPARATORS = regex(r"[\s/\\|:\x00-\x1f\x7f-\x9f\u200e\u200f\u202a-\u202e\u2066-\u2069\ufffe\uffff]+")
_FORBIDDEN = regex(r'[*?"<>]')
_DEVICE = regex(r"^(?:CON|PRN|AUX|NUL|(?:COM|LPT)[0-9¹²³]|CLOCK\$|CONIN\$|CONOUT\$)(?= *(?:\.|$))", re.I)
_EXTENSION = regex(r"(.*?)(\.[A-Za-z0-9]{1,8})?", re.DOTALL)
# File systems stop at 255 bytes, and Windows at 260 characters for a whole path.
_TITLE_BYTES = 120
_STEM_BYTES = 180
_FOLDER_BYTES = 60
# A wiki link ends or changes its meaning at these, and Obsidian hides what lies between two "%%".
_NOT_IN_WIKI_LINKS = str.maketrans("[]^#`", "()   ", "%")
ASSETS, INDEX, REPORT = "assets", "chatbinder-index", "chatbinder-report"


class PatternError(ValueError):
    """The file name pattern names a field that does not exist."""


def check_pattern(pattern: str) -> None:
    for name in _FIELD.findall(pattern):
        if name not in FIELDS:
            known = " ".join(f"{{{field}}}" for field in FIELDS)
            raise PatternError(f"the file name pattern has no field {{{name}}}; use {known}")


def safe_stem(text: str, most_bytes: int = _STEM_BYTES) -> str:
    text = _SEPARATORS.sub(" ", _FORBIDDEN.sub("", unicodedata.normalize("NFC", text)))
    text = text.encode(errors="ignore")[:most_bytes].decode(errors="ignore").strip(" .")
    # Windows takes these names for devices, whatever their extension.
    return _DEVICE.sub(lambda name: f"{name[0]}_", text)


def short_id(key: str) -> str:
    return hashlib.blake2s(key.encode(errors="replace"), digest_size=3).hexdigest()


def fingerprint(*facts: object) -> str:
    """Tells these facts from any others, and gives none of them away."""
    return hashlib.sha256(repr(facts).encode()).hexdigest()[:24]


def name_key(path: str) -> str:
    """Windows and macOS ignore letter case, and macOS the Unicode form."""
    return path.lower() if path.isascii() else unicodedata.normalize("NFC", path).casefold()


def way_up(path: str) -> str:
    """Leads from a file to the top of the export."""
    return "../" * path.count("/")


@cache
def _templates(pattern: str) -> list[str]:
    """One for each folder and one for the name. It is cut before it is filled, so no title makes a folder."""
    escaped = re.sub(rf"{_FIELD.pattern}|[{{}}]", lambda found: found[0] * (1 if found[1] else 2), pattern)
    return re.split(r"[/\\]", escaped)


def stem_for(transcript: Transcript, key: str, options: Options, clock: Clock, untitled: str) -> str:
    """A path that depends on this conversation alone, whatever else is exported with it."""
    began = clock.local(transcript.created) if transcript.created else None
    values = {
        "date": began.date().isoformat() if began else "undated",
        "year": str(began.year) if began else "undated",
        "month": f"{began.month:02}" if began else "",
        "time": f"{began.hour:02}{began.minute:02}" if began else "",
        "title": safe_stem(transcript.title, _TITLE_BYTES) or untitled,
        "project": transcript.project,
        "platform": PLATFORM_NAMES.get(transcript.platform, transcript.platform),
        "id": short_id(key),
    }
    parts = [template.format_map(values) for template in _templates(options.name_pattern)]
    *folders, name = [part.translate(_NOT_IN_WIKI_LINKS) for part in parts] if options.notes else parts
    folders = [safe_stem(folder, _FOLDER_BYTES) for folder in folders]
    return "/".join([*filter(None, folders), safe_stem(name) or values["id"]])


def asset_name(file: File, name: str) -> str:
    """Where a picture or a file goes, which its content decides. Raises OSError if it is damaged."""
    checksum = 0
    with file.open() as stream:
        while chunk := stream.read(MIB):
            checksum = zlib.crc32(chunk, checksum)
    stem, extension = _split(name, file)
    tag = f"-{checksum:08x}"
    return f"{ASSETS}/{stem.removesuffix(tag)}{tag}{extension}"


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
