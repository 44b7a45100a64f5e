"""Three sites under one server: the product, the product with the probe, and a bare PyScript worker."""

import shutil
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from http.server import ThreadingHTTPServer
from pathlib import Path

from serve import StaticHandler
from toolchain import NODE_MODULES, ROOT, run

_BARE_PAGE = """<!doctype html>
<script type="module">
import { PyWorker } from "./pyscript/core.js";
await customElements.whenDefined("py-script");
const at = (path) => new URL(path, location).href;
const worker = await PyWorker(at("main.py"), { config: at("bare.toml"), version: at("pyodide/pyodide.mjs") });
worker.onmessage = () => { document.documentElement.dataset.engine = "ready"; };
worker.postMessage("hello");
</script>
"""
_BARE_WORKER = "from polyscript import xworker\nxworker.onmessage = lambda _: xworker.postMessage('ready')\n"


@contextmanager
def serving_sites(folder: Path) -> Iterator[str]:
    """Yields the address below which lie product/, probed/ and bare/."""
    shutil.rmtree(folder, ignore_errors=True)
    run(sys.executable, ROOT / "build" / "dist.py", "--site-only", folder / "product")
    shutil.copytree(folder / "product", folder / "probed")
    (main,) = (folder / "probed").glob("assets/*/main.py")
    main.write_text(
        f"{main.read_text('utf-8')}\n{Path(__file__).with_name('probe.py').read_text('utf-8')}", "utf-8"
    )
    shutil.copytree(NODE_MODULES / "pyodide", folder / "bare" / "pyodide")
    shutil.copytree(NODE_MODULES / "@pyscript" / "core" / "dist", folder / "bare" / "pyscript")
    (folder / "bare" / "index.html").write_text(_BARE_PAGE)
    (folder / "bare" / "bare.toml").write_text('name = "bare"\npackages_cache = "never"\n')
    (folder / "bare" / "main.py").write_text(_BARE_WORKER)
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(StaticHandler, directory=str(folder))) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/"
        finally:
            server.shutdown()
