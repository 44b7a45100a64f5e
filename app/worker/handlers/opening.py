"""Reading files into the library."""

import io
import time
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import IO, Any, cast

from chatbinder.files import File
from chatbinder.locales import Labels
from chatbinder.model import Progress
from worker.calls import Call
from worker.handlers.desk import desk
from worker.handlers.protocol import Account, Troubles, few

_REPORT_SECONDS = 0.1


class Reporter:
    """Tells the page of progress, but not so often that telling becomes the work."""

    def __init__(self, call: Call) -> None:
        self._call = call
        self._due = 0.0

    def __call__(self, progress: Progress) -> None:
        if (now := time.monotonic()) >= self._due:
            self._due = now + _REPORT_SECONDS
            self._call.emit({"type": "progress", "done": progress.done, "total": progress.total})


async def example(call: Call) -> bytes:
    from worker.handlers.example import example_export

    return example_export()


async def add(call: Call) -> None:
    in_hand = None

    def touch(index: int) -> None:
        # A dead interpreter cannot say what killed it, so the page is told of each file beforehand.
        nonlocal in_hand
        if reading and index != in_hand:
            in_hand = index
            call.emit({"type": "file", "index": index})

    def watched(index: int, file: File, path: str) -> File:
        notify = partial(touch, index)
        return replace(file, path=path, open=lambda: cast(IO[bytes], _Watched(file.open(), notify)))

    files = [watched(index, **picked) for index, picked in enumerate(call.params["files"])]
    report = Reporter(call)
    reading = True
    try:
        for progress in desk.library.add(files):
            desk.changed()
            report(progress)
            await call.breathe()
    finally:
        reading = False
        desk.changed()


async def clear(call: Call) -> None:
    desk.clear()


async def troubles(call: Call) -> Troubles:
    labels = Labels(call.params["locale"]["language"])
    problems = list(dict.fromkeys(map(labels.problem, desk.library.problems)))
    skipped = sorted(desk.library.skipped, key=lambda one: one.notice.code != "failed")
    failed = sum(one.notice.code == "failed" for one in skipped)
    account = Account.of((one.title, [labels.notice(one.notice)]) for one in skipped)
    return Troubles(few(problems), account, len(skipped) - failed, failed)


class _Watched(io.BufferedIOBase):
    """A stream that calls `notify` before each read."""

    def __init__(self, stream: IO[bytes], notify: Callable[[], None]) -> None:
        self._stream = stream
        self._notify = notify

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        return self._stream.seek(offset, whence)

    def tell(self) -> int:
        return self._stream.tell()

    def read(self, size: Any = -1) -> bytes:
        self._notify()
        return self._stream.read(size)

    read1 = read

    def readline(self, size: Any = -1) -> bytes:
        self._notify()
        return self._stream.readline(size)
