"""Writing an export into a folder without harming what is there."""

import os
import shutil
import stat
import time
import zlib
from pathlib import Path

from chatbinder.bundle.sinks import COPY_BYTES
from chatbinder.model import File


def _signature(name: str, size: int) -> int:
    """The microseconds of the modification time by which we know our own file.

    This needs no list of files beside the documents, and an edit makes the file the person's. Where a file
    system or a copy loses it, the file counts as theirs, which is the safe mistake.
    """
    return 1 + zlib.crc32(f"{name.casefold()}:{size}".encode()) % 999_999


class FolderSink:
    """Replaces files that it wrote and nobody has changed; others too if `overwrite`."""

    def __init__(self, folder: Path, overwrite: bool = False) -> None:
        self._folder = folder
        self._overwrite = overwrite
        # In each folder, the name under which a file lies while it is written.
        self._partials: dict[str, Path] = {}

    def _path(self, name: str) -> Path:
        # UTF-8 on disk, even where the locale claims that names are ASCII.
        return self._folder / os.fsdecode(name.encode())

    def is_free(self, name: str) -> bool:
        try:
            found = self._path(name).lstat()
        except FileNotFoundError:
            return True
        if self._overwrite:
            return not stat.S_ISDIR(found.st_mode)
        return found.st_mtime_ns // 1000 % 1_000_000 == _signature(name, found.st_size)

    def put(self, name: str, file: File) -> None:
        """The file appears whole or not at all."""
        path = self._path(name)
        folder = name.rpartition("/")[0]
        if folder not in self._partials:
            path.parent.mkdir(parents=True, exist_ok=True)
            self._partials[folder] = path.with_name(f".chatbinder-{os.urandom(6).hex()}.part")
        partial = self._partials[folder]
        try:
            with file.open() as source, partial.open("xb") as target:
                shutil.copyfileobj(source, target, COPY_BYTES)
                size = target.tell()
            stamp = (int(time.time()) - 1) * 10**9 + _signature(name, size) * 1000
            os.utime(partial, ns=(stamp, stamp))
            partial.replace(path)
        except BaseException:
            partial.unlink(missing_ok=True)
            raise
