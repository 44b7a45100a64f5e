"""A picture without what it says about its place, time, camera and author. Its pixels are not touched."""

import re
import struct
import zlib
from collections.abc import Callable, Iterator

from chatbinder.patterns import regex

_ORIENTATION = 0x0112
_EXIF = b"Exif\0\0"
# Within a scan, 0xFF is followed by zero or by a restart marker (ITU T.81, B.1.1.5).
_JPEG_MARKER = regex(rb"\xff[^\x00\xd0-\xd8\xff]")
# In each format, all that is not needed to draw the picture goes, whatever it is called.
_JPEG_NEEDED = (b"JFIF\0", b"ICC_PROFILE\0", b"Adobe")
_PNG_NEEDED = b"IHDR PLTE IDAT IEND tRNS gAMA cHRM sRGB iCCP cICP sBIT bKGD pHYs acTL fcTL fdAT".split()
_WEBP_NEEDED = (b"VP8 ", b"VP8L", b"VP8X", b"ALPH", b"ANIM", b"ANMF", b"ICCP")
_GIF_NEEDED = (b"!\xf9", b"!\xff\x0bNETSCAPE2.0", b"!\xff\x0bICCRGBG1", b",")
_WEBP_HAS_EXIF, _WEBP_HAS_XMP = 8, 4


def is_picture(opening: bytes) -> bool:
    """Whether a file that opens so is of a kind that `without_metadata` knows."""
    return any(signature.match(opening) for signature in _KINDS)


def without_metadata(data: bytes) -> bytes | None:
    """Only the orientation is kept. None if the picture is damaged or of another kind."""
    try:
        return next(
            (b"".join(kept(data)) for signature, kept in _KINDS.items() if signature.match(data)), None
        )
    except (IndexError, struct.error):
        return None


def _orientation_only(exif: bytes) -> bytes:
    """EXIF data that says no more than which way is up, or nothing where that goes without saying."""
    tiff = exif.removeprefix(_EXIF)
    order = "<" if tiff.startswith(b"II") else ">"
    try:
        (start,) = struct.unpack_from(f"{order}I", tiff, 4)
        for entry in range(struct.unpack_from(f"{order}H", tiff, start)[0]):
            tag, _, _, value = struct.unpack_from(f"{order}HHIH", tiff, start + 2 + 12 * entry)
            if tag == _ORIENTATION and 1 < value <= 8:
                return b"MM\0*" + struct.pack(">IHHHIHHI", 8, 1, _ORIENTATION, 3, 1, value, 0, 0)
    except struct.error:
        pass
    return b""


def _jpeg(data: bytes) -> Iterator[bytes]:
    copied = at = 0
    while (marker := _JPEG_MARKER.search(data, at)) and marker[0] != b"\xff\xd9":
        at = marker.end() + struct.unpack_from(">H", data, marker.end())[0]
        body = data[marker.end() + 2 : at]
        if marker[0] >= b"\xff\xe0" and not body.startswith(_JPEG_NEEDED):
            yield data[copied : marker.start()]
            copied = at
            if body.startswith(_EXIF) and (exif := _orientation_only(body)):
                yield b"\xff\xe1" + struct.pack(">H", 2 + len(_EXIF + exif)) + _EXIF + exif
    # Phones put further pictures and films, with metadata of their own, after the end.
    yield data[copied : marker.end() if marker else None]


def _png(data: bytes) -> Iterator[bytes]:
    at, kind = 8, b""
    yield data[:at]
    while kind != b"IEND" and at < len(data):
        length, kind = struct.unpack_from(">I4s", data, at)
        chunk = data[at : at + length + 12]
        at += len(chunk)
        if kind in _PNG_NEEDED:
            yield chunk
        elif kind == b"eXIf" and (exif := _orientation_only(chunk[8:-4])):
            yield struct.pack(">I", len(exif)) + kind + exif + struct.pack(">I", zlib.crc32(kind + exif))


def _webp(data: bytes) -> Iterator[bytes]:
    at, end = 12, min(len(data), 8 + struct.unpack_from("<I", data, 4)[0])
    body, exif = bytearray(b"WEBP"), b""
    while at < end:
        kind, length = struct.unpack_from("<4sI", data, at)
        chunk = data[at : at + 8 + length + length % 2]
        at += len(chunk)
        if kind in _WEBP_NEEDED:
            body += chunk
        elif kind == b"EXIF":
            exif = _orientation_only(chunk[8:])
    if body.startswith(b"WEBPVP8X"):
        body[12] &= ~(_WEBP_HAS_EXIF | _WEBP_HAS_XMP)
        if exif:
            body[12] |= _WEBP_HAS_EXIF
            body += b"EXIF" + struct.pack("<I", len(exif)) + exif
    yield b"RIFF" + struct.pack("<I", len(body)) + body


def _gif(data: bytes) -> Iterator[bytes]:
    def palette(flags: int) -> int:
        return 3 << (flags & 7) + 1 if flags & 0x80 else 0

    at = 13 + palette(data[10])
    yield data[:at]
    while data.startswith((b"!", b","), at):
        start = at
        at += 2 if data.startswith(b"!", at) else 11 + palette(data[at + 9])
        while data[at]:
            at += data[at] + 1
        at += 1
        if data.startswith(_GIF_NEEDED, start):
            yield data[start:at]
    yield b";"


_KINDS: dict[re.Pattern[bytes], Callable[[bytes], Iterator[bytes]]] = {
    re.compile(rb"\xff\xd8\xff"): _jpeg,
    re.compile(rb"\x89PNG\r\n\x1a\n"): _png,
    re.compile(rb"RIFF.{4}WEBP", re.DOTALL): _webp,
    re.compile(rb"GIF8[79]a"): _gif,
}
