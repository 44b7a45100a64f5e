"""Making downloads."""

from dataclasses import dataclass
from typing import IO, cast

from chatbinder.options import Choice, Options
from chatbinder.readers.registry import SIGNED, holds_signed_addresses
from chatbinder.writers.registry import FORMATS
from worker.blobs import Blob, BlobStorageError, BlobStream
from worker.calls import Call, Downloading, handler
from worker.clock import browser_clock
from worker.driving import drive
from worker.numbering import numbering
from worker.pool import workers
from worker.reports import Advancing, Report
from worker.session import session


@dataclass(frozen=True, slots=True)
class Exported:
    file: Blob | None
    name: str
    # Conversations or, in an export of files, those.
    converted: int
    failed: int
    report: Report


@handler
async def signed(call: Call[None], keys: list[str]) -> bool:
    library = session.library
    for key in keys:
        if library.summary(key).platform in SIGNED and holds_signed_addresses(library.load(key)):
            return True
        await call.checkpoint()
    return False


@handler
async def export(
    call: Call[Advancing | Downloading],
    keys: list[str],
    choices: dict[str, Choice],
    format: str,
    options: Options,
) -> Exported:
    from chatbinder.bundle import DownloadSink
    from chatbinder.bundle.files import FILES, export_for
    from chatbinder.bundle.store import OutputError

    context = session.context(options)
    stream = BlobStream()
    sink = DownloadSink(cast(IO[bytes], stream), context.clock.local(context.now))
    job = export_for(format)(
        session.library, keys, format, context, sink, choices, browser_clock, numbering.numbers
    )
    try:
        await drive(call, job.steps(workers))
    except OutputError as error:
        if isinstance(error.__cause__, BlobStorageError):
            raise error.__cause__ from None
        raise
    name = sink.close()
    own_type = "application/octet-stream" if format == FILES else FORMATS[format].media_type
    media_type = "application/zip" if name and name.endswith(".zip") else own_type
    told = Report.of(job.report.entries(context.labels))
    file = stream.finish(media_type) if name else None
    if file and not job.report.failed and format != FILES:
        session.library.note_exported(key for key in keys if choices.get(key, Choice()).only is None)
    return Exported(file, name or "", job.report.saved or job.report.converted, job.report.failed, told)
