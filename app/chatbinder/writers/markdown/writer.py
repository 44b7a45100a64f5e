"""The Markdown file: a title, the export line and a heading per turn."""

import json
import re
from collections.abc import Iterator
from itertools import chain

from chatbinder.locales.clock import utc_stamp
from chatbinder.markup.prose import literal
from chatbinder.transcript.turns import Transcript, Turn
from chatbinder.writers.markdown.blocks import Blocks
from chatbinder.writers.markdown.labels import DistinctLabels
from chatbinder.writers.markdown.message import as_in_transcript
from chatbinder.writers.shared.wording import export_line, title_of
from chatbinder.writers.writer import Context

_LINK_MARKUP = re.compile(r"[\\\[\]<`*_~$&]")


def turn_heading(turn: Turn, context: Context) -> str:
    when = f" · {context.clock.when(turn.time)}" if turn.time else ""
    return f"## {context.labels(turn.role)}{when}"


class MarkdownWriter:
    def __init__(self, context: Context) -> None:
        self._context = context
        self._blocks = Blocks(context, as_in_transcript, context.labels("thinking"))
        self._labels = DistinctLabels()
        self._titles: list[str] = []
        self._bodies: list[bytes] = []

    def add(self, transcript: Transcript) -> Iterator[bytes]:
        context = self._context
        title = title_of(transcript, context)
        heading = f"# {literal(title)}"
        if context.options.combine:
            blocks = [f'<a id="conversation-{len(self._titles) + 1}"></a>', heading]
        else:
            front = [_front_matter(transcript, title, context)] if context.options.front_matter else []
            blocks = [*front, heading, export_line(context)]
        messages = [[self._blocks.instructions(transcript)]] if transcript.instructions else []
        messages += [[turn_heading(turn, context), *self._blocks.whole(turn)] for turn in transcript.turns]
        text = "\n\n".join(chain(blocks, *messages))
        if "]" in text and "]:" in text:
            text = "\n\n".join(chain(blocks, *map(self._labels.made_distinct, messages)))
        self._bodies.append(text.encode())
        self._titles.append(title)
        return iter(())

    def finish(self) -> Iterator[bytes]:
        head = [self._contents().encode()] if self._context.options.combine else []
        yield b"\n\n".join([*head, *self._bodies]) + b"\n"

    def _contents(self) -> str:
        labels = self._context.labels
        texts = (_LINK_MARKUP.sub(r"\\\g<0>", title) for title in self._titles)
        entries = (f"{n}. [{text}](#conversation-{n})" for n, text in enumerate(texts, 1))
        head = [f"# {labels('combined_title')}", export_line(self._context), f"**{labels('contents')}**"]
        return "\n\n".join([*head, "\n".join(entries)])


def _front_matter(transcript: Transcript, title: str, context: Context) -> str:
    timed = context.options.times
    fields = {
        "title": title,
        "platform": transcript.platform,
        "id": transcript.id,
        "url": transcript.url,
        "created": timed and transcript.created and utc_stamp(transcript.created),
        "updated": timed and transcript.updated and utc_stamp(transcript.updated),
        "models": transcript.models,
    }
    # JSON is YAML once what YAML forbids is escaped. So is "<", for viewers that render the block.
    lines = (f"{key}: {json.dumps(value, ensure_ascii=False)}" for key, value in fields.items() if value)
    text = re.sub("[<\x7f-\x9f\u2028\u2029\ufffe\uffff]", lambda m: f"\\u{ord(m[0]):04x}", "\n".join(lines))
    return f"---\n{text}\n---"
