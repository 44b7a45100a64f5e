"""Running the engine's generators in a worker that must stay responsive."""

import asyncio
from collections.abc import Generator
from contextlib import closing
from typing import Any, TypeVar

from chatbinder.jobs import Pending
from chatbinder.model import Progress
from chatbinder.writers.writer import Need
from worker.calls import Call
from worker.reports import Reporter

T = TypeVar("T")

# How often a long task's progress is looked at.
LOOK_SECONDS = 0.25


async def drive(call: Call[Any], steps: Generator[Any, None, T], silent_for: float = 0) -> T:
    """Reports progress, fetches what is needed and waits for other workers. Cancelling closes `steps`."""
    report = Reporter(call, silent_for)
    with closing(steps):
        while True:
            try:
                step = next(steps)
            except StopIteration as end:
                result: T = end.value
                return result
            if isinstance(step, Progress):
                report(step)
            elif isinstance(step, Need):
                await call.fetch(step)
            elif isinstance(step, Pending):
                await _news_of(step)
            await call.checkpoint()


async def _news_of(pending: Pending) -> None:
    done = asyncio.get_running_loop().create_future()
    pending.add_done_callback(lambda _: done.set_result(None))
    await asyncio.wait([done], timeout=LOOK_SECONDS)
