"""The coordinator's end of the pool of workers. app/ui/engine/pool.js starts them and carries the tasks."""

import copyreg
import io
import pickle
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from itertools import count
from typing import Any, Literal

from chatbinder.files import FileIndex
from chatbinder.jobs import Host, Job, Pending, name_of
from worker.blobs import Blob, BlobOpener, Buffer


@dataclass(frozen=True, slots=True)
class Files:
    """The file index that the tasks after it need: pickled, but for the Blobs that it reads from."""

    type: Literal["files"]
    index: Buffer
    blobs: list[Blob]


@dataclass(frozen=True, slots=True)
class Task:
    type: Literal["task"]
    ticket: int
    job: str
    data: Buffer


@dataclass(frozen=True, slots=True)
class Dropped:
    type: Literal["dropped"]
    ticket: int


@dataclass(frozen=True, slots=True)
class Closed:
    """No task after it needs the files that were sent."""

    type: Literal["closed"]


Work = Files | Task | Dropped | Closed


class PageWorkers:
    """The page's `chatbinder.jobs.Workers`."""

    def __init__(self) -> None:
        self.ready = 0
        self.emit: Callable[[Work], None] = lambda _: None
        self.pending: dict[int, Pending] = {}
        self._tickets = count()
        self._sent: tuple[FileIndex, int] | None = None

    def submit(self, job: Job, task: bytes, host: Host) -> Pending:
        self._share(host.files)
        ticket = next(self._tickets)
        pending = self.pending[ticket] = Pending()
        pending.add_done_callback(partial(self._ended, ticket))
        self.emit(Task("task", ticket, name_of(job), Buffer(task)))
        return pending

    def _share(self, index: FileIndex) -> None:
        if self._sent != (index, index.revision):
            self._sent = index, index.revision
            self.emit(_packed(index))

    def close_files(self) -> None:
        self._sent = None
        self.emit(Closed("closed"))

    def _ended(self, ticket: int, pending: Any) -> None:
        del self.pending[ticket]
        if pending.cancelled():
            self.emit(Dropped("dropped", ticket))


workers = PageWorkers()

# In a worker of the pool, while an index is unpickled: how each of its Blobs is opened.
_openers: list[Any] = []


def _packed(index: FileIndex) -> Files:
    blobs: list[Blob] = []

    def by_number(opener: BlobOpener) -> tuple[Any, ...]:
        blobs.append(opener.blob)
        return _opener, (len(blobs) - 1,)

    pickler = pickle.Pickler(stream := io.BytesIO())
    pickler.dispatch_table = {**copyreg.dispatch_table, BlobOpener: by_number}
    pickler.dump(index)
    return Files("files", Buffer(stream.getvalue()), blobs)


def _opener(number: int) -> Any:
    return _openers[number]


def unpacked(index: bytes, openers: list[Any]) -> FileIndex:
    """Only ever what this page's coordinator pickled."""
    _openers[:] = openers
    files: FileIndex = pickle.loads(index)
    _openers.clear()
    return files
