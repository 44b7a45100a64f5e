"""Runs mermaid in a worker below this one, which has no DOM and can be ended in the middle of a drawing."""

import asyncio
import json
from contextlib import suppress
from typing import Any

import js
from pyodide.ffi import create_proxy, to_js

from chatbinder import limits
from chatbinder.transcript.turns import Turn
from chatbinder.writers.diagrams.drawing import draw_diagrams
from chatbinder.writers.diagrams.request import CONFIG, DrawingError, DrawingNeed
from chatbinder.writers.writer import Context
from worker.assets import DownloadError, Loader
from worker.calls import Call

# Reading the script is no part of a drawing's time.
_START_SECONDS = 60


async def draw_for_preview(call: Call[Any], turn: Turn, context: Context) -> None:
    """With the network away, a diagram shows as source and the chat can still be read."""
    for need in draw_diagrams([turn], context, "html"):
        with suppress(DownloadError):
            await call.fetch(need)


class _Renderer:
    def __init__(self) -> None:
        self._address = ""
        self._worker: Any = None
        self._turn = asyncio.Lock()
        self._messages: asyncio.Queue[str] = asyncio.Queue()
        self._on_message = create_proxy(lambda event: self._messages.put_nowait(event.data))
        self._on_error = create_proxy(self._crashed)

    async def draw(self, need: DrawingNeed, load: Loader) -> None:
        async with self._turn:
            if not self._address:
                if (script := await load("mermaid.js")) is None:
                    return
                kind = to_js({"type": "text/javascript"})
                self._address = js.URL.createObjectURL(js.Blob.new(to_js([script]), kind))
            answer = ""
            try:
                if not (self._worker or await self._start()):
                    return
                self._worker.postMessage(json.dumps({"source": need.source, "config": CONFIG}))
                answer = await asyncio.wait_for(self._messages.get(), limits.DIAGRAM_SECONDS)
                reason = answer or "diagram_failed"
            except TimeoutError:
                reason = "diagram_too_large"
            finally:
                # It crashed, ran out of time or was cancelled.
                if not answer:
                    self._end()
            need.answers.append(answer if answer.startswith("<") else DrawingError(reason))

    async def _start(self) -> bool:
        self._messages = asyncio.Queue()
        self._worker = js.Worker.new(self._address)
        self._worker.onmessage, self._worker.onerror = self._on_message, self._on_error
        return bool(await asyncio.wait_for(self._messages.get(), _START_SECONDS))

    def _crashed(self, event: Any) -> None:
        event.preventDefault()
        self._messages.put_nowait("")

    def _end(self) -> None:
        if self._worker:
            self._worker.onmessage = self._worker.onerror = None
            self._worker.terminate()
        self._worker = None


renderer = _Renderer()
