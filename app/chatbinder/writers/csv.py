"""One row per message, for spreadsheets."""

import csv
import io
import re
from collections.abc import Iterator
from dataclasses import replace

from chatbinder.locales import PLATFORM_NAMES
from chatbinder.transcript.turns import Transcript
from chatbinder.writers.markdown.blocks import Blocks
from chatbinder.writers.markdown.message import joined_as_written
from chatbinder.writers.shared import wording
from chatbinder.writers.writer import Context

_COLUMNS = ("conversation", "platform", "number", "role", "time", "model")
# Excel's cells hold 32,767 UTF-16 units; a longer message goes on in the cells to its right.
_CELL_UNITS = 32_000
_FORMULA = re.compile(r"[\t\r]|[\s\u200b\ufeff]*[=+\-@＝＋－＠]")
_CONTROLS = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f]")
# Where the decimal sign is a comma, Excel expects semicolons between cells.
_SEMICOLON_REGIONS = re.compile(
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
        platform = PLATFORM_NAMES.get(transcript.platform, transcript.platform)
        lead = [wording.title_of(transcript, context)[:1000], platform]
        rows = []
        if transcript.instructions:
            blank = [""] * (len(self._columns) - 5)
            rows.append([*lead, "", context.labels("instructions"), *blank, *_cells(transcript.instructions)])
        for number, turn in enumerate(wording.with_gaps(transcript.turns, context), 1):
            if isinstance(turn, str):
                rows.append([*lead, *[""] * 5, turn, ""])
                continue
            when = f"{context.clock.local(turn.time):%Y-%m-%d %H:%M:%S}" if turn.time else ""
            text = joined_as_written(self._blocks.whole(turn))
            facts = [str(number), wording.speaker_of(turn, context), when, turn.model]
            if turn.stamp:
                facts[0], facts[2] = (
                    str(turn.stamp.number),
                    (turn.time and wording.exact_time(turn.time, context)) or "",
                )
                facts += [" ".join(turn.stamp.printed_ids), "; ".join(wording.marks_of(turn, context))]
            rows.append([*lead, *facts, *_cells(text)])
        self._rows += [[_inert(cell) for cell in row] for row in rows]
        return iter(())

    def finish(self) -> Iterator[bytes]:
        labels, options = self._context.labels, self._context.options
        header = [labels(f"column_{column}") for column in self._columns]
        width = max(map(len, [header, *self._rows]))
        header += [f"{header[-1]} {number}" for number in range(2, width - len(header) + 2)]
        separator = (
            ";" if _SEMICOLON_REGIONS.match((options.region or options.language).replace("_", "-")) else ","
        )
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
