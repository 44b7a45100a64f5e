"""Which earlier run's set of files, if any, this run goes on with. See docs/folders.md."""

from collections.abc import Container, Mapping

from chatbinder.bundle.accounting import is_everything
from chatbinder.bundle.manifest import Record
from chatbinder.bundle.names import fingerprint, name_key
from chatbinder.bundle.store import Store
from chatbinder.library import Library


class Series:
    """Its record has no files. Its `what` begins with the form's, and those of its parts with its own."""

    def __init__(self, store: Store, library: Library, form: str, members: Mapping[str, str]) -> None:
        """`members` has, by key, a hash of each conversation's key and of what was picked in it."""
        self._store = store
        summaries = {member: library.summary(key) for key, member in members.items()}
        changed = {member: summary.updated or 0 for member, summary in summaries.items()}
        self.age = (max(changed.values()), sum(summary.turns for summary in summaries.values()))

        def is_continued(record: Record) -> bool:
            """All of its conversations are here, and it did not pass over any of the others."""
            had = set(record.members)
            return had <= changed.keys() and all(
                changed[one] > record.horizon for one in changed.keys() - had
            )

        others = [one for one in store.records(form) if one.kind == "series" and self._parts(one.what)]
        earlier = max(filter(is_continued, others), key=lambda record: len(record.members), default=None)
        what = earlier.what if earlier else f"{form}-{fingerprint(sorted(changed))[:12]}"
        if not earlier and any(one.what == what for one in others):
            # That set began with these conversations, and has grown since.
            what = f"{form}-{fingerprint(what, sorted(one.what for one in others))[:12]}"
        # In its files' names, where another set has the plain ones.
        self.tag = earlier.state if earlier else what[-6:] * bool(others)
        self.had = set(earlier.members if earlier else ())
        # A part of the earlier set, if that is of a later state.
        is_older = earlier is not None and self.age < earlier.age and not store.overwrite
        self.newer = self._parts(what)[0] if is_older else None
        newest = max(summary.updated or 0 for summary in library.summaries.values())
        horizon = -1 if is_everything(library, members) else newest
        self._record = Record("series", what, self.tag, self.age, members=sorted(changed), horizon=horizon)

    def begin(self) -> None:
        self._store.note(self._record)

    def part(self, stem: str) -> str:
        return f"{self._record.what}/{fingerprint(name_key(stem))[:12]}"

    def parts_but(self, written: Container[str]) -> list[Record]:
        return [record for record in self._parts(self._record.what) if record.what not in written]

    def _parts(self, what: str) -> list[Record]:
        return self._store.records(f"{what}/")
