"""Turns the source index.html into the site's."""

import json
import re
from collections.abc import Callable
from typing import Any

from assemble.cache import Files, fingerprint, sha256
from toolchain import ROOT

_INSTALLABLE = (
    '<link rel="manifest" href="app.webmanifest">\n<link rel="apple-touch-icon" href="icon-192.png">\n'
)


def source_page(address: Callable[[str], str]) -> str:
    """index.html, with every style sheet, and the address of each asset that it names."""
    page = (ROOT / "index.html").read_text("utf-8")
    sheets = (f"app/ui/styles/{path.name}" for path in sorted((ROOT / "app/ui/styles").glob("*.css")))
    links = "".join(f'<link rel="stylesheet" href="{sheet}">\n' for sheet in sheets if sheet not in page)
    page = page.replace("<!-- The other style sheets, by name -->", links)
    return re.sub(r'(?<==")app/(ui/[^"#]+)', lambda found: address(found[1]), page)


def with_rescue(page: str) -> str:
    """Puts in the one inline script, ahead of all that it watches, and allows it by its hash."""
    script = (ROOT / "app/ui/rescue.js").read_text("utf-8")
    page = page.replace("script-src ", f"script-src 'sha256-{sha256(script.encode())}' ", 1)
    return page.replace("</title>", f"</title>\n<script>{script}</script>", 1)


def edition_tag(edition: dict[str, Any]) -> str:
    """Read by app/ui/engine/edition.js."""
    text = json.dumps(edition, separators=(",", ":"))
    return f'<script type="application/json" id="edition">{text}</script>\n'


def site_page(ui: Files, edition: dict[str, Any]) -> tuple[bytes, str]:
    """The page, and the release id that it carries."""
    assets = edition["assets"]
    page = with_rescue(source_page(lambda name: assets[name]["url"]))
    release = fingerprint([page.encode(), json.dumps(edition).encode()])
    # Without these the browser would find the modules one import at a time.
    modules = [
        name for name in assets if name.startswith("pyscript/") or (name in ui and name.endswith(".js"))
    ]
    preloads = "".join(f'<link rel="modulepreload" href="{assets[name]["url"]}">\n' for name in modules)
    head = _INSTALLABLE + preloads + edition_tag(edition | {"release": release})
    return page.replace("</head>", head + "</head>", 1).encode(), release
