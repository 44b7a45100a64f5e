"""The ZIP of XML parts that both formats are."""

import io
import zipfile
from collections.abc import Iterable
from datetime import UTC, datetime, timedelta

DECLARATION = '<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n'


def escape(text: str) -> str:
    return text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")


def attribute(text: str) -> str:
    return escape(text).replace('"', "&quot;").replace("\n", "&#10;")


def timestamp(time: float) -> str:
    return (
        (datetime(1970, 1, 1, tzinfo=UTC) + timedelta(seconds=int(time))).isoformat().replace("+00:00", "Z")
    )


def zipped(parts: Iterable[tuple[str, bytes | list[str | bytes]]], onto: bytes = b"") -> bytes:
    """Bytes are stored as they are, and XML, which comes in pieces, is deflated. No member has a date.

    `onto` is an archive of members that come first.
    """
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
