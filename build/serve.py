"""Builds the site and serves it on this machine alone."""

import argparse
import contextlib
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any, ClassVar

from toolchain import ROOT, enter_environment

_USUAL_PORT = 8000


class StaticHandler(SimpleHTTPRequestHandler):
    """Plain files with no special headers, as a static host serves them."""

    # Systems disagree about these, and browsers refuse a module or WebAssembly of another type.
    extensions_map: ClassVar[dict[str, str]] = {  # type: ignore[misc]
        ".js": "text/javascript",
        ".mjs": "text/javascript",
        ".wasm": "application/wasm",
        ".webmanifest": "application/manifest+json",
        ".txt": "text/plain; charset=utf-8",
    }

    def handle(self) -> None:
        # A browser hangs up whenever a page is left while it loads.
        with contextlib.suppress(ConnectionError):
            super().handle()

    def log_message(self, format: str, *args: Any) -> None:
        pass


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", nargs="?", type=Path, default=ROOT / "dist", help="default: dist/")
    parser.add_argument("--port", type=int, help=f"default: {_USUAL_PORT}, or any free one if it is taken")
    parser.add_argument("--site-only", action="store_true", help="leave out the one-file editions")
    arguments = parser.parse_args()
    enter_environment()
    from assemble.site import build_site

    build_site(arguments.folder, one_file_editions=not arguments.site_only)
    handler = partial(StaticHandler, directory=str(arguments.folder))
    try:
        port = _USUAL_PORT if arguments.port is None else arguments.port
        server = ThreadingHTTPServer(("127.0.0.1", port), handler)
    except OSError as error:
        if arguments.port is not None:
            parser.error(f"cannot listen on port {port}: {error.strerror}")
        server = ThreadingHTTPServer(("127.0.0.1", 0), handler)
    print(f"Chatbinder is at http://127.0.0.1:{server.server_port}/ (Ctrl+C stops it)", flush=True)
    with server, contextlib.suppress(KeyboardInterrupt):
        server.serve_forever()


if __name__ == "__main__":
    main()
