"""One turn of the preview as HTML: shortened, with its hits and placeholders marked."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial
from typing import TYPE_CHECKING

from msgspec import structs

from chatbinder.library.summary import words_of
from chatbinder.model import Artifact, Message, Part, Role, Text, Thinking, ToolCall
from chatbinder.transcript.redaction import PLACEHOLDER
from chatbinder.transcript.turns import Fork, Turn
from chatbinder.writers.writer import Context
from worker.html_events import Tag
from worker.marking import Stretch, wrap
from worker.views import Branch, Sought

if TYPE_CHECKING:
    from chatbinder.library.search import Marker, Passage

# What the page can lay out without a long task.
_TURN_CHARACTERS = 24_000
_MOST_MARKS = 500
_GIST_CHARACTERS = 140


@dataclass(frozen=True, slots=True)
class DrawnTurn:
    index: int
    id: str
    role: Role
    speaker: str
    details: str
    gist: str
    html: str
    clipped: bool
    forks: list[Fork]


def message_of(turn: Turn) -> Message:
    return Message(turn.id, turn.role, turn.parts, sources=turn.sources)


def gist_of(turn: Turn) -> str:
    return " ".join(next(filter(str.strip, words_of(message_of(turn))), "")[:_GIST_CHARACTERS].split())


def draw_turn(branch: Branch, index: int, context: Context, sought: Sought | None, whole: bool) -> DrawnTurn:
    from chatbinder.writers.html import render_blocks
    from chatbinder.writers.shared.layout import lay_out_turn

    def placeholders(text: str) -> Iterator[Stretch]:
        for match in PLACEHOLDER.finditer(text):
            if value := branch.redacted.get(match[0]):
                yield *match.span(), Tag("span", {"class": "redacted", "title": value})

    turn = branch.transcript.turns[index]
    passage = sought.passage if sought and sought.passage and sought.passage.message_id in turn.ids else None
    parts = turn.parts if whole else _clipped(turn.parts)
    if passage and parts != turn.parts and not _reaches(parts, passage):
        parts = turn.parts
    section = lay_out_turn(replace(turn, parts=parts), context)
    html = render_blocks(
        section.blocks,
        [],
        prefix=f"turn{index}-",
        rank=4,
        fold=True,
        tex=True,
        names=section.names,
        rtl=context.labels.rtl,
    )
    if branch.redacted:
        html = wrap(html, placeholders)
    if sought and (passage or sought.marker.is_in(message_of(turn))):
        html = wrap(html, partial(_marks, sought.marker, bool(passage)))
    return DrawnTurn(
        index=index,
        id=turn.id,
        role=turn.role,
        speaker=section.speaker,
        details=" · ".join(filter(None, [section.when, turn.model])),
        gist=gist_of(turn),
        html=html,
        clipped=parts != turn.parts,
        forks=turn.forks,
    )


def _marks(marker: "Marker", has_passage: bool, text: str) -> Iterator[Stretch]:
    closest = marker.closest(text) if has_passage else []
    for number, (start, end) in enumerate(marker.spans(text)):
        if closest and start < closest[-1][1] and end > closest[0][0]:
            yield start, end, Tag("mark", {"class": "passage"})
        elif number < _MOST_MARKS:
            yield start, end, Tag("mark", {})


def _reaches(parts: list[Part], passage: "Passage") -> bool:
    upto = passage.text[: passage.spans[-1][1]]
    return any(isinstance(part, Text | Thinking) and part.text.startswith(upto) for part in parts)


def _clipped(parts: list[Part]) -> list[Part]:
    """The start of a turn. What is folded away has room of its own, and never crowds out the answer."""
    room = {"shown": _TURN_CHARACTERS, "folded": _TURN_CHARACTERS}

    def cut(text: str, kind: str) -> str:
        kept = text[: room[kind]]
        room[kind] -= len(kept)
        return kept

    kept: list[Part] = []
    for part in parts:
        if isinstance(part, ToolCall):
            kept.append(
                structs.replace(part, input=cut(part.input, "folded"), output=cut(part.output, "folded"))
            )
        elif isinstance(part, Text | Thinking | Artifact):
            if (text := cut(part.text, "folded" if isinstance(part, Thinking) else "shown")) or not part.text:
                kept.append(structs.replace(part, text=text))
        else:
            kept.append(part)
    return kept
