"""Pictures that word processors cannot show as they are, which Typst redraws as PNG."""

import re
from dataclasses import replace

from chatbinder.markup.tree import Picture
from chatbinder.model import Notice
from chatbinder.writers.shared.office.elements import Contents, Figure, Grid, Para, Span
from chatbinder.writers.shared.office.styles import Style
from chatbinder.writers.writer import Context

# The Exif orientation entry, in either byte order, with any value but "upright".
_TURNED = re.compile(rb"\x01\x12\0\x03\0\0\0\x01\0[\x02-\x08]|\x12\x01\x03\0\x01\0\0\0[\x02-\x08]\0")
_EXIF_BYTES = 65_536
# About 300 dots an inch across a page. A whole photograph would make a PNG of tens of megabytes.
_MOST_PIXELS_A_SIDE = 2000


def needs_redrawing(picture: Picture) -> bool:
    """Most versions of Word cannot open WebP, and readers disagree on whether to turn a photograph."""
    return picture.kind == "webp" or (
        picture.kind == "jpeg" and bool(_TURNED.search(picture.data, 0, _EXIF_BYTES))
    )


def redrawn(block: Para | Grid | Contents, note: Style, context: Context) -> Para | Grid | Contents:
    """The block with its picture, if it has one, in a form that opens, or else a placeholder."""
    if not isinstance(block, Para) or not block.pieces:
        return block
    figure = block.pieces[0]
    if not isinstance(figure, Figure) or not needs_redrawing(figure.picture):
        return block
    if picture := redraw(figure.picture):
        figure.picture = picture
        return block
    return replace(block, style=note, pieces=[Span(missing_label(figure.picture, context))])


def redraw(picture: Picture) -> Picture | None:
    """None if it cannot be shown at all. Yield `Need(("typst",))` first."""
    from chatbinder.writers.typeset.redraw import as_png

    scale = min(1, _MOST_PIXELS_A_SIDE / max(picture.width, picture.height))
    width, height = (max(1, round(side * scale)) for side in (picture.width, picture.height))
    return as_png(replace(picture, width=width, height=height)) or (
        None if picture.kind == "webp" else picture
    )


def missing_label(picture: Picture, context: Context) -> str:
    """Also adds the warning."""
    context.notices.append(Notice("bad_picture", picture.alt))
    label = context.labels("picture")
    return f"[{label}]" if picture.alt == label else f"[{label}: {picture.alt}]"
