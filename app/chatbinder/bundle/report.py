"""The account of an export: what was written, and what was skipped, missing or guessed."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Literal, get_args

from chatbinder.bundle.accounting import Members
from chatbinder.locales import Labels
from chatbinder.model import Notice, Problem
from chatbinder.patterns import regex

_CONTROLS = regex(r"[\x00-\x1f\x7f-\x9f]")

Change = Literal["", "new", "updated", "unchanged", "left_alone"]


@dataclass(slots=True)
class Outcome:
    """What became of one conversation. Its text is redacted if the documents are."""

    title: str
    notices: list[Notice]
    # Paths relative to the export. None were written if it was skipped or failed.
    files: list[str] = field(default_factory=list)
    platform: str = ""
    date: float | None = None
    turns: int = 0
    # What the export did to its document in a folder.
    change: Change = ""

    def has(self, code: str) -> bool:
        return bool(self.notices) and any(notice.code == code for notice in self.notices)


@dataclass(slots=True)
class Report:
    outcomes: list[Outcome] = field(default_factory=list)
    # With the input files.
    problems: list[Problem] = field(default_factory=list)
    # About the folder as a whole.
    notices: list[Notice] = field(default_factory=list)
    # Of an export of everything: what became of each input file.
    members: list[Members] = field(default_factory=list)
    # Of an export of files: how many.
    saved: int | None = None
    # The words that were listed for redaction and met nowhere. They are never written to a file.
    unfound: list[str] = field(default_factory=list)

    @property
    def converted(self) -> int:
        return sum(bool(outcome.files or outcome.change) for outcome in self.outcomes)

    @property
    def changes(self) -> Counter[Change]:
        """How many conversations are "new", "updated", "unchanged" and "left_alone" in the folder."""
        return Counter(outcome.change for outcome in self.outcomes if outcome.change)

    @property
    def empty(self) -> int:
        return sum(outcome.has("empty") for outcome in self.outcomes)

    @property
    def failed(self) -> int:
        return sum(outcome.has("failed") for outcome in self.outcomes)

    @property
    def complete(self) -> bool:
        """Nothing failed, and no input was cut short."""
        return not self.failed and not any(problem.incomplete for problem in self.problems)

    def totals(self, labels: Labels) -> str:
        return " ".join([self._counts(labels), *self.about_folder(labels)])

    def about_folder(self, labels: Labels) -> list[str]:
        sentences = []
        if changes := self.changes:
            counts = {change: changes[change] for change in get_args(Change)}
            sentences.append(labels("report_changes", **counts))
        return [*sentences, *(f"{labels.notice(notice)}." for notice in self.notices)]

    def entries(self, labels: Labels) -> list[tuple[str, list[str]]]:
        """Each conversation's title and warnings, the failed ones first."""
        return [
            (outcome.title or labels("untitled"), list(map(labels.notice, outcome.notices)))
            for outcome in sorted(self.outcomes, key=lambda outcome: not outcome.has("failed"))
        ]

    def _counts(self, labels: Labels) -> str:
        if self.saved is not None:
            return labels("report_saved", saved=self.saved, failed=self.failed)
        return labels("report_totals", converted=self.converted, empty=self.empty, failed=self.failed)

    def text(self, labels: Labels) -> str:
        entries = [(labels("report_inputs"), [labels.problem(problem) for problem in self.problems])]
        empty = []
        for outcome in sorted(self.outcomes, key=lambda outcome: not outcome.has("failed")):
            title = outcome.title or labels("untitled")
            if outcome.has("empty"):
                empty.append(title)
            elif outcome.notices:
                heading = f"{title} ({outcome.files[0]})" if outcome.files else title
                entries.append((heading, [labels.notice(notice) for notice in outcome.notices]))
        entries.append((labels.notice(Notice("empty")), empty))
        entries.append((labels("report_folder"), [labels.notice(notice) for notice in self.notices]))
        is_clean = not any(lines for _, lines in entries) and all(one.were_read for one in self.members)
        entries.append((labels("report_members"), [one.line(labels) for one in self.members]))
        blocks = ["\n  - ".join(map(printable, [heading, *lines])) for heading, lines in entries if lines]
        head = [labels("report_title"), self._counts(labels)]
        return "\n\n".join([*head, *[labels("report_clean")] * is_clean, *blocks]) + "\n"


def printable(text: str) -> str:
    """One line with no control characters, which a terminal would obey."""
    return _CONTROLS.sub("", " ".join(text.split()))
