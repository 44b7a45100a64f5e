"""Installs what a writer asks for on first use: Typst, and fonts."""

import asyncio
import importlib
import io
import zipfile
from collections.abc import Awaitable, Callable, Iterable
from pathlib import Path

FONT_FOLDER = Path("/fonts")

# Gets one of the build's assets by name, or None where this edition lacks it.
Loader = Callable[[str], Awaitable[bytes | None]]

_settled: set[str] = set()


async def provide(names: Iterable[str], load: Loader) -> None:
    """A download that fails raises, and is tried again by the next call."""
    missing = [name for name in dict.fromkeys(names) if name not in _settled]
    if missing:
        await asyncio.gather(*(_install(name, load) for name in missing))


async def _install(name: str, load: Loader) -> None:
    data = await load("typst.whl" if name == "typst" else f"fonts/{name}")
    if data is not None and name not in _settled:
        if name == "typst":
            _install_typst(data)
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
