"""Exporting into a folder, and measuring context files before they are made."""

from dataclasses import dataclass
from typing import cast

from chatbinder.files import File
from chatbinder.options import Choice, Options
from worker.calls import Call, Directory, Downloading, handler
from worker.clock import browser_clock
from worker.driving import drive
from worker.numbering import numbering
from worker.pool import workers
from worker.reports import Advancing, Report
from worker.session import session

# The usual rule of thumb. Each model has its own tokeniser.
_BYTES_PER_TOKEN = 4


@dataclass(frozen=True, slots=True)
class SavedInFolder:
    # Conversations or, in an export of files, those.
    converted: int
    failed: int
    # How many are new, updated and so on, and any warning about the folder.
    changes: str
    report: Report


@dataclass(frozen=True, slots=True)
class ContextSize:
    files: int
    words: int
    tokens: int


class _Nowhere:
    def is_free(self, name: str) -> bool:
        return True

    def put(self, name: str, file: File) -> None:
        pass


@handler
async def save_into(
    call: Call[Advancing | Downloading],
    folder: Directory,
    keys: list[str],
    choices: dict[str, Choice],
    format: str,
    options: Options,
) -> SavedInFolder:
    from chatbinder.bundle.files import FILES, export_for
    from chatbinder.bundle.store import OutputError
    from worker.folder import PickedFolder

    library, context, sink = session.library, session.context(options), PickedFolder(folder.handle)
    job = export_for(format)(library, keys, format, context, sink, choices, browser_clock, numbering.numbers)
    try:
        await drive(call, job.steps(workers))
    except OutputError as error:
        raise error.__cause__ if isinstance(error.__cause__, PermissionError) else error from None
    report, labels = job.report, context.labels
    if report.converted and not report.failed and format != FILES:
        library.note_exported(key for key in keys if choices.get(key, Choice()).only is None)
    changes = " ".join(report.about_folder(labels))
    count = report.saved or report.converted
    return SavedInFolder(count, report.failed, changes, Report.of(report.entries(labels)))


@handler
async def context_size(
    call: Call[Advancing | Downloading], keys: list[str], choices: dict[str, Choice], options: Options
) -> ContextSize:
    """The export itself, with its files thrown away, so that the figures are those of the real one."""
    from chatbinder.bundle import Export
    from chatbinder.bundle.binding import ContextFiles

    job = Export(session.library, keys, "md", session.context(options), _Nowhere(), choices, browser_clock)
    await drive(call, job.steps(workers))
    made = cast(ContextFiles, job.filing)
    return ContextSize(made.files, made.words, made.size // _BYTES_PER_TOKEN)
