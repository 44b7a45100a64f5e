"""A turn's parts, attachments, tools and sources as Markdown blocks. The data formats share these."""

import re
from collections.abc import Callable, Iterator, Sequence
from urllib.parse import quote

from chatbinder.markup.prose import code_span, fenced, literal
from chatbinder.model import (
    Artifact,
    Attachment,
    FileRef,
    Gap,
    Image,
    Notice,
    Part,
    Source,
    Text,
    Thinking,
    ToolCall,
)
from chatbinder.patterns import regex
from chatbinder.transcript.turns import Transcript, Turn
from chatbinder.writers.shared import wording
from chatbinder.writers.shared.wording import one_line
from chatbinder.writers.writer import Context

_IN_LINK_TEXT = regex(r"[\\\[\]<]")
_IN_ADDRESS = regex(r"[()<>\\\s]")


def link_text(text: str) -> str:
    return _IN_LINK_TEXT.sub(_escaped, one_line(text))


def link(text: str, url: str) -> str:
    """A link, or its text alone if the address is not on the web."""
    if not wording.is_web_address(url):
        return link_text(text)
    address = _IN_ADDRESS.sub(lambda match: "%20" if match[0].isspace() else quote(match[0]), url)
    return f"[{link_text(text)}]({address})"


def source_link(source: Source) -> str:
    return link(source.title.strip() or source.url, source.url)


def quoted(title: str, text: str) -> str:
    return "\n".join(f"> {line}" if line else ">" for line in [f"**{title}**", *text.split("\n")])


class Blocks:
    """`prose` prepares Markdown text, and `thinking` is the title of a quote that holds reasoning."""

    def __init__(self, context: Context, prose: Callable[[str], str], thinking: str) -> None:
        self._context = context
        self._prose = prose
        self._thinking = thinking

    def instructions(self, transcript: Transcript) -> str:
        return quoted(self._context.labels("instructions"), self._prose(transcript.instructions))

    def body(self, turn: Turn) -> Iterator[str]:
        if label := wording.branch_label(turn, self._context):
            yield placeholder(label)
        for part in turn.parts:
            yield from filter(None, self._part(part))

    def attachments(self, turn: Turn) -> Iterator[str]:
        if lines := [self._attachment(part) for part in turn.parts if isinstance(part, Attachment)]:
            yield self._context.labels("attachments")
            yield "\n".join(lines)

    def tools(self, turn: Turn) -> Iterator[str]:
        """The names of the calls whose details are not shown in place."""
        named = (
            part for part in turn.parts if isinstance(part, ToolCall) and not (part.input or part.output)
        )
        if lines := [self._used(call) for call in named]:
            yield "  \n".join(lines)

    def sources(self, sources: Sequence[Source]) -> Iterator[str]:
        if sources:
            yield self._context.labels("sources")
            yield "\n".join(f"{number}. {source_link(source)}" for number, source in enumerate(sources, 1))

    def whole(self, turn: Turn) -> list[str]:
        if (
            len(turn.parts) == 1
            and isinstance(turn.parts[0], Text)
            and not (turn.sources or turn.opens_branch)
        ):
            return [text] if (text := self._prose(turn.parts[0].text)) else []
        return [*self.body(turn), *self.attachments(turn), *self.tools(turn), *self.sources(turn.sources)]

    def _part(self, part: Part) -> list[str]:
        match part:
            case Text():
                return [self._prose(part.text)]
            case Thinking():
                return [quoted(self._thinking, self._prose(part.text.strip("\n")))]
            case Artifact():
                text = self._prose(part.text) if part.language is None else fenced(part.text, part.language)
                title = f"**{literal(wording.artifact_title(part, self._context))}**"
                return [text] if self._context.options.content_only else [title, text]
            case Image():
                return [self._image(part)]
            case Gap():
                return [placeholder(wording.gap_label(part, self._context))]
            case ToolCall() if part.input or part.output:
                return self._tool_details(part)
        return []

    def _used(self, call: ToolCall) -> str:
        return f"{self._context.labels('used_tool')} {code_span(call.name)}"

    def _tool_details(self, call: ToolCall) -> list[str]:
        blocks = [self._used(call)]
        if call.input:
            blocks.append(fenced(call.input, call.language))
        if call.output:
            label = self._context.labels("tool_error" if call.is_error else "tool_output")
            blocks += [f"*{label}*", fenced(call.output)]
        return blocks

    def _image(self, image: Image) -> str:
        if path := self._saved(image.file, image.name or "picture"):
            return f"![{link_text(image.alt or image.name)}]({path})"
        label = wording.picture_label(image, self._context)
        return link(label, image.url) if wording.is_web_address(image.url) else placeholder(label)

    def _attachment(self, attachment: Attachment) -> str:
        name = code_span(attachment.name or self._context.labels("file"))
        if path := self._saved(attachment.file, attachment.name):
            name = f"[{name}]({path})"
        return f"- {name}{_IN_LINK_TEXT.sub(_escaped, wording.attachment_facts(attachment, self._context))}"

    def _saved(self, file: FileRef | None, name: str) -> str:
        if file is None or self._context.attach is None:
            return ""
        try:
            path = self._context.attach(self._context.resolve(file), name)
        except OSError:
            self._context.notices.append(Notice("damaged_file", name))
            return ""
        return re.sub(r"[^\w/.\-\u0080-\U0010ffff]", lambda match: quote(match[0]), path)


def _escaped(match: re.Match[str]) -> str:
    return "\\" + match[0]


def placeholder(label: str) -> str:
    return f"*[{literal(label)}]*"
