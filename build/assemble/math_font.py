"""The math font of the PDFs, for the preview. Typst has it compiled in, and offers no way to ask for it."""

import io
import re
from importlib import import_module
from pathlib import Path

from assemble.cache import Files

_NAME = "NewCMMath-Book"
# An OpenType font's header, up to the tag of its first table.
_HEADER = re.compile(rb"OTTO\0[\x08-\x20].{6}CFF ", re.DOTALL)
_MOST_BYTES = 4 << 20


def math_font() -> Files:
    from fontTools.ttLib import TTFont

    program = Path(str(import_module("typst._typst").__file__)).read_bytes()
    for header in _HEADER.finditer(program):
        data = program[header.start() : header.start() + _MOST_BYTES]
        font = TTFont(io.BytesIO(data))
        if font["name"].getDebugName(6) == _NAME:
            end = max(table.offset + table.length for table in font.reader.tables.values())
            return {"math.otf": data[: end + -end % 4]}
    raise LookupError(f"this Typst does not hold {_NAME}")
