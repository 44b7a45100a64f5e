"""Reading files into the library."""

import io
from collections.abc import Callable, Generator
from contextlib import closing
from dataclasses import dataclass
from functools import partial
from itertools import chain
from operator import itemgetter
from typing import IO, Any, Literal, cast

from chatbinder.files import File
from chatbinder.library.adding import Addition
from chatbinder.locales import Labels
from chatbinder.model import Problem
from worker.calls import Call, handler
from worker.clock import Locale
from worker.driving import drive
from worker.pool import workers
from worker.reports import Advancing, Report, few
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


@dataclass(frozen=True, slots=True)
class Added:
    fresh: int
    grown: int
    unchanged: int


# The problems of each drop since the person last put the complaints away.
_told: list[list[Problem]] = []


@handler
async def example(call: Call[None]) -> bytes:
    from worker.example import example_export

    return example_export()


@handler
async def add(call: Call[Advancing | Touching], files: list[Picked], dismissed: bool = False) -> Added:
    """`dismissed` says that the person has put away what they were told of earlier files."""
    in_hand = None

    def touch(index: int) -> None:
        # A dead interpreter cannot say what killed it, so the page is told of each file beforehand.
        nonlocal in_hand
        if reading and index != in_hand:
            in_hand = index
            call.emit(Touching("file", index))

    def steps() -> Generator[object, None, None]:
        with closing(addition.steps(inputs, workers)) as adding:
            for step in adding:
                session.changed()
                yield step

    inputs = [
        File(picked.path, picked.file.size, _WatchedOpener(picked.file.open, partial(touch, index)))
        for index, picked in enumerate(files)
    ]
    addition = Addition(session.library)
    _told[:] = [*([] if dismissed else _told), addition.problems]
    reading = True
    try:
        with session.adding():
            await drive(call, steps())
    finally:
        reading = False
    return Added(len(addition.new), len(addition.changed), addition.unchanged)


@handler
async def clear(call: Call[None]) -> None:
    session.clear()


@handler
async def troubles(call: Call[None], locale: Locale) -> Troubles:
    labels = Labels(locale.language)
    standing = (problem for problem in chain(*_told) if problem in session.library.troubles)
    problems = list(dict.fromkeys(map(labels.problem, standing)))
    skipped = sorted(session.library.skipped, key=lambda one: one.notice.code != "failed")
    failed = sum(one.notice.code == "failed" for one in skipped)
    report = Report.of((one.title, [labels.notice(one.notice)]) for one in skipped)
    return Troubles(few(problems), report, len(skipped) - failed, failed)


@dataclass(frozen=True, slots=True)
class _WatchedOpener:
    open: Callable[[], IO[bytes]]
    notify: Callable[[], None]

    def __call__(self) -> IO[bytes]:
        return cast(IO[bytes], _Watched(self.open(), self.notify))

    def __reduce__(self) -> tuple[Any, ...]:
        """A worker of the pool gets the plain opener: its death costs a conversation, not a file."""
        return itemgetter(0), ([self.open],)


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
