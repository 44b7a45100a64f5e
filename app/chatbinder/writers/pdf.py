"""PDF, typeset by Typst."""

import math
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import groupby
from typing import Any

from chatbinder.transcript.turns import Transcript
from chatbinder.writers.shared import design
from chatbinder.writers.shared.front import front_of
from chatbinder.writers.shared.layout import lay_out
from chatbinder.writers.shared.sheet import About
from chatbinder.writers.typeset.pieces import Piece
from chatbinder.writers.typeset.press import Press, body
from chatbinder.writers.typeset.strings import literal, unprinted, width_of
from chatbinder.writers.typeset.volumes import divide, load_of
from chatbinder.writers.writer import Context, Need

# Typst takes about a gigabyte for this many, and in a browser tab it dies a few thousand pages later.
VOLUME_PAGES = 1000
# In points: a line of a header or a footer, and the edge that a printer cannot reach.
_EDGE_LINE, _UNPRINTABLE = 12, 16
_USUAL_LINE = design.PAPER["a4"][0] - 2 * design.MARGIN


class PdfWriter:
    def __init__(self, context: Context) -> None:
        self._context = context
        self._page = page = design.page_of(context.options)
        # Heights are guessed for the usual type and line.
        self._page_height = page.text_height * min(1, page.text_width / _USUAL_LINE / page.scale) / page.scale
        self._press = Press(context, page, is_paged=True, **self._settings())
        self._pending: list[Piece] = []
        # The share of a volume that the pending pieces fill.
        self._load = 0.0
        self._volumes = 0
        self._added = 0
        # False where only the start is set, and so the number of pages is not known.
        self.is_whole = True

    def _settings(self) -> dict[str, Any]:
        archival = {"pdf_standards": ["a-2b"]} if self._context.options.is_record else {}
        return {"format": "pdf", "timestamp": int(self._context.now), **archival}

    def add(self, transcript: Transcript) -> Iterator[Need | bytes]:
        self._added += 1
        pieces = yield from self._press.prepare(lay_out(transcript, self._context, self._added))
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

    def _volume(self, last: bool) -> Iterator[Need | bytes]:
        context, pieces = self._context, self._pending
        number = 0 if last and not self._volumes else self._volumes + 1
        suffix = f" ({context.labels('volume', number=number)})" if number else ""
        about = replace(pieces[0].chapter.sheet.about, title=pieces[0].chapter.title + suffix)
        if context.options.combine:
            front = front_of([run[0].chapter.sheet for run in _chapters(pieces)], context, number)
            about = front.about
            if front.title or front.details or front.contents:
                pieces = [*(yield from self._press.prepare(front)), *pieces]
        output = self._press.run(pieces, partial(self._bind, about, suffix))
        self._pending, self._load = [], 0.0
        self._volumes += 1
        # Told that a document reads right to left, Chrome copies and searches its English backwards.
        yield from (data.replace(b"/Direction/R2L", b"/Direction/L2R") for data in output)

    def _margin_for(self, words: str) -> float:
        """Grows to hold a header or a footer. Typst leaves three tenths of it empty beside the text."""
        page = self._page
        lines = 1 + int(width_of(words) * _EDGE_LINE * page.scale / page.text_width)
        needed = (lines * _EDGE_LINE * page.scale + _UNPRINTABLE) / 0.7
        return max(page.margin, min(needed, page.height / 4))

    def _bind(self, about: About, suffix: str, pieces: list[Piece]) -> str:
        page, prefix = self._page, literal(about.page_prefix)
        numbering = f"(n,..)=>{prefix}+str(n)" if about.page_prefix else '"1"'
        author = unprinted(about.author) if about.author else "()"
        top, bottom = self._margin_for(about.header), self._margin_for(about.footer)
        margins = f"(x:{page.margin}pt,top:{top:g}pt,bottom:{bottom:g}pt)"
        lines = [
            f"set document(title:{unprinted(about.title)},author:{author})",
            f"set page(width:{page.width}pt,height:{page.height}pt,margin:{margins})",
            f"set page(numbering:{numbering})",
        ]
        counted = str(self.is_whole).lower()
        for run in _chapters(pieces):
            chapter = run[0].chapter
            part = literal("" if chapter.sheet.about is about else suffix)
            header = f"edge({chapter.header})" if chapter.header else "none"
            edges = f"header:{header},footer:footer([#{chapter.footer}]+{part},{prefix},{counted})"
            lines.append(body(run, f"show: page.with({edges})"))
        return "#{\n" + "\n".join(lines) + "\n}"


def _chapters(pieces: list[Piece]) -> list[list[Piece]]:
    return [list(run) for _, run in groupby(pieces, lambda piece: piece.chapter)]
