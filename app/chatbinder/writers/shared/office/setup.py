"""What the flattening and the styles need to know of a document's look."""

from typing import NamedTuple

from chatbinder.options import Options
from chatbinder.writers.shared import design
from chatbinder.writers.shared.office.styles import SERIF_FONT, TEXT_FONT

BROAD = 1.15


class Setup(NamedTuple):
    # As a sheet's: how many levels of heading stand above a message's own.
    rank: int
    font: str
    # Every size of type is multiplied by this.
    scale: float
    # Of the text, in points.
    width: float
    height: float
    # How much wider the type may run than tables are measured for.
    breadth: float = 1
    # A template's own style for quotations is not given our bar.
    bars_quotes: bool = True


def set_up(options: Options, rank: int) -> Setup:
    page = design.page_of(options)
    font = SERIF_FONT if options.font == "serif" else TEXT_FONT
    return Setup(rank, font, page.scale, page.text_width, page.text_height, 1 if font == TEXT_FONT else BROAD)
