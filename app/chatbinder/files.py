"""The files that were dropped, and the index in which readers and writers find them."""

import io
import json
import unicodedata
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import IO, Any, TypeVar

from chatbinder.limits import CONVERSATION_BYTES
from chatbinder.model import FileRef

T = TypeVar("T")


class NoRoomError(OSError):
    """Temporary storage is full, which ends the job in hand."""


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


def open_path(path: Path) -> IO[bytes]:
    return path.open("rb")


def _absent() -> IO[bytes]:
    raise FileNotFoundError("the file is not among those that are open")


def name_key(name: str) -> str:
    """The same whatever its letter case or Unicode form."""
    return unicodedata.normalize("NFC", name).casefold()


class FileIndex:
    """Finds files by name at any depth, whatever their letter case or Unicode form.

    Of namesakes, those of the latest drop come first: it may be a good copy of a damaged or moved file.
    """

    def __init__(self) -> None:
        # Goes up when files arrive.
        self.revision = 0
        self._by_name: defaultdict[str, list[File]] = defaultdict(list)
        self._by_folder: defaultdict[str, list[File]] = defaultdict(list)
        self._derived: dict[Callable[[FileIndex], Any], Any] = {}
        self._misses: set[tuple[str, str]] = set()
        # Libraries that hold files themselves. Another process is handed those inside the model.
        self.lenders: list[Callable[[FileRef], File | None]] = []

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_derived": {}, "_misses": set(), "lenders": []}

    def add(self, files: Iterable[File]) -> None:
        """Takes the files of one drop."""
        by_name, by_folder = defaultdict(list), defaultdict(list)
        for file in files:
            *folders, name = name_key(file.path).split("/")
            by_name[name].append(file)
            for folder in set(folders) - {""}:
                by_folder[folder].append(file)
        for table, fresh in ((self._by_name, by_name), (self._by_folder, by_folder)):
            for key, found in fresh.items():
                table[key][:0] = found
        self._derived.clear()
        self.revision += 1

    def resolve(self, ref: FileRef) -> File:
        """Opening the result raises OSError if the file is no longer at hand."""
        if ref.data is not None:
            return File.of(ref.path, ref.data)
        return self.dropped(ref) or self.lent(ref) or File(ref.path, ref.size, _absent)

    def lent(self, ref: FileRef) -> File | None:
        return next(filter(None, (lend(ref) for lend in self.lenders)), None)

    def dropped(self, ref: FileRef) -> File | None:
        namesakes = self._by_name.get(name_key(ref.path.rpartition("/")[2]), [])
        return next((file for file in namesakes if (file.path, file.size) == (ref.path, ref.size)), None)

    def named(self, name: str) -> list[File]:
        return self._by_name.get(name_key(name)) or self._missed("named", name)

    def starting(self, prefix: str) -> list[File]:
        """The files whose name starts with `prefix`."""
        names = self.derived(FileIndex._sorted_names)
        prefix = name_key(prefix)
        found = names[bisect_left(names, prefix) : bisect_left(names, prefix + "\U0010ffff")]
        return [file for name in found for file in self._by_name[name]] or self._missed("starting", prefix)

    def under(self, folder: str) -> list[File]:
        """The files at any depth below a folder of this name."""
        return self._by_folder.get(name_key(folder)) or self._missed("under", folder)

    def derived(self, build: Callable[["FileIndex"], T]) -> T:
        """`build(index)`, computed once until more files arrive: for an export's side tables."""
        if build not in self._derived:
            self._derived[build] = build(self)
        result: T = self._derived[build]
        return result

    def take_misses(self) -> list[tuple[str, str]]:
        """The searches that found nothing since this was last asked."""
        misses, self._misses = self._misses, set()
        return list(misses)

    def now_finds(self, miss: tuple[str, str]) -> bool:
        return bool(getattr(self, miss[0])(miss[1]))

    def _missed(self, method: str, argument: str) -> list[File]:
        self._misses.add((method, argument))
        return []

    def _sorted_names(self) -> list[str]:
        return sorted(self._by_name)
