"""Inflating in bounded steps, keeping everything that comes before a fault."""

import sys
from collections.abc import Generator, Iterator
from contextlib import suppress
from typing import TYPE_CHECKING

from chatbinder import limits
from chatbinder.intake.streams import CHUNK, Inflow, UnreadableError

# zlib-ng is twice as fast, and has no WebAssembly wheel. Its type stubs are incomplete.
if TYPE_CHECKING or sys.platform == "emscripten":
    import zlib
else:
    from zlib_ng import zlib_ng as zlib

GZIP_MARK = b"\x1f\x8b"
_RAW, _GZIP = -zlib.MAX_WBITS, zlib.MAX_WBITS | 16
_SALVAGE_STEP = 16


def most_from(packed: int) -> int:
    """The most bytes that so many compressed ones may expand to."""
    return max(limits.EXPANSION_FREE_BYTES, packed * limits.EXPANSION_RATIO)


def inflate(pieces: Iterator[bytes], first: bytes = b"", form: int = _RAW) -> Generator[bytes, None, bytes]:
    """Yields one deflate stream's bytes, and returns what was read beyond its end."""
    state = zlib.decompressobj(form)
    piece = first
    while not state.eof:
        piece = piece or next(pieces, b"")
        before = state.copy()
        try:
            chunk = state.decompress(piece, CHUNK)
        except zlib.error as error:
            # A failed call returns none of its output, so go over the same input again in small steps.
            with suppress(zlib.error):
                for at in range(0, len(piece), _SALVAGE_STEP):
                    yield before.decompress(piece[at : at + _SALVAGE_STEP])
            raise UnreadableError("damaged_archive") from error
        if not (piece or chunk or state.eof):
            raise UnreadableError("cut_archive")
        piece = state.unconsumed_tail
        yield chunk
    return state.unused_data


def gunzip(chunks: Iterator[bytes]) -> Generator[bytes, None, None]:
    """The bytes of a gzip file, which may be several streams end to end (RFC 1952, 2.2)."""
    pieces = (chunk[at : at + CHUNK // 8] for chunk in chunks for at in range(0, len(chunk), CHUNK // 8))
    rest = next(pieces, b"")
    while rest.startswith(GZIP_MARK):
        rest = yield from inflate(pieces, rest, _GZIP)
        if len(rest) < len(GZIP_MARK):
            rest += next(pieces, b"")


def unzstd(chunks: Iterator[bytes]) -> Generator[bytes, None, None]:
    """The bytes of a Zstandard file, as Codex keeps its older logs."""
    if sys.version_info >= (3, 14):
        from compression import zstd
    else:
        from backports import zstd

    try:
        with zstd.open(Inflow(chunk for chunk in chunks)) as stream:
            while chunk := stream.read1(CHUNK):
                yield chunk
    except EOFError as error:
        raise UnreadableError("cut_archive") from error
    except zstd.ZstdError as error:
        raise UnreadableError("damaged_archive") from error


DECOMPRESSORS = {"gzip": gunzip, "zstd": unzstd}
