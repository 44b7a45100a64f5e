"""From Mermaid's language to SVG: by mermaid in the page, and by merman, if installed, anywhere else."""

import json
import re
from collections.abc import Generator

from chatbinder import limits
from chatbinder.transcript.redaction import PLACEHOLDER
from chatbinder.writers.diagrams.request import CONFIG, DrawingError, DrawingNeed
from chatbinder.writers.diagrams.svg import Svg, sanitise
from chatbinder.writers.writer import Need


def draw_mermaid(source: str) -> Generator[Need, None, Svg]:
    """Raises DrawingError."""
    if len(source) > limits.DIAGRAM_CHARACTERS:
        raise DrawingError("diagram_too_large")
    # A redaction's placeholder may stand where the language allows only a plain name.
    plain = {found: re.sub(r"\W", "x", found) for found in PLACEHOLDER.findall(source)}
    yield (need := DrawingNeed((), PLACEHOLDER.sub(lambda found: plain[found[0]], source)))
    answer = need.answers[0] if need.answers else _by_merman(need.source)
    if isinstance(answer, DrawingError):
        raise answer
    # A shadow would turn its shape into pixels in a PDF, and a label may be wider than it was measured.
    svg = sanitise(answer, without=("filter", "overflow"))
    for element in list(svg.root.iter()):
        # A Gantt chart's line for today would make the same chat give another document tomorrow.
        element[:] = [child for child in element if "today" not in child.get("class", "").split()]
        if element.tag == "svg":
            element.set("overflow", "visible")
        for placeholder, name in plain.items():
            element.text = element.text and element.text.replace(name, placeholder)
    return svg


def _by_merman(source: str) -> str:
    try:
        import merman
    except (ImportError, OSError):
        raise DrawingError("diagram_no_renderer") from None
    options = {
        "svg": {"pipeline": "resvg-safe"},
        "site_config": CONFIG,
        "resources": {"profile": "interactive"},
    }
    control = merman.MermanOperationControl(round(limits.DIAGRAM_SECONDS * 1000))
    request = merman.MermanOperationRequestV4(
        operation_id="svg", source=source, uri=None, options_json=json.dumps(options), control=control
    )
    try:
        svg: str = merman.Merman().execute(request).data.decode()
    except Exception as error:  # A panic is of a class that the package does not export.
        limited = getattr(error, "cancellation", None) or getattr(error, "resource", None)
        raise DrawingError("diagram_too_large" if limited else "diagram_failed") from error
    return svg
