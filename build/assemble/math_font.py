"""The math font of the PDFs, for the preview. Typst has it compiled in, and offers no way to ask for it."""

import io
import re
from functools import partial
from importlib import import_module
from pathlib import Path

from assemble.cache import Files, cached

_NAME = "NewCMMath-Book"
# An OpenType font's header, up to the tag of its first table.
_HEADER = re.compile(rb"OTTO\0[\x08-\x20].{6}CFF ", re.DOTALL)
_MOST_BYTES = 4 << 20
# Latin, accents, Greek, signs, arrows, operators, shapes, brackets and math letters. The system's font has
# the rest: all of this one would put a chat with a formula past the first download's budget.
_KEPT = "20-FF,2C6-3FF,2000-23FF,25A0-25FF,27C0-27FF,2A00-2A0F,1D400-1D7FF"


def math_font() -> Files:
    from fontTools.ttLib import TTFont

    program = Path(str(import_module("typst._typst").__file__)).read_bytes()
    for header in _HEADER.finditer(program):
        data = program[header.start() : header.start() + _MOST_BYTES]
        font = TTFont(io.BytesIO(data))
        if font["name"].getDebugName(6) == _NAME:
            end = max(table.offset + table.length for table in font.reader.tables.values())
            data = data[: end + -end % 4]
            return {"math.woff2": cached("math.woff2", [data, _KEPT.encode()], partial(_cut_down, data))}
    raise LookupError(f"this Typst does not hold {_NAME}")


def _cut_down(data: bytes, _scratch: Path) -> bytes:
    from fontTools import subset
    from fontTools.ttLib import TTFont

    options = subset.Options(layout_features=["ssty", "dtls", "flac"], hinting=False, desubroutinize=True)
    options.drop_tables += ["FFTM", "PfEd"]
    subsetter = subset.Subsetter(options)
    subsetter.populate(unicodes=subset.parse_unicodes(_KEPT))
    subsetter.subset(font := TTFont(io.BytesIO(data), recalcTimestamp=False))
    font.flavor = "woff2"
    font.save(packed := io.BytesIO())
    return packed.getvalue()
