"""What is asked of a renderer, and how it fails."""

from dataclasses import dataclass, field

from chatbinder.writers.writer import Need

# A diagram's own settings change neither these nor the limits: it lies on white, in the document's font.
_LOCKED = [
    "secure",
    "securityLevel",
    "maxTextSize",
    "maxEdges",
    "theme",
    "darkMode",
    "fontFamily",
    "htmlLabels",
]
CONFIG = {"securityLevel": "strict", "secure": _LOCKED, "gantt": {"useWidth": 760}}


class DrawingError(Exception):
    """It cannot be drawn. The argument is the code of the notice that says why."""


@dataclass(frozen=True, slots=True)
class DrawingNeed(Need):
    """Asks the page to draw. If it has the renderer, it adds the SVG or the error to `answers`."""

    source: str
    answers: list[str | DrawingError] = field(default_factory=list)
