"""Many conversations in a few files, which a later run replaces as a set: context files and JSON Lines."""

import hashlib
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from itertools import count

from chatbinder.bundle.filing import Filing
from chatbinder.bundle.manifest import Record
from chatbinder.bundle.names import fingerprint, name_key, safe_stem
from chatbinder.bundle.rendering import Rendered
from chatbinder.bundle.report import Outcome
from chatbinder.bundle.series import Series
from chatbinder.bundle.sinks import Steps
from chatbinder.bundle.subjects import Subject
from chatbinder.limits import MIB
from chatbinder.model import Notice
from chatbinder.writers.context.words import count_words
from chatbinder.writers.context.writer import Chapter, Section, decode_chapter, front_of, front_words

# A file is built in memory, so JSON Lines past this size go on in another.
_LINES_BYTES = 512 * MIB
_NAME_BYTES = 80


@dataclass(slots=True)
class _Part:
    """The file that a group is filling."""

    number: int = 1
    size: int = 0
    sections: list[Section] = field(default_factory=list)
    outcomes: dict[str, Outcome] = field(default_factory=dict)
    linked: set[str] = field(default_factory=set)


@dataclass
class Binding(Filing):
    """JSON Lines. A section's size is its bytes."""

    _parts: dict[str, _Part] = field(default_factory=dict)
    # By group, how its files' names begin.
    _stems: dict[str, str] = field(default_factory=dict)
    _written: set[str] = field(default_factory=set)

    def save(self, keys: list[str], rendered: Rendered) -> Steps[None]:
        for document in rendered.documents:
            (at,) = document.items
            chapter = self._chapter(document.data)
            part = self._parts.setdefault(chapter.group, _Part())
            for section in chapter.sections:
                if part.sections and part.size + section.words > self._room:
                    yield from self._close(chapter.group, part, is_alone=False)
                    part = self._parts[chapter.group] = _Part(part.number + 1)
                part.sections.append(section)
                part.size += section.words
                part.outcomes[keys[at]] = rendered.outcomes[at]
                part.linked.update(rendered.linked[at])

    def finish(self) -> Steps[None]:
        for group in sorted(self._parts):
            part = self._parts.pop(group)
            yield from self._close(group, part, is_alone=part.number == 1)
        if self._written:
            yield from self.store.retire(self._series.parts_but(self._written))

    def _chapter(self, data: bytes) -> Chapter:
        return Chapter("", [Section("", data, len(data))])

    @cached_property
    def _room(self) -> int:
        return _LINES_BYTES

    def _joined(self, name: str, number: str, part: _Part) -> bytes:
        return b"".join(section.text for section in part.sections)

    @cached_property
    def _title(self) -> str:
        return self.said(self.order.options.title).strip() or self.context.labels("combined_title")

    @cached_property
    def _series(self) -> Series:
        members = {key: self.subjects.member(key) for key in self.keys}
        return Series(self.store, self.library, fingerprint(self.order.format, self._title), members)

    def _stem(self, group: str) -> str:
        """Two groups may differ only in what a file's name cannot show."""
        if group not in self._stems:
            title = safe_stem(self._title, _NAME_BYTES) or self.context.labels("combined_title")
            stem = " ".join(filter(None, [title, self._series.tag, safe_stem(group, _NAME_BYTES)]))
            taken = set(map(name_key, self._stems.values()))
            self._stems[group] = next(name for name in _numbered(stem) if name_key(name) not in taken)
        return self._stems[group]

    def _close(self, group: str, part: _Part, is_alone: bool) -> Steps[None]:
        series, outcomes = self._series, list(part.outcomes.values())
        if newer := series.newer:
            return _leave(outcomes, newer)
        number = "" if is_alone else self.context.labels("volume", number=part.number)
        data = self._joined(f"{self._title}: {group}" if group else self._title, number, part)
        stems = _numbered(f"{self._stem(group)} {number}".strip())
        stem = next(one for one in stems if series.part(one) not in self._written)
        self._written.add(what := series.part(stem))
        subject = Subject("combined", what, hashlib.sha256(data).hexdigest()[:24], series.age)
        before = [outcome.change for outcome in outcomes]
        series.begin()
        yield from self._put(subject, stem, [data], outcomes, part.linked)
        for (key, outcome), earlier in zip(part.outcomes.items(), before, strict=True):
            if earlier and outcome.change == "unchanged":
                outcome.change = earlier
            elif outcome.change in ("new", "updated") and series.had:
                outcome.change = "updated" if self.subjects.member(key) in series.had else "new"
        return None


class ContextFiles(Binding):
    # Of what has been written.
    files = words = size = 0

    def _chapter(self, data: bytes) -> Chapter:
        return decode_chapter(data)

    @cached_property
    def _room(self) -> int:
        return self.order.options.max_words - front_words(self.context)

    def _joined(self, name: str, number: str, part: _Part) -> bytes:
        front = front_of(name, number, (section.entry for section in part.sections), self.context)
        data = b"\n\n".join([front.encode(), *(section.text for section in part.sections)]) + b"\n"
        self.files += 1
        self.words += part.size + count_words(front_of(name, number, (), self.context))
        self.size += len(data)
        return data


def _numbered(stem: str) -> Iterator[str]:
    return (f"{stem} ({number})" if number > 1 else stem for number in count(1))


def _leave(outcomes: list[Outcome], newer: Record) -> None:
    for outcome in outcomes:
        outcome.change = "left_alone"
    if (notice := Notice("newer_kept", newer.paths[0])) not in outcomes[0].notices:
        outcomes[0].notices.append(notice)
