"""Chat JSON Lines: a conversation on each line, with `messages` in OpenAI's style."""

from collections.abc import Iterator
from dataclasses import replace

import msgspec

from chatbinder.locales.clock import utc_stamp
from chatbinder.transcript.turns import Transcript, Turn
from chatbinder.writers.markdown.blocks import Blocks
from chatbinder.writers.markdown.message import joined_as_written
from chatbinder.writers.writer import Context

# JSON allows these in a string, but some programs end a line at them.
_LINE_ENDS = {end.encode(): f"\\u{ord(end):04x}".encode() for end in "\x85\u2028\u2029"}


def _given(**fields: object) -> dict[str, object]:
    return {name: value for name, value in fields.items() if value}


class JsonLinesWriter:
    def __init__(self, context: Context) -> None:
        self._timed = context.options.times
        self._blocks = Blocks(replace(context, attach=None), str, context.labels("thinking"))
        self._lines: list[bytes] = []

    def add(self, transcript: Transcript) -> Iterator[bytes]:
        system = [_given(role="system", content=transcript.instructions)] if transcript.instructions else []
        record = _given(
            id=transcript.id,
            title=transcript.title,
            platform=transcript.platform,
            project=transcript.project,
            created_at=self._stamp(transcript.created),
            updated_at=self._stamp(transcript.updated),
            messages=[*system, *map(self._message, transcript.turns)],
        )
        line = msgspec.json.encode(record)
        for end, escape in _LINE_ENDS.items():
            line = line.replace(end, escape)
        self._lines.append(line + b"\n")
        return iter(())

    def finish(self) -> Iterator[bytes]:
        yield b"".join(self._lines)

    def _message(self, turn: Turn) -> dict[str, object]:
        said = {"role": turn.role, "content": joined_as_written(self._blocks.whole(turn))}
        return said | _given(created_at=self._stamp(turn.time), model=turn.model)

    def _stamp(self, time: float | None) -> str:
        return utc_stamp(time) if time and self._timed else ""
