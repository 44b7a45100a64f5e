"""The Markdown file: a title, the export line and a heading per turn."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain

from chatbinder.locales.clock import utc_stamp
from chatbinder.markup.opening import title_from_answer
from chatbinder.markup.prose import literal
from chatbinder.patterns import regex
from chatbinder.transcript.turns import Transcript, Turn
from chatbinder.writers.markdown.blocks import Blocks, placeholder
from chatbinder.writers.markdown.labels import DistinctLabels
from chatbinder.writers.markdown.message import as_in_transcript
from chatbinder.writers.shared import wording
from chatbinder.writers.shared.content import as_document
from chatbinder.writers.shared.cover import citing_text, cover_text
from chatbinder.writers.writer import Context

_LINK_MARKUP = regex(r"[\\\[\]<`*_~$&]")


def turn_heading(turn: Turn, context: Context) -> str:
    speaker, when = wording.heading_of(turn, context)
    return f"## {literal(speaker) if turn.speaker else speaker}{f' · {when}' if when else ''}"


class MarkdownWriter:
    def __init__(self, context: Context) -> None:
        self._context = context
        self._blocks = Blocks(context, as_in_transcript, context.labels("thinking"))
        self._labels = DistinctLabels()
        # Without their turns.
        self._transcripts: list[Transcript] = []
        self._bodies: list[bytes] = []

    def add(self, transcript: Transcript) -> Iterator[bytes]:
        options = self._context.options
        blocks = list(filter(None, self._head(transcript)))
        messages = [[self._blocks.instructions(transcript)]] if transcript.instructions else []
        listed = (
            _listed(transcript) if options.contents and not (options.combine or options.content_only) else {}
        )
        blocks += self._contents(
            (title_from_answer([turn]), turn.time, name) for name, turn in listed.items()
        )
        anchors = {id(turn): name for name, turn in listed.items()}
        for turn in wording.with_gaps(transcript.turns, self._context):
            messages.append(
                [placeholder(turn)] if isinstance(turn, str) else self._turn(turn, anchors.get(id(turn)))
            )
        text = "\n\n".join(chain(blocks, *messages))
        if "]" in text and "]:" in text:
            text = "\n\n".join(chain(blocks, *map(self._labels.made_distinct, messages)))
        self._bodies.append(text.encode())
        if options.combine:
            self._transcripts.append(replace(transcript, turns=[]))
        return iter(())

    def finish(self) -> Iterator[bytes]:
        front = [block.encode() for block in self._front() if block] if self._transcripts else []
        # With a NUL in it, git and grep would take the file for binary.
        yield b"\n\n".join([*front, *self._bodies]).replace(b"\0", "\ufffd".encode()) + b"\n"

    def _head(self, transcript: Transcript) -> Iterator[str]:
        context, options = self._context, self._context.options
        title = wording.printed_title(transcript, context)
        if not options.combine:
            if options.front_matter:
                yield _front_matter(transcript, wording.title_of(transcript, context), context)
            yield from self._opening(title, [transcript])
        elif title:
            yield from (f'<a id="conversation-{len(self._transcripts) + 1}"></a>', f"# {literal(title)}")
            yield citing_text(transcript, context) if options.is_record else ""

    def _front(self) -> Iterator[str]:
        context, options = self._context, self._context.options
        yield from self._opening(wording.combined_title(self._transcripts[0], context), self._transcripts)
        yield from self._contents(
            (wording.title_of(one, context), one.created if options.times else None, f"conversation-{number}")
            for number, one in enumerate([] if options.content_only else self._transcripts, 1)
        )

    def _opening(self, title: str, transcripts: list[Transcript]) -> Iterator[str]:
        context, author = self._context, transcripts[0].given.author
        yield title and f"# {literal(title)}"
        yield author.strip() and f"*{literal(author)}*"
        yield "" if context.options.content_only else wording.export_line(context)
        yield cover_text(transcripts, context) if context.options.is_record else ""

    def _contents(self, entries: Iterable[tuple[str, float | None, str]]) -> list[str]:
        """Each entry is its words, its time and its anchor."""
        lines = []
        for number, (words, time, anchor) in enumerate(entries, 1):
            text = _LINK_MARKUP.sub(r"\\\g<0>", words) or "…"
            lines.append(
                f"{number}. [{text}](#{anchor})" + (f" · {self._context.clock.when(time)}" if time else "")
            )
        return [f"**{self._context.labels('contents')}**", "\n".join(lines)] if lines else []

    def _turn(self, turn: Turn, anchor: str | None) -> list[str]:
        context = self._context
        if context.options.content_only:
            return self._blocks.whole(as_document(turn, context))
        head = [f'<a id="{anchor}"></a>'] if anchor else []
        head.append(turn_heading(turn, context))
        if turn.stamp:
            head.append("  \n".join(f"*{literal(line)}*" for line in wording.facts_of(turn, context)))
        return head + self._blocks.whole(turn)


def _listed(transcript: Transcript) -> dict[str, Turn]:
    """By anchor, the prompts, or the answers where there are none."""
    turns = {f"message-{number}": turn for number, turn in enumerate(transcript.turns, 1)}
    return {name: turn for name, turn in turns.items() if turn.role == "user"} or turns


def _front_matter(transcript: Transcript, title: str, context: Context) -> str:
    timed = context.options.times
    fields = {
        "title": title,
        "author": transcript.given.author,
        "platform": transcript.platform,
        "id": transcript.id,
        "url": transcript.url,
        "created": timed and transcript.created and utc_stamp(transcript.created),
        "updated": timed and transcript.updated and utc_stamp(transcript.updated),
        "models": transcript.models,
    }
    lines = (f"{key}: {wording.yaml_value(value)}" for key, value in fields.items() if value)
    return "\n".join(["---", *lines, "---"])
