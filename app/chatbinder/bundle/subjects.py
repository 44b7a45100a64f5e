"""What a document is of, and the state that it shows: known before anything is rendered."""

from collections.abc import Mapping
from dataclasses import fields
from typing import Literal, NamedTuple

import msgspec

from chatbinder.bundle.names import fingerprint, short_id
from chatbinder.bundle.rendering import Order
from chatbinder.library import Library
from chatbinder.options import Choice
from chatbinder.transcript.turns import SourceFile
from chatbinder.version import __version__
from chatbinder.writers.writer import Context

# "stray" is a document that no export will claim as its own, and "summary" an index or a report.
# A "series" is a set of combined documents that are replaced together.
Kind = Literal["document", "combined", "series", "note", "summary", "stray", "file"]
# When a conversation last changed, and its turns: the later state is the greater.
Age = tuple[float, int]

# A winter's and a summer's day, by which a clock's zone and region are told from another's.
_DAYS = (1_736_935_200.0, 1_752_573_600.0)


class Subject(NamedTuple):
    kind: Kind
    # The same on every export of the same thing in the same format.
    what: str
    # Changes with anything that the document depends on, but for the time of the export.
    state: str
    age: Age = (0, 0)
    # Of one conversation: its key in the library, and whether it has pictures or files.
    key: str = ""
    has_files: bool = False

    @property
    def tag(self) -> str:
        return short_id(self.key) if self.key else ""


class Subjects:
    def __init__(
        self,
        library: Library,
        choices: Mapping[str, Choice],
        source_files: Mapping[str, list[SourceFile]],
        order: Order,
        context: Context,
    ) -> None:
        self._library, self._choices, self._order = library, choices, order
        self._source_files = source_files
        options = order.options
        # A record, or a chat's content under a title of its own, is another thing than its transcript.
        self._form = order.format + " record" * options.is_record + f" {options.title}" * options.content_only
        self._look = fingerprint(__version__, context.labels.language, *map(context.clock.when, _DAYS))
        # This is only ever hashed together with a conversation, so a redacted word cannot be guessed from it.
        self._settings = fingerprint(
            self._look,
            [getattr(options, field.name) for field in fields(options) if field.name != "restore"],
            order.numbers,
            list(map(str, context.font_folders)),
        )

    def one(self, key: str) -> Subject:
        entry, notes = self._library.entries[key], self._order.options.notes
        age = (entry.summary.updated or 0, entry.summary.turns)
        what = fingerprint(key) if notes else fingerprint(self._form, key, self._picked(key))
        return Subject(
            "note" if notes else "document", what, self._state(key), age, key, entry.file_bytes > 0
        )

    def combined(self, stem: str, keys: list[str]) -> Subject:
        """Its name has the day in it, so the same conversations on another day are another thing."""
        summaries = list(map(self._library.summary, keys))
        age = (max(one.updated or 0 for one in summaries), sum(one.turns for one in summaries))
        what = fingerprint(self._form, stem, [(key, self._picked(key)) for key in sorted(keys)])
        return Subject("combined", what, fingerprint(*map(self._state, keys)), age)

    def member(self, key: str) -> str:
        """Names a conversation, with what was picked in it, in a series."""
        return fingerprint(key, self._picked(key))[:12]

    def whole(self, name: str, content: object) -> Subject:
        return Subject("summary", name, fingerprint(self._look, msgspec.json.encode(content)))

    def _state(self, key: str) -> str:
        digest, tags = self._library.digest(key).hex(), self._library.summary(key).tags
        return fingerprint(self._settings, digest, tags, self._picked(key), self._source_files.get(key))

    def _picked(self, key: str) -> object:
        choice = self._choices.get(key)
        if choice is None or choice == Choice():
            return None
        values = (getattr(choice, field.name) for field in fields(choice))
        return [sorted(value) if isinstance(value, frozenset) else value for value in values]
