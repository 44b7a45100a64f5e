"""Pictures that word processors and e-readers cannot show as they are, which Typst redraws as PNG."""

import struct
from collections.abc import Iterator

from chatbinder.markup.tree import Note, Picture, Run
from chatbinder.model import Notice
from chatbinder.patterns import regex
from chatbinder.writers.shared.sheet import Sheet
from chatbinder.writers.shared.wording import described
from chatbinder.writers.typeset.compiler import FontSources, TypesetError, compiler_for
from chatbinder.writers.writer import Context, Need, UnavailableError

# The Exif orientation entry, in either byte order, with any value but "upright".
_TURNED = regex(rb"\x01\x12\0\x03\0\0\0\x01\0[\x02-\x08]|\x12\x01\x03\0\x01\0\0\0[\x02-\x08]\0")
_EXIF_BYTES = 65_536
# About 300 dots an inch across a page. A whole photograph would make a PNG of tens of megabytes.
_MOST_PIXELS_A_SIDE = 2000


def redraw_pictures(sheet: Sheet, context: Context) -> Iterator[Need]:
    """In place. Only drawings lie deeper than a turn's own blocks, and those are PNG already."""
    awkward = [
        (section.blocks, at, block)
        for section in sheet.sections
        for at, block in enumerate(section.blocks)
        if isinstance(block, Picture) and _is_awkward(block)
    ]
    if awkward:
        yield Need(("typst",))
    for blocks, at, picture in awkward:
        if redrawn := as_png(picture):
            blocks[at] = redrawn
        elif picture.kind == "webp":
            context.notices.append(Notice("bad_picture", picture.alt))
            blocks[at] = Note([Run(described(picture.alt, context.labels))])


def _is_awkward(picture: Picture) -> bool:
    """Most versions of Word cannot open WebP, and readers disagree on whether to turn a photograph."""
    is_turned = picture.kind == "jpeg" and _TURNED.search(picture.data, 0, _EXIF_BYTES)
    return picture.kind == "webp" or bool(is_turned)


def as_png(picture: Picture) -> Picture | None:
    """None if Typst is absent or the picture is damaged."""
    scale = min(1, _MOST_PIXELS_A_SIDE / max(picture.width, picture.height))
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
