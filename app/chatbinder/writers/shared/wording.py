"""The few things that every format says in its own words: sizes, placeholders and the export line."""

import json
import re
from collections.abc import Iterator, Sequence
from functools import lru_cache

from chatbinder.locales import PLATFORM_NAMES, Clock, Labels
from chatbinder.markup.addresses import linkable
from chatbinder.markup.characters import clean
from chatbinder.model import Artifact, Attachment, Gap, Image
from chatbinder.patterns import regex
from chatbinder.transcript.turns import Transcript, Turn
from chatbinder.writers.writer import Context

_WEB_ADDRESS = regex(r"https?://[^\s/?#]+(?:[/?#]|\s*$)", re.IGNORECASE)


def is_web_address(url: str) -> bool:
    return _WEB_ADDRESS.match(url) is not None


def one_line(text: str) -> str:
    return " ".join(text.split())


def line(text: str) -> str:
    """On one line, with no character that XML forbids."""
    return one_line(clean(text))


def joined(separator: str, *pieces: str) -> str:
    """Those that are not empty."""
    return separator.join(filter(None, pieces))


def yaml_value(value: object) -> str:
    """JSON is YAML once what YAML forbids is escaped. So is "<", for viewers that render front matter."""
    text = json.dumps(value, ensure_ascii=False)
    return re.sub("[<\x7f-\x9f\u2028\u2029\ufffe\uffff]", lambda found: f"\\u{ord(found[0]):04x}", text)


def address(url: str) -> str:
    """As a link's target, or nothing unless it is on the web."""
    return linkable(line(url)) if is_web_address(url) else ""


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


def platform_of(transcript: Transcript) -> str:
    return PLATFORM_NAMES.get(transcript.platform, transcript.platform)


def printed_title(transcript: Transcript, context: Context) -> str:
    """Content alone has no title but the person's own."""
    if context.options.content_only:
        return "" if context.options.combine else transcript.given.title
    return title_of(transcript, context)


def combined_title(first: Transcript, context: Context) -> str:
    return first.given.title or ("" if context.options.content_only else context.labels("combined_title"))


def exact_time(time: float, context: Context) -> str:
    return f"{context.clock.local(time):%Y-%m-%d %H:%M:%S} {context.clock.offset(time)}"


def speaker_of(turn: Turn, context: Context) -> str:
    return line(turn.speaker) if turn.speaker else context.labels(turn.role)


def heading_of(turn: Turn, context: Context) -> tuple[str, str]:
    """Who speaks, and when. Content alone has neither."""
    if context.options.content_only:
        return "", ""
    speaker = speaker_of(turn, context)
    if not turn.stamp:
        return speaker, context.clock.when(turn.time) if turn.time else ""
    untimed = context.labels("mark_no_time") if context.options.times else ""
    return f"{turn.stamp.number}. {speaker}", exact_time(turn.time, context) if turn.time else untimed


def facts_of(turn: Turn, context: Context) -> list[str]:
    """The lines under a turn's heading in a record."""
    if not turn.stamp:
        return []
    labels = context.labels
    ids = labels("mark_id", ids=", ".join(turn.stamp.printed_ids))
    marks = " ".join(f"[{mark}]" for mark in marks_of(turn, context))
    return [line(joined(" · ", ids, turn.model and labels("mark_model", model=turn.model), marks))]


def marks_of(turn: Turn, context: Context) -> list[str]:
    key = "mark_edited" if turn.role == "user" else "mark_version"
    versions = [context.labels(key, number=fork.index + 1, count=len(fork.leaves)) for fork in turn.forks]
    return [*versions, *(context.labels(f"mark_{mark}") for mark in turn.stamp.marks)] if turn.stamp else []


def with_gaps(turns: list[Turn], context: Context) -> Sequence[Turn | str]:
    """The turns and, in a record, words in place of those that are left out."""
    if not (turns and turns[0].stamp):
        return turns

    def gap(numbers: tuple[int, int] | None) -> Iterator[str]:
        if numbers:
            first, last = numbers
            key = "mark_message" if first == last else "mark_messages"
            yield context.labels(key, number=first, first=first, last=last)

    marked: list[Turn | str] = []
    for turn in turns:
        marked += [*gap(turn.stamp.before), turn, *gap(turn.stamp.after)] if turn.stamp else [turn]
    return marked


def export_line(context: Context) -> str:
    return _export_line(context.labels, context.clock, context.now)


@lru_cache(maxsize=1)
def _export_line(labels: Labels, clock: Clock, now: float) -> str:
    return labels("exported", when=clock.when(now), zone=clock.offset(now))


def attachment_facts(attachment: Attachment, context: Context) -> str:
    """What follows an attachment's name: " (type, size)", and whether it is missing."""
    size = "" if attachment.size is None else spell_size(attachment.size)
    facts = joined(", ", one_line(attachment.media_type), size)
    return (f" ({facts})" if facts else "") + (f" – {context.labels('not_in_export')}" * attachment.absent)


def picture_label(image: Image, context: Context) -> str:
    """Stands in for a picture that is not shown."""
    name = one_line(image.alt or image.name)
    missing = "" if image.file or image.url else f" ({context.labels('not_in_export')})"
    return context.labels("picture") + missing + (f": {name}" if name else "")


def described(alt: str, labels: Labels) -> str:
    """Stands in for a laid-out picture that a format cannot draw."""
    word = labels("picture")
    return f"[{word}]" if alt == word else f"[{word}: {alt}]"


def gap_label(gap: Gap, context: Context) -> str:
    return one_line(context.labels.notice(gap.notice))


def artifact_title(artifact: Artifact, context: Context) -> str:
    is_checklist = artifact.text.rpartition("\n")[2].startswith(("- [ ] ", "- [x] "))
    return one_line(artifact.title) or context.labels("checklist" if is_checklist else "artifact")


def branch_label(turn: Turn, context: Context) -> str:
    """Says that a turn opens another branch; empty if it does not."""
    if not turn.opens_branch:
        return ""
    return context.labels("branch", number=turn.opens_branch[0], turn=turn.opens_branch[1])
