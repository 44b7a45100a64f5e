"""The files that were dropped, and the index in which readers and writers find them."""

import io
import json
import unicodedata
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import IO, Any, TypeVar

from chatbinder.limits import CONVERSATION_BYTES
from chatbinder.model import FileRef

T = TypeVar("T")


@dataclass(frozen=True, slots=True)
class File:
    """A dropped file or a member of an archive. Its bytes are read only when someone opens it."""

    path: str
    size: int
    # Never a closure, so that another worker can be handed the file.
    open: Callable[[], IO[bytes]]
    # The bytes of one that exists only in memory.
    data: bytes | None = None

    @classmethod
    def of(cls, path: str, data: bytes) -> "File":
        return cls(path, len(data), partial(io.BytesIO, data), data)

    @property
    def name(self) -> str:
        return self.path.rpartition("/")[2]

    @property
    def ref(self) -> FileRef:
        """What a conversation holds in place of it."""
        return FileRef(self.path, self.size, self.data)

    def read(self, size: int = -1) -> bytes:
        """Raises OSError when the bytes are damaged, encrypted or past a limit."""
        with self.open() as stream:
            return stream.read(size)

    def text(self) -> str:
        """A text file in any Unicode encoding. Raises OSError as `read` does."""
        data = self.read(CONVERSATION_BYTES)
        return data.decode(json.detect_encoding(data), "replace")


Resolve = Callable[[FileRef], File]


def _absent() -> IO[bytes]:
    raise FileNotFoundError("the file is not among those that are open")


def _key(name: str) -> str:
    return unicodedata.normalize("NFC", name).casefold()


class FileIndex:
    """Finds files by name at any depth, whatever their letter case or Unicode form."""

    def __init__(self) -> None:
        # The readers that have found conversations so far: their side files may arrive in a later drop.
        self.readers: set[str] = set()
        self._by_name: defaultdict[str, list[File]] = defaultdict(list)
        self._by_folder: defaultdict[str, list[File]] = defaultdict(list)
        self._derived: dict[Callable[[FileIndex], Any], Any] = {}

    def add(self, file: File) -> None:
        *folders, name = _key(file.path).split("/")
        self._by_name[name].append(file)
        for folder in set(folders) - {""}:
            self._by_folder[folder].append(file)
        self._derived.clear()

    def resolve(self, ref: FileRef) -> File:
        """Opening the result raises OSError if the file is no longer at hand."""
        if ref.data is not None:
            return File.of(ref.path, ref.data)
        namesakes = reversed(self.named(ref.path.rpartition("/")[2]))
        same = (file for file in namesakes if (file.path, file.size) == (ref.path, ref.size))
        return next(same, None) or File(ref.path, ref.size, _absent)

    def named(self, name: str) -> list[File]:
        return self._by_name.get(_key(name), [])

    def starting(self, prefix: str) -> list[File]:
        """The files whose name starts with `prefix`."""
        names = self.derived(FileIndex._sorted_names)
        prefix = _key(prefix)
        found = names[bisect_left(names, prefix) : bisect_left(names, prefix + "\U0010ffff")]
        return [file for name in found for file in self._by_name[name]]

    def under(self, folder: str) -> list[File]:
        """The files at any depth below a folder of this name."""
        return self._by_folder.get(_key(folder), [])

    def derived(self, build: Callable[["FileIndex"], T]) -> T:
        """`build(index)`, computed once until more files arrive: for an export's side tables."""
        if build not in self._derived:
            self._derived[build] = build(self)
        result: T = self._derived[build]
        return result

    def _sorted_names(self) -> list[str]:
        return sorted(self._by_name)
