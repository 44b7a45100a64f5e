"""One tall picture of a conversation, or several where one would be too tall to open."""

from collections.abc import Iterator
from functools import partial

from chatbinder.transcript.turns import Transcript
from chatbinder.writers.shared.design import Page
from chatbinder.writers.shared.layout import lay_out
from chatbinder.writers.typeset.pieces import Piece
from chatbinder.writers.typeset.press import Press, body
from chatbinder.writers.typeset.redraw import png_size
from chatbinder.writers.typeset.volumes import divide
from chatbinder.writers.writer import Context, Need

# Browsers and many viewers refuse a side of more than 32,767 pixels.
TALLEST_PIXELS = 32_000
_PIXELS_PER_POINT = 2
# In points.
_WIDTH = 540
_MARGIN = 32
# Heights are guessed, so a picture is planned to be this much of the tallest.
_PLANNED = 0.7


class PngWriter:
    def __init__(self, context: Context) -> None:
        self._context = context
        page = Page(_WIDTH, TALLEST_PIXELS, _MARGIN, 1)
        self._press = Press(context, page, is_paged=False, format="png", ppi=72 * _PIXELS_PER_POINT)

    def add(self, transcript: Transcript) -> Iterator[Need | bytes]:
        pieces = yield from self._press.prepare(lay_out(transcript, self._context))
        tallest = TALLEST_PIXELS / _PIXELS_PER_POINT
        for stretch in divide(pieces, _PLANNED * tallest):
            pictures = []
            if sum(piece.height for piece in stretch) <= tallest:
                pictures = self._press.run(stretch, partial(_bind, "auto"))
            if not pictures or png_size(pictures[0])[1] > TALLEST_PIXELS:
                pictures = self._press.run(stretch, partial(_bind, f"{tallest / 2}pt"))
            yield from pictures

    def finish(self) -> Iterator[Need | bytes]:
        return iter(())


def _bind(height: str, pieces: list[Piece]) -> str:
    return f"#set page(width:{_WIDTH}pt,height:{height},margin:{_MARGIN}pt)\n#{body(pieces)}"
