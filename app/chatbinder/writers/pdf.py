"""PDF, typeset by Typst."""

import math
from collections.abc import Iterator
from functools import partial

from chatbinder.transcript.turns import Transcript
from chatbinder.writers.shared import design, wording
from chatbinder.writers.typeset.pieces import Piece
from chatbinder.writers.typeset.press import Press, body, chapters, divide, load_of
from chatbinder.writers.typeset.strings import literal, unprinted
from chatbinder.writers.writer import Context, Need

# Typst takes about a gigabyte for this many, and in a browser tab it dies a few thousand pages later.
VOLUME_PAGES = 1000


class PdfWriter:
    def __init__(self, context: Context) -> None:
        self._context = context
        self._paper = width, height = design.PAPER[context.options.paper]
        self._page_height = height - 2 * design.MARGIN
        self._press = Press(context, width - 2 * design.MARGIN, format="pdf", timestamp=int(context.now))
        self._pending: list[Piece] = []
        # The share of a volume that the pending pieces fill.
        self._load = 0.0
        self._volumes = 0

    def add(self, transcript: Transcript) -> Iterator[Need | bytes]:
        pieces = yield from self._press.prepare(transcript)
        tallest = VOLUME_PAGES * self._page_height
        for stretch in divide(pieces, tallest):
            # Each conversation starts on a new page.
            load = math.ceil(load_of(stretch, tallest) * VOLUME_PAGES) / VOLUME_PAGES
            if self._pending and (self._load + load > 1 or stretch[0] is not pieces[0]):
                yield from self._volume(last=False)
            self._pending += stretch
            self._load += load

    def finish(self) -> Iterator[Need | bytes]:
        if self._pending:
            yield from self._volume(last=True)

    def _volume(self, last: bool) -> list[bytes]:
        alone = last and not self._volumes
        part = "" if alone else self._context.labels("volume", number=self._volumes + 1)
        output = self._press.run(self._pending, partial(self._bind, part))
        self._pending, self._load = [], 0.0
        self._volumes += 1
        return output

    def _bind(self, part: str, pieces: list[Piece]) -> str:
        labels, combined = self._context.labels, self._context.options.combine
        suffix = f" ({part})" if part else ""
        title = (labels("combined_title") if combined else pieces[0].chapter.title) + suffix
        width, height = self._paper
        lines = [
            f"set document(title:{unprinted(title)})",
            f'set page(width:{width}pt,height:{height}pt,margin:{design.MARGIN}pt,numbering:"1")',
        ]
        if combined:
            name, exported = literal(title), literal(wording.export_line(self._context))
            lines += [
                f"set page(footer:footer({name}))",
                f"title-block({name},{name},({exported},),ltr,outlined:false)",
                f"contents({literal(labels('contents'))})",
            ]
        for run in chapters(pieces):
            footer = f"footer([#{run[0].chapter.footer}]+{literal(suffix)})"
            lines.append(body(run, f"show: page.with(footer:{footer})"))
        return "#{\n" + "\n".join(lines) + "\n}"
