"""Reading a picture out of the export, within the limits."""

import io
from typing import Literal

import filetype
import imagesize

from chatbinder import limits
from chatbinder.files import File
from chatbinder.markup.tree import Picture

_KINDS: dict[str, Literal["png", "jpeg", "gif", "webp"]] = {
    "image/png": "png",
    "image/apng": "png",
    "image/jpeg": "jpeg",
    "image/gif": "gif",
    "image/webp": "webp",
}


def load_picture(file: File, alt: str) -> Picture | None:
    """None if it is damaged, past a limit or of another kind."""
    if not 0 < file.size <= limits.PICTURE_BYTES:
        return None
    try:
        data = file.read()
        kind = _KINDS[filetype.guess_mime(data)]
        width, height = imagesize.get(io.BytesIO(data))
    except Exception:  # imagesize raises whatever a damaged header leads it to.
        return None
    if min(width, height) < 1 or width * height > limits.PICTURE_PIXELS:
        return None
    return Picture(data, kind, width, height, alt)
