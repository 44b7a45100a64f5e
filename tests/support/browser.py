"""Serving folders and driving the page, for the browser tests."""

import json
import re
import threading
from contextlib import contextmanager
from http.server import ThreadingHTTPServer
from pathlib import Path

from playwright.sync_api import expect

from serve import StaticHandler

SUB_PATH = "/some/sub-path/"
# Generous, because machines that run tests are often busy.
PATIENCE_MS = 90_000
# Stands in for running out of memory: once `diesAfter` is in a message from the worker, the page gets the
# word that a dying interpreter sends. test_transport.py kills a real one.
MORTAL = """
const { set } = Object.getOwnPropertyDescriptor(MessagePort.prototype, "onmessage");
Object.defineProperty(MessagePort.prototype, "onmessage", {
  set(receive) {
    set.call(this, (event) => {
      receive(event);
      if (!window.diesAfter || !event.data?.[2]?.includes(window.diesAfter)) return;
      window.diesAfter = null;
      receive({ data: "died" });
    });
  },
});
"""


@contextmanager
def serving(folder, headers=None):
    """Serves a folder under a sub-path. The server has `url`, `requests` and a changeable `folder`."""

    class Handler(StaticHandler):
        def parse_request(self):
            parsed = super().parse_request()
            server.requests.append(self.requestline)
            return parsed

        def translate_path(self, path):
            self.directory = str(server.folder)
            inside = path.removeprefix(SUB_PATH) if path.startswith(SUB_PATH) else "outside-the-sub-path"
            return super().translate_path("/" + inside)

        def end_headers(self):
            for name, value in (headers or {}).items():
                self.send_header(name, value)
            super().end_headers()

    class Server(ThreadingHTTPServer):
        request_queue_size = 128

        def verify_request(self, request, client_address):
            self.connections += 1
            return self.reachable

    with Server(("127.0.0.1", 0), Handler) as server:
        server.folder, server.requests, server.connections, server.reachable = folder, [], 0, True
        server.origin = f"http://127.0.0.1:{server.server_port}"
        server.url = server.origin + SUB_PATH
        threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()


class Guard:
    """Notes what a browser context must never do: ask another origin, break its policy, or throw."""

    def __init__(self, context, origins):
        self.faults = []
        self._allowed = ("blob:", "data:", "file:", "about:", *(f"{origin}/" for origin in origins))
        context.on("request", self._on_request)
        context.on("console", self._on_console)
        context.on(
            "weberror", lambda event: self.faults.append(f"page error: {event.error.stack or event.error}")
        )

    def _on_request(self, request):
        if not request.url.startswith(self._allowed):
            self.faults.append(f"request to another origin: {request.url}")

    def _on_console(self, message):
        if "Content Security Policy" in message.text:
            self.faults.append(f"policy violation: {message.text[:400]}")

    def check(self):
        faults, self.faults = self.faults, []
        assert not faults, "\n".join(faults)


def start(page, url):
    page.goto(url)
    page.wait_for_selector("html[data-engine=ready]", state="attached", timeout=PATIENCE_MS)


def download(page, selector):
    """Clicks, and returns the name and the bytes of what was downloaded."""
    with page.expect_download(timeout=PATIENCE_MS) as started:
        page.click(selector)
    return started.value.suggested_filename, Path(started.value.path()).read_bytes()


def edition_of(dist):
    """What the built page says of itself: its release, assets and downloads."""
    return json.loads(re.search(r'id="edition">(.+?)</script>', (dist / "index.html").read_text("utf-8"))[1])


def open_export(page, data, count):
    page.set_input_files("#files", {"name": "export.zip", "mimeType": "application/zip", "buffer": data})
    expect(page.locator("#status")).to_contain_text(re.compile(f"^{count} conversation"))


def export_as(page, format_name):
    page.select_option("#format", format_name)
    return download(page, "#export")[1]
