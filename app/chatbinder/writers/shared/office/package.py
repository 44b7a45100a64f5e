"""The ZIP of XML parts that a Word, ODT or EPUB file is."""

import io
import zipfile
from collections.abc import Iterable
from datetime import UTC, datetime, timedelta
from typing import NamedTuple

DECLARATION = '<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n'
# Bytes are stored as they are, and XML, which comes in pieces, is deflated.
Content = bytes | list[str | bytes]


class Member(NamedTuple):
    """An entry of a manifest. A folder has no content."""

    path: str
    media_type: str
    content: bytes = b""
    # What else an EPUB's manifest must declare of it.
    properties: str = ""


def escape(text: str) -> str:
    return text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")


def attribute(text: str) -> str:
    return escape(text).replace('"', "&quot;").replace("\n", "&#10;")


def timestamp(time: float) -> str:
    moment = datetime(1970, 1, 1, tzinfo=UTC) + timedelta(seconds=int(time))
    return moment.isoformat().replace("+00:00", "Z")


def zipped(parts: Iterable[tuple[str, Content]], onto: bytes = b"") -> bytes:
    """No member has a date. `onto` is an archive of members that come first."""
    output = io.BytesIO(onto)
    # Level 1 is four times as fast as the default, and this XML shrinks nearly as much.
    with zipfile.ZipFile(output, "a" if onto else "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, content in parts:
            if isinstance(content, bytes):
                archive.writestr(zipfile.ZipInfo(name), content)
                continue
            with archive.open(name, "w") as member:
                for piece in content:
                    member.write(piece.encode() if isinstance(piece, str) else piece)
    return output.getvalue()
