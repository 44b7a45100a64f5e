"""The stylesheets. They name the shared design's colours as properties: --design-ink, --design-keyword."""

from functools import cache
from pathlib import Path

from chatbinder.markup.highlight import PALETTE
from chatbinder.writers.shared import design

_CALLOUTS = {f"callout-{kind}": colour for kind, colour in design.CALLOUTS.items()}


@cache
def stylesheet(name: str) -> str:
    text = (Path(__file__).parent / name).read_text("utf-8")
    for role, colour in (design.COLOURS | _CALLOUTS | PALETTE).items():
        text = text.replace(f"var(--design-{role})", f"#{colour}")
    return text


def prose_css() -> str:
    """The rules for what `render_blocks` makes, inside an element of class "prose".

    Colours follow that element's `color-scheme`.
    """
    return stylesheet("prose.css") + stylesheet("math.css")


def document_css(paper: str) -> str:
    page = f"@page {{ size: {paper}; margin: {design.MARGIN}pt; }}\n"
    return stylesheet("document.css") + prose_css() + page
