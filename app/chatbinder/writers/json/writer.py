"""The conversation object. Its messages are Markdown strings, in which citations are inline links."""

import re
from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any

from chatbinder.locales.clock import utc_stamp
from chatbinder.markup.addresses import Allowance
from chatbinder.markup.prose import map_prose
from chatbinder.model import Source
from chatbinder.patterns import regex
from chatbinder.transcript.turns import Transcript, Turn
from chatbinder.writers.json.segments import THINKING, segments_of
from chatbinder.writers.markdown.blocks import Blocks, source_link
from chatbinder.writers.markdown.message import joined_as_written
from chatbinder.writers.messages import pretty_json
from chatbinder.writers.writer import Context

SCHEMA = "ai-chat-extractor/conversation@2"
_CITATIONS = regex(r"(?<![\\!\]])(?>\[[1-9]\d{0,3}(?:, ?[1-9]\d{0,3})*\])++(?![(\[])")


class _Linker:
    """Turns "[n]" into links, and remembers which sources it has not linked."""

    def __init__(self, sources: Sequence[Source]) -> None:
        self._sources = sources
        self.unlinked = dict(enumerate(sources, 1))

    def __call__(self, text: str) -> str:
        if not self._sources:
            return text
        links = partial(self._links, Allowance(len(text)))
        return map_prose(text, lambda prose: _CITATIONS.sub(links, prose))

    def _links(self, allowance: Allowance, match: re.Match[str]) -> str:
        numbers = [int(number) for number in re.findall(r"\d+", match[0])]
        if max(numbers) > len(self._sources):
            return match[0]
        cited = [self._sources[number - 1] for number in numbers]
        if not all(allowance.take(source.url) and allowance.take(source.title) for source in cited):
            return match[0]
        for number in numbers:
            self.unlinked.pop(number, None)
        return f"({', '.join(map(source_link, cited))})"


class JsonWriter:
    def __init__(self, context: Context) -> None:
        self._context = context
        self._conversation: dict[str, Any] = {}

    def add(self, transcript: Transcript) -> Iterator[bytes]:
        contents = [self._content(turn) for turn in transcript.turns]
        if transcript.instructions and contents:
            instructions = Blocks(self._context, str, THINKING).instructions(transcript)
            contents[0] = joined_as_written([instructions, contents[0]])
        self._conversation = {
            "schema": SCHEMA,
            "site": transcript.platform,
            "title": transcript.title,
            "url": transcript.url,
            "exported_at": utc_stamp(self._context.now),
            "content_format": "markdown",
            "message_count": len(contents),
            "messages": [
                {"index": index, "role": turn.role, "content": content, "contents": segments_of(content)}
                for index, (turn, content) in enumerate(zip(transcript.turns, contents, strict=True))
            ],
        }
        return iter(())

    def finish(self) -> Iterator[bytes]:
        yield pretty_json(self._conversation)

    def _content(self, turn: Turn) -> str:
        linker = _Linker(turn.sources)
        blocks = Blocks(self._context, linker, THINKING)
        said = [*blocks.body(turn), *blocks.attachments(turn), *blocks.tools(turn)]
        return joined_as_written([*said, *blocks.sources(list(linker.unlinked.values()))])
