"""The whole product as one HTML file that opens from file:// and can reach no network."""

import base64
import gzip
import re
import shutil
import subprocess
from functools import partial
from pathlib import Path
from typing import Any

from assemble.cache import Files, cached
from assemble.page import edition_tag, source_page, with_rescue
from toolchain import NODE_MODULES, ROOT

_TYPES = {
    ".js": "text/javascript",
    ".css": "text/css",
    ".svg": "image/svg+xml",
    ".webp": "image/webp",
    ".txt": "text/plain",
}
# No source names a scheme that leaves the machine, nor file:. Under 'wasm-unsafe-eval' alone, Typst aborts.
_POLICY = (
    "default-src 'none'; connect-src 'none'; script-src data: blob: 'unsafe-eval'; "
    "worker-src data: blob:; style-src data:; style-src-attr 'unsafe-inline'; img-src data: blob:; "
    "base-uri 'none'; form-action 'none'"
)
_PIECE = 1 << 20
_FOR_PYSCRIPT = ("main.py", "pyscript.toml", "pyodide/interpreter.js")


def one_file(ui: Files, others: Files, licences: bytes, edition: dict[str, Any]) -> bytes:
    assets = {
        name: data
        for name, data in (ui | others).items()
        if name not in _FOR_PYSCRIPT and not (name in ui and name.endswith((".js", ".css")))
    }
    linked = ui | {"ui/main.js": _bundle()}
    edition = edition | {
        "kind": "offline",
        "typst": "typst.whl" in assets,
        "notices": _data_address("licences.txt", licences),
        "downloads": [],
        "assets": {name: {"url": f"#asset:{name}", "size": len(data)} for name, data in assets.items()},
    }
    page, policies = re.subn(
        r'(?<="Content-Security-Policy" content=")[^"]+',
        _POLICY,
        source_page(lambda name: _data_address(name, linked[name])),
    )
    if policies != 1:
        raise ValueError("index.html must have one Content-Security-Policy")
    # The assets come last, so that the page is painted while they are still being read.
    before, _, after = with_rescue(page).rpartition("</body>")
    inlined = (_inlined(name, data) for name, data in assets.items())
    return b"".join([(before + edition_tag(edition)).encode(), *inlined, f"</body>{after}".encode()])


def _bundle() -> bytes:
    """The page's modules as one, since a module at a data: address has no folder to import from."""
    return esbuild("app/ui/main.js", "--format=esm")


def esbuild(*arguments: str, source: bytes = b"") -> bytes:
    """Bundles the file that the arguments name, or else `source`."""
    program = shutil.which("esbuild", path=NODE_MODULES / ".bin") or "esbuild"
    return subprocess.check_output([program, "--bundle", *arguments], cwd=ROOT, input=source)


def _data_address(name: str, data: bytes) -> str:
    return f"data:{_TYPES[Path(name).suffix]};charset=utf-8;base64,{base64.b64encode(data).decode()}"


def _inlined(name: str, data: bytes) -> bytes:
    """Read by app/ui/engine/loader.js."""
    packed = cached("asset.gz", [data], partial(_gzip, data)) if len(data) > 1 << 16 else _gzip(data)
    text = base64.b64encode(packed)
    pieces = (
        b'<script type="text/plain">%s</script>' % text[at : at + _PIECE]
        for at in range(0, len(text), _PIECE)
    )
    return b'<div hidden id="asset:%s">%s</div>\n' % (name.encode(), b"".join(pieces))


def _gzip(data: bytes, _scratch: Path | None = None) -> bytes:
    packed = gzip.compress(data, compresslevel=6, mtime=0)
    # The header's last byte names the operating system on some versions of Python.
    return packed[:9] + b"\xff" + packed[10:]
