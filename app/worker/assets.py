"""Installs what is asked for on first use: Typst, fonts, languages and rare lexers."""

import asyncio
import importlib
import io
import json
import zipfile
from collections.abc import Awaitable, Callable, Iterable
from pathlib import Path

from chatbinder.locales.labels import Labels, install
from chatbinder.writers.shared.lexers import RARE_LEXERS

FONT_FOLDER = Path("/fonts")

# Gets one of the build's assets by name, or None where this edition lacks it.
Loader = Callable[[str], Awaitable[bytes | None]]

_settled = {Labels("en").asset}


class DownloadError(Exception):
    """An asset could not be fetched: the network is away, or the site has since been updated."""


async def provide(names: Iterable[str], load: Loader) -> None:
    """A download that fails raises, and is tried again by the next call."""
    missing = [name for name in dict.fromkeys(names) if name not in _settled]
    if missing:
        await asyncio.gather(*(_install(name, load) for name in missing))


async def _install(name: str, load: Loader) -> None:
    asset = "typst.whl" if name == "typst" else f"fonts/{name}" if name.endswith((".ttf", ".otf")) else name
    try:
        data = await load(asset)
    except DownloadError:
        # Code without colours is better than no document.
        if name == RARE_LEXERS:
            return
        raise
    if data is not None and name not in _settled:
        if name == "typst":
            _install_typst(data)
        elif name == RARE_LEXERS:
            (archive := Path(name).resolve()).write_bytes(data)
            importlib.import_module("pygments.lexers").__path__.append(f"{archive}/pygments/lexers")
        elif name.startswith("locales/"):
            install(Path(name).stem, json.loads(data))
        else:
            FONT_FOLDER.mkdir(exist_ok=True)
            (FONT_FOLDER / name).write_bytes(data)
    _settled.add(name)


def _install_typst(wheel: bytes) -> None:
    with zipfile.ZipFile(io.BytesIO(wheel)) as archive:
        archive.extractall()
    importlib.invalidate_caches()
    importlib.import_module("typst")
    # Files live in memory here, and the loaded module no longer needs its own.
    for library in Path("typst").glob("*.so"):
        library.unlink()
