"""What a file is: by its first bytes or by its name, whatever the platform."""

import re
from codecs import BOM_UTF8
from typing import Literal

from chatbinder.intake.inflate import GZIP_MARK
from chatbinder.intake.streams import as_utf8
from chatbinder.patterns import regex

HEAD_BYTES = 8192

# A "page" is packed with its pictures.
Kind = Literal[
    "zip", "gzip", "zstd", "tar", "other_archive",
    "library", "json", "html", "page", "text", "binary", "empty",
]  # fmt: skip
# SQLite's application id, in a saved library.
LIBRARY_ID = b"Cbnd"

# The X archive's data files are scripts that assign one array, and pasted JSON brings a fence or a comment.
PRELUDE = regex(rb"\s*(?:window\.[\w.]{1,200}\s*=|(?:(?:```|//|#)[^\n]*+\n\s*+){1,5}(?=\{\s*\"|\[\s*\{))")
ARRAY_START = regex(rb'\[\s*(?:[\[\]{"\d-]|null|true|false|\Z)')

_MARKS: dict[bytes, Kind] = {
    b"PK\3\4": "zip",
    b"PK\5\6": "zip",
    b"PK\7\x08": "other_archive",  # The first piece of a ZIP that was split into .z01, .z02 and so on.
    GZIP_MARK: "gzip",
    b"7z\xbc\xaf": "other_archive",
    b"Rar!\x1a": "other_archive",
    b"\xfd7zXZ": "other_archive",
    b"\x28\xb5\x2f\xfd": "zstd",
    b"BZh91AY": "other_archive",
    b"%PDF-": "binary",
}
_OBJECT_START = regex(rb'(?:[^\n]*\n)?\{\s*(?:["}]|\Z)')
_MHTML = regex(rb"(?:[\w-]++:[^\n]*+\n(?:[ \t][^\n]*+\n)*)*?Content-Type:\s*multipart/related", re.I)
_CONTROL = regex(rb"[\x00-\x08]")

_JUNK = regex(r"(?:^|/)(?:__MACOSX/|\._[^/]*$|(?:\.DS_Store|Thumbs\.db|desktop\.ini)$)", re.I)
_MEDIA = regex(
    r"\.(?:png|jpe?g|gif|webp|hei[cf]|avif|bmp|tiff?|svg|ico|wav|mp[34]|m4[av]|ogg|opus|webm|mov|pdf|dat)$",
    re.I,
)
MARKDOWN_NAME = regex(r"\.(?:md|markdown|mdown|mdx)$", re.I)
TEXT_NAME = regex(r"\.te?xt$", re.I)
# These are ZIPs too, but never an export.
_DOCUMENT = regex(r"\.(?:(?:doc|xls|ppt)[xm]|od[tspg]|epub|pages|numbers|key|jar|apk|whl)$", re.I)
CHAT_LIST = r"conversations(?:-\d+)?\.json"
_CHAT_LIST = regex(CHAT_LIST, re.I)


def kind_of(head: bytes, name: str) -> Kind:
    for mark, kind in _MARKS.items():
        if head.startswith(mark):
            return kind
    if head.startswith(b"SQLite format 3\0") and head[68:72] == LIBRARY_ID:
        return "library"
    if head[257:262] == b"ustar":
        return "tar"
    if is_web_archive(head) or is_mhtml(head):
        return "page"
    text = b"".join(as_utf8(iter([head]))).lstrip()
    if not text:
        return "empty" if len(head) < HEAD_BYTES else "json"
    if name.lower().endswith(".chatbinder"):
        # Opening it will say what is wrong with it.
        return "library"
    if ARRAY_START.match(text) or PRELUDE.match(text):
        return "json"
    if text.startswith(b"<"):
        return "html"
    # The first of a log's lines may be the damaged one.
    if _OBJECT_START.match(text) or (name.lower().endswith((".jsonl", ".ndjson")) and b'\n{"' in text):
        return "json"
    return "binary" if len(_CONTROL.findall(text, 0, 512)) > 1 else "text"


def is_mhtml(head: bytes) -> bool:
    return bool(_MHTML.match(head.removeprefix(BOM_UTF8).lstrip()))


def is_web_archive(head: bytes) -> bool:
    is_binary = head.startswith(b"bplist00") and b"WebMainResource" in head
    return is_binary or b"<key>WebMainResource<" in head[:512]


def is_junk(path: str) -> bool:
    """What an operating system adds to a folder."""
    return bool(_JUNK.search(path))


def is_media(path: str) -> bool:
    return bool(_MEDIA.search(path[-6:]))


def is_document(path: str) -> bool:
    return bool(_DOCUMENT.search(path[-9:]))


def is_named_as_binary(name: str) -> bool:
    return is_media(name) or is_document(name) or name.lower().endswith((".doc", ".xls", ".ppt", ".rtf"))


def is_chat_list(name: str) -> bool:
    """The name that ChatGPT, Claude and DeepSeek give their list of conversations."""
    return bool(_CHAT_LIST.fullmatch(name))
