"""The calls of a worker of the pool. It holds no library, and only runs the jobs that it is sent."""

from importlib import import_module

from chatbinder.files import File, FileIndex
from chatbinder.jobs import Host, job_named
from worker.assets import FONT_FOLDER
from worker.blobs import Buffer
from worker.calls import HANDLERS, Call, handler
from worker.clock import browser_clock
from worker.driving import drive
from worker.pool import unpacked
from worker.reports import Advancing

__all__ = ["HANDLERS"]

_LIKELY = ("library.reading", "bundle.rendering", "writers.markdown", "writers.docx", "markup.parse")

_index = [FileIndex()]


@handler
async def prepare(call: Call[None]) -> None:
    """Imports what the first tasks will most likely need, while nobody waits."""
    for module in _LIKELY:
        import_module(f"chatbinder.{module}")


@handler
async def use_files(call: Call[None], index: Buffer, blobs: list[File]) -> None:
    _index[0] = unpacked(index.data, [file.open for file in blobs])


@handler
async def run(call: Call[Advancing], job: str, data: Buffer) -> Buffer:
    host = Host(_index[0], (FONT_FOLDER,), system_fonts=False, clocks=browser_clock)
    return Buffer(await drive(call, job_named(job)(data.data, host)))


@handler
async def ping(call: Call[None]) -> None:
    """Shows that nothing holds this worker up."""
