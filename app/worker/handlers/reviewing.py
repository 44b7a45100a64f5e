"""The review: every value that redaction would replace in an export."""

import io
from dataclasses import dataclass, replace

from chatbinder.model import Progress
from chatbinder.options import Choice, Options
from chatbinder.transcript import Value, combined, remaining, unfound
from chatbinder.transcript.values import Spared
from chatbinder.transcript.words import listed, name_parts
from chatbinder.writers.registry import FORMATS
from worker.calls import Call, handler
from worker.clock import browser_clock
from worker.driving import drive
from worker.numbering import as_exported, numbering
from worker.pool import workers
from worker.reports import Advancing, Reporter
from worker.session import session


@dataclass(frozen=True, slots=True)
class Detail:
    spelled: str
    count: int
    # Empty if it stays.
    placeholder: str
    # The entries of `Options.spare` that make it stay.
    spared_by: list[str]


@dataclass(frozen=True, slots=True)
class Review:
    details: list[Detail]
    # Single words of listed names, which still leave.
    name_parts: list[Detail]
    # Listed words that stand nowhere but, perhaps, within another value.
    unfound: list[str]


@handler
async def renumber(call: Call[None]) -> None:
    numbering.restart()


@handler
async def review(
    call: Call[Advancing], keys: list[str], choices: dict[str, Choice], format: str, options: Options
) -> Review:
    from chatbinder.bundle import DownloadSink, Export

    # Sparing changes neither the values nor their counts, and a file's name holds no other values.
    surveyed = replace(as_exported(options, format), spare=(), name_pattern="{id}")
    kept: list[list[Value]] = session.keep("review", (keys, choices, format, surveyed), list)
    if not kept:
        context = session.context(surveyed)
        sink = DownloadSink(io.BytesIO(), context.clock.local(context.now))
        export = Export(session.library, keys, format, context, sink, choices, browser_clock)
        found = await drive(call, export.survey(workers))
        kept[:] = found, await _name_parts(call, keys, choices, format, surveyed)
    values, parts = kept
    numbers = numbering.numbers(values, options.spare)
    spared = {spelling: Spared([spelling]) for spelling in options.spare}

    def detail(value: Value) -> Detail:
        number = numbers.get(value.key, "")
        spared_by = [] if number else [spelling for spelling in spared if value in spared[spelling]]
        return Detail(value.spelled, value.count, number, spared_by)

    in_order = sorted(values, key=lambda value: (value.kind != "WORD", value.kind, -value.count))
    return Review(
        details=list(map(detail, in_order)),
        name_parts=[Detail(part.spelled, part.count, "", []) for part in parts],
        unfound=unfound(options.redact_words, values),
    )


async def _name_parts(
    call: Call[Advancing], keys: list[str], choices: dict[str, Choice], format: str, options: Options
) -> list[Value]:
    parts = [part for word in listed(options.redact_words) for part in name_parts(word)]
    library, report, surveys = session.library, Reporter(call), []
    resolve, side_files = library.files.resolve, FORMATS[format].side_files
    for done, key in enumerate(keys if parts else ()):
        try:
            found = remaining(
                parts, library.load(key), options, choices.get(key), resolve, side_files=side_files
            )
        except Exception:  # The export fails the same way, and reports it.
            found = []
        surveys.append(found)
        report(Progress(done, len(keys)))
        await call.checkpoint()
    return combined(surveys)
