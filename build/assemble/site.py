"""Lays out dist/.

Every asset lies in a folder named by its group's contents, and index.html alone says which. So no cache,
the browser's or a host's, can hand a page a file of another release.
"""

import hashlib
import json
import shutil
import sys
import tomllib
from pathlib import Path
from typing import Any

from assemble import python
from assemble.cache import Files, fingerprint_files, forget_unused, read_folder, sha256
from assemble.declared import UI, generate
from assemble.diagrams import diagram_renderer
from assemble.fonts import fonts
from assemble.installable import app_manifest, service_worker
from assemble.math_font import math_font
from assemble.notices import notices
from assemble.one_file import one_file
from assemble.page import site_page
from assemble.wheels import page_wheels
from chatbinder.locales.labels import CATALOGUES, LANGUAGES, Labels, catalogue
from chatbinder.version import __version__
from chatbinder.writers.shared.lexers import RARE_LEXERS
from toolchain import NODE_MODULES, ROOT

# PyScript's editor, terminal and package installer, which it imports only for pages that use them.
_UNUSED_PYSCRIPT = ("codemirror", "xterm", "index-", "zip-", "pyodide_graph", "storage", "service-worker")
# The modules of the page that the embeddable menu shares.
_TRANSPORT = ("connection.js", "loader.js", "renderer.js", "standalone.js", "support.js", "tags.js")


class _Site:
    def __init__(self) -> None:
        self.files: Files = {}

    def place(self, *groups: Files) -> dict[str, dict[str, Any]]:
        """Adds groups of assets, and returns the address, size and hash of each asset by name."""
        table = {}
        for group in groups:
            folder = f"assets/{fingerprint_files(group)}/"
            for name, data in group.items():
                self.files[folder + name] = data
                table[name] = {"url": folder + name, "size": len(data), "sha256": sha256(data)}
        return table


def build_site(folder: Path, *, one_file_editions: bool = True) -> None:
    if folder.exists() and any(folder.iterdir()) and not (folder / "licences.txt").exists():
        sys.exit(f"{folder} holds something other than a built site. Name an empty or a new folder.")
    site = _Site()
    generate()
    ui = read_folder(UI, "ui/")
    del ui["ui/protocol.d.ts"], ui["ui/rescue.js"]
    english, *others = map(_language, LANGUAGES)
    languages = {name: data for language in others for name, data in language.items()}
    runtime, engine = python.runtime(), python.engine()
    typst, mermaid = {"typst.whl": page_wheels()["typst"]}, diagram_renderer()
    lexers = {RARE_LEXERS: engine.pop(RARE_LEXERS)}
    typefaces = fonts() | math_font()
    python_assets, language_assets = site.place(runtime, engine), site.place(languages)
    core = site.place(ui, english, _pyscript()) | python_assets
    extras = site.place(typst, typefaces, mermaid, lexers) | language_assets
    site.files["licences.txt"] = licences = notices()

    common = {"version": __version__, "files": _layout()}
    downloads = []
    if one_file_editions:
        for name, more in (("offline", typst | typefaces | mermaid), ("offline-small", {})):
            data = site.files[file := f"chatbinder-{name}.html"] = one_file(
                ui, runtime | engine | lexers | english | languages | more, licences, common
            )
            digest = hashlib.sha256(data).hexdigest()
            downloads.append({"file": file, "size": len(data), "sha256": digest, "typst": bool(more)})
        site.files["SHA256SUMS"] = "".join(f"{one['sha256']}  {one['file']}\n" for one in downloads).encode()

    edition = common | {"kind": "site", "typst": True, "notices": "licences.txt", "downloads": downloads}
    site.files |= (installable := app_manifest(ui["ui/icon.svg"]))
    site.files["index.html"], release = site_page(ui, edition | {"assets": core | extras})
    kept = [*(asset["url"] for asset in (core | extras).values()), *installable, "licences.txt"]
    site.files["service-worker.js"] = service_worker(
        release,
        {url: sha256(site.files[url]) for url in kept},
        extras=[asset["url"] for asset in extras.values()],
    )
    _add_menu(site, ui, {"assets": python_assets | language_assets, "files": common["files"]})
    _write(site.files, folder)
    forget_unused()


def _language(code: str) -> Files:
    """All of its catalogues, for the page, the element and the workers."""
    catalogues = {name: catalogue(code, name) for name in CATALOGUES}
    return {Labels(code).asset: json.dumps(catalogues, ensure_ascii=False).encode()}


def _pyscript() -> Files:
    files = read_folder(NODE_MODULES / "@pyscript" / "core" / "dist")
    return {
        f"pyscript/{name}": data
        for name, data in files.items()
        if name.endswith(".js") and not name.startswith(_UNUSED_PYSCRIPT)
    }


def _layout() -> dict[str, str]:
    files = tomllib.loads((ROOT / "pyscript.toml").read_text("utf-8"))["files"]
    return {name.removeprefix("./"): target for name, target in files.items()}


def _add_menu(site: _Site, ui: Files, edition: dict[str, Any]) -> None:
    """Other sites name the element's script, so it keeps its address. What it loads is one release's."""
    group = read_folder(ROOT / "app" / "embed", "embed/")
    public = {
        name: group.pop(name)
        for name in list(group)
        if name.startswith(("embed/chatbinder", "embed/example"))
    }
    group["embed/english.json"] = json.dumps(catalogue("en", "menu")).encode()
    group |= {f"ui/engine/{name}": ui[f"ui/engine/{name}"] for name in _TRANSPORT}
    menu = site.place(group | {"embed/edition.json": json.dumps(edition).encode()})["embed/menu.js"]["url"]
    site.files |= {
        name: data.replace(b'"./menu.js"', f'"../{menu}"'.encode()) for name, data in public.items()
    }


def _write(files: Files, folder: Path) -> None:
    shutil.rmtree(folder / "assets", ignore_errors=True)
    for stale in (*folder.glob("chatbinder-offline*.html"), folder / "SHA256SUMS"):
        stale.unlink(missing_ok=True)
    for name, data in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(data)
