"""What stands before a document's turns and around its pages: title block, cover, contents, properties."""

from collections.abc import Iterator
from dataclasses import replace

from chatbinder.markup.parse import parse_answer
from chatbinder.markup.tree import Block, Heading, List, Panel, Paragraph, plain_text
from chatbinder.titles import short_title
from chatbinder.transcript.turns import Transcript
from chatbinder.writers.shared import wording
from chatbinder.writers.shared.cover import citing_text, cover_text
from chatbinder.writers.shared.sheet import About, Entry, Section, Sheet
from chatbinder.writers.shared.wording import line
from chatbinder.writers.writer import Context

_GENERATOR = "Chatbinder"


def head_of(transcript: Transcript, context: Context) -> Sheet:
    options = context.options
    author = "" if options.combine else line(transcript.given.author)
    sheet = Sheet(line(wording.printed_title(transcript, context)), author, rank=0)
    if not options.content_only:
        sheet.rank = 1 + options.combine
        sheet.created = transcript.created if options.times else None
        when = context.clock.when(sheet.created) if sheet.created else ""
        platform, models = wording.platform_of(transcript), ", ".join(transcript.models)
        sheet.details = line(wording.joined(" · ", author, platform, when, models))
        sheet.url = wording.address(transcript.url)
        sheet.exported = "" if options.combine else wording.export_line(context)
    sheet.about = _about(sheet, line(wording.title_of(transcript, context)), transcript, context)
    return sheet


def add_front(sheet: Sheet, transcript: Transcript, context: Context, number: int) -> None:
    """Gives the `number`th sheet of a document its cover and contents, or what the front will need."""
    options = context.options
    if not options.combine:
        sheet.cover = _cover([transcript], context)
        sheet.contents = list(entries_of(sheet, number)) if options.contents else []
        return
    sheet.origin = replace(transcript, turns=[])
    if options.is_record:
        sheet.preface[:0] = _parsed(citing_text(transcript, context), context)
    if options.content_only:
        sheet.entries = list(entries_of(sheet, number))
    else:
        sheet.anchor = _anchor(number, 0)
        when = context.clock.when(sheet.created) if sheet.created else ""
        sheet.entries = [Entry(sheet.title, when, sheet.anchor)]


def front_of(sheets: list[Sheet], context: Context, volume: int = 0) -> Sheet:
    """What opens a document, or that volume of a combined one. The sheets need no longer have sections."""
    if not context.options.combine:
        return sheets[0]
    origins = [sheet.origin for sheet in sheets if sheet.origin]
    title = line(wording.combined_title(origins[0], context))
    part = f"({context.labels('volume', number=volume)})" if volume else ""
    front = Sheet(
        title=f"{title} {part}".strip(),
        details=line(origins[0].given.author),
        exported="" if context.options.content_only else wording.export_line(context),
        cover=_cover(origins, context),
        contents=[entry for sheet in sheets for entry in sheet.entries],
        rank=sheets[0].rank,
    )
    front.about = _about(front, front.title or context.labels("artifact"), origins[0], context)
    return front


def _about(sheet: Sheet, title: str, transcript: Transcript, context: Context) -> About:
    given, is_bare = transcript.given, context.options.content_only
    return About(
        title=title,
        author=line(given.author),
        subject="" if is_bare or context.options.combine else sheet.details,
        generator="" if is_bare else _GENERATOR,
        created=sheet.created or context.now,
        running_title=sheet.title,
        header=line(given.header),
        footer=line(given.footer),
        page_prefix=line(given.page_prefix) + " " * given.page_prefix.endswith(" "),
    )


def _cover(transcripts: list[Transcript], context: Context) -> list[Block]:
    return _parsed(cover_text(transcripts, context), context) if context.options.is_record else []


def _parsed(text: str, context: Context) -> list[Block]:
    """A list in a right-to-left language turns round, however many Latin names and checksums it holds."""
    blocks = parse_answer(text, (), context.notices)
    for block in blocks:
        if isinstance(block, List) and context.labels.rtl:
            lines = [one for item in block.items for one in item.children if isinstance(one, Paragraph)]
            block.rtl = any(one.rtl for one in lines)
            for one in lines:
                one.rtl = block.rtl
    return blocks


def _anchor(number: int, place: int) -> str:
    # Word keeps a bookmark with such a name out of sight.
    return f"_Toc{number:04}{place:05}"


def entries_of(sheet: Sheet, number: int) -> Iterator[Entry]:
    """The prompts. Where there are none, the answers' headings, or failing those the answers."""
    spoken = [section for section in sheet.sections if section.speaker and section.blocks]
    prompts = [section for section in spoken if section.role == "user"]
    blocks = (block for section in sheet.sections for block in unfolded(section.blocks))
    headings = [] if prompts else [one for one in blocks if isinstance(one, Heading) and _words(one)]
    top = min((heading.level for heading in headings), default=1)
    for place, heading in enumerate(headings, 1):
        if heading.level <= top + 1:
            heading.anchor = _anchor(number, place)
            yield Entry(_words(heading), "", heading.anchor, heading.level - top + 1)
    for place, section in enumerate([] if headings else prompts or spoken, 1):
        section.anchor = _anchor(number, place)
        yield Entry(short_title(opening_of(section)) or section.speaker, section.when, section.anchor)


def opening_of(section: Section) -> str:
    """The words of a turn's first paragraph or heading."""
    return next((_words(one) for one in section.blocks if isinstance(one, Paragraph | Heading)), "")


def _words(block: Paragraph | Heading) -> str:
    return wording.one_line(plain_text(block.children)[:300])


def unfolded(blocks: list[Block]) -> Iterator[Block]:
    """With each artifact's content in place of its panel."""
    for block in blocks:
        yield from block.children if isinstance(block, Panel) and block.kind == "artifact" else [block]
