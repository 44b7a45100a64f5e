"""The parts of one turn that the person's options keep."""

from collections.abc import Iterator

from msgspec.structs import replace

from chatbinder.files import Resolve
from chatbinder.model import (
    Artifact,
    Attachment,
    Gap,
    Image,
    Message,
    Notice,
    Part,
    Source,
    Text,
    Thinking,
    ToolCall,
)
from chatbinder.options import Options
from chatbinder.transcript.citations import Numbering


def gather(
    messages: list[Message], options: Options, resolve: Resolve, side_files: bool
) -> tuple[list[Part], list[Source]]:
    """A turn's parts, with citations written as "[n]", and the sources that those count into."""
    first = messages[0]
    if len(messages) == len(first.parts) == 1 and not first.sources:
        only = first.parts[0]
        # Most turns are just this.
        if isinstance(only, Text) and not only.citations and only.text.strip():
            return [Text(only.text)], []
    whole = first.whole_turn
    found = [part for message in messages for part in message.parts]
    last_version = {part.key: part for part in found if isinstance(part, Artifact) and part.key}
    numbering = Numbering()
    parts: list[Part] = []
    for part in found:
        if isinstance(part, Text):
            text = numbering.mark(part.text, part.citations) if part.citations else part.text
            if part.continues and parts and isinstance(parts[-1], Text):
                parts[-1] = Text(parts[-1].text + text)
            elif text and not text.isspace():
                parts.append(Text(text))
        elif isinstance(part, Artifact):
            if last_version.get(part.key, part) is part:
                parts.append(Artifact(part.title, numbering.mark(part.text, part.citations), part.language))
        elif isinstance(part, Attachment):
            parts += _attachment(part, options, resolve, side_files, expected=not whole)
        else:
            parts += _other(part, options)
    if whole:
        return parts, first.sources or numbering.sources
    for message in messages:
        for source in message.sources:
            numbering.number(source)
    if not parts and not numbering.sources:
        parts.append(Gap(Notice("no_answer")))
    return parts, numbering.sources


def losses(parts: list[Part]) -> Iterator[Notice]:
    """A warning for each placeholder."""
    for part in parts:
        if isinstance(part, Gap):
            yield part.notice
        elif isinstance(part, Image) and not (part.file or part.url):
            yield Notice("missing_file", part.name or part.alt[:60])
        elif isinstance(part, Attachment) and part.absent:
            yield Notice("missing_file", part.name)


def _attachment(
    part: Attachment, options: Options, resolve: Resolve, side_files: bool, expected: bool
) -> Iterator[Part]:
    if part.pasted and (text := part.text or _pasted_text(part, resolve)):
        yield Text(text)
        return
    absent = expected and not (part.file or part.text)
    yield replace(part, text="", file=part.file if options.files and side_files else None, absent=absent)
    if part.text and options.files:
        yield Artifact(part.name, part.text, "")


def _pasted_text(part: Attachment, resolve: Resolve) -> str:
    try:
        return resolve(part.file).text() if part.file else ""
    except OSError:
        # It stays an attachment, and saving that reports the damage.
        return ""


def _other(part: Thinking | Image | ToolCall | Gap, options: Options) -> Iterator[Part]:
    if isinstance(part, Thinking):
        if options.reasoning and part.text.strip():
            yield part
    elif isinstance(part, ToolCall) and not options.tool_details:
        yield ToolCall(part.name)
    elif isinstance(part, Image) and part.file and not options.files:
        yield Attachment(part.name or part.alt, size=part.file.size)
    else:
        yield part
