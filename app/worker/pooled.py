"""The calls of a worker of the pool. It holds no library, and only runs the jobs that it is sent."""

import gc
import io
from datetime import UTC, datetime

from chatbinder.bundle import DownloadSink, Export
from chatbinder.files import File, FileIndex
from chatbinder.jobs import Host, job_named
from chatbinder.library import Library
from chatbinder.library.database import temporary_database
from chatbinder.locales import Labels
from chatbinder.markup.highlight import lacks_lexer
from chatbinder.options import Options
from chatbinder.writers.writer import Context
from worker.assets import FONT_FOLDER
from worker.blobs import Buffer, spool
from worker.calls import HANDLERS, Call, handler
from worker.clock import browser_clock
from worker.driving import LOOK_SECONDS, drive
from worker.example import example_export
from worker.pool import unpacked
from worker.reports import Advancing

__all__ = ["HANDLERS"]

_COMMON_CODE = ("python", "javascript", "bash", "json", "sql")
_REHEARSED_COPIES = 150

_index = [FileIndex()]


async def _convert(call: Call[Advancing], export: bytes, *formats: str) -> None:
    context = Context(Options(), Labels(), browser_clock("en"), 0)
    with Library(spool, temporary_database(in_memory=True)) as library:
        await drive(call, library.add([File.of("example.zip", export)]))
        for name in formats:
            sink = DownloadSink(io.BytesIO(), datetime.now(UTC))
            job = Export(library, list(library.entries), name, context, sink, clocks=browser_clock)
            await drive(call, job.steps())
            sink.close()


@handler
async def prepare(call: Call[Advancing]) -> None:
    """Converts the example while nobody waits, which imports and compiles what most tasks need."""
    await _convert(call, example_export(), "md", "docx")
    for language in _COMMON_CODE:
        lacks_lexer(language)


@handler
async def rehearse(call: Call[Advancing]) -> None:
    """A browser optimises WebAssembly only once it has run a while, and then for all the page's workers."""
    export = example_export(_REHEARSED_COPIES)
    await _convert(call, export, "md")


@handler
async def use_files(call: Call[None], index: Buffer, blobs: list[File]) -> None:
    _index[0] = unpacked(index.data, [file.open for file in blobs])


@handler
async def run(call: Call[Advancing], job: str, data: Buffer) -> Buffer:
    host = Host(_index[0], (FONT_FOLDER,), system_fonts=False, clocks=browser_clock)
    return Buffer(await drive(call, job_named(job)(data.data, host), silent_for=LOOK_SECONDS))


@handler
async def close_files(call: Call[None]) -> None:
    _index[0] = FileIndex()
    gc.collect()
