"""The command's workers. The page has no processes, and never imports this."""

import multiprocessing
import os
import signal
import sys
import threading
from concurrent.futures import BrokenExecutor, Future, InvalidStateError, ProcessPoolExecutor
from contextlib import suppress
from functools import partial
from typing import Self

from chatbinder.jobs import Host, Job, Pending, WorkerDiedError
from chatbinder.memory import collect_rarely

# Windows can wait for no more processes than this.
_MOST = 61

# In a worker, the one host that it serves.
_hosts: list[Host] = []


class Processes:
    """Workers for one host, started by the first task and stopped at the end of a `with` block."""

    def __init__(self, count: int) -> None:
        self.ready = min(count, _MOST)
        self._pool: ProcessPoolExecutor | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._stop()

    def submit(self, job: Job, task: bytes, host: Host) -> Pending:
        if self._pool is None:
            # Forking saves importing everything again, and is safe only where no other thread runs.
            forks = sys.platform == "linux" and threading.active_count() == 1
            start = multiprocessing.get_context("fork" if forks else "spawn")
            self._pool = ProcessPoolExecutor(self.ready, start, _prepare, (host,))
        try:
            future = self._pool.submit(_run, job, task)
        except BrokenExecutor:
            self._stop()
            return self.submit(job, task, host)
        pending = Pending()
        future.add_done_callback(partial(_settle, pending))
        return pending

    def _stop(self) -> None:
        if self._pool:
            # Shutting down would wait for the tasks in hand, and Typst may need minutes for one.
            for process in list(self._pool._processes.values()):
                process.kill()
            self._pool.shutdown(cancel_futures=True)
        self._pool = None


def _settle(pending: Pending, future: Future[bytes]) -> None:
    with suppress(InvalidStateError):
        if future.cancelled() or isinstance(error := future.exception(), BrokenExecutor):
            pending.set_exception(WorkerDiedError())
        elif error:
            pending.set_exception(error)
        else:
            pending.set_result(future.result())


def _prepare(host: Host) -> None:
    _hosts.append(host)
    # Ctrl+C is the parent's to handle.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    threading.Thread(target=_end_with_parent, daemon=True).start()
    collect_rarely()


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _run(job: Job, task: bytes) -> bytes:
    steps = job(task, _hosts[0])
    while True:
        try:
            next(steps)
        except StopIteration as end:
            return bytes(end.value)
