"""Writing an export into a folder without harming what is there."""

import os
import shutil
import stat
import time
import zlib
from pathlib import Path

from chatbinder.bundle.sinks import COPY_BYTES
from chatbinder.files import File


def _signature(name: str, size: int) -> int:
    """The microseconds of the modification time by which we know our own file.

    This needs no list of files beside the documents, and an edit makes the file the person's. Where a file
    system or a copy loses it, the file counts as theirs, which is the safe mistake.
    """
    return 1 + zlib.crc32(f"{name.casefold()}:{size}".encode()) % 999_999


class FolderSink:
    """Replaces files that it wrote and nobody has changed; others too if `overwrite`.

    Its paths are plain bytes: UTF-8 whatever the locale claims, and much cheaper than Path objects.
    """

    def __init__(self, folder: Path, overwrite: bool = False) -> None:
        self._folder = folder
        self._prefix = os.fsencode(folder) + b"/"
        self._overwrite = overwrite
        self._partial = self._prefix + f".chatbinder-{os.urandom(6).hex()}.part".encode()
        self._made: set[str] = set()

    def is_free(self, name: str) -> bool:
        try:
            found = os.lstat(self._prefix + name.encode())
        except FileNotFoundError:
            return True
        if self._overwrite:
            return not stat.S_ISDIR(found.st_mode)
        return found.st_mtime_ns // 1000 % 1_000_000 == _signature(name, found.st_size)

    def put(self, name: str, file: File) -> None:
        """The file appears whole or not at all."""
        if (below := name.rpartition("/")[0]) not in self._made:
            (self._folder / below).mkdir(parents=True, exist_ok=True)
            self._made.add(below)
        try:
            with file.open() as source, open(self._partial, "xb") as target:  # noqa: PTH123
                shutil.copyfileobj(source, target, COPY_BYTES)
                size = target.tell()
            stamp = (int(time.time()) - 1) * 10**9 + _signature(name, size) * 1000
            os.utime(self._partial, ns=(stamp, stamp))
            os.replace(self._partial, self._prefix + name.encode())  # noqa: PTH105
        except BaseException:
            Path(os.fsdecode(self._partial)).unlink(missing_ok=True)
            raise
