"""The fonts that the PDF writer's table lists, out of their npm packages."""

import io
import json
from pathlib import Path
from typing import Any

from assemble.cache import Files, cached
from toolchain import NODE_MODULES, ROOT


def font_table() -> list[dict[str, Any]]:
    table: list[dict[str, Any]] = json.loads(
        (ROOT / "app/chatbinder/writers/typeset/fonts.json").read_bytes()
    )
    return table


def source_of(family: dict[str, Any], name: str) -> Path:
    """Google's packages have a folder for each style, as in "700Bold/NotoSans_700Bold.ttf"."""
    path: str = family.get("source") or f"{Path(name).stem.partition('_')[2]}/{name}"
    return Path(NODE_MODULES, family["package"], path)


def fonts() -> Files:
    return {
        f"fonts/{name}": _as_truetype(source_of(family, name).read_bytes())
        for family in font_table()
        for name in family["files"]
    }


def _as_truetype(data: bytes) -> bytes:
    """Typst reads no WOFF2."""
    return cached("font.ttf", [data], lambda _: _unpack(data)) if data.startswith(b"wOF2") else data


def _unpack(woff2: bytes) -> bytes:
    from fontTools.ttLib import TTFont

    font = TTFont(io.BytesIO(woff2), recalcTimestamp=False)
    font.flavor = None
    font.save(truetype := io.BytesIO())
    return truetype.getvalue()
