"""Judging a file for which the manifest does not vouch: one of release 1.0, or of a run that was killed."""

import io
import re
import zipfile
import zlib

from chatbinder.bundle.manifest import Verdict
from chatbinder.limits import MIB
from chatbinder.locales import PLATFORM_NAMES
from chatbinder.patterns import regex

# The export line, in any language, and its counterpart in JSON.
_EXPORT_TIME = regex(rb'(?<![^\n>])[^\n<>()]{1,90}+\(GMT[-+]\d\d:\d\d\)|"exported_at": "[^"]*"')
_HEAD_BYTES = 4096
# What a conversation's going on changes above its messages.
_TALLY = regex(rb'"message_count": \d+|^updated: "[^"]*"', re.MULTILINE)
_MARKUP = regex(rb"<[^<>]*>")
_BODIES = ("word/document.xml", "content.xml")
_PLATFORM = "|".join(map(re.escape, PLATFORM_NAMES.values()))
_INDEX_LINE = regex(
    rf"## (?:\d{{4}}-\d\d|—)|- \[\[[^\]|]*\]\](?= · )(?: · [\d-]{{10}})?(?: · (?:{_PLATFORM}))?".encode()
)
_SUMS = regex(rb"(?>[0-9a-f]{64}  .+\n)++")
_MOST_BYTES = 256 * MIB
_PNG_HEADER = 24


def judge(old: bytes, new: bytes, *, stamped: bool, is_about_it: bool, turns_ahead: int | None) -> Verdict:
    """`is_about_it` if its name or the index ties it to the conversation; the index also counts its turns."""
    if _timeless(old) == _timeless(new):
        return "same"
    # A browser makes a file before it fills it, so a tab that was closed may have left an empty one.
    if not old:
        return "replace"
    # Two formats share the extension of JSON.
    if {old[:1], new[:1]} == {b"{", b"["}:
        return "foreign"
    theirs, ours = _words(old), _words(new)
    if _is_within(theirs, ours):
        return "replace"
    if not is_about_it:
        return "foreign"
    if (turns_ahead or 0) > 0 or (_is_within(ours, theirs) and not (stamped and turns_ahead == 0)):
        return "leave"
    if stamped or _is_untouched_pdf(old):
        return "replace"
    is_same_picture = old.startswith(b"\x89PNG") and old[:_PNG_HEADER] == new[:_PNG_HEADER]
    is_as_long = turns_ahead == 0 and len(old) > len(new) // 2
    return "leave" if is_as_long or is_same_picture else "foreign"


def is_summary(old: bytes, new: bytes) -> bool:
    """Whether it is an index, a report or a list of checksums, with no line that we would not write."""
    if new.startswith(b"<"):
        return b"default-src 'none'" in old and old.rstrip().endswith(b"</tbody>\n</table>\n</html>")
    if _SUMS.fullmatch(new):
        return bool(_SUMS.fullmatch(old))
    first, _, rest = old.partition(b"\n\n")
    if new.startswith(b"#"):
        lines = filter(None, rest.splitlines())
        return new.startswith(first + b"\n") and all(map(_INDEX_LINE.fullmatch, lines))
    *blocks, last = rest.split(b"\n\n")
    return new.startswith(first + b"\n") and (
        last.rstrip().rpartition(b"\n")[2].startswith(b"  - ")
        or (len(blocks) == 1 and last.count(b"\n") == 1)
    )


def _timeless(data: bytes) -> bytes:
    start = max(data.find(b"<body"), 0) if data.startswith(b"<") else 0
    head = _EXPORT_TIME.sub(b"", data[start : start + _HEAD_BYTES], count=1)
    return data[:start] + head + data[start + _HEAD_BYTES :]


def _words(data: bytes) -> list[bytes]:
    """Nothing where they cannot be read, or where another program has saved the document."""
    if data.startswith((b"%PDF", b"\x89PNG")):
        return []
    if data.startswith(b"PK\x03\x04"):
        data = _MARKUP.sub(b" ", _body(data))
    elif data.startswith(b"<"):
        page, _, after = data.partition(b"</style>")[2].partition(b"</html>")
        data = _MARKUP.sub(b" ", page) + after
    data = _TALLY.sub(b"", _timeless(re.sub(rb"  +", b"\n", data)))
    return data.replace(b",", b" ").split()


def _body(data: bytes) -> bytes:
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as package:
            members = package.infolist()
            # Word adds app.xml, and other programs date what they save.
            if any(one.date_time[0] != 1980 or one.filename == "docProps/app.xml" for one in members):
                return b""
            bodies = (one for one in members if one.filename in _BODIES and one.file_size < _MOST_BYTES)
            return b"".join(map(package.read, bodies))
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError):
        return b""


def _is_untouched_pdf(data: bytes) -> bool:
    """An editor appends a revision, or names itself."""
    is_one_revision = data.count(b"%%EOF") == 1 and data.endswith(b"%%EOF")
    return is_one_revision and b"/Creator(Typst" in data and b"/Producer" not in data


def _is_within(some: list[bytes], more: list[bytes]) -> bool:
    """Whether they open alike, and the second has every word of the first in order."""
    rest = iter(more)
    return bool(some) and some[:2] == more[:2] and all(word in rest for word in some)
