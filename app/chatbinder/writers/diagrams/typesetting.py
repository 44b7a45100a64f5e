"""A drawing for Typst: as SVG for PDF and PNG, and painted for word processors, which differ on SVG."""

import time
from collections.abc import Generator
from functools import cache, partial
from typing import Any

from chatbinder import limits
from chatbinder.model import Notice
from chatbinder.writers.diagrams.lettering import letter
from chatbinder.writers.diagrams.request import DrawingError
from chatbinder.writers.diagrams.svg import Svg
from chatbinder.writers.shared.han import region_of
from chatbinder.writers.typeset.compiler import TypesetError
from chatbinder.writers.typeset.fonts import Fonts, unusual_characters
from chatbinder.writers.writer import Context, Need, UnavailableError

# 288 dots an inch, or fewer for a drawing so large that the page will shrink it.
_SHARPNESS = 3
_MOST_PIXELS = 5_000_000


def typeset(svg: Svg, context: Context, region: str, paint: bool) -> Generator[Need, None, bytes]:
    """`region` is for Han characters that do not tell their own. Raises DrawingError."""
    fonts, characters = Fonts(context), unusual_characters(svg.words)
    region = region_of(characters) or region

    def run(source: str, files: dict[str, bytes], **settings: Any) -> list[bytes]:
        opening = f"#set page(width: auto, height: auto, margin: 0pt)\n#set text(font: fonts.{region})\n"
        return fonts.compiler.compile(fonts.definitions(characters) + opening + source, files, **settings)

    try:
        yield from fonts.start()
        missing = yield from fonts.gather(characters, [region], b"italic" in svg.encode())
        # Left unnamed, the font would be the document's first, which may be the one for emoji.
        svg.root.set("font-family", fonts.definitions("").split('"')[1])
        letter(svg, cache(partial(fonts.family_for, region=region)), partial(run, files={}, format="svg"))
        data = svg.encode()
        ppi = 72 * min(_SHARPNESS, (_MOST_PIXELS / (svg.width * svg.height)) ** 0.5)
        picture = partial(run, f'#image("/d.svg", width: {svg.width}pt)', {"d.svg": data}, format="png")
        # Typst cannot be interrupted, so small trials foretell the time. Each has nine times the pixels of
        # the last, and the first also reads the drawing.
        for shrink, share in ((27, 1), (9, 1 / 9), (3, 1 / 9)):
            began = time.process_time()
            picture(ppi=ppi / shrink)
            if time.process_time() - began > share * limits.DIAGRAM_SECONDS:
                raise DrawingError("diagram_too_large")
        if paint:
            (data,) = picture(ppi=ppi)
    except UnavailableError as error:
        raise DrawingError("diagram_no_renderer") from error
    except TypesetError as error:
        raise DrawingError("diagram_failed") from error
    if missing and paint:
        context.notices.append(Notice("missing_glyph", " ".join(missing)))
    return data
