"""Reading files into the library."""

import io
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import IO, Any, Literal, cast

from chatbinder.files import File
from chatbinder.locales import Labels
from worker.calls import Call, handler
from worker.clock import Locale
from worker.reports import Advancing, Report, Reporter, few
from worker.session import session


@dataclass(frozen=True, slots=True)
class Picked:
    file: File
    path: str


@dataclass(frozen=True, slots=True)
class Touching:
    """The file that is about to be read."""

    type: Literal["file"]
    index: int


@dataclass(frozen=True, slots=True)
class Troubles:
    problems: list[str]
    skipped: Report
    empty: int
    failed: int


@handler
async def example(call: Call[None]) -> bytes:
    from worker.example import example_export

    return example_export()


@handler
async def add(call: Call[Advancing | Touching], files: list[Picked]) -> None:
    in_hand = None

    def touch(index: int) -> None:
        # A dead interpreter cannot say what killed it, so the page is told of each file beforehand.
        nonlocal in_hand
        if reading and index != in_hand:
            in_hand = index
            call.emit(Touching("file", index))

    def watched(index: int, file: File, path: str) -> File:
        notify = partial(touch, index)
        return replace(file, path=path, open=lambda: cast(IO[bytes], _Watched(file.open(), notify)))

    inputs = [watched(index, picked.file, picked.path) for index, picked in enumerate(files)]
    report = Reporter(call)
    reading = True
    try:
        for progress in session.library.add(inputs):
            session.changed()
            report(progress)
            await call.checkpoint()
    finally:
        reading = False
        session.changed()


@handler
async def clear(call: Call[None]) -> None:
    session.clear()


@handler
async def troubles(call: Call[None], locale: Locale) -> Troubles:
    labels = Labels(locale.language)
    problems = list(dict.fromkeys(map(labels.problem, session.library.problems)))
    skipped = sorted(session.library.skipped, key=lambda one: one.notice.code != "failed")
    failed = sum(one.notice.code == "failed" for one in skipped)
    report = Report.of((one.title, [labels.notice(one.notice)]) for one in skipped)
    return Troubles(few(problems), report, len(skipped) - failed, failed)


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
