"""A drawing as a PNG, for word processors: few of them show SVG, and each in its own way."""

from collections.abc import Generator
from dataclasses import replace

from chatbinder.markup.tree import Picture
from chatbinder.model import Notice
from chatbinder.writers.diagrams.request import DrawingError
from chatbinder.writers.shared.han import region_of
from chatbinder.writers.typeset.compiler import TypesetError
from chatbinder.writers.typeset.fonts import Fonts, unusual_characters
from chatbinder.writers.writer import Context, Need, UnavailableError

# 288 dots an inch, or fewer for a drawing so large that the page will shrink it.
_SHARPNESS = 3
_MOST_PIXELS = 5_000_000


def painted(drawing: Picture, context: Context) -> Generator[Need, None, Picture]:
    """It keeps the drawing's width and height, and has more pixels than they say. Raises DrawingError."""
    fonts, region = Fonts(context), region_of(drawing.words) or "SC"
    characters = unusual_characters(drawing.words)
    scale = min(_SHARPNESS, (_MOST_PIXELS / (drawing.width * drawing.height)) ** 0.5)
    try:
        yield from fonts.start()
        if missing := (yield from fonts.gather(characters, [region], b"italic" in drawing.data)):
            context.notices.append(Notice("missing_glyph", " ".join(missing)))
        source = (
            f"{fonts.definitions(characters)}#set text(font: fonts.{region})\n"
            "#set page(width: auto, height: auto, margin: 0pt)\n"
            f'#image("/drawing.svg", width: {drawing.width}pt)'
        )
        (data,) = fonts.compiler.compile(source, {"drawing.svg": drawing.data}, format="png", ppi=72 * scale)
    except UnavailableError as error:
        raise DrawingError("diagram_no_renderer") from error
    except TypesetError as error:
        raise DrawingError("diagram_failed") from error
    return replace(drawing, data=data, kind="png")
