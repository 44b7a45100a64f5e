"""A record's cover, as Markdown, which every format can draw."""

from collections.abc import Iterator
from dataclasses import fields

from chatbinder.markup.prose import code_span, literal
from chatbinder.options import Options, declared_options
from chatbinder.transcript.turns import Given, Transcript
from chatbinder.version import __version__
from chatbinder.writers.shared import wording
from chatbinder.writers.shared.citing import citations
from chatbinder.writers.writer import Context

# These decide what a record holds, so the cover states them whether they were changed or not.
_ALWAYS_STATED = (
    "preset",
    "times",
    "files",
    "reasoning",
    "tool_details",
    "instructions",
    "all_branches",
    "redact",
)
# What was typed for these is printed only as the transcript has it, redacted.
_GIVEN = {field.name for field in fields(Given)}
# These are checked against a list, and so can name nobody.
_HARMLESS = ("language", "region", "time_zone")


def cover_text(transcripts: list[Transcript], context: Context) -> str:
    labels, first, is_single = context.labels, transcripts[0], not context.options.combine
    made = labels("record_made", version=__version__, when=wording.exact_time(context.now, context))
    sections = {
        "record_title": [_bullets([*(_facts(first, context) if is_single else ()), made])],
        "record_sources": [_bullets(list(_source_files(transcripts, context)))],
        "record_options": [literal("; ".join(_options(first.given, context)))],
        "record_meaning": [labels(f"record_{key}") for key in ("shows", "cannot", "verify")],
        "record_cite": [_bullets(citations(first, context))] if is_single else [],
    }
    return "\n\n".join(
        block for key, blocks in sections.items() if blocks for block in (f"**{labels(key)}**", *blocks)
    )


def citing_text(transcript: Transcript, context: Context) -> str:
    """In a combined record, each conversation has its facts and citations under its own title."""
    labels = context.labels
    facts, cited = list(_facts(transcript, context)), citations(transcript, context)
    return "\n\n".join([_bullets(facts), f"**{labels('record_cite')}**", _bullets(cited)])


def _bullets(lines: list[str]) -> str:
    return "\n".join(f"- {line}" for line in lines)


def _facts(transcript: Transcript, context: Context) -> Iterator[str]:
    labels, tally = context.labels, transcript.tally
    platform = literal(wording.platform_of(transcript))
    yield labels("record_conversation", platform=platform, id=code_span(transcript.id))
    yield labels("record_messages", shown=tally.shown, left_out=tally.left_out, elsewhere=tally.elsewhere)
    if tally.first and tally.last and tally.first < tally.last:
        first, last = (wording.exact_time(time, context) for time in (tally.first, tally.last))
        yield labels("record_span", first=first, last=last)
    if tally.lacks_instructions:
        yield labels("record_instructions")
    if tally.is_secondhand:
        yield labels("record_secondhand")


def _source_files(transcripts: list[Transcript], context: Context) -> Iterator[str]:
    labels = context.labels
    for file in dict.fromkeys(file for transcript in transcripts for file in transcript.source_files):
        name = code_span(file.name) if file.name else labels("record_unnamed")
        # The mark keeps the size from clinging to the name.
        name += "\u200f" * labels.rtl
        if file.sha256:
            yield f"{labels('record_file', name=name, size=file.size)}\\\n  SHA-256 `{file.sha256}`"
        else:
            yield labels("record_no_hash", name=name)
    if not all(transcript.source_files for transcript in transcripts):
        yield labels("record_no_hash", name=labels("file"))


def _options(given: Given, context: Context) -> Iterator[str]:
    """By the names of their flags. A list, such as the words to redact, is never spelled out."""
    options, labels = context.options, context.labels
    usual = Options(preset=options.preset)
    for option in declared_options():
        name, value = option.name, getattr(options, option.name)
        if value == getattr(usual, name) and name not in _ALWAYS_STATED:
            continue
        if option.kind in ("switch", "auto"):
            value = labels("record_on" if value else "record_off")
        elif name in _GIVEN:
            value = f"“{getattr(given, name)}”"
        elif option.kind not in ("choice", "number") and name not in _HARMLESS:
            value = labels("record_withheld")
        yield f"{name.replace('_', ' ')}: {value}"
