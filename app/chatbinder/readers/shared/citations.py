"""Turning a platform's citation markers into the model's citations."""

import re
from collections.abc import Callable, Iterable

from chatbinder.model import Citation, Source, Text

# What stands in a marker's place: words to print and sources to cite, in order.
Replacement = Iterable[str | Source]


def lift_markers(
    text: str, markers: Iterable[re.Match[str]], resolve: Callable[[re.Match[str]], Replacement]
) -> Text:
    """`text` with each marker replaced by what `resolve` gives for it.

    Find markers with `markup.prose.finditer_prose` wherever code could look like one.
    """
    pieces: list[str] = []
    citations: list[Citation] = []
    at = length = 0
    for marker in markers:
        for item in (text[at : marker.start()], *resolve(marker)):
            if isinstance(item, Source):
                citations.append(Citation(length, item))
            else:
                pieces.append(item)
                length += len(item)
        at = marker.end()
    pieces.append(text[at:])
    return Text("".join(pieces), tuple(citations))
