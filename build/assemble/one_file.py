"""The whole product as one HTML file that opens from file:// and can reach no network."""

import base64
import gzip
import hashlib
import json
import posixpath
import re
from functools import partial
from pathlib import Path
from typing import Any

from assemble.cache import Files, cached
from assemble.page import edition_tag, source_page

_TYPES = {".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml", ".txt": "text/plain"}
_RELATIVE_IMPORT = re.compile(r'(\bfrom |\bimport\(?\s*)"(\.\.?/[^"]+)"')
# No source names a scheme that leaves the machine, nor file:. Under 'wasm-unsafe-eval' alone, Typst aborts.
_POLICY = (
    "default-src 'none'; connect-src 'none'; script-src data: blob: 'unsafe-eval' '{import_map}'; "
    "worker-src data: blob:; style-src data:; style-src-attr 'unsafe-inline'; img-src data: blob:; "
    "base-uri 'none'; form-action 'none'"
)
_PIECE = 1 << 20
_FOR_PYSCRIPT = ("main.py", "pyscript.toml", "pyodide/interpreter.js")


def one_file(ui: Files, others: Files, licences: bytes, edition: dict[str, Any]) -> bytes:
    # A module at a data: address has no folder, so its imports go by name through an import map.
    modules = {name: _imports_by_name(name, data) for name, data in ui.items() if name.endswith(".js")}
    addresses = {
        name: _data_address(name, data)
        for name, data in (ui | modules).items()
        if Path(name).suffix in _TYPES
    }
    import_map = json.dumps({"imports": {name: addresses[name] for name in modules}})
    digest = base64.b64encode(hashlib.sha256(import_map.encode()).digest()).decode()
    policy = _POLICY.format(import_map=f"sha256-{digest}")

    assets = {name: data for name, data in (ui | others).items() if name not in (*modules, *_FOR_PYSCRIPT)}
    edition = edition | {
        "kind": "offline",
        "typst": "typst.whl" in assets,
        "notices": _data_address("licences.txt", licences),
        "downloads": [],
        "assets": {name: {"url": f"#asset:{name}", "size": len(data)} for name, data in assets.items()},
    }
    page, policies = re.subn(
        r'(?<="Content-Security-Policy" content=")[^"]+', policy, source_page(addresses.__getitem__)
    )
    if policies != 1:
        raise ValueError("index.html must have one Content-Security-Policy")
    page = page.replace(
        '<script type="module"', f'<script type="importmap">{import_map}</script>\n<script type="module"', 1
    )
    # The assets come last, so that the page is painted while they are still being read.
    before, _, after = page.rpartition("</body>")
    inlined = (_inlined(name, data) for name, data in assets.items())
    return b"".join([(before + edition_tag(edition)).encode(), *inlined, f"</body>{after}".encode()])


def _imports_by_name(name: str, source: bytes) -> bytes:
    def resolve(found: re.Match[str]) -> str:
        return f'{found[1]}"{posixpath.normpath(posixpath.join(posixpath.dirname(name), found[2]))}"'

    return _RELATIVE_IMPORT.sub(resolve, source.decode()).encode()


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
