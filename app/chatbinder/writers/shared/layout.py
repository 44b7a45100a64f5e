"""Laying a transcript out as a sheet: the one place that decides what the rendered formats show."""

from collections import Counter
from collections.abc import Iterator
from itertools import groupby

from chatbinder.markup import tree
from chatbinder.markup.characters import clean
from chatbinder.markup.parse import parse_answer
from chatbinder.markup.prompt import parse_prompt
from chatbinder.markup.stretches import stretches
from chatbinder.model import Artifact, Attachment, Gap, Image, Notice, Part, Source, Text, Thinking, ToolCall
from chatbinder.transcript.turns import Transcript, Turn
from chatbinder.writers.diagrams.placing import place_drawings
from chatbinder.writers.shared import wording
from chatbinder.writers.shared.callouts import mark_callouts
from chatbinder.writers.shared.content import as_document
from chatbinder.writers.shared.front import add_front, head_of, unfolded
from chatbinder.writers.shared.pictures import load_picture
from chatbinder.writers.shared.sheet import Section, Sheet
from chatbinder.writers.shared.wording import line
from chatbinder.writers.writer import Context


def lay_out(transcript: Transcript, context: Context, number: int = 1) -> Sheet:
    """`number` counts the conversations of a combined document, and keeps their anchors apart."""
    sheet = lay_out_head(transcript, context)
    sheet.sections = [
        Section("assistant", "", "", [_placeholder(turn)])
        if isinstance(turn, str)
        else lay_out_turn(turn, context)
        for turn in wording.with_gaps(transcript.turns, context)
    ]
    if context.options.content_only:
        sheet.sections = [
            Section(role, "", "", [block for section in run for block in unfolded(section.blocks)])
            for role, run in groupby(sheet.sections, lambda section: section.role)
        ]
    add_front(sheet, transcript, context, number)
    return sheet


def lay_out_head(transcript: Transcript, context: Context) -> Sheet:
    """A sheet with no sections yet, for a preview that lays turns out as they come into view."""
    sheet = head_of(transcript, context)
    if transcript.instructions:
        title = context.labels("instructions")
        sheet.preface.append(tree.Panel("instructions", title, parse_prompt(transcript.instructions)))
    return sheet


def lay_out_turn(turn: Turn, context: Context) -> Section:
    turn = as_document(turn, context) if context.options.content_only else turn
    section = Section(turn.role, *wording.heading_of(turn, context), [], wording.facts_of(turn, context))
    blocks, names = section.blocks, iter(turn.names)
    if label := wording.branch_label(turn, context):
        blocks.append(_placeholder(label))
    for part in turn.parts:
        if isinstance(part, Text | Artifact):
            blocks += _written(part, turn, context, next(names, {}), section)
        else:
            blocks += _part(part, turn, context)
    blocks += _closing_notes(turn, context)
    place_drawings(blocks, context.drawings)
    return section


def _written(
    part: Text | Artifact, turn: Turn, context: Context, names: dict[int, str], section: Section
) -> list[tree.Block]:
    """`names` are by line, and go into the section's."""
    is_prompt = isinstance(part, Text) and turn.role == "user"
    is_typed = is_prompt and not context.options.format_prompts
    blocks: list[tree.Block] = []
    lines: dict[int, int] = {}
    if isinstance(part, Artifact) and part.language is not None:
        blocks = [_code(part.text, part.language)]
    elif is_prompt and names:
        # A prompt's paragraphs are those that were typed, however it is shown.
        for stretch in stretches(clean(part.text), is_typed=True):
            read = parse_prompt(stretch.text) if is_typed else _markdown(stretch.text, turn, context)
            lines |= dict.fromkeys(map(id, read), stretch.start)
            blocks += read
    elif is_typed:
        blocks = parse_prompt(part.text)
    else:
        blocks = _markdown(part.text, turn, context, lines if names else None)
    if names:
        section.names |= {id(one): name for one in blocks if (name := names.get(lines.get(id(one), -1)))}
    if isinstance(part, Artifact):
        return [tree.Panel("artifact", line(wording.artifact_title(part, context)), blocks)]
    return blocks


