"""Drives stock Firefox over WebDriver BiDi, which it speaks without a driver program."""

import json
import subprocess
import time
from contextlib import closing, contextmanager
from itertools import count

import websocket

from tests.support.browser import PATIENCE_MS
from toolchain import find_browser


def until(probe, what):
    deadline = time.monotonic() + PATIENCE_MS / 1000
    while not (found := probe()):
        assert time.monotonic() < deadline, f"Gave up waiting for {what}"
        time.sleep(0.1)
    return found


def with_control(key):
    control = "\ue009"
    strokes = (("keyDown", control), ("keyDown", key), ("keyUp", key), ("keyUp", control))
    return [{"type": kind, "value": value} for kind, value in strokes]


class Firefox:
    def __init__(self, socket, downloads):
        self._socket, self._downloads, self._numbers = socket, downloads, count()
        self.events = []
        self._send("session.new", capabilities={"alwaysMatch": {"unhandledPromptBehavior": "accept"}})
        self._send("session.subscribe", events=["log.entryAdded", "network.beforeRequestSent"])
        self._tab = self._send("browsingContext.create", type="tab")["context"]

    def _send(self, method, **params):
        number = next(self._numbers)
        self._socket.send(json.dumps({"id": number, "method": method, "params": params}))
        while (message := json.loads(self._socket.recv())).get("id") != number:
            self.events.append(message["params"])
        assert message["type"] == "success", message
        return message["result"]

    def _evaluate(self, expression):
        target = {"context": self._tab}
        reply = self._send("script.evaluate", expression=expression, target=target, awaitPromise=True)
        assert reply["type"] == "success", reply
        return reply["result"]

    def evaluate(self, expression):
        return self._evaluate(expression).get("value")

    def wait_for(self, expression):
        until(lambda: self.evaluate(f"Boolean({expression})"), expression)

    def goto(self, url):
        self._send("browsingContext.navigate", context=self._tab, url=url, wait="complete")

    def _element(self, selector):
        return {"sharedId": self._evaluate(f"document.querySelector({selector!r})")["sharedId"]}

    def pick(self, selector, path):
        self._send("input.setFiles", context=self._tab, element=self._element(selector), files=[str(path)])

    def click(self, selector):
        move = {
            "type": "pointerMove",
            "x": 0,
            "y": 0,
            "origin": {"type": "element", "element": self._element(selector)},
        }
        self._perform(
            "pointer", [move, {"type": "pointerDown", "button": 0}, {"type": "pointerUp", "button": 0}]
        )

    def type(self, text):
        self._perform("key", [{"type": kind, "value": key} for key in text for kind in ("keyDown", "keyUp")])

    def press_with_control(self, key):
        self._perform("key", with_control(key))

    def _perform(self, device, actions):
        self._send(
            "input.performActions",
            context=self._tab,
            actions=[{"type": device, "id": device, "actions": actions}],
        )

    def take_download(self, suffix):
        def finished():
            paths = list(self._downloads.iterdir())
            return [path.suffix for path in paths] == [suffix] and paths[0].stat().st_size and paths[0]

        path = until(finished, f"a {suffix} download")
        data = path.read_bytes()
        path.unlink()
        return data


@contextmanager
def firefox(folder, private=False):
    program = find_browser("firefox")
    assert program, "Firefox was not found. build/check.py installs it; CHATBINDER_FIREFOX names it."
    (profile := folder / "profile").mkdir()
    (downloads := folder / "downloads").mkdir()
    preferences = {
        "browser.download.dir": str(downloads),
        "browser.download.folderList": 2,
        "browser.download.alwaysOpenPanel": False,
        "browser.privatebrowsing.autostart": private,
        # With no graphics card, sixty frames a second of the progress bar are a large part of the cost.
        "layout.frame_rate": 10,
        "pdfjs.disabled": True,
    }
    (profile / "user.js").write_text(
        "".join(f"user_pref({json.dumps(pair)[1:-1]});\n" for pair in preferences.items())
    )
    command = [program, "--headless", "--no-remote", "--profile", profile, "--remote-debugging-port", "0"]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        try:
            note = profile / "WebDriverBiDiServer.json"
            address = json.loads(until(lambda: note.exists() and note.read_text(), "Firefox to start"))
            url = f"ws://{address['ws_host']}:{address['ws_port']}/session"
            with closing(
                websocket.create_connection(url, PATIENCE_MS / 1000, suppress_origin=True)
            ) as socket:
                yield Firefox(socket, downloads)
        finally:
            process.terminate()
