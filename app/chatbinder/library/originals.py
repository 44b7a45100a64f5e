"""Finding the conversation that a copy with no id was written from, among all of its name."""

from collections import defaultdict
from typing import NamedTuple

from chatbinder.library.library import Library
from chatbinder.library.likeness import fingerprints
from chatbinder.model import Conversation

# Thousands of chats may open with one greeting. A turn that so many share tells little, so the shortest do.
_MOST_PER_TURN = 8


class _Original(NamedTuple):
    key: str
    platform: str
    url: str
    turns: set[int]


class Originals:
    """A name is a title, or first words. Conversations are loaded only once a copy has their name."""

    def __init__(self, library: Library) -> None:
        self._library = library
        self._named: defaultdict[str, list[str]] = defaultdict(list)
        self._indexes: dict[str, dict[object, list[_Original]]] = {}
        for key, entry in library.entries.items():
            for name in () if entry.summary.kind else self.names(key):
                self._named[name].append(key)

    def names(self, key: str) -> set[str]:
        entry = self._library.entries[key]
        return {entry.summary.title, entry.opening}

    def likest(self, copy: Conversation, names: set[str]) -> Conversation | None:
        """Of those that it could be a copy of, the shortest that shares most turns with it."""
        turns = fingerprints(copy)
        ranked = [
            (len(turns & other.turns), -len(other.turns), other.key)
            for index in map(self._index, names)
            for trait in (*turns, copy.url)
            for other in index.get(trait, [])[:_MOST_PER_TURN]
            if copy.platform in ("", other.platform) and copy.url in ("", other.url)
            if other.key in self._library.entries
        ]
        return self._library.load(max(ranked)[-1]) if ranked else None

    def _index(self, name: str) -> dict[object, list[_Original]]:
        """Those of this name by each turn, by address, and all under no address. The shortest come first."""
        if name not in self._indexes:
            keys = [key for key in self._named[name] if key in self._library.entries]
            originals = [
                _Original(key, one.platform, one.url, fingerprints(one))
                for key in keys
                if not (one := self._library.load(key)).secondhand
            ]
            index = self._indexes[name] = defaultdict(list)
            for original in sorted(originals, key=lambda each: (len(each.turns), each.key)):
                for trait in {*original.turns, original.url, ""}:
                    index[trait].append(original)
        return self._indexes[name]
