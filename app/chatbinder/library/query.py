"""What the person is looking for."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from typing import Any, Literal

from chatbinder.library.folding import fold
from chatbinder.library.summary import Summary
from chatbinder.patterns import regex

Sort = Literal["newest", "oldest", "title", "length"]

# A quote still open is a phrase being typed.
PHRASE_OR_WORD = r'["“”„«「]([^"“”»」]*)["“”»」]?|([^\s"“”„«「]+)'
_TERM = regex(PHRASE_OR_WORD)

ORDERS: dict[Sort, Callable[[Summary], Any]] = {
    "newest": lambda summary: -(summary.date or 0),
    "oldest": lambda summary: (summary.date is None, summary.date or 0),
    "title": lambda summary: (not summary.title, fold(summary.title)),
    "length": lambda summary: -summary.length,
}


@dataclass(frozen=True, kw_only=True, slots=True)
class Query:
    """A conversation must meet every condition that is set."""

    # Words and "quoted phrases", found anywhere in the title or on any branch, ignoring case and accents.
    text: str = ""
    platform: str | None = None
    model: str | None = None
    project: str | None = None
    # Unix seconds: from `since`, and before `until`. Either leaves out undated conversations.
    since: float | None = None
    until: float | None = None
    starred: bool = False
    has_pictures: bool = False
    has_code: bool = False
    sort: Sort = "newest"
    # In any letter case.
    tag: str | None = None
    # The platform's id for the conversation, or its key in the library.
    id: str | None = None
    # The dates then ask whether it was under way, from its start to its last change, rather than begun.
    active: bool = False
    # Projects, memories and the like, in place of conversations.
    private: bool = False

    @property
    def terms(self) -> tuple[bytes, ...]:
        """The folded words and phrases, longest first, as a long one rules out the most."""
        found = {b" ".join(fold(phrase or word).split()) for phrase, word in _TERM.findall(self.text)}
        return tuple(sorted(found - {b""}, key=lambda term: (-len(term), term)))

    def admitted(self, summaries: Iterable[Summary]) -> list[Summary]:
        """Those that it `admits`, found quickly where no filter is set."""
        if replace(self, text="", sort="newest", active=False) == Query(private=self.private):
            return [summary for summary in summaries if bool(summary.kind) == self.private]
        return list(filter(self.admits, summaries))

    def admits(self, summary: Summary) -> bool:
        """Whether all but the text matches."""
        last = summary.date and max(summary.date, summary.updated or 0) if self.active else summary.date
        return (
            bool(summary.kind) == self.private
            and (self.platform is None or summary.platform == self.platform)
            and (self.model is None or self.model in summary.models)
            and (self.project is None or summary.project == self.project)
            and (self.since is None or (last is not None and last >= self.since))
            and (self.until is None or (summary.date is not None and summary.date < self.until))
            and (summary.starred or not self.starred)
            and (summary.has_pictures or not self.has_pictures)
            and (summary.has_code or not self.has_code)
            and (self.tag is None or fold(self.tag) in map(fold, summary.tags))
            and (self.id is None or self.id in (summary.id, summary.key))
        )
