"""Sharing out the heavy work. A job is a pure function from bytes to bytes, run here or in any worker."""

from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import Future
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from typing import Any, Generic, Protocol, TypeVar

from chatbinder.files import FileIndex
from chatbinder.locales import Clock, regional_clock
from chatbinder.model import Progress

T = TypeVar("T")
# Gives the clock of a region and a time zone.
Clocks = Callable[[str, str], Clock]

# Each worker has a task in hand and two waiting, so that it is never idle and memory stays flat.
_TASKS_PER_WORKER = 3


@dataclass(frozen=True, slots=True)
class Host:
    """What the place where a job runs provides."""

    files: FileIndex
    font_folders: tuple[Path, ...] = ()
    system_fonts: bool = True
    clocks: Clocks = regional_clock


# On its way it yields its progress and what it needs fetched. It is a module's own function.
Job = Callable[[bytes, Host], Generator[Any, None, bytes]]


def name_of(job: Job) -> str:
    return f"{job.__module__}:{job.__name__}"


def job_named(name: str) -> Job:
    module, _, function = name.partition(":")
    job: Job = getattr(import_module(module), function)
    return job


class Pending(Future[bytes]):
    """A task that a worker has. A coordinator that yields one wants to be resumed when it has news."""

    # How many of its items are done, where the worker says.
    reached = 0


class WorkerDiedError(Exception):
    pass


class Workers(Protocol):
    @property
    def ready(self) -> int:
        """How many can take a task now."""

    def submit(self, job: Job, task: bytes, host: Host) -> Pending:
        """The result is WorkerDiedError if the worker ends first."""


@dataclass(frozen=True, slots=True)
class Done(Generic[T]):
    items: list[T]
    # None where the one item ended every worker that tried it.
    result: bytes | None


class Runner(Generic[T]):
    """Runs a job over batches of items, and gives the results in order whoever made them."""

    def __init__(
        self, job: Job, pack: Callable[[list[T]], bytes], host: Host, workers: Workers | None
    ) -> None:
        self._job, self._pack, self._host, self._workers = job, pack, host, workers
        self._under_way: deque[tuple[list[T], Pending]] = deque()

    def run(self, batches: Iterable[list[T]]) -> Iterator[Any]:
        """Yields a `Done` for each batch, among the steps of the waiting and of work done in place."""
        try:
            for items in batches:
                yield from self.start(items)
            yield from self.finish()
        finally:
            self.cancel()

    def start(self, items: list[T]) -> Iterator[Any]:
        workers = self._workers
        if not (workers and (workers.ready or self._under_way)):
            result = yield from self._job(self._pack(items), self._host)
            yield Done(items, result)
            return
        self._under_way.append((items, workers.submit(self._job, self._pack(items), self._host)))
        most = _TASKS_PER_WORKER * workers.ready
        while self._under_way and (len(self._under_way) >= most or self._under_way[0][1].done()):
            yield from self._collect()

    def finish(self) -> Iterator[Any]:
        while self._under_way:
            yield from self._collect()

    def cancel(self) -> None:
        while self._under_way:
            self._under_way.pop()[1].cancel()

    def _collect(self) -> Iterator[Any]:
        items, pending = self._under_way.popleft()
        result = yield from _awaited(pending, len(items))
        if result is not None or not self._workers:
            yield Done(items, result)
            return
        # One at a time, so that a death is laid at the right door.
        for item in items:
            again = self._workers.submit(self._job, self._pack([item]), self._host)
            yield Done([item], (yield from _awaited(again, 1)))


def _awaited(pending: Pending, count: int) -> Generator[Pending | Progress, None, bytes | None]:
    try:
        while not pending.done():
            yield pending
            yield Progress(pending.reached, count)
        return pending.result()
    except WorkerDiedError:
        return None
    finally:
        pending.cancel()


def batched(items: Iterable[T], weight: Callable[[T], int], most: int) -> Iterator[list[T]]:
    """Runs of neighbours, each ended by the item that takes it past `most`."""
    batch: list[T] = []
    held = 0
    for item in items:
        batch.append(item)
        held += weight(item)
        if held > most:
            yield batch
            batch, held = [], 0
    if batch:
        yield batch
