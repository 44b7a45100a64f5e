"""Joining what a library holds under different keys, though it is one conversation.

It is done once a drop has been read, from what the library then holds, so the order of opening has no say.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import NamedTuple

from msgspec.structs import replace

from chatbinder.library.library import Library
from chatbinder.library.likeness import is_copy
from chatbinder.library.marks import UNMARKED
from chatbinder.library.merging import merged, prompt_marks, sittings
from chatbinder.library.originals import Originals
from chatbinder.library.summary import Summary, entry_of
from chatbinder.model import Conversation, Notice, Progress
from chatbinder.readers.registry import NAMED_BY_OPENING, RESUMED
from chatbinder.readers.shared.ordering import QUIET_SECONDS

_JOINS_PER_STEP = 20
_GUESSES = "SELECT DISTINCT key FROM prompts WHERE guessed"
_SHARED = """SELECT b.key, b.mark FROM prompts a JOIN prompts b ON a.mark = b.mark
    WHERE a.key = ? AND a.key != b.key AND NOT b.guessed"""


def store(library: Library, conversation: Conversation, sources: Iterable[str], is_log: bool) -> str:
    """Merges it with what the library holds under its key, which is returned."""
    key = f"{conversation.platform}:{conversation.id}"
    if held := library.entries.get(key):
        conversation = merged(before := library.load(key), conversation, is_log)
        library.hand_on(library.marks.get(key), before, conversation)
        sources = [*held.sources, *sources]
    library.put(*entry_of(conversation, tuple(dict.fromkeys(sources))))
    if is_log:
        is_guess = Notice("guessed_grouping") in conversation.notices
        rows = [(key, mark, is_guess) for mark in prompt_marks(conversation).values()]
        library.db.executemany("REPLACE INTO prompts VALUES (?, ?, ?)", rows)
    return key


class _Outline(NamedTuple):
    """As much of a stretch of a log as shows whether it belongs with another."""

    summary: Summary
    last: str | None
    # By message id.
    times: dict[str, float]


class Joining:
    """Each of its generators yields after a join, when the library is whole and may be changed by others."""

    def __init__(self, library: Library) -> None:
        self._library = library
        # The keys that the drop gave or joined into.
        self.met: set[str] = set()
        self._files_of: defaultdict[str, set[object]] = defaultdict(set)
        self._outlines: dict[tuple[str, bytes], _Outline] = {}

    def meet(self, key: str, file: object) -> None:
        self.met.add(key)
        self._files_of[key].add(file)

    def steps(self) -> Iterator[Progress]:
        joins = chain(self._guesses(), self._stretches(), self._named_copies(), self._unnamed_copies())
        while True:
            with self._library.transaction():
                if len(list(islice(joins, _JOINS_PER_STEP))) < _JOINS_PER_STEP:
                    return
            yield Progress(1, 1)

    def _held(self, keys: Iterable[str]) -> Iterator[str]:
        return (key for key in keys if key in self._library.entries)

    def _move(
        self, keys: list[str], into: list[Conversation], is_log: bool, also: Iterable[str] = ()
    ) -> None:
        """Stores `into` in place of `keys`. The person's marks go there, and to the keys in `also`."""
        library = self._library
        sources = [source for key in keys for source in library.entries[key].sources]
        marked = [(library.marks[key], library.load(key)) for key in keys if key in library.marks]
        for key in keys:
            library.remove(key)
            library.set_mark(key, UNMARKED)
        for heir in [*(store(library, each, sources, is_log) for each in into), *also]:
            self.met.add(heir)
            for mark, before in marked:
                library.hand_on(mark, before, library.load(heir))

    def _guesses(self) -> Iterator[None]:
        """Exchanges that no log links to a chat are grouped by their pauses, as if one log held them all."""
        library = self._library
        guesses = self._held(key for (key,) in library.db.execute(_GUESSES).fetchall())
        for run in _close_in_time([library.entries[key].summary for key in guesses]):
            keys = list(self._held(run))
            named = [row for key in keys for row in library.db.execute(_SHARED, (key,))]
            if named or len(keys) > 1:
                rest = sittings(list(map(library.load, keys)), {mark for _, mark in named})
                self._move(keys, rest, is_log=True, also=set(self._held(key for key, _ in named)))
                yield

    def _stretches(self) -> Iterator[None]:
        """Some logs give a chat another id when they begin later in it, or when it is resumed."""
        library = self._library
        waiting = sorted(key for key in self.met if key.partition(":")[0] in NAMED_BY_OPENING | RESUMED)
        for key in self._held(waiting):
            for other in self._held(sorted({other for other, _ in library.db.execute(_SHARED, (key,))})):
                if both := self._as_one(key, other):
                    gone, kept = both
                    self._move([gone.key], [replace(library.load(gone.key), id=kept.id)], is_log=True)
                    waiting.append(kept.key)
                    break
            yield

    def _as_one(self, *keys: str) -> tuple[Summary, Summary] | None:
        """If they are one chat: the stretch whose id goes, and the one whose id stays."""
        pair = list(map(self._outline, keys))
        if pair[0].summary.platform in RESUMED:
            # A fork does not hold the other's last message, and stays a conversation of its own.
            early, late = sorted(
                pair, key=lambda one: (one.summary.updated or 0, len(one.times), one.summary.id)
            )
            return (early.summary, late.summary) if early.last in late.times else None
        if self._files_of[keys[0]] & self._files_of[keys[1]]:
            return None
        early, late = sorted(pair, key=lambda one: (one.summary.date or 0, one.summary.id))
        # Two chats would not have the same messages for all the time that both cover.
        end = min(one.summary.updated or 0 for one in pair)
        covered = (id_ for id_, time in late.times.items() if time <= end)
        return (late.summary, early.summary) if all(id_ in early.times for id_ in covered) else None

    def _outline(self, key: str) -> _Outline:
        """Each fork of a session is compared with every other, but loaded once."""
        entry = self._library.entries[key]
        if (key, entry.digest) not in self._outlines:
            log = self._library.load(key)
            times = {id_: message.time or 0 for id_, message in log.messages.items()}
            self._outlines[key, entry.digest] = _Outline(entry.summary, log.current, times)
        return self._outlines[key, entry.digest]

    def _named_copies(self) -> Iterator[None]:
        """A second-hand copy whose address ends in its original's id."""
        entries = self._library.entries
        for key in self._held(sorted(key for key, entry in entries.items() if entry.copy_of)):
            if original := entries.get(entries[key].copy_of):
                self._move([key], [replace(self._library.load(key), id=original.summary.id)], is_log=False)
                yield

    def _unnamed_copies(self) -> Iterator[None]:
        """Our own files have no id and no date. An original has the same title, or the same first words."""
        entries = self._library.entries
        undated = sorted(key for key, entry in entries.items() if entry.summary.date is None)
        if not undated:
            return
        originals = Originals(self._library)
        names_met = {name for key in self._held(self.met) for name in originals.names(key)}
        for key in self._held(undated):
            names = originals.names(key)
            if names & names_met and (copy := self._library.load(key)).secondhand:
                original = originals.likest(copy, names)
                if original and (copy.url or is_copy(original, copy)):
                    self._move([key], [replace(copy, platform=original.platform, id=original.id)], False)
            yield


def _close_in_time(summaries: list[Summary]) -> list[list[str]]:
    """Their keys, in runs that no pause parts."""
    runs: list[list[str]] = []
    end = ("", 0.0)
    for one in sorted(summaries, key=lambda one: (one.platform, one.date or 0, one.key)):
        if (one.platform, (one.date or 0) - QUIET_SECONDS) > end:
            runs.append([])
        runs[-1].append(one.key)
        end = max(end, (one.platform, one.updated or 0))
    return runs
