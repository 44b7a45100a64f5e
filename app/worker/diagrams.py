"""Has the page draw with mermaid; app/ui/engine/renderer.js is its end."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import Any

from chatbinder import limits
from chatbinder.transcript.turns import Turn
from chatbinder.writers.diagrams.drawing import draw_diagrams
from chatbinder.writers.diagrams.request import CONFIG, DrawingError, DrawingNeed
from chatbinder.writers.writer import Context
from worker.assets import DownloadError
from worker.calls import Call

_turn = asyncio.Lock()


async def draw_for_preview(call: Call[Any], turn: Turn, context: Context) -> None:
    """With the network away, a diagram shows as source and the chat can still be read."""
    for need in draw_diagrams([turn], context, "html"):
        with suppress(DownloadError):
            await call.fetch(need)


async def draw(need: DrawingNeed, ask_page: Callable[..., Awaitable[str | None]]) -> None:
    async with _turn:
        diagram = {"source": need.source, "config": CONFIG, "seconds": limits.DIAGRAM_SECONDS}
        if answer := await ask_page(diagram=diagram):
            need.answers.append(answer if answer.startswith("<") else DrawingError(answer))
