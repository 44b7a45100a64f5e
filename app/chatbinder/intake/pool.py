"""Every file of everything dropped so far, so that one part of an export finds another's pictures."""

import unicodedata
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable
from typing import Any, TypeVar

from chatbinder.model import File

T = TypeVar("T")


def _key(name: str) -> str:
    return unicodedata.normalize("NFC", name).casefold()


class Pool:
    """Finds files by name at any depth, whatever their letter case or Unicode form."""

    def __init__(self) -> None:
        # The readers that have found conversations so far: their side files may arrive in a later drop.
        self.readers: set[str] = set()
        self._by_name: defaultdict[str, list[File]] = defaultdict(list)
        self._by_folder: defaultdict[str, list[File]] = defaultdict(list)
        self._derived: dict[Callable[[Pool], Any], Any] = {}

    def add(self, file: File) -> None:
        *folders, name = _key(file.path).split("/")
        self._by_name[name].append(file)
        for folder in set(folders) - {""}:
            self._by_folder[folder].append(file)
        self._derived.clear()

    def named(self, name: str) -> list[File]:
        return self._by_name.get(_key(name), [])

    def starting(self, prefix: str) -> list[File]:
        """The files whose name starts with `prefix`."""
        names = self.derived(Pool._sorted_names)
        prefix = _key(prefix)
        found = names[bisect_left(names, prefix) : bisect_left(names, prefix + "\U0010ffff")]
        return [file for name in found for file in self._by_name[name]]

    def under(self, folder: str) -> list[File]:
        """The files at any depth below a folder of this name."""
        return self._by_folder.get(_key(folder), [])

    def derived(self, build: Callable[["Pool"], T]) -> T:
        """`build(pool)`, computed once until more files arrive: for an export's side tables."""
        if build not in self._derived:
            self._derived[build] = build(self)
        result: T = self._derived[build]
        return result

    def _sorted_names(self) -> list[str]:
        return sorted(self._by_name)
