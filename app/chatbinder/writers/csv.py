"""One row per message, for spreadsheets."""

import csv
import io
import re
from collections.abc import Iterator
from dataclasses import replace

from chatbinder.patterns import regex
from chatbinder.transcript.turns import Transcript, Turn
from chatbinder.writers.markdown.blocks import Blocks
from chatbinder.writers.markdown.message import joined_as_written
from chatbinder.writers.shared import wording
from chatbinder.writers.writer import Context

_COLUMNS = ("conversation", "platform", "number", "role", "time", "model")
# Excel's cells hold 32,767 UTF-16 units; a longer message goes on in the cells to its right.
_CELL_UNITS = 32_000
_FORMULA = regex(r"[\t\r]|[\s\u200b\ufeff]*[=+\-@＝＋－＠]")
_CONTROLS = regex(r"[\x00-\x08\x0b\x0c\x0e-\x1f]")
# Where the decimal sign is a comma, Excel expects semicolons between cells.
_SEMICOLON_REGIONS = regex(
    r"(?:de|fr|tr|es(?![-_](?:MX|US|419))|it|pt|nl|pl|cs|sk|ru|uk|sv|da|nb|fi|hu|ro|el)\b", re.IGNORECASE
)


class CsvWriter:
    def __init__(self, context: Context) -> None:
        self._context = context
        self._blocks = Blocks(replace(context, attach=None), str, context.labels("thinking"))
        self._columns = (*_COLUMNS, *("id", "marks") * context.options.is_record, "message")
        self._rows: list[list[str]] = []

    def add(self, transcript: Transcript) -> Iterator[bytes]:
        context = self._context
        lead = [wording.title_of(transcript, context)[:1000], wording.platform_of(transcript)]
        rows = []
        if transcript.instructions:
            blank = [""] * (len(self._columns) - 5)
            rows.append([*lead, "", context.labels("instructions"), *blank, *_cells(transcript.instructions)])
        for number, turn in enumerate(wording.with_gaps(transcript.turns, context), 1):
            if isinstance(turn, str):
                rows.append([*lead, *[""] * 5, turn, ""])
                continue
            text = joined_as_written(self._blocks.whole(turn))
            rows.append([*lead, *self._facts(turn, number), *_cells(text)])
        self._rows += [[_inert(cell) for cell in row] for row in rows]
        return iter(())

    def _facts(self, turn: Turn, number: int) -> list[str]:
        context, speaker = self._context, wording.speaker_of(turn, self._context)
        if not turn.stamp:
            when = f"{context.clock.local(turn.time):%Y-%m-%d %H:%M:%S}" if turn.time else ""
            return [str(number), speaker, when, turn.model]
        when = wording.exact_time(turn.time, context) if turn.time else ""
        ids, marks = " ".join(turn.stamp.printed_ids), "; ".join(wording.marks_of(turn, context))
        return [str(turn.stamp.number), speaker, when, turn.model, ids, marks]

    def finish(self) -> Iterator[bytes]:
        labels, options = self._context.labels, self._context.options
        header = [labels(f"column_{column}") for column in self._columns]
        width = max(map(len, [header, *self._rows]))
        header += [f"{header[-1]} {number}" for number in range(2, width - len(header) + 2)]
        region = (options.region or options.language).replace("_", "-")
        separator = ";" if _SEMICOLON_REGIONS.match(region) else ","
        text = io.StringIO()
        csv.writer(text, delimiter=separator).writerows(
            row + [""] * (width - len(row)) for row in [header, *self._rows]
        )
        # Excel reads UTF-8 as such when it starts with a byte-order mark.
        yield text.getvalue().encode("utf-8-sig")


def _cells(text: str) -> list[str]:
    too_long = len(text.encode("utf-16-le")) > 2 * _CELL_UNITS
    step = _CELL_UNITS // 2 if too_long and max(text) > "\uffff" else _CELL_UNITS
    return [text[at : at + step] for at in range(0, len(text), step)] or [""]


def _inert(cell: str) -> str:
    cell = _CONTROLS.sub("", cell)
    return f"'{cell}" if _FORMULA.match(cell) else cell
