"""A folder on this machine's disk."""

import errno
import os
import sys
import time
import zlib
from contextlib import suppress
from functools import partial
from pathlib import Path

from chatbinder.bundle.sinks import COPY_BYTES, Found, Steps
from chatbinder.bundle.store import at_once
from chatbinder.files import File
from chatbinder.patterns import regex

_PARTIAL = regex(r"\.chatbinder-[0-9a-f]{12}\.part")
_NEW_FILE = os.O_WRONLY | os.O_CREAT | os.O_EXCL | getattr(os, "O_BINARY", 0)


def _signature(name: str, size: int) -> int:
    """The microseconds of the modification time that show a file to be as we wrote it, without reading it.

    An edit changes them. Where a file system or a copy loses them, the manifest's hash decides.
    """
    return 1 + zlib.crc32(f"{name.casefold()}:{size}".encode()) % 999_999


def _copy(file: File, target: int) -> int:
    if file.data is not None:
        return _write_all(target, file.data)
    with file.open() as source:
        return sum(_write_all(target, chunk) for chunk in iter(partial(source.read, COPY_BYTES), b""))


def _write_all(target: int, data: bytes) -> int:
    done = 0
    while done < len(data):
        done += os.write(target, data[done:])
    return done


class FolderSink:
    """A `Folder` whose steps never wait.

    Its paths are plain bytes: UTF-8 whatever the locale claims, and much cheaper than Path objects.
    """

    def __init__(self, folder: Path, overwrite: bool = False) -> None:
        self.overwrite = overwrite
        self._prefix = os.fsencode(folder) + b"/"
        self._partial = self._prefix + f".chatbinder-{os.urandom(6).hex()}.part".encode()
        self._made: set[str] = set()
        self._lock: int | None = None

    def allowed(self, path: str) -> str:
        return path

    def lock(self) -> Steps[None]:
        """The system lets go when the process ends, so a lock is never stale."""
        self._make("")
        if sys.platform == "win32":
            import msvcrt

            self._lock = os.open(self._prefix + b".chatbinder-lock", os.O_CREAT | os.O_RDWR | os.O_TEMPORARY)
            while True:
                try:
                    msvcrt.locking(self._lock, msvcrt.LK_LOCK, 1)
                    break
                except OSError as error:
                    # Each try gives up in this way after ten seconds. Some network drives have no locks.
                    if error.errno != errno.EDEADLOCK:
                        return at_once(None)
        else:
            import fcntl

            self._lock = os.open(self._prefix, os.O_RDONLY)
            try:
                fcntl.flock(self._lock, fcntl.LOCK_EX)
            except OSError:  # Some network drives have no locks.
                return at_once(None)
        for name in os.listdir(self._prefix):  # noqa: PTH208
            if _PARTIAL.fullmatch(name.decode(errors="replace")):
                os.unlink(self._prefix + name)  # noqa: PTH108
        return at_once(None)

    def unlock(self) -> None:
        if self._lock is None:
            return
        if sys.platform != "win32":
            import fcntl

            # Closing is not enough while a forked worker shares the descriptor.
            with suppress(OSError):
                fcntl.flock(self._lock, fcntl.LOCK_UN)
        os.close(self._lock)
        self._lock = None

    def entries(self, below: str) -> Steps[list[Found]]:
        found, lead = [], f"{below}/" * bool(below)
        with suppress(FileNotFoundError, NotADirectoryError), os.scandir(self._at(below)) as entries:
            for entry in entries:
                # A name that is not UTF-8 cannot be one of ours, and a file may vanish as we look.
                try:
                    path = lead + entry.name.decode()
                    if entry.is_file(follow_symlinks=False):
                        facts = entry.stat()
                        stamped = facts.st_mtime_ns // 1000 % 1_000_000 == _signature(path, facts.st_size)
                        found.append(Found(path, "file", facts.st_size, stamped))
                    else:
                        found.append(
                            Found(path, "folder" if entry.is_dir(follow_symlinks=False) else "other")
                        )
                except (UnicodeError, FileNotFoundError):
                    continue
        return at_once(found)

    def read(self, path: str) -> Steps[bytes]:
        with open(self._at(path), "rb", buffering=0) as stream:  # noqa: PTH123
            return at_once(stream.read())

    def write(self, path: str, file: File) -> Steps[None]:
        self.put(path, file)
        return at_once(None)

    def remove(self, path: str) -> Steps[None]:
        os.unlink(self._at(path))  # noqa: PTH108
        return at_once(None)

    def put(self, name: str, file: File) -> None:
        """The file appears whole or not at all."""
        self._make(name.rpartition("/")[0])
        try:
            # Bare system calls, since Python's file objects would double their number.
            target = os.open(self._partial, _NEW_FILE, 0o666)
            try:
                size = _copy(file, target)
            finally:
                os.close(target)
            # Only now: on Windows, closing a written file may set its time.
            stamp = (int(time.time()) - 1) * 10**9 + _signature(name, size) * 1000
            os.utime(self._partial, ns=(stamp, stamp))
            os.replace(self._partial, self._at(name))  # noqa: PTH105
        except BaseException:
            Path(os.fsdecode(self._partial)).unlink(missing_ok=True)
            raise

    def _at(self, path: str) -> bytes:
        return self._prefix + path.encode()

    def _make(self, below: str) -> None:
        if below not in self._made:
            Path(os.fsdecode(self._at(below))).mkdir(parents=True, exist_ok=True)
            self._made.add(below)
