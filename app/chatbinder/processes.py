"""The command's workers. The page has no processes, and never imports this."""

import multiprocessing
import os
import signal
import socket
import sys
import threading
from concurrent.futures import InvalidStateError
from contextlib import suppress
from multiprocessing.process import BaseProcess
from pathlib import Path
from queue import SimpleQueue
from typing import Self

from chatbinder.jobs import Host, Job, Pending, WorkerDiedError, job_named, name_of
from chatbinder.memory import collect_rarely

_Worker = tuple[BaseProcess, socket.socket]


class Processes:
    """Workers for one host, started by the first task and ended with a `with` block.

    The standard pool is not used: one death breaks all of it, and it copies each task several times.
    """

    def __init__(self, count: int) -> None:
        self.ready = count
        self._tasks: SimpleQueue[tuple[Job, bytes, Pending] | None] = SimpleQueue()
        self._processes: list[BaseProcess] = []
        self._threads: list[threading.Thread] = []

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.ready = 0
        # Typst may need minutes for the task in hand.
        for process in self._processes:
            process.kill()
        for _thread in self._threads:
            self._tasks.put(None)
        for thread in self._threads:
            thread.join()
        for process in self._processes:
            process.join()

    def submit(self, job: Job, task: bytes, host: Host) -> Pending:
        if not self._threads:
            for worker in [self._start(host) for _ in range(self.ready)]:
                self._threads.append(threading.Thread(target=self._feed, args=(worker, host), daemon=True))
                self._threads[-1].start()
        self._tasks.put((job, task, pending := Pending()))
        return pending

    def _start(self, host: Host) -> _Worker:
        ours, theirs = socket.socketpair()
        if ours.family == socket.AF_INET:
            # On Windows the pair is a TCP connection, which would hold back each message behind its length.
            for end in ours, theirs:
                end.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        # Forking saves importing everything again, and is safe only where no other thread runs.
        forks = sys.platform == "linux" and _is_only_thread()
        context = multiprocessing.get_context("fork") if forks else multiprocessing.get_context("spawn")
        with theirs:
            (process := context.Process(target=_serve, args=(theirs, host), daemon=True)).start()
        self._processes.append(process)
        return process, ours

    def _feed(self, worker: _Worker, host: Host) -> None:
        while item := self._tasks.get():
            job, task, pending = item
            if pending.cancelled():
                continue
            with suppress(InvalidStateError):
                try:
                    worker = self._start(host) if worker[1].fileno() < 0 and self.ready else worker
                    _send(worker[1], name_of(job).encode(), task)
                    pending.set_result(_receive(worker[1]))
                except OSError:
                    worker[1].close()
                    pending.set_exception(WorkerDiedError())
        worker[1].close()


def _is_only_thread() -> bool:
    """Python does not know of the threads that Typst leaves running, and a child would wait for them."""
    return len(list(Path("/proc/self/task").glob("*"))) == 1


def _send(line: socket.socket, *messages: bytes) -> None:
    for message in messages:
        line.sendall(len(message).to_bytes(8))
        line.sendall(message)


def _receive(line: socket.socket) -> bytes:
    def exactly(size: int) -> bytes:
        pieces = []
        while size:
            pieces.append(line.recv(min(size, 1 << 30), socket.MSG_WAITALL))
            if not pieces[-1]:
                raise ConnectionResetError
            size -= len(pieces[-1])
        return b"".join(pieces)

    return exactly(int.from_bytes(exactly(8)))


def _serve(line: socket.socket, host: Host) -> None:
    # Ctrl+C is the parent's to handle.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_end_with_parent, daemon=True).start()
    collect_rarely()
    with suppress(ConnectionError):
        while True:
            steps = job_named(_receive(line).decode())(_receive(line), host)
            try:
                while True:
                    next(steps)
            except StopIteration as end:
                _send(line, end.value)


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
