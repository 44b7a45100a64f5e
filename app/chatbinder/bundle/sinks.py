"""Where an export's files go."""

import posixpath
import shutil
import zipfile
from collections.abc import Generator
from datetime import datetime
from typing import IO, Any, Literal, NamedTuple, Protocol, TypeVar, runtime_checkable

from chatbinder.bundle.checksums import SUMS
from chatbinder.files import File

_COMPRESSIBLE = (".md", ".json", ".html", ".txt", ".csv")
COPY_BYTES = 1 << 20

T = TypeVar("T")
# Work that may yield a `Pending` on its way to a result, and is resumed when that is done.
Steps = Generator[Any, None, T]


class Found(NamedTuple):
    """What a folder holds under one name. A symbolic link is "other"."""

    path: str
    kind: Literal["file", "folder", "other"]
    size: int = 0
    # Its modification time shows that Chatbinder wrote it, and that it has not changed since.
    stamped: bool = False


@runtime_checkable
class Folder(Protocol):
    """A place that keeps files between exports. Paths are relative, with "/". Failures are OSError."""

    # Whether to replace files that Chatbinder did not write.
    overwrite: bool

    def allowed(self, path: str) -> str:
        """A path that we made, or the nearest one that this folder can have."""

    def lock(self) -> Steps[None]:
        """Waits until no other export is writing here."""

    def unlock(self) -> None: ...

    def entries(self, below: str) -> Steps[list[Found]]:
        """What lies directly in a subfolder, or in "". Nothing if there is no such folder."""

    def read(self, path: str) -> Steps[bytes]: ...

    def write(self, path: str, file: File) -> Steps[None]:
        """Makes the folders above it. The file appears whole or not at all."""

    def remove(self, path: str) -> Steps[None]: ...


class Sink(Protocol):
    def is_free(self, name: str) -> bool:
        """Whether this relative path may be written."""

    def put(self, name: str, file: File) -> None: ...


class DownloadSink:
    """Writes one file to a stream as it is, and several as a ZIP. The stream need not seek."""

    def __init__(self, stream: IO[bytes], made: datetime) -> None:
        self._stream = stream
        self._made = made
        self._first: tuple[str, File] | None = None
        self._archive: zipfile.ZipFile | None = None

    def is_free(self, name: str) -> bool:
        return True

    def put(self, name: str, file: File) -> None:
        if self._first is None:
            self._first = name, file
            return
        if self._archive is None:
            self._archive = zipfile.ZipFile(self._stream, "w")
            self._pack(self._archive, *self._first)
        self._pack(self._archive, name, file)

    def close(self) -> str | None:
        """Finishes the download and returns its file name, or None if nothing was written."""
        if self._archive:
            documents = [name for name in self._archive.namelist() if not name.startswith(("assets/", SUMS))]
            self._archive.close()
            stem = posixpath.splitext(posixpath.basename(documents[0]))[0] if len(documents) == 1 else None
            return f"{stem or f'chatbinder-{self._made:%Y-%m-%d}'}.zip"
        if self._first is None:
            return None
        self._stream.write(self._first[1].read())
        return posixpath.basename(self._first[0])

    def _pack(self, archive: zipfile.ZipFile, name: str, file: File) -> None:
        info = zipfile.ZipInfo(name, self._made.timetuple()[:6])
        info.external_attr = 0o644 << 16
        info.file_size = file.size
        if name.endswith(_COMPRESSIBLE):
            # Level 1 is four times as fast as the default, for a slightly larger file.
            archive.writestr(info, file.read(), zipfile.ZIP_DEFLATED, compresslevel=1)
            return
        with file.open() as source, archive.open(info, "w") as target:
            shutil.copyfileobj(source, target, COPY_BYTES)
