"""Making downloads, and text for the clipboard."""

from dataclasses import replace
from typing import IO, cast

from chatbinder.model import Conversation
from chatbinder.readers.shared.fields import as_dicts
from chatbinder.transcript import transcribe
from chatbinder.writers.registry import FORMATS
from chatbinder.writers.writer import Need
from worker.blobs import BlobStorageError, BlobStream
from worker.calls import Call
from worker.handlers.desk import desk
from worker.handlers.opening import Reporter
from worker.handlers.protocol import Account, Exported, choice_of, context_of


class PatternError(ValueError):
    """The file name pattern names a field that does not exist."""


def holds_signed_addresses(conversation: Conversation) -> bool:
    """Whether writing it back as a raw array would repeat an attachment's storage key or signed address."""
    originals = (message.original for message in conversation.messages.values() if message.original)
    attachments = (entry for original in originals for entry in as_dicts(original.get("attachments")))
    return any(entry.get("key") or entry.get("url") for entry in attachments)


async def signed(call: Call) -> bool:
    library = desk.library
    for key in call.params["keys"]:
        if library.summary(key).platform == "claudius" and holds_signed_addresses(library.load(key)):
            return True
        await call.breathe()
    return False


async def copy(call: Call) -> str:
    from worker.handlers.clipboard import as_markdown, as_rich_text

    params = call.params
    context, choice = context_of(params["options"]), choice_of(params["choice"])
    context.options = replace(context.options, combine=False)
    transcript = transcribe(desk.open(params["key"]), context.options, choice, resolve=context.resolve)
    return (as_rich_text if params["rich"] else as_markdown)(
        transcript, context, bare=choice.only is not None
    )


async def export(call: Call) -> Exported:
    from chatbinder.bundle import DownloadSink, Export
    from chatbinder.bundle.names import check_pattern
    from chatbinder.bundle.store import OutputError

    params = call.params
    context = context_of(params["options"])
    try:
        check_pattern(context.options.name_pattern)
    except ValueError as error:
        raise PatternError(error) from None
    choices = {key: choice_of(choice) for key, choice in params["choices"].items()}
    stream = BlobStream()
    sink = DownloadSink(cast(IO[bytes], stream), context.clock.local(context.now))
    job = Export(desk.library, params["keys"], params["format"], context, sink, choices)
    report = Reporter(call)
    try:
        for step in job.steps():
            if isinstance(step, Need):
                await call.fetch(step)
            else:
                report(step)
            await call.breathe()
    except OutputError as error:
        if isinstance(error.__cause__, BlobStorageError):
            raise error.__cause__ from None
        raise
    name = sink.close()
    media_type = "application/zip" if name and name.endswith(".zip") else FORMATS[params["format"]].media_type
    labels = context.labels
    outcomes = sorted(job.report.outcomes, key=lambda outcome: not outcome.has("failed"))
    account = Account.of(
        (outcome.title or labels("untitled"), list(map(labels.notice, outcome.notices)))
        for outcome in outcomes
    )
    file = stream.finish(media_type) if name else None
    return Exported(file, name or "", job.report.converted, job.report.failed, account)
