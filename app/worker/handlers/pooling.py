"""What the page tells the coordinator of its pool."""

import asyncio
from importlib import import_module
from typing import Literal

from chatbinder.jobs import WorkerDiedError
from worker.assets import DownloadError
from worker.blobs import Buffer
from worker.calls import Call, handler
from worker.pool import Work, workers


@handler
async def pool(call: Call[Work]) -> None:
    """Never ends: its events are the pool's work."""
    workers.emit = call.emit
    await asyncio.Event().wait()


@handler
async def workers_ready(call: Call[None], count: int) -> None:
    workers.ready = count
    # The pool starts while the page is idle, which is the time for this too.
    import_module("chatbinder.bundle")


@handler
async def task_reached(call: Call[None], ticket: int, done: int) -> None:
    if ticket in workers.pending:
        workers.pending[ticket].reached = done


@handler
async def task_done(call: Call[None], ticket: int, result: Buffer) -> None:
    if ticket in workers.pending:
        workers.pending[ticket].set_result(result.data)


@handler
async def task_failed(
    call: Call[None], ticket: int, cause: Literal["download", "death"], message: str
) -> None:
    if ticket in workers.pending:
        workers.pending[ticket].set_exception(
            (DownloadError if cause == "download" else WorkerDiedError)(message)
        )
