"""The checksums of the files that a conversation was read from, which a record needs after they are gone."""

import hashlib
from collections.abc import Collection, Generator, Iterable

from chatbinder.files import File
from chatbinder.jobs import batched
from chatbinder.library.library import Library
from chatbinder.library.marks import UNMARKED, Checksum
from chatbinder.limits import MIB
from chatbinder.model import Progress

_STEP_BYTES = 8 * MIB
# A larger file is hashed only for a record, since everyone who keeps a library would have to wait.
_MOST_BYTES = 1024 * MIB
_MARKS_PER_STEP = 1000


def digest_of(file: File, between: Progress) -> Generator[Progress, None, str]:
    """Yields `between` after each step of a large file. Empty if the file cannot be read."""
    digest = hashlib.sha256()
    try:
        with file.open() as stream:
            while chunk := stream.read(_STEP_BYTES):
                digest.update(chunk)
                if file.size > _STEP_BYTES:
                    yield between
    except OSError:
        return ""
    return digest.hexdigest()


class GivenFiles:
    """Files as the person gave them. Each is hashed once, and only if it holds a conversation."""

    def __init__(self, files: Iterable[File]) -> None:
        self._files: dict[str, list[File]] = {}
        self._hashed: dict[str, list[Checksum]] = {}
        for file in files:
            self._files.setdefault(file.path, []).append(file)

    def holding(self, member: str, between: Progress) -> Generator[Progress, None, list[Checksum]]:
        path = member
        while path and path not in self._files:
            path = path.rpartition("/")[0]
        if path not in self._hashed:
            self._hashed[path] = []
            for file in self._files.get(path, ()):
                self._hashed[path].append(Checksum(path, file.size, (yield from digest_of(file, between))))
        return self._hashed[path]


def note_checksums(
    library: Library, keys: Iterable[str], between: Progress, unchanged: Collection[str] = ()
) -> Generator[Progress, None, None]:
    """Moves what is known of `library.given` into the marks of the conversations that came from it.

    Next month's export may have the same name, and is not noted again for those that it left `unchanged`.
    """
    files = [file for file in library.given if file.size <= _MOST_BYTES]
    given = GivenFiles(files)
    for some in batched(list(keys) if files else (), lambda _: 1, _MARKS_PER_STEP):
        found: dict[str, list[Checksum]] = {}
        for key in filter(library.entries.__contains__, some):
            noted = library.marks.get(key, UNMARKED).read_from
            for member in library.entries[key].sources:
                if not (key in unchanged and any(one.holds(member) for one in noted)):
                    sums = yield from given.holding(member, between)
                    found.setdefault(key, [*noted]).extend(one for one in sums if one.sha256)
        with library.transaction():
            for key, sums in found.items():
                if sums and key in library.entries:
                    library.mark(key, read_from=tuple(dict.fromkeys(sums)))
        yield between
    done = set(map(id, files))
    library.given = [file for file in library.given if id(file) not in done]
