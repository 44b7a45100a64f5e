"""The few things that every format says in its own words: sizes, placeholders and the export line."""

import re
from functools import lru_cache

from chatbinder.locales import Clock, Labels
from chatbinder.model import Artifact, Attachment, Gap, Image
from chatbinder.transcript.turns import Transcript, Turn
from chatbinder.writers.writer import Context

_WEB_ADDRESS = re.compile(r"https?://[^\s/?#]+(?:[/?#]|\s*$)", re.IGNORECASE)


def is_web_address(url: str) -> bool:
    return _WEB_ADDRESS.match(url) is not None


def one_line(text: str) -> str:
    return " ".join(text.split())


def spell_size(size: float) -> str:
    """Halves round up, as they do in JavaScript; `round` would take them to the even neighbour."""
    if size < 1024:
        return f"{size:g} B"
    if size < 1024**2:
        return f"{int(size / 1024 + 0.5)} KB"
    if size % 1024**2 == 0:
        return f"{int(size) // 1024**2} MB"
    return f"{int(size / 1024**2 * 10 + 0.5) / 10:.1f} MB"


def title_of(transcript: Transcript, context: Context) -> str:
    return transcript.title or context.labels("untitled")


def export_line(context: Context) -> str:
    return _export_line(context.labels, context.clock, context.now)


@lru_cache(maxsize=1)
def _export_line(labels: Labels, clock: Clock, now: float) -> str:
    return labels("exported", when=clock.when(now), zone=clock.offset(now))


def attachment_facts(attachment: Attachment, context: Context) -> str:
    """What follows an attachment's name: " (type, size)", and whether it is missing."""
    size = "" if attachment.size is None else spell_size(attachment.size)
    facts = ", ".join(filter(None, [one_line(attachment.media_type), size]))
    return (f" ({facts})" if facts else "") + (f" – {context.labels('not_in_export')}" * attachment.absent)


def picture_label(image: Image, context: Context) -> str:
    """Stands in for a picture that is not shown."""
    name = one_line(image.alt or image.name)
    missing = "" if image.file or image.url else f" ({context.labels('not_in_export')})"
    return context.labels("picture") + missing + (f": {name}" if name else "")


def gap_label(gap: Gap, context: Context) -> str:
    return one_line(context.labels.notice(gap.notice))


def artifact_title(artifact: Artifact, context: Context) -> str:
    return one_line(artifact.title) or context.labels("artifact")


def branch_label(turn: Turn, context: Context) -> str:
    """Says that a turn opens another branch; empty if it does not."""
    if not turn.opens_branch:
        return ""
    return context.labels("branch", number=turn.opens_branch[0], turn=turn.opens_branch[1])
