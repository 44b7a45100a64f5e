"""Dividing pieces into stretches that Typst can set at once."""

from collections.abc import Iterator

from chatbinder.writers.typeset.pieces import Piece

# Typst holds all of a document's pictures, decoded, at once.
_PICTURE_MEMORY = 400_000_000


def divide(pieces: list[Piece], tallest: float) -> Iterator[list[Piece]]:
    """Stretches that are guessed to be at most `tallest`, and whose pictures fit in memory."""
    start, height, memory = 0, 0.0, 0
    for at, piece in enumerate(pieces):
        height += piece.height
        memory += _memory(piece)
        # A piece with no source is a title or a speaker's name, which stays with what follows it.
        if piece.source and (height > tallest or memory > _PICTURE_MEMORY):
            cut = at
            while cut > start and not pieces[cut - 1].source:
                cut -= 1
            if cut > start:
                yield pieces[start:cut]
                start, height, memory = cut, piece.height, _memory(piece)
    yield pieces[start:]


def load_of(pieces: list[Piece], tallest: float) -> float:
    """How much of a volume the pieces fill, by height or by memory."""
    memory = sum(map(_memory, pieces))
    return max(sum(piece.height for piece in pieces) / tallest, memory / _PICTURE_MEMORY)


def _memory(piece: Piece) -> int:
    return sum(4 * picture.width * picture.height + len(picture.data) for picture in piece.pictures.values())
