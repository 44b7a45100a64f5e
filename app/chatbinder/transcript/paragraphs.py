"""Single paragraphs of a turn: their names, and the turn without some of them.

A paragraph is a top-level block of a message or of a Markdown artifact, so a list or a table is one. Its name
is made from its opening letters before redaction. It therefore holds whatever the options are, and when a
newer export adds to the message or numbers its sources anew.
"""

import hashlib
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

from msgspec import structs

from chatbinder.markup.characters import clean
from chatbinder.markup.markdown.references import label_key
from chatbinder.markup.stretches import Stretch, stretches
from chatbinder.model import Artifact, Part, Source, Text
from chatbinder.patterns import regex
from chatbinder.transcript.citations import cited_numbers, with_citations
from chatbinder.transcript.turns import Turn, is_markdown

# An artifact's paragraphs belong to no one turn, so that they are left out of all its versions.
_ARTIFACT = "artifact"
_OPENING = 80
_NOT_COUNTED = regex(r"\[[\d, ]+\]|\s+")
_LABEL = regex(r"\[([^\[\]]+)\]")

# For each text and artifact of a turn.
Paragraphs = list[list[tuple[Stretch, str]]]


def paragraphs_of(turn: Turn) -> Paragraphs:
    """A definition of a link or a footnote has no name."""
    in_texts: Counter[str] = Counter()
    found = []
    for part in _written(turn):
        owner, met = (turn.id, in_texts) if isinstance(part, Text) else (_ARTIFACT, Counter())
        named = []
        is_typed = isinstance(part, Text) and turn.role == "user"
        for stretch in stretches(clean(part.text), is_typed) if is_markdown(part) else ():
            opening = _NOT_COUNTED.sub("", stretch.text[: 10 * _OPENING])[:_OPENING]
            met[mark := hashlib.blake2s(opening.encode(), digest_size=5).hexdigest()] += 1
            named.append((stretch, "" if stretch.defines else f"{owner}/{mark}.{met[mark]}"))
        found.append(named)
    return found


def names_by_line(turn: Turn, unredacted: Paragraphs) -> tuple[dict[int, str], ...]:
    """Where redaction has joined paragraphs, only those that it did not touch can be told apart."""
    found = []
    for now, before in zip(paragraphs_of(turn), unredacted, strict=True):
        names = [name for _, name in before]
        if len(now) != len(before):
            names = [name if name in names else "" for _, name in now]
        found.append({stretch.start: name for (stretch, _), name in zip(now, names, strict=True)})
    return tuple(found)


def without_paragraphs(turn: Turn, names: frozenset[str], is_shown: bool, stand_in: str) -> Turn:
    """The same turn if it has none of them. Off the branch that is shown, a paragraph's twin goes too."""
    owners = {*turn.ids, _ARTIFACT} if any(isinstance(part, Artifact) for part in turn.parts) else {*turn.ids}
    pairs = (name.rpartition("/") for name in names)
    marks = {(owner == _ARTIFACT, mark) for owner, _, mark in pairs if owner in owners or not is_shown}
    if not marks:
        return turn
    paragraphs = iter(paragraphs_of(turn))
    parts: list[Part] = []
    for part in turn.parts:
        if isinstance(part, Text | Artifact):
            named, in_artifact = next(paragraphs), isinstance(part, Artifact)
            if out := {one for one, name in named if (in_artifact, name.rpartition("/")[2]) in marks}:
                text = _without(clean(part.text), [one for one, _ in named], out, stand_in)
                parts += [structs.replace(part, text=text)] if text.strip() else []
                continue
        parts.append(part)
    return turn if parts == turn.parts else _with_its_sources(replace(turn, parts=parts, original=None), turn)


def _written(turn: Turn) -> Iterator[Text | Artifact]:
    return (part for part in turn.parts if isinstance(part, Text | Artifact))


def _without(text: str, every: list[Stretch], out: set[Stretch], stand_in: str) -> str:
    """A footnote or a link's address goes with the last paragraph that used it."""
    definitions = {one.defines: one for one in reversed(every) if one.defines}

    def used_by(users: list[Stretch]) -> set[str]:
        used: set[str] = set()
        while users:
            labels = set(map(label_key, _LABEL.findall(users.pop().text))) - used
            used |= labels
            users += [definitions[label] for label in labels if label in definitions]
        return used

    unused = used_by(list(out)) - used_by([one for one in every if not (one in out or one.defines)])
    lines = text.split("\n")
    for one in reversed(every):
        if one in out and stand_in:
            lines[one.start : one.end] = ["", stand_in, ""][not any(lines[one.start - 1 : one.start]) :]
        elif one in out or one.defines in unused:
            lines[one.start : one.end] = [""] if any(lines[one.start - 1 : one.start]) else []
    return "\n".join(lines).strip("\n")


def _with_its_sources(turn: Turn, whole: Turn) -> Turn:
    """Without those that only the left-out paragraphs cited. The rest are numbered anew."""

    def linked(turn: Turn, source: Source) -> bool:
        return bool(source.url) and any(source.url in part.text for part in _written(turn))

    before, now = (cited_numbers(one.parts, len(whole.sources)) for one in (whole, turn))
    kept = [
        number
        for number, source in enumerate(whole.sources, 1)
        if turn.parts
        and (number in now or linked(turn, source) or not (number in before or linked(whole, source)))
    ]
    if len(kept) == len(whole.sources):
        return turn
    anew = {number: place for place, number in enumerate(kept, 1)}

    def renumbered(numbers: list[int]) -> str:
        return "".join(f"[{anew[number]}]" for number in numbers)

    turn.sources = [whole.sources[number - 1] for number in kept]
    turn.parts = [with_citations(part, len(whole.sources), renumbered) for part in turn.parts]
    return turn
