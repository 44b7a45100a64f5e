"""What the options panel asks: whether a template can be used, and how the first pages look."""

from collections.abc import Generator
from dataclasses import dataclass, replace
from typing import Any

import msgspec

from chatbinder.files import File
from chatbinder.jobs import Done, Host, Job, Runner
from chatbinder.limits import MIB
from chatbinder.locales import Labels
from chatbinder.options import Choice, Options
from chatbinder.transcript import Redactor, combined
from chatbinder.transcript.turns import SourceFile
from worker.calls import Call, Downloading, handler
from worker.clock import browser_clock
from worker.driving import drive
from worker.numbering import numbering
from worker.pool import workers
from worker.reports import Advancing
from worker.session import session

# Of a combined document. Each starts a page, so the rest would show in its contents alone.
_MOST_CONVERSATIONS = 6
# Past any template's limit, so that a film picked by mistake is refused without being read.
_READ_BYTES = 64 * MIB


@dataclass(frozen=True, slots=True)
class Pages:
    pictures: list[bytes]
    whole: bool


class PagesError(Exception):
    """Typst refused them, or its worker ended."""


@handler
async def template_problem(call: Call[None], file: File, language: str) -> str:
    """Empty if it can be used."""
    from chatbinder.writers.docx.template import TemplateError, check_template

    try:
        with file.open() as stream:
            check_template(stream.read(_READ_BYTES), Labels(language))
    except TemplateError as error:
        return str(error)
    return ""


@handler
async def first_pages(
    call: Call[Advancing | Downloading], keys: list[str], choices: dict[str, Choice], options: Options
) -> Pages:
    """Of the one document that these conversations make."""
    options = replace(
        options, combine=len(keys) > 1, reasoning=bool(options.reasoning), notes=False, context=False
    )
    if options.is_record:
        keys = sorted(keys, key=lambda key: session.library.summary(key).date or 0)
    return await drive(call, _set(keys, choices, options))


def _set(all_keys: list[str], choices: dict[str, Choice], options: Options) -> Generator[Any, None, Pages]:
    from chatbinder.bundle.first_pages import Excerpt, FirstPages, abridged, first_pages_job
    from chatbinder.bundle.rendering import Item, Order, decode_surveys, survey_job

    library, context, keys = session.library, session.context(options), all_keys[:_MOST_CONVERSATIONS]
    host = Host(library.files, context.font_folders, context.system_fonts, browser_clock)
    order = Order(
        "pdf", options, context.now, [Item(key, library.model(key), choices.get(key)) for key in keys]
    )
    if options.redact:
        order.items = [abridged(item, options, context.resolve) for item in order.items]
        surveys = decode_surveys((yield from _run(survey_job, order, host)))
        order.numbers = numbering.numbers(combined(surveys), options.spare)
    if options.is_record:
        files = yield from _source_files(keys)
        redactor = Redactor(options.redact_words, options.spare, order.numbers)
        for item in order.items:
            item.source_files = [
                replace(file, name=redactor.text(file.name)) if options.redact else file
                for file in files[item.key]
            ]
    result = yield from _run(first_pages_job, Excerpt(order, keys != all_keys), host)
    pages = msgspec.msgpack.decode(result, type=FirstPages)
    if pages.pictures is None:
        raise PagesError
    return Pages(pages.pictures, pages.whole)


def _source_files(keys: list[str]) -> Generator[Any, None, dict[str, list[SourceFile]]]:
    """Hashing a large export is slow, and so is not done again for each change of an option."""
    from chatbinder.bundle.checksums import source_files

    kept: dict[str, list[SourceFile]] = session.keep("source files", keys, dict)
    if not kept:
        kept |= yield from source_files(session.library, keys, str)
    return kept


def _run(job: Job, task: object, host: Host) -> Generator[Any, None, bytes]:
    runner: Runner[object] = Runner(job, lambda tasks: msgspec.msgpack.encode(tasks[0]), host, workers)
    for step in runner.run([[task]]):
        if not isinstance(step, Done):
            yield step
        elif step.result:
            return step.result
    raise PagesError
