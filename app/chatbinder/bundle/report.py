"""The account of an export: what was written, and what was skipped, missing or guessed."""

from dataclasses import dataclass, field

from chatbinder.locales import Labels
from chatbinder.model import Notice, Problem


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

    def has(self, code: str) -> bool:
        return any(notice.code == code for notice in self.notices)


@dataclass(slots=True)
class Report:
    outcomes: list[Outcome] = field(default_factory=list)
    # With the input files.
    problems: list[Problem] = field(default_factory=list)

    @property
    def converted(self) -> int:
        return sum(bool(outcome.files) for outcome in self.outcomes)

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
        return labels("report_totals", converted=self.converted, empty=self.empty, failed=self.failed)

    def text(self, labels: Labels) -> str:
        entries = [(labels("report_inputs"), [labels.problem(problem) for problem in self.problems])]
        empty = []
        for outcome in sorted(self.outcomes, key=lambda outcome: not outcome.has("failed")):
            title = outcome.title or labels("untitled")
            if outcome.has("empty"):
                empty.append(title)
            else:
                heading = f"{title} ({outcome.files[0]})" if outcome.files else title
                entries.append((heading, [labels.notice(notice) for notice in outcome.notices]))
        entries.append((labels.notice(Notice("empty")), empty))
        blocks = ["\n  - ".join(map(printable, [heading, *lines])) for heading, lines in entries if lines]
        head = [labels("report_title"), self.totals(labels)]
        return "\n\n".join([*head, *(blocks or [labels("report_clean")])]) + "\n"


def printable(text: str) -> str:
    """One line with no control characters, which a terminal would obey."""
    return "".join(char for char in " ".join(text.split()) if char >= " " and not "\x7f" <= char <= "\x9f")