def _markdown(
    text: str, turn: Turn, context: Context, lines: dict[int, int] | None = None
) -> list[tree.Block]:
    blocks = parse_answer(text, turn.sources, context.notices, lines)
    if "[!" in text:
        mark_callouts(blocks, context.labels)
    return blocks


def _placeholder(label: str) -> tree.Note:
    return tree.Note([tree.Run(f"[{line(label)}]")])


def _part(part: Part, turn: Turn, context: Context) -> list[tree.Block]:
    match part:
        case Thinking():
            return [tree.Panel("thinking", context.labels("thinking"), _markdown(part.text, turn, context))]
        case Image():
            return [_image(part, context)]
        case Gap():
            return [_placeholder(wording.gap_label(part, context))]
        case ToolCall() if part.input or part.output:
            return [_tool_panel(part, context)]
    return []


def _code(text: str, language: str) -> tree.CodeBlock:
    return tree.CodeBlock(clean(text).rstrip("\n"), line(language))


def _image(image: Image, context: Context) -> tree.Block:
    label = wording.picture_label(image, context)
    if image.file:
        alt = line(image.alt or image.name) or context.labels("picture")
        if picture := load_picture(context.resolve(image.file), alt):
            return picture
        context.notices.append(Notice("bad_picture", image.name))
    elif address := wording.address(image.url):
        return tree.Note([tree.Link(address, [tree.Run(line(label))])])
    return _placeholder(label)


def _tool_panel(call: ToolCall, context: Context) -> tree.Panel:
    blocks: list[tree.Block] = []
    if call.input:
        blocks += [tree.Note([tree.Run(context.labels("tool_input"))]), _code(call.input, call.language)]
    if call.output:
        label = context.labels("tool_error" if call.is_error else "tool_output")
        blocks += [tree.Note([tree.Run(label)]), _code(call.output, "")]
    return tree.Panel("tool", line(f"{context.labels('used_tool')} {call.name}"), blocks)


def _closing_notes(turn: Turn, context: Context) -> Iterator[tree.Note]:
    labels = context.labels
    if attachments := [part for part in turn.parts if isinstance(part, Attachment)]:
        entries = [_attachment(part, context) for part in attachments]
        yield tree.Note([tree.Run(labels("attachments"))], _entries(entries, None, labels.rtl))
    named = (part for part in turn.parts if isinstance(part, ToolCall) and not (part.input or part.output))
    if tools := Counter(line(part.name) for part in named):
        names = ", ".join(name + (f" ×{count}" if count > 1 else "") for name, count in tools.items())
        yield tree.Note([tree.Run(f"{labels('used_tool')} {names}")])
    if turn.sources:
        entries = [_source(source, context) for source in turn.sources]
        yield tree.Note([tree.Run(labels("sources"))], _entries(entries, 1, labels.rtl))


def _entries(entries: list[list[tree.Inline]], start: int | None, rtl: bool) -> tree.List:
    return tree.List([tree.Item([tree.Paragraph(entry, rtl)]) for entry in entries], start, rtl=rtl)


def _attachment(attachment: Attachment, context: Context) -> list[tree.Inline]:
    facts = clean(wording.attachment_facts(attachment, context))
    name = tree.Code(line(attachment.name) or context.labels("file"))
    return [name, tree.Run(facts)] if facts else [name]


def _source(source: Source, context: Context) -> list[tree.Inline]:
    title = line(source.title)
    if not (address := wording.address(source.url)):
        return [tree.Run(title or line(source.url))]
    # On paper a link shows no address, so the site is named beside it. A record gives all of it.
    site = address.split("/")[2].rpartition("@")[2].partition("?")[0].removeprefix("www.")
    site = address if context.options.is_record else site
    link = tree.Link(address, [tree.Run(title or address)])
    return [link, tree.Run(f" – {site}")] if title and site not in title else [link]
