"""Drives WebKitGTK's MiniBrowser over plain WebDriver, on a display of its own."""

import base64
import http.client
import json
import os
import signal
import socket
import subprocess
from contextlib import closing, contextmanager, suppress

from tests.support.browser import PATIENCE_MS
from tests.support.firefox import until, with_control
from toolchain import find_browser

# MiniBrowser asks where to save in a dialog that WebDriver cannot reach, so the link's Blob is taken.
_TAKE_DOWNLOADS = """{
  const [blobs, create] = [new Map(), URL.createObjectURL];
  URL.createObjectURL = (blob) => { const url = create(blob); blobs.set(url, blob); return url; };
  HTMLAnchorElement.prototype.click = function () { window.saved = [this.download, blobs.get(this.href)]; };
}"""
_SAVED = """new Promise((resolve) => Object.assign(new FileReader(), {
  onload: ({ target }) => { resolve(target.result.split(",").pop()); window.saved = null; },
}).readAsDataURL(saved[1]))"""


class WebKit:
    def __init__(self, port):
        self._port, self._session = port, "/session"
        self._session += "/" + self.send("", capabilities={})["sessionId"]
        self.send("/window/rect", width=1280, height=900)

    def send(self, path, method="POST", **body):
        with closing(http.client.HTTPConnection("127.0.0.1", self._port, PATIENCE_MS / 1000)) as line:
            line.request(method, self._session + path, json.dumps(body) if method == "POST" else None)
            reply = line.getresponse()
            value = json.load(reply)["value"]
        assert reply.status == 200, value
        return value

    def evaluate(self, expression):
        return self.send("/execute/sync", script=f"return {expression}", args=[])

    def wait_for(self, expression):
        until(lambda: self.evaluate(f"Boolean({expression})"), expression)

    def goto(self, url):
        self.send("/url", url=url)
        self.send("/execute/sync", script=_TAKE_DOWNLOADS, args=[])

    def _element(self, selector):
        (name,) = self.send("/element", using="css selector", value=selector).values()
        return f"/element/{name}"

    def pick(self, selector, path):
        self.send(f"{self._element(selector)}/value", text=str(path))

    def click(self, selector):
        self.send(f"{self._element(selector)}/click")

    def type(self, text):
        self.send(f"{self._element(':focus')}/value", text=text)

    def press_with_control(self, key):
        self.send("/actions", actions=[{"type": "key", "id": "key", "actions": with_control(key)}])

    def take_download(self, suffix):
        self.wait_for(f"window.saved?.[0].endsWith({suffix!r})")
        return base64.b64decode(self.evaluate(_SAVED))


def _listens(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@contextmanager
def webkit(folder):
    program, display = find_browser("webkit"), find_browser("display")
    assert program, "WebKitWebDriver was not found. build/check.py installs it; CHATBINDER_WEBKIT names it."
    assert display, "xvfb-run was not found. build/check.py installs it."
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    homes = {f"XDG_{name}_HOME": str(folder) for name in ("CACHE", "CONFIG", "DATA")}
    # Under this locale WebKit tells pages that their language is "C", which they must bear.
    settings = os.environ | homes | {"LC_ALL": "C.UTF-8", "GDK_BACKEND": "x11"}
    # The page does not live long enough to repay optimising its WebAssembly.
    settings["JSC_useOMGJIT"] = "false"
    # Xvfb has no graphics card, and imitating one costs more than drawing without.
    settings |= {"WEBKIT_SKIA_ENABLE_CPU_RENDERING": "1", "WEBKIT_DISABLE_COMPOSITING_MODE": "1"}
    command = [display, "--auto-servernum", program, f"--port={port}"]
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    with subprocess.Popen(command, env=settings, start_new_session=True, **quiet) as process:
        try:
            until(lambda: _listens(port), "WebKit's driver to start")
            yield WebKit(port)
        finally:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGTERM)
