"""Laying a transcript out as a sheet: the one place that decides what the rendered formats show."""

from collections import Counter
from collections.abc import Iterator

from chatbinder.locales import PLATFORM_NAMES
from chatbinder.markup.addresses import linkable
from chatbinder.markup.parse import clean, parse_answer, parse_prompt
from chatbinder.markup.tree import (
    Block,
    Code,
    CodeBlock,
    Inline,
    Item,
    Link,
    List,
    Note,
    Panel,
    Paragraph,
    Run,
)
from chatbinder.model import Artifact, Attachment, Gap, Image, Notice, Part, Source, Text, Thinking, ToolCall
from chatbinder.transcript.turns import Transcript, Turn
from chatbinder.writers.shared import wording
from chatbinder.writers.shared.pictures import load_picture
from chatbinder.writers.shared.sheet import Section, Sheet
from chatbinder.writers.writer import Context


def lay_out(transcript: Transcript, context: Context) -> Sheet:
    sheet = lay_out_head(transcript, context)
    sheet.sections = [lay_out_turn(turn, context) for turn in transcript.turns]
    return sheet


def lay_out_head(transcript: Transcript, context: Context) -> Sheet:
    """A sheet with no sections yet, for a preview that lays turns out as they come into view."""
    created = transcript.created if context.options.times else None
    details = [
        PLATFORM_NAMES.get(transcript.platform, transcript.platform),
        context.clock.when(created) if created else "",
        ", ".join(transcript.models),
    ]
    preface: list[Block] = []
    if transcript.instructions:
        title = context.labels("instructions")
        preface.append(Panel("instructions", title, parse_prompt(transcript.instructions)))
    return Sheet(
        title=_line(wording.title_of(transcript, context)),
        details=_line(" · ".join(filter(None, details))),
        url=_address(transcript.url),
        exported=wording.export_line(context),
        preface=preface,
        sections=[],
        created=created,
    )


def lay_out_turn(turn: Turn, context: Context) -> Section:
    blocks: list[Block] = []
    if label := wording.branch_label(turn, context):
        blocks.append(_placeholder(label))
    for part in turn.parts:
        blocks += _part(part, turn, context)
    blocks += _closing_notes(turn, context)
    when = context.clock.when(turn.time) if turn.time else ""
    return Section(turn.role, context.labels(turn.role), when, blocks)


def _line(text: str) -> str:
    return wording.one_line(clean(text))


def _address(url: str) -> str:
    return linkable(_line(url)) if wording.is_web_address(url) else ""


def _placeholder(label: str) -> Note:
    return Note([Run(f"[{_line(label)}]")])


def _part(part: Part, turn: Turn, context: Context) -> list[Block]:
    def markdown(text: str) -> list[Block]:
        return parse_answer(text, turn.sources, context.notices)

    match part:
        case Text():
            return parse_prompt(part.text) if turn.role == "user" else markdown(part.text)
        case Thinking():
            return [Panel("thinking", context.labels("thinking"), markdown(part.text))]
        case Artifact():
            body: list[Block]
            body = markdown(part.text) if part.language is None else [_code(part.text, part.language)]
            return [Panel("artifact", _line(wording.artifact_title(part, context)), body)]
        case Image():
            return [_image(part, context)]
        case Gap():
            return [_placeholder(wording.gap_label(part, context))]
        case ToolCall() if part.input or part.output:
            return [_tool_panel(part, context)]
    return []


def _code(text: str, language: str) -> CodeBlock:
    return CodeBlock(clean(text).rstrip("\n"), _line(language))


def _image(image: Image, context: Context) -> Block:
    label = wording.picture_label(image, context)
    if image.file:
        alt = _line(image.alt or image.name) or context.labels("picture")
        if picture := load_picture(context.resolve(image.file), alt):
            return picture
        context.notices.append(Notice("bad_picture", image.name))
    elif address := _address(image.url):
        return Note([Link(address, [Run(_line(label))])])
    return _placeholder(label)


def _tool_panel(call: ToolCall, context: Context) -> Panel:
    blocks: list[Block] = []
    if call.input:
        blocks += [Note([Run(context.labels("tool_input"))]), _code(call.input, call.language)]
    if call.output:
        label = context.labels("tool_error" if call.is_error else "tool_output")
        blocks += [Note([Run(label)]), _code(call.output, "")]
    return Panel("tool", _line(f"{context.labels('used_tool')} {call.name}"), blocks)


def _closing_notes(turn: Turn, context: Context) -> Iterator[Note]:
    labels = context.labels
    if attachments := [part for part in turn.parts if isinstance(part, Attachment)]:
        entries = [_attachment(part, context) for part in attachments]
        yield Note([Run(labels("attachments"))], List([Item([Paragraph(entry)]) for entry in entries]))
    named = (part for part in turn.parts if isinstance(part, ToolCall) and not (part.input or part.output))
    if tools := Counter(_line(part.name) for part in named):
        names = ", ".join(name + (f" ×{count}" if count > 1 else "") for name, count in tools.items())
        yield Note([Run(f"{labels('used_tool')} {names}")])
    if turn.sources:
        items = [Item([Paragraph(_source(source))]) for source in turn.sources]
        yield Note([Run(labels("sources"))], List(items, start=1))


def _attachment(attachment: Attachment, context: Context) -> list[Inline]:
    facts = clean(wording.attachment_facts(attachment, context))
    name = Code(_line(attachment.name) or context.labels("file"))
    return [name, Run(facts)] if facts else [name]


def _source(source: Source) -> list[Inline]:
    title = _line(source.title)
    if not (address := _address(source.url)):
        return [Run(title or _line(source.url))]
    # On paper a link shows no address, so the site is named beside it.
    site = address.split("/")[2].rpartition("@")[2].partition("?")[0].removeprefix("www.")
    link = Link(address, [Run(title or address)])
    return [link, Run(f" – {site}")] if title and site not in title else [link]
