"""The first pages of a PDF, as pictures. No more is laid out than they need."""

from collections.abc import Generator
from dataclasses import replace
from typing import Any

from chatbinder.model import Artifact, Text
from chatbinder.transcript.turns import Transcript, Turn
from chatbinder.writers.diagrams.drawing import draw_diagrams
from chatbinder.writers.pdf import PdfWriter
from chatbinder.writers.shared.layout import lay_out
from chatbinder.writers.typeset.volumes import divide
from chatbinder.writers.writer import Need

PAGES = 3
_PIXELS_PER_INCH = 132
# Heights are guessed, so more is set than is shown, and the last page shown ends where it really does.
_PAGES_SET = PAGES + 2
# More than that many pages hold in the smallest type. A turn counts for some, however short it is.
_CHARACTERS, _EACH_TURN = 70_000, 400


class ExcerptWriter(PdfWriter):
    """It can `take` transcripts for as long as it `is_whole`. `finish` yields a PNG for each page."""

    def _settings(self) -> dict[str, Any]:
        return {"format": "png", "ppi": _PIXELS_PER_INCH}

    def take(self, transcript: Transcript) -> Generator[Need, None, None]:
        turns = opening_turns(transcript.turns)
        yield from draw_diagrams(turns, self._context, "pdf")
        self._added += 1
        sheet = lay_out(replace(transcript, turns=turns), self._context, self._added)
        pieces = yield from self._press.prepare(sheet)
        first = next(divide(pieces, _PAGES_SET * self._page_height))
        self._pending += first
        self.is_whole = len(turns) == len(transcript.turns) and len(first) == len(pieces)


def opening_turns(turns: list[Turn]) -> list[Turn]:
    characters = 0
    for count, turn in enumerate(turns, 1):
        written = (part.text for part in turn.parts if isinstance(part, Text | Artifact))
        characters += _EACH_TURN + sum(map(len, written))
        if characters > _CHARACTERS:
            return turns[:count]
    return turns
