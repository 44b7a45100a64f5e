"""What makes the site an installable app that works offline."""

import json
from pathlib import Path

from assemble.cache import Files, cached
from toolchain import ROOT

_ICON_SIZES = (192, 512)


def app_manifest(icon: bytes) -> Files:
    icons = {size: f"icon-{size}.png" for size in _ICON_SIZES}
    manifest = json.loads((ROOT / "app" / "app.webmanifest").read_bytes())
    manifest["icons"] = [
        {"src": name, "sizes": f"{size}x{size}", "type": "image/png"} for size, name in icons.items()
    ]
    return {name: _draw(icon, size) for size, name in icons.items()} | {
        "app.webmanifest": json.dumps(manifest).encode()
    }


def service_worker(release: str, sha256: dict[str, str], extras: list[str]) -> bytes:
    """It keeps the files whose hashes are given, the `extras` among them only on request."""
    source = (ROOT / "app" / "service-worker.js").read_text("utf-8")
    listing = json.dumps({"id": release, "sha256": sha256, "extras": extras})
    return source.replace('JSON.parse("{}")', listing, 1).encode()


def _draw(svg: bytes, size: int) -> bytes:
    source = f'#page(width: {size}pt, height: auto, margin: 0pt, fill: none, image("icon.svg", width: 100%))'

    def make(scratch: Path) -> bytes:
        import typst

        (scratch / "icon.svg").write_bytes(svg)
        (scratch / "icon.typ").write_text(source)
        typst.compile(scratch / "icon.typ", scratch / "icon.png", ppi=72, ignore_system_fonts=True)
        return (scratch / "icon.png").read_bytes()

    return cached("icon.png", [svg, source.encode()], make)
