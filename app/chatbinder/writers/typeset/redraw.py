"""Redrawing a picture as a PNG, for formats whose readers cannot open WebP."""

import struct

from chatbinder.markup.tree import Picture
from chatbinder.writers.typeset.compiler import FontSources, TypesetError, compiler_for
from chatbinder.writers.writer import UnavailableError

# Sharper than any page prints.
_MOST_PIXELS = 12_000_000


def as_png(picture: Picture) -> Picture | None:
    """None if Typst is absent or the picture is damaged. Yield `Need(("typst",))` first."""
    scale = min(1.0, (_MOST_PIXELS / (picture.width * picture.height)) ** 0.5)
    name = f"picture.{picture.kind}"
    source = (
        "#set page(width: auto, height: auto, margin: 0pt, fill: none)\n"
        f'#image("/{name}", width: {max(1, round(picture.width * scale))}pt)'
    )
    try:
        (data,) = compiler_for(FontSources()).compile(source, {name: picture.data}, format="png", ppi=72)
    except (TypesetError, UnavailableError):
        return None
    return Picture(data, "png", *png_size(data), picture.alt)


def png_size(data: bytes) -> tuple[int, int]:
    width, height = struct.unpack_from(">II", data, 16)
    return width, height
